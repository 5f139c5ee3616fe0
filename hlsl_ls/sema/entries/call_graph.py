"""Which functions an entry point reaches, and by what path."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hlsl_ls.builtins.meanings import Family
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.diagnostics.rule import Note
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries.vulkan.bodies import suspects_among
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.expressions.reachability import live_nodes
from hlsl_ls.sema.results import Body
from hlsl_ls.sema.symbols import Function
from hlsl_ls.source.places import Place

# Intrinsics that some check looks for, besides those whose record says `checked_early`.
_WATCHED = frozenset(
    (Family.BARRIER, Family.DISPATCH_MESH, Family.LEVEL_OF_DETAIL, Family.RAY_QUERY_START, Family.TRACE_RAY)
)


def is_watched(intrinsic: Intrinsic) -> bool:
    return intrinsic.checked_early or intrinsic.family in _WATCHED


class Summary(NamedTuple):
    body: Body
    callees: dict[Function, Place]  # Definitions, each with its first call.
    watched: frozenset[Family]  # Those of the watched intrinsics that it calls.
    calls_undefined: bool
    is_direct: bool  # It calls no prototype, whose definition another head may add or remove.
    vulkan_suspects: tuple[tree.Node, ...]  # What some stage has no SPIR-V for.

    @property
    def needs_checks(self) -> bool:
        return bool(self.watched or self.calls_undefined or self.vulkan_suspects)


class Reach(NamedTuple):
    callers: dict[Function, Function | None]  # Each function reached, with the one that it was first reached from.
    recursive: dict[Function, Function]  # Those that are entered again while they run, each with the one that does it.
    watching: list[tuple[Function, Summary]]  # Those that need checks.


class CallGraph:
    """Outlives edits of bodies. A changed head needs a new graph, which borrows what it can from the last one."""

    def __init__(self, last: CallGraph | None) -> None:
        self._summaries: dict[Function, Summary] = {}
        self._borrowed = last._summaries if last else {}
        self._walks: dict[tuple[Function, ...], tuple[Reach, list[Summary | None]]] = {}

    def reach(self, program: Program, roots: Iterable[Function]) -> Reach:
        key = tuple(roots)
        walk = self._walks.get(key)
        if walk is None or not self._holds(program, *walk):
            reach = self._walk(program, key)
            walk = self._walks[key] = reach, list(map(self._summaries.get, reach.callers))
        return walk[0]

    def _holds(self, program: Program, reach: Reach, summaries: list[Summary | None]) -> bool:
        """Whether the bodies that have changed since a walk still call what they did."""
        for function, old in zip(reach.callers, summaries, strict=True):
            if old and old.body is not program.body(function):
                new = self._summary(program, function)
                if new is None or list(new.callees) != list(old.callees) or new.needs_checks or old.needs_checks:
                    return False
            elif old:
                self._summaries[function] = old
        return True

    def _walk(self, program: Program, roots: Iterable[Function]) -> Reach:
        reach = Reach({}, {}, [])
        running: set[Function] = set()
        stack: list[tuple[Function | None, Iterator[Function]]] = [(None, iter(roots))]
        while stack:
            caller, pending = stack[-1]
            for function in pending:
                if function not in reach.callers:
                    reach.callers[function] = caller
                    summary = self._summary(program, function)
                    if summary and summary.needs_checks:
                        reach.watching.append((function, summary))
                    if summary and summary.callees:
                        running.add(function)
                        stack.append((function, iter(summary.callees)))
                        break
                elif caller and function in running:
                    reach.recursive.setdefault(function, caller)
            else:
                stack.pop()
                running.discard(caller)
        return reach

    def called(self, reach: Reach) -> set[Function]:
        """The functions that some other function of `reach` calls."""
        summaries = ((caller, self._summaries.get(caller)) for caller in reach.callers)
        return {callee for caller, found in summaries if found for callee in found.callees if callee is not caller}

    def path_to(self, reach: Reach, function: Function) -> tuple[Note, ...]:
        """The calls that lead from a root to `function`, in order."""
        notes = []
        while (caller := reach.callers[function]) is not None:
            notes.append(self._call_note(caller, function))
            function = caller
        return tuple(reversed(notes))

    def path_around(self, reach: Reach, function: Function) -> tuple[Note, ...]:
        """The calls that lead from a root to a recursive function, and on until it is entered again."""
        last = reach.recursive[function]
        return (*self.path_to(reach, last), self._call_note(last, function))

    def _call_note(self, caller: Function, callee: Function) -> Note:
        return Note(self._summaries[caller].callees[callee], f"'{caller.name}' calls '{callee.name}'")

    def _summary(self, program: Program, function: Function) -> Summary | None:
        body = program.body(function)
        if body is None:
            return None
        summary = self._summaries.get(function)
        if summary is None or summary.body is not body:
            summary = self._borrowed.get(function)
            if summary is None or summary.body is not body or not summary.is_direct:
                summary = _summarize(program, body)
            self._summaries[function] = summary
        return summary


def _summarize(program: Program, body: Body) -> Summary:
    callees: dict[Function, Place] = {}
    watched = []
    calls_undefined, is_direct = False, True
    for start, end, callee in body.calls:
        if isinstance(callee, Intrinsic):
            if is_watched(callee):
                watched.append(callee.family)
            continue
        definition = program.definition(callee)
        is_direct &= definition is callee
        if definition is None:
            calls_undefined = True
        elif definition not in callees:
            callees[definition] = Place(body.piece, start, end)
    suspects = suspects_among(list(live_nodes(body.block)), program.options) if program.options.spirv else ()
    return Summary(body, callees, frozenset(watched), calls_undefined, is_direct, suspects)
