"""Where each byte of a type lies in a buffer. Hover, diagnostics and lowering all ask here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from hlsl_ls.builtins.records import Category
from hlsl_ls.options.options import Options
from hlsl_ls.sema.symbols import Field, Variable
from hlsl_ls.sema.types import (
    BOOL,
    UINT64,
    ArrayType,
    EnumType,
    MatrixType,
    NumericType,
    ObjectType,
    StructType,
    Type,
    innermost,
    is_true_matrix,
)

ROW = 16  # The bytes in one register of a constant buffer.


class Packing(Enum):
    CONSTANT_BUFFER = "constant buffer"
    NATURAL = "natural"  # Structured and byte address buffers, payloads, groupshared memory, `sizeof`.
    STD140 = "std140"
    STD430 = "std430"
    RELAXED_STD140 = "vector-relaxed std140"
    RELAXED_STD430 = "vector-relaxed std430"


class Use(Enum):
    CONSTANT_BUFFER = 0
    TEXTURE_BUFFER = 1
    STORAGE = 2  # Structured buffers and push constants.


_PACKINGS = {
    "dx": (Packing.CONSTANT_BUFFER, Packing.CONSTANT_BUFFER, Packing.NATURAL),
    "default": (Packing.RELAXED_STD140, Packing.RELAXED_STD430, Packing.RELAXED_STD430),
    "gl": (Packing.STD140, Packing.STD430, Packing.STD430),
    "scalar": (Packing.NATURAL, Packing.NATURAL, Packing.NATURAL),
}
_ROW_ALIGNED = (Packing.CONSTANT_BUFFER, Packing.STD140, Packing.RELAXED_STD140)
_RELAXED = (Packing.RELAXED_STD140, Packing.RELAXED_STD430)


class Layout(NamedTuple):
    """In a constant buffer `size` stops at the last byte used, and the next member may start there."""

    size: int
    alignment: int
    stride: int = 0  # Between the elements of an array, or the stored vectors of a matrix.
    members: tuple[Member, ...] = ()  # Inherited ones first.

    def member(self, variable: Variable) -> Member | None:
        return next((member for member in self.members if member.variable is variable), None)


class Member(NamedTuple):
    """Bit-fields that share a word have the same `offset` and `layout`."""

    variable: Variable
    offset: int
    layout: Layout
    bit_offset: int = 0


EMPTY = Layout(0, 1)


def packing_for(use: Use, options: Options) -> Packing:
    return _PACKINGS[options.vulkan_layout if options.spirv else "dx"][use.value]


def stored_vectors(matrix: MatrixType) -> tuple[int, int]:
    """How many vectors hold a matrix, and the length of each."""
    return (matrix.rows, matrix.columns) if matrix.row_major else (matrix.columns, matrix.rows)


def round_up(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


def layout_of(declared_type: Type, packing: Packing) -> Layout:
    """Objects, and types in error, take no room."""
    element = innermost(declared_type)
    if isinstance(element, StructType) and not element.is_complete:
        return EMPTY
    return _layout_of(declared_type, packing)


def buffer_layout(
    variables: Sequence[Variable], packing: Packing = Packing.CONSTANT_BUFFER, native_16_bit: bool = False
) -> Layout:
    """The members of a `cbuffer` or `tbuffer`, or the loose uniforms that form `$Globals`."""
    placed = {
        variable: Member(variable, offset, layout_of(variable.declared_type, packing))
        for variable in variables
        if (offset := explicit_offset(variable)) is not None
    }
    end = _end_of(placed.values())
    row_is_min_precision = False
    for variable in variables:
        if variable in placed:
            continue
        type_ = variable.declared_type
        layout = layout_of(type_, packing)
        if packing is Packing.CONSTANT_BUFFER and layout.size and not isinstance(type_, ArrayType):
            # Minimum-precision values never share a register with others.
            if _is_min_precision(type_, native_16_bit) != row_is_min_precision:
                end = round_up(end, ROW)
            row_is_min_precision = _is_min_precision(type_, native_16_bit)
        placed[variable] = Member(variable, _place(end, type_, layout, packing), layout)
        end = placed[variable].offset + layout.size
    return Layout(end, ROW, 0, tuple(placed[variable] for variable in variables))


def explicit_offset(variable: Variable) -> int | None:
    """The offset that `packoffset`, `register(c…)` or `vk::offset` asks for."""
    annotations = variable.annotations
    if annotations.packoffset:
        return annotations.packoffset.offset
    if attribute := annotations.attribute("vk::offset"):
        return attribute.integer()
    register = annotations.register
    is_loose_constant = variable.buffer is None and not isinstance(innermost(variable.type), ObjectType)
    return register.number * ROW if register and register.number is not None and is_loose_constant else None


def misplaced_member(struct: Layout, packing: Packing) -> Variable | None:
    """The first whose `vk::offset` Vulkan does not allow."""
    for member in struct.members:
        variable, offset, layout, _ = member
        if not variable.annotations.attribute("vk::offset"):
            continue
        type_ = innermost(variable.declared_type)
        if packing is Packing.CONSTANT_BUFFER:  # The validator then asks only for the alignment of scalars.
            is_aligned = not isinstance(type_, NumericType) or offset % type_.scalar.size == 0
        else:
            is_aligned = _place(offset, variable.declared_type, layout, packing) == offset
        others = (each for each in struct.members if each is not member and not each.bit_offset)
        if not is_aligned or any(each.offset < offset + layout.size and offset < _end_of([each]) for each in others):
            return variable
    return None


def _layout_of(type_: Type, packing: Packing) -> Layout:
    if isinstance(type_, MatrixType):
        return _matrix_layout(type_, packing)
    if isinstance(type_, NumericType):
        return _vector_layout(type_.scalar.size, type_.count, packing)
    if isinstance(type_, ArrayType):
        return _array_layout(layout_of(type_.element, packing), type_.length or 0, packing)
    if isinstance(type_, StructType):
        if packing not in type_.layouts:
            type_.layouts[packing] = _struct_layout(type_, packing)
        return type_.layouts[packing]
    if isinstance(type_, EnumType):
        return _layout_of(type_.underlying, packing)
    if isinstance(type_, ObjectType) and type_.record.category is Category.BUFFER_POINTER:
        return _layout_of(UINT64, packing)
    return EMPTY


def _vector_layout(scalar_size: int, count: int, packing: Packing) -> Layout:
    if packing in (Packing.CONSTANT_BUFFER, Packing.NATURAL):
        return Layout(scalar_size * count, scalar_size)
    return Layout(scalar_size * count, scalar_size * (4 if count > 2 else count))


def _matrix_layout(matrix: MatrixType, packing: Packing) -> Layout:
    count, length = stored_vectors(matrix)
    scalar_size = matrix.scalar.size
    if packing is Packing.CONSTANT_BUFFER:
        # DXC reserves 4 bytes for each 16-bit element of the last vector, though it packs them in 2.
        last = length * max(scalar_size, 4)
        stride = round_up(last, ROW)
        return Layout(stride * (count - 1) + last, ROW if count > 1 else scalar_size, stride)
    if packing is not Packing.NATURAL and 1 in (count, length):
        stride = scalar_size * length
        return _vector_layout(scalar_size, matrix.count, packing)._replace(stride=stride)
    return _array_layout(_vector_layout(scalar_size, length, packing), count, packing)


def _array_layout(element: Layout, length: int, packing: Packing) -> Layout:
    alignment = round_up(element.alignment, ROW) if packing in _ROW_ALIGNED else element.alignment
    stride = round_up(element.size, alignment)
    last = element.size if packing is Packing.CONSTANT_BUFFER else stride
    return Layout(stride * (length - 1) + last if length else 0, alignment, stride)


def _struct_layout(struct: StructType, packing: Packing) -> Layout:
    base = layout_of(struct.base, packing) if struct.base else EMPTY
    members, end, alignment = list(base.members), base.size, base.alignment
    previous: Member | None = None
    for field in struct.fields:
        layout = layout_of(field.declared_type, packing)
        member = _sharing_word(previous, field, layout)
        if member is None:
            layout = EMPTY if field.bit_width == 0 else layout
            offset = explicit_offset(field)
            if offset is None and packing is Packing.CONSTANT_BUFFER and _is_aggregate_of_objects(field.type, layout):
                offset = round_up(end, ROW)
            elif offset is None:
                offset = _place(_first_free(end, field.type, packing), field.declared_type, layout, packing)
            member = Member(field, offset, layout)
        members.append(member)
        previous = member
        end = max(end, member.offset + layout.size)
        alignment = max(alignment, layout.alignment)
    if packing in _ROW_ALIGNED:
        alignment = round_up(alignment, ROW)
    return Layout(end if packing is Packing.CONSTANT_BUFFER else round_up(end, alignment), alignment, 0, tuple(members))


def _is_aggregate_of_objects(type_: Type, layout: Layout) -> bool:
    """Such an array or struct takes no room, and yet starts a new row."""
    element = innermost(type_)
    if isinstance(element, StructType):
        return not layout.size and any(isinstance(innermost(each.type), ObjectType) for each in element.all_fields())
    return isinstance(type_, ArrayType) and isinstance(element, ObjectType)


def _first_free(end: int, type_: Type, packing: Packing) -> int:
    """In a struct DXC aligns `min16float` and its kin to 4 bytes, even where they have become 16-bit types."""
    is_promoted = isinstance(type_, NumericType) and type_.scalar.promoted_from is not None
    return round_up(end, 4) if is_promoted and packing is Packing.CONSTANT_BUFFER else end


def _sharing_word(previous: Member | None, field: Field, layout: Layout) -> Member | None:
    """A bit-field joins the one before it if their types are of one size and there is room."""
    if not field.bit_width or field.starts_word or previous is None or previous.layout.size != layout.size:
        return None
    if not isinstance(previous.variable, Field) or not previous.variable.bit_width:
        return None
    bit_offset = previous.bit_offset + previous.variable.bit_width
    fits = bit_offset + field.bit_width <= layout.size * 8
    return Member(field, previous.offset, layout, bit_offset) if fits else None


def _place(end: int, type_: Type, layout: Layout, packing: Packing) -> int:
    """The first offset from `end` on where a member may start."""
    if not layout.size:
        return end
    if packing is Packing.CONSTANT_BUFFER:
        return round_up(end, ROW if end % ROW + layout.size > ROW else layout.alignment)
    if packing in _RELAXED and isinstance(type_, NumericType) and not is_true_matrix(type_):
        offset = round_up(end, type_.scalar.size if type_.scalar.size <= 4 else layout.alignment)
        return round_up(offset, ROW) if offset % ROW + layout.size > ROW else offset
    return round_up(end, layout.alignment)


def _is_min_precision(type_: Type, native_16_bit: bool) -> bool:
    """DXC counts matrices of bools too, having judged them by their one bit."""
    if isinstance(type_, MatrixType) and type_.scalar is BOOL:
        return not native_16_bit
    return isinstance(type_, NumericType) and type_.scalar.is_min_precision


def _end_of(members: Iterable[Member]) -> int:
    return max((member.offset + member.layout.size for member in members), default=0)
