"""Warns of expressions that every compiler takes in silence, and that seldom compute what was meant."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from hlsl_ls.builtins.meanings import Trait
from hlsl_ls.diagnostics import warnings as rules
from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.sema import tree, types
from hlsl_ls.sema.expressions import fixes
from hlsl_ls.sema.expressions.constants import evaluate
from hlsl_ls.sema.tree import Expression
from hlsl_ls.sema.types import NumericType, ScalarKind, ScalarType, VectorType

if TYPE_CHECKING:
    from hlsl_ls.sema.context import Context
    from hlsl_ls.sema.symbols import Variable

_MIRRORED: Final = {">": "<", "<=": ">="}


def check_conversion(context: Context, value: Expression, target: NumericType) -> None:
    """For an implicit conversion."""
    operation = value.source if isinstance(value, tree.Constant) else value
    if isinstance(operation, tree.Comma):
        _check_comma(context, operation, target)
    elif isinstance(operation, tree.Binary) and operation.operator == "/" and target.scalar.is_float:
        _check_quotient(context, operation, value.start)


def _check_comma(context: Context, value: tree.Comma, target: NumericType) -> None:
    parts, first = 2, value.left
    while isinstance(first, tree.Comma):
        parts, first = parts + 1, first.left
    is_told = any(each.place == context.place(value.start, value.end) for each in context.diagnostics[-1:])
    has_effects = any(isinstance(node, (tree.Assign, tree.Update, tree.Call)) for node in tree.walk(value.left))
    if isinstance(target, VectorType) and parts <= target.count and not has_effects and not is_told:
        remedies = [fixes.constructor(context, value, target)] if parts == target.count else []
        message = f"only the last of these values is used, and fills the '{target}'"
        context.advise(rules.SUSPICIOUS_COMMA, value.start, value.end, message, remedies)


def _check_quotient(context: Context, division: tree.Binary, start: int) -> None:
    """Halving a size, or finding a cell of a grid, drops the fraction on purpose. Both have a constant divisor."""
    if not isinstance(division.type, NumericType) or not division.type.scalar.is_integer or start < division.start:
        return
    dividend, divisor = evaluate(division.left), evaluate(division.right)
    if divisor is None:
        context.quotients.append(division)
    elif dividend and any(0 < abs(above) < abs(below) for above, below in zip(dividend, divisor, strict=True)):
        _report_quotient(context, division)


def judge_quotients(context: Context, body: tree.Block) -> None:
    """The fraction is meant to go where `floor` follows, and where the function takes a remainder too."""
    divisors = set().union(*(_variables_in(division.right) for division in context.quotients))
    floored: set[tree.Node] = set()
    for node in tree.walk(body):
        if _takes_remainder(node, divisors):
            return
        if isinstance(node, tree.IntrinsicCall) and Trait.DROPS_FRACTION in node.intrinsic.traits:
            floored.update(node.arguments[0].children())
    for division in context.quotients:
        if division not in floored:
            _report_quotient(context, division)


def _variables_in(value: tree.Node) -> set[Variable]:
    return {node.variable for node in tree.walk(value) if isinstance(node, tree.Reference)}


def _takes_remainder(node: tree.Node, divisors: set[Variable]) -> bool:
    """By `%`, or as in `index - row * columns`."""
    if not isinstance(node, (tree.Binary, tree.Update)):
        return False
    subtracted = node.children()[-1]
    if node.operator == "-" and isinstance(subtracted, tree.Binary) and subtracted.operator == "*":
        return not divisors.isdisjoint(_variables_in(subtracted))
    return node.operator == "%"


def _report_quotient(context: Context, division: tree.Binary) -> None:
    assert isinstance(division.type, NumericType)
    remedy = fixes.cast(context, division.left, types.with_scalar(division.type, types.FLOAT))
    message = "integers are divided, so the fraction is lost before the result becomes a float"
    context.advise(rules.SUSPICIOUS_INTEGER_DIVISION, division.start, division.end, message, [remedy])


def check_test(context: Context, test: Expression) -> None:
    """For a whole condition. As one half of a bounds check, `i < 0` does no harm: the other half catches it."""
    if not isinstance(test, tree.Binary) or (context.function is not None and context.function.is_instance):
        return
    value, zero, operator = test.left, test.right, test.operator
    if operator in _MIRRORED:
        value, zero, operator = zero, value, _MIRRORED[operator]
    is_unsigned = isinstance(value.type, ScalarType) and value.type.kind is ScalarKind.UNSIGNED
    is_zero = isinstance(zero, tree.Constant) and zero.leaves == (0,) and zero.source is None
    if operator in ("<", ">=") and is_unsigned and is_zero and evaluate(value) is None:
        message = f"a '{value.type}' is never negative, so this is always {'false' if operator == '<' else 'true'}"
        context.advise(rules.SUSPICIOUS_UNSIGNED_COMPARISON, test.start, test.end, message)


def check_pow(context: Context, call: tree.IntrinsicCall) -> None:
    base = call.arguments[0]
    if isinstance(base, tree.IntrinsicCall) and Trait.OFTEN_NEGATIVE in base.intrinsic.traits:
        if not _is_square(base):
            message = f"'{base.intrinsic.name}' may be negative, and then 'pow' gives NaN"
            remedies = (fixes.at_least_zero(context, base),)
            place = context.place(base.start, base.end)
            context.diagnostics.append(Diagnostic(rules.SUSPICIOUS_POW, place, message, fixes=remedies))
    elif isinstance(base, tree.Constant) and min(base.leaves) < 0:
        place = context.place(base.start, base.end)
        context.diagnostics.append(Diagnostic(rules.SUSPICIOUS_POW, place, "'pow' of a negative base gives NaN"))


def _is_square(call: tree.IntrinsicCall) -> bool:
    """As in `dot(v, v)`."""
    variables = [argument.variable for argument in call.arguments if isinstance(argument, tree.Reference)]
    return len(variables) == 2 and variables[0] is variables[1]
