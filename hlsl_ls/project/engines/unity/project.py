"""What Unity gives every shader of a project: packages, built-in includes and macros."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Final

from hlsl_ls.project.engines.unity.known_names import BUILT_IN_INCLUDES, KNOWN_NAMES
from hlsl_ls.project.engines.unity.roots import UnityRoot, read_object
from hlsl_ls.project.layers import defining
from hlsl_ls.project.paths import subfolders
from hlsl_ls.source.files import Files
from hlsl_ls.source.paths import joined

_BUILT_IN_STAND_IN: Final = os.path.join(os.path.dirname(__file__), "stand_in_built_in.hlsli")
_PIPELINE_STAND_IN: Final = os.path.join(os.path.dirname(__file__), "stand_in_pipeline.hlsli")
_HUB_DATA_FOLDERS: Final = (
    "C:/Program Files/Unity/Hub/Editor/{}/Editor/Data",
    "/Applications/Unity/Hub/Editor/{}/Unity.app/Contents",
    "~/Unity/Hub/Editor/{}/Editor/Data",
)
_INCLUDES_IN_DATA: Final = ("Resources/CGIncludes", "CGIncludes")
# A desktop build, at the highest graphics tier.
_MACROS: Final = (
    *("SHADER_API_DESKTOP", "UNITY_PBS_USE_BRDF1", "UNITY_ENABLE_REFLECTION_BUFFERS"),
    *("UNITY_SPECCUBE_BOX_PROJECTION", "UNITY_SPECCUBE_BLENDING", "UNITY_ENABLE_DETAIL_NORMALMAP"),
)


class UnityProject:
    def __init__(self, files: Files, root: UnityRoot) -> None:
        self.folder = root.folder
        major, minor, patch = (int(part or 0) for part in re.findall(r"(?:^|\.)(\d*)", root.version))
        self.release = (major, minor)
        # The folder of each, by its name.
        self.packages = dict(_packages(files, root.folder))
        # 2022.3.15f1 is 202239, and 6000.1.2f1 is 60010002.
        number = f"{major + minor}{patch:04}" if major >= 6000 else f"{major}{minor}{min(patch, 9)}"
        editor_folders = _editor_include_folders(root.version)
        # Until Unity has opened the project, its registry packages are not on disk.
        has_cache = bool(subfolders(os.path.join(root.folder, "Library", "PackageCache")))
        absent = (*(() if editor_folders else BUILT_IN_INCLUDES), *(() if has_cache else ("Packages/com.unity.*",)))
        install = f"install Unity {root.version} with Unity Hub, or add an editor's CGIncludes to the include folders"
        remedies = (
            ("Packages/*", "open the project in Unity once with this package, which fills Library/PackageCache"),
            ("*", install),
        )
        stand_ins = (("Packages/com.unity.*", _PIPELINE_STAND_IN), ("*.cginc", _BUILT_IN_STAND_IN))
        mappings = (
            ("Assets", os.path.join(root.folder, "Assets")),
            *((f"Packages/{name}", folder) for name, folder in self.packages.items()),
        )
        fields = (
            ("engine", "unity"),
            ("include_folders", editor_folders),
            ("virtual_folders", mappings),
            ("generated_includes", absent),
            ("include_remedies", remedies),
            ("include_stand_ins", stand_ins),
            ("engine_names", KNOWN_NAMES),
        )
        self.layer = defining("Unity project", [f"UNITY_VERSION={number}", *_MACROS], *fields)

    def shader_folders(self) -> list[str]:
        """Those in which Unity finds shaders."""
        assets = os.path.join(self.folder, "Assets")
        return list(dict.fromkeys((*([assets] if os.path.isdir(assets) else ()), *self.packages.values())))


def _editor_include_folders(version: str) -> tuple[str, ...]:
    data_folders = (os.path.expanduser(folder.format(version)) for folder in _HUB_DATA_FOLDERS)
    folders = (joined(data, inner) for data in data_folders for inner in _INCLUDES_IN_DATA)
    return tuple(folder for folder in folders if os.path.isabs(folder) and os.path.isdir(folder))


def _packages(files: Files, project: str) -> Iterator[tuple[str, str]]:
    """Embedded packages hide local ones, which hide cached ones."""
    embedded = os.path.join(project, "Packages")
    dependencies = read_object(files, os.path.join(embedded, "manifest.json")).get("dependencies")
    sources = map(str, dependencies.values()) if isinstance(dependencies, dict) else ()
    local = [joined(embedded, source.removeprefix("file:")) for source in sources if source.startswith("file:")]
    cached = subfolders(os.path.join(project, "Library", "PackageCache"))
    names = set()
    for folder in (project, *subfolders(embedded), *local, *cached):
        name = read_object(files, os.path.join(folder, "package.json")).get("name")
        name = str(name or ("" if folder == project else os.path.basename(folder).partition("@")[0]))
        if name and name not in names:
            names.add(name)
            yield name, folder
