"""IR types. All but named structs are interned, so compare with `is`; `str` gives the LLVM spelling.

A named struct belongs to one lowering, and holds on to the user's declarations. So a pointer is kept by its pointee,
and any other type only while something uses it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Final
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from hlsl_ls.backends.llvm_ir.values import Undef

_PLAIN_NAME = re.compile(r"[-A-Za-z._][-\w.]*", re.ASCII)


def string_text(data: bytes) -> str:
    escaped = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in data)
    return f'"{"".join(escaped)}"'


def quoted(name: str) -> str:
    """A name as it follows `%` or `@`."""
    return name if _PLAIN_NAME.fullmatch(name) else string_text(name.encode())


class Type:
    """`leaf_count` is the length of a value of this type once flattened. `bits` is 0 unless it is a number."""

    __slots__ = ("__weakref__", "bits", "leaf_count", "pointers", "text", "undef")

    def __init__(self, text: str, leaf_count: int = 1, bits: int = 0) -> None:
        self.text = text
        self.leaf_count = leaf_count
        self.bits = bits
        self.pointers: dict[int, PointerType] = {}
        self.undef: Undef | None = None

    def __repr__(self) -> str:
        return self.text

    @property
    def scalar(self) -> Type:
        """The element of a vector; any other type itself."""
        return self

    def leaves(self) -> Iterator[Type]:
        if self.leaf_count:
            yield self


class IntType(Type):
    __slots__ = ()


class FloatType(Type):
    __slots__ = ()


class SequenceType(Type):
    __slots__ = ("count", "element")

    def __init__(self, element: Type, count: int, brackets: str) -> None:
        super().__init__(f"{brackets[0]}{count} x {element}{brackets[1]}", element.leaf_count * count)
        self.element = element
        self.count = count

    def leaves(self) -> Iterator[Type]:
        return iter(list(self.element.leaves()) * self.count)


class VectorType(SequenceType):
    __slots__ = ()

    @property
    def scalar(self) -> Type:
        return self.element


class ArrayType(SequenceType):
    __slots__ = ()


class StructType(Type):
    """With no name it is a literal struct. An `opaque` one, such as DXIL's handle, is a single leaf."""

    __slots__ = ("detail", "fields", "first_leaves", "name", "opaque", "packed")

    def __init__(
        self, name: str, fields: Sequence[Type], *, packed: bool = False, opaque: bool = False, detail: object = None
    ) -> None:
        self.name = name
        self.fields = tuple(fields)
        self.packed = packed
        self.opaque = opaque
        self.detail = detail
        self.first_leaves: list[int] = []
        total = 0
        for field in fields:
            self.first_leaves.append(total)
            total += field.leaf_count
        super().__init__(f"%{quoted(name)}" if name else self.body, 1 if opaque else total)

    @property
    def body(self) -> str:
        text = f"{{ {', '.join(map(str, self.fields))} }}" if self.fields else "{}"
        return f"<{text}>" if self.packed else text

    def leaves(self) -> Iterator[Type]:
        return iter([self] if self.opaque else [leaf for field in self.fields for leaf in field.leaves()])


class PointerType(Type):
    """Opaque in the LLVM view; in DXIL it has a pointee."""

    __slots__ = ("address_space", "pointee")

    def __init__(self, pointee: Type | None, address_space: int) -> None:
        space = f" addrspace({address_space})" if address_space else ""
        super().__init__(f"{pointee}{space}*" if pointee else f"ptr{space}")
        self.pointee = pointee
        self.address_space = address_space


class TargetType(Type):
    """`target("name", …)`: a handle or other opaque object, and one leaf. Padding has none."""

    __slots__ = ("name", "parameters")

    def __init__(self, name: str, parameters: tuple[Type | int, ...]) -> None:
        text = ", ".join([f'"{name}"', *map(str, parameters)])
        super().__init__(f"target({text})", 0 if name.endswith(".Padding") else 1)
        self.name = name
        self.parameters = parameters


VOID: Final = Type("void", 0)
I1: Final = IntType("i1", 1, 1)
I8: Final = IntType("i8", 1, 8)
I16: Final = IntType("i16", 1, 16)
I32: Final = IntType("i32", 1, 32)
I64: Final = IntType("i64", 1, 64)
HALF: Final = FloatType("half", 1, 16)
FLOAT: Final = FloatType("float", 1, 32)
DOUBLE: Final = FloatType("double", 1, 64)
INT_OF_BITS: Final = {type.bits: type for type in (I1, I8, I16, I32, I64)}
FLOAT_OF_BITS: Final = {type.bits: type for type in (HALF, FLOAT, DOUBLE)}


@cache
def vector_type(element: Type, count: int, /) -> VectorType:
    return VectorType(element, count, "<>")


_arrays: Final[WeakValueDictionary[object, ArrayType]] = WeakValueDictionary()
_structs: Final[WeakValueDictionary[object, StructType]] = WeakValueDictionary()
_targets: Final[WeakValueDictionary[object, TargetType]] = WeakValueDictionary()


def array_type(element: Type, count: int, /) -> ArrayType:
    key = (element, count)
    return _arrays.get(key) or _arrays.setdefault(key, ArrayType(element, count, "[]"))


def literal_struct(*fields: Type, packed: bool = False) -> StructType:
    key = (fields, packed)
    return _structs.get(key) or _structs.setdefault(key, StructType("", fields, packed=packed))


def target_type(name: str, /, *parameters: Type | int) -> TargetType:
    key = (name, parameters)
    return _targets.get(key) or _targets.setdefault(key, TargetType(name, parameters))


def pointer_type(pointee: Type | None = None, address_space: int = 0) -> PointerType:
    known = (pointee or VOID).pointers
    found = known.get(address_space)
    if found is None:
        found = known[address_space] = PointerType(pointee, address_space)
    return found


def with_scalar(shape: Type, scalar: Type) -> Type:
    """`scalar`, as a vector if `shape` is one."""
    return vector_type(scalar, shape.count) if isinstance(shape, VectorType) else scalar


def member_type(aggregate: Type, index: int) -> Type:
    if isinstance(aggregate, StructType):
        return aggregate.fields[index]
    assert isinstance(aggregate, SequenceType)
    return aggregate.element


PTR: Final = pointer_type()
