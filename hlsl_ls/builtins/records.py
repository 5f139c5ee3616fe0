"""The records that describe intrinsics, methods, object types, built-in structs and constants."""

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple, TypeVar

from hlsl_ls.builtins.meanings import (
    CostClass,
    Demand,
    Detail,
    Effect,
    Family,
    Forms,
    Formula,
    Sharing,
    Texturing,
    Trait,
    UnderSpirv,
    Uniformity,
)
from hlsl_ls.builtins.resource_kinds import IMAGES, ResourceKind, TextureShape

ShaderModel = tuple[int, int]
Computation = Callable[..., Any]
_Detail = TypeVar("_Detail")
_ACROSS_THE_WAVE = (
    Family.WAVE, Family.WAVE_BALLOT, Family.WAVE_COUNT, Family.WAVE_MATCH, Family.WAVE_REDUCE, Family.WAVE_PREFIX
)  # fmt: skip


class Elements(NamedTuple):
    """The scalar types that a pattern takes as they are; any other is converted to the first, or refused if `strict`.

    Members are HLSL spellings, `literal int` and `literal float`. Here `half` is the 32-bit one: with
    `-enable-16bit-types` it counts as `float16_t`.
    """

    name: str
    members: tuple[str, ...]
    strict: bool = False


class Form(Enum):
    VOID = "void"
    SCALAR = "scalar"
    VECTOR = "vector"
    MATRIX = "matrix"
    ANY = "any"  # A scalar, vector or matrix. All such patterns of one signature have the same shape.
    ELEMENT = "element"  # The first template argument of the method's object.
    TEMPLATE = "template"  # The call's template argument; without one, the argument's type, or `uint` as a result.
    OBJECT = "object"  # One of `names`. A result takes its template arguments from the method's object, or the call.
    STRUCT = "struct"  # The built-in struct `names[0]`, or any struct if `names` is empty.
    STRING = "string"


class Pattern(NamedTuple):
    """The types that a parameter or a result can have.

    Patterns with the same `variable` have the common element type of their arguments; an empty one is on its own.
    The variable `E` is the scalar type of the object's element. A size is a number, or a letter that stands for the
    smallest size among its arguments that are not scalars (1 if all are).
    """

    form: Form
    elements: Elements | None = None
    variable: str = ""
    rows: int | str = 1
    columns: int | str = 1  # The size of a vector.
    names: tuple[str, ...] = ()  # Qualified, as in `dx::HitObject`.


class Direction(Enum):
    IN = "in"
    OUT = "out"
    INOUT = "inout"
    REF = "ref"  # The memory itself, never a copy: what an atomic operation works on.


class Parameter(NamedTuple):
    name: str
    pattern: Pattern
    direction: Direction = Direction.IN


class Intrinsic(NamedTuple):
    """One signature of a built-in function or method. Of those with one name, the first that matches is chosen."""

    name: str
    owner: str  # The qualified name of a method's object type; empty for a function.
    namespace: tuple[str, ...]
    result: Pattern
    parameters: tuple[Parameter, ...]
    doc: str
    variadic: bool = False
    static: bool = False
    model: ShaderModel = (6, 0)  # Most are judged only if the call survives lowering,
    checked_early: bool = False  # but these wherever an entry reaches them.
    stages: frozenset[str] = frozenset()  # Named as in `[shader("...")]`; empty means all.
    derivative: bool = False  # Outside pixel shaders it needs shader model 6.6.
    convergent: bool = False  # What it does depends on which other lanes reach it.
    family: Family = Family.NOT_COMPILED
    detail: Detail | None = None
    effect: Effect = Effect.WRITES
    uniformity: Uniformity = Uniformity.ARGUMENTS
    cost: CostClass = CostClass.ALU
    formula: Formula | None = None  # For a target that has no operation.
    dxil: Forms = Forms()
    llvm: Forms = Forms()  # In the LLVM view, without the suffixes of overloading,
    llvm_vulkan: Forms = Forms()  # and there under `-spirv`.
    spirv: Forms = Forms()  # A core opcode,
    glsl: Forms = Forms()  # or an instruction of GLSL.std.450,
    built_in: str = ""  # or the SPIR-V built-in variable that holds the result.
    under_spirv: UnderSpirv = UnderSpirv.COMPILED
    fxc: ShaderModel | None = None  # The first of FXC's models that has it, if any does.
    at_level_9: bool = False  # The `*_level_9_*` profiles have it, although the models behind them do not.
    reshade: bool = False  # ReShade has it too.
    demand: Demand | None = None
    traits: Trait = Trait.NONE
    compute: Computation | None = None  # One component of the result. FXC takes these in a constant expression.

    @property
    def foldable(self) -> bool:
        return self.effect is Effect.NONE

    @property
    def spans_wave(self) -> bool:
        """Whether the result depends on which lanes of the whole wave are active."""
        return self.family in _ACROSS_THE_WAVE

    @property
    def uses_subgroups(self) -> bool:
        """Whether it is a wave or quad operation, which Vulkan has from 1.1 on."""
        return self.cost is CostClass.WAVE or self.family is Family.LANE_STATE

    @property
    def texturing(self) -> Texturing | None:
        """Of a `tex*` function, under any compiler."""
        return self.detail if isinstance(self.detail, Texturing) else None

    @property
    def takes_ray_payload(self) -> bool:
        return bool(self.parameters) and self.parameters[-1].name == "payload"

    def detail_as(self, kind: type[_Detail]) -> _Detail:
        """`Family` says which kind each family has."""
        assert isinstance(self.detail, kind)
        return self.detail

    @property
    def qualified_name(self) -> str:
        return "::".join((self.owner, self.name) if self.owner else (*self.namespace, self.name))

    @property
    def is_template(self) -> bool:
        """Whether a call may give explicit template arguments."""
        patterns = (self.result, *(parameter.pattern for parameter in self.parameters))
        return any(pattern.form is Form.TEMPLATE for pattern in patterns) or self.result.names == ("vk::BufferPointer",)


class Category(Enum):
    TEXTURE = "texture"
    FEEDBACK_TEXTURE = "feedback texture"
    TYPED_BUFFER = "typed buffer"
    RAW_BUFFER = "byte address buffer"
    STRUCTURED_BUFFER = "structured buffer"
    CONSTANT_BUFFER = "constant buffer"  # Also TextureBuffer. The members of its element are its own.
    SAMPLER = "sampler"
    ACCELERATION_STRUCTURE = "acceleration structure"
    HEAP = "descriptor heap"  # Its subscript gives the same type again, which converts to any resource or sampler.
    STREAM = "output stream"
    PATCH = "patch"
    RAY_QUERY = "ray query"
    HIT_OBJECT = "hit object"
    NODE_INPUT = "node input"
    NODE_OUTPUT = "node output"
    NODE_OUTPUT_RECORDS = "node output records"
    SUBPASS_INPUT = "subpass input"
    BUFFER_POINTER = "buffer pointer"
    INLINE_SPIRV = "inline SPIR-V type"
    EFFECT = "effect object"  # Declarations of these are ignored, with a warning.


class TemplateParameter(NamedTuple):
    name: str
    is_type: bool = True  # Otherwise an integer.
    default: str | int | None = None  # The spelling of a type, or a value.
    variadic: bool = False  # Any number of types.


class ObjectRecord(NamedTuple):
    """An object type such as `Texture2D`. If all its template parameters have defaults, `<>` may be left out."""

    name: str
    category: Category
    doc: str
    parameters: tuple[TemplateParameter, ...] = ()
    namespace: tuple[str, ...] = ()
    resource_class: str = ""  # SRV, UAV, CBV or Sampler; empty if it is not bound to a register.
    kind: ResourceKind | None = None
    writable: bool = False  # Whether its subscript, or `Get`, can be assigned to.
    rasterizer_ordered: bool = False
    subscript: int = 0  # The components of the `uint` index of `[]`; 0 if it has no subscript.
    subscript_object: str = ""  # The object type that `[]` gives, with the same arguments, in place of the element.
    indexer: str = ""  # `mips` or `sample`, as in `texture.mips[level][position]`.
    model: ShaderModel = (6, 0)
    spirv_only: bool = False
    compares: bool = False  # Of a sampler.
    topology: str = ""  # Of a stream: `point`, `line` or `triangle`.
    sharing: Sharing | None = None  # Of a node's records.

    @property
    def shape(self) -> TextureShape:
        """Of a texture or a typed buffer."""
        assert self.kind is not None
        return IMAGES[self.kind]

    @property
    def qualified_name(self) -> str:
        return "::".join((*self.namespace, self.name))

    @property
    def register_class(self) -> str:
        return {"SRV": "t", "UAV": "u", "CBV": "b", "Sampler": "s"}.get(self.resource_class, "")


class StructRecord(NamedTuple):
    name: str
    fields: tuple[tuple[str, str], ...]  # The spelling of each field's type, and its name.
    doc: str
    subobject: bool = False  # Describes a ray tracing state object, and is only declared at global scope.


class ConstantRecord(NamedTuple):
    """A `static const uint`."""

    name: str
    value: int
    doc: str
    namespace: tuple[str, ...] = ()
    enumeration: str = ""
    model: ShaderModel = (6, 0)


class AliasRecord(NamedTuple):
    """A typedef. HLSL's built-in enumerations, such as `RAY_FLAG`, are typedefs of `uint` with loose constants."""

    name: str
    target: str
    doc: str


class VariableRecord(NamedTuple):
    """A global object, such as `ResourceDescriptorHeap`, which is declared from shader model `model` on."""

    name: str
    type: ObjectRecord
    doc: str
    model: ShaderModel


class NamespaceRecord(NamedTuple):
    name: str
    doc: str
