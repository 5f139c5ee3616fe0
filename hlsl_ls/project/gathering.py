"""Asks every source of flags about a file, in order of strength."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hlsl_ls.diagnostics.rule import Report
from hlsl_ls.options.options import Options
from hlsl_ls.options.profiles import FIRST_16_BIT_MODEL
from hlsl_ls.options.stages import Stage
from hlsl_ls.project.configuration import Configuration
from hlsl_ls.project.engines.registry import Engines
from hlsl_ls.project.kinds import CONFIG_NAME, DATABASE_NAME, has_main, is_header, is_hlsl, stage_from_name
from hlsl_ls.project.layers import Contribution, Layer, Selection, SwitchSet, without_replaced
from hlsl_ls.project.merging import flag_problems, merge
from hlsl_ls.project.reading import mistake
from hlsl_ls.project.sources import settings
from hlsl_ls.project.sources.builds import Builds
from hlsl_ls.project.sources.comments import from_comments, from_run_lines
from hlsl_ls.project.sources.config_files import ConfigFiles
from hlsl_ls.project.sources.databases import Databases
from hlsl_ls.project.workspace import Folder
from hlsl_ls.source.files import Files
from hlsl_ls.source.places import Location
from hlsl_ls.source.text import SourceFile


class Request(NamedTuple):
    """A file to configure, with what the sources on disk cannot know."""

    file: SourceFile
    # Those around the file that may hold its build file.
    folders: Sequence[str]
    editor: Sequence[settings.Settings]
    # These outrank everything.
    given: Sequence[Layer]
    selection: Selection
    guesses: tuple[Layer, ...]


def sets_target(layers: Sequence[Layer]) -> bool:
    return any(field == "stage" for layer in layers for field, _ in layer.all_fields)


def _all_layers(contribution: Contribution) -> list[Layer]:
    return [*contribution.layers, *(layer for layers in contribution.variants.values() for layer in layers)]


class Sources:
    """`builds` and `engines` remember the layout of folders, so give it new ones when files come or go."""

    def __init__(self, files: Files, engines: Engines) -> None:
        self.builds = Builds(files)
        self.engines = engines
        self.databases = Databases(files)
        self.config_files = ConfigFiles(files)

    def _commands(self, file: SourceFile, folders: Sequence[str]) -> tuple[Contribution, Contribution, Contribution]:
        """What names this very file: its build, its compilation database and its own comments."""
        return self.builds.contribution(file.path, folders), self.databases.contribution(file.path), from_comments(file)

    def has_own_target(self, file: SourceFile, folders: Sequence[str]) -> bool:
        return any(sets_target(_all_layers(found)) for found in self._commands(file, folders))

    def named_files(self, folders: Sequence[Folder], poll: Callable[[], None]) -> Iterator[str]:
        """The files that a database names, and those of other suffixes that builds and file groups do.

        `folders` are all of the workspace's, each before its subfolders.
        """
        matchers: dict[str, list[Callable[[str], object]]] = {}
        for folder in folders:
            poll()
            if DATABASE_NAME in folder.names or os.path.dirname(folder.path) not in matchers:
                yield from self.databases.files_in(folder.path)
            own: list[Callable[[str], object]] = [listing.layers_of for listing in self.builds.listings(folder.path)]
            if CONFIG_NAME in folder.names:
                configs = self.config_files.around(os.path.join(folder.path, CONFIG_NAME)).values()
                own += [
                    group.files for config in configs for group in config.groups if group.files and group.has_target
                ]
            around = matchers[folder.path] = own + matchers.get(os.path.dirname(folder.path), [])
            if around:
                yield from (path for path in folder.files if not is_hlsl(path) and any(each(path) for each in around))

    def configure(self, request: Request) -> Configuration:
        file, selection, path = request.file, request.selection, request.file.path
        build, database, comments = self._commands(file, request.folders)
        configs = settings.contribution(list(self.config_files.around(path).values()), path)
        if not any(map(_all_layers, (build, database, comments))) and not sets_target(_all_layers(configs)):
            comments = from_run_lines(file)
        sources = [settings.contribution(request.editor, path), build, configs, database, comments]
        chosen_layers = [_chosen_layers(source, selection.variants) for source in sources]
        stated = without_replaced(
            [*(layer for each in chosen_layers for layer in each), *selection.layers, *request.given]
        )
        plan = self.engines.plan(file, lambda layers: merge([*layers, *stated]).options)

        by_user = merge(stated)
        choices = [*_choices_defined(by_user.options, plan.switch_sets), *selection.variants]
        stage = stage_from_name(path)
        hint = [Layer("file name", fields=(("stage_hint", stage),))] if stage else []
        implied = [[*hint, *plan.layers, *program] for program in plan.programs(choices)]

        is_whole_command = any(
            source.is_whole_command and _sets_profile(layers)
            for source, layers in zip(sources, chosen_layers, strict=True)
        )
        settled = frozenset(Options._fields) if is_whole_command else _settled_fields(stated, implied[0])
        guesses = tuple(guess for guess in request.guesses if settled.isdisjoint(dict(guess.all_fields)))
        stacks = [[*layers, *guesses, *stated] for layers in implied]
        named = tuple(dict.fromkeys(name for source in reversed(sources) for name in source.variants))
        configuration = Configuration(
            path,
            path,
            tuple(with_entry(merge(stack).options, file) for stack in stacks),
            stacks[0],
            _problems(file, sources, stated),
            selection,
            named_variants=named,
            generated_variants=frozenset(name for source in sources if source.is_product for name in source.variants),
            switch_sets=plan.switch_sets,
            plan=plan,
            guesses=guesses,
            settled=settled,
        )
        chosen = list(filter(configuration.has_variant, selection.variants))
        defaults = [source.default_variant for source in reversed(sources) if source.default_variant]
        return configuration._replace(chosen=tuple(defaults[:1] + chosen if set(named).isdisjoint(chosen) else chosen))


def _chosen_layers(source: Contribution, wanted: Sequence[str]) -> list[Layer]:
    names = [name for name in wanted if name in source.variants]
    if source.are_alternatives:
        names = names[-1:]
    if not names and source.default_variant:
        names = [source.default_variant]
    return [*source.layers, *(layer for name in names for layer in source.variants[name])]


def _choices_defined(options: Options, sets: Sequence[SwitchSet]) -> Iterator[str]:
    """To define a set's macro is to choose it, which turns the set's default off."""
    choices = {choice for each in sets for choice in each.choices} if options.defines else set()
    for name, value in dict(options.defines).items():
        if f"{name}={value}" in choices:
            yield f"{name}={value}"
        elif name in choices and value not in (None, "0"):
            yield name


def _sets_profile(layers: Sequence[Layer]) -> bool:
    return any(field == "target" for layer in layers for field, _ in layer.all_fields)


def _settled_fields(stated: Sequence[Layer], implied: Sequence[Layer]) -> frozenset[str]:
    options, deciders = merge(stated)
    settled = deciders.keys() - {"defines"}
    if "shader_model" in deciders or options.spirv or "compiler" in merge(implied).deciders:
        settled.add("compiler")
    if "shader_model" in deciders and options.shader_model < FIRST_16_BIT_MODEL:
        settled.add("native_16_bit")
    return frozenset(settled)


def with_entry(options: Options, file: SourceFile) -> Options:
    """A target with no entry name means `main`. Set for a whole folder, it is only a hint to files without one."""
    if options.stage and options.stage is not Stage.LIBRARY and options.entry is None:
        if has_main(file.text):
            options = options._replace(entry="main")
        elif options.compiler != "clang":
            options = options._replace(stage=None, stage_hint=options.stage)
    return options._replace(needs_entry=False) if is_header(file.path) else options


def _problems(file: SourceFile, sources: Sequence[Contribution], layers: Sequence[Layer]) -> list[Report]:
    start = Location(file, 0, 0)
    problems = [
        problem if problem.location.file.path else mistake(start, f"editor settings: {problem.message}")
        for source in sources
        for problem in source.problems
    ]
    return list(dict.fromkeys((*problems, *flag_problems(layers, start))))
