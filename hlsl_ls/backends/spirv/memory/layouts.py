"""The SPIR-V type that holds each type of HLSL in memory, with its offsets and strides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import pairwise
from typing import TypeAlias

from hlsl_ls.backends.spirv.memory.attributes import inline_decorations, note_requirements
from hlsl_ls.backends.spirv.model.code import Decoration, Operand, SpirvType
from hlsl_ls.backends.spirv.model.module import Module
from hlsl_ls.builtins.records import Category
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.layout import (
    Layout,
    Packing,
    Use,
    buffer_layout,
    layout_of,
    misplaced_member,
    packing_for,
    stored_vectors,
)
from hlsl_ls.sema.symbols import Field, TypeName, Variable
from hlsl_ls.sema.types import (
    BOOL,
    UINT,
    UINT64,
    VOID,
    ArrayType,
    EnumType,
    MatrixType,
    NumericType,
    ObjectType,
    StructType,
    TemplateArgument,
    Type,
    innermost,
    vector_of,
    with_scalar,
)
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.structs import slot_type, slots_of
from hlsl_ls.shader.types import as_numeric
from hlsl_ls.shader.vulkan.descriptors import holds_data
from hlsl_ls.shader.vulkan.grammar.lookup import ENUMERANTS, INSTRUCTIONS, spelt

PHYSICAL = "PhysicalStorageBuffer"


class Unpacked(Enum):
    """Memory whose layout is the driver's."""

    PRIVATE = "private"
    STAGE = "an input or output, which cannot be a bool"


Form: TypeAlias = Packing | Unpacked


def is_native(type_: Type) -> bool:
    """Whether it is an object that SPIR-V has a value for."""
    return isinstance(type_, ObjectType) and type_.record.category in (Category.BUFFER_POINTER, Category.INLINE_SPIRV)


def member_index(struct: StructType, slot: int) -> int:
    """Resources take no place in a struct."""
    return sum(holds_data(slot_type(member)) for member in slots_of(struct)[:slot])


class Layouts:
    def __init__(self, module: Module, program: Program) -> None:
        self.module = module
        self.program = program
        self.storage_packing = packing_for(Use.STORAGE, module.target.options)
        # What `vk::ext_type_def` has defined, by number.
        self.defined: dict[int, SpirvType] = {}
        self.ray_query = module.type("OpTypeRayQueryKHR", name="rayQuery")
        self._known: dict[object, SpirvType] = {}

    def value(self, type_: Type) -> SpirvType:
        if isinstance(type_, NumericType):
            return self.module.numeric(type_)
        return self.module.void if type_ is VOID else self.stored(type_, Unpacked.PRIVATE)

    def stored(self, type_: Type, form: Form) -> SpirvType:
        key = (type_ if isinstance(form, Packing) else type_.plain, form)
        found = self._known.get(key)
        if found is None:
            # A struct that points to itself is made again on the way, and that one is kept.
            made = self._stored(key[0], form)
            found = self._known.setdefault(key, made)
        return found

    def block(self, type_: Type, packing: Packing, name: str, decoration: str, is_writable: bool) -> SpirvType:
        """The contents of a buffer: a struct's own members, or else the one that has that type."""
        key = (type_, packing, name, is_writable)
        if key not in self._known:
            found = self._struct(type_, packing) if isinstance(type_, StructType) else self._wrapper(type_, packing)
            self._known[key] = _as_block(found, name, decoration, is_writable)
        return self._known[key]

    def buffer(self, members: Sequence[Variable], packing: Packing, name: str, decoration: str) -> SpirvType:
        """Of a `cbuffer`, a `tbuffer` or `$Globals`."""
        layout = buffer_layout(members, packing, self.module.target.options.native_16_bit)
        for first, second in pairwise(sorted(layout.members, key=lambda member: member.offset)):
            if first.offset + first.layout.size > second.offset:
                names = f"'{first.variable.name}' and '{second.variable.name}'"
                raise Unsupported(f"{names}, which overlap in Vulkan's layout", second.variable.place)
        found = self._members([(member, member.declared_type) for member in members], layout, packing)
        return _as_block(found, name, decoration, is_writable=True)

    def physical_pointer(self, pointee: Type) -> SpirvType:
        """A struct may hold a pointer to itself, so the pointer is known before what it points to."""
        pointee = self._completed(pointee)
        key = (pointee, PHYSICAL)
        if key not in self._known:
            found = self._known[key] = SpirvType("OpTypePointer")
            found.storage = PHYSICAL
            is_bare_matrix = isinstance(innermost(pointee), MatrixType)
            packing = self.storage_packing
            inside = self._wrapper(pointee, packing) if is_bare_matrix else self.stored(pointee, packing)
            found.operands, found.parts = (PHYSICAL, inside), [inside]
            self._known[key] = self.module.adopt(found)
        return self._known[key]

    def _completed(self, type_: Type) -> Type:
        """A pointer's type may have been named when its struct was only declared."""
        if not isinstance(type_, StructType) or type_.is_complete:
            return type_
        namesakes = (each.type for each in self.program.lookup(type_.name) if isinstance(each, TypeName))
        complete = (each for each in namesakes if isinstance(each, StructType) and each.is_complete)
        return next((each for each in complete if str(each) == str(type_)), type_)

    def _stored(self, type_: Type, form: Form) -> SpirvType:
        if isinstance(type_, NumericType | EnumType):
            return self._numeric(as_numeric(type_), form)
        if isinstance(type_, ArrayType):
            stride = 0
            if isinstance(form, Packing):
                stride = layout_of(type_, form).stride or _size_of_opaque(type_.element)
            return self.module.array(self.stored(type_.element, form), type_.length, stride)
        if isinstance(type_, StructType):
            return self._struct(type_, form)
        if isinstance(type_, ObjectType) and type_.record.category is Category.BUFFER_POINTER:
            return self.physical_pointer(pointee_of(type_)) if isinstance(form, Packing) else self.module.shaped(UINT64)
        if isinstance(type_, ObjectType) and type_.record.category is Category.INLINE_SPIRV:
            return self._inline(type_, form)
        raise Unsupported(f"a '{type_}' that is kept in memory")

    def _numeric(self, type_: NumericType, form: Form) -> SpirvType:
        module = self.module
        if type_.scalar is BOOL and form is not Unpacked.PRIVATE:
            type_ = with_scalar(type_, UINT)
        plain = module.numeric(type_)
        if not isinstance(type_, MatrixType) or not isinstance(form, Packing) or plain.op == "OpTypeMatrix":
            return plain
        count, length = stored_vectors(type_)
        if plain.rows == 1 and (count == 1 or form is not Packing.CONSTANT_BUFFER):
            return plain
        return module.array(module.numeric(vector_of(type_.scalar, length)), count, layout_of(type_, form).stride)

    def _struct(self, struct: StructType, form: Form) -> SpirvType:
        slots = [(slot if isinstance(slot, Field) else None, slot_type(slot)) for slot in slots_of(struct)]
        layout = layout_of(struct, form) if isinstance(form, Packing) else None
        if layout and isinstance(form, Packing) and (field := misplaced_member(layout, form)):
            construct = f"'{field.name}' at a vk::offset that is misaligned, or that overlaps another member"
            raise self.module.target.refusal(construct, field.place)
        found = self._members([slot for slot in slots if holds_data(slot[1])], layout, form)
        found.name = struct.name
        return found

    def _wrapper(self, type_: Type, packing: Packing) -> SpirvType:
        return self._members([(None, type_)], layout_of(type_, packing), packing)

    def _members(self, members: Sequence[tuple[Variable | None, Type]], layout: Layout | None, form: Form) -> SpirvType:
        """One that has no variable is a base, or the only member."""
        found = SpirvType("OpTypeStruct", [self.stored(type_, form) for _, type_ in members])
        found.member_names = [variable.name if variable else "" for variable, _ in members]
        offsets = {member.variable: member.offset for member in layout.members} if layout else {}
        decorations = []
        for variable, type_ in members:
            own: list[Decoration] = []
            if isinstance(form, Packing):
                own += [("Offset", offsets.get(variable, 0) if variable else 0), *_matrix_decorations(type_, form)]
            if variable:
                note_requirements(self.module, variable)
                own += inline_decorations(variable) if form is not Unpacked.STAGE else ()
            decorations.append(own)
        found.member_decorations = decorations
        return found

    def _inline(self, type_: ObjectType, form: Form) -> SpirvType:
        first, *rest = type_.arguments
        parameters = [parameter.name for parameter in type_.record.parameters]
        if isinstance(first, Type):
            return self.stored(first, form)
        if "opcode" not in parameters:
            if first not in self.defined:
                raise Unsupported(f"'{type_}', which no `vk::ext_type_def` has defined")
            return self.defined[first]
        term = INSTRUCTIONS.numbered(first)
        operands = spelt(term, [self._type_operand(each, form) for each in rest[len(parameters) - 2 :]])
        found = self.module.type(term.name, *operands)
        if term.name == "OpTypePointer":
            found.storage = str(operands[0])
        return found

    def _type_operand(self, argument: TemplateArgument, form: Form) -> Operand:
        if isinstance(argument, int):
            return argument
        if isinstance(argument, ObjectType) and argument.record.category is Category.INLINE_SPIRV:
            inner, value = argument.arguments[0], argument.arguments[-1]
            if isinstance(inner, Type) and isinstance(value, int):
                return self.module.constant(self.value(inner), value)
            if isinstance(inner, ObjectType) and isinstance(inner.arguments[-1], int):
                return inner.arguments[-1]
        return self.module.void if argument is VOID else self.stored(argument, form)


def pointee_of(type_: ObjectType) -> Type:
    """The first argument of an object, with its orientation."""
    first = type_.arguments[0]
    assert isinstance(first, Type)
    return first


def storage_class_of(variable: Variable) -> str | None:
    attribute = variable.annotations.attribute("vk::ext_storage_class")
    return ENUMERANTS["StorageClass"].numbered(attribute.integer()).name if attribute else None


def _size_of_opaque(element: Type) -> int:
    """A stride must not be 0, though the element be empty."""
    is_sized = isinstance(element, ObjectType) and "size" in [each.name for each in element.record.parameters]
    size = element.arguments[1] if is_sized and isinstance(element, ObjectType) else None
    return size if isinstance(size, int) and size else 16


def _matrix_decorations(type_: Type, packing: Packing) -> Iterator[Decoration]:
    matrix = innermost(type_)
    if isinstance(matrix, MatrixType) and matrix.scalar.is_float and min(matrix.rows, matrix.columns) > 1:
        yield "MatrixStride", layout_of(matrix, packing).stride
        # HLSL's rows are SPIR-V's columns.
        yield ("ColMajor" if matrix.row_major else "RowMajor",)


def _as_block(struct: SpirvType, name: str, decoration: str, is_writable: bool) -> SpirvType:
    struct.name = name
    struct.decorate(decoration)
    if not is_writable:
        make_read_only(struct)
    return struct


def make_read_only(struct: SpirvType) -> None:
    struct.member_decorations = [[*each, ("NonWritable",)] for each in struct.member_decorations]
