"""The variables of what an application supplies: buffers, descriptors, push and specialization constants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from hlsl_ls.backends.spirv.memory.attributes import apply_attributes
from hlsl_ls.backends.spirv.memory.handles import Descriptor, Handle
from hlsl_ls.backends.spirv.memory.images import image_type
from hlsl_ls.backends.spirv.memory.layouts import Layouts, make_read_only, pointee_of
from hlsl_ls.backends.spirv.memory.locals import is_legalized
from hlsl_ls.backends.spirv.memory.pointers import Chosen, Fixed, Pointer
from hlsl_ls.backends.spirv.memory.variables import Memory, Root
from hlsl_ls.backends.spirv.model.code import Node, SpirvType
from hlsl_ls.backends.spirv.model.flow import Flow, Value
from hlsl_ls.backends.spirv.model.module import sized_scalar
from hlsl_ls.builtins.attributes import IMAGE_FORMATS, SHADER_RECORDS
from hlsl_ls.builtins.catalog import find_object
from hlsl_ls.builtins.records import Category
from hlsl_ls.builtins.resource_kinds import ResourceKind
from hlsl_ls.options.options import Options
from hlsl_ls.sema.entries.buffers import loose_uniforms
from hlsl_ls.sema.expressions import evaluate
from hlsl_ls.sema.layout import Packing, Use, packing_for
from hlsl_ls.sema.symbols import Buffer, Field, Symbol, Variable
from hlsl_ls.sema.types import (
    BOOL,
    FLOAT,
    INT,
    UINT,
    UINT64,
    ArrayType,
    NumericType,
    ObjectType,
    ScalarType,
    StructType,
    Type,
    array_of,
    innermost,
    object_of,
    vector_of,
)
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.structs import slots_of
from hlsl_ls.shader.types import as_struct
from hlsl_ls.shader.vulkan.descriptors import (
    Bindable,
    CounterOf,
    Implicit,
    binding_count,
    descriptor_slots,
    holds_data,
    is_flattened,
    loose_constants,
)
from hlsl_ls.source.places import Place

_IMAGES: Final = (Category.TEXTURE, Category.TYPED_BUFFER, Category.SUBPASS_INPUT)


@dataclass(frozen=True, slots=True)
class Origin:
    """Which descriptor of a global: structs, and flattened arrays, are `offset` bindings into it.

    `length` counts the elements of the arrays around it, is 0 if there are none, and None if one has no end.
    """

    owner: Variable | Implicit
    declaration: Variable | None
    name: str
    offset: int = 0
    length: int | None = 0


class Resources:
    def __init__(self, layouts: Layouts, symbols: Sequence[Symbol]) -> None:
        self.layouts = layouts
        self._symbols = symbols
        self.module = module = layouts.module
        self.options = module.target.options
        self._program = layouts.program
        self._descriptors: dict[object, Descriptor] = {}
        self._blocks: dict[object, Node] = {}
        self._members: dict[Buffer | Implicit, list[Variable]] = {}
        self._origins: dict[Descriptor, Origin] = {}
        self._bound: list[tuple[Node, Bindable, int]] = []
        # The variables that DXC's validator rejects if any code uses them, each with what is wrong.
        self.invalid: dict[Node, str] = {}
        self._used: dict[CounterOf | Implicit, None] = {}
        has_storage_class = module.target.version >= (1, 3)
        self._storage = ("StorageBuffer", "Block") if has_storage_class else ("Uniform", "BufferBlock")

    def pointer_to(self, code: Flow, variable: Variable) -> Pointer:
        type_, annotations = variable.declared_type, variable.annotations
        if annotations.attribute("vk::constant_id"):
            return Fixed(code, type_, self.specialization(variable))
        if storage := _special_storage(variable):
            return self._special_block(code, variable, storage)
        descriptors = Descriptors(code, type_, self, Origin(variable, variable, variable.name))
        if not holds_data(type_):
            return descriptors
        block, members = self._constants_around(variable)
        data = Memory.of(code, type_, block, is_read_only=True).inner(type_, members.index(variable))
        return Mixed(data, descriptors) if is_legalized(type_) else data

    def from_heap(
        self, type_: ObjectType, index: Node, is_sampler: bool, holder: Variable | None, place: Place | None
    ) -> Handle:
        if self.options.descriptor_heap:
            raise Unsupported("the heaps of -fspv-use-descriptor-heap")
        heap = Implicit.SAMPLER_HEAP if is_sampler else Implicit.RESOURCE_HEAP
        if self.options.bound_registers and not (
            self.options.sampler_heap_slot if is_sampler else self.options.resource_heap_slot
        ):
            flag = f"-fvk-bind-{'sampler' if is_sampler else 'resource'}-heap"
            raise self.module.target.refusal(f"a heap under -fvk-bind-register, without {flag}", place)
        self._used[heap] = None
        is_plain = holder is None or not (holder.annotations.attributes or "globallycoherent" in holder.modifiers)
        return Handle(self.descriptor(type_, Origin(heap, None if is_plain else holder, heap.value, 0, None)), index)

    def stand_in(self, type_: ObjectType) -> Handle:
        """For a resource that is not known. It has no binding, since no code that uses it may survive."""
        storage, content = self._content_of(type_, None)
        descriptor = Descriptor(self.module.variable(storage, content, "unknown", None), type_, content, None)
        self._origins[descriptor] = Origin(Implicit.RESOURCE_HEAP, None, "unknown")
        return Handle(descriptor, None)

    def with_texture(self, sampler: Handle, kind: ResourceKind) -> Handle:
        """One of Direct3D 9's or ReShade's samplers, as the combined image sampler that it is."""
        record = find_object(f"Sampled{kind.name.replace('Cube', 'CUBE')}", ("vk",))
        assert record is not None
        return self._viewed_as(sampler, object_of(record, sampler.type.arguments or (vector_of(FLOAT, 4),)))

    def as_64_bit_words(self, buffer: Handle) -> Handle:
        record = find_object("RWStructuredBuffer")
        assert record is not None
        return self._viewed_as(buffer, object_of(record, (UINT64,)))

    def _viewed_as(self, handle: Handle, type_: ObjectType) -> Handle:
        """Another variable with the same binding."""
        if handle.descriptor not in self._descriptors.values():
            raise Unsupported("a resource that is never set, or that is chosen at run time")
        return Handle(self.descriptor(type_, self._origins[handle.descriptor]), handle.index)

    def declare_all(self, code: Flow) -> list[Node]:
        """Every variable that has a binding, whether code uses it or not."""
        members = [member for symbol in self._symbols if isinstance(symbol, Buffer) for member in symbol.members]
        pending = [self.pointer_to(code, variable) for variable in (*loose_uniforms(self._program), *members)]
        for pointer in pending:
            if isinstance(pointer, Descriptors) and isinstance(pointer.type, ObjectType):
                pointer.load()
            elif isinstance(pointer, Descriptors):
                pending += pointer.parts() or [pointer.element(self.module.index(0))]
        return [variable for variable, _, _ in self._bound]

    def descriptor(self, type_: ObjectType, origin: Origin) -> Descriptor:
        found = self._descriptors.get((type_, origin))
        if found is not None:
            return found
        declaration = origin.declaration
        if declaration and isinstance(declaration.type, ArrayType) and declaration.type.length == 0:
            raise self.module.target.refusal("an array of no resources", declaration.place)
        storage, content = self._content_of(type_, declaration)
        variable = self._bind(storage, content, origin, origin.owner)
        symbol = origin.owner if isinstance(origin.owner, Variable) else None
        is_combined = bool(declaration and declaration.annotations.attribute("vk::combinedimagesampler"))
        found = self._descriptors[type_, origin] = Descriptor(variable, type_, content, symbol, is_combined)
        self._origins[found] = origin
        if construct := _invalid_descriptor(type_, declaration, self.options):
            self.invalid[variable] = construct
        if declaration:
            apply_attributes(self.module, declaration, variable)
            if "globallycoherent" in declaration.modifiers:
                variable.decorate("Coherent")
            if attribute := declaration.annotations.attribute("vk::input_attachment_index"):
                variable.decorate("InputAttachmentIndex", attribute.integer())
        return found

    @property
    def ordered_views(self) -> list[Node]:
        return [each.variable for each in self._origins if each.type.record.rasterizer_ordered]

    def note_alias(self, handle: Handle) -> None:
        """DXC gives a writable structured buffer its counter as soon as another variable stands for it."""
        record = handle.type.record
        if record.category is Category.STRUCTURED_BUFFER and record.writable:
            self._used[self._counter_owner(handle)] = None

    def counter_of(self, code: Flow, handle: Handle) -> Memory:
        self.note_alias(handle)
        owner, origin = self._counter_owner(handle), self._origins[handle.descriptor]
        key = (owner, origin.offset)
        if key not in self._blocks:
            block = self.layouts.block(INT, Packing.NATURAL, "type.ACSBuffer.counter", self._storage[1], True)
            origin = replace(origin, name=f"counter.var.{origin.name}")
            self._blocks[key] = self._bind(self._storage[0], block, origin, owner)
        variable = self._blocks[key]
        found = Memory(code, INT, Root(variable, is_non_uniform=handle.is_non_uniform), variable.type.part())
        return (found.inner(INT, handle.index) if handle.index else found).inner(INT, 0)

    def specialization(self, variable: Variable) -> Node:
        if variable not in self._blocks:
            default = evaluate(variable.initializer) if variable.initializer else None
            attribute = variable.annotations.attribute("vk::constant_id")
            if not default or not attribute or not isinstance(variable.type, ScalarType):
                raise Unsupported(f"a specialization constant of type '{variable.type}'", variable.place)
            type_, op = self.module.numeric(variable.type), "OpSpecConstant"
            if variable.type is BOOL:
                op = "OpSpecConstantTrue" if default[0] else "OpSpecConstantFalse"
            operands = [] if variable.type is BOOL else [self.module.constant(type_, default[0]).literal_text]
            node = self._blocks[variable] = Node(op, type_, operands, place=variable.place)
            node.name = variable.name
            node.decorate("SpecId", attribute.integer())
        return self._blocks[variable]

    def assign_bindings(self) -> None:
        """Last of all, since the counters and heaps that are used take bindings too."""
        slots = descriptor_slots(self._symbols, self.options, list(self._used))
        # The resources among the parameters of a plain function follow all others.
        free = max((slot.binding + 1 for slot in slots.values() if slot.set == 0), default=0)
        for variable, bindable, offset in self._bound:
            slot = slots.get(bindable)
            if slot is None and self.options.bound_registers:
                raise self.module.target.refusal(f"'{variable.name}', which no -fvk-bind flag places", variable.place)
            variable.decorate("DescriptorSet", slot.set if slot else 0)
            variable.decorate("Binding", slot.binding + offset if slot else free)
            free += slot is None

    def _counter_owner(self, handle: Handle) -> CounterOf | Implicit:
        return CounterOf(handle.descriptor.symbol) if handle.descriptor.symbol else Implicit.COUNTER_HEAP

    def _bind(self, storage: str, content: SpirvType, origin: Origin, bindable: Bindable) -> Node:
        type_ = content if origin.length == 0 else self.module.array(content, origin.length)
        place = origin.owner.place if isinstance(origin.owner, Variable) else None
        variable = self.module.variable(storage, type_, origin.name, place)
        self._bound.append((variable, bindable, origin.offset))
        return variable

    def _content_of(self, type_: ObjectType, declaration: Variable | None) -> tuple[str, SpirvType]:
        module, layouts, record = self.module, self.layouts, type_.record
        if record.category in _IMAGES:
            image = image_type(module, type_, declaration)
            is_combined = declaration and declaration.annotations.attribute("vk::combinedimagesampler")
            return "UniformConstant", sampled_image(self.layouts, image) if is_combined or record.namespace else image
        if record.category is Category.SAMPLER:
            return "UniformConstant", module.type("OpTypeSampler", name="type.sampler")
        if record.category is Category.ACCELERATION_STRUCTURE:
            return "UniformConstant", module.type("OpTypeAccelerationStructureKHR", name="accelerationStructure")
        if record.category in (Category.STRUCTURED_BUFFER, Category.RAW_BUFFER):
            element = pointee_of(type_) if type_.arguments else UINT
            name = f"type.{record.name}.{element.plain}" if type_.arguments else f"type.{record.name}"
            storage, decoration = self._storage
            packing = layouts.storage_packing
            return storage, layouts.block(array_of(element, None), packing, name, decoration, record.writable)
        if record.category is Category.CONSTANT_BUFFER:
            is_texture = record.kind is ResourceKind.TBuffer
            packing = packing_for(Use.TEXTURE_BUFFER if is_texture else Use.CONSTANT_BUFFER, self.options)
            storage, decoration = self._storage if is_texture else ("Uniform", "Block")
            name = f"type.{record.name}.{type_.element}"
            return storage, layouts.block(pointee_of(type_), packing, name, decoration, not is_texture)
        raise Unsupported(f"a '{type_}' to SPIR-V", declaration.place if declaration else None)

    def _constants_around(self, variable: Variable) -> tuple[Node, Sequence[Variable]]:
        buffer = variable.buffer
        owner = buffer or Implicit.GLOBALS
        if owner not in self._members:
            declared = buffer.members if buffer else loose_constants(self._symbols)
            self._members[owner] = [each for each in declared if holds_data(each.type)]
        members = self._members[owner]
        if variable not in members:
            raise Unsupported(f"'{variable.name}', which is in no constant buffer")
        if owner not in self._blocks:
            self._blocks[owner] = self._constant_buffer(owner, members, buffer.place if buffer else variable.place)
        return self._blocks[owner], members

    def _constant_buffer(self, owner: Buffer | Implicit, members: Sequence[Variable], place: Place | None) -> Node:
        name = owner.name if isinstance(owner, Buffer) else owner.value
        special = _special_storage(owner) if isinstance(owner, Buffer) else None
        is_texture = isinstance(owner, Buffer) and owner.keyword == "tbuffer"
        use = Use.TEXTURE_BUFFER if is_texture else Use.CONSTANT_BUFFER
        storage, decoration = self._storage if is_texture else (special or "Uniform", "Block")
        packing = packing_for(Use.STORAGE if special else use, self.options)
        block = self.layouts.buffer(members, packing, f"type.{name}", decoration)
        if is_texture:
            make_read_only(block)
        variable = self.module.variable(storage, block, name, place)
        if any(isinstance(innermost(each.type), StructType) and is_legalized(each.type) for each in members):
            self.invalid[variable] = "a resource inside a constant buffer's struct"
        if not special:
            self._bound.append((variable, owner, 0))
        return variable

    def _special_block(self, code: Flow, variable: Variable, storage: str) -> Pointer:
        """Push constants or a shader record, which may be declared as a `ConstantBuffer`."""
        type_ = variable.declared_type
        contents = pointee_of(type_) if isinstance(type_, ObjectType) and type_.arguments else type_
        if not isinstance(contents, StructType):
            raise Unsupported(f"a block of type '{type_}'", variable.place)
        if variable not in self._blocks:
            name = f"type.{storage}.{contents.name}"
            block = self.layouts.block(contents, self.layouts.storage_packing, name, "Block", True)
            self._blocks[variable] = self.module.variable(storage, block, variable.name, variable.place)
        node = self._blocks[variable]
        if isinstance(type_, ObjectType):
            return Fixed(code, type_, Handle(Descriptor(node, type_, node.type.part(), variable), None))
        return Memory.of(code, type_, node, is_read_only=True)


def _invalid_descriptor(type_: ObjectType, declaration: Variable | None, options: Options) -> str | None:
    array = declaration.type if declaration else None
    if isinstance(array, ArrayType) and array.length is None and isinstance(array.element, ArrayType):
        return "an unbounded array of arrays of resources"
    if type_.record.category not in _IMAGES or not isinstance(type_.element, NumericType) or not options.targets_vulkan:
        return None
    scalar = type_.element.scalar
    if scalar.size == 2:
        return f"an image of 16-bit values ('{type_}')"
    format_ = declaration.annotations.attribute("vk::image_format") if declaration else None
    wanted = IMAGE_FORMATS[format_.text().lower()] if format_ else ""
    if format_ and wanted and wanted != str(sized_scalar(scalar.kind, scalar.size)):
        return f"texels of '{scalar}' in the format '{format_.text()}'"
    return None


def sampled_image(layouts: Layouts, image: SpirvType) -> SpirvType:
    return layouts.module.type("OpTypeSampledImage", image, name="type.sampled.image")


def _special_storage(symbol: Symbol) -> str | None:
    if symbol.annotations.attribute("vk::push_constant"):
        return "PushConstant"
    return "ShaderRecordBufferKHR" if any(map(symbol.annotations.attribute, SHADER_RECORDS)) else None


class Descriptors(Pointer):
    """A global resource, or a struct or array of them. Arrays of arrays become one."""

    def __init__(
        self, code: Flow, type_: Type, resources: Resources, origin: Origin, index: Node | None = None
    ) -> None:
        super().__init__(code, type_)
        self._resources = resources
        self._origin = origin
        self._index = index

    def member(self, slot: int) -> Pointer:
        field, origin = slots_of(as_struct(self.type))[slot], self._origin
        offset = origin.offset + sum(binding_count(self.slot_type(earlier)) for earlier in range(slot))
        origin = replace(origin, offset=offset)
        if isinstance(field, Field):
            origin = replace(origin, declaration=field, name=f"{origin.name}.{field.name}")
        return Descriptors(self.code, self.slot_type(slot), self._resources, origin)

    def element(self, index: Node) -> Pointer:
        assert isinstance(self.type, ArrayType)
        code, origin, length, element = self.code, self._origin, self.type.length, self.type.element
        if length and is_flattened(self.type, self._resources.options.flatten_resource_arrays):
            if index.number is None:
                return Chosen(self.parts(), index)
            number = int(index.number)
            offset = origin.offset + number * binding_count(element)
            origin = replace(origin, offset=offset, name=f"{origin.name}[{number}]")
            return Descriptors(code, element, self._resources, origin)
        if isinstance(innermost(element), StructType):
            raise Unsupported("an array of structs of resources that has no size")
        if self._index is not None:
            index = code.binary("+", code.binary("*", self._index, length or 0), index)
        total = None if length is None or origin.length is None else (origin.length or 1) * length
        return Descriptors(code, element, self._resources, replace(origin, length=total), index)

    def load(self) -> Value:
        if not isinstance(self.type, ObjectType):
            raise Unsupported(f"a uniform of type '{self.type}'")
        return Handle(self._resources.descriptor(self.type, self._origin), self._index)


class Mixed(Pointer):
    """A struct or array whose numbers are in memory, and whose resources are apart."""

    def __init__(self, data: Pointer, resources: Pointer) -> None:
        super().__init__(data.code, data.type)
        self._data = data
        self._resources = resources

    def member(self, slot: int) -> Pointer:
        type_ = self.slot_type(slot)
        if not holds_data(type_):
            return self._resources.member(slot)
        data = self._data.member(slot)
        return Mixed(data, self._resources.member(slot)) if is_legalized(type_) else data

    def element(self, index: Node) -> Pointer:
        return Mixed(self._data.element(index), self._resources.element(index))
