"""Unreal's virtual shader folders, read from the layout of a project or of the engine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Final

from hlsl_ls.project.layers import defining
from hlsl_ls.project.paths import ancestors, entries, subfolders
from hlsl_ls.project.reading import read_if_possible
from hlsl_ls.source.files import Files

_STAND_IN: Final = os.path.join(os.path.dirname(__file__), "stand_in.hlsli")
_DEEPEST_PLUGIN: Final = 4
_LAUNCHER_FOLDERS: Final = ("C:/Program Files/Epic Games", "/Users/Shared/Epic Games")
# What the engine's shader compiler defines for Direct3D 12.
_MACROS: Final = ("COMPILER_HLSL=1", "COMPILER_DXC=1", "SM6_PROFILE=1", "PLATFORM_WINDOWS=1")
_GENERATED: Final = ("/Engine/Generated/*", "/ShaderAutogen/*", "/Platform/*")
_ENGINE_HEADERS: Final = ("/Engine/Public/*", "/Engine/Private/*", "/Engine/Shared/*")
_KNOWN_NAMES: Final = """
    F[A-Z][a-z]* LWC* DF[A-Z]* WS[A-Z]* MaterialFloat* Material_* View_* GetPrimitive* GetScreen* GetWorld* SvPosition*
    Texture2DSample* Texture3DSample* TextureCubeSample* Global*Sampler SceneTexture* CalcScene* RandomSequence*
    View ResolvedView PrimaryView InstancedView Primitive Material Parameters Scene PI Square Pow2 Pow3 Pow4 Pow5 Pow6
    Luminance PositiveClampedPow ClampedPow length2 max3 min3 rcpFast sqrtFast rsqrtFast acosFast asinFast atanFast
    ConvertFromDeviceZ ConvertToDeviceZ LookupDeviceZ ViewportUVToBufferUV BufferUVToViewportUV ScreenAlignedPosition
    ViewportUVToScreenPos ScreenPosToViewportUV DrawRectangle RotateAboutAxis PseudoRandom RandFast Rand3DPCG16
    Rand3DPCG32 Hammersley Hammersley16 InterleavedGradientNoise UniformSampleSphere UniformSampleHemisphere
    CosineSampleHemisphere TangentToWorld WorldToTangent GetTangentBasis LinearToSrgb sRGBToLinear MaterialExpression*
"""


class UnrealProject:
    """What is around the shaders of one folder."""

    def __init__(self, files: Files, folder: str) -> None:
        around = [folder, *ancestors(folder)]
        project_file = next((path for parent in around for path in _files_ending(parent, ".uproject")), None)
        self.folder = project_file and os.path.dirname(project_file)
        engines = [os.path.join(parent, "Engine") for parent in around] + _installed_engines(files, project_file)
        engine = next((path for path in engines if os.path.isdir(os.path.join(path, "Shaders"))), None)
        own_plugins = [path for parent in around for path in _files_ending(parent, ".uplugin")]
        own_plugins += _plugins_of(self.folder)
        # The folder of each, by its name.
        self.plugins = {
            os.path.splitext(os.path.basename(path))[0]: os.path.dirname(path)
            for path in reversed([*own_plugins, *_plugins_of(engine)])
        }
        # Those that hold the project's C++, the nearest first.
        owners = dict.fromkeys((*map(os.path.dirname, own_plugins), *filter(None, [self.folder])))
        self.source_folders = [
            os.path.join(owner, "Source") for owner in sorted(owners, key=lambda each: each not in around)
        ]

        prefixes = {"/Engine": engine, "/Project": self.folder}
        prefixes |= {f"/Plugin/{name}": plugin for name, plugin in self.plugins.items()}
        mappings = tuple(
            (prefix, os.path.join(owner, "Shaders"))
            for prefix, owner in prefixes.items()
            if owner and os.path.isdir(os.path.join(owner, "Shaders"))
        )
        remedy = "map /Engine to the engine's Shaders folder in hlsl.virtualDirectoryMappings"
        fields = (
            ("engine", "unreal"),
            ("virtual_folders", mappings),
            ("generated_includes", _GENERATED if engine else (*_GENERATED, "/Engine/*")),
            ("include_remedies", tuple((glob, remedy) for glob in _ENGINE_HEADERS)),
            ("include_stand_ins", tuple((glob, _STAND_IN) for glob in _ENGINE_HEADERS)),
            ("engine_names", tuple(_KNOWN_NAMES.split())),
        )
        self.layer = defining("Unreal layout", _MACROS, *fields)


def _files_ending(folder: str, suffix: str) -> list[str]:
    return [entry.path for entry in entries(folder) if entry.name.endswith(suffix)]


def _plugins_of(owner: str | None) -> list[str]:
    return list(_plugins(os.path.join(owner, "Plugins"), _DEEPEST_PLUGIN)) if owner else []


def _plugins(folder: str, depth: int) -> Iterator[str]:
    if descriptors := _files_ending(folder, ".uplugin"):
        yield descriptors[0]
    elif depth:
        for inner in subfolders(folder):
            yield from _plugins(inner, depth - 1)


def _installed_engines(files: Files, project_file: str | None) -> list[str]:
    file = read_if_possible(files, project_file) if project_file else None
    version = re.search(r'"EngineAssociation"\s*:\s*"(\d+\.\d+)"', file.text) if file else None
    paths = [os.path.join(folder, f"UE_{version[1]}", "Engine") for folder in _LAUNCHER_FOLDERS] if version else []
    return [os.path.normpath(path) for path in paths if os.path.isabs(path)]
