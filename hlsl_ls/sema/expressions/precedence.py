"""Warns of operators that are mixed without parentheses in ways that often do not mean what they seem to."""

from __future__ import annotations

from typing import Final

from hlsl_ls.diagnostics import expressions as rules
from hlsl_ls.diagnostics.rule import Rule
from hlsl_ls.sema import tree
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions import fixes
from hlsl_ls.sema.expressions.arithmetic import COMPARISONS
from hlsl_ls.sema.expressions.constants import evaluate
from hlsl_ls.sema.expressions.operators import operator_span
from hlsl_ls.sema.types import BOOL, ScalarType
from hlsl_ls.syntax import nodes

_BITWISE: Final = ("&", "|", "^")
_ARITHMETIC: Final = ("*", "/", "%", "+", "-", "<<", ">>")
SUSPECTS: Final = frozenset((*_BITWISE, "||", "<<", ">>"))


def _operator_of(node: nodes.Node) -> str:
    return node.operator if isinstance(node, nodes.Binary) else ""


def _warn(context: Context, rule: Rule, at: nodes.Binary, outer: str, inner: nodes.Binary) -> None:
    message = f"'{outer}' has lower precedence than '{inner.operator}', which is evaluated first"
    context.report(rule, *operator_span(at), message, [fixes.parenthesize(context, inner)])


def check_binary(context: Context, node: nodes.Binary, left: tree.Expression, right: tree.Expression) -> None:
    """For an operator among the `SUSPECTS`."""
    outer = node.operator
    for side, typed, other_side, other in ((node.left, left, node.right, right), (node.right, right, node.left, left)):
        if not isinstance(side, nodes.Binary):
            continue
        inner = side.operator
        if outer in _BITWISE and inner in COMPARISONS and _operator_of(other_side) not in (*COMPARISONS, *_BITWISE):
            _warn(context, rules.CONFUSING_PRECEDENCE, node, outer, side)
        elif outer == "|" and inner == "&":
            _warn(context, rules.BITWISE_AND_WITHIN_OR, side, outer, side)
        elif outer == "||" and inner == "&&" and _order_matters(typed, other, side is node.left):
            _warn(context, rules.LOGICAL_AND_WITHIN_OR, side, outer, side)
        elif inner in ("+", "-") and (outer == ">>" or (outer == "<<" and isinstance(left.type, ScalarType))):
            _warn(context, rules.SUM_WITHIN_SHIFT, side, outer, side)


def _order_matters(conjunction: tree.Expression, other: tree.Expression, comes_first: bool) -> bool:
    """It does not in `a && b || false` or in `true && a || b`."""
    if not isinstance(conjunction, (tree.ShortCircuit, tree.Binary)) or _is_always(other, False):
        return False
    return not _is_always(conjunction.left if comes_first else conjunction.right, True)


def _is_always(operand: tree.Expression, value: bool) -> bool:
    # Evaluating a chain of `||` at each of its links would take quadratic time.
    return not isinstance(operand, tree.ShortCircuit) and evaluate(operand) == (value,)


def check_conditional(context: Context, node: nodes.Conditional, condition: tree.Expression) -> None:
    """`a + b ? x : y`, where `b` is a bool."""
    written = node.condition
    if not (isinstance(written, nodes.Binary) and written.operator in _ARITHMETIC):
        return
    last = condition.right if isinstance(condition, tree.Binary) else None
    if isinstance(last, tree.Convert) and last.operand.type is BOOL and last.start == last.operand.start:
        _warn(context, rules.CONFUSING_PRECEDENCE, written, "?:", written)


def check_condition(context: Context, node: nodes.Expression) -> None:
    if isinstance(node, nodes.Assignment) and node.operator in ("=", "|="):
        message = "using the result of an assignment as a condition without parentheses"
        remedies = [fixes.parenthesize(context, node)]
        if node.operator == "=":
            remedies.insert(0, fixes.replace(context, operator_span(node), "=="))
        context.report(rules.ASSIGNMENT_AS_CONDITION, *operator_span(node), message, remedies)
