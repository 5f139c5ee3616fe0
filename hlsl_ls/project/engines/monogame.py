"""MonoGame: its effect compiler builds a file once for each platform, with that platform's macros."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import Final, NamedTuple

from hlsl_ls.diagnostics.declarations import EFFECT_SYNTAX
from hlsl_ls.project.engines.plan import Plan, choice_in
from hlsl_ls.project.layers import Layer, SwitchSet, defining
from hlsl_ls.project.paths import ancestors, entries
from hlsl_ls.project.reading import read_if_possible
from hlsl_ls.source.files import Files
from hlsl_ls.source.text import SourceFile


class _Profile(NamedTuple):
    macros: tuple[str, ...]
    compiler: str


# By the names that `mgfxc /Profile:` takes.
_PROFILES: Final = {
    "DirectX_11": _Profile(("HLSL=1", "SM4=1"), "fxc"),
    "OpenGL": _Profile(("GLSL=1", "OPENGL=1"), "fxc"),
    "DirectX_12": _Profile(("HLSL=1", "SM6=1"), "dxc"),
    "Vulkan": _Profile(("SM6=1", "VULKAN=1"), "dxc"),
}
_OPENGL_PLATFORMS: Final = ("desktopgl", "android", "ios", "macosx", "raspberrypi", "web")
_TEST_OF_PLATFORM: Final = re.compile(r"#[ \t]*(?:el)?if[^\r\n]*?\b(?:OPENGL|SM4|MGFX)\b")
_TEST_OF_MODEL_6: Final = re.compile(r"#[ \t]*(?:el)?if[^\r\n]*?\b(?:SM6|VULKAN)\b")
_PLATFORM: Final = re.compile(r"^/platform:(\w+)", re.M | re.I)
_DEEPEST_IN_CONTENT: Final = 4


class _MonoGamePlan(Plan):
    own_macros = ("MGFX", *(macro.partition("=")[0] for profile in _PROFILES.values() for macro in profile.macros))

    def __init__(self, profiles: list[str]) -> None:
        self.switch_sets = [SwitchSet("MonoGame's platforms", tuple(profiles))]

    def programs(self, chosen: Sequence[str]) -> list[list[Layer]]:
        name = choice_in(self.switch_sets[0].choices, chosen)
        macros, compiler = _PROFILES[name]
        # It takes the techniques out before DXC could warn of them.
        fields = (("compiler", compiler), ("severities", ((EFFECT_SYNTAX.code, "off"),) if compiler == "dxc" else ()))
        return [[defining(f"MonoGame for {name}", ("MGFX=1", *macros), *fields)]]


def plan(file: SourceFile, text: str, files: Files) -> Plan | None:
    """`text` is that of the file and its includes."""
    content = _content_project(file.path, files)
    if content is None and not _TEST_OF_PLATFORM.search(text):
        return None
    # An effect that does not ask for model 6 was not written for the profiles that need it.
    has_model_6 = _TEST_OF_MODEL_6.search(text)
    profiles = [name for name, profile in _PROFILES.items() if profile.compiler == "fxc" or has_model_6]
    platform = _PLATFORM.search(content.text) if content else None
    if platform and platform[1].lower() in _OPENGL_PLATFORMS:
        profiles.sort(key=lambda name: name != "OpenGL")
    return _MonoGamePlan(profiles)


def _content_project(path: str, files: Files) -> SourceFile | None:
    folders = islice(ancestors(path), _DEEPEST_IN_CONTENT)
    found = (entry.path for folder in folders for entry in entries(folder) if entry.name.endswith(".mgcb"))
    project = next(found, None)
    return read_if_possible(files, project) if project else None
