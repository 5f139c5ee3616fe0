"""Warns of numbers that outgrow their types while a variable's first value is computed at compile time."""

from __future__ import annotations

from hlsl_ls.diagnostics import expressions as rules
from hlsl_ls.sema import tree, types
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions import arithmetic
from hlsl_ls.sema.expressions.constants import evaluate
from hlsl_ls.sema.types import NumericType, ScalarType


def check_overflow(context: Context, initializer: tree.Expression) -> None:
    """For a static variable, or a const one whose value is known."""
    pending: list[tree.Node] = [initializer]
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Expression) and isinstance(node.type, NumericType) and _overflows(node, node.type):
            message = f"overflow in the expression when converting to '{node.type.scalar}'"
            context.report(rules.CONSTANT_OVERFLOW, node.start, node.end, message)
        elif not isinstance(node, (tree.Conditional, tree.ShortCircuit)):  # Parts of them are never evaluated.
            pending += node.children()


def _overflows(node: tree.Expression, type_: NumericType) -> bool:
    if isinstance(node, tree.Convert) and (value := _at_hand(node.operand)) is not None:
        return arithmetic.overflowed(value, arithmetic.cast(value, type_.scalar))
    if isinstance(node, tree.Binary) and type_ is types.INT and node.operator in ("+", "-", "*"):
        left, right = _at_hand(node.left), _at_hand(node.right)
        if left is not None and right is not None:
            exact = arithmetic.binary(node.operator, left, right, types.INT64)
            return exact != arithmetic.binary(node.operator, left, right, types.INT)
    return False


def _at_hand(operand: tree.Expression) -> tree.Number | None:
    """Evaluating every operand of a long chain anew would take quadratic time."""
    is_plain = isinstance(operand, (tree.Constant, tree.Reference)) and isinstance(operand.type, ScalarType)
    leaves = evaluate(operand) if is_plain else None
    return leaves[0] if leaves else None
