"""An entry point, with its parameters flattened to the elements of its signatures."""

from __future__ import annotations

from enum import Enum
from math import inf, prod
from typing import NamedTuple

from hlsl_ls.builtins.semantics import Interpretation, Point, SystemValue
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema import tree
from hlsl_ls.sema.annotations import Attribute, Semantic
from hlsl_ls.sema.effects.model import CompiledShader
from hlsl_ls.sema.effects.shaders import takes_argument
from hlsl_ls.sema.layout import stored_vectors
from hlsl_ls.sema.symbols import Field, Function, Parameter, Symbol
from hlsl_ls.sema.types import MatrixType, NumericType

UNBOUNDED = 0xFFFFFFFF

# The vertices in each kind of primitive that a geometry shader can take.
PRIMITIVE_SIZES = {"point": 1, "line": 2, "triangle": 3, "lineadj": 4, "triangleadj": 6}


class Role(Enum):
    """What a parameter of an entry point is for."""

    VALUE = "value"  # An input, an output or both.
    # The next six hold one value for each vertex or primitive. Elements describe that one value.
    INPUT_PATCH = "InputPatch"
    OUTPUT_PATCH = "OutputPatch"
    INPUT_PRIMITIVE = "input primitive"
    STREAM = "stream"
    MESH_VERTICES = "vertices"
    MESH_PRIMITIVES = "primitives"
    # The rest have no elements.
    UNIFORM = "uniform"  # For FXC, a constant or a resource: see `Entry.uniform_value`.
    MESH_INDICES = "indices"
    MESH_PAYLOAD = "payload"
    RAY_DATA = "ray data"  # A payload, hit attributes or the parameter of a callable shader.
    NODE_INPUT = "node input"
    NODE_OUTPUT = "node output"


class Interpolation(Enum):
    """The values are DXIL's."""

    UNDEFINED = 0
    CONSTANT = 1
    LINEAR = 2
    LINEAR_CENTROID = 3
    NOPERSPECTIVE = 4
    NOPERSPECTIVE_CENTROID = 5
    LINEAR_SAMPLE = 6
    NOPERSPECTIVE_SAMPLE = 7


class Element(NamedTuple):
    """A scalar, vector or matrix at one signature point, or an array of them. An `inout` has two sets of elements.

    Arrays anywhere on the path multiply its rows: in `S s[2]`, the field `float3 v[3]` is one element with
    `dimensions` (2, 3) and six instances.
    """

    parameter: Parameter | None  # None for the result.
    path: tuple[Field | None, ...]  # From the parameter inward. None steps into an array. Fields may be inherited.
    dimensions: tuple[int, ...]
    type: NumericType  # Of one instance, with its orientation and `unorm`. An enum counts as its underlying type.
    first_leaves: tuple[int, ...]  # For each instance, where it starts among the scalar leaves of the whole value.
    point: Point
    stream: int
    declaration: Symbol  # The parameter, function or field that bears the semantic; the innermost if none does.
    semantic: Semantic | None
    name: str  # Without its index; Direct3D 9's names are replaced where they are system values.
    numbers: tuple[int, ...]  # The semantic index of each row.
    meaning: SystemValue | None  # ARBITRARY for a user semantic; None if there is none, or an unknown `SV_` one.
    interpretation: Interpretation | None  # None if it is not allowed at this point.
    interpolation: Interpolation  # As the signature has it: with defaults, and UNDEFINED where nothing interpolates.
    precise: bool

    @property
    def rows(self) -> int:
        return prod(self.dimensions) * (stored_vectors(self.type)[0] if isinstance(self.type, MatrixType) else 1)

    @property
    def columns(self) -> int:
        return stored_vectors(self.type)[1] if isinstance(self.type, MatrixType) else self.type.count

    def attribute(self, name: str) -> Attribute | None:
        """An attribute such as `vk::location`, from the declaration that bears the semantic."""
        return self.declaration.annotations.attribute(name)


class Signature(NamedTuple):
    """The elements are in DXC's order: each parameter's in turn, but outputs start with the result's."""

    function: Function
    roles: tuple[Role, ...]  # One for each parameter.
    elements: tuple[Element, ...]

    def parameters(self, role: Role) -> list[Parameter]:
        return [parameter for parameter, has in zip(self.function.parameters, self.roles, strict=True) if has is role]


class NodePort(NamedTuple):
    """The input, or an output, of a work graph node."""

    parameter: Parameter
    node_id: tuple[str, int]
    max_records: int  # 0 if not given.
    shared_with: int | None  # The position, among the outputs, of the one whose budget it shares.
    array_size: int  # 0 if not given; UNBOUNDED if sparse and of any size.
    sparse: bool
    dispatch_grid: tuple[Field, ...]  # The path to the record's SV_DispatchGrid, or empty.


class Node(NamedTuple):
    """What a node's attributes say, with defaults. The others (`nodedispatchgrid`...) are read from the entry."""

    launch: str  # "broadcasting", "coalescing" or "thread".
    node_id: tuple[str, int]
    inputs: tuple[NodePort, ...]
    outputs: tuple[NodePort, ...]


class Entry(NamedTuple):
    function: Function  # Its definition.
    stage: Stage
    signature: Signature
    patch_constant: Signature | None  # A hull shader's patch constant function.
    node: Node | None
    guessed: bool = False  # Nothing says that it is an entry of this stage; it only looks like one.
    alternatives: tuple[Stage, ...] = ()  # For a guess, the other plausible stages; LIBRARY if it may be a helper.
    shader: CompiledShader | None = None  # Where an effect compiles it. Of several, the first with the oldest profile.

    def options(self, of_file: Options) -> Options:
        """The file's options, with the profile that an effect compiles this entry for."""
        return self.shader.options(of_file) if self.shader else of_file

    def uniform_value(self, parameter: Parameter) -> tree.Expression | None:
        """What an effect passes for a parameter of Role.UNIFORM. With None, the application sets it, like a global.

        The offsets of an argument are in `shader.place.piece`; those of a default, in the parameter's own.
        """
        given = list(filter(takes_argument, self.function.parameters))
        if self.shader is None or parameter not in given:
            return None
        position = given.index(parameter)
        if position < len(self.shader.arguments):
            return self.shader.arguments[position]
        return self.shader.function.parameters[parameter.index].initializer or parameter.initializer

    def attribute(self, name: str) -> Attribute | None:
        """By its lower-case name, from the definition or its prototype."""
        if name == "numthreads" and self.shader and self.shader.threads:
            return Attribute(name, self.shader.threads, self.shader.place)
        return attribute_of(self.function, name)

    def integer(self, name: str, default: int = 0) -> int:
        attribute = self.attribute(name)
        return attribute.integer() if attribute else default

    def text(self, name: str) -> str:
        attribute = self.attribute(name)
        return attribute.text() if attribute else ""

    @property
    def elements(self) -> tuple[Element, ...]:
        """Its own, then those of its patch constant function."""
        return self.signature.elements + (self.patch_constant.elements if self.patch_constant else ())

    @property
    def threads(self) -> tuple[int, int, int]:
        attribute = self.attribute("numthreads")
        return (attribute.integer(0), attribute.integer(1), attribute.integer(2)) if attribute else (1, 1, 1)


class Binding(NamedTuple):
    """The registers of a resource that survived lowering."""

    symbol: Symbol | None  # None for `$Globals`.
    kind: str  # "b", "s", "t" or "u".
    space: int
    first: int
    length: int | None  # None if unbounded.

    @property
    def name(self) -> str:
        return self.symbol.name if self.symbol else "$Globals"

    @property
    def end(self) -> float:
        return inf if self.length is None else self.first + self.length


def primitive_of(parameter: Parameter) -> str:
    """The modifier that makes it a geometry shader's input."""
    return next(word for word in parameter.modifiers if word in PRIMITIVE_SIZES)


def attribute_of(function: Function, name: str) -> Attribute | None:
    return function.annotations.attribute(name) or function.first.annotations.attribute(name)
