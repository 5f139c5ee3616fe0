"""What each stage demands of an entry point's attributes, parameters and result."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from hlsl_ls.builtins.attributes import ATTRIBUTES
from hlsl_ls.builtins.records import Category
from hlsl_ls.builtins.semantics import Point
from hlsl_ls.diagnostics import entries as rules
from hlsl_ls.diagnostics.annotations import IGNORED_ATTRIBUTE, MISPLACED_ATTRIBUTE
from hlsl_ls.diagnostics.rule import Absent, Diagnostic, Missing
from hlsl_ls.dialects import dialect_of
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import FIRST_MODEL_OF_STAGE, MESH_STAGES, RAY_STAGES, Stage
from hlsl_ls.sema.availability import either
from hlsl_ls.sema.entries.contents import contained_resources, contained_types
from hlsl_ls.sema.entries.flatten import MAX_ROWS, ROLE_POINTS, extent_of, has_outputs, per_vertex_type
from hlsl_ls.sema.entries.model import PRIMITIVE_SIZES, Element, Entry, Role, Signature, primitive_of
from hlsl_ls.sema.entries.wording import needs_model
from hlsl_ls.sema.layout import Packing, layout_of, round_up
from hlsl_ls.sema.symbols import Function, Parameter, Symbol
from hlsl_ls.sema.types import (
    UINT,
    VOID,
    ArrayType,
    MatrixType,
    ObjectType,
    Type,
    VectorType,
    is_true_matrix,
    vector_of,
)

_REQUIRED = {
    Stage.COMPUTE: ("numthreads",),
    Stage.AMPLIFICATION: ("numthreads",),
    Stage.MESH: ("numthreads", "outputtopology"),
    Stage.GEOMETRY: ("maxvertexcount",),
    Stage.HULL: ("patchconstantfunc", "outputtopology", "outputcontrolpoints"),
}
_REQUIRED_BY_DXIL = {Stage.HULL: ("domain", "partitioning"), Stage.DOMAIN: ("domain",)}
_ONLY_WARNED = ("partitioning", "outputtopology")
_MESH_ROLES = (Role.MESH_VERTICES, Role.MESH_PRIMITIVES, Role.MESH_INDICES)
_INDEX_TYPES: dict[str, Type] = {"line": vector_of(UINT, 2), "triangle": vector_of(UINT, 3)}
_VULKAN_INDEX_TYPES = {"point": UINT, **_INDEX_TYPES}
_MAX_MESH_OUTPUTS = 256
_MAX_MESH_PAYLOAD = 16384
_MAX_MESH_OUTPUT_BYTES = 32768
_MAX_MESH_BYTES = 48128
_MAX_GEOMETRY_SCALARS = 1024


def check_declaration(entry: Entry, options: Options, *, is_compiled: bool) -> Iterator[Diagnostic]:
    """What holds for every target, even of a function marked `[shader]` that is not the one being compiled."""
    dialect = dialect_of(options)
    required = _REQUIRED.get(entry.stage, ())
    if entry.stage is Stage.COMPUTE and not is_compiled:
        required = ()
    elif entry.stage is Stage.MESH and dialect.clang_entry_rules:
        required = ("numthreads",)
    yield from _require(entry, required)
    if not dialect.model_6_builtins:
        yield from _check_deferred_arguments(entry)
        return
    yield from check_interface_types(entry.function)
    for attribute in entry.function.annotations.attributes:
        record = ATTRIBUTES[attribute.name]
        if not record.stages or entry.stage in record.stages:
            continue
        message = (
            f"attribute '{record.name}' is only allowed in {either([stage.value for stage in record.stages])} shaders"
        )
        if Stage.NODE in record.stages and attribute.name != "numthreads":
            yield Diagnostic(MISPLACED_ATTRIBUTE, attribute.place, message)
        elif is_compiled and options.stage is not Stage.LIBRARY and not options.spirv:
            rule = IGNORED_ATTRIBUTE if attribute.name in _ONLY_WARNED else MISPLACED_ATTRIBUTE
            yield Diagnostic(rule, attribute.place, message)
    wave_size = entry.attribute("wavesize")
    if wave_size and is_compiled:
        is_range = len(wave_size.arguments) > 1
        model = (6, 8) if is_range else (6, 6)
        if options.shader_model < model:
            message = needs_model("a range of wave sizes" if is_range else "'WaveSize'", model)
            yield Diagnostic(rules.UNAVAILABLE_IN_SHADER_MODEL, wave_size.place, message)
    semantic = None if dialect.uniform_entry_parameters else entry.function.annotations.semantic
    if entry.stage is Stage.VERTEX and semantic and (semantic.name.upper(), semantic.number) == ("POSITION", 0):
        message = f"'{semantic.name}' is a user-defined semantic; did you mean 'SV_Position'?"
        yield Diagnostic(rules.LEGACY_SEMANTIC, entry.function.place, message)


def _check_deferred_arguments(entry: Entry) -> Iterator[Diagnostic]:
    """FXC looks at an attribute's arguments only when it compiles a stage that uses it."""
    for attribute in entry.function.annotations.attributes:
        if entry.stage in ATTRIBUTES[attribute.name].stages:
            yield from attribute.deferred


def check_interface_types(function: Function) -> Iterator[Diagnostic]:
    """Long vectors and hit objects never cross a stage's boundary."""
    declared: list[tuple[Symbol, Type]] = [(parameter, parameter.type) for parameter in function.parameters]
    for symbol, type_ in (*declared, (function, function.return_type)):
        for part in contained_types(type_):
            is_hit_object = isinstance(part, ObjectType) and part.record.category is Category.HIT_OBJECT
            if is_hit_object or (isinstance(part, VectorType) and part.count > 4):
                yield _invalid(symbol, f"'{part}' cannot be an input or output of a shader")
                break


def check_dxil_stage(entry: Entry, options: Options) -> Iterator[Diagnostic]:
    """What Direct3D's compilers and validators add."""
    yield from _require(entry, _REQUIRED_BY_DXIL.get(entry.stage, ()))
    yield from _check_threads(entry)
    dialect = dialect_of(options)
    model = FIRST_MODEL_OF_STAGE[entry.stage]
    # Clang lets a triple pair any stage with any model, DXC a library any ray shader, and FXC promotes `ps_1_x`.
    is_lenient = dialect.clang_entry_rules or entry.stage in (*RAY_STAGES, Stage.PIXEL)
    if options.shader_model < model and not is_lenient:
        message = needs_model(f"a {entry.stage.value} shader", model)
        yield Diagnostic(rules.UNAVAILABLE_IN_SHADER_MODEL, entry.function.place, message)
    if entry.stage not in RAY_STAGES and entry.stage is not Stage.NODE:
        yield from check_parameters(entry.signature, entry.stage, takes_resources=dialect.uniform_entry_parameters)
    if entry.stage is Stage.GEOMETRY:
        yield from _check_geometry_inputs(entry)
        yield from _check_geometry_outputs(entry, needs_stream=dialect.model_6_builtins)
    elif entry.stage is Stage.MESH:
        yield from check_mesh_outputs(entry, options)
        yield from _check_mesh_sizes(entry)
    elif (planes := entry.attribute("clipplanes")) and not any(map(_is_position_output, entry.elements)):
        yield Diagnostic(MISPLACED_ATTRIBUTE, planes.place, "'clipplanes' needs an SV_Position output")


def _is_position_output(element: Element) -> bool:
    return element.point.is_output and element.name.lower() == "sv_position"


def check_parameters(signature: Signature, stage: Stage, *, takes_resources: bool = False) -> Iterator[Diagnostic]:
    function = signature.function
    if function.return_type is not VOID and extent_of(function.return_type).rows and not has_outputs(stage):
        yield _invalid(function, f"a {stage.value} shader must return void")
    for parameter, role in zip(function.parameters, signature.roles, strict=True):
        rows = extent_of(parameter.type if role is Role.VALUE else per_vertex_type(parameter)).rows
        if role in (Role.INPUT_PATCH, Role.OUTPUT_PATCH):
            if parameter.is_out:
                yield _invalid(parameter, f"an {role.value} cannot be an output")
            if signature.parameters(role)[0] is not parameter:
                yield _invalid(function, f"there may be only one {role.value} parameter")
        if role is Role.VALUE and parameter.is_out and rows and not has_outputs(stage):
            yield _invalid(parameter, f"a {stage.value} shader has no 'out' parameters of this kind")
        elif role is Role.VALUE and contained_resources(parameter.type) and (parameter.is_out or not takes_resources):
            yield _invalid(parameter, "an entry point cannot take a resource; declare it as a global")
        elif not _allows(stage, role):
            yield _invalid(parameter, f"a {stage.value} shader takes no {role.value} parameter")
        elif rows > MAX_ROWS and (role is Role.VALUE or (stage, role) in ROLE_POINTS):
            yield Diagnostic(rules.STAGE_LIMIT, parameter.place, f"'{parameter.name}' is too large for a signature")


def _allows(stage: Stage, role: Role) -> bool:
    if role in (Role.MESH_INDICES, Role.MESH_PAYLOAD):
        return stage is Stage.MESH
    return role in (Role.VALUE, Role.UNIFORM) or (stage, role) in ROLE_POINTS


def _invalid(symbol: Symbol, message: str) -> Diagnostic:
    return Diagnostic(rules.INVALID_ENTRY_PARAMETER, symbol.place, message)


def _require(entry: Entry, names: tuple[str, ...]) -> Iterator[Diagnostic]:
    for name in names:
        if entry.attribute(name) is None:
            message = f"{entry.stage.value} entry point must have a valid {ATTRIBUTES[name].signature} attribute"
            missing = Missing(Absent.ATTRIBUTE, name)
            yield Diagnostic(rules.MISSING_ATTRIBUTE, entry.function.place, message, missing=missing)


def _check_threads(entry: Entry) -> Iterator[Diagnostic]:
    attribute = entry.attribute("numthreads")
    if attribute is None:
        return
    if entry.stage in MESH_STAGES and prod(entry.threads) > 128:
        message = f"a {entry.stage.value} shader has at most 128 threads in a group, not {prod(entry.threads)}"
        yield Diagnostic(rules.STAGE_LIMIT, attribute.place, message)
    elif entry.stage in (Stage.COMPUTE, Stage.NODE) and (entry.threads[2] > 64 or min(entry.threads) < 1):
        yield Diagnostic(
            rules.STAGE_LIMIT, attribute.place, "a group has 1 to 1024 threads along x and y, 1 to 64 along z"
        )


def _length(parameter: Parameter) -> int | None:
    return parameter.type.length if isinstance(parameter.type, ArrayType) else None


def _check_geometry_inputs(entry: Entry) -> Iterator[Diagnostic]:
    first = None
    for parameter in entry.signature.parameters(Role.INPUT_PRIMITIVE):
        primitive = primitive_of(parameter)
        first = first or primitive
        if primitive != first:
            yield _invalid(parameter, f"'{primitive}' conflicts with the '{first}' of an earlier parameter")
        if not parameter.type.is_unknown and _length(parameter) != PRIMITIVE_SIZES[primitive]:
            yield _invalid(parameter, f"a '{primitive}' input must be an array of {PRIMITIVE_SIZES[primitive]}")


def _check_geometry_outputs(entry: Entry, *, needs_stream: bool) -> Iterator[Diagnostic]:
    streams = entry.signature.parameters(Role.STREAM)
    kinds = {stream.type.name for stream in streams if isinstance(stream.type, ObjectType)}
    if len(streams) > 4 or (len(streams) > 1 and kinds != {"PointStream"}):
        yield _invalid(entry.function, "several output streams must all be point streams, and at most 4")
    elif needs_stream and not streams and not any(parameter.type.is_unknown for parameter in entry.function.parameters):
        yield _invalid(entry.function, "a geometry shader needs an output stream")
    vertices, instance = entry.attribute("maxvertexcount"), entry.attribute("instance")
    scalars = _scalars_at(entry, Point.GEOMETRY_OUT)
    if vertices and vertices.integer() * max(scalars, 1) > _MAX_GEOMETRY_SCALARS:
        message = (
            f"{vertices.integer()} vertices of {scalars} scalars exceed the limit of {_MAX_GEOMETRY_SCALARS} scalars"
        )
        yield Diagnostic(rules.STAGE_LIMIT, vertices.place, message)
    if instance and not 1 <= instance.integer() <= 32:
        yield Diagnostic(rules.STAGE_LIMIT, instance.place, "a geometry shader has 1 to 32 instances")


def _scalars_at(entry: Entry, point: Point) -> int:
    return sum(element.rows * element.columns for element in entry.elements if element.point is point)


def check_mesh_outputs(entry: Entry, options: Options) -> Iterator[Diagnostic]:
    """Vulkan also has points, and leaves the limits to the device."""
    index_types = _VULKAN_INDEX_TYPES if options.spirv else _INDEX_TYPES
    for role in (*_MESH_ROLES, Role.MESH_PAYLOAD):
        for parameter in entry.signature.parameters(role)[1:]:
            yield _invalid(parameter, f"there may be only one '{role.value}' parameter")
    primitive_count = None
    for parameter, role in zip(entry.function.parameters, entry.signature.roles, strict=True):
        if role not in _MESH_ROLES or per_vertex_type(parameter).is_unknown:
            continue
        length = _length(parameter)
        if length is None or not parameter.is_out:
            yield _invalid(parameter, f"'{role.value}' must be an 'out' array of constant length")
        elif length > _MAX_MESH_OUTPUTS and not options.spirv:
            yield Diagnostic(rules.STAGE_LIMIT, parameter.place, f"'{role.value}' holds at most {_MAX_MESH_OUTPUTS}")
        elif role is not Role.MESH_VERTICES and length != (primitive_count := primitive_count or length):
            yield _invalid(parameter, "'indices' and 'primitives' must have the same length")
        elif role is Role.MESH_INDICES:
            wanted = [type_ for name, type_ in index_types.items() if entry.text("outputtopology") == name]
            wanted = wanted or list(index_types.values())
            given = per_vertex_type(parameter).plain
            if options.spirv and isinstance(given, MatrixType) and not is_true_matrix(given):
                given = vector_of(given.scalar, given.count)
            if given not in wanted:
                yield _invalid(parameter, f"the indices of this topology must be {either(list(map(str, wanted)))}")


def _check_mesh_sizes(entry: Entry) -> Iterator[Diagnostic]:
    output = sum(
        4 * _scalars_at(entry, ROLE_POINTS[Stage.MESH, role]) * round_up(_length(parameter) or 0, 32)
        for role in (Role.MESH_VERTICES, Role.MESH_PRIMITIVES)
        for parameter in entry.signature.parameters(role)[:1]
    )
    payloads = entry.signature.parameters(Role.MESH_PAYLOAD)
    payload = layout_of(payloads[0].declared_type, Packing.NATURAL).size if payloads else 0
    for subject, size, limit in (
        ("payload takes", payload, _MAX_MESH_PAYLOAD),
        ("outputs take", output, _MAX_MESH_OUTPUT_BYTES),
        ("payload and outputs take", payload + output, _MAX_MESH_BYTES),
    ):
        if size > limit:
            yield Diagnostic(
                rules.STAGE_LIMIT, entry.function.place, f"the {subject} {size} bytes; the limit is {limit}"
            )
            return
