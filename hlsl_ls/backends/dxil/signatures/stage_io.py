"""The inputs and outputs of a stage, as storage."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from hlsl_ls.backends.dxil.markers import rejection
from hlsl_ls.backends.dxil.operations.calls import emit, operations
from hlsl_ls.backends.dxil.passes.pointees import Flat, Pointee, choose
from hlsl_ls.backends.dxil.signatures.slots import Signatures
from hlsl_ls.backends.llvm_ir.builder import Builder
from hlsl_ls.backends.llvm_ir.types import I32, ArrayType, SequenceType, StructType, TargetType, Type
from hlsl_ls.backends.llvm_ir.values import Constant, Value, constant, i32, undef
from hlsl_ls.builtins.semantics import Interpretation, Point
from hlsl_ls.diagnostics.entries import SEMANTIC_TYPE
from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.sema import types
from hlsl_ls.sema.entries.model import Element
from hlsl_ls.sema.symbols import Field
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.structs import slot_type, slots_of

if TYPE_CHECKING:
    from hlsl_ls.backends.dxil.passes.flatten import Flattener

# The system values that are read by an operation of their own.
_OPERATIONS: Final = {
    "SV_DispatchThreadID": "ThreadId",
    "SV_GroupID": "GroupId",
    "SV_GroupThreadID": "ThreadIdInGroup",
    "SV_GroupIndex": "FlattenedThreadIdInGroup",
    "SV_OutputControlPointID": "OutputControlPointID",
    "SV_DomainLocation": "DomainLocation",
    "SV_PrimitiveID": "PrimitiveID",
    "SV_GSInstanceID": "GSInstanceID",
    "SV_SampleIndex": "SampleIndex",
    "SV_Coverage": "Coverage",
    "SV_InnerCoverage": "InnerCoverage",
    "SV_ViewID": "ViewID",
    "SV_StartVertexLocation": "StartVertexLocation",
    "SV_StartInstanceLocation": "StartInstanceLocation",
}
_STORES: Final = {
    Point.PATCH_CONSTANT_OUT: "StorePatchConstant",
    Point.MESH_VERTEX_OUT: "StoreVertexOutput",
    Point.MESH_PRIMITIVE_OUT: "StorePrimitiveOutput",
}
_OWN_OPERATION: Final = (Interpretation.NOT_IN_SIGNATURE, Interpretation.SHADOW)


class _Cursor(NamedTuple):
    """The `elements` that lie within `type`, which is `depth` steps down their paths."""

    elements: Sequence[Element]
    type: types.Type
    vertex: Value | None
    depth: int = 0
    row: Value = i32(0)
    column: Value = i32(0)


def stage_storage(
    signatures: Signatures, elements: Sequence[Element], type: types.Type, vertex: Value | None = None
) -> Pointee:
    return _Varying(signatures, _Cursor(elements, type, vertex))


class _Varying(Pointee):
    __slots__ = ("_at", "_signatures")

    def __init__(self, signatures: Signatures, at: _Cursor) -> None:
        self._signatures = signatures
        self._at = at

    def member(self, flattener: Flattener, aggregate: Type, index: Value) -> Pointee:
        at, builder = self._at, flattener.builder
        if isinstance(aggregate, StructType):
            assert isinstance(at.type, types.StructType) and isinstance(index, Constant)
            member = slots_of(at.type)[index.value]
            if isinstance(member, Field):
                inside = [element for element in at.elements if element.path[at.depth] is member]
                at = at._replace(elements=inside, depth=at.depth + 1)
            return _Varying(self._signatures, at._replace(type=slot_type(member)))
        index = builder.convert(index, I32, False)
        if not isinstance(aggregate, ArrayType):
            return _Varying(self._signatures, at._replace(column=index))
        at = at._replace(row=builder.binary("add", builder.binary("mul", at.row, i32(aggregate.count)), index))
        if isinstance(at.type, types.ArrayType):
            at = at._replace(type=at.type.element, depth=at.depth + 1)
        return _Varying(self._signatures, at)

    def load(self, flattener: Flattener, type: Type) -> Flat:
        at = self._at
        if isinstance(type, SequenceType | StructType):
            return self.load_members(flattener, type)
        if isinstance(type, TargetType):
            raise Unsupported("a resource among the inputs of a stage", flattener.builder.place)
        if not at.elements:
            return [undef(type)]
        element = at.elements[0]
        if isinstance(at.column, Constant):
            return [self._read(flattener.builder, element, min(at.column.value, element.columns - 1), type)]
        options = [[self._read(flattener.builder, element, column, type)] for column in range(element.columns)]
        return choose(flattener, at.column, options)

    def _read(self, builder: Builder, element: Element, column: int, type: Type) -> Value:
        if element.interpretation in _OWN_OPERATION:
            return _system_value(builder, element, column, type)
        if element.point.is_output and element.point is not Point.HULL_CONTROL_POINT_OUT:
            raise Unsupported("a read of a mesh shader's output", builder.place)
        where = (self._signatures.slots_of(element)[0].id, self._at.row, column)
        if element.point is Point.DOMAIN_IN:
            value = emit(builder, "LoadPatchConstant", *where, overload=type)
        else:
            name = "LoadOutputControlPoint" if element.point.is_output else "LoadInput"
            value = emit(builder, name, *where, self._at.vertex, overload=type)
        if element.type.scalar.bits == 1:
            return builder.cast("zext", builder.compare("icmp ne", value, i32(0)), I32)
        return value

    def store(self, flattener: Flattener, type: Type, leaves: Flat) -> None:
        at, builder = self._at, flattener.builder
        if isinstance(type, SequenceType | StructType):
            self.store_members(flattener, type, leaves)
        elif not at.elements:
            return
        elif isinstance(at.column, Constant):
            self._write(builder, at.elements[0], at.column.value, leaves[0])
        else:
            for column in range(at.elements[0].columns):
                with flattener.when(builder.compare("icmp eq", at.column, i32(column))):
                    self._write(builder, at.elements[0], column, leaves[0])

    def _write(self, builder: Builder, element: Element, column: int, value: Value) -> None:
        slots, row = self._signatures.slots_of(element), self._at.row
        slot = slots[0]
        if len(slots) > 1:
            assert isinstance(row, Constant)
            slot, row = slots[row.value], i32(0)
        vertex = () if self._at.vertex is None else (self._at.vertex,)
        emit(builder, _STORES.get(element.point, "StoreOutput"), slot.id, row, column, value, *vertex)


def _system_value(builder: Builder, element: Element, column: int, type: Type) -> Value:
    assert element.meaning is not None
    name = element.meaning.name
    if name == "SV_CullPrimitive":
        return constant(type, 0)
    usual = element.meaning.type
    if element.semantic and element.type.scalar.is_float != usual.startswith("float"):
        message = f"'{name}' cannot be read as a '{element.type.plain}'; it is a '{usual}'"
        return rejection(builder, type, Diagnostic(SEMANTIC_TYPE, element.semantic.place, message))
    operation = operations()[_OPERATIONS[name]]
    operands = (column,) if operation.operands else ()
    value = emit(builder, operation.name, *operands)
    return builder.convert(value, type, False)


class PerVertex(Pointee):
    """A patch, an input primitive or a mesh output: an array that is indexed by vertex or by primitive."""

    __slots__ = ("_elements", "_signatures", "_type")

    def __init__(self, signatures: Signatures, elements: Sequence[Element], type: types.Type) -> None:
        self._signatures = signatures
        self._elements = elements
        self._type = type

    def at(self, builder: Builder, index: Value) -> Pointee:
        return stage_storage(self._signatures, self._elements, self._type, builder.convert(index, I32, False))

    def member(self, flattener: Flattener, aggregate: Type, index: Value) -> Pointee:
        return self.at(flattener.builder, index)

    def load(self, flattener: Flattener, type: Type) -> Flat:
        return self.load_members(flattener, type)

    def store(self, flattener: Flattener, type: Type, leaves: Flat) -> None:
        self.store_members(flattener, type, leaves)


class MeshIndices(Pointee):
    """The `indices` of a mesh shader, or those of one `primitive`."""

    __slots__ = ("_primitive",)

    def __init__(self, primitive: Value | None = None) -> None:
        self._primitive = primitive

    def member(self, flattener: Flattener, aggregate: Type, index: Value) -> Pointee:
        if self._primitive is not None:
            raise Unsupported("a store to one of a primitive's indices", flattener.builder.place)
        return MeshIndices(flattener.builder.convert(index, I32, False))

    def load(self, flattener: Flattener, type: Type) -> Flat:
        raise Unsupported("a read of a mesh shader's indices", flattener.builder.place)

    def store(self, flattener: Flattener, type: Type, leaves: Flat) -> None:
        if self._primitive is None:
            self.store_members(flattener, type, leaves)
        else:
            emit(flattener.builder, "EmitIndices", self._primitive, *[*leaves, i32(0)][:3])
