"""A small shader for each row of the intrinsic tables, and for each system value at each signature point."""

import re
from functools import cache
from typing import NamedTuple

from hlsl_ls.builtins import catalog
from hlsl_ls.builtins.meanings import Family
from hlsl_ls.builtins.overloads import overloads
from hlsl_ls.builtins.records import Category, Direction, Form
from hlsl_ls.builtins.rows import expand
from hlsl_ls.builtins.semantics import SYSTEM_VALUES, Point
from hlsl_ls.builtins.tables import legacy


class Probe(NamedTuple):
    """`source` defines `probe`, which is the entry point unless `flags` name a library."""

    label: str
    source: str
    flags: str
    baseline: str = ""  # For a system value: the same entry without it.


_FLAGS = "-T lib_6_9 -enable-16bit-types"
_USUAL_SCALARS = ("float", "int", "uint")
_PRELUDE = "struct Struct { float member; };\n"
# Texture2D stands for the rest in all but these methods, whose operands follow the texture's shape.
_SHAPED_METHODS = "Sample SampleGrad SampleCmp Gather Load GetDimensions GetSamplePosition CalculateLevelOfDetail"
_OBJECT_ARGUMENTS = {
    Category.FEEDBACK_TEXTURE: "<0>",
    Category.RAY_QUERY: "<0>",
    **dict.fromkeys((Category.NODE_INPUT, Category.NODE_OUTPUT, Category.NODE_OUTPUT_RECORDS), "<Struct>"),
    Category.STREAM: "<Vertex>",
}
_SPELLINGS = {
    "U": "uint",
    "RayQuery": "RayQuery<0>",
    "vk::BufferPointer": "vk::BufferPointer<uint>",
    "ThreadNodeOutputRecords": "ThreadNodeOutputRecords<Struct>",
    "GroupNodeOutputRecords": "GroupNodeOutputRecords<Struct>",
    "RWBuffer": "RWBuffer<uint>",
}
# The arguments that must be constants, or that a parameter cannot stand for.
_ARGUMENTS = {
    "memoryTypeFlags": "UAV_MEMORY",
    "semanticFlags": "DEVICE_SCOPE",
    "format": '"text"',
    "scope": "vk::SubgroupScope",
    "mode": "4446",
    "alignment": "16",
    "offset": "{type}({counting})",
    "offset0": "int2(0, 0)",
    "offset1": "int2(1, 1)",
    "offset2": "int2(2, 2)",
    "offset3": "int2(3, 3)",
    "offset4": "int2(4, 4)",
}
_HULL = """
struct Factors {{ float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; {PCOut} }};
struct Point {{ float4 a : A; {HSCPIn} }};
struct Output {{ float4 a : A; {HSCPOut} }};
Factors constants(InputPatch<Point, 3> points {PCIn}) {{ Factors o = (Factors)0; {constants} return o; }}
[domain("tri")] [partitioning("{partitioning}")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Output probe(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID {HSIn})
{{ Output o = (Output)0; {body} return o; }}
"""
_ENTRIES = {
    "vs": """struct Input {{ float4 a : A; {VSIn} }}; struct Output {{ float4 a : A; {VSOut} }};
        Output probe(Input i) {{ Output o = (Output)0; {body} return o; }}""",
    "ps": """struct Input {{ float4 a : A; {PSIn} }}; struct Output {{ float4 a : SV_Target1; {PSOut} }};
        Output probe(Input i) {{ Output o = (Output)0; {body} return o; }}""",
    "hs": _HULL,
    "ds": """struct Input {{ float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; {DSIn} }};
        struct Point {{ float4 a : A; {DSCPIn} }}; struct Output {{ float4 a : A; {DSOut} }};
        [domain("tri")] Output probe(Input i, OutputPatch<Point, 3> points)
        {{ Output o = (Output)0; {body} return o; }}""",
    "gs": """struct Point {{ float4 a : A; {GSVIn} }}; struct Output {{ float4 a : A; {GSOut} }};
        [maxvertexcount(1)] void probe(point Point points[1], inout PointStream<Output> stream {GSIn})
        {{ Output o = (Output)0; {body} stream.Append(o); }}""",
    "cs": "struct Input {{ {CSIn} }}; [numthreads(2, 2, 2)] void probe(Input i) {{ {body} }}",
    "as": """struct Input {{ {ASIn} }}; struct Payload {{ uint a; }}; groupshared Payload payload;
        [numthreads(2, 2, 2)] void probe(Input i) {{ {body} DispatchMesh(1, 1, 1, payload); }}""",
    "ms": """struct Input {{ {MSIn} }}; struct Vertex {{ float4 a : A; {MSOut} }};
        struct Primitive {{ float4 b : B; {MSPOut} }};
        [numthreads(2, 2, 2)] [outputtopology("triangle")]
        void probe(Input i, out vertices Vertex vertex[3], out primitives Primitive primitive[1],
                   out indices uint3 corners[1])
        {{ SetMeshOutputCounts(3, 1); vertex[0] = (Vertex)0; primitive[0] = (Primitive)0; corners[0] = 0; {body} }}""",
}
_PARAMETER_POINTS = (Point.PATCH_CONSTANT_IN, Point.HULL_IN, Point.GEOMETRY_IN)
_PER_VERTEX_POINTS = (Point.HULL_CONTROL_POINT_IN, Point.DOMAIN_CONTROL_POINT_IN, Point.GEOMETRY_VERTEX_IN)
_TESSELLATION_FACTORS = {"SV_TessFactor": "edges[2]", "SV_InsideTessFactor": "inside"}


def _entry(profile, **parts):
    blank = {point.value: "" for point in Point} | {"body": "", "constants": "", "partitioning": "integer"}
    return _ENTRIES[profile].format(**blank | parts)


def _system_value_probe(value, point):
    profile = point.stage.prefix
    declared, used = f"{value.type} v : {value.name}", "v"
    if value.name in _TESSELLATION_FACTORS:
        declaration, used = "", _TESSELLATION_FACTORS[value.name]
    elif value.name == "SV_OutputControlPointID":
        declaration, used = "", "id"
    else:
        declaration = f", {declared}" if point in _PARAMETER_POINTS else f"{declared};"
    if point in _PER_VERTEX_POINTS:
        used = f"points[0].{used}"
    elif point not in _PARAMETER_POINTS:
        used = f"i.{used}"
    sink = f"RWStructuredBuffer<{value.type.removesuffix('[]')}> sink;\n"
    parts = {point.value: declaration}
    if not point.is_output:
        parts["constants" if point is Point.PATCH_CONSTANT_IN else "body"] = f"sink[0] = {used};"
    elif not declaration:
        parts["constants"] = f"o.{_TESSELLATION_FACTORS[value.name]} = 5;"
    flags = f"-T {profile}_6_8 -E probe"
    # No hull shader for Vulkan can do without its control point.
    baseline = "" if used == "id" else _entry(profile)
    return Probe(f"{value.name} {point.value}", sink + _entry(profile, **parts), flags, baseline)


@cache
def system_value_probes():
    return [_system_value_probe(value, point) for value in SYSTEM_VALUES.values() for point in value.points]


def _sizes(overload):
    spellings = [overload.result, *(parameter.type for parameter in overload.parameters)]
    return [size for each in spellings for match in re.findall(r"[a-z]([1-4])(?:x([1-4]))?$", each) for size in match]


def _telling_shape(intrinsic, candidates):
    """Scalars for work on each component; else the smallest shape in which rows and columns can be told apart."""
    if intrinsic.result.form in (Form.ANY, Form.VOID):
        return candidates[0]
    if any(parameter.pattern.form is Form.ANY for parameter in intrinsic.parameters):
        return candidates[1]

    def rank(overload):
        sizes = [int(size) for size in _sizes(overload) if size]
        return 1 in sizes, -min(len(set(sizes)), 2), sum(sizes)

    return min(candidates, key=rank)


def _representatives(intrinsic, element):
    """One overload each for float, signed and unsigned, or for whatever other types the row has."""
    by_scalars = {}
    for overload in overloads(intrinsic, True, element):
        scalars = tuple(re.sub(r"[1-4](x[1-4])?$", "", parameter.type) for parameter in overload.parameters)
        by_scalars.setdefault(scalars, []).append(overload)
    columns = [column for column in zip(*by_scalars, strict=True) if len(set(column)) > 1]
    varying = columns[0] if columns else [""]
    groups = dict(zip(varying, by_scalars.values(), strict=True))
    for scalar in [scalar for scalar in _USUAL_SCALARS if scalar in groups] or groups:
        yield scalar, _telling_shape(intrinsic, groups[scalar])


def _call(intrinsic, overload, receiver):
    """The parameters of a function that makes this call, the globals that it needs, and the call."""
    is_changed = "Stream" in receiver or intrinsic.name == "SetShaderTableIndex"
    parameters = [f"{'inout ' if is_changed else ''}{receiver} object"] if receiver else []
    declarations, arguments = "", []
    for parameter, declared in zip(intrinsic.parameters, overload.parameters, strict=False):
        name, spelling = parameter.name, _SPELLINGS.get(declared.type, declared.type)
        if name in _ARGUMENTS:
            counting = ", ".join("123"[: int(spelling[-1]) if spelling[-1].isdigit() else 1])
            arguments.append(_ARGUMENTS[name].format(type=spelling, counting=counting))
            continue
        if parameter.direction is Direction.REF:
            declarations += f"groupshared {spelling} {name};\n"
        else:
            parameters.append(f"{declared.direction} {spelling} {name}")
        arguments.append(name)
    callee = f"object.{intrinsic.name}" if receiver else intrinsic.qualified_name
    if intrinsic.result.names == ("vk::BufferPointer",):
        callee += "<uint>"
    return parameters, declarations, f"{callee}({', '.join(arguments)})"


def _function_probes(label, intrinsic, overload, receiver):
    parameters, declarations, call = _call(intrinsic, overload, receiver)
    result = _SPELLINGS.get(overload.result, overload.result)
    if "Vertex" in receiver:
        declarations += "struct Vertex { float a : A; };\n"
    if intrinsic.name == "FinishedCrossGroupSharing":
        declarations += "struct [NodeTrackRWInputSharing] Tracked { float member; };\n"
        parameters = [parameter.replace("Struct", "Tracked") for parameter in parameters]
    if intrinsic.stages == {"hull"}:
        yield from _tessellation_probes(label, parameters, call)
    elif [parameter.name for parameter in intrinsic.parameters[:1]] == ["input"]:
        listed = ", ".join(f"{parameter} : {chr(ord('A') + number)}" for number, parameter in enumerate(parameters))
        mode = "nointerpolation" if intrinsic.model > (6, 0) else ""
        yield Probe(label, f"{result} probe({mode} {listed}) : SV_Target {{ return {call}; }}", "-T ps_6_8 -E probe")
    elif [parameter.name for parameter in intrinsic.parameters[:1]] == ["mode"]:
        yield Probe(label, f"void probe() {{ {call}; }}", "-T ps_6_8 -E probe")
    else:
        function = f"{result} probe({', '.join(parameters)}) {{ return {call}; }}"
        yield Probe(label, _PRELUDE + declarations + function, _FLAGS)
        if intrinsic.family is Family.CLASSIFY:
            source = function.replace("float", "half")
            yield Probe(f"{label} of a half before model 6.9", source, "-T lib_6_8 -enable-16bit-types")
        if "groupshared" in declarations:
            buffer = re.sub(r"groupshared (\w+) destination", r"RWStructuredBuffer<\1> buffer", declarations)
            yield Probe(f"{label} in a buffer", buffer + function.replace("(destination", "(buffer[1]"), _FLAGS)


def _tessellation_probes(label, parameters, call):
    """The inputs are read from a buffer, and the outputs written to it."""
    before = after = ""
    for number, parameter in enumerate(parameters):
        *direction, spelling, name = parameter.split()
        if direction:
            before += f"{spelling} {name}; "
            after += f"data.Store({16 * number}, {name}); "
        else:
            before += f"{spelling} {name} = data.Load<{spelling} >({16 * number}); "
    source = "RWByteAddressBuffer data;\n" + _entry("hs", constants=f"{before}{call}; {after}")
    yield Probe(label, source, "-T hs_6_8 -E probe")


def _row_probes(records, receiver="", element="T"):
    """Of a row with optional parameters, the shortest call and the longest."""
    rows = {}
    for record in records:
        longer = [other for other in records if other.doc == record.doc and _starts(other, record)]
        rows.setdefault(max(longer, key=lambda other: len(other.parameters)), []).append(record)
    for record in dict.fromkeys(each for row in rows.values() for each in (row[0], row[-1])):
        for _, overload in _representatives(record, element):
            label = f"{record.qualified_name}({', '.join(parameter.type for parameter in overload.parameters)})"
            yield from _function_probes(label, record, overload, "" if record.static else receiver)


def _starts(longer, shorter):
    return longer.parameters[: len(shorter.parameters)] == shorter.parameters


def _method_probes(owner):
    if owner.rasterizer_ordered or (owner.category is Category.TEXTURE and owner.namespace and owner.name[-2:] != "2D"):
        return
    arguments = _OBJECT_ARGUMENTS.get(owner.category, "<float2>") if owner.parameters else ""
    is_variant = owner.category is Category.TEXTURE and owner.name != "Texture2D"
    for name in catalog.method_names(owner):
        if not is_variant or name in _SHAPED_METHODS.split():
            records = catalog.find_methods(owner, name)
            given = "<uint>" if name == "GatherRaw" else arguments
            yield from _row_probes(records, owner.qualified_name + given, given.strip("<>"))


@cache
def intrinsic_probes():
    probes = []
    for namespace in ((), ("dx",), ("vk",)):
        for name in catalog.names(namespace):
            probes += _row_probes(catalog.find_functions(name, namespace))
            if owner := catalog.find_object(name, namespace):
                probes += _method_probes(owner)
    return sorted(probes, key=lambda probe: probe.label.partition("(")[0])


@cache
def legacy_probes():
    """The rows that only FXC and ReShade have."""
    probes = []
    for compiler, rows in (("fxc", legacy.direct3d_9_rows()), ("reshade", legacy.reshade_rows())):
        for row in rows:
            for probe in _row_probes(tuple(expand(row)), element="int" if "atomic" in row.name else "float4"):
                source = probe.source
                if "atomic" in row.name:
                    source = re.sub(r"(storage\dD) ", r"\1<int> ", source)
                if "RWStructuredBuffer" not in source:
                    probes.append(Probe(f"{compiler} {probe.label}", source, f"--compiler {compiler}"))
    return probes
