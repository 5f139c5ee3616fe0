"""The plan for a file of Unreal's: a program for each entry that the C++ names, with the macros that it sets."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.project.engines.plan import Plan, Surroundings, choice_in
from hlsl_ls.project.engines.signs import text_with_includes
from hlsl_ls.project.engines.unreal.custom_nodes import custom_node_layers
from hlsl_ls.project.engines.unreal.host import Host, Shader
from hlsl_ls.project.engines.unreal.project import UnrealProject
from hlsl_ls.project.layers import Layer, SwitchSet, defining
from hlsl_ls.source.places import Location, where
from hlsl_ls.source.text import SourceFile


class _Frequency(NamedTuple):
    macro: str
    # None for those of ray tracing, whose entries are marked in the shader.
    stage: Stage | None


_FREQUENCIES: Final = {
    "SF_Pixel": _Frequency("PIXELSHADER", Stage.PIXEL),
    "SF_Vertex": _Frequency("VERTEXSHADER", Stage.VERTEX),
    "SF_Compute": _Frequency("COMPUTESHADER", Stage.COMPUTE),
    "SF_Geometry": _Frequency("GEOMETRYSHADER", Stage.GEOMETRY),
    "SF_Hull": _Frequency("HULLSHADER", Stage.HULL),
    "SF_Domain": _Frequency("DOMAINSHADER", Stage.DOMAIN),
    "SF_Mesh": _Frequency("MESHSHADER", Stage.MESH),
    "SF_Amplification": _Frequency("AMPLIFICATIONSHADER", Stage.AMPLIFICATION),
    "SF_RayGen": _Frequency("RAYGENSHADER", None),
    "SF_RayMiss": _Frequency("RAYMISSSHADER", None),
    "SF_RayHitGroup": _Frequency("RAYHITGROUPSHADER", None),
    "SF_RayCallable": _Frequency("RAYCALLABLESHADER", None),
}
_SIGN_OF_FREQUENCY: Final = {"SF_Compute": "numthreads", "SF_Pixel": "sv_target", "SF_Vertex": "sv_position"}
_CONDITION: Final = re.compile(r"\s*#\s*(?:el)?if")


class _Program(NamedTuple):
    frequency: str
    # Those of the C++ that share its entry.
    shaders: Sequence[Shader] = ()
    # For each macro, its values as `NAME=VALUE`.
    macros: Sequence[SwitchSet] = ()


class UnrealPlan(Plan):
    own_macros = (*(each.macro for each in _FREQUENCIES.values()), "COMPILER_*", "PLATFORM_*", "*_PROFILE")

    def __init__(
        self, file: SourceFile, project: UnrealProject, host: Host, is_read: bool, around: Surroundings
    ) -> None:
        """Until all the C++ `is_read`, any virtual folder may still turn up."""
        self._host = host
        layers = [project.layer]
        layers += (
            Layer(call, fields=(("virtual_folders", ((prefix, real),)),)) for prefix, real, call in host.mappings
        )
        if not is_read:
            layers.append(Layer("the C++ is still being read", fields=(("generated_includes", ("/*",)),)))
        options = around.options_with(layers)
        text = self._text = text_with_includes(file, options, around)
        self._programs = list(self._named_programs(file, options, around))
        if not self._programs:
            self._programs = [_Program(frequency) for frequency in _likely_frequencies(file.text)]
            layers += custom_node_layers(file, text, around.analysis.files)
        buffers = [declared for name, declared in host.buffer_declarations.items() if self._is_used(name, text)]
        self.layers = [*layers, Layer("Unreal's uniform buffers", fields=(("prelude", "\n".join(buffers)),))]
        sets = (each for program in self._programs for each in program.macros if len(each.choices) > 1)
        self.switch_sets = list({each.choices: each for each in sets}.values())

    def _is_used(self, buffer: str, text: str) -> bool:
        used = set(re.findall(rf"\b{buffer}\s*\.\s*(\w+)", text))
        return any(name in used for name in self._members_of(buffer))

    def _members_of(self, buffer: str) -> dict[str, Location]:
        structs = self._host.structs
        members = (structs.members_of(each.struct) or () for each in structs.buffers if each.name == buffer)
        return {name: call.location for each in members for name, call in each}

    def _named_programs(self, file: SourceFile, options: Options, around: Surroundings) -> Iterator[_Program]:
        name = os.path.basename(file.path).lower()
        by_entry: dict[tuple[str, str], list[Shader]] = {}
        for shader in self._host.shaders:
            if shader.frequency in _FREQUENCIES and shader.virtual_path.lower().endswith(f"/{name}"):
                found = around.read_include(shader.virtual_path, shader.location.file.path, options)
                if found and found.path == file.path:
                    by_entry.setdefault((shader.frequency, shader.entry), []).append(shader)
        order = list(_FREQUENCIES)
        for (frequency, _), shaders in sorted(by_entry.items(), key=lambda pair: order.index(pair[0][0])):
            yield _Program(frequency, shaders, self._macros_of(shaders))

    def _macros_of(self, shaders: Sequence[Shader]) -> list[SwitchSet]:
        """Where the shaders of one entry differ in a macro, it is a switch."""
        each_shaders = [
            {
                macro.name: macro
                for macro in self._host.macros(shader)
                if macro.is_certain or self._needs_value(macro.name)
            }
            for shader in shaders
        ]
        sets = []
        for name, first in {name: macro for each in reversed(each_shaders) for name, macro in each.items()}.items():
            choices: list[str] = []
            for macros in each_shaders:
                values = (macros[name].values or [self._guess(name)]) if name in macros else []
                choices += [f"{name}={value}" for value in values] or [""]
            origin = first.location if first.values else f"a guess at what {where(first.location)} sets"
            sets.append(SwitchSet(origin, tuple(dict.fromkeys(choices))))
        return sets

    def _needs_value(self, macro: str) -> bool:
        """One that is only tested is better left a switch that nothing declares, than turned on by a guess."""
        return "#error" in self._text or not all(map(_CONDITION.match, self._lines_with(macro)))

    def _guess(self, macro: str) -> str:
        """1 suits a condition. 4 is valid as the size of a group, an array or a vector, and so is its half."""
        return "1" if any(map(_CONDITION.match, self._lines_with(macro))) else "4"

    def _lines_with(self, macro: str) -> list[str]:
        return re.findall(rf"^.*\b{macro}\b", self._text, re.M) if macro in self._text else []

    def programs(self, chosen: Sequence[str]) -> list[list[Layer]]:
        return [list(self._layers_of(program, chosen)) for program in self._programs]

    def _layers_of(self, program: _Program, chosen: Sequence[str]) -> Iterator[Layer]:
        stage_macros = (f"{each.macro}={int(name == program.frequency)}" for name, each in _FREQUENCIES.items())
        yield defining("Unreal's stage", stage_macros)
        for origin, choices in program.macros:
            if choice := choice_in(choices, chosen):
                yield defining(origin, [choice])
        if program.shaders and (stage := _FREQUENCIES[program.frequency].stage):
            # A permutation may leave the entry out, and the C++ then skips it.
            shader = program.shaders[0]
            yield Layer(shader.location, fields=(("stage", stage), ("entry", shader.entry), ("needs_entry", False)))

    def host_definitions(self, name: str, qualifier: str | None) -> list[Location]:
        if qualifier:
            member = self._members_of(qualifier).get(name)
            return [member] if member else []
        structs = self._host.structs
        found = [buffer.location for buffer in structs.buffers if buffer.name == name]
        for shader in (shader for program in self._programs for shader in program.shaders):
            found += [shader.location] if shader.entry == name else []
            found += (macro.location for macro in self._host.macros(shader) if macro.name == name)
            parameters = structs.members_of(f"{shader.type}::FParameters") or ()
            found += (parameter.call.location for parameter in parameters if parameter.name == name)
        return list(dict.fromkeys(found))


def _likely_frequencies(text: str) -> list[str]:
    """Those whose macros the file tests, and the first that it seems to have an entry of."""
    tested = [name for name, each in _FREQUENCIES.items() if each.macro in text]
    lowered = text.lower()
    seeming = next((name for name, sign in _SIGN_OF_FREQUENCY.items() if sign in lowered), "SF_Pixel")
    return list(dict.fromkeys((seeming, *tested)))
