"""The actions that set switches: "Make this branch active" and "Define X"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Final, NamedTuple

from hlsl_ls.analysis.unit import Unit
from hlsl_ls.diagnostics.declarations import MISSING_RETURN
from hlsl_ls.diagnostics.entries import MISSING_ENTRY
from hlsl_ls.diagnostics.preprocessor import ERROR_DIRECTIVE
from hlsl_ls.diagnostics.rule import Absent, Report
from hlsl_ls.ide.workspace import Workspace
from hlsl_ls.preprocess.branches import Branch, branches_of, innermost
from hlsl_ls.project.glances import declared_in
from hlsl_ls.project.kinds import may_have_entry
from hlsl_ls.project.layers import Selection
from hlsl_ls.project.permutations.branches import MacroHistory, read_by, taken_by
from hlsl_ls.project.permutations.certainty import is_likely_macro
from hlsl_ls.project.permutations.solving import Assignment, Liberty, Solver
from hlsl_ls.project.sources.config_edits import ConfigEdit, edit_config
from hlsl_ls.source.text import SourceFile

_CONDITIONAL: Final = re.compile(r"[ \t]*#[ \t]*(?:if|el)")
_MOST_FIXES: Final = 6


class SwitchAction(NamedTuple):
    title: str
    # To be added to what is selected.
    selection: Selection
    # The diagnostic that it would mend.
    report: Report | None = None


class _Conditionals:
    """Those of one file, as one unit reads them."""

    def __init__(self, workspace: Workspace, path: str, unit: Unit, file: SourceFile) -> None:
        every_branch = branches_of(workspace.engine.preprocessor.scan(file), len(file.text))
        self.branches = read_by(unit, file, every_branch)
        self.taken = set(taken_by(unit, file, self.branches))
        sets = workspace.configuration(path).switch_sets
        self.solver = Solver(self.branches, MacroHistory(unit, file), sets, workspace.poll)

    def switches_for(self, branch: Branch) -> Selection | None:
        """None if no flag can activate it, or none is needed."""
        state = None if branch in self.taken else self.solver.take(Assignment(), branch, Liberty.DEFINED)
        return state.selection if state and state.moves else None

    def switches_for_each(self, branches: Iterable[Branch]) -> Iterator[Selection]:
        return (selection for branch in branches if (selection := self.switches_for(branch)))


def switch_actions(workspace: Workspace, path: str, offset: int, reports: Sequence[Report]) -> list[SwitchAction]:
    """For the cursor at `offset`, and the diagnostics there."""
    snapshot = workspace.snapshot_at(path, offset)
    unit, file = snapshot.unit, snapshot.file
    actions = [
        SwitchAction(_title(selection), selection, report)
        for report in reports
        for selection in islice(dict.fromkeys(_mends(workspace, path, unit, report)), _MOST_FIXES)
    ]
    line = file.line_of(offset)
    if directive := _CONDITIONAL.match(file.line_text(line)):
        conditionals = _Conditionals(workspace, path, unit, file)
        branch = innermost(conditionals.branches, file.line_starts[line] + directive.end())
        if branch and (selection := conditionals.switches_for(branch)):
            actions.append(SwitchAction(f"Make this branch active ({selection.name})", selection))
    return actions


def _mends(workspace: Workspace, path: str, unit: Unit, report: Report) -> Iterator[Selection]:
    if report.rule is ERROR_DIRECTIVE:
        # On an `#include` line, the directive itself is in the note.
        place = report.notes[0][0] if report.notes else report.location
        conditionals = _Conditionals(workspace, path, unit, place.file)
        branch = innermost(conditionals.branches, place.start)
        if branch in conditionals.taken and branch is not None:
            yield from conditionals.solver.ways_around(branch)
    elif report.missing and report.missing.kind is Absent.NAME:
        name = report.missing.name
        found = list(_declaring(workspace, path, unit, name))
        yield from found
        if not found and (name.isupper() or is_likely_macro(name)):
            yield Selection(macros=((name, "1"),))
    elif report.rule is MISSING_ENTRY:
        conditionals = _Conditionals(workspace, path, unit, unit.file)
        yield from conditionals.switches_for_each(
            each for each in conditionals.branches if may_have_entry("".join(each.code))
        )
    elif report.rule is MISSING_RETURN:
        file, start, _ = report.location
        conditionals = _Conditionals(workspace, path, unit, file)
        # The function is taken to lie between two closing braces in column one.
        first, last = file.text.rfind("\n}", 0, max(start - 1, 0)), f"{file.text}\n}}".find("\n}", max(start - 1, 0))
        inside = (each for each in conditionals.branches if first < each.start < last)
        yield from conditionals.switches_for_each(each for each in inside if "return" in "".join(each.code))


def _declaring(workspace: Workspace, path: str, unit: Unit, name: str) -> Iterator[Selection]:
    """The switches for each skipped branch that declares `name`, such as those of a chain with no branch taken."""
    for file in unit.files.values():
        if name in file.text and any(name in place.text for place in unit.inactive(file)):
            conditionals = _Conditionals(workspace, path, unit, file)
            for branch in conditionals.branches:
                text = "\n".join([*branch.code, *(f"{each.name} {each.argument}" for each in branch.directives)])
                if name in text and name in declared_in(text) and (selection := conditionals.switches_for(branch)):
                    yield selection


def _title(selection: Selection) -> str:
    if selection.variants:
        return f"Switch to {selection.name}"
    if all(value is None for _, value in selection.macros):
        return f"Undefine {', '.join(name for name, _ in selection.macros)}"
    return f"Define {selection.name}"


def saving(workspace: Workspace, path: str, selection: Selection) -> ConfigEdit | None:
    """The edit that makes some definitions last. A config has no way to undefine a macro or to pick a keyword."""
    values = {name: value for name, value in selection.macros if value is not None}
    if selection.variants or len(values) < len(selection.macros):
        return None
    definitions = {name: int(value) if value.isdecimal() else value for name, value in values.items()}
    config = workspace.project.config_path_for(path)
    return edit_config(workspace.files, config, "hlsl.preprocessorDefinitions", definitions)
