"""Ranges that follow the text as it was typed: folds, growing selections and inactive regions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hlsl_ls.ide.embedding import host_text
from hlsl_ls.ide.lexing import code_tokens, directives_and_comments, word_at
from hlsl_ls.ide.snapshot import Snapshot
from hlsl_ls.preprocess.branches import branches_of
from hlsl_ls.preprocess.scanner import scan
from hlsl_ls.source.text import SourceFile
from hlsl_ls.syntax.raw import RawTree

_REGION = re.compile(r"(?:#\s*pragma\s+|//\s*#?)(end)?region\b")
_MOST_SELECTIONS = 100  # Clients parse the chain by recursion.
_INCLUDE = re.compile(r"#\s*include")


class Fold(NamedTuple):
    first_line: int
    last_line: int
    kind: Literal["comment", "imports", "region"] | None = None


def folds(file: SourceFile, tree: RawTree) -> list[Fold]:
    """One for each line that starts any; a closing bracket stays visible."""
    found: dict[int, Fold] = {}
    ranges = [*((start, end) for _, start, end in tree.captures("folds")), *_braces(host_text(file))]
    for fold in (*_directive_folds(file), *_line_folds(file), *(_range_fold(file, *each) for each in ranges)):
        if fold.last_line > fold.first_line:
            found.setdefault(fold.first_line, fold)
    return sorted(found.values(), key=lambda fold: fold.first_line)


def _range_fold(file: SourceFile, start: int, end: int) -> Fold:
    first, last = file.line_of(start), file.line_of(max(end - 1, start))
    if file.text.startswith("/", start):
        return Fold(first, last, "comment")
    # A brace on a line of its own folds from the line above, which says what the block is.
    stands_alone = file.line_text(first).strip() == "{" and first > 0 and _is_heading(file.line_text(first - 1))
    return Fold(first - stands_alone, last - file.text.startswith(("{", "("), start))


def _braces(text: str) -> Iterator[tuple[int, int]]:
    openings = []
    for token in code_tokens(text):
        if token.text == "{":
            openings.append(token.start)
        elif token.text == "}" and openings:
            yield openings.pop(), token.end


def _is_heading(line: str) -> bool:
    return (
        bool(line.strip()) and not line.lstrip().startswith(("#", "/")) and not line.rstrip().endswith((";", "}", "{"))
    )


def _directive_folds(file: SourceFile) -> Iterator[Fold]:
    for branch in branches_of(scan(file.text), len(file.text)):
        yield Fold(file.line_of(branch.directive.start), file.line_of(branch.end) - 1, "region")


def _line_folds(file: SourceFile) -> list[Fold]:
    """Marked regions, and runs of line comments or of includes."""
    regions: list[Fold] = []
    runs: list[Fold] = []
    openings: list[int] = []
    for token in directives_and_comments(file.text):
        line = file.line_of(token.start)
        if marker := _REGION.match(token.text):
            if not marker[1]:
                openings.append(line)
            elif openings:
                regions.append(Fold(openings.pop(), line, "region"))
        elif file.line_text(line).lstrip().startswith("//") or _INCLUDE.match(token.text):
            run = Fold(line, line, "comment" if token.kind == "comment" else "imports")
            if runs and runs[-1].kind == run.kind and runs[-1].last_line == line - 1:
                run = runs.pop()._replace(last_line=line)
            runs.append(run)
    return regions + runs


def selections(text: str, tree: RawTree, offset: int) -> list[tuple[int, int]]:
    """Innermost first, each inside the next."""
    start, end = word_at(text, offset)
    ranges = [(start, end)] if start < end else []
    for first, last in tree.enclosing_ranges(start):
        if not ranges or (first <= ranges[-1][0] and ranges[-1][1] <= last and ranges[-1] != (first, last)):
            ranges.append((first, last))
    return ranges[:_MOST_SELECTIONS] + ranges[_MOST_SELECTIONS:][-1:]


def inactive_lines(snapshots: Sequence[Snapshot]) -> list[tuple[int, int]]:
    """The first and last line of each run that no program in the file reads."""
    file = snapshots[0].file
    found = set()
    for _, start, end in (region for snapshot in snapshots for region in snapshot.inactive):
        middle = (start + end) // 2
        if all(other.is_inactive(middle) or not other.is_hlsl(middle) for other in snapshots):
            first = file.line_of(start) + (start > file.line_starts[file.line_of(start)])
            found.add((first, file.line_of(end) - (end < len(file.text))))
    return sorted((first, last) for first, last in found if first <= last)
