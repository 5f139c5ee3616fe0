"""Reads a command line of DXC, FXC or Clang."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from hlsl_ls.options import flag_table as table
from hlsl_ls.options.flag_values import BadValue, fields_of_flag
from hlsl_ls.options.options import Options
from hlsl_ls.options.profiles import FIRST_16_BIT_MODEL
from hlsl_ls.options.stages import Stage
from hlsl_ls.source.paths import joined

# A dot or a second slash marks a path, except in the flags that may have a path joined to them.
_SLASHED_PATH: Final = re.compile(r"/(?!I|F[Icdehilorsx])[^=./]*[./][^=]*|/[^=]*\.hlsl")
# Both lists are read, whoever compiles, so that a flag of the other compiler does not leave its value as a file.
_FLAGS: Final = table.FXC_FLAGS | table.DXC_FLAGS | table.CLANG_FLAGS
_FLAGS_UNDER_FXC: Final = _FLAGS | table.FXC_FLAGS


class Flags(NamedTuple):
    """`given` names the fields of `options` that the command line set. The lists of messages are whole sentences."""

    options: Options
    inputs: list[str]
    given: frozenset[str]
    # Bad values, and flags that exclude each other. See `refusals` for those of the options as a whole.
    problems: list[str]
    # About flags that the compiler does not have.
    unknown: list[str]


def _is_flag(word: str, directory: str) -> bool:
    """`/T` is a flag, and `/tmp/a.hlsl` a file."""
    if word.startswith("/"):
        return not _SLASHED_PATH.fullmatch(word) and not os.path.exists(os.path.join(directory, word))
    return word.startswith("-") and word != "-"


def _name_of(text: str) -> str:
    name = text.replace("_", "-")
    return table.ALIASES.get(name, name)


def _split(word: str, known: Mapping[str, int]) -> tuple[str | None, str]:
    """The flag's name in the tables, if it has one, and the value that is joined to it."""
    text = word[1:].removeprefix("-")
    head, _, value = text.partition("=")
    name = _name_of(head)
    if name in known:
        return name, value
    if name == "Wall":
        return "W", "all"
    for prefix in table.JOINABLE:
        if text.startswith(prefix):
            # FXC also takes `/T:ps_5_0`.
            return _name_of(prefix), text[len(prefix) :].removeprefix(":")
    return None, ""


def parse_flags(words: Sequence[str], directory: str) -> Flags:
    """`words` are without the program's name. Relative paths start at `directory`."""
    is_fxc = ("--compiler", "fxc") in pairwise(words) or "--compiler=fxc" in words
    known = _FLAGS_UNDER_FXC if is_fxc else _FLAGS
    options = Options()
    inputs: list[str] = []
    problems: list[str] = []
    given: set[str] = set()
    # Each flag as it was typed, by its name in the tables. One with no such name is under its own.
    seen: dict[str, str] = {}
    pending = list(reversed(words))
    while pending:
        word = pending.pop()
        if not _is_flag(word, directory):
            inputs.append(joined(directory, word))
            continue
        flag, joined_value = _split(word, known)
        if flag is None:
            seen[word] = word
            continue
        # `-Werror=x` is a warning's flag, and `-W` alone has no value.
        if flag == "WX" and joined_value:
            flag, joined_value = "W", f"error={joined_value}"
        elif flag == "W" and not joined_value:
            joined_value = "extra"
        seen[flag] = word
        values = [joined_value] if joined_value else []
        while pending and len(values) < known[flag]:
            values.append(pending.pop())
        if len(values) < known[flag]:
            problems.append(f"{word} needs a value" if known[flag] == 1 else f"{word} needs {known[flag]} values")
            continue
        try:
            fields = fields_of_flag(flag, values, options, directory)
        except BadValue as error:
            problems.append(str(error))
            continue
        options = options._replace(**fields)
        given.update(fields)
    options = options.settled()
    problems += _conflicts(seen, options)
    if options.target and options.native_16_bit and options.shader_model < FIRST_16_BIT_MODEL:
        problems.append(f"-enable-16bit-types needs shader model 6.2 or later, not {options.profile}")
        options = options._replace(native_16_bit=False)
    if options.stage is Stage.LIBRARY:
        options = options._replace(entry=None)
    elif "T" in seen and options.stage and options.entry is None:
        options = options._replace(entry="main")
    return Flags(options, inputs, frozenset(given), problems, list(_unknown(seen, options, is_fxc)))


def _conflicts(seen: Mapping[str, str], options: Options) -> Iterator[str]:
    for first, second in table.EXCLUSIVE_PAIRS:
        if first in seen and second in seen:
            yield f"{seen[first]} and {seen[second]} cannot be used together"
    # Without a target, the command line may be only a part of the whole.
    if options.target and options.compiler in ("default", "dxc"):
        for flag, companions in table.COMPANIONS.items():
            if flag in seen and seen.keys().isdisjoint(companions):
                yield f"{seen[flag]} needs -{companions[0]}"


def _unknown(seen: Mapping[str, str], options: Options, is_fxc: bool) -> Iterator[str]:
    # Clang has thousands of flags.
    if options.compiler == "clang" or "Qunused-arguments" in seen:
        return
    known: Mapping[str, int]
    if is_fxc:
        compiler, known = "FXC", table.FXC_FLAGS
    elif options.compiler == "dxc" or (options.target and options.compiler == "default"):
        compiler, known = "DXC", table.DXC_FLAGS
    else:
        compiler, known = "DXC or FXC", _FLAGS
    for flag, word in seen.items():
        if flag not in known:
            yield f"'{word}' is no flag of {compiler}{_suggestion(word, known)}"


def _suggestion(word: str, known: Mapping[str, int]) -> str:
    from difflib import get_close_matches  # Start-up does not wait for it.

    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(word.lstrip("-/").partition("=")[0].lower(), by_lower_case, n=1, cutoff=0.85)
    return f"; did you mean '-{by_lower_case[close[0]]}'?" if close else ""
