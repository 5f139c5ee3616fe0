"""Discovers a shader's switches: the macros that `#if` tests and that the source does not settle."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import permutations
from typing import Final, NamedTuple

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.analysis.unit import Unit
from hlsl_ls.preprocess.branches import Branch, branches_of
from hlsl_ls.preprocess.preprocessor import COMMAND_LINE
from hlsl_ls.preprocess.scanner import Directive
from hlsl_ls.preprocess.tokens import NAME, is_name
from hlsl_ls.project.configuration import Configuration
from hlsl_ls.source.places import Location

# What tells HLSL from the other languages that read a shared header.
_OF_OTHER_LANGUAGE: Final = re.compile(
    r"__cplusplus|_MSC_VER|_WIN(32|64)|__OBJC__|__METAL\w*|__CUDA\w*|__SLANG\w*|__VERSION__|__hlsl_dx_compiler|GL_\w+"
    r"|_*(\w*_)?(HLSL|GLSL|GPU|CPU|CPP|CXX|CPLUSPLUS)_*"
)
_COMPARISONS: Final = ("==", "!=", "<", ">", "<=", ">=")
_INTEGER: Final = re.compile(r"(0|[1-9][0-9]{0,17})[uUlL]*")


class Switch(NamedTuple):
    name: str
    # Those that conditions compare it with. It may also be left undefined.
    values: tuple[str, ...]
    # The switches that should be off while it is on.
    excludes: tuple[str, ...]
    # Its first test.
    location: Location
    # As the flags in force give it.
    value: str | None


def is_of_other_language(name: str) -> bool:
    return _OF_OTHER_LANGUAGE.fullmatch(name) is not None


def compared_values(words: Sequence[str], name: str, with_neighbours: bool) -> Iterator[str]:
    """What a condition compares a macro with. The neighbours of a number lie on either side of `<`."""
    for left, operator, right in zip(words, words[1:], words[2:], strict=False):
        if operator not in _COMPARISONS or name not in (left, right):
            continue
        other = right if left == name else left
        if number := _INTEGER.fullmatch(other):
            value = int(number[1])
            if with_neighbours:
                yield from map(str, (value, value + 1, value - 1))
            else:
                # The value at which the comparison tips.
                is_above = operator in ((">", "<=") if left == name else ("<", ">="))
                yield str(value + 1 if is_above else value)
        elif left == name and other != "defined" and other[0].isalnum():
            yield other


def _required(branch: Branch) -> list[str]:
    """The macros of a condition like `defined(A) && B`; none for one of another form."""
    is_plain = all(is_name(word) or word in ("(", ")", "&&") for word in branch.words)
    return branch.names if is_plain else []


def exclusions(branches: Iterable[Branch]) -> dict[str, set[str]]:
    """Which macros exclude which: those of one `#if A`, `#elif B` chain, and a pair that leads to an `#error`."""
    excluded: dict[str, set[str]] = {}
    for branch in branches:
        groups = []
        if branch is branch.chain[0]:
            groups.append([names[0] for each in branch.chain if len(names := _required(each)) == 1])
        if branch.is_refusal and len(names := [name for outer in branch.path for name in _required(outer)]) == 2:
            groups.append(names)
        for first, second in (pair for group in groups for pair in permutations(dict.fromkeys(group), 2)):
            excluded.setdefault(first, set()).add(second)
    return excluded


def discover(engine: Engine, configuration: Configuration, units: Sequence[Unit]) -> list[Switch]:
    """Those of the file itself come first. The choices of declared sets are not among them."""
    files = {path: file for unit in units for path, file in unit.files.items() if path != COMMAND_LINE}
    tests: dict[str, list[tuple[Location, Branch]]] = {}
    settled = {choice.partition("=")[0] for each in configuration.switch_sets for choice in each.choices}
    every_branch: list[Branch] = []
    for file in sorted(files.values(), key=lambda file: file.path != configuration.path):
        engine.poll()
        scan = engine.preprocessor.scan(file)
        branches = branches_of(scan, len(file.text))
        every_branch += branches
        defaults = {directive for branch in branches for directive in _defaults_in(branch)}
        defines = (part for part in scan.parts if isinstance(part, Directive) and part.name == "define")
        settled |= {word[0] for part in defines if part not in defaults and (word := NAME.match(part.argument))}
        for branch in branches:
            for name in _tested_names(branch):
                tests.setdefault(name, []).append((Location(file, branch.directive.start, branch.start), branch))
    names = [
        name for name in tests if name not in settled and not name.startswith("__") and not is_of_other_language(name)
    ]
    names = [name for name in names if not any(fnmatchcase(name, glob) for glob in configuration.plan.own_macros)]
    excluded, in_force = exclusions(every_branch), dict(configuration.programs[0].defines)
    return [
        Switch(
            name,
            tuple(dict.fromkeys(value for _, each in tests[name] for value in compared_values(each.words, name, False)))
            or ("1",),
            tuple(sorted(excluded.get(name, set()).intersection(names))),
            tests[name][0][0],
            in_force.get(name),
        )
        for name in names
    ]


def _tested_names(branch: Branch) -> Iterator[str]:
    """Without the macros that are called, and the constants in `MODE == MODE_FAST`."""
    words, names = ("", *branch.words, ""), branch.names
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if word in names and after != "(" and before not in _COMPARISONS:
            yield word


def _defaults_in(branch: Branch) -> Iterator[Directive]:
    """The `#define X 4` right inside `#ifndef X`. An include guard has other things inside it, or no value."""
    words = [word for word in branch.words if word not in ("(", ")")]
    if words[:2] == ["!", "defined"] and len(words) == 3 and not branch.code:
        for directive in branch.directives:
            if directive.name == "define" and directive.argument.split()[:1] == words[2:] != directive.argument.split():
                yield directive
