"""Warns where copying a resource changes whether it is `globallycoherent` or `reordercoherent`."""

from __future__ import annotations

from collections.abc import Sequence

from hlsl_ls.builtins.records import Category
from hlsl_ls.diagnostics import expressions as rules
from hlsl_ls.sema import tree
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions.shapes import is_object
from hlsl_ls.sema.types import ObjectType, innermost


def modifiers_of(expression: tree.Expression) -> Sequence[str]:
    while isinstance(expression, tree.Index):
        expression = expression.base
    if isinstance(expression, tree.Reference):
        return expression.variable.modifiers
    if isinstance(expression, tree.Member):
        return expression.field.modifiers
    if isinstance(expression, tree.Conditional):
        return modifiers_of(expression.then)
    return expression.function.modifiers if isinstance(expression, tree.Call) else ()


def _coherence(modifiers: Sequence[str]) -> str | None:
    return next((word for word in ("globallycoherent", "reordercoherent") if word in modifiers), None)


def check_coherence(context: Context, value: tree.Expression, modifiers: Sequence[str]) -> None:
    """`value` is copied to something declared with `modifiers`."""
    type_ = innermost(value.type)
    if not isinstance(type_, ObjectType) or isinstance(value, tree.HeapIndex) or is_object(type_, Category.HEAP):
        return
    have, wanted = _coherence(modifiers_of(value)), _coherence(modifiers)
    if have != wanted:
        change = (
            f"changes '{have}' to '{wanted}'" if have and wanted else f"loses '{have}'" if have else f"adds '{wanted}'"
        )
        context.report(rules.COHERENCE_MISMATCH, value.start, value.end, f"implicit conversion of '{type_}' {change}")
