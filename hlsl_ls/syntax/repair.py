"""Mends text until it parses.

The recognizer stops at the first token that cannot be right. Small edits there are tried on a copy of its stack, and
the cheapest that lets it read on wins: insert a token, close what is open, drop tokens, or both of the last two.
"""

import math
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from hlsl_ls.syntax._binding import recognize
from hlsl_ls.syntax.problems import describe_false_modifier

_MOST_REPAIRS: Final = 40
_MOST_CLOSERS: Final = 12
_MOST_DROPPED: Final = 12
# An edit scores the tokens that parse after it, up to a few, less its cost. Reaching the next statement scores more.
_COUNTED_TOKENS: Final = 10
_STATEMENT_BONUS: Final = 15
_TOKENS_PER_COST: Final = 1.5
_WINDOW: Final = 2048
# With fewer good tokens than this since the last repair, an error is taken for its consequence.
_TOKENS_BETWEEN_MISTAKES: Final = 3

_NAME: Final = b"_"
# The first of these that fits brings any construct nearer to its end.
_CLOSERS: Final = (b")", b"]", b"}", b";", b":", b">", _NAME, b"while", b"(", b"{", b"=", b"::", b"[")
_SINGLE_TOKENS: Final = (b";", b")", b"]", b",", _NAME, b":", b">", b"(", b"{", b"}")
_TOKEN: Final = re.compile(
    rb"""\.?\d[\w.]*|[\w$]+|"(?:[^"\\]|\\.)*"|'[^' ]+'|\.\.\.|->|::|&&|\|\||\+\+|--|[-+*/<>=!]=|[^ ]|$""", re.S
)
_INTO_NEXT_STATEMENT: Final = re.compile(rb"[;{] *(?:\w+|[^ ]) *(?:\w+|[^ ])")
# Pieces have no line breaks, but these betray one: a struct's end or a dot before the token, or a type and a name.
_STARTS_LINE: Final = re.compile(rb"(?<=})|(?<=[}.] )|(?:u?int|float|half|bool)[1-4x]* [A-Za-z_]")
_WORDS_OF_DECLARATION: Final = re.compile(
    rb"(?:^|[;{}(,\]]) *(?:(?:const|static|in|out) )?(\w+) (?:[\w:]+(?:<[^;()]*>)? ?)?$"
)
# A declaration with C++'s braces, as in `float2 a { 1, 2 };`. To the compilers these hold states.
_LIST_WITHOUT_EQUALS: Final = re.compile(
    rb"(?<=[;{}]) *+(?:const |static )*+(?!enum |struct |class |else )\w++ ++\w++(?: *\[\w*\])*+ *+"
    rb"\{ *+([^;{},]++,[^;{}]*+)\} *;"
)
_LONGEST_TYPE: Final = 120
_VISIBLE: Final = re.compile(rb"[^ ]|$", re.S)


class Repair(NamedTuple):
    """Tokens inserted at `offset`, and text dropped from `found` to `resume`, as offsets of the original text."""

    offset: int
    tokens: tuple[bytes, ...]
    found: int
    resume: int
    is_consequence: bool
    skips_list: bool

    @property
    def insertion(self) -> bytes:
        return _spell(self.tokens)


class _Edit(NamedTuple):
    cost: float
    stack: bytes
    tokens: tuple[bytes, ...]
    found: int
    resume: int
    skips_list: bool = False


def token_at(text: bytes, offset: int) -> bytes:
    """The token that starts at `offset`; empty at the end."""
    token = _TOKEN.match(text, offset, offset + _WINDOW)
    return token.group() if token else b""


def is_valid(text: bytes) -> bool:
    return recognize(b"", text, len(text) + 1)[0]


def mend(text: bytes, editable_from: int) -> tuple[bytes, list[Repair]]:
    """Valid text and the repairs that made it, in order. What is dropped is overwritten with spaces."""
    repairs: list[Repair] = []
    stack, position = b"", 0
    unclosed_braces = text.count(b"{") - text.count(b"}")
    while True:
        is_accepted, after, length, last_start, count = recognize(stack, text[position:], len(text) + 1)
        if is_accepted:
            break
        found = position + length
        edit = None
        if len(repairs) < _MOST_REPAIRS and found < len(text):
            edits = list(_edits_at(text, after, found))
            if count > 1 and position + last_start > editable_from:
                before = recognize(stack, text[position:], last_start)[1]
                edits += _statement_ends_at(text, before, position + last_start)
            edits += _without_false_modifier(text, stack, position, found)
            edits += _without_list(text, stack, position, found)
            edits = [edit for edit in edits if _suits_braces(edit, unclosed_braces)]
            # If nothing helps yet, drop the token and look again.
            edit = _best(text, edits, found) or _Edit(0, after, (), found, _after_token(text, found))
        edit = edit or _Edit(0, after, tuple(_closers(after, 2 * len(after) + 8)), found, len(text))
        is_consequence = bool(repairs) and count < _TOKENS_BETWEEN_MISTAKES
        offset = position + len(text[position : edit.found].rstrip(b" "))
        repairs.append(Repair(offset, edit.tokens, edit.found, edit.resume, is_consequence, edit.skips_list))
        if edit.resume == len(text) and _progress(text, edit) <= 0:
            break
        insertion = _spell(edit.tokens)
        stack, position = (
            recognize(edit.stack, insertion + text[edit.resume :][:_WINDOW], len(insertion))[1],
            edit.resume,
        )
    return _apply(text, repairs), repairs


def _apply(text: bytes, repairs: list[Repair]) -> bytes:
    parts: list[bytes] = []
    position = 0
    for repair in repairs:
        parts += text[position : repair.offset], repair.insertion, b" " * (repair.resume - repair.offset)
        position = repair.resume
    return b"".join([*parts, text[position:]])


def _spell(tokens: tuple[bytes, ...]) -> bytes:
    return b"".join(b" " + token + b" " for token in tokens)


def _closers(stack: bytes, most: int) -> Iterator[bytes]:
    """Tokens that close what is open, innermost first."""
    for _ in range(most):
        if recognize(stack, b"", 1)[0]:
            return
        for token in _CLOSERS:
            _, after, _, _, count = recognize(stack, token, len(token))
            # After a cbuffer's name, a colon would only start one more annotation.
            if count and not (token == b":" and recognize(stack, b"{", 1)[4]):
                stack = after
                yield token
                break
        else:
            return


def _edits_at(text: bytes, stack: bytes, found: int) -> Iterator[_Edit]:
    closers = tuple(_closers(stack, _MOST_CLOSERS))
    for rank, token in enumerate(_SINGLE_TOKENS):
        yield _Edit(_cost((token,)) + rank * 0.03, stack, (token,), found, found)
    resume, dropped = found, 0.0
    for count in range(_MOST_DROPPED):
        for length in range(0 if count else 2, len(closers) + 1):
            yield _Edit(dropped + _cost(closers[:length]), stack, closers[:length], found, resume)
        token = token_at(text, resume)
        if not token or (count and token in b"{}"):
            return
        dropped += 4 if token in b"{;}" else 2.5 if count else 1.2
        resume = _after_token(text, resume)


def _statement_ends_at(text: bytes, stack: bytes, start: int) -> Iterator[_Edit]:
    """Edits for when the token before the rejected one already belongs to the next statement."""
    closers = tuple(_closers(stack, _MOST_CLOSERS))
    if b";" in closers:
        tokens = closers[: closers.index(b";") + 1]
        yield _Edit(0 if _STARTS_LINE.match(text, start) else _cost(tokens) + 0.1, stack, tokens, start, start)


def _without_false_modifier(text: bytes, stack: bytes, position: int, found: int) -> Iterator[_Edit]:
    """In `conts float x` the mistake lies a word or two before the rejected token. `stack` is as at `position`."""
    words = _WORDS_OF_DECLARATION.search(text, max(position, found - _LONGEST_TYPE), found)
    if words is None or not describe_false_modifier(words[1].decode()):
        return
    start, resume = words.start(1), _after_token(text, words.start(1))
    # `VS_OUT result x = 1;` has only lost a semicolon.
    if not words[1].isupper() or resume == found or _STARTS_LINE.match(text, resume):
        yield _Edit(-1, recognize(stack, text[position:], start - position)[1], (), start, resume)


def _without_list(text: bytes, stack: bytes, position: int, found: int) -> Iterator[_Edit]:
    """Ending the declaration before its braces would blame what DXC skips. `stack` is as at `position`."""
    for match in _LIST_WITHOUT_EQUALS.finditer(text, max(position, found - _LONGEST_TYPE), found + _WINDOW):
        start, resume = match.span(1)
        if start <= found <= resume:
            yield _Edit(-1, recognize(stack, text[position:], start - position)[1], (), start, resume, skips_list=True)


def _suits_braces(edit: _Edit, unclosed: int) -> bool:
    """A wrong brace shows only far away, so one is inserted only if the text as a whole lacks it."""
    added = edit.tokens.count(b"}") - edit.tokens.count(b"{")
    return added == 0 or added * unclosed > 0


def _cost(tokens: tuple[bytes, ...]) -> float:
    return (len(tokens) + 1) / 2 if tokens else 0


def _after_token(text: bytes, offset: int) -> int:
    visible = _VISIBLE.search(text, offset + len(token_at(text, offset)))
    return visible.start() if visible else len(text)


def _progress(text: bytes, edit: _Edit) -> int:
    """Positive if any token parses after the edit."""
    insertion, rest = _spell(edit.tokens), text[edit.resume : edit.resume + _WINDOW]
    boundary = _INTO_NEXT_STATEMENT.search(rest)
    goal = len(insertion) + (boundary.end() if boundary else min(len(rest) + 1, _WINDOW // 2))
    is_accepted, _, position, _, count = recognize(edit.stack, insertion + rest, goal)
    if is_accepted or position >= goal:
        return _COUNTED_TOKENS + _STATEMENT_BONUS
    return min(count - len(edit.tokens), _COUNTED_TOKENS)


def _best(text: bytes, edits: list[_Edit], found: int) -> _Edit | None:
    best, best_score = None, -math.inf
    for edit in sorted(edits, key=lambda edit: edit.cost):
        price = edit.cost * _TOKENS_PER_COST
        if _COUNTED_TOKENS + _STATEMENT_BONUS - price <= best_score:
            break
        progress = _progress(text, edit) - (edit.found < found)
        if progress > 0 and progress - price > best_score:
            best, best_score = edit, progress - price
    return best
