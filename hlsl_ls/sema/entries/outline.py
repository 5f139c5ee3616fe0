"""What the heads of a program say about its entry points. It is worked out again only when a head changes."""

from __future__ import annotations

from collections.abc import Iterator

from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.dialects import dialect_of
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries.buffers import check_buffers
from hlsl_ls.sema.entries.building import build_entry
from hlsl_ls.sema.entries.call_graph import CallGraph
from hlsl_ls.sema.entries.discovery import Discovery
from hlsl_ls.sema.entries.entry_rules import check_compiled, check_declared
from hlsl_ls.sema.entries.exports import check_exports, is_exported
from hlsl_ls.sema.entries.external_calls import check_linkable
from hlsl_ls.sema.entries.legacy_resources import check_mixed_placement
from hlsl_ls.sema.entries.model import Entry
from hlsl_ls.sema.entries.vulkan.declarations import check_globals
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.symbols import Buffer, Function, Storage, Variable


class Outline:
    """`candidates` are the entries, before guesses that another entry calls are set aside."""

    def __init__(self, program: Program, last: Outline | None) -> None:
        self._symbols = program.symbols
        self._circumstances = _circumstances(program)
        self._entry_diagnostics: dict[tuple[Function, Stage], list[Diagnostic]] = {}
        discovery = Discovery(program)
        self.candidates = discovery.entries()
        compiled = {entry.function for entry in self.candidates}
        compiled.update(entry.patch_constant.function for entry in self.candidates if entry.patch_constant)
        options = program.options
        self.exports = [
            each
            for each in discovery.functions
            if is_exported(each, options) and each not in compiled and each not in discovery.marked
        ]
        self.initializers = list(_called_by_initializers(program))
        # What has no SPIR-V depends on flags that the bodies do not.
        is_alike = last is not None and (not options.spirv or last._circumstances == self._circumstances)
        self.graph: CallGraph = CallGraph(last.graph if last and is_alike else None)
        others = [build_entry(program, *marked) for marked in discovery.marked.items() if marked[0] not in compiled]
        self.diagnostics = [
            *discovery.diagnostics,
            *check_exports(discovery.functions, options, is_incomplete=program.is_incomplete),
            *_check_heads(program, others, self.exports),
        ]

    def describes(self, program: Program) -> bool:
        return self._symbols is program.symbols and self._circumstances == _circumstances(program)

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


def outline_of(program: Program) -> Outline:
    recent = tuple(program.surveys)
    outline = next((outline for outline in recent if outline.describes(program)), None)
    if outline is None:
        outline = Outline(program, recent[0] if recent else None)
        program.surveys.appendleft(outline)
    return outline


def _circumstances(program: Program) -> tuple[object, ...]:
    """All that an outline depends on, besides the heads."""
    macro = program.options.root_signature_macro
    return program.options, program.is_incomplete, macro and program.macro_text(macro)


def _check_heads(program: Program, other_entries: list[Entry], exports: list[Function]) -> Iterator[Diagnostic]:
    for entry in other_entries:
        yield from check_declared(entry, program, is_compiled=False)
    for function in exports:
        yield from check_linkable(function, program.options)
    if dialect_of(program.options).legacy_layout:
        for buffer in program.symbols:
            yield from check_mixed_placement(buffer) if isinstance(buffer, Buffer) else ()
    else:
        yield from check_buffers(program)
    if program.options.spirv:
        yield from check_globals(program)


def _called_by_initializers(program: Program) -> Iterator[Function]:
    """Static globals are initialized before any entry point runs."""
    for symbol in program.symbols:
        if isinstance(symbol, Variable) and symbol.storage is Storage.STATIC and symbol.initializer:
            for node in tree.walk(symbol.initializer) if symbol.constant is None else ():
                if isinstance(node, tree.Call) and (definition := program.definition(node.function)):
                    yield definition
