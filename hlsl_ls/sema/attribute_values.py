"""What single attributes demand of their arguments, of the declared type and of each other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod

from hlsl_ls.builtins.attributes import ATTRIBUTES
from hlsl_ls.builtins.records import Category
from hlsl_ls.diagnostics import annotations as rules
from hlsl_ls.diagnostics.rule import Note
from hlsl_ls.sema import tree
from hlsl_ls.sema.annotations import Attribute
from hlsl_ls.sema.context import Context
from hlsl_ls.sema.expressions.constants import evaluate
from hlsl_ls.sema.symbols import Storage
from hlsl_ls.sema.types import (
    FLOAT,
    ArrayType,
    EnumType,
    ObjectType,
    ScalarType,
    StructType,
    Type,
    VectorType,
    innermost,
)

MAX_THREADS = 1024
MAX_CONTROL_POINTS = 32
_WAVE_SIZES = (4, 8, 16, 32, 64, 128)

_EXCLUSIVE = {
    frozenset(pair)
    for pair in (
        ("unroll", "loop"),
        ("unroll", "fastopt"),
        ("branch", "flatten"),
        ("maxrecords", "maxrecordssharedwith"),
        ("vk::binding", "vk::push_constant"),
        ("vk::binding", "vk::shader_record_ext"),
        ("vk::binding", "vk::shader_record_nv"),
        ("vk::ext_builtin_input", "vk::ext_builtin_output"),
    )
}
# These may be repeated only with the same arguments.
_SINGLE = frozenset(("shader", "wavesize", "maxrecords", "maxrecordssharedwith"))


def accept_values(attribute: Attribute, type_: Type | None, context: Context) -> bool:
    """Reports what is wrong. False if the compiler then drops the attribute."""
    start, end = attribute.place.start, attribute.place.end
    if not attribute.is_valid:
        return True
    if attribute.name == "numthreads":
        count = prod(attribute.integer(axis) for axis in range(3))
        if not 1 <= count <= MAX_THREADS:
            message = f"a group of {count} threads is outside the range 1 to {MAX_THREADS}; attribute ignored"
            context.report(rules.IGNORED_ATTRIBUTE, start, end, message)
            return False
    elif attribute.name == "outputcontrolpoints" and attribute.integer() == 0 and context.dialect.legacy_declarations:
        return True  # FXC allows a patch that has only constants.
    elif (check := _VALUE_CHECKS.get(attribute.name)) and (problem := check(attribute)):
        context.report(rules.INVALID_ATTRIBUTE_ARGUMENT, start, end, problem)
    elif attribute.name in _TYPE_CHECKS and type_ is not None and not innermost(type_).is_unknown:
        suits, wanted = _TYPE_CHECKS[attribute.name]
        if not suits(type_):
            message = f"attribute '{ATTRIBUTES[attribute.name].name}' only applies to {wanted}"
            context.report(rules.MISPLACED_ATTRIBUTE, start, end, message)
            return False
    return True


def check_combination(attribute: Attribute, earlier: Sequence[Attribute], context: Context) -> None:
    for other in earlier:
        if frozenset((attribute.name, other.name)) in _EXCLUSIVE:
            message = f"'{ATTRIBUTES[other.name].name}' and '{ATTRIBUTES[attribute.name].name}' cannot be used together"
        elif attribute.name == other.name and attribute.name in _SINGLE and attribute.arguments != other.arguments:
            message = f"attribute '{ATTRIBUTES[other.name].name}' is given twice, with different arguments"
        else:
            continue
        place, notes = other.place, [Note(attribute.place, "the other attribute is here")]
        context.report(rules.CONFLICTING_ATTRIBUTES, place.start, place.end, message, notes=notes)
        return


def _control_points(attribute: Attribute) -> str | None:
    if 1 <= attribute.integer() <= MAX_CONTROL_POINTS:
        return None
    return f"a patch has 1 to {MAX_CONTROL_POINTS} control points, not {attribute.integer()}"


def _wave_size(attribute: Attribute) -> str | None:
    if any(size not in _WAVE_SIZES for size in attribute.arguments):
        return "a wave size must be a power of two from 4 to 128"
    if len(attribute.arguments) == 1:
        return None
    least, most = attribute.integer(0), attribute.integer(1)
    if least >= most:
        return f"the minimum wave size {least} must be less than the maximum {most}"
    preferred = attribute.integer(2, least)
    return None if least <= preferred <= most else f"the preferred wave size must be between {least} and {most}"


def _dispatch_grid(attribute: Attribute) -> str | None:
    sizes = [attribute.integer(axis) for axis in range(3)]
    if not all(1 <= size < 2**16 for size in sizes):
        return "each dimension of a dispatch grid must be between 1 and 65,535"
    return "a dispatch grid holds at most 16,777,215 groups" if prod(sizes) >= 2**24 else None


def _recursion_depth(attribute: Attribute) -> str | None:
    return None if 0 <= attribute.integer() <= 32 else "NodeMaxRecursionDepth may not exceed 32"


def _clip_planes(attribute: Attribute) -> str | None:
    for plane in attribute.arguments:
        assert isinstance(plane, tree.Expression)
        if not _is_fixed_global(plane):
            return "a clip plane must be a global variable, or a member or constant element of one"
        if not isinstance(plane.type, VectorType) or plane.type.scalar is not FLOAT:
            return f"a clip plane must be a float4, not '{plane.type}'"
    return None


def _is_fixed_global(expression: tree.Expression) -> bool:
    if isinstance(expression, tree.Index):
        is_element = isinstance(expression.base.type, ArrayType)
        return is_element and evaluate(expression.index) is not None and _is_fixed_global(expression.base)
    if isinstance(expression, tree.Member | tree.Contents):
        return _is_fixed_global(expression.base)
    if isinstance(expression, tree.Reference):
        return not (expression.variable.storage is Storage.STATIC and expression.variable.is_const)
    return False


def _is_object(*categories: Category) -> Callable[[Type], bool]:
    def matches(type_: Type) -> bool:
        element = innermost(type_)
        return isinstance(element, ObjectType) and element.record.category in categories

    return matches


def _can_have_format(type_: Type) -> bool:
    image = type_.element if isinstance(type_, ArrayType) else type_
    if not isinstance(image, ObjectType):
        return False
    record = image.record
    return record.category is Category.TYPED_BUFFER or (record.category is Category.TEXTURE and record.writable)


def _is_block(type_: Type) -> bool:
    return isinstance(type_, StructType) or (isinstance(type_, ObjectType) and type_.name == "ConstantBuffer")


_VALUE_CHECKS: dict[str, Callable[[Attribute], str | None]] = {
    "outputcontrolpoints": _control_points,
    "wavesize": _wave_size,
    "nodedispatchgrid": _dispatch_grid,
    "nodemaxdispatchgrid": _dispatch_grid,
    "nodemaxrecursiondepth": _recursion_depth,
    "clipplanes": _clip_planes,
}
_TYPE_CHECKS: dict[str, tuple[Callable[[Type], bool], str]] = {
    "vk::push_constant": (_is_block, "global variables of struct type"),
    "vk::shader_record_ext": (_is_block, "structs and constant buffers"),
    "vk::shader_record_nv": (_is_block, "structs and constant buffers"),
    "vk::constant_id": (lambda type_: isinstance(type_, ScalarType | EnumType), "global variables of scalar type"),
    "vk::counter_binding": (_is_object(Category.STRUCTURED_BUFFER), "structured buffers"),
    "vk::input_attachment_index": (_is_object(Category.SUBPASS_INPUT), "subpass inputs"),
    "vk::combinedimagesampler": (_is_object(Category.TEXTURE, Category.SAMPLER), "textures and samplers"),
    "vk::image_format": (_can_have_format, "writable textures and typed buffers, and plain arrays of them"),
}
