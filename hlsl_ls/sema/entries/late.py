"""The checks that need to know what survives lowering."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from hlsl_ls.diagnostics.annotations import REGISTER_OVERLAP
from hlsl_ls.diagnostics.entries import UNAVAILABLE_IN_STAGE
from hlsl_ls.diagnostics.rule import Diagnostic, Note
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries.availability import Problem, unavailable
from hlsl_ls.sema.entries.model import Binding, Entry
from hlsl_ls.sema.entries.outline import outline_of
from hlsl_ls.sema.entries.program import reach_of
from hlsl_ls.sema.entries.root_signatures import check_bindings
from hlsl_ls.sema.environment import Program
from hlsl_ls.source.places import Place

__all__ = ["Binding", "confirm"]


def confirm(program: Program, entry: Entry, places: Collection[Place], bindings: Sequence[Binding]) -> list[Diagnostic]:
    """`places` are those of the operations left in the entry's DXIL, and `bindings` the resources that it uses."""
    if entry.alternatives:
        return []
    return [
        *_surviving_candidates(program, entry, places),
        *_register_overlaps(bindings),
        *check_bindings(entry, program, bindings),
    ]


def _surviving_candidates(program: Program, entry: Entry, places: Collection[Place]) -> Iterator[Diagnostic]:
    outline = outline_of(program)
    reach = reach_of(program, outline, [entry])
    pieces = {place.piece for place in places}
    for function in reach.callers:
        body = program.body(function)
        if body is None or body.piece not in pieces:
            continue
        for node in tree.walk(body.block):
            problem = _problem_of(node, entry, program)
            if problem and (place := Place(body.piece, node.start, node.end)) in places:
                yield Diagnostic(problem[0], place, problem[1], outline.graph.path_to(reach, function))


def _problem_of(node: tree.Node, entry: Entry, program: Program) -> Problem | None:
    if isinstance(node, tree.IntrinsicCall):
        return unavailable(node.intrinsic, entry, program.options)
    if isinstance(node, tree.Jump) and node.keyword == "discard" and entry.stage is not Stage.PIXEL:
        return UNAVAILABLE_IN_STAGE, f"'discard' is unavailable in {entry.stage.value} shaders, requires pixel"
    return None


def _register_overlaps(bindings: Sequence[Binding]) -> Iterator[Diagnostic]:
    furthest: dict[tuple[str, int], Binding] = {}
    for binding in sorted(bindings, key=lambda binding: binding.first):
        other = furthest.setdefault((binding.kind, binding.space), binding)
        if other is not binding and binding.first < other.end:
            register = f"{binding.kind}{binding.first}, space {binding.space}"
            place = other.symbol.place if other.symbol else None
            notes = (Note(place, f"'{other.name}' is declared here"),) if place else ()
            message = f"'{binding.name}' at {register}, overlaps '{other.name}'"
            yield Diagnostic(REGISTER_OVERLAP, binding.symbol.place if binding.symbol else place, message, notes)
        if binding.end > other.end:
            furthest[binding.kind, binding.space] = binding
