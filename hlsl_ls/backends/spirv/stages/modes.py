"""The execution model and the execution modes of an entry point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from hlsl_ls.backends.spirv.model.code import Decoration
from hlsl_ls.backends.spirv.model.target import Target
from hlsl_ls.builtins.meanings import Family
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema.entries.model import PRIMITIVE_SIZES, Entry, Role, primitive_of
from hlsl_ls.sema.types import ObjectType
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.types import length_of
from hlsl_ls.shader.vulkan.grammar.lookup import ENUMERANTS

_MODELS: Final = {
    Stage.VERTEX: "Vertex",
    Stage.HULL: "TessellationControl",
    Stage.DOMAIN: "TessellationEvaluation",
    Stage.GEOMETRY: "Geometry",
    Stage.PIXEL: "Fragment",
    Stage.COMPUTE: "GLCompute",
    Stage.MESH: "MeshEXT",
    Stage.AMPLIFICATION: "TaskEXT",
    Stage.RAY_GENERATION: "RayGenerationKHR",
    Stage.INTERSECTION: "IntersectionKHR",
    Stage.ANY_HIT: "AnyHitKHR",
    Stage.CLOSEST_HIT: "ClosestHitKHR",
    Stage.MISS: "MissKHR",
    Stage.CALLABLE: "CallableKHR",
}
_NVIDIA_MODELS: Final = {Stage.MESH: "MeshNV", Stage.AMPLIFICATION: "TaskNV"}
_OF_PIXEL_ATTRIBUTES: Final = {
    "earlydepthstencil": ("EarlyFragmentTests",),
    "waveopsincludehelperlanes": ("MaximallyReconvergesKHR", "RequireFullQuadsKHR"),
    "vk::post_depth_coverage": ("PostDepthCoverage",),
    "vk::early_and_late_tests": ("EarlyAndLateFragmentTestsAMD",),
    "vk::depth_unchanged": ("DepthUnchanged",),
    "vk::stencil_ref_unchanged_front": ("StencilRefUnchangedFrontAMD",),
    "vk::stencil_ref_greater_equal_front": ("StencilRefGreaterFrontAMD",),
    "vk::stencil_ref_less_equal_front": ("StencilRefLessFrontAMD",),
    "vk::stencil_ref_unchanged_back": ("StencilRefUnchangedBackAMD",),
    "vk::stencil_ref_greater_equal_back": ("StencilRefGreaterBackAMD",),
    "vk::stencil_ref_less_equal_back": ("StencilRefLessBackAMD",),
}
_OF_SYSTEM_VALUES: Final = {
    "SV_Depth": ("DepthReplacing",),
    "SV_DepthGreaterEqual": ("DepthReplacing", "DepthGreater"),
    "SV_DepthLessEqual": ("DepthReplacing", "DepthLess"),
}
_OF_TESSELLATION: Final = {
    "domain": {"tri": "Triangles", "quad": "Quads", "isoline": "Isolines"},
    "partitioning": {
        "integer": "SpacingEqual",
        "fractional_even": "SpacingFractionalEven",
        "fractional_odd": "SpacingFractionalOdd",
    },
    "outputtopology": {"point": "PointMode", "triangle_cw": "VertexOrderCw", "triangle_ccw": "VertexOrderCcw"},
}
_OF_INPUT_VERTICES: Final = {
    1: "InputPoints",
    2: "InputLines",
    3: "Triangles",
    4: "InputLinesAdjacency",
    6: "InputTrianglesAdjacency",
}
_OF_STREAMS: Final = {"point": "OutputPoints", "line": "OutputLineStrip", "triangle": "OutputTriangleStrip"}
_OF_MESH_TOPOLOGIES: Final = {"point": "OutputPoints", "line": "OutputLinesEXT", "triangle": "OutputTrianglesEXT"}
_OF_DENORMALS: Final = {"preserve": "DenormPreserve", "ftz": "DenormFlushToZero"}
_QUAD_FAMILIES: Final = (Family.QUAD_READ, Family.QUAD_SWAP, Family.QUAD_VOTE)


def model_of(stage: Stage, target: Target) -> str:
    return _NVIDIA_MODELS[stage] if stage in _NVIDIA_MODELS and target.has_nvidia_meshes else _MODELS[stage]


def modes_of(entry: Entry, target: Target, called: Sequence[Intrinsic]) -> Iterator[Decoration]:
    stage, options = entry.stage, target.options
    if stage is Stage.PIXEL:
        yield from ((mode,) for mode in _pixel_modes(entry))
    elif stage in (Stage.HULL, Stage.DOMAIN):
        yield from _tessellation_modes(entry, target)
    elif stage is Stage.GEOMETRY:
        yield from _geometry_modes(entry)
    elif stage in (Stage.COMPUTE, Stage.MESH, Stage.AMPLIFICATION):
        yield from _group_modes(entry, target, called)
    for attribute in entry.function.annotations.attributes:
        if attribute.name == "vk::spvexecutionmode":
            yield (ENUMERANTS["ExecutionMode"].numbered(attribute.integer()).name,)
    if options.maximal_reconvergence:
        yield ("MaximallyReconvergesKHR",)
    if "-Gis" in options.switches:
        yield "SignedZeroInfNanPreserve", 32
    if options.denorm in _OF_DENORMALS:
        yield _OF_DENORMALS[options.denorm], 32


def interlock_mode(entry: Entry) -> str:
    """For rasterizer ordered views: how much of a pixel one invocation has."""
    meanings = {element.meaning.name for element in entry.elements if element.meaning}
    if "SV_SampleIndex" in meanings:
        return "SampleInterlockOrderedEXT"
    return "ShadingRateInterlockOrderedEXT" if "SV_ShadingRate" in meanings else "PixelInterlockOrderedEXT"


def _pixel_modes(entry: Entry) -> Iterator[str]:
    yield "OriginUpperLeft"
    for name, modes in _OF_PIXEL_ATTRIBUTES.items():
        if entry.attribute(name):
            yield from modes
    for element in entry.elements:
        yield from _OF_SYSTEM_VALUES.get(element.meaning.name, ()) if element.meaning else ()


def _tessellation_modes(entry: Entry, target: Target) -> Iterator[Decoration]:
    if entry.text("partitioning").lower() == "pow2":
        raise target.refusal("the partitioning 'pow2'", entry.function.place)
    for name, modes in _OF_TESSELLATION.items():
        if mode := modes.get(entry.text(name).lower()):
            yield (mode,)
    if entry.attribute("outputcontrolpoints"):
        yield "OutputVertices", entry.integer("outputcontrolpoints")


def _geometry_modes(entry: Entry) -> Iterator[Decoration]:
    yield "OutputVertices", entry.integer("maxvertexcount")
    yield "Invocations", entry.integer("instance", 1)
    sizes = [PRIMITIVE_SIZES[primitive_of(each)] for each in entry.signature.parameters(Role.INPUT_PRIMITIVE)]
    sizes += [length_of(each.type) for each in entry.signature.parameters(Role.INPUT_PATCH)]
    vertices = sizes[0] if sizes else 0
    if vertices not in _OF_INPUT_VERTICES:
        raise Unsupported("a geometry shader that takes no point, line or triangle", entry.function.place)
    yield (_OF_INPUT_VERTICES[vertices],)
    streams = [each.type for each in entry.signature.parameters(Role.STREAM)]
    topologies = {each.record.topology for each in streams if isinstance(each, ObjectType)}
    if len(topologies) > 1:
        raise Unsupported("streams of different primitives", entry.function.place)
    yield (_OF_STREAMS[topologies.pop() if topologies else "point"],)


def _group_modes(entry: Entry, target: Target, called: Sequence[Intrinsic]) -> Iterator[Decoration]:
    x, y, z = entry.threads
    yield "LocalSize", x, y, z
    if entry.stage is Stage.MESH:
        if mode := _OF_MESH_TOPOLOGIES.get(entry.text("outputtopology").lower()):
            yield (mode,)
        for mode, role in (("OutputVertices", Role.MESH_VERTICES), ("OutputPrimitivesEXT", Role.MESH_INDICES)):
            yield mode, max((length_of(each.type) for each in entry.signature.parameters(role)), default=1)
    has_quads = entry.stage is Stage.COMPUTE or not target.has_nvidia_meshes
    if has_quads and any(row.derivative or row.family in _QUAD_FAMILIES for row in called):
        if x % 4 == 0 and y == z == 1:
            yield ("DerivativeGroupLinearKHR",)
        elif x % 2 == y % 2 == 0:
            yield ("DerivativeGroupQuadsKHR",)
