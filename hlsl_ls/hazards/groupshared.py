"""Races on shared memory, and thread IDs that index past its end."""

from __future__ import annotations

from collections.abc import Iterator

from hlsl_ls.diagnostics.hazards import GROUPSHARED_OVERRUN, GROUPSHARED_RACE
from hlsl_ls.diagnostics.rule import Diagnostic, Fix, Note, Severity
from hlsl_ls.hazards.group.accesses import Kind, Race
from hlsl_ls.hazards.group.overruns import Overrun
from hlsl_ls.hazards.group.simulation import Simulation
from hlsl_ls.hazards.subject import Subject
from hlsl_ls.hazards.uniformity.analysis import UniformityAnalysis
from hlsl_ls.sema import tree
from hlsl_ls.sema.types import ArrayType
from hlsl_ls.shader import ir
from hlsl_ls.source.places import Location, Place


def shared_memory_hazards(subject: Subject, uniformity: UniformityAnalysis) -> Iterator[Diagnostic]:
    run = Simulation(subject, uniformity, knows_group=True)
    blamed: set[object] = set()
    for race in run.races.values():
        # One missing barrier makes many pairs: of the same kinds on one variable, or on those that two calls touch.
        earlier, later = (access.operation for access in race)
        keys: set[object] = {(race.later.variable, race.earlier.kind, race.later.kind), later.place}
        keys |= {(earlier.inlined_at, later.inlined_at)} if earlier.inlined_at != later.inlined_at else set()
        if blamed.isdisjoint(keys):
            yield _race(race, subject)
        blamed |= keys
    for store, access in run.crowded.items():
        if store.place in blamed:
            continue
        assert isinstance(store, ir.Store)
        name = access.variable.name
        message = (
            f"{len(access.threads)} threads write different values to one place in '{name}', "
            "so which of them it keeps is undefined"
            if access.is_certain
            else f"several threads may update one place in '{name}' at once, so some updates are lost"
        )
        yield Diagnostic(GROUPSHARED_RACE, store.place, message, tuple(uniformity.of(store.value).causes()))
    for overrun in run.overruns.found.values():
        found = _overrun(overrun, subject, uniformity)
        # Filters and reductions often let their spare threads read anything, and then drop what those compute.
        is_dropped = overrun.kind is Kind.READ and overrun.element not in run.overruns.published
        # A shader that takes no other ID may be meant for a dispatch of one group.
        may_be_alone = overrun.is_in_second_group and not _takes_id_of_group(subject)
        yield found._replace(severity=Severity.HINT) if is_dropped or may_be_alone else found


def _takes_id_of_group(subject: Subject) -> bool:
    taken = {element.meaning.name for element in subject.signature.elements if element.meaning}
    return not taken.isdisjoint(("SV_GroupID", "SV_GroupThreadID", "SV_GroupIndex"))


def _race(race: Race, subject: Subject) -> Diagnostic:
    earlier, later = race
    message = (
        f"no group sync of shared memory lies between this {later.kind.value} of '{later.variable.name}' and another "
        f"thread's {earlier.kind.value}, so the result depends on which wave runs first"
    )
    place = earlier.operation.place
    notes = (Note(place, f"the other thread's {earlier.kind.value}"),) if place else ()
    return Diagnostic(GROUPSHARED_RACE, later.operation.place, message, notes, _barrier_fix(race, subject))


def _barrier_fix(race: Race, subject: Subject) -> tuple[Fix, ...]:
    """Before a statement of the entry's own outermost block, which every thread reaches unless some have returned."""
    body = subject.program.body(subject.signature.function)
    first, second = (_in_entry(access.operation) for access in race)
    if body is None or first is None or second is None or not (first.piece is second.piece is body.piece):
        return ()
    statement = next((each for each in body.block.statements if each.start <= second.start < each.end), None)
    earlier = [each for each in body.block.statements if statement and each.end <= statement.start]
    may_return = any(isinstance(node, tree.Return) for each in earlier for node in tree.walk(each))
    if statement is None or first.start >= statement.start or may_return:
        return ()
    file, offset, _ = subject.program.locate(Place(body.piece, statement.start, statement.start + 1))
    line = file.line_text(file.line_of(offset))
    indent = line[: len(line) - len(line.lstrip())]
    newline = "\r\n" if "\r\n" in file.text else "\n"
    where = Location(file, offset, offset)
    return (
        Fix(
            "Insert a barrier before this statement", ((where, f"GroupMemoryBarrierWithGroupSync();{newline}{indent}"),)
        ),
    )


def _in_entry(operation: ir.Operation) -> Place | None:
    """Its own place, or that of the entry's call that leads to it."""
    place, site = operation.place, operation.inlined_at
    while site is not None:
        place, site = site.place, site.outer
    return place


def _overrun(overrun: Overrun, subject: Subject, uniformity: UniformityAnalysis) -> Diagnostic:
    array = overrun.element.base.type
    assert isinstance(array, ArrayType)
    harm = "the value is undefined" if overrun.kind is Kind.READ else "it may overwrite other shared memory"
    # Below zero, an index wraps around.
    index = overrun.reached if overrun.reached < 1 << 31 else overrun.reached - (1 << 32)
    group = "the second group" if overrun.is_in_second_group else "a group"
    message = (
        f"thread {overrun.thread} of the {subject.group_size} in {group} uses index {index}, "
        f"but '{overrun.variable.name}' has {array.length} elements there, so {harm}"
    )
    notes = tuple(uniformity.of(overrun.element.index).causes())
    return Diagnostic(GROUPSHARED_OVERRUN, overrun.element.place, message, notes)
