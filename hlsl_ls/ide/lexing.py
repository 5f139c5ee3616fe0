"""Tokens of text as it was typed, comments and whole directives included, for code too broken to have a tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = r"//(?:\\\r?\n|[^\r\n])*|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = r""""(?:\\.|[^"\\\r\n])*"?|'(?:\\.|[^'\\\r\n])*'"""
_CODE = (
    rf"(?P<comment>{_COMMENT})|(?P<string>{_STRING})|(?P<word>[^\W\d]\w*)"
    r"|(?P<number>\.?\d(?:[eEpP][+-]|\.\#INF|[\w.])*)"
    r"|(?P<mark>\.\.\.|<<=?|>>=?|::|->|\+\+|--|&&|\|\||\#\#|[-+*/%&|^<>=!]=|\S)"
)
_CODE_TOKEN = re.compile(_CODE)
_TOKEN = re.compile(rf"(?P<directive>\#(?:{_COMMENT}|{_STRING}|\\\r?\n|[^\r\n])*)|{_CODE}")
IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
OPENERS = {closer: opener for opener, closer in CLOSERS.items()}


class Token(NamedTuple):
    kind: str  # directive, comment, string, word, number or mark
    text: str
    start: int
    end: int


def tokenize(text: str, start: int = 0, end: int | None = None, *, split_directives: bool = False) -> Iterator[Token]:
    pattern = _CODE_TOKEN if split_directives else _TOKEN
    for match in pattern.finditer(text, start, len(text) if end is None else end):
        yield Token(match.lastgroup or "", match[0], match.start(), match.end())


def code_tokens(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    return [token for token in tokenize(text, start, end) if token.kind not in ("comment", "directive")]


def partner(tokens: list[Token], index: int) -> int | None:
    """The index of the bracket that pairs with the one at `index`, forward or backward."""
    bracket = tokens[index].text
    other, step = (CLOSERS[bracket], 1) if bracket in CLOSERS else (OPENERS[bracket], -1)
    depth = 0
    while 0 <= index < len(tokens):
        depth += (tokens[index].text == bracket) - (tokens[index].text == other)
        if depth == 0:
            return index
        index += step
    return None


def word_at(text: str, offset: int) -> tuple[int, int]:
    """The run of identifier characters that touches an offset; it may be empty."""
    start = end = offset
    while start > 0 and (text[start - 1].isalnum() or text[start - 1] == "_"):
        start -= 1
    while end < len(text) and (text[end].isalnum() or text[end] == "_"):
        end += 1
    return start, end


def line_start(text: str, offset: int) -> int:
    newline = text.rfind("\n", 0, offset)
    return max(newline, text.rfind("\r", newline + 1, offset)) + 1


def line_end(text: str, offset: int) -> int:
    newline = text.find("\n", offset)
    end = len(text) if newline < 0 else newline
    carriage_return = text.find("\r", offset, end)
    return end if carriage_return < 0 else carriage_return


def line_break(text: str) -> str:
    """The line ending that a text already uses."""
    end = line_end(text, 0)
    return "\r\n" if text.startswith("\r\n", end) else text[end : end + 1] or "\n"
