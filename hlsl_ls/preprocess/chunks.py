"""A run of text with its macros expanded. It has no position, so it is reused wherever the same text stands."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from hlsl_ls.diagnostics.preprocessor import PREPROCESSOR_LIMIT
from hlsl_ls.preprocess.expander import POSITIONAL_MACROS, Expander, UnfinishedUse
from hlsl_ls.preprocess.macros import Macro, PreprocessError
from hlsl_ls.preprocess.scanner import without_strings
from hlsl_ls.preprocess.tokens import NAME, Token, spell

_WORD_CHARACTER = re.compile(r"[\w$]")


class Expansion(NamedTuple):
    """One outermost macro use: `source_start:source_end` of the run became `start:end` of the chunk."""

    start: int
    end: int
    source_start: int
    source_end: int
    tokens: list[Token]
    # The length of the expansion up to the end of each token.
    token_ends: list[int]
    # The macro, and those named in its arguments, each with the token that named it.
    uses: list[tuple[Token, Macro]]

    def _placed(self, index: int) -> tuple[int, Token]:
        return self.start + self.token_ends[index] - len(self.tokens[index].text), self.tokens[index]

    def placed_tokens(self) -> list[tuple[int, Token]]:
        """Each token with its offset in the chunk."""
        return [self._placed(index) for index in range(len(self.tokens))]

    def token_at(self, offset: int) -> tuple[int, Token]:
        return self._placed(min(bisect_right(self.token_ends, offset - self.start), len(self.tokens) - 1))


class Chunk:
    """Good for as long as `names` have the definitions in `macros`, and no others."""

    __slots__ = ("cost", "errors", "expansions", "is_positional", "macros", "names", "outline", "text")

    def __init__(self, source: str, macros: Mapping[str, Macro], positional: Callable[[str, int], str]) -> None:
        code = without_strings(source)
        names = set(NAME.findall(code))
        self.text = source
        self.expansions: list[Expansion] = []
        self.errors: list[PreprocessError] = []
        # Of making it, in characters of plain text.
        self.cost = len(source)
        if used := names & macros.keys():
            expander = Expander(macros, source, positional)
            self._expand(expander, sorted(use for name in used for use in _occurrences(name, code)))
            names |= expander.names
            self.cost = len(self.text) + expander.cost
            used = names & macros.keys()
        self.names = frozenset(names)
        self.macros = {name: macros[name] for name in used}
        self.is_positional = not POSITIONAL_MACROS.isdisjoint(used)
        # For whoever cuts the text into declarations.
        self.outline: object = None

    def _expand(self, expander: Expander, occurrences: list[tuple[int, str]]) -> None:
        source = self.text
        parts = []
        position = length = 0
        for start, name in occurrences:
            if start < position:
                continue
            try:
                tokens = expander.expand_use(name, start)
            except PreprocessError as error:
                self.errors.append(error.with_traceback(None))
                tokens = []
                if isinstance(error, UnfinishedUse) or error.rule is PREPROCESSOR_LIMIT:
                    expander.end = len(source)
            if not expander.uses and len(tokens) == 1 and tokens[0].text == name:
                continue
            words = spell(tokens)
            text, ends = "".join(words), list(accumulate(map(len, words)))
            parts += [source[position:start], " ", text, " "]
            length += start - position + 1
            self.expansions.append(
                Expansion(length, length + len(text), start, expander.end, tokens, ends, expander.uses)
            )
            length += len(text) + 1
            position, expander.uses = expander.end, []
        self.text = "".join([*parts, source[position:]])

    @property
    def is_unfinished(self) -> bool:
        return bool(self.errors) and isinstance(self.errors[-1], UnfinishedUse)

    def is_current(self, macros: Mapping[str, Macro]) -> bool:
        defined = macros.keys() & self.names
        return not self.is_positional and len(defined) == len(self.macros) and self.macros.items() <= macros.items()

    def source_of(self, offset: int) -> int | Expansion:
        """The offset in the run of the character at `offset`, or the expansion that made it."""
        index = bisect_right(self.expansions, offset + 1, key=attrgetter("start"))
        if not index:
            return offset
        expansion = self.expansions[index - 1]
        return expansion if offset <= expansion.end else expansion.source_end + offset - expansion.end - 1

    def output_of(self, source_offset: int) -> int | Expansion:
        """The inverse of `source_of`."""
        index = bisect_right(self.expansions, source_offset, key=attrgetter("source_start"))
        if not index:
            return source_offset
        expansion = self.expansions[index - 1]
        past = source_offset - expansion.source_end
        return expansion if past < 0 else expansion.end + 1 + past


def _occurrences(name: str, code: str) -> list[tuple[int, str]]:
    found = []
    start = code.find(name)
    while start >= 0:
        end = start + len(name)
        if not _WORD_CHARACTER.match(code, end) and not (start and _WORD_CHARACTER.match(code, start - 1)):
            found.append((start, name))
        start = code.find(name, end)
    return found
