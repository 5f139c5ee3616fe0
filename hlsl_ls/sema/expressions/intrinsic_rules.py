"""What single intrinsics ask of a call beyond the types of its arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from hlsl_ls.builtins.flags import MemoryFlag, barrier_flags_of
from hlsl_ls.builtins.meanings import Demand, Family
from hlsl_ls.builtins.records import Category
from hlsl_ls.dialects import Needs
from hlsl_ls.sema import tree
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions import shapes
from hlsl_ls.sema.expressions.constants import evaluate
from hlsl_ls.sema.types import (
    NumericType,
    ObjectType,
    ScalarKind,
    StructType,
    TemplateArgument,
    Type,
    VectorType,
    innermost,
)


def template_problem(context: Context, call: tree.IntrinsicCall, explicit: Sequence[TemplateArgument]) -> str | None:
    name = call.intrinsic.name
    if call.receiver is None:
        is_cast = call.intrinsic.family in (Family.POINTER_UPCAST, Family.POINTER_CAST)
        return f"too many template arguments for '{name}'" if is_cast and len(explicit) > 2 else None
    if not call.intrinsic.is_template:
        return f"explicit template arguments on intrinsic '{name}' are not supported"
    if not shapes.is_object(call.receiver.type, Category.RAW_BUFFER):
        return None
    if not context.dialect.templated_loads:
        return f"explicit template arguments on intrinsic '{name}' need {context.dialect.needs(Needs.HLSL_2018)}"
    first = explicit[0]
    if len(explicit) > 1 or not isinstance(first, Type) or not shapes.is_made_of_numbers(first):
        return f"the template argument of '{name}' must be a single numeric type"
    return None


def _element_of(object_: tree.Expression | None) -> Type | None:
    return object_.type.element if object_ and isinstance(object_.type, ObjectType) else None


def _sample(context: Context, call: tree.IntrinsicCall) -> str | None:
    element = _element_of(call.receiver)
    if not isinstance(element, NumericType) or not element.scalar.is_integer:
        return _sample_of_floats(context, call)
    if context.options.shader_model >= (6, 7):
        return None
    return f"cannot {call.intrinsic.name} from a resource containing '{element}' before shader model 6.7"


def _sample_of_floats(context: Context, call: tree.IntrinsicCall) -> str | None:
    element = _element_of(call.receiver)
    if not isinstance(element, NumericType) or (element.scalar.is_float and element.scalar.bits < 64):
        return None
    return f"cannot {call.intrinsic.name} from a resource containing '{element}'"


def _gather_raw(context: Context, call: tree.IntrinsicCall) -> str | None:
    element = _element_of(call.receiver)
    if isinstance(element, NumericType) and (element.scalar.kind is not ScalarKind.UNSIGNED or element.count > 1):
        return f"cannot {call.intrinsic.name} from a resource containing '{element}'"
    return None


def _has_other_flags(argument: tree.Expression, allowed: int) -> bool:
    leaves = evaluate(argument)
    return bool(leaves and int(leaves[0]) & ~int(allowed))


def _barrier(context: Context, call: tree.IntrinsicCall) -> str | None:
    memory, semantics = call.arguments
    if _has_other_flags(memory, MemoryFlag.ALL):
        return "invalid MemoryTypeFlags for 'Barrier': expected 0, ALL_MEMORY or a combination of the _MEMORY flags"
    allowed = barrier_flags_of(context.options.shader_model)
    if _has_other_flags(semantics, allowed):
        flags = ", ".join(str(flag.name) for flag in allowed)
        return f"invalid SemanticFlags for 'Barrier': expected 0 or a combination of {flags}"
    return None


def _finished_sharing(context: Context, call: tree.IntrinsicCall) -> str | None:
    record = _element_of(call.receiver)
    if isinstance(record, StructType) and not record.symbol.annotations.attribute("nodetrackrwinputsharing"):
        return f"'{call.intrinsic.name}' needs [NodeTrackRWInputSharing] on the record type '{record}'"
    return None


def _struct_argument(context: Context, call: tree.IntrinsicCall) -> str | None:
    """Payloads and attributes hold neither objects nor long vectors."""
    for argument in call.arguments:
        if isinstance(argument.type, StructType) and (part := _unfit_part(argument.type)):
            return f"'{part}' is not allowed in the struct passed to '{call.intrinsic.name}'"
    return None


def _unfit_part(type_: Type) -> Type | None:
    type_ = innermost(type_)
    if isinstance(type_, StructType):
        return next(filter(None, (_unfit_part(field.type) for field in type_.all_fields())), None)
    is_long = isinstance(type_, VectorType) and type_.count > 4
    return type_ if is_long or shapes.is_object(type_, Category.HIT_OBJECT) else None


def _pointer_cast(context: Context, call: tree.IntrinsicCall) -> str | None:
    source, target = call.arguments[0].type, call.type
    if not (isinstance(source, ObjectType) and isinstance(target, ObjectType)):
        return None
    held, wanted = source.element, target.element
    is_upcast = held is wanted or (isinstance(held, StructType) and wanted is not None and held.derives_from(wanted))
    if call.intrinsic.family is Family.POINTER_UPCAST and not is_upcast:
        return f"'vk::static_pointer_cast' can only cast to a base of '{held}'"
    have, needed = source.arguments[-1], target.arguments[-1]
    if isinstance(have, int) and isinstance(needed, int) and needed > have:
        return "a buffer pointer cannot be cast to a greater alignment"
    return None


def is_not_interpolated(argument: tree.Expression) -> bool:
    while isinstance(argument, (tree.Member, tree.Swizzle, tree.Index, tree.Convert)):
        if isinstance(argument, tree.Member) and "nointerpolation" in argument.field.modifiers:
            return True
        argument = argument.operand if isinstance(argument, tree.Convert) else argument.base
    return isinstance(argument, tree.Reference) and "nointerpolation" in argument.variable.modifiers


def _attribute_at_vertex(context: Context, call: tree.IntrinsicCall) -> str | None:
    if context.options.spirv and not is_not_interpolated(call.arguments[0]):
        return f"the first argument of '{call.intrinsic.name}' must be declared 'nointerpolation'"
    return None


# Each gives what is wrong with a call, if anything.
RULES: Final[dict[Demand, Callable[[Context, tree.IntrinsicCall], str | None]]] = {
    Demand.FILTERABLE_TEXELS: _sample,
    Demand.FLOAT_TEXELS: _sample_of_floats,
    Demand.RAW_TEXELS: _gather_raw,
    Demand.BARRIER_FLAGS: _barrier,
    Demand.TRACKED_SHARING: _finished_sharing,
    Demand.PLAIN_STRUCTS: _struct_argument,
    Demand.RELATED_POINTERS: _pointer_cast,
    Demand.NO_INTERPOLATION: _attribute_at_vertex,
}
