"""An entry point's stage, and its inputs and outputs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from math import prod

from hlsl_ls.builtins.semantics import VULKAN_BUILT_INS, Interpretation, Point
from hlsl_ls.diagnostics import entries as rules
from hlsl_ls.diagnostics.annotations import IGNORED_ATTRIBUTE
from hlsl_ls.diagnostics.entries import INVALID_VULKAN_DECLARATION, INVALID_VULKAN_LOCATION, UNAVAILABLE_IN_VULKAN
from hlsl_ls.diagnostics.rule import Diagnostic, Severity
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import MESH_STAGES, RAY_STAGES, Stage
from hlsl_ls.sema.availability import either
from hlsl_ls.sema.entries.flatten import per_vertex_type
from hlsl_ls.sema.entries.model import Element, Entry, Role, primitive_of
from hlsl_ls.sema.entries.signature_rules import (
    VULKAN_BUILTIN_ATTRIBUTES,
    check_index,
    check_overlaps,
    report_element,
    system_name,
)
from hlsl_ls.sema.entries.stage_rules import check_mesh_outputs
from hlsl_ls.sema.entries.vulkan.target import lacks_extension, lacks_version
from hlsl_ls.sema.register_counts import location_count
from hlsl_ls.sema.symbols import Field, Variable
from hlsl_ls.sema.types import FLOAT, UINT, ArrayType, MatrixType, ObjectType, StructType, VectorType

_SHARED_WITH_HULL_SHADER = (Point.HULL_CONTROL_POINT_IN, Point.HULL_CONTROL_POINT_OUT)
_INTERPOLATING = frozenset(("linear", "noperspective", "centroid", "sample"))


def check_entry(entry: Entry, options: Options) -> Iterator[Diagnostic]:
    yield from _check_stage(entry, options)
    for face in ("front", "back"):
        modes = [each for each in entry.function.annotations.attributes if each.name.endswith(face)]
        for mode in modes[1:]:
            message = f"only one stencil_ref mode may be given for {face} faces"
            yield Diagnostic(INVALID_VULKAN_DECLARATION, mode.place, message)
    extra = entry.patch_constant.elements if entry.patch_constant else ()
    elements = (*entry.signature.elements, *(each for each in extra if each.point not in _SHARED_WITH_HULL_SHADER))
    for element in elements:
        yield from _check_built_in(element)
        yield from _check_overridden(element)
        if element.interpretation and not element.attribute("vk::builtin"):
            yield from _check_type(element)
            yield from _check_interpolation(element)
    yield from _check_repeats([element for element in elements if element.interpretation])
    located = [element for element in elements if _needs_location(element)]
    for element in located:
        yield from _check_blend_index(element)
    for direction, is_output in (("input", False), ("output", True)):
        yield from _check_locations([each for each in located if each.point.is_output == is_output], direction)


def _check_stage(entry: Entry, options: Options) -> Iterator[Diagnostic]:
    stage, extensions = entry.stage, options.spirv_extensions
    needs = None
    if stage in RAY_STAGES and "SPV_NV_ray_tracing" not in extensions:
        if lacks_extension("SPV_KHR_ray_tracing", options):
            needs = "-fspv-extension=SPV_KHR_ray_tracing"
        elif lacks_version((1, 4), options):
            needs = "-fspv-target-env=vulkan1.1spirv1.4 or later"
    elif stage in MESH_STAGES and "SPV_EXT_mesh_shader" in extensions:
        needs = "-fspv-target-env=vulkan1.1spirv1.4 or later" if lacks_version((1, 4), options) else None
    elif stage is Stage.NODE and lacks_version((1, 6), options):
        needs = "-fspv-target-env=vulkan1.3 or later"
    if needs:
        yield Diagnostic(UNAVAILABLE_IN_VULKAN, entry.function.place, f"{stage.value} shaders need {needs}")
    elif stage is Stage.NODE and (marker := entry.attribute("shader")):
        yield Diagnostic(rules.PARTIAL_IN_VULKAN, marker.place, "DXC's SPIR-V for nodes is experimental")
    if stage is Stage.HULL and "SV_OutputControlPointID" not in map(system_name, entry.signature.elements):
        message = "under -spirv, a hull shader needs a parameter with the semantic 'SV_OutputControlPointID'"
        yield Diagnostic(rules.MISSING_SEMANTIC, entry.function.place, message)
    if stage is Stage.MESH:
        yield from _check_mesh_parameters(entry, options)
    elif stage is Stage.GEOMETRY:
        yield from _check_geometry_parameters(entry)
    if wave_size := entry.attribute("wavesize"):
        message = "'WaveSize' is ignored under -spirv; the application sets it through VK_EXT_subgroup_size_control"
        yield Diagnostic(IGNORED_ATTRIBUTE, wave_size.place, message, severity=Severity.WARNING)
    if stage is Stage.HULL and (partitioning := entry.attribute("partitioning")) and partitioning.text() == "pow2":
        yield Diagnostic(UNAVAILABLE_IN_VULKAN, partitioning.place, "Vulkan has no 'pow2' partitioning")


def _check_geometry_parameters(entry: Entry) -> Iterator[Diagnostic]:
    signature = entry.signature
    if any(parameter.type.is_unknown for parameter in entry.function.parameters):
        return
    inputs = signature.parameters(Role.INPUT_PRIMITIVE)
    for parameter in inputs:
        if not isinstance(parameter.type, ArrayType):
            message = f"a '{primitive_of(parameter)}' input must be an array"
            yield Diagnostic(rules.INVALID_ENTRY_PARAMETER, parameter.place, message)
    primitives = set(map(primitive_of, inputs))
    streams = {each.type.name for each in signature.parameters(Role.STREAM) if isinstance(each.type, ObjectType)}
    for kinds, what in ((primitives, "input primitive, such as 'triangle'"), (streams, "output stream")):
        if len(kinds) != 1:
            message = f"under -spirv, a geometry shader needs just one kind of {what}"
            yield Diagnostic(INVALID_VULKAN_DECLARATION, entry.function.place, message)


def _check_mesh_parameters(entry: Entry, options: Options) -> Iterator[Diagnostic]:
    yield from check_mesh_outputs(entry, options)
    if not {Role.MESH_VERTICES, Role.MESH_INDICES}.issubset(entry.signature.roles):
        message = "under -spirv, a mesh shader needs both 'out vertices' and 'out indices'"
        yield Diagnostic(INVALID_VULKAN_DECLARATION, entry.function.place, message)
    for role in (Role.MESH_VERTICES, Role.MESH_PRIMITIVES, Role.MESH_PAYLOAD):
        for parameter in entry.signature.parameters(role):
            type_ = parameter.type if role is Role.MESH_PAYLOAD else per_vertex_type(parameter)
            if not isinstance(type_, StructType) and not type_.is_unknown:
                message = f"under -spirv, '{role.value}' must be of a struct type"
                yield Diagnostic(INVALID_VULKAN_DECLARATION, parameter.place, message)


def _check_built_in(element: Element) -> Iterator[Diagnostic]:
    attribute = element.attribute("vk::builtin")
    row = VULKAN_BUILT_INS.get(attribute.text()) if attribute else None
    if attribute is None or row is None:
        return
    spelling = f"{element.type.plain}{'[]' * len(element.dimensions)}"
    if element.attribute("vk::location"):
        message = "a built-in cannot have a vk::location"
    elif spelling not in row.types:
        message = f"'{attribute.text()}' must be {either([repr(each) for each in row.types])}"
    elif element.point not in row.points:
        message = f"'{attribute.text()}' cannot be a {element.point.description}"
    else:
        return
    yield Diagnostic(INVALID_VULKAN_DECLARATION, attribute.place, message)


def _check_overridden(element: Element) -> Iterator[Diagnostic]:
    for field in filter(None, element.path):
        inner = field.annotations.semantic
        if inner and element.semantic and field is not element.declaration:
            message = f"'{inner.name}' is ignored, since the struct around it has the semantic '{element.name}'"
            yield Diagnostic(rules.IGNORED_IN_VULKAN, inner.place, message, severity=Severity.WARNING)


def _check_type(element: Element) -> Iterator[Diagnostic]:
    """Only what DXC refuses of a value that is never used. The validator has more, which lowering finds."""
    name, type_, wanted = system_name(element), element.type, None
    if element.interpretation is Interpretation.CLIP_CULL:
        is_float = type_.scalar.plain is FLOAT and not isinstance(type_, MatrixType)
        wanted = None if is_float else "a 'float', or a vector or array of them"
    elif name == "SV_InnerCoverage" and type_.plain is not UINT:
        wanted = "a 'uint'"
    elif name == "SV_Position" and element.point is Point.VERTEX_OUT:
        is_float4 = isinstance(type_, VectorType) and (type_.count, type_.scalar.size) == (4, 4)
        wanted = None if is_float4 and type_.scalar.is_float else "a 'float4'"
    elif name in ("SV_Target", "SV_Barycentrics") and not element.dimensions:
        yield from check_index(element)
    if wanted:
        yield report_element(rules.SEMANTIC_TYPE, element, f"under -spirv, '{name}' must be {wanted}")


def _check_interpolation(element: Element) -> Iterator[Diagnostic]:
    declaration = element.declaration
    is_judged = element.point is Point.PIXEL_IN or (
        element.point is Point.VERTEX_OUT and isinstance(declaration, Field)
    )
    if not is_judged or not _bears_semantic(element) or element.dimensions:
        return
    if not element.type.scalar.is_float and not _INTERPOLATING.isdisjoint(_modifiers(element)):
        yield report_element(rules.INVALID_INTERPOLATION, element, f"'{element.type.plain}' cannot be interpolated")
    elif system_name(element) == "SV_Barycentrics" and "nointerpolation" in _modifiers(element):
        yield report_element(rules.INVALID_INTERPOLATION, element, "'SV_Barycentrics' must be interpolated")


def _modifiers(element: Element) -> Collection[str]:
    return element.declaration.modifiers if isinstance(element.declaration, Variable) else ()


def _bears_semantic(element: Element) -> bool:
    """Whether the semantic is its own, and not that of a struct around it."""
    fields = list(filter(None, element.path))
    return not fields or fields[-1] is element.declaration


def _check_repeats(elements: Sequence[Element]) -> Iterator[Diagnostic]:
    """DXC compares semantics as they are spelt, so `A`, `a` and `A0` do not clash, unless they name a render target."""
    groups: dict[object, list[Element]] = {}
    for element in elements:
        semantic = element.semantic
        if element.interpretation is Interpretation.TARGET and not element.attribute("vk::location"):
            groups.setdefault(Interpretation.TARGET, []).append(element)
        elif system_name(element) == "SV_Barycentrics":
            groups.setdefault("noperspective" in _modifiers(element), []).append(element)
        elif semantic and _needs_location(element) and _bears_semantic(element):
            spelling = (semantic.name, semantic.number, semantic.has_index)
            groups.setdefault((element.point, spelling), []).append(element)
    for group in groups.values():
        if len(group) > 1 and system_name(group[0]) == "SV_Barycentrics":
            message = "of two inputs with 'SV_Barycentrics', just one must be 'noperspective'"
            yield report_element(rules.SEMANTIC_OVERLAP, group[1], message)
        else:
            yield from check_overlaps(group)


def _needs_location(element: Element) -> bool:
    is_builtin = system_name(element) not in ("", "SV_Target") or any(map(element.attribute, VULKAN_BUILTIN_ATTRIBUTES))
    return element.interpretation is not None and not is_builtin


def _check_blend_index(element: Element) -> Iterator[Diagnostic]:
    index, location = element.attribute("vk::index"), element.attribute("vk::location")
    if index is None:
        return
    if element.point is not Point.PIXEL_OUT:
        yield Diagnostic(INVALID_VULKAN_LOCATION, index.place, "vk::index is only for the outputs of a pixel shader")
    elif location is None or location.integer() != 0 or index.integer() not in (0, 1):
        message = "dual-source blending needs vk::location(0), and vk::index 0 or 1"
        yield Diagnostic(INVALID_VULKAN_LOCATION, index.place, message)


def _check_locations(elements: list[Element], direction: str) -> Iterator[Diagnostic]:
    if not any(element.attribute("vk::location") for element in elements):
        return
    taken: dict[tuple[int, int, int], Element] = {}
    for element in elements:
        location, index = element.attribute("vk::location"), element.attribute("vk::index")
        if location is None:
            message = f"'{element.declaration.name}' needs a vk::location, since another {direction} has one"
            yield Diagnostic(INVALID_VULKAN_LOCATION, element.declaration.place, message)
            continue
        for offset in range(prod(element.dimensions) * location_count(element.type)):
            number = location.integer() + offset
            other = taken.setdefault((number, index.integer() if index else 0, element.stream), element)
            if other.declaration is not element.declaration:
                message = f"{direction} location {number} is already taken by '{other.declaration.name}'"
                yield Diagnostic(INVALID_VULKAN_LOCATION, location.place, message)
                break
