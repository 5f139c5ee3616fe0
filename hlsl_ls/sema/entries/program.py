"""Finds a program's entry points, and checks what they reach."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hlsl_ls.builtins.meanings import Family
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.diagnostics.entries import INVALID_PATCH_CONSTANT_FUNCTION, RECURSION
from hlsl_ls.diagnostics.rule import Diagnostic
from hlsl_ls.dialects import dialect_of
from hlsl_ls.options.stages import RAY_STAGES, Stage
from hlsl_ls.sema import tree
from hlsl_ls.sema.entries import legacy_resources, legacy_signatures, rays
from hlsl_ls.sema.entries.availability import early_problems, unavailable
from hlsl_ls.sema.entries.binding_table import check_binding_table
from hlsl_ls.sema.entries.building import build_entry
from hlsl_ls.sema.entries.call_graph import Reach, is_watched
from hlsl_ls.sema.entries.entry_rules import is_error
from hlsl_ls.sema.entries.external_calls import check_external_calls
from hlsl_ls.sema.entries.model import Entry, Role
from hlsl_ls.sema.entries.outline import Outline, outline_of
from hlsl_ls.sema.entries.render_targets import check_sampled_targets
from hlsl_ls.sema.entries.root_signatures import check_root_signature_target
from hlsl_ls.sema.entries.vulkan.bodies import problems_of
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.expressions.reachability import live_nodes
from hlsl_ls.sema.symbols import Function
from hlsl_ls.source.places import Place


def find_entries(program: Program) -> list[Entry]:
    outline = outline_of(program)
    if not any(entry.guessed for entry in outline.candidates):
        return outline.candidates
    return _settle_guesses(program, outline, reach_of(program, outline, outline.candidates))


def check_program(program: Program) -> list[Diagnostic]:
    if program.options.target and program.options.target.is_root_signature:
        return list(check_root_signature_target(program))
    outline = outline_of(program)
    found = [*outline.diagnostics, *check_binding_table(program)]
    whole = reach_of(program, outline, outline.candidates)
    for entry in _settle_guesses(program, outline, whole):
        if Stage.LIBRARY in entry.alternatives:
            continue
        found += outline.diagnostics_of(entry, program)
        # In most programs one walk shows that no entry needs a walk of its own.
        if whole.recursive or whole.watching:
            reach = whole if len(outline.candidates) == 1 else reach_of(program, outline, [entry])
            found += _check_reach(program, outline, reach, None if entry.alternatives else entry)
        found += _check_entry_body(program, outline, entry, whole)
        if not dialect_of(program.options).model_6_builtins and not entry.alternatives:
            found += _check_legacy_body(program, entry)
    if dialect_of(program.options).reshade:
        found += check_sampled_targets(program)
    exported = outline.graph.reach(program, outline.exports)
    found += _check_reach(program, outline, exported, None)
    for reach in (whole, exported):
        found += (each for function in reach.callers if (body := program.body(function)) for each in body.when_reached)
        if any(summary.calls_undefined for _, summary in reach.watching):
            found += check_external_calls(program, (each for each, caller in reach.callers.items() if caller is None))
    return _one_per_place(found)


def reach_of(program: Program, outline: Outline, entries: list[Entry]) -> Reach:
    patch_constants = [entry.patch_constant.function for entry in entries if entry.patch_constant]
    initializers = outline.initializers if entries else ()
    return outline.graph.reach(program, (*(entry.function for entry in entries), *patch_constants, *initializers))


def _settle_guesses(program: Program, outline: Outline, whole: Reach) -> list[Entry]:
    """Bodies settle two things about a guess: whether it is only a helper, and whether it launches meshes."""
    if not any(entry.guessed for entry in outline.candidates):
        return outline.candidates
    called = outline.graph.called(whole) if len(outline.candidates) > 1 else set()
    launches_meshes = _calls(whole, Family.DISPATCH_MESH)
    has_ray_shaders = any(entry.stage in RAY_STAGES for entry in outline.candidates)
    settled = []
    for candidate in outline.candidates:
        entry = _as_amplification(candidate, program, outline) if launches_meshes else candidate
        if entry.guessed and has_ray_shaders and _calls(reach_of(program, outline, [entry]), Family.TRACE_RAY):
            continue  # The file is a library, where such a function is no entry.
        if not entry.guessed or entry.function not in called:
            settled.append(entry)
        elif _stands_alone(entry, outline, program):
            settled.append(entry._replace(alternatives=(*entry.alternatives, Stage.LIBRARY)))
    return settled


def _as_amplification(entry: Entry, program: Program, outline: Outline) -> Entry:
    """The entry as it is, unless it was taken for a compute shader and launches meshes."""
    is_guessed_compute = entry.guessed and entry.stage is Stage.COMPUTE
    if is_guessed_compute and _calls(reach_of(program, outline, [entry]), Family.DISPATCH_MESH):
        amplification = build_entry(program, entry.function, Stage.AMPLIFICATION)
        return amplification._replace(guessed=True, alternatives=entry.alternatives)
    return entry


def _stands_alone(entry: Entry, outline: Outline, program: Program) -> bool:
    """Whether a function that another calls also makes a sound entry point."""
    is_sure = Stage.LIBRARY not in entry.alternatives
    return is_sure and not any(map(is_error, outline.diagnostics_of(entry, program)))


def _calls(reach: Reach, family: Family) -> bool:
    return any(family in summary.watched for _, summary in reach.watching)


def _check_reach(program: Program, outline: Outline, reach: Reach, entry: Entry | None) -> Iterator[Diagnostic]:
    """`entry` is None where the stage is not known."""
    for function in reach.recursive:
        message = f"recursive functions are not allowed: '{function.qualified_name}' calls itself"
        yield Diagnostic(RECURSION, function.place, message, outline.graph.path_around(reach, function))
    for function, summary in reach.watching:
        for node in summary.vulkan_suspects:
            for rule, message in problems_of(node, entry.stage if entry else None, program.options):
                place = Place(summary.body.piece, node.start, node.end)
                # DXC gives these warnings while it generates code, where -WX does not reach.
                yield Diagnostic(rule, place, message, outline.graph.path_to(reach, function), severity=rule.severity)
        for node in tree.walk(summary.body.block) if summary.watched else ():
            if isinstance(node, tree.IntrinsicCall) and is_watched(node.intrinsic):
                place = Place(summary.body.piece, node.start, node.end)
                for rule, message in early_problems(node, entry, program.options):
                    yield Diagnostic(rule, place, message, outline.graph.path_to(reach, function))
                if node.intrinsic.takes_ray_payload and entry and function is entry.function:
                    yield from rays.check_payload_argument(node.arguments[-1], place, program.options)


def _check_entry_body(program: Program, outline: Outline, entry: Entry, reach: Reach) -> Iterator[Diagnostic]:
    if entry.patch_constant and not reach.recursive:
        yield from _check_separate(program, outline, entry.function, entry.patch_constant.function)
    if entry.stage in RAY_STAGES and rays.qualifiers_apply(program.options) and (body := program.body(entry.function)):
        yield from rays.check_payload_access(entry, body.block, body.piece)
        yield from rays.check_unread_fields(body.block, body.piece)


def _check_legacy_body(program: Program, entry: Entry) -> Iterator[Diagnostic]:
    """A call in a helper may be dropped once its arguments are known, so those are left to the late checks."""
    options, body = entry.options(program.options), program.body(entry.function)
    if body is None:
        return
    yield from legacy_signatures.check_read_inputs(entry, body, options)
    yield from legacy_resources.check_used_uniforms(program, entry, options)
    callees = (callee for _, _, callee in body.calls if isinstance(callee, Intrinsic))
    lacking = {callee: problem for callee in callees if (problem := unavailable(callee, entry, options))}
    if lacking and not (entry.shader and entry.signature.parameters(Role.UNIFORM)):
        for node in live_nodes(body.block):
            if isinstance(node, tree.IntrinsicCall) and node.intrinsic in lacking:
                rule, message = lacking[node.intrinsic]
                yield Diagnostic(rule, Place(body.piece, node.start, node.end), message)


def _check_separate(program: Program, outline: Outline, hull: Function, constants: Function) -> Iterator[Diagnostic]:
    for caller, callee in ((hull, constants), (constants, hull)):
        reach = outline.graph.reach(program, (caller,))
        if callee in reach.callers:
            message = f"a hull shader and its patch constant function run apart: '{caller.name}' calls '{callee.name}'"
            yield Diagnostic(INVALID_PATCH_CONSTANT_FUNCTION, hull.place, message, outline.graph.path_to(reach, callee))


def _one_per_place(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Several entries may share one faulty struct or helper. Messages about one entry's name are all kept."""
    kept: dict[tuple[object, ...], Diagnostic] = {}
    for diagnostic in diagnostics:
        kept.setdefault((diagnostic.rule, diagnostic.place, "" if diagnostic.notes else diagnostic.message), diagnostic)
    return list(kept.values())
