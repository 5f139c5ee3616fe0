"""Changes to a text, and the refusal to make one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Refused(Exception):
    """The request makes sense, but carrying it out would do harm. The message tells the user why."""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for edit in sorted(edits):
        parts += text[done : edit.start], edit.text
        done = edit.end
    return "".join(parts) + text[done:]
