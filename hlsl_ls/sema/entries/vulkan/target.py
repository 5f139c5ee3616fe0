"""What `-fspv-target-env` and `-fspv-extension` leave out."""

from __future__ import annotations

from hlsl_ls.options.options import Options
from hlsl_ls.options.vulkan import SPIRV_VERSIONS, is_named


def lacks_version(version: tuple[int, int], options: Options) -> bool:
    """False where no target was given, since the flags are then our guess and the build's are not known."""
    return options.stage is not None and SPIRV_VERSIONS[options.vulkan_environment] < version


def lacks_extension(name: str, options: Options) -> bool:
    """Whether `-fspv-extension` lists the extensions to use, and this is not among them."""
    return bool(options.spirv_extensions) and not is_named(name, options.spirv_extensions)
