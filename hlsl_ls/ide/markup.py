"""Text for hovers and documentation: blocks that render as Markdown or plain text, and in which text stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

# Besides Markdown's own marks: what starts an entity, an icon `$(name)`, or a bare link that renderers pick up.
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$#!@]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(\d*)([-+=.)])")
_BACKTICKS = re.compile(r"`+")


def escape(text: str) -> str:
    lines = (_SPECIAL.sub(r"\\\g<0>", line.strip()) for line in text.splitlines())
    return "\n".join(_BLOCK_START.sub(r"\1\\\2", line) for line in lines)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


class Text(NamedTuple):
    """Words that may come from a user."""

    text: str

    def markdown(self) -> str:
        return escape(self.text)

    def plain(self) -> str:
        return self.text


class Prose(NamedTuple):
    """Words from our own tables, which may use Markdown."""

    text: str

    def markdown(self) -> str:
        return self.text

    def plain(self) -> str:
        return self.text.replace("`", "")


class Code(NamedTuple):
    text: str
    language: str = "hlsl"

    def markdown(self) -> str:
        fence = _fence(self.text, 3)
        return f"{fence}{self.language}\n{self.text}\n{fence}"

    def plain(self) -> str:
        return self.text


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        cells = [[escape(" ".join(cell.split())) for cell in row] for row in (self.header, *self.rows)]
        cells.insert(1, ["---"] * len(self.header))
        return "\n".join(f"| {' | '.join(row)} |" for row in cells)

    def plain(self) -> str:
        rows = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


Block = Text | Prose | Code | Table


def render(blocks: Sequence[Block], markdown: bool) -> str:
    return "\n\n".join(block.markdown() if markdown else block.plain() for block in blocks)


def escape_snippet(text: str) -> str:
    return text.replace("\\", "\\\\").replace("$", "\\$").replace("}", "\\}")
