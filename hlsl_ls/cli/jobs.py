"""Turns the command line into the files to compile."""

from __future__ import annotations

import argparse
import glob
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.cli.errors import WrongCall
from hlsl_ls.options.flags import parse_flags
from hlsl_ls.project.kinds import DATABASE_NAME
from hlsl_ls.project.layers import Layer
from hlsl_ls.project.paths import is_inside
from hlsl_ls.project.project import Project
from hlsl_ls.project.sources.commands import with_response_files
from hlsl_ls.project.sources.databases import load_database
from hlsl_ls.project.workspace import repository_of
from hlsl_ls.source.files import UnreadableFile
from hlsl_ls.source.letter_case import as_on_disk


class Job(NamedTuple):
    path: str
    workspace: str
    # The weakest first: a database's entry, then our own command line.
    layers: tuple[Layer, ...]
    variants: tuple[str, ...]
    output: str | None = None
    is_from_folder: bool = False


def jobs_of(arguments: argparse.Namespace, words: Sequence[str]) -> list[Job]:
    """There are none only if every shader that was found is excluded."""
    here = as_on_disk(os.getcwd())
    words = with_response_files(words, here)
    flags = parse_flags(words, here)
    if flags.problems:
        raise WrongCall(flags.problems[0])
    model = Job("", "", (Layer("command line", tuple(words), here),), tuple(arguments.variants))
    inputs = [as_on_disk(path) for pattern in flags.inputs for path in _expanded(pattern)]
    if arguments.database is not None:
        jobs = _from_database(os.path.abspath(arguments.database), inputs, model)
    else:
        jobs = _from_paths(inputs, here, model)
    # pre-commit names every file of a commit, and sets this variable.
    if arguments.force_exclude or os.environ.get("PRE_COMMIT") == "1":
        project = Project(Engine(), [here])
        return [job for job in jobs if not project.is_excluded(job.path)]
    return jobs


def _from_paths(inputs: Sequence[str], here: str, model: Job) -> list[Job]:
    if not inputs:
        raise WrongCall("name a file or a folder, or a compilation database with -p")
    jobs: dict[str, Job] = {}
    has_excluded = False
    for path in inputs:
        job = model._replace(path=path, workspace=_workspace_of(path, here))
        if os.path.isdir(path):
            project = Project(Engine(), [path])
            shaders = project.shaders()
            has_excluded = has_excluded or (not shaders and bool(project.shaders(with_excluded=True)))
            jobs |= {shader: job._replace(path=shader, is_from_folder=True) for shader in shaders if shader not in jobs}
        elif os.path.exists(path):
            jobs[path] = job
        else:
            raise WrongCall(f"'{path}' does not exist")
    if not jobs and not has_excluded:
        raise WrongCall(f"there are no HLSL files in '{inputs[0]}'")
    return list(jobs.values())


def _expanded(path: str) -> list[str]:
    """The shells of Windows leave `*` and `?` to the program."""
    if os.path.exists(path):
        return [path]
    return sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]


def _workspace_of(path: str, here: str) -> str:
    """What an editor would most likely have been opened on."""
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    is_here_a_project = is_inside(path, here) and here not in (os.path.dirname(here), os.path.expanduser("~"))
    return repository_of(folder) or (here if is_here_a_project else folder)


def _from_database(path: str, only: Sequence[str], model: Job) -> list[Job]:
    path = os.path.join(path, DATABASE_NAME) if os.path.isdir(path) else path
    try:
        database = load_database(path)
    except UnreadableFile as error:
        raise WrongCall(str(error)) from error
    for problem in database.problems:
        file, start, _ = problem.location
        raise WrongCall(f"{path}:{file.line_of(start) + 1}: {problem.message}")
    jobs = [
        model._replace(
            path=as_on_disk(file),
            workspace=as_on_disk(directory),
            # A location would take the database's whole text to each worker.
            layers=(replace(layer, origin=layer.origin_text), *model.layers),
            output=output,
        )
        for file, layer, directory, output in database.commands
        if not only or any(is_inside(os.path.join(file, ""), wanted) for wanted in only)
    ]
    if only and not jobs:
        raise WrongCall(f"'{path}' has no entry for '{only[0]}'")
    if not jobs:
        raise WrongCall(f"'{path}' has no entry that runs an HLSL compiler")
    return jobs
