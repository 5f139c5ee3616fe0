"""Values of any type in a byte address buffer, which is an array of 32-bit words."""

from __future__ import annotations

from hlsl_ls.backends.spirv.memory.pointers import Pointer, Scattered, as_node
from hlsl_ls.backends.spirv.memory.variables import Memory
from hlsl_ls.backends.spirv.model.code import Node
from hlsl_ls.backends.spirv.model.flow import Value
from hlsl_ls.sema.layout import Packing, Use, layout_of, packing_for
from hlsl_ls.sema.symbols import Field
from hlsl_ls.sema.types import UINT, UINT16, ArrayType, MatrixType, StructType, Type
from hlsl_ls.shader.structs import slots_of
from hlsl_ls.shader.types import as_numeric, as_struct


class Bytes(Scattered):
    """A value in a byte address buffer, at `start` and a known `offset` from there."""

    def __init__(self, words: Memory, type_: Type, start: Node, offset: int = 0) -> None:
        super().__init__(words.code, type_)
        self._words = words
        self._start = start
        self._offset = offset

    def member(self, slot: int) -> Pointer:
        struct = as_struct(self.type)
        field = slots_of(struct)[slot]
        found = layout_of(struct, self._packing).member(field) if isinstance(field, Field) else None
        return self._inner(self.slot_type(slot), found.offset if found else 0)

    def element(self, index: Node) -> Pointer:
        if isinstance(self.type, ArrayType) and index.number is not None:
            return self._inner(self.type.element, int(index.number) * self._size_of(self.type.element))
        return super().element(index)

    def leaf(self, index: int) -> Pointer:
        type_ = as_numeric(self.type)
        if isinstance(type_, MatrixType) and self._is_by_columns(type_):
            row, column = divmod(index, type_.columns)
            index = column * type_.rows + row
        return self._inner(type_.scalar, index * type_.scalar.size)

    @property
    def _packing(self) -> Packing:
        """Under -spirv, DXC lays a struct out as in a structured buffer."""
        target = self.code.module.target
        return packing_for(Use.STORAGE, target.options) if target.is_requested else Packing.NATURAL

    def _size_of(self, type_: Type) -> int:
        """Numbers follow each other with no padding, in any layout."""
        if isinstance(type_, ArrayType):
            return (type_.length or 0) * self._size_of(type_.element)
        return layout_of(type_, self._packing if isinstance(type_, StructType) else Packing.NATURAL).size

    def _is_by_columns(self, matrix: MatrixType) -> bool:
        """Under -spirv, DXC heeds neither `row_major` nor -Zpr in these buffers."""
        target = self.code.module.target
        return not target.options.legacy_buffer_matrix_order and (target.is_requested or not matrix.row_major)

    def load(self) -> Value:
        code, shape = self.code, self.shape
        if shape.count > 1:
            return super().load()
        if shape.scalar.size == 8:
            return code.bitcast(code.vector([self._word(0).load_node(), self._word(1).load_node()]), shape)
        word = self._word(0).load_node()
        if shape.scalar.size == 2:
            word = code.convert(code.binary(">>", word, self._shift), UINT16)
        return code.bitcast(word, shape) if shape.scalar.is_float else code.convert(word, shape.scalar)

    def store(self, value: Value) -> None:
        code, node, scalar = self.code, as_node(value), self.shape.scalar
        module = code.module
        if self.shape.count > 1:
            super().store(node)
        elif scalar.size == 8:
            for number, word in enumerate(code.leaves(code.bitcast(node, module.shaped(UINT, 2)))):
                self._word(number).store(word)
        elif scalar.size == 4:
            self._word(0).store(code.bitcast(node, module.uint) if scalar.is_float else code.convert(node, UINT))
        else:
            # Another thread may be writing the other half of the word.
            bits = code.binary("<<", code.convert(code.reinterpret(node, UINT16), UINT), self._shift)
            others = code.invert(code.binary("<<", module.index(0xFFFF), self._shift))
            code.atomically("OpAtomicAnd", self.address(), others)
            code.atomically("OpAtomicOr", self.address(), bits)

    def address(self) -> Node:
        return self._word(0).address()

    def _inner(self, type_: Type, offset: int) -> Bytes:
        return Bytes(self._words, type_, self._start, self._offset + offset)

    def _word(self, number: int) -> Pointer:
        code = self.code
        if self.shape.scalar.size == 2:
            return self._words.element(code.binary(">>", code.binary("+", self._start, self._offset), 2))
        return self._words.element(code.binary("+", code.binary(">>", self._start, 2), self._offset // 4 + number))

    @property
    def _shift(self) -> Node:
        code = self.code
        return code.binary("<<", code.binary("&", code.binary("+", self._start, self._offset), 2), 3)
