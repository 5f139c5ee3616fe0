"""The notation of the intrinsic tables, and its expansion into records.

A row reads like a declaration: `T<N> refract(T<N> incident, T<N> normal, T ratio)`.

- An element is `T` (one type throughout the row, from the set `over`), `E` (the scalar type of the object's element),
  or a set of `elements.py`, such as `float` or `any_int`.
- After it, `<>` is any shape, `3` or `<N>` a vector, `3x4` or `<R,C>` a matrix.
- `element` is the object's element type, `template` the call's template argument, `struct` any struct.
- `?` after a parameter's name lets a call end before it.

A target's column is one operation, or the float, signed and unsigned ones, with `-` for one that it lacks. `Intrinsic`
says what each column means. What LLVM has no name for is called `llvm.dx.` and its own words. Under `-spirv`, `spv`
takes the place of `dx`, unless the row has `llvm_vulkan`. Neither FXC nor ReShade has a row whose `model` is after 6.0,
or whose `fxc` is None.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol, TypedDict, Unpack

from hlsl_ls.builtins.elements import ELEMENTS
from hlsl_ls.builtins.legacy_models import EVERY_MODEL
from hlsl_ls.builtins.meanings import (
    CostClass,
    Demand,
    Detail,
    Effect,
    Family,
    Forms,
    Formula,
    Trait,
    UnderSpirv,
    Uniformity,
)
from hlsl_ls.builtins.records import (
    Computation,
    Direction,
    Form,
    Intrinsic,
    ObjectRecord,
    Parameter,
    Pattern,
    ShaderModel,
)
from hlsl_ls.options.profiles import FIRST_DXIL_MODEL
from hlsl_ls.options.stages import GROUPED_STAGES, Stage

PIXEL = Stage.PIXEL.value
THREAD_GROUPS = " ".join(stage.value for stage in GROUPED_STAGES)
QUADS = f"{PIXEL} {THREAD_GROUPS}"


class Row(NamedTuple):
    signature: str
    doc: str
    over: str = ""
    dxil: str = ""
    model: ShaderModel = (6, 0)
    stages: str = ""
    checked_early: bool = False
    derivative: bool = False
    convergent: bool = False
    family: Family = Family.NOT_COMPILED
    detail: Detail | None = None
    effect: Effect = Effect.WRITES
    uniformity: Uniformity = Uniformity.ARGUMENTS
    cost: CostClass = CostClass.ALU
    formula: Formula | None = None
    llvm: str = ""
    llvm_vulkan: str = ""
    spirv: str = ""
    glsl: str = ""
    built_in: str = ""
    under_spirv: UnderSpirv = UnderSpirv.COMPILED
    fxc: ShaderModel | None = EVERY_MODEL
    at_level_9: bool = False
    reshade: bool = False
    demand: Demand | None = None
    traits: Trait = Trait.NONE
    compute: Computation | None = None

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0].rpartition(" ")[2]


class Columns(TypedDict, total=False):
    """What the shorthand of a family of rows passes on to `Row`."""

    over: str
    dxil: str
    model: ShaderModel
    stages: str
    checked_early: bool
    derivative: bool
    convergent: bool
    family: Family
    detail: Detail | None
    effect: Effect
    uniformity: Uniformity
    cost: CostClass
    formula: Formula
    llvm: str
    llvm_vulkan: str
    spirv: str
    glsl: str
    built_in: str
    under_spirv: UnderSpirv
    fxc: ShaderModel | None
    at_level_9: bool
    reshade: bool
    demand: Demand
    traits: Trait
    compute: Computation


def shorthand(**usual: Unpack[Columns]) -> Shorthand:
    """A maker of rows that have these columns, unless they say otherwise."""

    def row(signature: str, doc: str, **columns: Unpack[Columns]) -> Row:
        return Row(signature, doc, **(usual | columns))

    return row


class Shorthand(Protocol):
    def __call__(self, signature: str, doc: str, **columns: Unpack[Columns]) -> Row: ...


_BARRIER_OBJECTS = (
    "RWBuffer RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray RWTexture3D RWStructuredBuffer "
    "RWByteAddressBuffer AppendStructuredBuffer DispatchNodeInputRecord RWDispatchNodeInputRecord "
    "GroupNodeInputRecords RWGroupNodeInputRecords ThreadNodeInputRecord RWThreadNodeInputRecord NodeOutput "
    "ThreadNodeOutputRecords GroupNodeOutputRecords"
)
_WORDS = {
    "void": Pattern(Form.VOID),
    "element": Pattern(Form.ELEMENT),
    "template": Pattern(Form.TEMPLATE),
    "string": Pattern(Form.STRING),
    "struct": Pattern(Form.STRUCT),
    "RayDesc": Pattern(Form.STRUCT, names=("RayDesc",)),
    "any_sampler": Pattern(Form.OBJECT, names=("SamplerState", "SamplerComparisonState")),
    "shared_memory": Pattern(Form.OBJECT, names=tuple(_BARRIER_OBJECTS.split())),
}
_NUMERIC = r"(\w+?)(?:([1-4])(?:x([1-4]))?|<(\w?)(?:,(\w))?>)?"


def _pattern(text: str, over: str) -> Pattern:
    if text in _WORDS:
        return _WORDS[text]
    if text in ELEMENTS:
        return Pattern(Form.SCALAR, ELEMENTS[text])
    match = re.fullmatch(_NUMERIC, text)
    if match is None or match[1] not in ("T", "E", *ELEMENTS):
        return Pattern(Form.OBJECT, names=(text,))
    word, first, second, first_letter, second_letter = match.groups()
    variable = word if word in ("T", "E") else ""
    elements = ELEMENTS[{"T": over, "E": "any"}.get(word, word)]
    sizes: list[int | str] = [int(size) for size in (first, second) if size]
    sizes += filter(None, (first_letter, second_letter))
    if len(sizes) == 2:
        return Pattern(Form.MATRIX, elements, variable, sizes[0], sizes[1])
    if sizes:
        return Pattern(Form.VECTOR, elements, variable, 1, sizes[0])
    if first_letter == "":
        return Pattern(Form.ANY, elements, variable, "R", "C")
    return Pattern(Form.SCALAR, elements, variable)


def _parameter(text: str, over: str) -> Parameter:
    *direction, spelling, name = text.split()
    return Parameter(name.rstrip("?"), _pattern(spelling, over), Direction(direction[0] if direction else "in"))


def _forms(column: str) -> Forms:
    names = ["" if name == "-" else name for name in column.split()]
    return Forms(names[0], names[0], names[0]) if len(names) == 1 else Forms(*names)


def _own_llvm_name(name: str, owner: ObjectRecord | None, namespace: tuple[str, ...]) -> str:
    if owner and owner.resource_class:
        return f"llvm.dx.resource.{name.lower()}"
    scopes = [*owner.namespace, owner.name] if owner else namespace
    words = ".".join(word for word in (*scopes, name) if word != "dx")
    return "llvm.dx." + re.sub(r"(?<=[a-z])(?=[A-Z])|_", ".", words).lower()


def expand(row: Row, owner: ObjectRecord | None = None, namespace: tuple[str, ...] = ()) -> Iterator[Intrinsic]:
    """One record for each number of arguments that the row takes."""
    head, _, tail = row.signature.partition("(")
    *modifiers, result, name = head.split()
    texts = [text for text in tail.removesuffix(")").split(", ") if text not in ("", "...")]
    parameters = tuple(_parameter(text, row.over) for text in texts)
    llvm = row.llvm or _own_llvm_name(name, owner, namespace)
    fxc = row.fxc if row.model <= FIRST_DXIL_MODEL else None
    for count in [index for index, text in enumerate(texts) if text.endswith("?")] + [len(texts)]:
        yield Intrinsic(
            name,
            owner.qualified_name if owner else "",
            namespace,
            _pattern(result, row.over),
            parameters[:count],
            row.doc,
            variadic=tail.endswith("...)"),
            static="static" in modifiers,
            model=row.model,
            checked_early=row.checked_early,
            stages=frozenset(row.stages.split()),
            derivative=row.derivative,
            convergent=row.convergent or row.derivative,
            family=row.family,
            detail=row.detail,
            effect=row.effect,
            uniformity=row.uniformity,
            cost=row.cost,
            formula=row.formula,
            dxil=_forms(row.dxil),
            llvm=_forms(llvm),
            llvm_vulkan=_forms(row.llvm_vulkan or llvm.replace("llvm.dx.", "llvm.spv.")),
            spirv=_forms(row.spirv),
            glsl=_forms(row.glsl),
            built_in=row.built_in,
            under_spirv=row.under_spirv,
            fxc=fxc,
            at_level_9=row.at_level_9,
            reshade=row.reshade and fxc is not None,
            demand=row.demand,
            traits=row.traits,
            compute=row.compute,
        )
