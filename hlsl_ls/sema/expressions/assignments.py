"""The operators that change storage, and what they may change."""

from __future__ import annotations

from copy import copy
from typing import Final, TypeGuard

from hlsl_ls.builtins.meanings import Effect
from hlsl_ls.diagnostics import expressions as rules
from hlsl_ls.diagnostics.rule import Note
from hlsl_ls.sema import tree
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions import operators, shapes
from hlsl_ls.sema.expressions.access import private_variable
from hlsl_ls.sema.expressions.coherence import check_coherence, modifiers_of
from hlsl_ls.sema.expressions.constants import evaluate
from hlsl_ls.sema.expressions.conversions import Span, coerce, convert, invalid, reject, warn_of_narrowing
from hlsl_ls.sema.expressions.legacy_conversions import cast_storage, changed_scalars
from hlsl_ls.sema.symbols import Storage, Variable
from hlsl_ls.sema.tree import Expression
from hlsl_ls.sema.types import (
    BOOL,
    EnumType,
    NumericType,
    ScalarKind,
    ScalarType,
    StructType,
    Type,
    VectorType,
    with_scalar,
)
from hlsl_ls.syntax import nodes

_EFFECTS: Final = (tree.Assign, tree.Update, tree.Call, tree.IntrinsicCall)


def _flaw_of(part: Expression) -> tuple[str, Variable | None] | None:
    """What makes a part unfit to be changed, whatever it is a part of."""
    if isinstance(part, tree.Swizzle) and len(set(part.picks)) < len(part.picks):
        return "a swizzle that repeats a component", None
    if isinstance(part, tree.Member) and part.field.is_const:
        return f"the const field '{part.field.name}'", part.field
    return None


def why_not_writable(target: Expression) -> tuple[str, Variable | None]:
    """What makes an expression unfit to be changed, and the declaration that is to blame."""
    while isinstance(target, (tree.Member, tree.Swizzle, tree.Index)):
        if flaw := _flaw_of(target):
            return flaw
        target = target.base
    if isinstance(target, tree.Reference):
        variable = target.variable
        kind = "uniform" if variable.storage is Storage.UNIFORM else "const variable"
        return f"the {kind} '{variable.name}'", variable
    if isinstance(target, (tree.ObjectIndex, tree.Contents)):
        return f"an element of the read-only '{target.base.type}'", None
    if isinstance(target, tree.This):
        return "the object of a const method", None
    return "a read-only value" if target.access else "a temporary value", None


def _reject_target(context: Context, node: nodes.Node, at: Span, target: Expression, *rest: Expression) -> Expression:
    reason, variable = why_not_writable(target)
    notes = [Note(variable.place, f"'{variable.name}' is declared here")] if variable and variable.place else []
    return reject(context, rules.NOT_ASSIGNABLE, node, f"cannot assign to {reason}", target, *rest, at=at, notes=notes)


def as_output(argument: Expression) -> Expression | None:
    """The storage that a call writes to, if DXC lets it write to this argument."""
    if argument.access == tree.WRITABLE:
        return argument
    # No assignment may write to `v[i]` of a const vector, but a call may. A known value stays as it is.
    is_component = isinstance(argument, tree.Index) and isinstance(argument.base.type, VectorType)
    if is_component and (variable := private_variable(argument)):
        return argument if variable.constant is None else _scratch_copy(argument)
    if isinstance(argument, tree.DefaultArgument):
        return _writable(argument) if argument.value.access == tree.WRITABLE else None
    return None if isinstance(argument, tree.Assign) else _as_storage(argument)


def _as_storage(value: Expression) -> Expression | None:
    """What a write to a value changes. DXC allows one to the result of `++x`, an assignment or a struct's cast."""
    if isinstance(value, tree.Assign) or (isinstance(value, tree.Update) and not value.postfix):
        return _changed_by(value)
    if isinstance(value, tree.Convert):
        is_between_structs = isinstance(value.type, StructType) and isinstance(value.operand.type, StructType)
        return _scratch_copy(value) if is_between_structs and value.operand.access == tree.WRITABLE else None
    if not isinstance(value, (tree.Member, tree.Swizzle, tree.Index)) or _flaw_of(value):
        return None
    base = _scratch_copy(value.base) if isinstance(value.base, tree.Assign) else _as_storage(value.base)
    if base is None:
        return None
    part = copy(value)
    part.base, part.access = base, tree.WRITABLE
    return part


def _changed_by(change: tree.Assign | tree.Update) -> Expression:
    """The target, located a second time. If that could have an effect, lowering finds no storage and says so."""
    target = change.target
    if isinstance(target, tree.Convert) and isinstance(target.operand, tree.Comma):  # As in `++(++x)`.
        target = target.operand.right
    if any(isinstance(node, _EFFECTS) for node in tree.walk(target)):
        return _writable(change)
    return _writable(tree.Comma(change.type, change.start, change.end, change, target))


def _scratch_copy(value: Expression) -> Expression:
    """Storage whose changes are lost."""
    return _writable(tree.Construct(value.type, value.start, value.end, [value]))


def _writable(operand: Expression) -> Expression:
    return tree.Convert(operand.type, operand.start, operand.end, operand, tree.Conversion.LEAFWISE, tree.WRITABLE)


def assign(context: Context, node: nodes.Assignment, target: Expression, value: Expression) -> Expression:
    type_ = target.type
    if type_.is_unknown or value.type.is_unknown:
        return invalid(node, target, value)
    if context.dialect.legacy_conversions and node.operator == "=" and _is_made_of_storage(target):
        return _scatter(context, node, target, value)
    if target.access != tree.WRITABLE:
        if storage := _as_storage(target) or _under_casts(context, target):
            return assign(context, node, storage, value)
        return _reject_target(context, node, operators.operator_span(node), target, value)
    if node.operator != "=":
        result = _update(context, node, target, value)
    else:
        if type(target) is tree.Member and target.field.bit_width:
            _warn_of_lost_bits(context, node, target, value)
        if value.type is not type_:
            value = _widened(context, value, type_) if context.dialect.widening_assignment else value
            value = convert(context, value, type_, operators.operator_span(node))
        if not isinstance(type_, NumericType):
            check_coherence(context, value, modifiers_of(target))
        result = tree.Assign(type_, node.start, node.end, target, value)
    if context.dialect.late_errors and _may_be_unaddressable(target):
        context.watched.append(result)
    return result


def _warn_of_lost_bits(context: Context, node: nodes.Assignment, target: tree.Member, value: Expression) -> None:
    type_, width = target.type, target.field.bit_width
    leaves = evaluate(value) if isinstance(value.type, ScalarType) and value.type.is_integer else None
    if not (leaves and width and isinstance(type_, ScalarType) and type_.is_integer):
        return
    given = int(leaves[0])
    lowest = -(1 << width - 1) if type_.kind is ScalarKind.SIGNED else 0
    kept = (given - lowest) % (1 << width) + lowest
    # A signed flag is commonly set with 1.
    if kept != given and (width, given) != (1, 1):
        message = f"{given} becomes {kept} in the {width}-bit field '{target.field.name}'"
        context.report(rules.BIT_FIELD_OVERFLOW, *operators.operator_span(node), message)


def _is_made_of_storage(target: Expression) -> TypeGuard[tree.Construct]:
    """As in FXC's `float4(a, b) = v`."""
    return (
        isinstance(target, tree.Construct)
        and isinstance(target.type, VectorType)
        and all(
            part.access == tree.WRITABLE and isinstance(part.type, (ScalarType, VectorType)) for part in target.parts
        )
    )


def _scatter(context: Context, node: nodes.Assignment, target: tree.Construct, value: Expression) -> Expression:
    """One assignment for each part. If evaluating the value anew could change it, lowering finds no storage."""
    value = convert(context, value, target.type, operators.operator_span(node))
    if value.type.is_unknown:
        return invalid(node, target, value)
    if not _can_be_repeated(target, value):
        return tree.Assign(target.type, node.start, node.end, _writable(target), value)
    result: Expression = target
    end = shapes.leaf_count(target.type)
    for part in reversed(target.parts):
        picks = tuple(range(end - shapes.leaf_count(part.type), end))
        end -= len(picks)
        share = tree.Swizzle(part.type, value.start, value.end, value, picks, tree.VALUE)
        store = tree.Assign(part.type, node.start, node.end, part, share)
        result = tree.Comma(target.type, node.start, node.end, store, result)
    return result


def _can_be_repeated(target: Expression, value: Expression) -> bool:
    """Whether neither has an effect, and the value reads nothing that the target names."""
    for each in (*tree.walk(target), *tree.walk(value)):
        writes = isinstance(each, tree.IntrinsicCall) and each.intrinsic.effect is Effect.WRITES
        if writes or isinstance(each, (tree.Assign, tree.Update, tree.Call, tree.OutArgument)):
            return False
    written = {each.variable for each in tree.walk(target) if isinstance(each, tree.Reference)}
    return not any(isinstance(each, tree.Reference) and each.variable in written for each in tree.walk(value))


def _widened(context: Context, value: Expression, target: Type) -> Expression:
    source = value.type
    if not (isinstance(source, VectorType) and isinstance(target, VectorType) and 1 < source.count < target.count):
        return value
    message = f"a '{source}' is too short for a '{target}', so its last component is repeated"
    context.advise(rules.INVALID_CONVERSION, value.start, value.end, message)
    picks = tuple(min(index, source.count - 1) for index in range(target.count))
    return tree.Swizzle(with_scalar(target, source.scalar), value.start, value.end, value, picks, tree.VALUE)


def _under_casts(context: Context, target: Expression) -> Expression | None:
    """Direct3D 9 holds every number as a float, so there a cast may change the scalar type of what is assigned."""
    is_allowed = context.dialect.d3d9_target or (context.dialect.legacy_conversions and not changed_scalars(target))
    return cast_storage(target) if is_allowed else None


def _may_be_unaddressable(target: Expression) -> bool:
    """A component of a texel, or one of a vector that a variable chooses."""
    if isinstance(target, tree.Index) and isinstance(target.base.type, VectorType):
        return isinstance(target.base, tree.ObjectIndex) or not isinstance(target.index, tree.Constant)
    return isinstance(target, tree.Swizzle) and isinstance(target.base, tree.ObjectIndex)


def _update(context: Context, node: nodes.Assignment, target: Expression, value: Expression) -> Expression:
    operator = node.operator[:-1]
    left, right = shapes.as_numeric(target.type), shapes.as_numeric(value.type)
    problem: str | None
    if isinstance(target.type, EnumType) and value.type is target.type:
        left = right = target.type.underlying
    if left is None or right is None:
        problem = operators.refusal(node.operator, value.type if left else target.type)
    elif isinstance(target.type, EnumType) and value.type is not target.type:
        problem = f"cannot implicitly convert from '{value.type}' to '{target.type}'"
    elif left.scalar is BOOL and operator not in ("&", "|", "^"):
        problem = f"operator '{node.operator}' cannot change a bool"
    else:
        problem = operators.operation_problem(operator, left, right)
    if problem or left is None or right is None:
        at = operators.operator_span(node)
        return reject(context, rules.INVALID_OPERAND, node, problem or "", target, value, at=at)
    working = with_scalar(left, operators.operation_scalar(operator, left.scalar, right.scalar))
    value = operators.as_number(value)
    if operator in operators.SHIFTS and shapes.reshaping(right, working):
        value = coerce(value, working)
    value = convert(context, value, working)
    if value.type is not working:
        return invalid(node, target, value)
    if working is not left:
        warn_of_narrowing(context, value, working, left, (value.start, value.end))
    return tree.Update(target.type, node.start, node.end, operator, target, value, False)


def step(context: Context, node: nodes.Unary, target: Expression) -> Expression:
    """`++` and `--`."""
    type_ = target.type
    at = (node.end - 2, node.end) if node.is_postfix else (node.start, node.start + 2)
    if target.access != tree.WRITABLE:
        if storage := _as_storage(target):
            return step(context, node, storage)
        return _reject_target(context, node, at, target)
    if not isinstance(type_, NumericType):
        return reject(context, rules.INVALID_OPERAND, node, operators.refusal(node.operator, type_), target, at=at)
    if type_.scalar is BOOL:
        message = f"operator '{node.operator}' cannot change a bool"
        return reject(context, rules.INVALID_OPERAND, node, message, target, at=at)
    one = tree.Constant(type_, *at, (1.0 if type_.scalar.is_float else 1,) * type_.count)
    return tree.Update(type_, node.start, node.end, node.operator[0], target, one, node.is_postfix)
