"""What FXC and ReShade compile and DXC does not: Direct3D 9's samplers, ReShade's objects, and their functions."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_ls.builtins.legacy_models import EVERY_MODEL, FIRST_MODEL_OF_LEVEL
from hlsl_ls.builtins.meanings import Access, Channel, CostClass, Effect, Family, Level, Texturing
from hlsl_ls.builtins.records import Category, ObjectRecord, TemplateParameter
from hlsl_ls.builtins.resource_kinds import ResourceKind
from hlsl_ls.builtins.rows import QUADS, THREAD_GROUPS, Row
from hlsl_ls.builtins.tables import threads


class Dimension(NamedTuple):
    texture: str  # The object type of model 4 that holds such an image.
    coordinates: int
    noun: str


class Sampling(NamedTuple):
    dimension: Dimension
    access: Access
    channel: int = 0  # That of a gather.

    @property
    def texturing(self) -> Texturing:
        return Texturing(ResourceKind[self.dimension.texture], self.access, Channel(self.channel))


ONE = Dimension("Texture1D", 1, "one-dimensional texture")
TWO = Dimension("Texture2D", 2, "two-dimensional texture")
THREE = Dimension("Texture3D", 3, "volume texture")
CUBE = Dimension("TextureCube", 3, "cube map")

SAMPLER_DIMENSIONS = {"sampler1D": ONE, "sampler2D": TWO, "sampler3D": THREE, "samplerCUBE": CUBE}
DIMENSION_OF_KIND = {ResourceKind[dimension.texture]: dimension for dimension in SAMPLER_DIMENSIONS.values()}
STORAGE_DIMENSIONS = {"storage1D": ONE, "storage2D": TWO, "storage3D": THREE}

SAMPLINGS = {
    "tex1D": Sampling(ONE, Access.SAMPLE),
    "tex2D": Sampling(TWO, Access.SAMPLE),
    "tex3D": Sampling(THREE, Access.SAMPLE),
    "texCUBE": Sampling(CUBE, Access.SAMPLE),
    "tex1Dgrad": Sampling(ONE, Access.GRADIENT),
    "tex2Dgrad": Sampling(TWO, Access.GRADIENT),
    "tex3Dgrad": Sampling(THREE, Access.GRADIENT),
    "texCUBEgrad": Sampling(CUBE, Access.GRADIENT),
    "tex1Dlod": Sampling(ONE, Access.LEVEL),
    "tex2Dlod": Sampling(TWO, Access.LEVEL),
    "tex3Dlod": Sampling(THREE, Access.LEVEL),
    "texCUBElod": Sampling(CUBE, Access.LEVEL),
    "tex1Dbias": Sampling(ONE, Access.BIAS),
    "tex2Dbias": Sampling(TWO, Access.BIAS),
    "tex3Dbias": Sampling(THREE, Access.BIAS),
    "texCUBEbias": Sampling(CUBE, Access.BIAS),
    "tex1Dproj": Sampling(ONE, Access.PROJECT),
    "tex2Dproj": Sampling(TWO, Access.PROJECT),
    "tex3Dproj": Sampling(THREE, Access.PROJECT),
    "texCUBEproj": Sampling(CUBE, Access.PROJECT),
    "tex2DgatherR": Sampling(TWO, Access.GATHER, 0),
    "tex2DgatherG": Sampling(TWO, Access.GATHER, 1),
    "tex2DgatherB": Sampling(TWO, Access.GATHER, 2),
    "tex2DgatherA": Sampling(TWO, Access.GATHER, 3),
    "tex1Dfetch": Sampling(ONE, Access.FETCH),
    "tex2Dfetch": Sampling(TWO, Access.FETCH),
    "tex3Dfetch": Sampling(THREE, Access.FETCH),
    "tex1Dsize": Sampling(ONE, Access.SIZE),
    "tex2Dsize": Sampling(TWO, Access.SIZE),
    "tex3Dsize": Sampling(THREE, Access.SIZE),
    "tex1Dstore": Sampling(ONE, Access.STORE),
    "tex2Dstore": Sampling(TWO, Access.STORE),
    "tex3Dstore": Sampling(THREE, Access.STORE),
}

_SAMPLER_OF = {dimension: name for name, dimension in SAMPLER_DIMENSIONS.items()}
_STORAGE_OF = {dimension: name for name, dimension in STORAGE_DIMENSIONS.items()}
_TEXEL = (TemplateParameter("T", default="float4"),)
_FIRST_MODELS = {
    Access.GRADIENT: FIRST_MODEL_OF_LEVEL[Level.GRADIENTS],
    Access.LEVEL: FIRST_MODEL_OF_LEVEL[Level.GIVEN],
}
_DOCS = {
    Access.SAMPLE: "Filters the {} at the mip level that derivatives choose.",
    Access.GRADIENT: "Filters the {} with the given gradients.",
    Access.LEVEL: "Filters the {} at the mip level in the location's w.",
    Access.BIAS: "Filters the {} with the location's w added to the mip level.",
    Access.PROJECT: "Filters the {} at the location divided by its w.",
    Access.GATHER: "Reads one channel of the four texels of the {} that filtering would blend.",
    Access.FETCH: "Reads one texel of the {}, unfiltered.",
    Access.SIZE: "The size of the {}, in texels.",
    Access.STORE: "Writes one texel of the {}.",
}


def _vector(scalar: str, dimension: Dimension) -> str:
    return scalar if dimension.coordinates == 1 else f"{scalar}{dimension.coordinates}"


def _row(result: str, name: str, parameters: str, sampling: Sampling) -> Row:
    row = Row(f"{result} {name}({parameters})", _DOCS[sampling.access].format(sampling.dimension.noun))
    effect = Effect.WRITES if sampling.access is Access.STORE else Effect.READS
    row = row._replace(family=Family.LEGACY_ACCESS, detail=sampling.texturing, effect=effect, cost=CostClass.TEXTURE)
    row = row._replace(fxc=_FIRST_MODELS.get(sampling.access, EVERY_MODEL))
    if sampling.access in (Access.SAMPLE, Access.BIAS, Access.PROJECT):
        return row._replace(stages=QUADS, derivative=True)
    return row


def _gradients(dimension: Dimension) -> str:
    vector = _vector("float", dimension)
    return f"{vector} location, {vector} ddx, {vector} ddy"


def direct3d_9_rows() -> Iterator[Row]:
    for name, sampling in SAMPLINGS.items():
        dimension, access, _ = sampling
        sampler = f"{_SAMPLER_OF[dimension]} s"
        if access is Access.SAMPLE:
            yield _row("float4", name, f"{sampler}, {_vector('float', dimension)} location", sampling)
        if access in (Access.SAMPLE, Access.GRADIENT):
            yield _row("float4", name, f"{sampler}, {_gradients(dimension)}", Sampling(dimension, Access.GRADIENT))
        elif access in (Access.LEVEL, Access.BIAS, Access.PROJECT):
            yield _row("float4", name, f"{sampler}, float4 location", sampling)


def uncompiled_rows() -> Iterator[Row]:
    """Direct3D 9's functions as DXC declares them."""
    doc = "Direct3D 9 sampling, which DXC does not compile: use the methods of a texture object."
    for name, sampling in SAMPLINGS.items():
        size = sampling.dimension.coordinates
        gradients = f"T{size} location, T{size} ddx, T{size} ddy"
        forms = {
            Access.SAMPLE: (f"{_vector('T', sampling.dimension)} location", gradients),
            Access.GRADIENT: (gradients,),
            **dict.fromkeys((Access.LEVEL, Access.BIAS, Access.PROJECT), ("T4 location",)),
        }
        for parameters in forms.get(sampling.access, ()):
            yield Row(f"float4 {name}(SamplerState s, {parameters})", doc, "float_like", detail=sampling.texturing)


FXC_ROWS = (
    Row("float noise(float<N> x)", "Perlin noise. Only texture shaders and constant expressions can compute it."),
    Row("void errorf(string format, ...)", "Writes an error to the debug output."),
)


def length_row(record: ObjectRecord) -> Row | None:
    """`texture.Length`, which FXC has as a property. It is checked as a call of this method."""
    is_buffer = record.category in (Category.TYPED_BUFFER, Category.STRUCTURED_BUFFER)
    if not record.subscript or not (is_buffer or record.category is Category.TEXTURE):
        return None
    result = "uint" if record.subscript == 1 else f"uint{record.subscript}"
    doc = "The size of the resource, in elements or texels."
    return Row(f"{result} Length()", doc, family=Family.LENGTH, effect=Effect.ASKS, cost=CostClass.TEXTURE)


def _reshade_sampling(name: str, sampling: Sampling) -> Iterator[Row]:
    dimension, access, _ = sampling
    sampler, storage = f"{_SAMPLER_OF[dimension]} s", f"{_STORAGE_OF[dimension]} s"
    texel, location = _vector("int", dimension), f"{_vector('float', dimension)} location"
    offsets = ", ".join(f"{texel} offset{index}" for index in range(4))
    forms = {
        Access.SAMPLE: [("element", f"{sampler}, {location}, {texel} offset?")],
        Access.GRADIENT: [("element", f"{sampler}, {_gradients(dimension)}, {texel} offset?")],
        Access.LEVEL: [("element", f"{sampler}, float4 location, {texel} offset?")],
        Access.GATHER: [
            ("float4", f"{sampler}, {location}, {texel} offset?"),
            ("float4", f"{sampler}, {location}, {offsets}"),
        ],
        Access.FETCH: [("element", f"{sampler}, {texel} texel, int level?"), ("element", f"{storage}, {texel} texel")],
        Access.SIZE: [(texel, f"{sampler}, int level?"), (texel, storage)],
        Access.STORE: [("void", f"{storage}, {texel} texel, element value")],
    }
    for result, parameters in forms.get(access, ()):
        yield _row(result, name, parameters, sampling)


# Each is the intrinsic of Direct3D on the right, which for an atomic operation gives the former value as its result.
RESHADE_BARRIERS = {
    "barrier": "GroupMemoryBarrierWithGroupSync",
    "memoryBarrier": "AllMemoryBarrier",
    "groupMemoryBarrier": "GroupMemoryBarrier",
}
RESHADE_ATOMICS = {
    "atomicAdd": "InterlockedAdd",
    "atomicAnd": "InterlockedAnd",
    "atomicOr": "InterlockedOr",
    "atomicXor": "InterlockedXor",
    "atomicMin": "InterlockedMin",
    "atomicMax": "InterlockedMax",
    "atomicExchange": "InterlockedExchange",
    "atomicCompareExchange": "InterlockedCompareExchange",
}


def _twin(name: str) -> Row:
    """The last row of that name, which for an atomic operation is the one of 32-bit integers."""
    return [row for row in threads.ROWS if row.name == name][-1]._replace(fxc=EVERY_MODEL)


def reshade_rows() -> Iterator[Row]:
    for name, sampling in SAMPLINGS.items():
        if sampling.dimension is not CUBE:
            yield from _reshade_sampling(name, sampling)
    for name, twin in RESHADE_BARRIERS.items():
        yield _twin(twin)._replace(signature=f"void {name}()", doc=f"ReShade's `{twin}`.", stages=THREAD_GROUPS)
    for name, twin in RESHADE_ATOMICS.items():
        doc = f"ReShade's `{twin}`, which gives the former value."
        operands = "{0} compare, {0} value" if name == "atomicCompareExchange" else "{0} value"
        signature = f"T {name}(ref T destination, {operands.format('T')})"
        row = _twin(twin)._replace(signature=signature, doc=doc, over="int32_only")
        yield row
        for storage, dimension in STORAGE_DIMENSIONS.items():
            texel = _vector("int", dimension)
            signature = f"element {name}({storage} s, {texel} texel, {operands.format('element')})"
            yield row._replace(signature=signature)


def _sampler(name: str, parameters: tuple[TemplateParameter, ...]) -> ObjectRecord:
    doc = f"A {SAMPLER_DIMENSIONS[name].noun} together with the way that it is filtered and addressed."
    return ObjectRecord(name, Category.SAMPLER, doc, parameters, resource_class="Sampler", kind=ResourceKind.Sampler)


def _storage(name: str, dimension: Dimension) -> ObjectRecord:
    doc = f"A {dimension.noun} that a compute shader can write."
    return ObjectRecord(name, Category.TEXTURE, doc, _TEXEL, (), "UAV", ResourceKind[dimension.texture], writable=True)


DIRECT3D_9_OBJECTS = tuple(_sampler(name, ()) for name in SAMPLER_DIMENSIONS)
RESHADE_OBJECTS = (
    *(_sampler(name, _TEXEL) for name, dimension in SAMPLER_DIMENSIONS.items() if dimension is not CUBE),
    *(_storage(name, dimension) for name, dimension in STORAGE_DIMENSIONS.items()),
)

FXC_SYNONYMS = {
    "texture1D": "Texture1D",
    "texture2D": "Texture2D",
    "texture3D": "Texture3D",
    "textureCUBE": "TextureCube",
    "String": "string",
}
# FXC knows these in any letter case, unless the shader declares the name itself.
FXC_CASELESS = {
    "dword": "uint",
    "float": "float",
    "vector": "vector",
    "matrix": "matrix",
    "string": "string",
    "texture": "texture",
    "pixelshader": "pixelshader",
    "vertexshader": "vertexshader",
}
RESHADE_SYNONYMS = {
    "texture": "Texture2D",
    "texture1D": "Texture1D",
    "texture2D": "Texture2D",
    "texture3D": "Texture3D",
    "sampler": "sampler2D",
    "storage": "storage2D",
}

FXC_SCALARS = frozenset(
    (
        "bool",
        "int",
        "uint",
        "dword",
        "half",
        "float",
        "double",
        "min10float",
        "min16float",
        "min12int",
        "min16int",
        "min16uint",
    )
)
