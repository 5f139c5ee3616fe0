"""The rules for semantics: which need one, and by stage, direction, type and index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from hlsl_ls.builtins.semantics import ARBITRARY, SYSTEM_VALUES, Interpretation, Point, meaning_of, system_values_at
from hlsl_ls.diagnostics import entries as rules
from hlsl_ls.diagnostics.rule import Diagnostic, Fix, Note, Rule
from hlsl_ls.dialects import dialect_of
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import MESH_STAGES, Stage
from hlsl_ls.sema.availability import either
from hlsl_ls.sema.entries.flatten import extent_of, modern_name, result_point
from hlsl_ls.sema.entries.model import Element, Entry, Interpolation
from hlsl_ls.sema.entries.wording import needs_model, place_of
from hlsl_ls.sema.portability import GROUP_INDEX_OUTSIDE_COMPUTE, clang_objects
from hlsl_ls.sema.symbols import Field, Function
from hlsl_ls.sema.types import BOOL, VOID, ScalarKind

_GROUP_INDEX = SYSTEM_VALUES["sv_groupindex"]
_MAX_NAME_LENGTH = 64
_DEPTHS = ("SV_Depth", "SV_DepthLessEqual", "SV_DepthGreaterEqual")
_CLIP_CULL = ("SV_ClipDistance", "SV_CullDistance")
_TESS_FACTORS = ("SV_TessFactor", "SV_InsideTessFactor")
_EXCLUSIVE = (frozenset(_DEPTHS), frozenset(("SV_Coverage", "SV_InnerCoverage")))
_AT_CENTROID_OR_SAMPLE = (Interpolation.NOPERSPECTIVE_CENTROID, Interpolation.NOPERSPECTIVE_SAMPLE)
_PER_SAMPLE = (Interpolation.LINEAR_SAMPLE, Interpolation.NOPERSPECTIVE_SAMPLE)
# Attributes that give a Vulkan stage variable its meaning, whatever its semantic.
VULKAN_BUILTIN_ATTRIBUTES = ("vk::builtin", "vk::ext_decorate", "vk::ext_storage_class")


def check_meanings(entry: Entry, options: Options) -> Iterator[Diagnostic]:
    """Whether each element has a semantic that exists at its point."""
    for element in entry.elements:
        if any(element.attribute(name) for name in VULKAN_BUILTIN_ATTRIBUTES):
            continue
        if element.semantic is None:
            yield _missing(element, entry)
        elif element.meaning is None:
            yield _unknown(element)
        elif element.point not in element.meaning.points:
            yield _misplaced(element, entry.stage, options)
        elif element.interpretation is None:
            message = needs_model(f"'{element.meaning.name}'", element.meaning.shader_model)
            yield report_element(rules.UNAVAILABLE_IN_SHADER_MODEL, element, message)


def check_portability(entry: Entry, options: Options) -> Iterator[Diagnostic]:
    if entry.stage in MESH_STAGES:
        for element in entry.elements:
            if element.semantic and element.meaning is _GROUP_INDEX and element.interpretation:
                yield from clang_objects(
                    GROUP_INDEX_OUTSIDE_COMPUTE, element.semantic.place, entry.stage.title, options
                )


def check_dxil_signatures(entry: Entry) -> Iterator[Diagnostic]:
    """What DXIL's validator demands of the elements that have a meaning."""
    own = [element for element in entry.signature.elements if element.interpretation]
    extra = entry.patch_constant.elements if entry.patch_constant else ()
    constants = [element for element in extra if element.interpretation and element.point is Point.PATCH_CONSTANT_OUT]
    for element in (*own, *constants):
        if element.interpretation is not Interpretation.NOT_IN_SIGNATURE:
            yield from _check_element(element)
        elif element.point is Point.COMPUTE_IN and element.semantic and element.semantic.has_index:
            yield report_element(rules.SEMANTIC_INDEX, element, f"'{system_name(element)}' takes no index")
    signatures: dict[tuple[Point, int], list[Element]] = {}
    for element in (*own, *constants):
        # A compute shader may ask for one value as often as it likes.
        if element.point is not Point.COMPUTE_IN:
            signatures.setdefault((element.point, element.stream), []).append(element)
    for elements in signatures.values():
        yield from check_overlaps(elements)
        yield from _check_clip_and_cull(elements)
    if entry.stage is Stage.PIXEL:
        yield from _check_conservative_depth(own)


def check_void_result(entry: Entry, options: Options) -> Iterator[Diagnostic]:
    """A semantic on `void` makes no element, yet it must be one that the stage can write."""
    semantic = entry.function.annotations.semantic
    if semantic and entry.function.return_type is VOID:
        point = result_point(entry.stage)
        meaning = meaning_of(modern_name(semantic, point, options)) if point else None
        if meaning is None or point not in meaning.points:
            message = f"'{semantic.name}' cannot be a result in {entry.stage.value} shaders"
            yield Diagnostic(rules.SEMANTIC_UNSUPPORTED_IN_STAGE, semantic.place, message)


def system_name(element: Element) -> str:
    """The system value that the element is at its point, or ""."""
    is_special = element.interpretation not in (None, Interpretation.ARBITRARY)
    return element.meaning.name if element.meaning and is_special else ""


def report_element(rule: Rule, element: Element, message: str, notes: tuple[Note, ...] = ()) -> Diagnostic:
    return Diagnostic(rule, element.semantic.place if element.semantic else element.declaration.place, message, notes)


def _missing(element: Element, entry: Entry) -> Diagnostic:
    declaration = element.declaration
    direction = "output" if element.point.is_output else "input"
    if isinstance(declaration, Function):
        return Diagnostic(
            rules.MISSING_SEMANTIC, declaration.place, f"the result of '{declaration.name}' needs a semantic"
        )
    if not isinstance(declaration, Field):
        message = f"{direction} '{declaration.name}' of an entry point needs a semantic"
        return Diagnostic(rules.MISSING_SEMANTIC, declaration.place, message)
    constants = entry.patch_constant
    function = constants.function if constants and element not in entry.signature.elements else entry.function
    root = place_of(element.parameter or function)
    message = f"'{declaration.qualified_name}' needs a semantic, as an {direction} of '{function.name}'"
    # A built-in struct has no text to point at.
    notes = (Note(root, f"'{declaration.owner}' is used here"),) if declaration.place else ()
    return Diagnostic(rules.MISSING_SEMANTIC, declaration.place or root, message, notes)


def _unknown(element: Element) -> Diagnostic:
    assert element.semantic
    names = {value.name.lower(): value.name for value in system_values_at(element.point)}
    message = f"unknown system value '{element.name}'"
    close = get_close_matches(element.name.lower(), names, 1, 0.8)
    if not close:
        return report_element(rules.UNKNOWN_SYSTEM_VALUE, element, message)
    name, place = names[close[0]], element.semantic.place
    fix = Fix(f"Change to '{name}'", ((place._replace(end=place.start + len(element.name)), name),))
    return Diagnostic(rules.UNKNOWN_SYSTEM_VALUE, place, f"{message}; did you mean '{name}'?", fixes=(fix,))


def _misplaced(element: Element, stage: Stage, options: Options) -> Diagnostic:
    meaning = element.meaning
    assert meaning
    if meaning is ARBITRARY:
        allowed = either([f"'{value.name}'" for value in system_values_at(element.point)])
        message = f"'{element.name}' is a user semantic, but a {element.point.description} must be {allowed}"
        return report_element(rules.SEMANTIC_UNSUPPORTED_IN_STAGE, element, message)
    special = [point for point, use in meaning.points.items() if use is not Interpretation.ARBITRARY]
    if here := [point.description for point in special if point.stage is stage]:
        message = f"'{meaning.name}' cannot be a {element.point.description}, only a {either(here)}"
        return report_element(rules.SEMANTIC_WRONG_DIRECTION, element, message)
    stages = list(dict.fromkeys(point.stage.title for point in special)) or ["a node record"]
    if meaning is _GROUP_INDEX and dialect_of(options).clang_entry_rules:
        stages = [Stage.COMPUTE.title]
    message = f"attribute '{meaning.name}' is unsupported in {stage.title} shaders, requires {either(stages)}"
    return report_element(rules.SEMANTIC_UNSUPPORTED_IN_STAGE, element, message)


def _check_element(element: Element) -> Iterator[Diagnostic]:
    name, scalar = system_name(element), element.type.scalar
    if scalar.size == 8:
        yield report_element(rules.SEMANTIC_TYPE, element, f"'{element.type.plain}' cannot be a shader input or output")
    elif len(element.name) > _MAX_NAME_LENGTH:
        yield report_element(rules.STAGE_LIMIT, element, f"a semantic's name has at most {_MAX_NAME_LENGTH} characters")
    elif len(element.numbers) < element.rows:
        yield report_element(
            rules.SEMANTIC_OVERLAP, element, f"each element of the array would repeat '{element.name}'"
        )
    elif name and (wanted := _wanted_type(name, element)):
        yield report_element(rules.SEMANTIC_TYPE, element, f"'{name}' must be {wanted}")
    elif name:
        yield from check_index(element)
    is_interpolated = element.interpolation not in (Interpolation.UNDEFINED, Interpolation.CONSTANT)
    if is_interpolated and not scalar.is_float:
        yield report_element(rules.INVALID_INTERPOLATION, element, f"'{element.type.plain}' cannot be interpolated")
    elif is_interpolated and element.point is Point.MESH_PRIMITIVE_OUT:
        yield report_element(rules.INVALID_INTERPOLATION, element, "the outputs of a primitive cannot be interpolated")
    elif name == "SV_Barycentrics" and not is_interpolated:
        yield report_element(rules.INVALID_INTERPOLATION, element, "'SV_Barycentrics' must be interpolated")


def check_index(element: Element) -> Iterator[Diagnostic]:
    """Of a system value."""
    name, limit = system_name(element), element.meaning.max_index if element.meaning else None
    last = element.numbers[0] if name in _TESS_FACTORS else element.numbers[-1]
    if limit is not None and last > limit:
        yield report_element(rules.SEMANTIC_INDEX, element, f"the index of '{name}' is at most {limit}, not {last}")


def _wanted_type(name: str, element: Element) -> str | None:
    """What the system value should have been declared as, if its type is wrong."""
    assert element.meaning
    scalar, usual = element.type.scalar, element.meaning.type
    if name == "SV_Target":
        return "a scalar or a vector" if extent_of(element.type).rows > 1 else None
    if name in _CLIP_CULL or name in _TESS_FACTORS:
        return None if scalar.is_float else "of floating-point type"
    if name == "SV_IsFrontFace":
        suits = not scalar.is_float and scalar.bits != 16
    elif usual == "bool":
        suits = scalar is BOOL
    else:
        suits = scalar.is_float if usual.startswith("float") else scalar.kind is ScalarKind.UNSIGNED
    columns = int(usual[-1]) if usual[-1].isdigit() else 1
    return None if suits and element.columns == columns and element.rows == 1 else f"'{usual}'"


def check_overlaps(elements: Iterable[Element]) -> Iterator[Diagnostic]:
    taken: dict[tuple[str, int], Element] = {}
    system_values: dict[str, Element] = {}
    for element in elements:
        keys = [(element.name.lower(), number) for number in element.numbers]
        clash = next((key for key in keys if key in taken), None)
        name = system_name(element)
        rivals = [other for group in _EXCLUSIVE if name in group for other in sorted(group) if other in system_values]
        if clash:
            message = f"semantic '{element.name}{clash[1]}' is used twice"
            yield report_element(rules.SEMANTIC_OVERLAP, element, message, _first_use(taken[clash]))
        elif rivals:
            message = f"'{name}' cannot be used together with '{rivals[0]}'"
            yield report_element(rules.SEMANTIC_OVERLAP, element, message, _first_use(system_values[rivals[0]]))
        taken.update(dict.fromkeys(keys, element))
        system_values[name] = element


def _first_use(element: Element) -> tuple[Note, ...]:
    return (Note(element.semantic.place, "the other one is here"),) if element.semantic else ()


def _check_clip_and_cull(elements: Iterable[Element]) -> Iterator[Diagnostic]:
    distances = [element for element in elements if system_name(element) in _CLIP_CULL]
    if sum(element.rows * element.columns for element in distances) > 8:
        yield report_element(rules.STAGE_LIMIT, distances[-1], "there can be at most 8 clip and cull distances in all")


def _check_conservative_depth(elements: list[Element]) -> Iterator[Diagnostic]:
    named = {system_name(element): element for element in elements}
    position = named.get("SV_Position")
    depth = next((name for name in _DEPTHS[1:] if name in named), None)
    per_sample = "SV_SampleIndex" in named or any(element.interpolation in _PER_SAMPLE for element in elements)
    if position and depth and not per_sample and position.interpolation not in _AT_CENTROID_OR_SAMPLE:
        message = f"'SV_Position' must be 'centroid' or 'sample' in a shader that writes '{depth}'"
        yield report_element(rules.INVALID_INTERPOLATION, position, message)
