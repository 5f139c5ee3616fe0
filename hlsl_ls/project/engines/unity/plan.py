"""The plan for a file of Unity's: a program for each stage of each pass, or for each group of kernels."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from hlsl_ls.analysis.reports import located
from hlsl_ls.analysis.unit import Unit
from hlsl_ls.diagnostics.rule import Diagnostic, Report
from hlsl_ls.diagnostics.unity import UNITY_PRAGMA
from hlsl_ls.project.engines.plan import PassEntry, Plan, Surroundings
from hlsl_ls.project.engines.unity.batcher import check_batching
from hlsl_ls.project.engines.unity.catalog import ShaderCatalog, links_of
from hlsl_ls.project.engines.unity.functions import check_functions
from hlsl_ls.project.engines.unity.programs import Program, Setting, Snippet
from hlsl_ls.project.engines.unity.project import UnityProject
from hlsl_ls.project.engines.unity.reading import PragmaMemory, PragmaReader, ProgramPragmas
from hlsl_ls.project.engines.unity.shader_graph import custom_function_layer
from hlsl_ls.project.layers import Layer, SwitchSet, defining
from hlsl_ls.shaderlab.blocks import Block, compilations, is_shaderlab
from hlsl_ls.shaderlab.checks import check_document
from hlsl_ls.shaderlab.document import Document
from hlsl_ls.shaderlab.pragma_checks import check_pragma
from hlsl_ls.shaderlab.pragmas import KEYWORD_SET, STAGE_OF_PRAGMA, functions_of
from hlsl_ls.source.places import Location
from hlsl_ls.source.text import SourceFile

# Before this, Unity read a pragma whatever `#if` it stood in.
_FIRST_WITH_CONDITIONAL_PRAGMAS: Final = (2020, 2)
_SIGN_OF_CG: Final = re.compile(r"\bfixed[234]?\s+\w|\.cginc\b")
_STAGE_OF_SUFFIX: Final = {"compute": "kernel", "raytrace": "raytracing"}


class _Part(NamedTuple):
    snippet: Snippet
    pragmas: ProgramPragmas
    # None if the whole file is HLSL.
    block: Block | None


class UnityPlan(Plan):
    own_macros = (
        *("SHADER_API_*", "SHADER_STAGE_*", "SHADER_TARGET*", "SHADER_AVAILABLE_*", "*_KEYWORD_DECLARED"),
        *("UNITY_COMPILER_*", "UNITY_PLATFORM_*", "UNITY_PASS_*", "UNITY_VERSION"),
    )

    def __init__(
        self,
        file: SourceFile,
        project: UnityProject,
        catalog: ShaderCatalog,
        memory: PragmaMemory,
        around: Surroundings,
    ) -> None:
        self._file = file
        self._project = project
        self._catalog = catalog
        self._memory = memory
        self._around = around
        self.layers = [project.layer]
        options = around.options_with([*self.layers, defining("Unity project", ["SHADER_API_D3D11"])])
        has_new_target = options.target is not None and not options.target.is_legacy
        self._stated_compiler = "dxc" if options.compiler in ("dxc", "clang") or has_new_target else None
        self._reader = PragmaReader(memory, options, around)
        self.document = Document(file) if is_shaderlab(file.path) else None
        if self.document is None:
            self._parts = [self._whole_file()]
        else:
            self._parts = [self._pass(self.document, blocks) for blocks in compilations(self.document.blocks)]
        sets: dict[tuple[str, ...], SwitchSet] = {}
        for snippet, _, _ in self._parts:
            for origin, choices, _ in snippet.keywords.sets:
                if len(choices) > 1 and choices not in sets:
                    sets[choices] = SwitchSet(snippet.pragmas[origin].location, choices)
        self.switch_sets = list(sets.values())

    def _part(self, regions: Sequence[tuple[int, int]], setting: Setting, block: Block | None = None) -> _Part:
        release = self._project.release
        pragmas = self._reader.read(self._file, regions, release >= _FIRST_WITH_CONDITIONAL_PRAGMAS)
        return _Part(Snippet(pragmas.active, self._memory.keywords(pragmas.active), release, setting), pragmas, block)

    def _whole_file(self) -> _Part:
        text, suffix = self._file.text, self._file.path.lower().rpartition(".")[2]
        if suffix in _STAGE_OF_SUFFIX:
            setting = Setting(stage=_STAGE_OF_SUFFIX[suffix], compiler=self._stated_compiler)
        elif graph := custom_function_layer(text, self._project):
            setting = Setting([graph], compiler=self._stated_compiler)
        else:
            # A header that nothing includes may be meant for either compiler.
            is_cg = suffix == "cginc" or _SIGN_OF_CG.search(text) is not None
            setting = Setting(is_cg=is_cg, compiler=self._stated_compiler or "default")
        return self._part([(0, len(text))], setting)

    def _pass(self, document: Document, blocks: Sequence[Block]) -> _Part:
        block, regions = blocks[-1], tuple(each.code for each in blocks)
        sections = document.sections_around(block.opener.start)
        light_mode = next(filter(None, (section.tag("LightMode") for section in reversed(sections))), "")
        macros = [f"UNITY_PASS_{light_mode.upper()}"] if light_mode.isidentifier() else []
        required = (pair.name.text for section in sections for pair in section.pairs_of("PackageRequirements"))
        # Unity leaves out a pass whose packages are not installed, so its includes may be missing.
        absent = ("Packages/*",) if any(name not in (*self._project.packages, "unity") for name in required) else ()
        layer = defining("ShaderLab", macros, ("regions", regions), ("generated_includes", absent))
        return self._part(regions, Setting([layer], block.language == "CG", compiler=self._stated_compiler), block)

    def _programs(self) -> list[tuple[_Part, Program]]:
        return [(part, program) for part in self._parts for program in part.snippet.programs]

    def programs(self, chosen: Sequence[str]) -> list[list[Layer]]:
        found = [part.snippet.layers(program, chosen) for part, program in self._programs()]
        return found or [[Layer("ShaderLab", fields=(("regions", ()),))]]

    def passes(self) -> list[list[PassEntry]]:
        entries: dict[Snippet, list[PassEntry]] = {}
        for index, (part, program) in enumerate(self._programs()):
            if program.stage in STAGE_OF_PRAGMA:
                entry = PassEntry(STAGE_OF_PRAGMA[program.stage], program.entries[0].words[0], index)
                entries.setdefault(part.snippet, []).insert(0, entry)
        return list(entries.values())

    def host_definitions(self, name: str, qualifier: str | None) -> list[Location]:
        """A keyword is defined by its pragmas."""
        found: list[Location] = []
        for snippet, _, _ in () if qualifier else self._parts:
            shortcuts = (snippet.pragmas[each.origin] for each in snippet.keywords.sets if name in each.choices)
            found += (pragma.location for pragma in shortcuts if name not in pragma.words)
            sets = (pragma for pragma in snippet.pragmas if KEYWORD_SET.fullmatch(pragma.name))
            found += (location for pragma in sets for word, location in pragma.arguments() if word == name)
        return list(dict.fromkeys(found))

    def shaders(self) -> ShaderCatalog:
        return self._catalog.fill(self._around.analysis.poll)

    def reports(self, units: Sequence[Unit]) -> list[Report]:
        return located(units[0], [*self._shaderlab_diagnostics(), *self._program_diagnostics(units)]) if units else []

    def _shaderlab_diagnostics(self) -> Iterator[Diagnostic]:
        if self.document is None:
            return
        yield from check_document(self.document)
        for link in links_of(self.document):
            self._catalog.is_wanted = True
            if self._catalog.is_filled or not self._around.in_editor:
                yield from self.shaders().check(link)

    def _program_diagnostics(self, units: Sequence[Unit]) -> Iterator[Diagnostic]:
        pragmas = dict.fromkeys(pragma for part in self._parts for pragma in part.pragmas.written)
        for pragma in pragmas:
            if pragma.file is self._file:
                yield from check_pragma(pragma)
        for part in self._parts:
            yield from _check_stages(part)
        programs = self._programs()
        # A partial unit lacks the functions and buffers that only pragmas and properties name.
        if len(programs) != len(units) or any(unit.is_partial for unit in units):
            return
        named = {name for pragma in pragmas for name, _ in functions_of(pragma)}
        passes = []
        for (part, program), unit in zip(programs, units, strict=True):
            yield from check_functions(part.snippet, program, unit, named)
            if part.block and program.stage in STAGE_OF_PRAGMA:
                passes.append((part.block, unit))
        if self.document:
            yield from check_batching(self.document, passes)


def _check_stages(part: _Part) -> Iterator[Diagnostic]:
    block, names = part.block, {pragma.name for pragma in part.pragmas.written}
    if block is None or block.is_include or not part.pragmas.is_whole or names & {"surface", "raytracing"}:
        return
    if lacking := [f"'#pragma {name}'" for name in ("vertex", "fragment") if name not in names]:
        yield Diagnostic(UNITY_PRAGMA, block.opener, f"Unity skips a program without {' and '.join(lacking)}")
