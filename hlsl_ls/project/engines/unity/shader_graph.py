"""The file of a Shader Graph's Custom Function node, which the graph pastes behind its pipeline's headers."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import Final

from hlsl_ls.project.engines.unity.known_names import KNOWN_NAMES
from hlsl_ls.project.engines.unity.project import UnityProject
from hlsl_ls.project.glances import declared_in
from hlsl_ls.project.layers import Layer, defining
from hlsl_ls.source.lexing import without_comments

# The node calls `Name_float` or `Name_half`, by the graph's precision.
_SIGN: Final = re.compile(
    r"\bvoid\s+\w+_(?:float|half)\s*\(|\b(?:SHADERGRAPH_PREVIEW|UnityTexture(?:2D|3D|Cube)|UnitySamplerState)\b"
)
# The graph declares its properties and samplers above the file. That text counts as a missing include.
_GENERATED: Final = "Shader Graph properties"
_LIKELY_PROPERTY: Final = re.compile(r"(?<![\w.])(?:_[A-Za-z]\w*|SamplerState_\w+|[A-Z]\w+_[0-9A-Fa-f]{8,}\b)")
_CONDITION: Final = re.compile(r"#[ \t]*(?:if|elif|pragma|undef)(?:\\\r?\n|[^\r\n])*")
_CORE: Final = "Packages/com.unity.render-pipelines.core/ShaderLibrary"
_UNIVERSAL: Final = "Packages/com.unity.render-pipelines.universal"
_HIGH_DEFINITION: Final = "Packages/com.unity.render-pipelines.high-definition/Runtime"
_BUILT_IN: Final = "Packages/com.unity.shadergraph/Editor/Generation/Targets/BuiltIn/ShaderLibrary"
_SHARED: Final = (f"{_CORE}/Color.hlsl", f"{_CORE}/Texture.hlsl")
# By the package that shows the pipeline to be the project's, in order of preference.
_HEADERS: Final = {
    "com.unity.render-pipelines.universal": (
        *(f"{_UNIVERSAL}/ShaderLibrary/{name}.hlsl" for name in ("Core", "Lighting", "ShaderGraphFunctions")),
        f"{_UNIVERSAL}/Editor/ShaderGraph/Includes/ShaderPass.hlsl",
    ),
    "com.unity.render-pipelines.high-definition": (
        f"{_CORE}/Common.hlsl",
        f"{_HIGH_DEFINITION}/RenderPipeline/ShaderPass/ShaderPass.cs.hlsl",
        *(f"{_HIGH_DEFINITION}/ShaderLibrary/{name}.hlsl" for name in ("ShaderVariables", "ShaderGraphFunctions")),
    ),
    "com.unity.shadergraph": (
        *(f"{_BUILT_IN}/{name}.hlsl" for name in ("Shim/Shims", "Core", "Lighting", "ShaderGraphFunctions")),
    ),
}


def custom_function_layer(text: str, project: UnityProject) -> Layer | None:
    if not _SIGN.search(text):
        return None
    package = next((name for name in _HEADERS if name in project.packages), next(iter(_HEADERS)))
    headers = (*_HEADERS[package], *_SHARED)
    headers += (_GENERATED,) if _uses_properties(text) else ()
    remedies = ((_GENERATED, "pass the graph's properties and samplers to the function as its inputs"),)
    # The user did not write these includes, so one that this version of the pipeline lacks is no error.
    fields = (("forced_includes", headers), ("generated_includes", headers), ("include_remedies", remedies))
    return defining("Shader Graph's Custom Function", ["SHADERPASS=SHADERPASS_FORWARD"], *fields)


def _uses_properties(text: str) -> bool:
    """Whether it has a name that looks like one of a graph's, and is neither its own nor known to be Unity's."""
    code = _CONDITION.sub("", without_comments(text))
    names = set(_LIKELY_PROPERTY.findall(code)) - declared_in(code)
    return any(not any(fnmatchcase(name, known) for known in KNOWN_NAMES) for name in names)
