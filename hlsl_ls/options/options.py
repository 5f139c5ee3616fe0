"""Everything that decides how one file is compiled."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from hlsl_ls.options.profiles import FIRST_DXIL_MODEL, Profile
from hlsl_ls.options.profiles import NEWEST_SHADER_MODEL as NEWEST_SHADER_MODEL
from hlsl_ls.options.stages import Stage
from hlsl_ls.options.vulkan import BindingShift, BoundRegister, DescriptorSlot

HLSL_202X: Final = 2029

# "default" is DXC, with a warning where Clang is stricter.
Compiler = Literal["default", "dxc", "clang", "fxc", "reshade"]
_NEWEST_LEGACY_MODELS: Final = {"fxc": (5, 1), "reshade": (5, 0)}
# Those that have no model 6.
LEGACY_COMPILERS: Final = tuple(_NEWEST_LEGACY_MODELS)


class Options(NamedTuple):
    """Immutable and hashable; change one with `_replace`. Paths are absolute."""

    # None: nobody said, so entries and their stages are inferred, with the hints below.
    stage: Stage | None = None
    # Under 6 only for FXC and ReShade, once the options are `settled`.
    shader_model: tuple[int, int] = NEWEST_SHADER_MODEL
    # What -T said.
    target: Profile | None = None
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
    # An engine that compiles in a way of its own, and whether this is Unity's CGPROGRAM and not its HLSLPROGRAM.
    engine: Literal["unity", "unreal"] | None = None
    is_cg_program: bool = False
    # Whether `__VA_OPT__` works, as in engines that preprocess before they compile.
    va_opt: bool = False
    all_resources_bound: bool = False
    auto_binding_space: int | None = None
    denorm: Literal["any", "ftz", "preserve"] = "any"
    payload_qualifiers: bool | None = None
    root_signature_macro: str | None = None
    # -force-rootsig-ver.
    root_signature_version: tuple[int, int] | None = None
    # Each value of -exports as it was written, such as "main;Shade,Alias=ShadeImpl".
    exports: tuple[str, ...] = ()
    export_shaders_only: bool = False
    default_linkage: Literal["internal", "external"] | None = None
    # Resources that nothing uses keep their registers, as in FXC.
    legacy_resource_reservation: bool = False
    # A table of registers in CSV: the name of a macro that holds it, or the path of a file.
    binding_table_macro: str | None = None
    binding_table_file: str | None = None
    # (0, 0) is no validation.
    validator_version: tuple[int, int] | None = None
    finite_math_only: bool = False
    # The remaining flags that change verdicts or code: those of `flag_table.SWITCHES`, such as "-Gis".
    # The profile lib_6_x adds "-offline".
    switches: frozenset[str] = frozenset()
    # (name, replacement); the name may have parameters, and None undefines it.
    defines: tuple[tuple[str, str | None], ...] = ()
    include_folders: tuple[str, ...] = ()
    # (prefix, folder), matched by whole path components, with or without a leading slash.
    virtual_folders: tuple[tuple[str, str], ...] = ()
    # Read before the file itself.
    forced_includes: tuple[str, ...] = ()
    # Read after it, for an engine that pastes the file into code of its own.
    trailing_includes: tuple[str, ...] = ()
    # Globs of include names that a build generates: one that is missing is no error, though it mutes unknown names.
    generated_includes: tuple[str, ...] = ()
    # (glob of a generated include's name, path of a header of ours to read if it is missing). The first match wins.
    include_stand_ins: tuple[tuple[str, str], ...] = ()
    # (glob of a missing include's name, a sentence on how to get the file). The first match wins.
    include_remedies: tuple[tuple[str, str], ...] = ()
    # Names and globs of what an engine's missing includes may well declare. Those are never taken for typos.
    engine_names: tuple[str, ...] = ()
    # HLSL that is read before all else, after the macros are defined.
    prelude: str = ""
    # If not None, only these (start, end) ranges of the file are HLSL, read in this order.
    regions: tuple[tuple[int, int], ...] | None = None
    # What follows each -W, in order: "no-conversion", "error=unused-value", "all".
    warning_flags: tuple[str, ...] = ()
    warnings_as_errors: bool = False
    # Whether `// hlsl-ls: ignore[code]` counts.
    reads_comments: bool = True
    # (code, "error" | "warning" | "hint" | "off")
    severities: tuple[tuple[str, str], ...] = ()

    # The other flags of -spirv. `flag_table` has the flag of each.
    binding_shifts: tuple[BindingShift, ...] = ()
    auto_shift_bindings: bool = False
    bound_registers: tuple[BoundRegister, ...] = ()
    globals_slot: DescriptorSlot | None = None
    resource_heap_slot: DescriptorSlot | None = None
    sampler_heap_slot: DescriptorSlot | None = None
    counter_heap_slot: DescriptorSlot | None = None
    invert_y: bool = False
    dx_position_w: bool = False
    nonzero_base_instance: bool = False
    nonzero_base_vertex: bool = False
    stage_io_order: Literal["decl", "alpha"] = "decl"
    # The only ones allowed, if there are any. "KHR" stands for all of that vendor's.
    spirv_extensions: tuple[str, ...] = ()
    spirv_entry_name: str | None = None
    spirv_reflect: bool = False
    flatten_resource_arrays: bool = False
    preserve_bindings: bool = False
    preserve_interface: bool = False
    legacy_buffer_matrix_order: bool = False
    maximal_reconvergence: bool = False
    vulkan_memory_model: bool = False
    unknown_image_format: bool = False
    # Heaps are SPV_EXT_descriptor_heap's, and not emulated by arrays.
    descriptor_heap: bool = False

    @property
    def profile(self) -> str | None:
        target = self.target
        if target and target.stage is self.stage and (target.model == self.shader_model or target.is_root_signature):
            return target.text
        return self.stage and f"{self.stage.prefix}_{self.shader_model[0]}_{self.shader_model[1]}"

    @property
    def feature_level(self) -> tuple[int, int] | None:
        """(9, 1) under FXC's `*_level_9_1`."""
        return self.target.feature_level if self.target and self.shader_model < FIRST_DXIL_MODEL else None

    @property
    def targets_vulkan(self) -> bool:
        """Under `-spirv`, whether Vulkan's rules apply on top of SPIR-V's own."""
        return self.vulkan_environment != "universal1.5"

    def settled(self) -> Options:
        """With a compiler and a model that suit each other: an old profile means FXC, and DXC promotes one to 6.0."""
        legacy_model = self.target.model if self.target and self.target.is_legacy else None
        if self.compiler in ("dxc", "clang") or (self.compiler == "default" and self.spirv):
            return self._replace(shader_model=max(self.shader_model, FIRST_DXIL_MODEL))
        if self.compiler == "default":
            model = legacy_model or self.shader_model
            return self._replace(compiler="fxc", shader_model=model) if model < FIRST_DXIL_MODEL else self
        if legacy_model:
            return self._replace(shader_model=legacy_model)
        return self._replace(shader_model=min(self.shader_model, _NEWEST_LEGACY_MODELS[self.compiler]))

    def _target_for_pieces(self) -> Profile | None:
        """Sema may ask for the feature level, and whether this is an effect."""
        if self.target is None or self.target.is_effect:
            return self.target
        return Profile("", None, self.target.model, self.feature_level) if self.feature_level else None

    def for_pieces(self) -> Options:
        """Only what may change the meaning of a declaration or body, so that shaders can share that work."""
        return Options(
            # Sema may ask whether this is a library, but no more: the stage belongs to the entry.
            stage=self.stage if self.stage in (None, Stage.LIBRARY) else Stage.COMPUTE,
            shader_model=self.shader_model,
            target=self._target_for_pieces(),
            language_version=self.language_version,
            native_16_bit=self.native_16_bit,
            row_major=self.row_major,
            spirv=self.spirv,
            vulkan_layout=self.vulkan_layout,
            vulkan_environment=self.vulkan_environment,
            spirv_extensions=self.spirv_extensions,
            compiler=self.compiler,
            engine=self.engine,
            is_cg_program=self.is_cg_program,
            payload_qualifiers=self.payload_qualifiers,
            switches=self.switches,
        )
