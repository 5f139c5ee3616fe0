"""The set and binding of each resource, and the size of the push constants.

DXC numbers the resources before it drops the idle ones, so only declarations matter here: first `vk::binding`, then
registers with their shifts, then the lowest free binding for each that is left, and last the descriptor heaps.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Final, NamedTuple, TypeAlias

from hlsl_ls.builtins.attributes import SHADER_RECORDS
from hlsl_ls.builtins.records import Category
from hlsl_ls.options.options import Options
from hlsl_ls.options.vulkan import DescriptorSlot
from hlsl_ls.sema.annotations import NO_ANNOTATIONS, Annotations
from hlsl_ls.sema.entries.contents import contained_resources, contained_types
from hlsl_ls.sema.layout import Use, layout_of, packing_for
from hlsl_ls.sema.register_counts import register_class
from hlsl_ls.sema.symbols import Buffer, Storage, Symbol, Variable
from hlsl_ls.sema.types import ArrayType, ObjectType, StructType, Type, innermost

# With one of these a global is not bound by a descriptor, nor is it a member of `$Globals`.
_UNBOUND: Final = ("vk::push_constant", "vk::constant_id", *SHADER_RECORDS, "vk::ext_storage_class")


class Implicit(Enum):
    """What has a binding though nothing declares it."""

    GLOBALS = "$Globals"
    RESOURCE_HEAP = "ResourceDescriptorHeap"
    SAMPLER_HEAP = "SamplerDescriptorHeap"
    COUNTER_HEAP = "counter.var.ResourceDescriptorHeap"


class CounterOf(NamedTuple):
    """The hidden counter of a structured buffer, which is a buffer of its own."""

    buffer: Variable


Bindable: TypeAlias = Variable | Buffer | CounterOf | Implicit


def push_constant_size(variable: Variable, options: Options) -> int:
    """The bytes up to the end of its last member."""
    type_ = variable.declared_type
    contents = type_.element or type_ if isinstance(type_, ObjectType) else type_
    members = layout_of(contents, packing_for(Use.STORAGE, options)).members
    return max((member.offset + member.layout.size for member in members), default=0)


def holds_data(type_: Type) -> bool:
    """Whether it takes a place in a constant buffer, as all but resources and structs of them do."""
    parts = contained_types(type_)
    return not parts or not all(isinstance(part, ObjectType) and _is_bound_apart(part) for part in parts)


def _is_bound_apart(type_: ObjectType) -> bool:
    return bool(type_.record.resource_class) or type_.record.category is Category.EFFECT


def loose_constants(symbols: Sequence[Symbol]) -> list[Variable]:
    """The members of `$Globals`."""
    return [symbol for symbol in symbols if isinstance(symbol, Variable) and _is_loose_constant(symbol)]


def binding_count(type_: Type) -> int:
    """How many it takes once its structs and arrays are flattened."""
    if isinstance(type_, ArrayType):
        return (type_.length or 1) * binding_count(type_.element)
    if isinstance(type_, StructType):
        return sum(binding_count(field.type) for field in type_.all_fields())
    return int(isinstance(type_, ObjectType))


def is_flattened(type_: Type, flattens_all: bool) -> bool:
    """Whether each resource in a global of this type is a variable of its own, and no element of an array."""
    return flattens_all or isinstance(innermost(type_), StructType)


def descriptor_slots(
    symbols: Sequence[Symbol], options: Options, used: Sequence[CounterOf | Implicit] = ()
) -> dict[Bindable, DescriptorSlot]:
    """A struct of resources, or a flattened array, starts at its slot.

    The heaps and the counters of `RWStructuredBuffer`s exist only if they are `used`, and come in that order. Under
    -fvk-bind-register, whatever that does not place is left out.
    """
    declared = list(_declared(symbols))
    bindables = declared + [each for each in used if isinstance(each, CounterOf) and each not in declared]
    numbering = _Numbering(options, bindables)
    if options.bound_registers:
        numbering.place_by_flags()
    else:
        numbering.place_explicit()
        numbering.place_rest()
    for heap, slot in numbering.heap_slots.items():
        if heap in used:
            numbering.slots[heap] = slot or numbering.take_next(0, 0, 1)
    return numbering.slots


def _is_free(symbol: Symbol) -> bool:
    return not any(attribute.name in _UNBOUND for attribute in symbol.annotations.attributes)


def _is_loose_constant(variable: Variable) -> bool:
    is_loose = variable.storage is Storage.UNIFORM and variable.buffer is None and variable.first is variable
    return is_loose and _is_free(variable) and holds_data(variable.type)


def _declared(symbols: Sequence[Symbol]) -> Iterator[Bindable]:
    has_globals = False
    for symbol in symbols:
        if isinstance(symbol, Buffer):
            for member in symbol.members:
                yield from _resources_of(member)
            if _is_free(symbol) and any(holds_data(member.type) for member in symbol.members):
                yield symbol
        elif isinstance(symbol, Variable) and symbol.storage is Storage.UNIFORM and symbol.buffer is None:
            if not has_globals and _is_loose_constant(symbol):
                has_globals = True
                yield Implicit.GLOBALS
            yield from _resources_of(symbol)


def _resources_of(variable: Variable) -> Iterator[Bindable]:
    if _is_free(variable) and contained_resources(variable.type):
        yield variable
        type_ = innermost(variable.type)
        # Append and consume buffers, which have no subscript, are of no use without their counters.
        is_structured = isinstance(type_, ObjectType) and type_.record.category is Category.STRUCTURED_BUFFER
        if is_structured and isinstance(type_, ObjectType) and not type_.record.subscript:
            yield CounterOf(variable)


def _annotations_of(bindable: Bindable) -> Annotations:
    if isinstance(bindable, Implicit):
        return NO_ANNOTATIONS
    return (bindable.buffer if isinstance(bindable, CounterOf) else bindable).annotations


def _register_class_of(bindable: Bindable) -> str:
    if isinstance(bindable, CounterOf):
        return ""
    return "b" if isinstance(bindable, Implicit) else register_class(bindable)


class _Numbering:
    def __init__(self, options: Options, bindables: Sequence[Bindable]) -> None:
        self.options = options
        self.bindables = bindables
        self.slots: dict[Bindable, DescriptorSlot] = {}
        self.heap_slots = {
            Implicit.RESOURCE_HEAP: options.resource_heap_slot,
            Implicit.SAMPLER_HEAP: options.sampler_heap_slot,
            Implicit.COUNTER_HEAP: options.counter_heap_slot,
        }
        # The first binding and the length of each run that is taken, by set.
        self._taken: dict[int, list[tuple[int, int]]] = {}
        # One struct of resources is enough for DXC to give every array a binding for each element.
        self._counts_elements = options.flatten_resource_arrays or any(
            isinstance(each, Variable) and isinstance(innermost(each.type), StructType) for each in bindables
        )

    def place_by_flags(self) -> None:
        bound = {(each.register_class, each.number, each.space): each.slot for each in self.options.bound_registers}
        for bindable in self.bindables:
            register = _annotations_of(bindable).register
            slot = self.options.globals_slot if bindable is Implicit.GLOBALS else None
            if register and register.kind and register.number is not None and not isinstance(bindable, CounterOf):
                slot = bound.get((register.kind, register.number, self._space_of(bindable)))
            if slot:
                self.slots[bindable] = slot

    def place_explicit(self) -> None:
        for slot in filter(None, self.heap_slots.values()):
            self._take(slot, 1)
        for bindable in self.bindables:
            binding = self._explicit_binding(bindable)
            if binding is not None:
                slot = DescriptorSlot(binding, self._set_of(bindable))
                self.slots[bindable] = self._take(slot, self._count_of(bindable))

    def place_rest(self) -> None:
        for bindable in self.bindables:
            if bindable in self.slots:
                continue
            fixed = self.options.globals_slot if bindable is Implicit.GLOBALS else None
            set_ = fixed.set if fixed else self._set_of(bindable)
            shift = self._shift(_register_class_of(bindable), set_) if self.options.auto_shift_bindings else 0
            if fixed:
                self.slots[bindable] = DescriptorSlot(fixed.binding + shift, set_)
            else:
                self.slots[bindable] = self.take_next(set_, shift, self._count_of(bindable))

    def take_next(self, set_: int, lowest: int, count: int) -> DescriptorSlot:
        for first, length in sorted(self._taken.get(set_, ())):
            if lowest + count <= first:
                break
            lowest = max(lowest, first + length)
        return self._take(DescriptorSlot(lowest, set_), count)

    def _take(self, slot: DescriptorSlot, count: int) -> DescriptorSlot:
        self._taken.setdefault(slot.set, []).append((slot.binding, count))
        return slot

    def _explicit_binding(self, bindable: Bindable) -> int | None:
        annotations = _annotations_of(bindable)
        is_counter = isinstance(bindable, CounterOf)
        if attribute := annotations.attribute("vk::counter_binding" if is_counter else "vk::binding"):
            return attribute.integer()
        register = annotations.register
        if is_counter or register is None or register.number is None:
            return None
        is_combined = register.kind == "s" and annotations.attribute("vk::combinedimagesampler")
        return register.number + self._shift("t" if is_combined else register.kind or "", self._set_of(bindable))

    def _set_of(self, bindable: Bindable) -> int:
        if attribute := _annotations_of(bindable).attribute("vk::binding"):
            return attribute.integer(1, self.options.auto_binding_space or 0)
        return self._space_of(bindable)

    def _space_of(self, bindable: Bindable) -> int:
        register = _annotations_of(bindable).register
        return register.space if register and register.space is not None else self.options.auto_binding_space or 0

    def _shift(self, letter: str, set_: int) -> int:
        shifts = {each.space: each.shift for each in self.options.binding_shifts if each.register_class == letter}
        return shifts.get(set_, shifts.get(None, 0))

    def _count_of(self, bindable: Bindable) -> int:
        return binding_count(bindable.type) if self._counts_elements and isinstance(bindable, Variable) else 1
