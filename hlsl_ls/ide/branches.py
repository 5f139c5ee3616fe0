"""A version of a text in which a skipped branch is taken, and the macros that the branch asks for."""

from __future__ import annotations

import re
from collections.abc import Callable

from hlsl_ls.ide.edits import Edit, apply_edits
from hlsl_ls.ide.lexing import blanked
from hlsl_ls.preprocess.branches import Branch, branches_of
from hlsl_ls.preprocess.scanner import scan

_PLAIN_TEST = re.compile(r"[\s(]*(!)?\s*(?:defined\b)?[\s(]*([^\W\d]\w*)[\s)]*")


def _around(text: str, offset: int) -> list[Branch]:
    """The outermost first."""
    return [branch for branch in branches_of(scan(text), len(text)) if branch.start <= offset <= branch.end]


def with_branch_taken(text: str, offset: int, is_inactive: Callable[[int], bool]) -> str:
    """The text with its conditions rewritten so that `offset` is active. Every offset keeps its meaning."""
    edits = [
        _forced(text, branch, branch is wanted)
        for wanted in _around(text, offset)
        if is_inactive(min(wanted.start + len("\r\n"), offset))
        for branch in wanted.deciding
        if branch.directive.name != "else"
    ]
    return apply_edits(text, edits)


def _forced(text: str, branch: Branch, is_taken: bool) -> Edit:
    start, end = branch.directive.start, branch.directive.end
    forced = f"#{'elif' if branch.directive.name == 'elif' else 'if'} {int(is_taken)}"
    if len(forced) > end - start:
        return Edit(start, start, "")
    return Edit(start, end, forced + blanked(text[start + len(forced) : end]))


def macros_wanted_at(text: str, offset: int) -> list[str]:
    """Those that the conditions around an offset plainly ask to be defined."""
    wanted = []
    for taken in _around(text, offset):
        for branch in taken.deciding:
            for test in filter(None, map(_PLAIN_TEST.fullmatch, re.split(r"&&|\|\|", " ".join(branch.words)))):
                if bool(test[1]) != (branch is taken) and test[2] != "__cplusplus":
                    wanted.append(test[2])
    return wanted
