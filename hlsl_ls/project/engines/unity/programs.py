"""Turns the pragmas of a pass, or of a file of kernels, into compilations."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from hlsl_ls.options.stages import Stage
from hlsl_ls.preprocess.tokens import NAME
from hlsl_ls.project.engines.unity.keywords import Keywords
from hlsl_ls.project.layers import Field, Layer, defining
from hlsl_ls.shaderlab.pragmas import FEATURES, STAGE_OF_PRAGMA, TARGETS, Pragma

_DEFAULT_TARGET: Final = 25
_TARGET_OF_PRAGMA: Final = {"geometry": 40, "hull": 46, "domain": 46, "kernel": 50, "raytracing": 50}
# On Direct3D, FXC compiles the lower targets for model 4.
_FIRST_TARGET_OF_MODEL_5: Final = 45
_MODEL_OF_DXC: Final = (6, 6)
_FIRST_DXC_TARGET: Final = 60
# In order of preference, for a program that is not built for all.
_MACRO_OF_RENDERER: Final = {
    "d3d11": "SHADER_API_D3D11",
    "vulkan": "SHADER_API_VULKAN",
    "metal": "SHADER_API_METAL",
    "glcore": "SHADER_API_GLCORE",
    "gles3": "SHADER_API_GLES3",
}
_MACRO_OF_STAGE: Final = {
    **{name: f"SHADER_STAGE_{name.upper()}" for name in STAGE_OF_PRAGMA},
    "kernel": "SHADER_STAGE_COMPUTE",
    "raytracing": "SHADER_STAGE_RAY_TRACING",
}
_MACRO_OF_INSTANCING_OPTION: Final = {
    "procedural": "UNITY_INSTANCING_PROCEDURAL_FUNC",
    "maxcount": "UNITY_MAX_INSTANCE_COUNT",
    "forcemaxcount": "UNITY_FORCE_MAX_INSTANCE_COUNT",
    "assumeuniformscaling": "UNITY_ASSUME_UNIFORM_SCALING",
    "nomatrices": "UNITY_DONT_INSTANCE_OBJECT_MATRICES",
    "renderinglayer": "UNITY_USE_RENDERINGLAYER_ARRAY",
}
_AVAILABLE: Final = "\n".join(
    f"#define SHADER_AVAILABLE_{name.upper()} 1"
    for name, feature in FEATURES.items()
    if not feature.needs_dxc and "fetch" not in name
)
_FIRST_WITH_KEYWORDS_IN_IF: Final = (2021, 3)
_HLSL_VERSION: Final = ("language_version", 2018)

# Without these, HLSLSupport.cginc falls back on Direct3D 9's semantics.
_MACROS_IN_CG: Final = ("SV_Target=SV_Target", "SV_Depth=SV_Depth")
# Unity rewrites these when it imports a shader.
_UPGRADED_NAMES: Final = ("_Object2World=unity_ObjectToWorld", "_World2Object=unity_WorldToObject")
_CG_LAYER: Final = defining(
    "CGPROGRAM",
    (*_MACROS_IN_CG, *_UPGRADED_NAMES),
    ("is_cg_program", True),
    ("forced_includes", ("HLSLSupport.cginc", "UnityShaderVariables.cginc")),
)
# What the code that Unity generates around a surface function provides.
_INCLUDED_IN_SURFACE: Final = ("UnityCG.cginc", "Lighting.cginc", "UnityPBSLighting.cginc")
_MACROS_IN_SURFACE: Final = (
    "INTERNAL_DATA=",
    "WorldReflectionVector(data,normal)=data.worldRefl",
    "WorldNormalVector(data,normal)=normal",
)


class Program(NamedTuple):
    """One run of the compiler. `stage` is the name of a pragma, such as "fragment", "kernel" or "raytracing"."""

    stage: str | None
    # The pragmas that name its entries.
    entries: tuple[Pragma, ...] = ()


class Setting(NamedTuple):
    """What the file says about a snippet, beside its pragmas."""

    layers: Sequence[Layer] = ()
    is_cg: bool = False
    # For when no pragma gives one.
    stage: str | None = None
    # "dxc" overrides the pragmas, and "default" leaves the choice open.
    compiler: str | None = None


class Needs(NamedTuple):
    """What a program asks of the compiler."""

    target: int
    # The pragma that asks for DXC.
    dxc: Pragma | None
    native_16_bit: bool


class Snippet:
    """A program block with the include blocks before it, or a whole file. It is compiled once for each stage."""

    def __init__(
        self, pragmas: Sequence[Pragma], keywords: Keywords, release: tuple[int, int], setting: Setting
    ) -> None:
        self.pragmas = pragmas
        self.keywords = keywords
        self._by_name: dict[str, list[Pragma]] = {}
        for pragma in pragmas:
            if pragma.words or pragma.name in ("use_dxc", "never_use_dxc"):
                self._by_name.setdefault(pragma.name, []).append(pragma)
        self._layers = [*([_CG_LAYER] if setting.is_cg else ()), *setting.layers]
        self._release = release
        self._compiler = setting.compiler
        self.programs = list(self._programs()) or [Program("raytracing" if self.named("raytracing") else setting.stage)]

    def named(self, name: str) -> list[Pragma]:
        return self._by_name.get(name, [])

    def _programs(self) -> Iterator[Program]:
        # Unity writes a surface shader's entries itself, whatever other pragmas name.
        if self.named("surface"):
            return
        # The fragment stage comes first: it has most of the code, and a header is seen from the first program.
        for stage in reversed(STAGE_OF_PRAGMA):
            for pragma in self.named(stage)[-1:]:
                yield Program(stage, (pragma,))
        # Kernels that are given the same macros can be checked together.
        kernels: dict[tuple[str, ...], list[Pragma]] = {}
        for pragma in self.named("kernel"):
            kernels.setdefault(pragma.words[1:], []).append(pragma)
        yield from (Program("kernel", tuple(group)) for group in kernels.values())

    def layers(self, program: Program, chosen: Sequence[str]) -> list[Layer]:
        switched_on = self.keywords.switched_on(chosen)
        needs = self._needs(program, {keyword: self.pragmas[each.origin] for keyword, each in switched_on})
        # The suffix of a set means nothing to a kernel.
        has_all = program.stage in (None, "kernel")
        keywords = {
            keyword: self.pragmas[each.origin].location
            for keyword, each in switched_on
            if has_all or each.stage in (None, program.stage)
        }
        macros = [_MACRO_OF_RENDERER[self._renderer()], f"SHADER_TARGET={needs.target}"]
        macros += [_MACRO_OF_STAGE[program.stage]] if program.stage else []
        for option, macro in _MACRO_OF_INSTANCING_OPTION.items():
            if value := self.keywords.instancing_options.get(option):
                macros.append(f"{macro}={value}")
        return [
            self._compiler_layer(program, needs),
            defining("Unity program", macros, ("prelude", self._prelude(keywords))),
            *(defining(location, [keyword]) for keyword, location in keywords.items()),
            *self._layers,
            *self._entry_layers(program),
        ]

    def _needs(self, program: Program, keywords: Mapping[str, Pragma]) -> Needs:
        """`keywords` are those that are on, each with its pragma."""
        asking_for_dxc = [*self.named("use_dxc"), *self.named("raytracing")]
        asking_for_dxc += (pragma for name, pragma in keywords.items() if name.startswith("UNITY_DEVICE_SUPPORTS_"))
        native_16_bit = "UNITY_DEVICE_SUPPORTS_NATIVE_16BIT" in keywords
        stated = []
        for pragma in self.named("target"):
            for target in filter(None, map(TARGETS.get, _words_in_force(pragma, keywords))):
                stated.append(target)
                if target >= _FIRST_DXC_TARGET:
                    asking_for_dxc.append(pragma)
        implied = [target for name, target in _TARGET_OF_PRAGMA.items() if name == program.stage or self.named(name)]
        for pragma in self.named("require"):
            words = [word.lower() for word in _words_in_force(pragma, keywords)]
            features = [FEATURES[word] for word in words if word in FEATURES]
            implied += (feature.target for feature in features)
            native_16_bit |= "native16bit" in words
            if any(feature.needs_dxc for feature in features):
                asking_for_dxc.append(pragma)
        if any(not pragma.words or self._renderer() in pragma.words for pragma in self.named("never_use_dxc")):
            asking_for_dxc.clear()
        return Needs(max([*(stated or [_DEFAULT_TARGET]), *implied]), next(iter(asking_for_dxc), None), native_16_bit)

    def _compiler_layer(self, program: Program, needs: Needs) -> Layer:
        if self._compiler == "default":
            return Layer("Unity's version of HLSL", fields=(_HLSL_VERSION,))
        if needs.dxc or self._compiler == "dxc" or program.stage == "raytracing":
            origin = needs.dxc.location if needs.dxc else "Unity compiles this with DXC"
            fields: list[Field] = [_HLSL_VERSION, ("compiler", "dxc"), ("shader_model", _MODEL_OF_DXC)]
            if needs.native_16_bit:
                fields.append(("native_16_bit", True))
            return defining(origin, ["UNITY_COMPILER_DXC"], *fields)
        model = (4, 0) if needs.target < _FIRST_TARGET_OF_MODEL_5 and program.entries else (5, 0)
        return Layer(
            "Unity compiles with FXC, without '#pragma use_dxc'", fields=(("compiler", "fxc"), ("shader_model", model))
        )

    def _renderer(self) -> str:
        only = [word for pragma in self.named("only_renderers") for word in pragma.words]
        excluded = [word for pragma in self.named("exclude_renderers") for word in pragma.words]
        allowed = (name for name in _MACRO_OF_RENDERER if (name in only or not only) and name not in excluded)
        return next(allowed, "d3d11")

    def _prelude(self, switched_on: Collection[str]) -> str:
        """A keyword that is off is no macro, but an `if` can still test it."""
        keywords = self.keywords
        lines = [_AVAILABLE, *(f"#define {keyword}_KEYWORD_DECLARED 1" for keyword in keywords.declared)]
        if self._release >= _FIRST_WITH_KEYWORDS_IN_IF:
            off = (name for name in keywords.declared if name not in switched_on and name not in keywords.uniforms)
            # The user may have defined it.
            lines += (f"#ifndef {name}\nstatic const bool {name} = false;\n#endif" for name in off)
        if keywords.uniforms:
            members = "".join(f"#ifndef {name}\nint {name};\n#endif\n" for name in keywords.uniforms)
            lines.append(f"cbuffer UnityDynamicKeywords {{\n{members}}}")
        return "\n".join(lines)

    def _entry_layers(self, program: Program) -> Iterator[Layer]:
        for pragma in self.named("surface")[-1:]:
            yield defining(pragma.location, _MACROS_IN_SURFACE, ("forced_includes", _INCLUDED_IN_SURFACE))
        for pragma in program.entries:
            name = pragma.words[0]
            if pragma.name == "kernel":
                macros = filter(NAME.match, pragma.words[1:])
                yield defining(pragma.location, macros, ("entry_hints", ((name, Stage.COMPUTE),)))
            else:
                # A missing entry is reported at its pragma.
                fields = (("stage", STAGE_OF_PRAGMA[pragma.name]), ("entry", name), ("needs_entry", False))
                yield Layer(pragma.location, fields=fields)


def _words_in_force(pragma: Pragma, keywords: Collection[str]) -> Sequence[str]:
    """`#pragma target 4.5 A` and `#pragma require compute : A` count only while one of their keywords is on."""
    words = pragma.words
    if pragma.name == "target":
        asked, conditions = words[:1], words[1:]
    elif ":" in words:
        asked, conditions = words[: words.index(":")], words[words.index(":") + 1 :]
    else:
        return words
    return asked if not conditions or any(keyword in keywords for keyword in conditions) else ()
