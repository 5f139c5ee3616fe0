"""Finds the switches that make the preprocessor take a branch.

A *move* sets one switch: it picks a choice of a declared set, defines or undefines a macro that the host could pass,
or pretends that a macro of the source has another value. An `Assignment` is the moves made so far, with the branches
that they were made for. To take one more branch, the solver goes down the conditionals around it, and for each tries
no move, then each single move, then pairs and so on, until the conditions come out right and every earlier branch is
still taken. Conditions name few macros, so this plain search is short. Where it gives up, the branch is *forced*: its
directive is rewritten.

The solver sees only this file's conditions, and headers may react to a switch too. So its answer is a good guess,
which the caller checks by preprocessing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import combinations, islice
from typing import Final, NamedTuple

from hlsl_ls.preprocess.branches import Branch
from hlsl_ls.preprocess.conditions import holds
from hlsl_ls.preprocess.events import Definition
from hlsl_ls.preprocess.macros import PreprocessError
from hlsl_ls.preprocess.preprocessor import COMMAND_LINE
from hlsl_ls.preprocess.tokens import is_name, tokenize
from hlsl_ls.project.layers import Selection, SwitchSet
from hlsl_ls.project.permutations.branches import Definitions, MacroHistory
from hlsl_ls.project.permutations.switches import compared_values, exclusions, is_of_other_language

_MOST_TRIES: Final = 400
_LONGEST_CONDITION: Final = 2000

# A macro's replacement, or None for no macro.
Values = Mapping[str, str | None]


class Liberty(IntEnum):
    """How far a move is from anything that the project says it builds."""

    DECLARED = 0
    DEFINED = 1
    PRETENDED = 2


class Move(NamedTuple):
    liberty: Liberty
    # The switch as a user would set it.
    selection: Selection
    values: tuple[tuple[str, str | None], ...]


class Assignment(NamedTuple):
    moves: tuple[Move, ...] = ()
    taken: tuple[Branch, ...] = ()
    forced: tuple[Branch, ...] = ()

    @property
    def values(self) -> dict[str, str | None]:
        return dict(pair for move in self.moves for pair in move.values)

    @property
    def selection(self) -> Selection:
        """All but what is pretended."""
        return selection_of([move for move in self.moves if move.liberty < Liberty.PRETENDED])


def selection_of(moves: Sequence[Move]) -> Selection:
    variants = tuple(name for move in moves for name in move.selection.variants)
    return Selection(variants, tuple(pair for move in moves for pair in move.selection.macros))


def macro_of(choice: str) -> tuple[str, str]:
    name, equals, value = choice.partition("=")
    return name, value if equals else "1"


class _Undecided(Exception):
    """A condition is malformed or calls a macro, or the search was cut short."""


class Solver:
    """For one file, as one unit reads it."""

    def __init__(
        self, branches: Sequence[Branch], history: MacroHistory, sets: Sequence[SwitchSet], poll: Callable[[], None]
    ) -> None:
        self._branches = branches
        self._history = history
        self._poll = poll
        self._excluded = exclusions(branches)
        self._rivals: dict[str, dict[str, None]] = {}
        for choices in dict.fromkeys(tuple(filter(None, each.choices)) for each in sets):
            for choice in choices:
                self._rivals.setdefault(choice, {}).update(dict.fromkeys(choices))
        self._choices: dict[str, dict[str, None]] = {}
        for choice, rivals in self._rivals.items():
            self._choices.setdefault(macro_of(choice)[0], {}).update(rivals)
        self._names: dict[Branch, list[str]] = {}
        self._verdicts: dict[object, bool] = {}
        self._refusals = [branch for branch in branches if branch.is_refusal and self._is_avoided(branch, {})]

    # Conditions

    def names_deciding(self, branch: Branch) -> list[str]:
        """The macros in its condition and in those before it, and those that they expand to."""
        if branch not in self._names:
            definitions = self._history.at(branch)
            names = list(dict.fromkeys(name for each in branch.deciding for name in each.names))
            for name in names:
                macro = definitions[name].macro if name in definitions else None
                names += [inner for inner in dict.fromkeys(macro.names if macro else ()) if inner not in names]
            self._names[branch] = names
        return self._names[branch]

    def _is_chosen(self, branch: Branch, values: Values) -> bool:
        """Whether its conditional takes it. Raises `_Undecided`."""
        key = (branch, *((name, values[name]) for name in self.names_deciding(branch) if name in values))
        if key not in self._verdicts:
            definitions = self._history.at(branch)
            verdicts = (_evaluate(each.words, values, definitions) is (each is branch) for each in branch.deciding)
            self._verdicts[key] = all(verdicts)
        return self._verdicts[key]

    def _is_avoided(self, branch: Branch, values: Values) -> bool:
        try:
            return not all(self._is_chosen(outer, values) for outer in branch.path)
        except _Undecided:
            return True

    def chosen_in(self, chain: Sequence[Branch], values: Values) -> Branch | None:
        return next((each for each in chain if not self._fails(each, values)), None)

    def _fails(self, branch: Branch, values: Values) -> bool:
        try:
            return not self._is_chosen(branch, values)
        except _Undecided:
            return True

    # Moves

    def pick(self, choice: str) -> Move:
        values: dict[str, str | None] = {macro_of(rival)[0]: None for rival in self._rivals[choice]}
        return Move(Liberty.DECLARED, Selection((choice,)), tuple((values | dict([macro_of(choice)])).items()))

    def _moves(self, branch: Branch, liberty: Liberty) -> list[Move]:
        definitions = self._history.at(branch)
        moves: list[Move] = []
        for name in self.names_deciding(branch):
            if name in self._choices:
                moves += map(self.pick, sorted(self._choices[name], key=lambda choice: macro_of(choice)[0] != name))
            elif not is_of_other_language(name):
                definition = definitions.get(name)
                compared = (value for each in branch.deciding for value in compared_values(each.words, name, True))
                for value in dict.fromkeys((*compared, "1", *(("0", None) if definition else ()))):
                    if not (definition and definition.macro and definition.macro.replacement == value):
                        pair = ((name, value),)
                        moves.append(Move(_liberty_of(name, value, definition), Selection((), pair), pair))
        return sorted((move for move in dict.fromkeys(moves) if move.liberty <= liberty), key=lambda move: move.liberty)

    def _extensions(self, state: Assignment, branch: Branch, liberty: Liberty) -> Iterator[tuple[Move, ...]]:
        """The sets of further moves that do not undo one another, the smallest first. Raises `_Undecided`."""
        set_already = state.values
        moves = [
            move for move in self._moves(branch, liberty) if not any(name in set_already for name, _ in move.values)
        ]
        subsets = (subset for size in range(len(moves) + 1) for subset in combinations(moves, size))
        for subset in islice(subsets, _MOST_TRIES):
            names = [name for move in subset for name, _ in move.values]
            if len(names) == len(set(names)):
                yield subset
        if next(subsets, None):
            raise _Undecided

    def _keeps(self, state: Assignment, values: Values, changed: set[str]) -> bool:
        """Whether what `state` has reached survives a change of some macros."""
        is_on = {name for name, value in values.items() if value not in (None, "0")}
        if any(is_on & self._excluded.get(name, set()) for name in changed & is_on):
            return False
        affected = (
            each for each in state.taken if each not in state.forced and changed.intersection(self.names_deciding(each))
        )
        return not any(self._fails(each, values) for each in affected)

    def _step(self, state: Assignment, branch: Branch, liberty: Liberty, is_polite: bool) -> Assignment | None:
        before = state.values
        for subset in self._extensions(state, branch, liberty):
            added = dict(pair for move in subset for pair in move.values)
            values = before | added
            if not self._is_chosen(branch, values):
                continue
            if not added or not is_polite or self._keeps(state, values, set(added)):
                return state._replace(moves=state.moves + subset, taken=(*state.taken, branch))
        return None

    def take(self, state: Assignment, branch: Branch, liberty: Liberty) -> Assignment | None:
        """`state` with as few more moves as take `branch` too. None if that would undo it, or if nothing can."""
        self._poll()
        is_first = not state.taken
        for outer in branch.path:
            if outer in state.taken:
                continue
            if any(other in state.taken for other in outer.chain):
                return None
            try:
                found = self._step(state, outer, min(liberty, Liberty.DEFINED), is_polite=True)
                if found is None and liberty is Liberty.PRETENDED:
                    found = self._step(state, outer, liberty, is_polite=True)
                # A condition may ask for both of two macros that exclude each other elsewhere.
                if found is None and is_first:
                    found = self._step(state, outer, liberty, is_polite=False)
            except _Undecided:
                found = force(state, outer) if liberty is Liberty.PRETENDED else None
            if found is None:
                return None
            state = found
        # Only a branch that cannot be had otherwise may run into an `#error`.
        values = state.values
        return state if is_first or all(self._is_avoided(each, values) for each in self._refusals) else None

    def ways_around(self, branch: Branch) -> Iterator[Selection]:
        """Each single switch after which `branch` is not taken."""
        for move in self._moves(branch, Liberty.DEFINED):
            if self._is_avoided(branch, dict(move.values)):
                yield move.selection

    def rewritten(self, state: Assignment, text: str) -> str:
        """The text with the conditions replaced whose outcome is forced or pretended. Every offset stays."""
        pretended = {name for move in state.moves if move.liberty is Liberty.PRETENDED for name, _ in move.values}
        if not pretended and not state.forced:
            return text
        characters = list(text)
        for chain in (branch.chain for branch in self._branches if branch is branch.chain[0]):
            wanted = next((each for each in chain if each in state.forced), None)
            if wanted is None and pretended.isdisjoint(self.names_deciding(chain[-1])):
                continue
            wanted = wanted or self.chosen_in(chain, state.values)
            for each in chain:
                start, end = each.directive.start, each.directive.end
                constant = f"#{'if' if each is chain[0] else 'elif'} {int(each is wanted)}"
                if each.directive.name != "else" and len(constant) <= end - start:
                    characters[start:end] = constant.ljust(end - start)
        return "".join(characters)


def force(state: Assignment, branch: Branch) -> Assignment | None:
    """None where that could only give nonsense."""
    names = [name for each in branch.deciding for name in each.names]
    if not names or any(map(is_of_other_language, names)) or not all(each.is_balanced for each in branch.chain):
        return None
    return state._replace(taken=(*state.taken, branch), forced=(*state.forced, branch))


def _liberty_of(name: str, value: str | None, definition: Definition | None) -> Liberty:
    """A flag can set a macro that the source leaves alone, or gives only a default."""
    if name.startswith("__"):
        return Liberty.PRETENDED
    if definition is None or definition.location.file.path == COMMAND_LINE:
        return Liberty.DEFINED
    guard = rf"#\s*(?:ifndef\s+|if\s*!\s*defined[\s(]*){re.escape(name)}\b"
    is_default = value is not None and re.search(guard, definition.location.file.text[: definition.location.start])
    return Liberty.DEFINED if is_default else Liberty.PRETENDED


def _evaluate(words: Sequence[str], values: Values, definitions: Definitions) -> bool:
    expanded: list[str] = []
    # Each word with the macros that it came out of.
    pending: list[tuple[str, tuple[str, ...]]] = [(word, ()) for word in reversed(words)]
    while pending:
        word, within = pending.pop()
        if len(expanded) + len(within) > _LONGEST_CONDITION:
            raise _Undecided
        if word == "defined":
            count = 3 if pending and pending[-1][0] == "(" else 1
            operand = [each for each, _ in pending[-count:]]
            del pending[-count:]
            name = operand[len(operand) // 2] if operand else ""
            expanded.append(str(int(values[name] is not None if name in values else name in definitions)))
        elif is_name(word) and word not in within and (text := _replacement(word, values, definitions)) is not None:
            pending += [(token.text, (*within, word)) for token in reversed(tokenize(text))]
        else:
            expanded.append(word)
    try:
        return holds(expanded)
    except PreprocessError as error:
        raise _Undecided from error


def _replacement(name: str, values: Values, definitions: Definitions) -> str | None:
    if name in values:
        return values[name]
    macro = definitions[name].macro if name in definitions else None
    if macro and macro.parameters is not None:
        raise _Undecided
    return macro.replacement if macro else None
