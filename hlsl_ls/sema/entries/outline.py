"""What the heads of a program say about its entry points. It is worked out again only when a head changes."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator

from hlsl_ls.builtins.attributes import ATTRIBUTES
from hlsl_ls.diagnostics.annotations import ATTRIBUTE_WITHOUT_SHADER, CONFLICTING_ATTRIBUTES
from hlsl_ls.diagnostics.entries import AMBIGUOUS_ENTRY, MISSING_ENTRY, RESOURCE_IN_EXPORT
from hlsl_ls.diagnostics.rule import Diagnostic, Note
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema import tree
from hlsl_ls.sema.annotations import NO_ANNOTATIONS
from hlsl_ls.sema.entries import vulkan
from hlsl_ls.sema.entries.buffers import check_buffers
from hlsl_ls.sema.entries.building import build_entry, functions_named
from hlsl_ls.sema.entries.call_graph import CallGraph
from hlsl_ls.sema.entries.contents import contained_resources
from hlsl_ls.sema.entries.entry_rules import check_compiled, check_declared
from hlsl_ls.sema.entries.inference import guess_stage, implied_stage, infer_entries
from hlsl_ls.sema.entries.model import Entry, attribute_of
from hlsl_ls.sema.entries.wording import place_of
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.symbols import Function, Storage, Variable


class Outline:
    """`candidates` are the entries, before guesses that another entry calls are set aside."""

    def __init__(self, program: Program, last: Outline | None) -> None:
        self.symbols = program.symbols
        self.options = program.options
        self.is_incomplete = program.is_incomplete
        self.graph: CallGraph = CallGraph(last.graph if last else None)
        self.diagnostics: list[Diagnostic] = []
        self._entry_diagnostics: dict[tuple[Function, Stage], list[Diagnostic]] = {}
        functions = [function for function in program.functions if function.owner is None and not function.is_pattern]
        marked = {function: stage for function in functions if (stage := _marked_stage(function))}
        self.candidates = self._find_candidates(program, functions, marked)
        self.exports = [] if self._has_one_entry else [each for each in functions if "export" in each.modifiers]
        self.initializers = list(_called_by_initializers(program))
        compiled = {entry.function for entry in self.candidates}
        for function, stage in marked.items():
            if function not in compiled:
                self.diagnostics += check_declared(build_entry(program, function, stage), program, is_compiled=False)
        if self.options.stage and "-offline" not in self.options.switches and not self.options.spirv:
            self.diagnostics += _check_exports(each for each in self.exports if each not in compiled)
        self.diagnostics += check_buffers(program)
        if self.options.spirv:
            self.diagnostics += vulkan.check_globals(program)

    def describes(self, program: Program) -> bool:
        same_flags = self.options == program.options and self.is_incomplete == program.is_incomplete
        return self.symbols is program.symbols and same_flags

    def diagnostics_of(self, entry: Entry, program: Program) -> list[Diagnostic]:
        """For a guess, only those with a counterpart in every other plausible stage."""
        found = self._entry_diagnostics.get((entry.function, entry.stage))
        if found is None:
            found = list(check_compiled(entry, program))
            for stage in entry.alternatives:
                places = {other.place for other in check_compiled(build_entry(program, entry.function, stage), program)}
                found = [diagnostic for diagnostic in found if diagnostic.place in places]
            self._entry_diagnostics[entry.function, entry.stage] = found
        return found

    @property
    def _has_one_entry(self) -> bool:
        return self.options.stage not in (None, Stage.LIBRARY)

    def _find_candidates(
        self, program: Program, functions: list[Function], marked: dict[Function, Stage]
    ) -> list[Entry]:
        options = self.options
        if options.stage is Stage.LIBRARY:
            return [build_entry(program, *found) for found in self._library_entries(functions, marked)]
        if options.entry is not None:
            return self._named_entry(program, options.entry, marked)
        if options.stage is not None:
            return [build_entry(program, each, options.stage) for each in _suited_to(options.stage, functions, marked)]
        known = marked | {
            function: stage for name, stage in options.entry_hints for function in functions_named(program, name)[:1]
        }
        entries = [build_entry(program, function, stage) for function, stage in known.items()]
        others = (function for function in functions if function not in known and "export" not in function.modifiers)
        return entries + infer_entries(program, others, has_others=bool(known))

    def _library_entries(
        self, functions: list[Function], marked: dict[Function, Stage]
    ) -> Iterator[tuple[Function, Stage]]:
        by_name: dict[str, Function] = {}
        for function in functions:
            stage = marked.get(function) or self._unmarked_stage(function)
            if stage is None:
                continue
            first = by_name.setdefault(function.qualified_name, function)
            if first is function:
                yield function, stage
            else:
                self._report_ambiguous(first, function)

    def _unmarked_stage(self, function: Function) -> Stage | None:
        """Although it warns, DXC still exports a function as an entry if an attribute belongs to just one stage."""
        for attribute in function.annotations.attributes:
            if ATTRIBUTES[attribute.name].stages or attribute.name == "rootsignature":
                message = f"attribute '{attribute.name}' ignored without accompanying shader attribute"
                self.diagnostics.append(Diagnostic(ATTRIBUTE_WITHOUT_SHADER, attribute.place, message))
        stage = implied_stage(function) if function.annotations.attributes and not self.options.spirv else None
        return None if stage in (Stage.COMPUTE, Stage.MESH, Stage.NODE) else stage

    def _report_ambiguous(self, first: Function, other: Function) -> None:
        notes = (Note(place_of(first), "the other definition is here"),)
        self.diagnostics.append(
            Diagnostic(AMBIGUOUS_ENTRY, other.place, f"ambiguous entry point '{other.name}'", notes)
        )

    def _named_entry(self, program: Program, name: str, marked: dict[Function, Stage]) -> list[Entry]:
        found = [function for function in functions_named(program, name) if not function.namespace]
        if not found:
            if self.options.needs_entry:
                self.diagnostics.append(Diagnostic(MISSING_ENTRY, None, f"missing entry point definition: '{name}'"))
            return []
        function = found[-1]
        if len(found) > 1:
            self._report_ambiguous(found[0], function)
            return []
        if not self.options.spirv and self.options.stage and (hidden := {"static", "inline"} & set(function.modifiers)):
            self.diagnostics.append(
                Diagnostic(MISSING_ENTRY, function.place, f"an entry point cannot be '{min(hidden)}'")
            )
        stage, shader = self.options.stage, attribute_of(function, "shader")
        if shader and stage and marked.get(function, stage) is not stage:
            message = f"the target is a {stage.value} shader, but '{name}' is marked as '{shader.text()}'"
            self.diagnostics.append(Diagnostic(CONFLICTING_ATTRIBUTES, shader.place, message))
        stage = marked.get(function, stage)
        return [build_entry(program, function, stage) if stage else guess_stage(program, function)]


_recent: deque[Outline] = deque(maxlen=8)


def outline_of(program: Program) -> Outline:
    recent = tuple(_recent)
    outline = next((outline for outline in recent if outline.describes(program)), None)
    if outline is None:
        outline = Outline(program, recent[0] if recent else None)
        _recent.appendleft(outline)
    return outline


def _marked_stage(function: Function) -> Stage | None:
    if function.annotations is NO_ANNOTATIONS and function.first is function:
        return None
    shader = attribute_of(function, "shader")
    return Stage(shader.text()) if shader and shader.is_valid else None


def _suited_to(stage: Stage, functions: list[Function], marked: dict[Function, Stage]) -> list[Function]:
    """The entries for a target that names none, as a Clang triple does."""
    threaded = (Stage.COMPUTE, Stage.MESH, Stage.AMPLIFICATION)

    def suits(function: Function) -> bool:
        if function in marked:
            return marked[function] is stage
        return bool(attribute_of(function, "numthreads")) if stage in threaded else implied_stage(function) is stage

    return list(filter(suits, functions)) or [each for each in functions if each.name == "main" and each not in marked]


def _check_exports(exports: Iterable[Function]) -> Iterator[Diagnostic]:
    for function in exports:
        if any(map(contained_resources, (function.return_type, *(each.type for each in function.parameters)))):
            message = f"exported function '{function.name}' cannot take or return a resource"
            yield Diagnostic(RESOURCE_IN_EXPORT, function.place, message)


def _called_by_initializers(program: Program) -> Iterator[Function]:
    """Static globals are initialized before any entry point runs."""
    for symbol in program.symbols:
        if isinstance(symbol, Variable) and symbol.storage is Storage.STATIC and symbol.initializer:
            for node in tree.walk(symbol.initializer) if symbol.constant is None else ():
                if isinstance(node, tree.Call) and (definition := program.definition(node.function)):
                    yield definition
