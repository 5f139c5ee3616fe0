"""Checks a small set of permutations that between them take each branch of a file.

They come in three rounds, each for what the ones before have left:

1. The variants that configs and builds name.
2. The choices of declared sets, such as keywords, many at a time. If a group has errors, it is halved until single
   choices remain, so that an error names its switch, and one that takes a chance combination is not reported.
3. Permutations that the solver makes up for the branches that are still not taken. Of these only the file's own
   bodies are checked, and only the errors that `Certainty` vouches for are reported.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final, NamedTuple, Protocol

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.analysis.reports import reports as reports_of
from hlsl_ls.analysis.unit import Unit
from hlsl_ls.diagnostics.project import UNCHECKED_BRANCH
from hlsl_ls.diagnostics.rule import Report, Severity
from hlsl_ls.options.options import Options
from hlsl_ls.preprocess.branches import Branch, branches_of, innermost
from hlsl_ls.preprocess.scanner import scan
from hlsl_ls.project.configuration import Configuration
from hlsl_ls.project.inference import is_inferable
from hlsl_ls.project.layers import Selection
from hlsl_ls.project.permutations.branches import MacroHistory, names_around, read_by, taken_by
from hlsl_ls.project.permutations.certainty import Certainty
from hlsl_ls.project.permutations.solving import Assignment, Liberty, Solver, force, macro_of, selection_of
from hlsl_ls.project.project import Project
from hlsl_ls.source.places import Location
from hlsl_ls.source.text import SourceFile

# The choices that the file itself tests are spread over this many groups, so that most are seen without each other.
_GROUPS_OF_TESTED_CHOICES: Final = 8
MOST_MADE_UP: Final = 64
_MOST_HALVINGS: Final = 96


class Configurer(Protocol):
    """What a check needs of a `Project`."""

    def programs_under(self, configuration: Configuration, selection: Selection) -> tuple[Options, ...]: ...

    def find_include(self, name: str, includer: str) -> str | None: ...


class Found(NamedTuple):
    report: Report
    # Those that give it, such as `FOG + QUALITY=2`.
    switches: str


class _Outcome(NamedTuple):
    """What one program has under some switches, and the default has not."""

    reports: list[Report]
    certain: list[Report]
    taken: frozenset[Branch]

    @property
    def has_errors(self) -> bool:
        return any(report.severity is Severity.ERROR for report in self.reports)


class PermutationCheck:
    """For one version of one file. If the engine's `poll` raises, the next `run` finds the work so far done.

    With `late`, which gives a unit's late errors, every variant and choice is checked in whole, headers too. Without,
    only what changes the file's own branches is.
    """

    def __init__(
        self,
        project: Configurer,
        engine: Engine,
        configuration: Configuration,
        units: Sequence[Unit],
        known: Sequence[Report],
        late: Callable[[Unit], list[Report]] | None = None,
    ) -> None:
        self._project = project
        self._engine = engine
        self._configuration = configuration
        self._units = units
        self._known = set(map(_identity, known))
        self._late = late
        path = configuration.path
        self._file = next((unit.files[path] for unit in units if path in unit.files), SourceFile(path, ""))
        self._branches = branches_of(scan(self._file.text), len(self._file.text)) if "#" in self._file.text else []
        self._by_default = {branch for unit in units for branch in taken_by(unit, self._file, self._branches)}
        self._outcomes: dict[tuple[Options, str], _Outcome] = {}
        self._group_programs: dict[tuple[str, ...], tuple[Options, ...]] = {}
        self._solvers: dict[int, Solver] = {}
        self._taken: set[Branch] = set()
        self._halvings = self._made_up = 0

    def run(self) -> list[Found]:
        self._taken, self._halvings, self._made_up = set(self._by_default), 0, 0
        found: dict[object, Found] = {}
        for each in (*self._of_named_variants(), *self._of_choices(), *self._of_branches()):
            found.setdefault(_identity(each.report), each)
        return list(found.values())

    # One analysis

    def _programs(self, selection: Selection) -> tuple[Options, ...]:
        return self._project.programs_under(self._configuration, self._configuration.selection.plus(selection))

    def _outcome(self, options: Options, text: str, made_up: Sequence[str] | None = None) -> _Outcome:
        """`made_up` are the macros that the solver set, unless the permutation is a declared one."""
        key = (options, text)
        if key not in self._outcomes:
            file = self._file if text is self._file.text else SourceFile(self._file.path, text)
            is_whole = self._late is not None and made_up is None
            with self._seen_as(file):
                root, find = self._configuration.root, self._project.find_include
                unit = self._engine.analyse(root, options, find, None if is_whole else file.path)
            found = reports_of(unit) if is_whole else reports_of(unit, file, across_functions=False)
            if is_whole and self._late and all(report.severity is not Severity.ERROR for report in found):
                found += self._late(unit)
            self._outcomes[key] = self._sorted_out(unit, file, found, made_up or ())
        self._taken |= self._outcomes[key].taken
        return self._outcomes[key]

    @contextmanager
    def _seen_as(self, file: SourceFile) -> Iterator[None]:
        files = self._engine.files
        real = files.buffers.get(file.path)
        files.open(file)
        try:
            yield
        finally:
            files.close(file.path)
            if real:
                files.open(real)

    def _sorted_out(self, unit: Unit, file: SourceFile, found: Sequence[Report], made_up: Sequence[str]) -> _Outcome:
        new = [_moved(report, file, self._file) for report in found]
        new = [report for report in new if _identity(report) not in self._known]
        by_branch: dict[Branch, list[Report]] = {}
        for report in new:
            if branch := self._new_branch_of(report):
                by_branch.setdefault(branch, []).append(report)
        certainty = Certainty(unit, made_up)
        certain = [report for branch, reports in by_branch.items() for report in certainty.among(reports, branch)]
        # Another flag would have been inferred for this permutation, so its errors are not to be trusted.
        is_misread = any(is_inferable(self._configuration, report) for report in new)
        shown = [report for report in new if self._late or report.location.file is self._file]
        return _Outcome(certain if is_misread else shown, certain, frozenset(taken_by(unit, file, self._branches)))

    def _new_branch_of(self, report: Report) -> Branch | None:
        """The branch of the file that it lies in, unless the default takes that too."""
        branch = innermost(self._branches, report.location.start) if report.location.file is self._file else None
        return None if branch in self._by_default else branch

    # Named variants

    def _of_named_variants(self) -> Iterator[Found]:
        configuration = self._configuration
        macros_seen = {pair for options in configuration.programs for pair in options.defines}
        shapes_seen = {options._replace(defines=()) for options in configuration.programs}
        for name in configuration.named_variants:
            if name in configuration.chosen or not (self._late or len(self._taken) < len(self._branches)):
                continue
            selection = Selection((name,), configuration.selection.macros)
            programs = self._project.programs_under(configuration, selection)
            macros = {pair for options in programs for pair in options.defines}
            shapes = {options._replace(defines=()) for options in programs}
            is_new = name not in configuration.generated_variants or not (
                macros <= macros_seen and shapes <= shapes_seen
            )
            if self._late and is_new:
                yield from (Found(report, name) for report in self._whole_variant(selection, self._late))
            elif any(map(self._takes_more, programs)):
                outcomes = (self._outcome(options, self._file.text) for options in programs)
                yield from (Found(report, name) for outcome in outcomes for report in outcome.reports)
            else:
                continue
            macros_seen |= macros
            shapes_seen |= shapes

    def _whole_variant(self, selection: Selection, late: Callable[[Unit], list[Report]]) -> Iterator[Report]:
        """It may have another entry or target, so it gets its own inference."""
        assert isinstance(self._project, Project), "only a project names variants"
        configuration, units = self._project.compile(self._configuration.path, selection)
        found = list(configuration.problems)
        for unit, reports in units:
            self._taken.update(taken_by(unit, self._file, self._branches))
            found += reports if any(report.severity is Severity.ERROR for report in reports) else reports + late(unit)
        return (report for report in found if _identity(report) not in self._known)

    def _takes_more(self, options: Options) -> bool:
        unit = self._engine.analyse(self._configuration.root, options, self._project.find_include, self._file.path)
        return not self._taken.issuperset(taken_by(unit, self._file, self._branches))

    # Declared choices

    def _of_choices(self) -> Iterator[Found]:
        configuration = self._configuration
        sets = list(dict.fromkeys(each.choices for each in configuration.switch_sets))
        in_force = {next((name for name in reversed(configuration.chosen) if name in each), each[0]) for each in sets}
        choices = [choice for choice in dict.fromkeys(choice for each in sets for choice in each) if choice]
        choices = [choice for choice in choices if choice not in in_force]
        names = names_around([branch for branch in self._branches if branch.code])
        # To choose another is also the way to turn a default off.
        tested_sets = [each for each in sets if any(macro_of(choice)[0] in names for choice in each)]
        tested = [choice for choice in choices if any(choice in each for each in tested_sets)]
        others = [choice for choice in choices if choice not in tested and self._late]
        for group in (*_grouped(tested, sets, _GROUPS_OF_TESTED_CHOICES), *_grouped(others, sets, 1)):
            rivals = {macro_of(choice)[0] for each in sets if not set(group).isdisjoint(each) for choice in each}
            for number in range(len(self._units)):
                if self._late or not rivals.isdisjoint(names_around(self._untaken(number))):
                    yield from self._of_group(group, number)

    def _of_group(self, group: Sequence[str], number: int) -> Iterator[Found]:
        options = self._programs_of_group(tuple(group))[number]
        if options == self._configuration.programs[number]:
            return
        outcome = self._outcome(options, self._file.text)
        if len(group) == 1:
            yield from (Found(report, group[0]) for report in outcome.reports)
            return
        if outcome.has_errors and self._halvings < _MOST_HALVINGS:
            self._halvings += 1
            yield from self._of_group(group[: len(group) // 2], number)
            yield from self._of_group(group[len(group) // 2 :], number)
        for report in outcome.reports:
            if branch := self._new_branch_of(report):
                names = names_around([branch])
                needed = [choice for choice in group if macro_of(choice)[0] in names]
                if len(needed) == len(group) or report in outcome.certain:
                    yield Found(report, Selection(tuple(needed or group)).name)
                elif needed:
                    yield from self._of_group(needed, number)

    def _programs_of_group(self, group: tuple[str, ...]) -> tuple[Options, ...]:
        if group not in self._group_programs:
            self._group_programs[group] = self._programs(Selection(group))
        return self._group_programs[group]

    # Branches that are still not taken

    def _untaken(self, number: int) -> list[Branch]:
        """Those with code of their own, that a program reads."""
        branches = read_by(self._units[number], self._file, self._branches)
        return [each for each in branches if each.code and each not in self._taken and not each.is_refusal]

    def _solver(self, number: int) -> Solver:
        if number not in self._solvers:
            history = MacroHistory(self._units[number], self._file)
            self._solvers[number] = Solver(self._branches, history, self._configuration.switch_sets, self._engine.poll)
        return self._solvers[number]

    def _of_branches(self) -> Iterator[Found]:
        given_up: set[Branch] = set()
        for liberty in (
            (Liberty.DECLARED, Liberty.PRETENDED) if self._configuration.switch_sets else (Liberty.PRETENDED,)
        ):
            for number in range(len(self._units)):
                yield from self._cover(number, liberty, given_up if liberty is Liberty.PRETENDED else set())

    def _cover(self, number: int, liberty: Liberty, given_up: set[Branch]) -> Iterator[Found]:
        # Those that the solver's switches did not reach, since a header had its say. Next time they are forced.
        missed: set[Branch] = set()
        while targets := [branch for branch in self._untaken(number) if branch not in given_up]:
            state, planned = self._plan(number, targets, liberty, missed, given_up)
            if not planned:
                return
            if self._made_up >= MOST_MADE_UP:
                yield self._apology(planned[0])
                return
            self._made_up += 1
            if liberty is Liberty.DECLARED:
                yield from self._of_group(state.selection.variants, number)
            else:
                yield from self._of_made_up(state, number)
            unreached = set(planned) - self._taken
            given_up |= unreached if liberty is Liberty.DECLARED else unreached & missed
            missed |= unreached

    def _plan(
        self, number: int, targets: Sequence[Branch], liberty: Liberty, missed: set[Branch], given_up: set[Branch]
    ) -> tuple[Assignment, list[Branch]]:
        """One permutation for as many of the targets as go together."""
        solver, state, planned = self._solver(number), Assignment(), []
        fresh = [branch for branch in targets if branch not in missed]
        for branch in fresh or targets:
            extended = solver.take(state, branch, liberty) if fresh else self._forced(state, branch, number)
            if extended:
                state = extended
                planned.append(branch)
            elif not planned:
                given_up.add(branch)  # Not even alone: it is dead, like `#if 0`, or for another language.
        if fresh and not planned and len(fresh) < len(targets):
            return self._plan(number, [each for each in targets if each in missed], liberty, missed, given_up)
        return state, planned

    def _forced(self, state: Assignment, branch: Branch, number: int) -> Assignment | None:
        by_default = set(taken_by(self._units[number], self._file, branch.path))
        for outer in branch.path:
            if outer not in state.taken:
                if any(other in state.taken for other in outer.chain):
                    return None
                forced = state._replace(taken=(*state.taken, outer)) if outer in by_default else force(state, outer)
                if forced is None:
                    return None
                state = forced
        return state

    def _of_made_up(self, state: Assignment, number: int) -> Iterator[Found]:
        solver = self._solver(number)
        options = self._programs(state.selection)[number]
        for report in self._outcome(options, solver.rewritten(state, self._file.text), list(state.values)).certain:
            branch = self._new_branch_of(report)
            path = branch.path if branch else []
            names = {name for outer in path for name in solver.names_deciding(outer)}
            moves = [move for move in state.moves if any(name in names for name, _ in move.values)]
            parts = [selection_of(moves).name, *(outer.title for outer in path if outer in state.forced)]
            yield Found(report, " + ".join(filter(None, parts)) or selection_of(state.moves).name)

    def _apology(self, branch: Branch) -> Found:
        location = Location(self._file, branch.directive.start, branch.start)
        message = f"this branch and later ones were not checked: they need more than {MOST_MADE_UP} permutations"
        return Found(Report(UNCHECKED_BRANCH, UNCHECKED_BRANCH.severity, location, message), "")


def _grouped(choices: Sequence[str], sets: Sequence[Sequence[str]], fewest_groups: int) -> list[list[str]]:
    """In as few groups as keep the choices of a set apart, but no fewer than asked."""
    groups: list[list[str]] = [[] for _ in range(min(fewest_groups, len(choices)))]
    for choice in choices:
        rivals = {rival for each in sets if choice in each for rival in each}
        free = [group for group in groups if rivals.isdisjoint(group)]
        if free:
            min(free, key=len if fewest_groups > 1 else groups.index).append(choice)
        else:
            groups.append([choice])
    return groups


def _identity(report: Report) -> object:
    return report.rule, report.location.file.path, report.location.start, report.message


def _moved(report: Report, rewritten: SourceFile, real: SourceFile) -> Report:
    """With its places in the file as the user wrote it."""

    def moved(location: Location) -> Location:
        return location._replace(file=real) if location.file is rewritten else location

    return report._replace(
        location=moved(report.location),
        notes=tuple((moved(location), text) for location, text in report.notes),
        fixes=tuple((title, tuple((moved(at), text) for at, text in edits)) for title, edits in report.fixes),
    )
