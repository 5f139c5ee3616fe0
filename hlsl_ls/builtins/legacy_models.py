"""Which semantics and objects each of FXC's shader models has. An intrinsic's row says that in its column `fxc`."""

from __future__ import annotations

from typing import Final

from hlsl_ls.builtins.meanings import Level
from hlsl_ls.builtins.records import ObjectRecord, ShaderModel
from hlsl_ls.builtins.semantics import Point
from hlsl_ls.options.stages import Stage

EVERY_MODEL: Final = (1, 0)
# The profiles `2_a` and `2_b`.
MODEL_2_X: Final = (2, 1)
# A `*_level_9_*` profile is compiled for model 4 and for one of these too.
MODEL_OF_FEATURE_LEVEL: Final = {(9, 1): (2, 0), (9, 3): MODEL_2_X}
# The first model that can choose a mip level in each way.
FIRST_MODEL_OF_LEVEL: Final = {
    Level.DERIVATIVES: EVERY_MODEL,
    Level.BIAS: EVERY_MODEL,
    Level.GRADIENTS: MODEL_2_X,
    Level.GIVEN: (3, 0),
}


def _since(*groups: tuple[ShaderModel, str]) -> dict[str, ShaderModel]:
    return {name: model for model, names in groups for name in names.split()}


FIRST_MODEL_OF_SYSTEM_VALUE: Final = _since(
    (EVERY_MODEL, "SV_Position SV_Target SV_Depth"),
    ((3, 0), "SV_IsFrontFace"),
    ((4, 1), "SV_SampleIndex SV_Coverage"),
    ((5, 0), "SV_DepthLessEqual SV_DepthGreaterEqual SV_GSInstanceID SV_StencilRef SV_InnerCoverage"),
)
# Every other system value came with Direct3D 10.
FIRST_MODEL_OF_OTHER_SYSTEM_VALUES: Final = (4, 0)
# The most threads in a group, and along z, before model 5.
THREAD_LIMITS_OF_MODEL_4: Final = (768, 1)

_USAGES = (
    "POSITION BLENDWEIGHT BLENDINDICES NORMAL PSIZE TEXCOORD TANGENT BINORMAL TESSFACTOR POSITIONT COLOR FOG DEPTH "
    "SAMPLE"
)
_ANY_USAGE = dict.fromkeys(_USAGES.split(), 16)
# Direct3D 9 has no semantics of the user's own. For each point and major model: the names, and how many of each.
DIRECT3D_9_SEMANTICS: Final[dict[tuple[Point, int], dict[str, int]]] = {
    **{(Point.VERTEX_IN, major): _ANY_USAGE for major in (1, 2, 3)},
    **{(Point.VERTEX_OUT, major): {"POSITION": 1, "PSIZE": 1, "FOG": 1, "COLOR": 2, "TEXCOORD": 8} for major in (1, 2)},
    (Point.VERTEX_OUT, 3): _ANY_USAGE,
    **{(Point.PIXEL_IN, major): {"COLOR": 2, "TEXCOORD": 8} for major in (1, 2)},
    (Point.PIXEL_IN, 3): _ANY_USAGE | {"VPOS": 1, "VFACE": 1},
}


def first_model_of_object(record: ObjectRecord, stage: Stage) -> ShaderModel:
    """The first model in which a shader of this stage can use such a resource."""
    if record.resource_class == "UAV":
        is_plain_buffer = record.name in ("RWStructuredBuffer", "RWByteAddressBuffer")
        return (4, 0) if is_plain_buffer and stage is Stage.COMPUTE else (5, 0)
    if record.name == "TextureCubeArray":
        return (4, 1)
    is_plain_texture = record.name in ("Texture1D", "Texture2D", "Texture3D", "TextureCube")
    return EVERY_MODEL if is_plain_texture or record.resource_class in ("", "Sampler") else (4, 0)
