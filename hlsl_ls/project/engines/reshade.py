"""ReShade: how its effects are recognised, and what its runtime gives them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Final

from hlsl_ls.project.engines.plan import Plan
from hlsl_ls.project.layers import defining
from hlsl_ls.project.paths import ancestors
from hlsl_ls.project.reading import read_if_possible
from hlsl_ls.source.files import Files
from hlsl_ls.source.paths import joined
from hlsl_ls.source.text import SourceFile

_SIGN: Final = re.compile(
    r'include[ \t]*["<][^">\r\n]*?(?i:ReShade(?:UI)?\.fxh)'
    r"|\b(?:__RESHADE\w*__|ReShade\s*::)"
    # Microsoft's effects give each annotation a type.
    r"|[<;]\s*(?:ui_(?:type|label|tooltip|category|items|min|max|step)\s*=)"
    r'|<\s*source\s*=\s*"'
    # They also compile the shaders of a pass.
    r"|\bVertexShader\s*=\s*PostProcessVS\s*;"
)
# An effect for another tool may well have these too, but then it defines them.
_SCREEN_MACRO: Final = re.compile(r"\bBUFFER_(?:RCP_)?(?:WIDTH|HEIGHT)\b")
_SCREEN_MACRO_DEFINITION: Final = re.compile(r"(?:define|int|float)\s+BUFFER_(?:RCP_)?(?:WIDTH|HEIGHT)\b")
_STANDARD_HEADERS: Final = ("ReShade.fxh", "ReShadeUI.fxh")
_STAND_IN: Final = os.path.join(os.path.dirname(__file__), "reshade_stand_in.hlsli")
_SEARCH_PATHS: Final = re.compile(r"^EffectSearchPaths=([^\r\n]*)", re.M)

# ReShade 6.5 in a Direct3D 11 game, with an 8-bit sRGB back buffer of 1920 by 1080.
_MACROS: Final = (
    *("__RESHADE__=60500", "__RESHADE_PERFORMANCE_MODE__=0", "__RESHADE_PERMUTATION__=0"),
    *("__RENDERER__=0xb000", "__VENDOR__=0", "__DEVICE__=0", "__APPLICATION__=0"),
    *("BUFFER_WIDTH=1920", "BUFFER_HEIGHT=1080"),
    *("BUFFER_RCP_WIDTH=(1.0 / BUFFER_WIDTH)", "BUFFER_RCP_HEIGHT=(1.0 / BUFFER_HEIGHT)"),
    *("BUFFER_COLOR_SPACE=1", "BUFFER_COLOR_FORMAT=28", "BUFFER_COLOR_BIT_DEPTH=8"),
)
# The runtime keeps the intrinsics of ReShade 4 alive as macros.
_OLD_INTRINSICS: Final = (
    *(f"{name}offset(from, at, by)={name}(from, at, by)" for name in ("tex2D", "tex2Dlod")),
    "tex2Dgather(from, at, channel)=tex2Dgather##channel(from, at)",
    "tex2Dgatheroffset(from, at, by, channel)=tex2Dgather##channel(from, at, by)",
    *(f"tex2Dgather{number}=tex2Dgather{channel}" for number, channel in enumerate("RGBA")),
)


def plan(file: SourceFile, files: Files) -> Plan:
    fields = (
        ("compiler", "reshade"),
        ("include_folders", tuple(dict.fromkeys(_include_folders(file.path, files)))),
        # Most collections of effects leave these to the user's installation.
        ("generated_includes", _STANDARD_HEADERS),
        ("include_remedies", (("*", "add the Shaders folder of ReShade's standard effects to the include folders"),)),
        ("include_stand_ins", (("ReShadeUI.fxh", _STAND_IN),)),
        ("engine_names", ("ReShade", "BUFFER_*", "RESHADE_*", "PostProcessVS")),
    )
    found = Plan()
    found.layers = [defining("written for ReShade", (*_MACROS, *_OLD_INTRINSICS), *fields)]
    found.own_macros = tuple(macro.partition("=")[0] for macro in _MACROS)
    return found


def is_reshade(path: str, text: str) -> bool:
    """`text` is that of the file and its includes."""
    if path.lower().endswith(".addonfx") or "reshade-shaders" in path.lower().split(os.sep) or _SIGN.search(text):
        return True
    return _SCREEN_MACRO.search(text) is not None and not _SCREEN_MACRO_DEFINITION.search(text)


def _include_folders(path: str, files: Files) -> Iterator[str]:
    """ReShade searches the folders that its settings list, which by default are those named `Shaders`."""
    for folder in ancestors(path):
        if os.path.basename(folder).lower() == "shaders":
            yield folder
        settings = read_if_possible(files, os.path.join(folder, "ReShade.ini"))
        if settings and (listed := _SEARCH_PATHS.search(settings.text)):
            yield from (joined(folder, each.strip().rstrip("*")) for each in listed[1].split(",") if each.strip())
            return
