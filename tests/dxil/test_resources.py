import pytest

from tests.dxil.listing import check_dxil, dxil, table


def registers(declarations, expression):
    text = dxil(f"{declarations} float main(uint i : I) : SV_Target {{ return {expression}; }}", "-T ps_6_0")
    return {row[0]: row[5] for row in table(text, "Resource Bindings")}


def test_registers_fill_the_gaps_that_used_resources_leave():
    declarations = "Buffer<float> idle : register(t0), pair[2], fixed : register(t1), one, far : register(space3);"
    found = registers(declarations, "one[0] + pair[i][0] + fixed[0] + far[0]")
    assert found == {"pair": "t2", "fixed": "t1", "one": "t0", "far": "t0,space3"}


def test_loose_constants_come_before_every_cbuffer():
    assert registers("cbuffer C { float a; } float b;", "a + b") == {"$Globals": "cb0", "C": "cb1"}


def test_each_resource_of_a_struct_is_bound_on_its_own():
    declarations = """
    struct S { Buffer<float> a; RWBuffer<float> u; Buffer<float> b[2]; };
    S s[2] : register(t10) : register(u4);"""
    assert registers(declarations, "s[1].b[1][0] + s[1].u[0]") == {"s.1.b.1": "t15", "s.1.u": "u5"}


ARRAY = """
Texture2D<float> maps[4][2] : register(t5, space1);
[shader("pixel")] float main(uint i : I) : SV_Target { return maps[NonUniformResourceIndex(i)][1][uint2(0, 0)]; }
"""


@pytest.mark.parametrize(
    ("profile", "checks"),
    [
        ("ps_6_5", ["add i32 %{{\\d}}, 5", "createHandle(i32 57, i8 0, i32 0, i32 %{{\\d}}, i1 true)"]),
        (
            "ps_6_6",
            [
                "%dx.types.ResBind { i32 5, i32 12, i32 1, i8 0 }, i32 %{{\\d}}, i1 true)",
                "{ i32 2, i32 265 })  ; AnnotateHandle(res,props)  resource: Texture2D<F32>",
            ],
        ),
        ("lib_6_5", ['getelementptr [8 x %"class.Texture2D<float>"]{{.*}}!dx.nonuniform', "createHandleForLib.class"]),
        ("lib_6_6", ["getelementptr [8 x %dx.types.Handle]", "createHandleForLib.dx.types.Handle", "annotateHandle"]),
    ],
)
def test_handle_forms(profile, checks):
    check_dxil(ARRAY + "".join(f"// CHECK: {check}\n" for check in checks), f"-T {profile}")


def test_a_choice_within_one_array_becomes_a_choice_of_index():
    source = """
    Buffer<float> all[4];
    float main(bool far : F) : SV_Target { Buffer<float> one = all[1]; if (far) one = all[3]; return one[0]; }
    // CHECK: {{phi i32 . 3, .*1, |select i1 .*, i32 3, i32 1}}
    // CHECK-NEXT: createHandle(i32 57, i8 0, i32 0, i32 %
    """
    check_dxil(source, "-T ps_6_0")


def test_a_heap_resource_gets_its_counter_and_its_coherence():
    source = """
    // CHECK: Resource descriptor heap indexing
    [numthreads(1, 1, 1)] void main() {
        globallycoherent RWStructuredBuffer<uint> b = ResourceDescriptorHeap[7];
        b.IncrementCounter();
    }
    // CHECK: createHandleFromHeap(i32 218, i32 7, i1 false, i1 false)
    // CHECK-NEXT: resource: globallycoherent RWStructuredBuffer<stride=4, counter>
    """
    check_dxil(source, "-T cs_6_6")


def test_constants_are_read_by_row():
    source = """
    struct Light { float3 colour; float2 cone; };
    cbuffer Scene { float time; Light lights[4]; double3 origin; }
    // CHECK: float time;{{ +}}; Offset:    0
    // CHECK: float2 cone;{{ +}}; Offset:   32
    // CHECK: } lights[4];;{{ +}}; Offset:   16
    // CHECK: double3 origin;{{ +}}; Offset:  144
    // CHECK: } Scene;{{ +}}; Offset:    0 Size:   168
    float main(uint i : I) : SV_Target { return lights[i].cone.y + (float)origin.z; }
    // CHECK: {{shl i32 %\\d, 1|mul i32 %\\d, 2}}
    // CHECK-NEXT: add i32 %{{\\d}}, 2
    // CHECK-NEXT: cbufferLoadLegacy.f32
    // CHECK-NEXT: extractvalue %dx.types.CBufRet.f32 %{{\\d}}, 1
    // CHECK-NEXT: cbufferLoadLegacy.f64(i32 59, %dx.types.Handle %1, i32 10)
    // CHECK-NEXT: extractvalue %dx.types.CBufRet.f64 %{{\\d}}, 0
    """
    check_dxil(source, "-T ps_6_0")


def test_a_texture_buffer_is_read_as_words():
    source = """
    tbuffer T { float4 a; float2 b; }
    float main() : SV_Target { return b.y; }
    // CHECK: bufferLoad.i32(i32 68, %dx.types.Handle %1, i32 1, i32 undef)
    // CHECK-NEXT: extractvalue %dx.types.ResRet.i32 %2, 1
    // CHECK-NEXT: bitcast i32 %3 to float
    """
    check_dxil(source, "-T ps_6_0")


@pytest.mark.parametrize(
    ("declarations", "statement", "flags", "expected"),
    [
        ("", "o[0] = 1", "-T cs_6_0 -all-resources-bound", 1 << 8),
        ("", "o[0] = WaveActiveSum(o[1])", "-T cs_6_0", 1 << 19),
        ("double d;", "o[0] = d", "-T cs_6_0", 1 << 2 | 1 << 6),
        ("RWBuffer<uint2> v;", "o[0] = v[0].x", "-T cs_6_0", 1 << 13),
        ("RWBuffer<uint> many[8];", "o[0] = many[0][0]", "-T cs_6_0", 1 << 15),
        ("ByteAddressBuffer raw;", "o[0] = raw.Load(0)", "-T cs_6_7", 1 << 4 | 1 << 33),
        ("half h;", "o[0] = h", "-T cs_6_2 -enable-16bit-types", 1 << 5 | 1 << 23),
        ("groupshared uint64_t g;", "InterlockedAdd(g, 1)", "-T cs_6_6", 1 << 20 | 1 << 28),
    ],
)
def test_shader_flags(declarations, statement, flags, expected):
    source = f"RWBuffer<uint> o; {declarations} [numthreads(1, 1, 1)] void main() {{ {statement}; }}"
    assert f"= !{{i32 0, i64 {expected}, i32 4, " in dxil(source, flags)
