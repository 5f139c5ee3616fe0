"""The input and output variables of an entry point, and pointers that lead to them from its parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from hlsl_ls.backends.spirv.memory.attributes import apply_attributes
from hlsl_ls.backends.spirv.memory.layouts import Unpacked
from hlsl_ls.backends.spirv.memory.pointers import Adjusted, Gathered, Indexed, Pointer
from hlsl_ls.backends.spirv.memory.variables import Memory
from hlsl_ls.backends.spirv.model.code import Node, SpirvType, quoted
from hlsl_ls.backends.spirv.translate.surroundings import Surroundings
from hlsl_ls.builtins.semantics import Point
from hlsl_ls.sema.entries.model import Entry, Role, Signature
from hlsl_ls.sema.expressions.shapes import has_bit_fields, leaf_count
from hlsl_ls.sema.symbols import Field, Parameter
from hlsl_ls.sema.types import (
    BOOL,
    FLOAT,
    INT,
    UINT,
    ArrayType,
    NumericType,
    StructType,
    Type,
    is_true_matrix,
    vector_of,
)
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.structs import slots_of
from hlsl_ls.shader.types import as_numeric, as_struct, length_of
from hlsl_ls.shader.vulkan.stages import StageVariable, decorations_of, stage_variables, variables_of

# The built-ins whose type is fixed whatever the shader declares: a scalar, its components, and the length of an array.
_FIXED_TYPES: Final = {
    **dict.fromkeys(("Position", "FragCoord"), (FLOAT, 4, 0)),
    **dict.fromkeys(("TessCoord", "BaryCoordKHR", "BaryCoordNoPerspKHR"), (FLOAT, 3, 0)),
    **dict.fromkeys(("GlobalInvocationId", "LocalInvocationId", "WorkgroupId"), (UINT, 3, 0)),
    **dict.fromkeys(("FrontFacing", "FullyCoveredEXT", "HelperInvocation", "CullPrimitiveEXT"), (BOOL, 1, 0)),
    **dict.fromkeys(("FragDepth", "PointSize"), (FLOAT, 1, 0)),
    "TessLevelOuter": (FLOAT, 1, 4),
    "TessLevelInner": (FLOAT, 1, 2),
    "SampleMask": (UINT, 1, 1),
}
_DISTANCES: Final = ("ClipDistance", "CullDistance")
# DXC converts these to the declared type.
_LENIENT: Final = (*_DISTANCES, "FullyCoveredEXT", "TessLevelOuter", "TessLevelInner")
_LAST_BEFORE_PIXELS: Final = (Point.VERTEX_OUT, Point.DOMAIN_OUT, Point.GEOMETRY_OUT, Point.MESH_VERTEX_OUT)
_ONLY_AT: Final[dict[str | None, tuple[Point, ...]]] = {
    "PrimitiveShadingRateKHR": (Point.VERTEX_OUT, Point.GEOMETRY_OUT, Point.MESH_VERTEX_OUT, Point.MESH_PRIMITIVE_OUT),
    "CullPrimitiveEXT": (Point.MESH_PRIMITIVE_OUT,),
}


class Interface:
    def __init__(self, around: Surroundings, entry: Entry) -> None:
        self.around = around
        self.code = around.code
        self._entry = entry
        self._options = around.target.options
        self.variables = stage_variables(entry, self._options)
        if "-pack-optimized" in self._options.switches and any(each.location for each in self.variables):
            raise Unsupported("inputs and outputs that -pack-optimized packs", entry.function.place)
        self._by_path = {(each.element.point, each.element.parameter, each.fields): each for each in self.variables}
        if entry.patch_constant:
            self._share_patches(entry.patch_constant)
        self._nodes = {id(each): self._declare(each) for each in self.variables}

    def pointer(self, type_: Type, point: Point | None, parameter: Parameter | None, vertex: Node | None) -> Pointer:
        """To the value of one vertex, if the point has several."""
        return self._part(type_, point, parameter, (), vertex)

    def _share_patches(self, patch_constant: Signature) -> None:
        """The patches of a patch constant function are those of its hull shader, though their structs may differ."""
        by_meaning = {(each.element.point, each.semantic.lower(), each.type.plain): each for each in self.variables}
        for each in variables_of(patch_constant):
            point = each.element.point
            if twin := by_meaning.get((point, each.semantic.lower(), each.type.plain)):
                self._by_path.setdefault((point, each.element.parameter, each.fields), twin)

    def _part(
        self, type_: Type, point: Point | None, owner: Parameter | None, fields: tuple[Field, ...], vertex: Node | None
    ) -> Pointer:
        variable = self._by_path.get((point, owner, fields)) if point else None
        if variable is not None:
            return self._leaf(variable, vertex)
        if not isinstance(type_, StructType) or has_bit_fields(type_):
            raise Unsupported(f"an input or output of type '{type_}'", owner.place if owner else None)
        return _Opened(self, type_, lambda inner, more: self._part(inner, point, owner, (*fields, *more), vertex))

    def _leaf(self, variable: StageVariable, vertex: Node | None) -> Pointer:
        code, node, type_, built_in = self.code, self._nodes[id(variable)], variable.type, variable.built_in
        memory = Memory.of(code, type_, node, is_read_only=not variable.is_output and built_in != "HelperInvocation")
        if vertex is not None:
            memory = memory.inner(type_, vertex)
        if built_in in _DISTANCES:
            before = sum(leaf_count(each.type) for each in self._distances(variable, before=True))
            return _run_of(memory, type_, before)
        if memory.stored.op == "OpTypeArray" and isinstance(type_, NumericType) and not memory.stored.count:
            return _run_of(memory, type_, 0)
        options, point = self._options, variable.element.point
        if built_in == "Position" and options.invert_y and point in _LAST_BEFORE_PIXELS:
            return Adjusted(memory, 1, code.negate)
        if built_in == "FragCoord" and options.dx_position_w:
            return Adjusted(memory, 3, lambda w: code.binary("/", code.module.constant(w.type, 1), w))
        if built_in == "InstanceIndex" and options.nonzero_base_instance:
            return Adjusted(memory, 0, lambda index: code.binary("-", index, self._base("BaseInstance", type_)))
        if built_in == "VertexIndex" and options.nonzero_base_vertex:
            return Adjusted(memory, 0, lambda index: code.binary("-", index, self._base("BaseVertex", type_)))
        return memory

    def _base(self, name: str, type_: Type) -> Node:
        return self.code.convert(self.around.read_built_in(name, UINT), as_numeric(type_).scalar)

    def _distances(self, variable: StageVariable, *, before: bool) -> list[StageVariable]:
        """Those that share its array, in which they lie in the order of their semantics."""
        alike = [
            each
            for each in self.variables
            if (each.built_in, each.is_output) == (variable.built_in, variable.is_output)
        ]
        alike.sort(key=lambda each: each.element.numbers[0])
        return alike[: alike.index(variable)] if before else alike

    def _vertex_count(self, variable: StageVariable) -> int:
        element = variable.element
        if element.point is Point.HULL_CONTROL_POINT_OUT:
            return self._entry.integer("outputcontrolpoints")
        signatures = [each for each in (self._entry.signature, self._entry.patch_constant) if each]
        roles = {
            parameter: role
            for each in signatures
            for parameter, role in zip(each.function.parameters, each.roles, strict=True)
        }
        parameter = element.parameter
        return 0 if parameter is None or roles[parameter] in (Role.VALUE, Role.STREAM) else length_of(parameter.type)

    def _type_of(self, variable: StageVariable) -> SpirvType:
        module, built_in, declared = self.code.module, variable.built_in, variable.type
        if built_in in _DISTANCES:
            return module.array(
                module.float, sum(leaf_count(each.type) for each in self._distances(variable, before=False))
            )
        if built_in in _FIXED_TYPES and not is_true_matrix(declared):
            scalar, count, length = _FIXED_TYPES[built_in]
            if scalar is UINT and isinstance(declared, NumericType) and declared.scalar is INT:
                scalar = INT
            type_ = module.numeric(vector_of(scalar, count))
            return module.array(type_, length) if length else type_
        if built_in and isinstance(declared, NumericType) and declared.count == 1 and declared.scalar is not INT:
            return module.uint
        return self.around.layouts.stored(declared, Unpacked.STAGE)

    def _declare(self, variable: StageVariable) -> Node:
        module, element, declaration = self.code.module, variable.element, variable.declaration
        type_, storage = self._type_of(variable), "Output" if variable.is_output else "Input"
        if element.point not in _ONLY_AT.get(variable.built_in, (element.point,)):
            where = element.point.description
            raise self.around.target.refusal(f"{variable.semantic} as a {where}", declaration.place)
        if count := self._vertex_count(variable):
            type_ = module.array(type_, count)
        if variable.built_in:
            node = self.around.built_in(variable.built_in, type_, storage, declaration.place)
        else:
            name = f"{'out' if variable.is_output else 'in'}.var.{variable.semantic}"
            node = module.variable(storage, type_, name, declaration.place)
        if self._options.targets_vulkan and (construct := _invalid_use(variable)):
            self.code.refuse_if_live(node, construct, declaration.place)
        for decoration, operands in decorations_of(variable):
            node.decorate(decoration, *operands)
        apply_attributes(module, declaration, node)
        if self._options.spirv_reflect:
            node.decorate("UserSemantic", quoted(variable.semantic))
        if variable.is_output or self._options.preserve_interface:
            self.code.function.kept.append(node)
        return node


def _invalid_use(variable: StageVariable) -> str | None:
    """DXC gives a variable the type that it is declared with, and Vulkan allows a built-in only its own."""
    built_in, declared, point = variable.built_in, variable.type, variable.element.point
    if not isinstance(declared, NumericType) or built_in in _LENIENT:
        return None
    if built_in is None:
        is_double = declared.scalar.is_float and declared.scalar.size == 8
        is_interpolated = point is Point.PIXEL_IN and "nointerpolation" not in variable.declaration.modifiers
        return f"an input of type '{declared}' that is not 'nointerpolation'" if is_double and is_interpolated else None
    if built_in == "PointSize" and point is Point.PIXEL_IN:
        return "'PointSize' as the input of a pixel shader"
    scalar, count, _ = _FIXED_TYPES.get(built_in, (UINT, 1, 0))
    if scalar is BOOL:
        suits = declared.plain is BOOL
    else:
        has_count = declared.count == count or count == 3  # DXC cuts those of three components to size.
        has_size = declared.scalar.size == 4 or (declared.scalar.size == 8 and variable.is_output and scalar is UINT)
        suits = has_count and has_size and declared.scalar.is_float == scalar.is_float and not is_true_matrix(declared)
    wanted = scalar if count == 1 else vector_of(scalar, count)
    return None if suits else f"'{variable.semantic}' of type '{declared.plain}': Vulkan needs a '{wanted}'"


def _run_of(array: Memory, type_: Type, first: int) -> Pointer:
    """A value whose leaves are some of the elements of an array."""
    code = array.code
    if isinstance(type_, ArrayType):
        count = leaf_count(type_.element)
        return Indexed(code, type_, lambda index: _element_of_run(array, type_.element, first, count, index))
    numeric = as_numeric(type_)
    return Gathered(code, type_, [array.inner(numeric.scalar, first + at) for at in range(numeric.count)])


def _element_of_run(array: Memory, type_: Type, first: int, count: int, index: Node) -> Pointer:
    if index.number is not None:
        return _run_of(array, type_, first + int(index.number) * count)
    code, numeric = array.code, as_numeric(type_)
    start = code.binary("*", index, count)
    return Gathered(
        code, type_, [array.inner(numeric.scalar, code.binary("+", start, first + at)) for at in range(count)]
    )


class _Opened(Pointer):
    """A struct whose fields are variables of their own."""

    def __init__(self, interface: Interface, type_: Type, part: Callable[[Type, tuple[Field, ...]], Pointer]) -> None:
        super().__init__(interface.code, type_)
        self._part = part

    def member(self, slot: int) -> Pointer:
        field = slots_of(as_struct(self.type))[slot]
        return self._part(self.slot_type(slot), (field,) if isinstance(field, Field) else ())
