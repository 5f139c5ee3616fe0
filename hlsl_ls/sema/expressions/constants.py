"""The value of a typed expression, where it is known at compile time."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, Final

from hlsl_ls import limits
from hlsl_ls.builtins.meanings import Family, Trait
from hlsl_ls.sema import tree
from hlsl_ls.sema.expressions import arithmetic
from hlsl_ls.sema.expressions.shapes import FREE_LEAVES, first_leaf, has_bit_fields, leaf_count, leaf_types
from hlsl_ls.sema.tree import Conversion, Leaves, Number
from hlsl_ls.sema.types import EnumType, MatrixType, NumericType, ScalarType, StructType, Type, innermost

if TYPE_CHECKING:
    from hlsl_ls.sema.context import Context
    from hlsl_ls.sema.symbols import Variable

# Of a longer chain of constants that are defined by one another, the rest is taken on trust.
_FOLLOWED_CONSTANTS: Final = 32


class _LimitError(Exception):
    pass


class _Evaluation:
    """One step is one leaf computed beyond those that a node's own text pays for, so time follows the source's size."""

    __slots__ = ("known", "steps")

    def __init__(self, known: Mapping[Variable, Leaves] | None = None) -> None:
        self.steps = 0
        # None for DXC's evaluation. FXC's takes more intrinsics, and these further variables.
        self.known = known

    def of(self, expression: tree.Expression) -> Leaves | None:
        evaluator = _EVALUATORS.get(type(expression))
        return evaluator(self, expression) if evaluator else None

    def spend(self, leaves: int) -> None:
        if leaves > FREE_LEAVES:
            self.steps += leaves
            if self.steps > limits.CONSTANT_STEPS:
                raise _LimitError


def evaluate(expression: tree.Expression) -> Leaves | None:
    """The leaves of its value, or None if it is not a constant or takes too many steps."""
    if type(expression) is tree.Constant:
        return expression.leaves
    try:
        return _Evaluation().of(expression)
    except _LimitError:
        return None


def evaluate_widely(expression: tree.Expression, known: Mapping[Variable, Leaves]) -> Leaves | None:
    """As FXC evaluates: through the common mathematical intrinsics, and with the values of `known` variables."""
    try:
        return _Evaluation(known).of(expression)
    except _LimitError:
        return None


def constant_value(context: Context, expression: tree.Expression) -> Leaves | None:
    """The value of what the language wants constant, by the rules of the dialect."""
    return evaluate_widely(expression, {}) if context.dialect.legacy_constants else evaluate(expression)


def takes_too_many_steps(expression: tree.Expression) -> bool:
    try:
        _Evaluation().of(expression)
    except _LimitError:
        return True
    return False


def fold(expression: tree.Expression) -> tree.Constant | None:
    """The expression as one `Constant` node, if it is a constant."""
    if isinstance(expression, tree.Constant):
        return expression
    leaves = evaluate(expression)
    if leaves is None:
        return None
    return tree.Constant(expression.type, expression.start, expression.end, leaves, expression)


def cast_leaves(leaves: Sequence[Number], target: Type) -> Leaves | None:
    """Fills the leaves of `target`, converting each. None if one of them is not a number."""
    if isinstance(target, NumericType):
        return tuple(map(arithmetic.cast, leaves, repeat(target.scalar, target.count)))
    if isinstance(inner := innermost(target), NumericType):
        return arithmetic.cast_all(leaves[: leaf_count(target)], inner.scalar)
    result = []
    for value, leaf in zip(leaves, leaf_types(target, len(leaves)), strict=False):
        scalar = leaf.underlying if isinstance(leaf, EnumType) else leaf
        if not isinstance(scalar, ScalarType):
            return None
        result.append(arithmetic.cast(value, scalar))
    return tuple(result)


def convert_leaves(leaves: Leaves, source: Type, target: Type, kind: Conversion) -> Leaves | None:
    if (has_bit_fields(source) or has_bit_fields(target)) and (len(leaves) > limits.CONSTANT_STEPS or any(leaves)):
        return None  # A cast goes by the words that hold bit-fields, which only the layout knows.
    if kind is Conversion.SPLAT:
        count, inner = leaf_count(target), innermost(target)
        if isinstance(inner, NumericType):
            return (arithmetic.cast(leaves[0], inner.scalar),) * count
        return cast_leaves(leaves[:1] * count, target)
    if kind is Conversion.SUBMATRIX:
        assert isinstance(source, MatrixType) and isinstance(target, MatrixType)
        leaves = tuple(leaf for number, leaf in enumerate(leaves) if number % source.columns < target.columns)
    if kind is Conversion.VOID or len(leaves) < leaf_count(target):
        return None
    return cast_leaves(leaves, target)


def _convert(evaluation: _Evaluation, node: tree.Convert) -> Leaves | None:
    leaves = evaluation.of(node.operand)
    if not leaves:
        return None
    evaluation.spend(leaf_count(node.type))
    return convert_leaves(leaves, node.operand.type, node.type, node.kind)


def _construct(evaluation: _Evaluation, node: tree.Construct) -> Leaves | None:
    leaves: list[Number] = []
    for part in node.parts:
        value = evaluation.of(part)
        if value is None:
            return None
        evaluation.spend(len(value))
        leaves += value
    return cast_leaves(leaves, node.type)


def _part(evaluation: _Evaluation, node: tree.Expression) -> Leaves | None:
    """A field or an element. What lies on the way to it is not copied."""
    first, count = 0, leaf_count(node.type)
    indices = []
    while isinstance(node, (tree.Member, tree.Index)):
        if isinstance(node, tree.Index):
            indices.append(node)
        elif isinstance(node.base.type, StructType) and node.field.bit_width is None:
            first += first_leaf(node.base.type, node.field)
        else:
            return None
        node = node.base
    if not (leaves := evaluation.of(node)):
        return None
    for element in indices:
        index, size = evaluation.of(element.index), leaf_count(element.type)
        if not index or not 0 <= index[0] * size < leaf_count(element.base.type):
            return None
        first += int(index[0]) * size
    evaluation.spend(count)
    return leaves[first : first + count] or None


def _swizzle(evaluation: _Evaluation, node: tree.Swizzle) -> Leaves | None:
    leaves = evaluation.of(node.base)
    return tuple(leaves[pick] for pick in node.picks) if leaves else None


def _unary(evaluation: _Evaluation, node: tree.Unary) -> Leaves | None:
    leaves = evaluation.of(node.operand)
    if leaves is None or not isinstance(node.type, NumericType):
        return None
    evaluation.spend(len(leaves))
    return tuple(arithmetic.unary(node.operator, leaf, node.type.scalar) for leaf in leaves)


def _binary(evaluation: _Evaluation, node: tree.Binary) -> Leaves | None:
    operands = node.left.type
    if not isinstance(operands, NumericType) or not (right := evaluation.of(node.right)):
        return None
    if not (left := evaluation.of(node.left)):
        return None
    evaluation.spend(len(left))
    results = []
    for first, second in zip(left, right, strict=True):
        result = arithmetic.binary(node.operator, first, second, operands.scalar)
        if result is None:
            return None
        results.append(result)
    return tuple(results)


def _short_circuit(evaluation: _Evaluation, node: tree.ShortCircuit) -> Leaves | None:
    left = evaluation.of(node.left)
    if left is None:
        return None
    return left if left[0] == (node.operator == "||") else evaluation.of(node.right)


def _conditional(evaluation: _Evaluation, node: tree.Conditional) -> Leaves | None:
    condition = evaluation.of(node.condition)
    if condition is None:
        return None
    if node.lazy:
        return evaluation.of(node.then if condition[0] else node.otherwise)
    then, otherwise = evaluation.of(node.then), evaluation.of(node.otherwise)
    if then is None or otherwise is None:
        return None
    if len(condition) == 1:
        return then if condition[0] else otherwise
    evaluation.spend(len(condition))
    return tuple(first if chosen else second for chosen, first, second in zip(condition, then, otherwise, strict=True))


def _intrinsic(evaluation: _Evaluation, node: tree.IntrinsicCall) -> Leaves | None:
    intrinsic = node.intrinsic
    is_for_dxc = Trait.CONSTANT in intrinsic.traits and isinstance(node.type, ScalarType)
    if not is_for_dxc and (evaluation.known is None or intrinsic.compute is None):
        return None
    arguments = [leaves for argument in node.arguments if (leaves := evaluation.of(argument))]
    if len(arguments) < len(node.arguments):
        return None
    if intrinsic.family is Family.REINTERPRET:
        return (arithmetic.bits_of(arguments[0][0]),)
    assert intrinsic.compute is not None
    try:
        return cast_leaves(list(map(intrinsic.compute, *arguments)), node.type)
    except (ValueError, OverflowError):  # Outside the function's domain.
        return None


def _reference(evaluation: _Evaluation, node: tree.Reference) -> Leaves | None:
    return node.variable.constant or (evaluation.known.get(node.variable) if evaluation.known else None)


def obstacle_to_constant(expression: tree.Expression, allow_floats: bool) -> str | None:
    """Why DXC does not take it where the language needs an integer constant, although it has a value."""
    pending: list[tree.Node] = [expression]
    seen: set[object] = set()
    while pending and len(seen) < _FOLLOWED_CONSTANTS:
        node = pending.pop()
        if isinstance(node, tree.Reference) and (variable := node.variable) not in seen:
            seen.add(variable)
            type_ = variable.type
            if not isinstance(type_, (ScalarType, EnumType)) or (
                isinstance(type_, ScalarType) and type_.is_float and not allow_floats
            ):
                return f"cannot depend on '{variable.name}': a '{type_}' is no integer constant, even if it is const"
            pending += filter(None, [variable.initializer])
        elif isinstance(node, (tree.Conditional, tree.ShortCircuit)):
            pending.append(node.children()[0])  # The rest may never be evaluated.
        elif not isinstance(node, tree.Constant):
            pending += node.children()
    return None


def is_undecided(expression: tree.Expression) -> bool:
    """Whether an earlier error or a template parameter may be why it has no value."""
    for node in tree.walk(expression):
        if isinstance(node, tree.Invalid):
            return True
        if isinstance(node, tree.Reference) and node.variable.is_const and node.variable.constant is None:
            initializer = node.variable.initializer
            if initializer is not None and _has_invalid_or_constant(initializer):
                return True
    return False


def _has_invalid_or_constant(initializer: tree.Expression) -> bool:
    # A constant that names another without a value is not followed further: such chains may be long, or circular.
    return any(
        isinstance(node, tree.Invalid)
        or (isinstance(node, tree.Reference) and node.variable.initializer is not None and not node.variable.constant)
        for node in tree.walk(initializer)
    )


_EVALUATORS: Final[dict[type[tree.Expression], Callable[[_Evaluation, Any], Leaves | None]]] = {
    tree.Constant: lambda _, node: node.leaves,
    tree.Reference: _reference,
    tree.Comma: lambda evaluation, node: evaluation.of(node.left) and evaluation.of(node.right),
    tree.Convert: _convert,
    tree.Construct: _construct,
    tree.Member: _part,
    tree.Swizzle: _swizzle,
    tree.Index: _part,
    tree.Unary: _unary,
    tree.Binary: _binary,
    tree.ShortCircuit: _short_circuit,
    tree.Conditional: _conditional,
    tree.IntrinsicCall: _intrinsic,
}
