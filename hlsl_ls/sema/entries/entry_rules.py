"""Applies, to one entry point, every rule that needs no function body."""

from __future__ import annotations

from collections.abc import Iterator

from hlsl_ls.diagnostics.rule import Diagnostic, Severity
from hlsl_ls.dialects import dialect_of
from hlsl_ls.options.stages import RAY_STAGES, TESSELLATION_STAGES
from hlsl_ls.sema.entries import (
    legacy_signatures,
    rays,
    root_signatures,
    signature_rules,
    stage_rules,
    tessellation,
    work_graphs,
)
from hlsl_ls.sema.entries.contents import contained_resources
from hlsl_ls.sema.entries.model import Entry
from hlsl_ls.sema.entries.vulkan import interface
from hlsl_ls.sema.environment import Program
from hlsl_ls.sema.symbols import Function


def check_declared(entry: Entry, program: Program, *, is_compiled: bool) -> Iterator[Diagnostic]:
    """What holds of any function marked as an entry, whichever one is being compiled."""
    yield from stage_rules.check_declaration(entry, program.options, is_compiled=is_compiled)
    if entry.stage in RAY_STAGES:
        yield from rays.check_ray_shader(entry)
    elif entry.node:
        yield from work_graphs.check_node(entry, entry.node)


def check_compiled(entry: Entry, program: Program) -> Iterator[Diagnostic]:
    options = entry.options(program.options)
    dialect = dialect_of(options)
    declared = list(check_declared(entry, program, is_compiled=True))
    yield from declared
    if options.stage is None and not dialect.uniform_entry_parameters and takes_uniforms(entry.function):
        return
    yield from signature_rules.check_meanings(entry, options)
    yield from signature_rules.check_portability(entry, options)
    if entry.stage in TESSELLATION_STAGES:
        yield from tessellation.check_patches(entry, program)
    if payload := rays.payload_of(entry):
        yield from rays.check_payload(payload.type, payload.place, options)
    if options.spirv:
        yield from interface.check_entry(entry, options)
    elif not any(map(is_error, declared)):
        yield from _check_for_direct3d(entry, program)


def takes_uniforms(function: Function) -> bool:
    """DXC allows no such entry, but with no target the compiler may be that of effects or of Unity, which do."""
    return any(
        ("uniform" in parameter.modifiers and not parameter.annotations.semantic) or contained_resources(parameter.type)
        for parameter in function.parameters
    )


def is_error(diagnostic: Diagnostic) -> bool:
    return (diagnostic.severity or diagnostic.rule.severity) is Severity.ERROR


def _check_for_direct3d(entry: Entry, program: Program) -> Iterator[Diagnostic]:
    # A faulty parameter list would only echo through the signatures.
    options = entry.options(program.options)
    faults = list(stage_rules.check_dxil_stage(entry, options))
    if dialect_of(options).model_6_builtins:
        yield from faults or signature_rules.check_dxil_signatures(entry)
    else:
        yield from faults or legacy_signatures.check_interface(entry, options)
    if entry.stage in RAY_STAGES:
        yield from rays.check_dxil_ray_data(entry)
    elif program.options.stage is entry.stage:
        yield from signature_rules.check_void_result(entry, program.options)
    yield from root_signatures.check_root_signature(entry, program)
    if entry.stage in TESSELLATION_STAGES:
        yield from tessellation.check_dxil_tessellation(entry, options)
