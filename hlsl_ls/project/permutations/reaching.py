"""Finds the switches under which a shader includes a header that it leaves out by default."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from hlsl_ls.analysis.unit import Unit
from hlsl_ls.preprocess.branches import Branch, branches_of
from hlsl_ls.preprocess.scanner import scan
from hlsl_ls.project.layers import Selection, SwitchSet
from hlsl_ls.project.permutations.branches import MacroHistory, read_by, taken_by
from hlsl_ls.project.permutations.solving import Assignment, Liberty, Solver
from hlsl_ls.project.workspace import name_parts


def switches_to_include(
    unit: Unit, file_names: Collection[str], sets: Sequence[SwitchSet], poll: Callable[[], None]
) -> Selection | None:
    """Those that turn on a skipped `#include` of one of the files, whose names are in lower case."""
    for file in unit.files.values():
        skipped = "".join(place.text for place in unit.inactive(file)).lower()
        if not any(name in skipped for name in file_names):
            continue
        branches = read_by(unit, file, branches_of(scan(file.text), len(file.text)))
        taken = set(taken_by(unit, file, branches))
        solver = Solver(branches, MacroHistory(unit, file), sets, poll)
        for branch in branches:
            if branch not in taken and any(name in file_names for name in _included_by(branch)):
                state = solver.take(Assignment(), branch, Liberty.DEFINED)
                if state and state.moves:
                    return state.selection
    return None


def _included_by(branch: Branch) -> Iterator[str]:
    for directive in branch.directives:
        if directive.name.startswith("include"):
            yield from name_parts(directive.argument.strip('"<>'))[-1:]
