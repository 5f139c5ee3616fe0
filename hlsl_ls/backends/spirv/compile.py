"""The door to the back end: a unit, an entry point or one function, as a SPIR-V module."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hlsl_ls.backends.spirv.checks import check_survivors, note_invalid_resources
from hlsl_ls.backends.spirv.memory.attributes import apply_attributes, note_requirements
from hlsl_ls.backends.spirv.memory.layouts import Layouts
from hlsl_ls.backends.spirv.memory.resources import Resources
from hlsl_ls.backends.spirv.model import code
from hlsl_ls.backends.spirv.model.flow import Flow
from hlsl_ls.backends.spirv.model.module import Module
from hlsl_ls.backends.spirv.model.target import Target
from hlsl_ls.backends.spirv.output.dead_code import remove_dead_code
from hlsl_ls.backends.spirv.output.listing import Assembly
from hlsl_ls.backends.spirv.output.memory_model import use_vulkan_memory_model
from hlsl_ls.backends.spirv.stages import finishing, modes
from hlsl_ls.backends.spirv.stages.entries import EntryBuilder
from hlsl_ls.backends.spirv.stages.functions import run_function
from hlsl_ls.backends.spirv.translate.operations import Translator
from hlsl_ls.backends.spirv.translate.surroundings import Surroundings
from hlsl_ls.backends.spirv.translate.survey import Survey
from hlsl_ls.builtins.meanings import CostClass
from hlsl_ls.options.stages import MESH_STAGES, RAY_STAGES, Stage
from hlsl_ls.sema.entries import find_entries
from hlsl_ls.sema.entries.buffers import loose_uniforms
from hlsl_ls.sema.entries.model import Entry
from hlsl_ls.sema.entries.outline import outline_of
from hlsl_ls.sema.symbols import Function
from hlsl_ls.shader import ir
from hlsl_ls.shader.build.module import Module as Shader
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.inlining import inlined


def compile_unit(shader: Shader) -> Assembly:
    """All its entry points, and what a library exports."""
    entries = find_entries(shader.program)
    stage = shader.options.stage
    if not entries and stage not in (None, Stage.LIBRARY):
        raise Unsupported("a shader that has no entry point")
    exports: Sequence[Function] = outline_of(shader.program).exports if stage is Stage.LIBRARY or not entries else ()
    taken = {entry.function for entry in entries}
    exports = [each for each in exports if each not in taken]
    if shader.options.spirv:
        exports = [each for each in exports if "export" in each.modifiers]
        target = Target(shader.options)
        if exports and stage is Stage.LIBRARY and target.is_validated and shader.options.targets_vulkan:
            raise target.refusal("an exported function, without -fspv-target-env=universal1.5", exports[0].place)
    return _compile(shader, entries, exports)


def compile_entry(shader: Shader, entry: Entry) -> Assembly:
    return _compile(shader, [entry], [])


def compile_function(shader: Shader, function: Function) -> Assembly:
    """Much as a library would export it."""
    return _compile(shader, [], [shader.definition(function)], is_excerpt=True)


def _compile(
    shader: Shader, entries: Sequence[Entry], functions: Sequence[Function], is_excerpt: bool = False
) -> Assembly:
    sources = [
        *(_source_of_entry(shader, entry) for entry in entries),
        *(_source_of(shader, each) for each in functions),
    ]
    if not sources:
        raise Unsupported("a library that has no entry point and exports nothing")
    module = Module(Target(shader.options, _environment_for(sources), is_excerpt))
    resources = Resources(Layouts(module, shader.program), shader.symbols)
    for source in sources:
        _add(source, resources, shader.poll)
    for variable in loose_uniforms(shader.program):
        if variable.annotations.attribute("vk::constant_id"):
            module.kept.append(resources.specialization(variable))
    resources.assign_bindings()
    if module.target.options.vulkan_memory_model or "VulkanMemoryModel" in module.capabilities:
        use_vulkan_memory_model(module)
    shader.poll()
    return Assembly(module)


class _Source(NamedTuple):
    """The inlined code of one function of the module. A hull shader has its patch constant function too."""

    symbol: Function
    entry: Entry | None
    body: ir.Function
    patch_constant: ir.Function | None
    survey: Survey


def _source_of_entry(shader: Shader, entry: Entry) -> _Source:
    if entry.stage is Stage.NODE:
        raise Unsupported("a work graph to SPIR-V, which DXC calls experimental", entry.function.place)
    patch = entry.patch_constant.function if entry.patch_constant else None
    statics = shader.initializer([entry.function, patch] if patch else [entry.function])
    body = inlined(shader.entry(entry), shader.poll, statics)
    patch_body = inlined(shader.function(patch), shader.poll) if patch else None
    survey = Survey(shader.options, [*body.body, *(patch_body.body if patch_body else ())])
    return _Source(entry.function, entry, body, patch_body, survey)


def _source_of(shader: Shader, function: Function) -> _Source:
    body = inlined(shader.function(function), shader.poll, shader.initializer([function], constants_only=True))
    return _Source(function, None, body, None, Survey(shader.options, body.body))


def _environment_for(sources: Sequence[_Source]) -> str:
    rows = [row for source in sources for row in source.survey.called]
    stages = [source.entry.stage for source in sources if source.entry]
    if any(stage in (*RAY_STAGES, *MESH_STAGES) for stage in stages) or any(row.cost is CostClass.RAY for row in rows):
        return "vulkan1.2"
    return "vulkan1.1" if any(row.uses_subgroups for row in rows) else "vulkan1.0"


def _add(source: _Source, resources: Resources, poll: Callable[[], None]) -> None:
    module, symbol, entry = resources.module, source.symbol, source.entry
    node = code.Node(
        "OpFunction", module.void, ("None", module.type("OpTypeFunction", module.void)), place=symbol.place
    )
    node.name = symbol.name
    function = code.Function(node)
    module.functions.append(function)
    note_requirements(module, symbol)
    flow = Flow(module, function)
    translator = Translator(Surroundings(flow, resources.layouts, resources, entry), source.survey, poll)
    try:
        if entry:
            EntryBuilder(translator, entry).run(source.body, source.patch_constant)
        else:
            run_function(translator, source.body)
            apply_attributes(module, symbol, node)
        if module.target.options.preserve_bindings:
            function.kept += resources.declare_all(flow)
    except Unsupported as gap:
        gap.place = gap.place or flow.place
        raise
    if flow.is_reachable:
        flow.place, flow.origin = symbol.place, None
        flow.stop("OpReturn")
    poll()
    finishing.spread_over_vertices(module, function, translator.around.vertex_reads)
    note_invalid_resources(flow, resources, entry)
    remove_dead_code(module, function)
    finishing.mark_precise(function)
    if entry:
        if entry.stage is Stage.PIXEL and resources.ordered_views:
            finishing.interlock(function, modes.interlock_mode(entry))
        check_survivors(function, entry)
