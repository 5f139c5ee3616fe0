"""The version of SPIR-V and the extensions that a module may use."""

from __future__ import annotations

from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.diagnostics.spirv import NOT_IN_SPIRV
from hlsl_ls.options.options import Options
from hlsl_ls.options.vulkan import SPIRV_VERSIONS, is_named
from hlsl_ls.shader.errors import ShaderError, Unsupported
from hlsl_ls.source.places import Place

# A shader that is not compiled with -spirv has chosen no environment, so it gets one that has all its features.
_ENVIRONMENT_ON_REQUEST = "vulkan1.3"
# These replace another way of doing the same, so they are used only where -fspv-extension names them.
_ONLY_BY_NAME = ("SPV_NV_ray_tracing", "SPV_NV_compute_shader_derivatives", "SPV_EXT_demote_to_helper_invocation")


class Target:
    def __init__(self, options: Options, needed: str = "vulkan1.0", is_excerpt: bool = False) -> None:
        """Where the flags are only our guess, the environment is raised to the one that is `needed`.

        An excerpt is a function without its callers, whose arguments may yet be constants.
        """
        self.is_requested = options.spirv
        self._is_excerpt = is_excerpt
        if not options.spirv:
            options = options._replace(spirv=True, vulkan_environment=_ENVIRONMENT_ON_REQUEST)
        elif options.stage is None:
            options = options._replace(
                vulkan_environment=max(options.vulkan_environment, needed, key=SPIRV_VERSIONS.__getitem__)
            )
        self.options = options
        self.version = SPIRV_VERSIONS[options.vulkan_environment]

    def allows(self, extension: str) -> bool:
        named = self.options.spirv_extensions
        if named:
            return is_named(extension, named)
        if extension == "SPV_EXT_mesh_shader":
            return self.version >= (1, 4)
        return extension not in _ONLY_BY_NAME

    @property
    def demotes(self) -> bool:
        """Whether a discarded pixel can go on as a helper."""
        return self.version >= (1, 6) or self.allows("SPV_EXT_demote_to_helper_invocation")

    @property
    def has_nvidia_rays(self) -> bool:
        return self.allows("SPV_NV_ray_tracing")

    @property
    def has_nvidia_meshes(self) -> bool:
        return not self.allows("SPV_EXT_mesh_shader")

    @property
    def is_validated(self) -> bool:
        """Whether DXC would put this module through the validator."""
        return self.is_requested and not self._is_excerpt and "-Vd" not in self.options.switches

    def refusal(self, construct: str, place: Place | None) -> Exception:
        """For what DXC rejects under -spirv. In a shader that is not meant for Vulkan it is no mistake."""
        if self.is_validated:
            return ShaderError(Diagnostic(NOT_IN_SPIRV, place, f"there is no SPIR-V for {construct}"))
        return Unsupported(f"{construct} to SPIR-V, and nor can DXC", place)
