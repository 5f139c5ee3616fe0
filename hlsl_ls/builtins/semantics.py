"""System values, and what each one means at each point of the pipeline."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from hlsl_ls.options.stages import Stage


class Point(Enum):
    """A signature point: one way in which values enter or leave a stage. The value is DXIL's name for it."""

    VERTEX_IN = "VSIn"
    VERTEX_OUT = "VSOut"
    PATCH_CONSTANT_IN = "PCIn"
    HULL_IN = "HSIn"
    HULL_CONTROL_POINT_IN = "HSCPIn"
    HULL_CONTROL_POINT_OUT = "HSCPOut"
    PATCH_CONSTANT_OUT = "PCOut"
    DOMAIN_IN = "DSIn"
    DOMAIN_CONTROL_POINT_IN = "DSCPIn"
    DOMAIN_OUT = "DSOut"
    GEOMETRY_VERTEX_IN = "GSVIn"
    GEOMETRY_IN = "GSIn"
    GEOMETRY_OUT = "GSOut"
    PIXEL_IN = "PSIn"
    PIXEL_OUT = "PSOut"
    COMPUTE_IN = "CSIn"
    MESH_IN = "MSIn"
    MESH_VERTEX_OUT = "MSOut"
    MESH_PRIMITIVE_OUT = "MSPOut"
    AMPLIFICATION_IN = "ASIn"

    @property
    def stage(self) -> Stage:
        return _STAGE_BY_PREFIX[self.value[:2]]

    @property
    def is_output(self) -> bool:
        return self.value.endswith("Out")

    @property
    def description(self) -> str:
        """Such as "hull control point input"."""
        return self.name.lower().replace("_", " ") + "put"


_STAGE_BY_PREFIX = {
    "VS": Stage.VERTEX,
    "PC": Stage.HULL,
    "HS": Stage.HULL,
    "DS": Stage.DOMAIN,
    "GS": Stage.GEOMETRY,
    "PS": Stage.PIXEL,
    "CS": Stage.COMPUTE,
    "MS": Stage.MESH,
    "AS": Stage.AMPLIFICATION,
}


class Interpretation(Enum):
    """How a semantic is treated at a point where it is allowed."""

    ARBITRARY = auto()  # Passed along like any user semantic.
    SYSTEM_VALUE = auto()
    GENERATED = auto()  # A system value that is packed after all others.
    NOT_IN_SIGNATURE = auto()  # Read through an operation of its own.
    SHADOW = auto()  # Read through an operation, but listed in the signature too.
    NOT_PACKED = auto()
    TARGET = auto()
    TESS_FACTOR = auto()
    CLIP_CULL = auto()


class SystemValue(NamedTuple):
    name: str
    kind: int  # DXIL's SemanticKind.
    type: str  # As usually declared.
    doc: str
    points: dict[Point, Interpretation]
    max_index: int | None
    shader_model: tuple[int, int]


def _value(
    name: str, kind: int, type: str, doc: str, max_index: int | None = 0, minor: int = 0, **uses: str
) -> SystemValue:
    points = {Point(point): Interpretation[use.upper()] for use, names in uses.items() for point in names.split()}
    return SystemValue(name, kind, type, doc, points, max_index, (6, minor))


_VERTEX_DATA = "VSOut HSCPIn HSCPOut DSCPIn DSOut GSVIn GSOut PSIn"
_USER_DATA = "VSIn PCOut DSIn"
_THREADS = "CSIn MSIn ASIn"

ARBITRARY = _value(
    "", 0, "", "A user semantic, matched by name with the neighbouring stage.", None,
    arbitrary=f"{_VERTEX_DATA} {_USER_DATA} MSOut MSPOut",
)  # fmt: skip

# fmt: off
_SYSTEM_VALUES = (
    _value("SV_VertexID", 1, "uint", "The index of the vertex being processed.", system_value="VSIn"),
    _value("SV_InstanceID", 2, "uint", "The index of the instance being drawn.",
           system_value="VSIn", arbitrary=_VERTEX_DATA),
    _value("SV_Position", 3, "float4",
           "The clip-space position of a vertex; in a pixel shader, the position of the pixel on the screen.",
           system_value=f"{_VERTEX_DATA} MSOut", arbitrary=_USER_DATA),
    _value("SV_RenderTargetArrayIndex", 4, "uint", "The slice of the render target that the primitive is drawn to.",
           system_value=f"{_VERTEX_DATA} MSPOut", arbitrary=_USER_DATA),
    _value("SV_ViewportArrayIndex", 5, "uint", "The viewport that the primitive is drawn to.",
           system_value=f"{_VERTEX_DATA} MSPOut", arbitrary=_USER_DATA),
    _value("SV_ClipDistance", 6, "float", "A distance to a plane. Pixels where it is negative are clipped.", None,
           clip_cull=f"{_VERTEX_DATA} MSOut", arbitrary=_USER_DATA),
    _value("SV_CullDistance", 7, "float",
           "A distance to a plane. A primitive is dropped if it is negative at every vertex.", None,
           clip_cull=f"{_VERTEX_DATA} MSOut", arbitrary=_USER_DATA),
    _value("SV_OutputControlPointID", 8, "uint", "The control point that this invocation computes.",
           not_in_signature="HSIn"),
    _value("SV_DomainLocation", 9, "float3", "Where the tessellated vertex lies in its patch.",
           not_in_signature="DSIn"),
    _value("SV_PrimitiveID", 10, "uint", "The index of the primitive or patch within the draw.",
           not_in_signature="PCIn HSIn DSIn", shadow="GSIn", generated="GSOut PSIn", system_value="MSPOut"),
    _value("SV_GSInstanceID", 11, "uint", "Which of the geometry shader's `[instance]` runs this is.",
           not_in_signature="GSIn"),
    _value("SV_SampleIndex", 12, "uint", "The sample being shaded. Declaring it runs the shader once per sample.",
           shadow="PSIn"),
    _value("SV_IsFrontFace", 13, "bool", "Whether the triangle faces the viewer.", generated="GSOut PSIn"),
    _value("SV_Coverage", 14, "uint", "A bit for each sample that the pixel covers.",
           not_in_signature="PSIn", not_packed="PSOut"),
    _value("SV_InnerCoverage", 15, "uint",
           "Under conservative rasterization, 1 if the primitive surely covers the whole pixel.",
           not_in_signature="PSIn"),
    _value("SV_Target", 16, "float4", "The value written to a render target, numbered 0 to 7.", 7, target="PSOut"),
    _value("SV_Depth", 17, "float", "Replaces the depth of the pixel.", not_packed="PSOut"),
    _value("SV_DepthLessEqual", 18, "float",
           "Replaces the depth with one that is no greater, so that early depth tests stay on.", not_packed="PSOut"),
    _value("SV_DepthGreaterEqual", 19, "float",
           "Replaces the depth with one that is no smaller, so that early depth tests stay on.", not_packed="PSOut"),
    _value("SV_StencilRef", 20, "uint", "Replaces the reference value of the stencil test.", not_packed="PSOut"),
    _value("SV_DispatchThreadID", 21, "uint3", "The position of the thread in the whole dispatch.",
           not_in_signature=_THREADS),
    _value("SV_GroupID", 22, "uint3", "The position of the thread's group in the dispatch.", not_in_signature=_THREADS),
    _value("SV_GroupIndex", 23, "uint", "The position of the thread in its group, flattened to one number.",
           not_in_signature=_THREADS),
    _value("SV_GroupThreadID", 24, "uint3", "The position of the thread in its group.", not_in_signature=_THREADS),
    _value("SV_TessFactor", 25, "float[]", "How finely each edge of the patch is divided.", tess_factor="PCOut DSIn"),
    _value("SV_InsideTessFactor", 26, "float[]", "How finely the inside of the patch is divided.",
           tess_factor="PCOut DSIn"),
    _value("SV_ViewID", 27, "uint", "The view being drawn, under view instancing.", minor=1,
           not_in_signature="VSIn PCIn HSIn DSIn GSIn PSIn MSIn"),
    _value("SV_Barycentrics", 28, "float3", "The weights of the triangle's three vertices at this pixel.", 1, minor=1,
           not_packed="PSIn"),
    _value("SV_ShadingRate", 29, "uint", "How many pixels one run of the pixel shader covers.", minor=4,
           system_value=f"{_VERTEX_DATA} MSPOut"),
    _value("SV_CullPrimitive", 30, "bool", "Drops the primitive when true.",
           not_in_signature="PSIn", not_packed="MSPOut"),
    _value("SV_StartVertexLocation", 31, "int", "The first vertex, or the base vertex, given to the draw call.",
           minor=8, not_in_signature="VSIn"),
    _value("SV_StartInstanceLocation", 32, "uint", "The first instance given to the draw call.", minor=8,
           not_in_signature="VSIn"),
    _value("SV_DispatchGrid", 33, "uint3", "In a node record: how many thread groups the receiving node launches.",
           minor=8),
)
# fmt: on

SYSTEM_VALUES = {value.name.lower(): value for value in _SYSTEM_VALUES}
# It marks a field of a node's record, and so is at no point of a signature.
DISPATCH_GRID = SYSTEM_VALUES["sv_dispatchgrid"]


class VulkanBuiltIn(NamedTuple):
    """What `[[vk::builtin]]` can name."""

    types: tuple[str, ...]
    points: tuple[Point, ...]


def _built_in(types: str, points: str) -> VulkanBuiltIn:
    return VulkanBuiltIn(tuple(types.split()), tuple(map(Point, points.split())))


VULKAN_BUILT_INS = {
    "PointSize": _built_in("float", f"{_VERTEX_DATA} MSOut"),
    "HelperInvocation": _built_in("bool", "PSIn"),
    "BaseVertex": _built_in("int uint", "VSIn"),
    "BaseInstance": _built_in("int uint", "VSIn"),
    "DrawIndex": _built_in("int uint", "VSIn MSIn ASIn"),
    "DeviceIndex": VulkanBuiltIn(("int", "uint"), tuple(point for point in Point if not point.is_output)),
    "ViewportMaskNV": _built_in("int[]", "MSPOut"),
}

# Names with no meaning to the compiler, which completion offers all the same.
CUSTOMARY_SEMANTICS = {
    "POSITION": "By custom, the position of a vertex in its model.",
    "NORMAL": "By custom, the surface normal.",
    "TANGENT": "By custom, the surface tangent.",
    "BINORMAL": "By custom, the surface bitangent.",
    "COLOR": "By custom, a vertex colour.",
    "TEXCOORD": "By custom, texture coordinates, or any other interpolated value.",
    "BLENDINDICES": "By custom, the bones that move a vertex.",
    "BLENDWEIGHT": "By custom, how much each bone moves a vertex.",
    "PSIZE": "By custom, the size of a point.",
}

# What Direct3D 9's names stand for, under -Gec and wherever else the dialect knows them.
LEGACY_SEMANTICS = {
    (Point.PIXEL_OUT, "color"): "SV_Target",
    (Point.PIXEL_OUT, "depth"): "SV_Depth",
    (Point.VERTEX_OUT, "position"): "SV_Position",
    (Point.PIXEL_IN, "vpos"): "SV_Position",
}


def split_semantic(spelling: str) -> tuple[str, int]:
    """ "TEXCOORD3" gives ("TEXCOORD", 3)."""
    name = spelling.rstrip("0123456789")
    return name, int(spelling[len(name) :][:18] or 0)


def meaning_of(name: str) -> SystemValue | None:
    """The row for a name without its index: ARBITRARY for a user semantic, None for an unknown `SV_` name."""
    lowered = name.lower()
    return SYSTEM_VALUES.get(lowered) if lowered.startswith("sv_") else ARBITRARY


def system_values_at(point: Point) -> list[SystemValue]:
    """The system values that have their special meaning at a point."""
    unremarkable = (None, Interpretation.ARBITRARY)
    return [value for value in _SYSTEM_VALUES if value.points.get(point) not in unremarkable]
