import pytest

from tests.support import check, diagnose

VERTEX = "struct V { float4 p : SV_Position; };"
FACTORS = "struct F { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };"
HULL = f"""{VERTEX} {FACTORS}
    F factors(InputPatch<V, 3> patch) {{ return (F)1; }}
    [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
    [patchconstantfunc("factors")] V main(InputPatch<V, 3> points) {{ return points[0]; }}"""
GEOMETRY = VERTEX + "[maxvertexcount(3)] void main(triangle V v[3], inout TriangleStream<V> stream) {}"
MESH = f"""{VERTEX} struct P {{ float x[4]; }}; [outputtopology("triangle")] [numthreads(32, 1, 1)]
    void main(in payload P p, out vertices V v[64], out indices uint3 t[32]) {{ SetMeshOutputCounts(0, 0); }}"""
COMPUTE = "[numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) {}"
NODE = """struct R { uint grid : SV_DispatchGrid; };
    [shader("node")] [NodeLaunch("broadcasting")] [NodeMaxDispatchGrid(4, 1, 1)] [numthreads(1, 1, 1)]
    void node(DispatchNodeInputRecord<R> input, [MaxRecords(2)] NodeOutput<R> a,
              [MaxRecordsSharedWith(a)] NodeOutput<R> b, uint3 id : SV_GroupID) {}"""
RAY = """struct [raypayload] P { float t : write(closesthit) : read(caller); };
    [shader("closesthit")] void hit(inout P p, BuiltInTriangleIntersectionAttributes a) { p.t = 1; }"""
PROFILES = {HULL: "hs", GEOMETRY: "gs", MESH: "ms", COMPUTE: "cs", NODE: "lib", RAY: "lib"}


def codes(source, profile):
    return {report.rule.code for report in diagnose(source, f"-T {profile}_6_8") if report.severity.value != "hint"}


@pytest.mark.parametrize("source", PROFILES, ids=PROFILES.values())
def test_sound_entries_are_clean(source):
    assert codes(source, PROFILES[source]) == set()


@pytest.mark.parametrize(
    ("source", "old", "new", "code"),
    [
        (COMPUTE, "[numthreads(8, 8, 1)]", "", "missing-attribute"),
        (COMPUTE, "8, 8, 1", "1, 1, 65", "stage-limit-exceeded"),
        (COMPUTE, "void", "[earlydepthstencil] void", "misplaced-attribute"),
        (COMPUTE, "void", "[NodeIsProgramEntry] void", "misplaced-attribute"),
        (COMPUTE, "main", "other", "missing-entry"),
        (COMPUTE, "{}", "{} void main() {}", "ambiguous-entry"),
        (COMPUTE, "void", '[shader("amplification")] void', "conflicting-attributes"),
        (GEOMETRY, "v[3]", "v[2]", "invalid-entry-parameter"),
        (GEOMETRY, "stream)", "stream, inout PointStream<V> more)", "invalid-entry-parameter"),
        (GEOMETRY, "(3)", "(300)", "stage-limit-exceeded"),
        (MESH, "32, 1, 1", "256, 1, 1", "stage-limit-exceeded"),
        (MESH, "v[64]", "v[257]", "stage-limit-exceeded"),
        (MESH, "x[4]", "x[4097]", "stage-limit-exceeded"),
        (MESH, "uint3 t", "uint2 t", "invalid-entry-parameter"),
        (HULL, '"factors"', '"other"', "invalid-patch-constant-function"),
        (HULL, "3> patch", "4> patch", "invalid-patch-constant-function"),
        (HULL, "return points[0]", "factors(points); return points[0]", "invalid-patch-constant-function"),
        (HULL, ": SV_InsideTessFactor", ": INSIDE", "invalid-patch-constant-function"),
        (HULL, '"tri"', '"quad"', "semantic-type"),
        (HULL, "triangle_cw", "line", "invalid-attribute-argument"),
        (HULL, '[partitioning("integer")]', "", "missing-attribute"),
        (NODE, "broadcasting", "coalescing", "invalid-node"),
        (NODE, " : SV_DispatchGrid", "", "invalid-node"),
        (NODE, "uint grid", "float grid", "semantic-type"),
        (NODE, "With(a)", "With(input)", "invalid-node"),
        (NODE, "MaxRecords(2)", "NodeArraySize(2)", "invalid-node"),
        (NODE, "[NodeMaxDispatchGrid(4, 1, 1)]", "", "missing-attribute"),
        (RAY, "inout P", "P", "invalid-entry-parameter"),
        (RAY, "BuiltInTriangleIntersectionAttributes", "float2", "invalid-entry-parameter"),
        (RAY, "[raypayload]", "", "invalid-payload-qualifier"),
        (RAY, "};", "float more; };", "invalid-payload-qualifier"),
        (RAY, "write(closesthit)", "write(miss)", "payload-access"),
    ],
    ids=lambda value: PROFILES.get(value, value),
)
def test_one_slip_gives_one_kind_of_diagnostic(source, old, new, code):
    assert old in source
    assert codes(source.replace(old, new), PROFILES[source]) == {code}


def test_only_the_compiled_entry_has_its_signature_checked():
    check('[shader("pixel")] float4 other(float x) { return x; } void main() {}', "-T ps_6_0")


def test_library():
    check(
        """
        [numthreads(1, 1, 1)] void unmarked() {}          // warning: [attribute-without-shader]
        [shader("pixel")] void twice() {}
        [shader("pixel")] void twice(float a : A) {}      // error: [ambiguous-entry]
        export float first(Buffer<float> b) { return b[0]; }  // error: [resource-in-export]
        """,
        "-T lib_6_3",
    )


def test_what_a_trace_returns_should_be_read():
    source = """
        struct [raypayload] P { float t : write(miss) : read(caller); };
        RaytracingAccelerationStructure scene; RWBuffer<float> result;
        [shader("raygeneration")] void trace() { P p; TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, p); %s
        }
    """
    check(source % "p.t = 0; // warning: [unread-payload-field]")
    check(source % "result[0] = p.t;")
    check(source % "result[0] = (float)p;")


def test_ray_data_cannot_be_empty():
    check(
        """
        struct Empty {};
        struct Full { float x; };
        struct Derived : Full {};
        template <typename T> struct Box { T value; };
        [shader("miss")] void a(inout Empty payload) {}                    // error: [invalid-entry-parameter]
        [shader("closesthit")] void b(inout Full payload, Empty hit) {}    // error: [invalid-entry-parameter]
        [shader("callable")] void c(inout Box<Empty> argument) {}          // error: [invalid-entry-parameter]
        [shader("anyhit")] void d(inout Derived payload, Box<float> hit) {}
        """,
        "-T lib_6_3",
    )
