"""The notation of the intrinsic tables, and its expansion into records.

A row reads like a declaration: `T<N> refract(T<N> incident, T<N> normal, T ratio)`.

- An element is `T` (one type throughout the row, from the set `over`), `E` (the scalar type of the object's element),
  or a set of `elements.py`, such as `float` or `any_int`.
- After it, `<>` is any shape, `3` or `<N>` a vector, `3x4` or `<R,C>` a matrix.
- `element` is the object's element type, `template` the call's template argument, `struct` any struct.
- `?` after a parameter's name lets a call end before it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_ls.builtins.elements import ELEMENTS
from hlsl_ls.builtins.records import Direction, Form, Intrinsic, Parameter, Pattern, ShaderModel

PIXEL = "pixel"
THREAD_GROUPS = "compute mesh amplification node"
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
    foldable: bool = False

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0].rpartition(" ")[2]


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


def expand(row: Row, owner: str = "", namespace: tuple[str, ...] = ()) -> Iterator[Intrinsic]:
    """One record for each number of arguments that the row takes."""
    head, _, tail = row.signature.partition("(")
    *modifiers, result, name = head.split()
    texts = [text for text in tail.removesuffix(")").split(", ") if text not in ("", "...")]
    parameters = tuple(_parameter(text, row.over) for text in texts)
    for count in [index for index, text in enumerate(texts) if text.endswith("?")] + [len(texts)]:
        yield Intrinsic(
            name,
            owner,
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
            foldable=row.foldable,
            operations=tuple(row.dxil.split()),
        )
