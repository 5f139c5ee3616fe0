"""Suggests the name that a misspelt one was meant to be."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from hlsl_ls.diagnostics.rule import Fix, Rule

if TYPE_CHECKING:
    from hlsl_ls.sema.context import Context
    from hlsl_ls.syntax import nodes

# Past this many diagnostics in one piece, the cause is not spelling.
_MOST_SUGGESTIONS: Final = 50


def closest(text: str, candidates: Iterable[str]) -> str | None:
    """The nearest candidate within one edit per three letters. Case is free, and the first wins a tie."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    edits = len(text) // 3
    shortest, longest = len(text) - edits, len(text) + edits
    others = [candidate for candidate in candidates if shortest <= len(candidate) <= longest and candidate != text]
    best = process.extractOne(text, others, scorer=OSA.distance, processor=str.lower, score_cutoff=edits)
    return best[0] if best else None


def report_misspelt(context: Context, rule: Rule, name: nodes.Name, message: str, candidates: Iterable[str]) -> None:
    meant = closest(name.text, candidates) if len(context.diagnostics) < _MOST_SUGGESTIONS else None
    if meant is None:
        context.report(rule, name.start, name.end, message)
    else:
        fix = Fix(f"Change to '{meant}'", ((context.place(name.start, name.end), meant),))
        context.report(rule, name.start, name.end, f"{message}; did you mean '{meant}'?", fixes=(fix,))
