"""Compiles jobs. There is one Compiler in each process, and its caches serve all the jobs that come to it."""

from __future__ import annotations

from functools import cache

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.analysis.reports import reports
from hlsl_ls.cli.errors import WrongCall
from hlsl_ls.cli.jobs import Job
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.project.configuration import Compilation, Configuration
from hlsl_ls.project.gathering import sets_target
from hlsl_ls.project.layers import Layer, Selection
from hlsl_ls.project.merging import flag_problems, merge
from hlsl_ls.project.project import Project
from hlsl_ls.source.places import Location


class AsTold:
    """Stands in for a project where the flags are the whole configuration."""

    def programs_under(self, configuration: Configuration, selection: Selection) -> tuple[Options, ...]:
        return tuple(each._replace(defines=each.defines + selection.macros) for each in configuration.programs)

    def find_include(self, name: str, includer: str) -> None:
        return None


class Compiler:
    def __init__(self) -> None:
        self.engine = Engine()
        self._projects: dict[str, Project] = {}

    def project_of(self, job: Job) -> Project | None:
        """Set up for `job`. None if its flags are the whole configuration."""
        if sets_target(job.layers):
            return None
        if job.workspace not in self._projects:
            self._projects[job.workspace] = Project(self.engine, [job.workspace], in_editor=False)
        project = self._projects[job.workspace]
        project.given = job.layers
        return project

    def compile(self, job: Job) -> Compilation:
        """Raises `UnreadableFile`."""
        self.engine.files.read(job.path)
        project = self.project_of(job)
        if project is None and job.variants:
            raise WrongCall(f"with -T, the flags are the whole configuration of '{job.path}': use -D, not --variant")
        if project is None:
            return self._compile_as_told(job.path, job.layers)
        compilation = project.compile(job.path, Selection(job.variants))
        configuration = compilation.configuration
        for variant in job.variants if not job.is_from_folder else ():
            if not configuration.has_variant(variant):
                known = ", ".join(f"'{name}'" for name in configuration.variants) or "none"
                raise WrongCall(f"'{job.path}' has no variant '{variant}'; it has {known}")
        return compilation

    def _compile_as_told(self, path: str, layers: tuple[Layer, ...]) -> Compilation:
        options = merge(layers).options._replace(reads_comments=False)
        # The default entry is DXC's rule, which a Clang triple does not bring with it.
        has_default = any(layer.flags.options.entry for layer in layers)
        if options.entry is None and options.stage is not Stage.LIBRARY and has_default:
            options = options._replace(entry="main")
        unit = self.engine.analyse(path, options)
        problems = flag_problems(layers, Location(unit.file, 0, 0))
        return Compilation(Configuration(path, path, (options,), layers, problems), [(unit, reports(unit))])


@cache
def compiler() -> Compiler:
    return Compiler()
