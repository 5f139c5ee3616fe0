"""Everything that decides how one file is compiled."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from hlsl_ls.options.stages import Stage

NEWEST_SHADER_MODEL: Final = (6, 9)
HLSL_202X: Final = 2029

Compiler = Literal["default", "dxc", "clang"]


class Options(NamedTuple):
    """Immutable and hashable; change one with `_replace`. Paths are absolute."""

    # None: nobody said, so entries and their stages are inferred, with the hints below.
    stage: Stage | None = None
    shader_model: tuple[int, int] = NEWEST_SHADER_MODEL
    # None: a library, a Clang triple with no entry name, or inferred. `-T` alone gives "main".
    entry: str | None = None
    # Entries that a pragma or a build file names, and the stage that the file's name suggests.
    entry_hints: tuple[tuple[str, Stage], ...] = ()
    stage_hint: Stage | None = None
    # False: an entry that is named but not defined is no error, as in a header seen alone.
    needs_entry: bool = True
    language_version: int = 2021
    native_16_bit: bool = False
    row_major: bool = False
    spirv: bool = False
    vulkan_layout: Literal["default", "dx", "gl", "scalar"] = "default"
    vulkan_environment: str = "vulkan1.0"
    # A Clang triple sets "clang".
    compiler: Compiler = "default"
    all_resources_bound: bool = False
    auto_binding_space: int | None = None
    denorm: Literal["any", "ftz", "preserve"] = "any"
    payload_qualifiers: bool | None = None
    root_signature_macro: str | None = None
    # The remaining flags that change verdicts or code, in the spelling of `flags.SWITCHES`, such as "-Gis".
    # The profile lib_6_x adds "-offline".
    switches: frozenset[str] = frozenset()
    # (name, replacement); the name may have parameters, and None undefines it.
    defines: tuple[tuple[str, str | None], ...] = ()
    include_folders: tuple[str, ...] = ()
    # (prefix, folder), matched by whole path components, with or without a leading slash.
    virtual_folders: tuple[tuple[str, str], ...] = ()
    # Read before the file itself.
    forced_includes: tuple[str, ...] = ()
    # Globs of include names that a build generates: one that is missing is no error, though it mutes unknown names.
    generated_includes: tuple[str, ...] = ()
    # If not None, only these (start, end) ranges of the file are HLSL, read in this order.
    regions: tuple[tuple[int, int], ...] | None = None
    # What follows each -W, in order: "no-conversion", "error=unused-value", "all".
    warning_flags: tuple[str, ...] = ()
    warnings_as_errors: bool = False
    # Whether `// hlsl-ls: ignore[code]` counts.
    reads_comments: bool = True
    # (code, "error" | "warning" | "hint" | "off")
    severities: tuple[tuple[str, str], ...] = ()

    @property
    def profile(self) -> str | None:
        return self.stage and f"{self.stage.prefix}_{self.shader_model[0]}_{self.shader_model[1]}"

    def for_pieces(self) -> Options:
        """Only what may change the meaning of a declaration or body, so that shaders can share that work."""
        return Options(
            # Sema may ask whether this is a library, but no more: the stage belongs to the entry.
            stage=self.stage if self.stage in (None, Stage.LIBRARY) else Stage.COMPUTE,
            shader_model=self.shader_model,
            language_version=self.language_version,
            native_16_bit=self.native_16_bit,
            row_major=self.row_major,
            spirv=self.spirv,
            vulkan_layout=self.vulkan_layout,
            vulkan_environment=self.vulkan_environment,
            compiler=self.compiler,
            payload_qualifiers=self.payload_qualifiers,
            switches=self.switches,
        )
