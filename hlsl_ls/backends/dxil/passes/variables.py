"""Locals, statics and groupshared variables, as the flattener sees them.

A variable's leaves are SSA values in the flattener's state. Those inside a long array are also stored to a *bank*, a
flat array of one scalar type, so that a run-time index can reach them. A store through such an index makes the SSA
values unknown (None). Most banks are never read, and dead code removal takes them away.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from hlsl_ls.backends.dxil.passes.pointees import Choice, Flat, Pointee
from hlsl_ls.backends.dxil.passes.unassigned import unassigned
from hlsl_ls.backends.llvm_ir.types import I32, ArrayType, SequenceType, StructType, Type, array_type, pointer_type
from hlsl_ls.backends.llvm_ir.values import Aggregate, Constant, Global, Instruction, Undef, Value, i32, undef
from hlsl_ls.shader.errors import Unsupported

if TYPE_CHECKING:
    from hlsl_ls.backends.dxil.passes.flatten import Flattener

# Up to this length, selects do a run-time index's work.
_SHORT_ARRAY: Final = 4
_MOST_LEAVES_IN_SSA: Final = 2048
_MOST_CHOICES: Final = 256
# The banks of one flattener's own statics have it until `optimize` ends: nobody else reads them.
PRIVATE: Final = "private"

Banks = dict[tuple[Global, tuple[int, ...]], Global]


def _parts(type: Type) -> set[Type]:
    """It, and the types of all that lies in it."""
    found, pending = {type}, [type]
    while pending:
        whole = pending.pop()
        inside: tuple[Type, ...] = ()
        if isinstance(whole, SequenceType):
            inside = (whole.element,)
        elif isinstance(whole, StructType) and not whole.opaque:
            inside = whole.fields
        pending += set(inside) - found
        found.update(inside)
    return found


def _is_object(type: Type) -> bool:
    if isinstance(type, StructType):
        return type.opaque
    return not (type.bits or isinstance(type, SequenceType)) and bool(type.leaf_count)


def _is_numeric(type: Type) -> bool:
    while isinstance(type, SequenceType):
        type = type.element
    return bool(type.bits) or not any(map(_is_object, _parts(type)))


def _is_long_array(type: Type) -> bool:
    return isinstance(type, SequenceType) and type.count > _SHORT_ARRAY and _is_numeric(type)


def _has_long_array(type: Type) -> bool:
    return any(map(_is_long_array, _parts(type)))


def _has_array(type: Type) -> bool:
    """DXC may keep one in memory, where it does not see what was never assigned."""
    return not type.scalar.bits and any(isinstance(part, ArrayType) for part in _parts(type))


class _Slot(NamedTuple):
    """Where a leaf lies: in the bank of the struct fields `path`, at `offset` of `size`."""

    type: Type
    path: tuple[int, ...]
    offset: int
    size: int
    is_banked: bool


def _slots(type: Type, path: tuple[int, ...], offset: int, size: int, is_banked: bool) -> Iterator[_Slot]:
    if isinstance(type, SequenceType):
        is_banked = is_banked or _is_long_array(type)
        for index in range(type.count):
            yield from _slots(type.element, path, offset * type.count + index, size * type.count, is_banked)
    elif isinstance(type, StructType) and not type.opaque:
        for index, field in enumerate(type.fields):
            yield from _slots(field, (*path, index), offset, size, is_banked)
    elif type.leaf_count:
        yield _Slot(type, path, offset, size, is_banked)


class Variable:
    """`origin` is the global that it stands for. With `in_ssa` False, every access goes to the banks."""

    __slots__ = ("_banks", "_initial", "has_banks", "in_ssa", "is_declared", "is_precise", "name", "origin", "type")

    def __init__(self, type: Type, name: str, origin: Global | None = None, *, in_memory: bool = False) -> None:
        self.type = type
        self.name = name
        self.origin = origin
        self.is_precise = False
        self.is_declared = False  # A local of the source, as opposed to a temporary.
        is_huge = type.leaf_count > _MOST_LEAVES_IN_SSA and _is_numeric(type) and not (origin and origin.is_constant)
        self.in_ssa = not in_memory and not is_huge
        self.has_banks = not self.in_ssa or (type.leaf_count > _SHORT_ARRAY and _has_long_array(type))
        self._initial: Flat | None = None
        self._banks: dict[tuple[int, ...], Value] = {}

    def initial(self, flattener: Flattener) -> Flat:
        if self._initial is None and self.is_declared and not _has_array(self.type):
            self._initial = list(map(unassigned, self.type.leaves()))
        elif self._initial is None:
            self._initial = flattener.flat((self.origin and self.origin.initializer) or undef(self.type))
        return self._initial

    def forgetting_banked(self, leaves: list[Any]) -> list[Any]:
        slots = _slots(self.type, (), 0, 1, False)
        return [None if slot.is_banked else leaf for slot, leaf in zip(slots, leaves, strict=True)]

    def bank(self, flattener: Flattener, slot: _Slot) -> Value:
        bank = self._banks.get(slot.path)
        if bank is None:
            type = array_type(slot.type, slot.size) if slot.size > 1 else slot.type
            name = ".".join(map(str, (self.name, *slot.path)))
            if self.origin is None:
                bank = Instruction("alloca", pointer_type(type), [], type, flattener.builder.place)
                bank.name = name
                flattener.allocas.append(bank)
            else:
                key = (self.origin, slot.path)
                bank = flattener.banks[key] = flattener.banks.get(key) or self._global_bank(flattener, name, type, slot)
                if self.in_ssa:
                    bank.linkage = PRIVATE
            self._banks[slot.path] = bank
        return bank

    def _global_bank(self, flattener: Flattener, name: str, type: Type, wanted: _Slot) -> Global:
        origin = self.origin
        assert origin is not None
        initializer: Value | None = None
        if isinstance(origin.initializer, Undef):
            initializer = undef(type)
        elif origin.initializer is not None:
            pairs = zip(_slots(self.type, (), 0, 1, False), self.initial(flattener), strict=True)
            elements = [leaf for slot, leaf in pairs if slot.path == wanted.path]
            initializer = Aggregate(type, elements) if wanted.size > 1 else elements[0]
        return Global(
            name,
            type,
            origin.type.address_space,
            initializer=initializer,
            is_constant=origin.is_constant,
            linkage=origin.linkage,
            typed_pointer=True,
            detail=origin.detail,
            place=origin.place,
        )


class VariablePart(Pointee):
    """A part of a variable: from its leaf number `leaf` on, or in the banks at `offset` plus the scaled `terms`."""

    __slots__ = ("is_banked", "leaf", "offset", "path", "reach", "size", "terms", "variable")

    def __init__(self, variable: Variable) -> None:
        self.variable = variable
        self.leaf = self.offset = 0
        self.size = 1
        self.path: tuple[int, ...] = ()
        self.is_banked = not variable.in_ssa
        # Each run-time index, with the `size` just after it was applied.
        self.terms: tuple[tuple[Value, int], ...] = ()
        # The leaves that the terms may reach.
        self.reach = (0, 0)

    def member(self, flattener: Flattener, aggregate: Type, index: Value) -> Pointee:
        part = VariablePart(self.variable)
        part.offset, part.size, part.path, part.is_banked = self.offset, self.size, self.path, self.is_banked
        part.terms, part.reach = self.terms, self.reach
        if isinstance(aggregate, StructType):
            assert isinstance(index, Constant)
            part.leaf = self.leaf + aggregate.first_leaves[index.value]
            part.path += (index.value,)
            return part
        assert isinstance(aggregate, SequenceType)
        count = aggregate.count
        part.is_banked = self.is_banked or (count > _SHORT_ARRAY and _is_numeric(aggregate))
        part.size *= count
        number = index.value if isinstance(index, Constant) and index.value < count else 0
        part.leaf = self.leaf + number * aggregate.element.leaf_count
        part.offset = self.offset * count + number
        if isinstance(index, Constant | Undef) or count == 1:
            return part
        if not part.is_banked:
            if count > _MOST_CHOICES:
                raise Unsupported("a run-time index into a long local array of objects", flattener.builder.place)
            return Choice(index, [self.member(flattener, aggregate, i32(option)) for option in range(count)])
        part.reach = self.reach if self.terms else (self.leaf, self.leaf + aggregate.leaf_count)
        part.terms += ((flattener.builder.convert(index, I32, signed=False), part.size),)
        return part

    def _slots(self, type: Type) -> Iterator[_Slot]:
        return _slots(type, self.path, self.offset, self.size, self.is_banked)

    def _address(self, flattener: Flattener, slot: _Slot) -> Value:
        builder = flattener.builder
        if not slot.size:
            raise Unsupported("an element of an array of length 0", flattener.builder.place)
        bank = self.variable.bank(flattener, slot)
        if slot.size == 1:
            return bank
        index: Value = i32(0)
        for term, size in self.terms:
            index = builder.binary("add", index, builder.binary("mul", term, i32(slot.size // size)))
        return builder.gep(array_type(slot.type, slot.size), bank, [0, builder.binary("add", index, i32(slot.offset))])

    def pointer(self, flattener: Flattener) -> Value | None:
        if self.variable.in_ssa:
            return None
        return self._address(flattener, next(self._slots(_part_type(self.variable.type, self.path))))

    def load(self, flattener: Flattener, type: Type) -> Flat:
        variable = self.variable
        leaves: list[Any]
        if self.terms or not variable.in_ssa:
            leaves = [None] * type.leaf_count
        else:
            leaves = flattener.state.get(variable) or variable.initial(flattener)
            if type.leaf_count < len(leaves):
                leaves = leaves[self.leaf : self.leaf + type.leaf_count]
            if not variable.has_banks or None not in leaves:
                return leaves
        load = flattener.builder.load
        pairs = zip(self._slots(type), leaves, strict=True)
        return [leaf or load(slot.type, self._address(flattener, slot)) for slot, leaf in pairs]

    def store(self, flattener: Flattener, type: Type, leaves: Flat) -> None:
        variable = self.variable
        if variable.is_precise:
            flattener.precise += leaves
        if variable.has_banks:
            for slot, leaf in zip(self._slots(type), leaves, strict=True):
                if slot.is_banked and not isinstance(leaf, Undef):
                    flattener.builder.store(leaf, self._address(flattener, slot))
        if not variable.in_ssa:
            return
        if variable.origin is not None:
            flattener.written_statics[variable] = None
        if len(leaves) == variable.type.leaf_count and not self.terms:
            flattener.state[variable] = leaves
            return
        updated: list[Any] = list(flattener.state.get(variable) or variable.initial(flattener))
        if self.terms:
            updated[self.reach[0] : self.reach[1]] = [None] * (self.reach[1] - self.reach[0])
        else:
            updated[self.leaf : self.leaf + len(leaves)] = leaves
        flattener.state[variable] = updated


def _part_type(type: Type, path: tuple[int, ...]) -> Type:
    """The scalar type of the bank at `path`."""
    if isinstance(type, SequenceType):
        return _part_type(type.element, path)
    return _part_type(type.fields[path[0]], path[1:]) if isinstance(type, StructType) and path else type


def variables_of(storage: Pointee) -> Iterator[Variable]:
    if isinstance(storage, VariablePart):
        yield storage.variable
    elif isinstance(storage, Choice):
        for option in storage.options:
            yield from variables_of(option)
