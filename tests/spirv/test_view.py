"""The listing as the editor gets it: its places, its cost, and the errors that only lowering finds."""

import pytest

from hlsl_ls.previews.costs import Cost, fixed_part, loops_of
from hlsl_ls.previews.lower import late_diagnostics
from hlsl_ls.runtime import with_deep_stack
from tests.spirv.harness import COMPUTE, PIXEL, VERTEX, lowered_with_sources, spirv_of
from tests.support import analyse

MAIN = "RWStructuredBuffer<float4> o; [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex)"


def test_each_line_has_its_source():
    lowered, text_at = lowered_with_sources(
        "float twice(float x) { return sin(x) * 2; }\nfloat main(float a : A) : SV_Target { return twice(a); }",
        PIXEL,
    )
    lines = lowered.text.split("\n")
    assert len(lines) == len(lowered.places)
    sources = {
        line.split()[2]: text_at(place)
        for line, place in zip(lines, lowered.places, strict=True)
        if place and "=" in line
    }
    assert (sources["OpExtInst"], sources["OpFMul"], sources["OpLoad"]) == ("sin(x)", "sin(x) * 2", "a")
    assert "%main = OpFunction" in lines[lowered.focus]


def test_cost_counts_components_and_rounds():
    lowered, _ = lowered_with_sources(
        """Texture2D t; SamplerState s; float scale;
        float3 main(float3 v : V, uint n : N) : SV_Target {
            for (int i = 0; i < 4; ++i) v = sin(v);
            while (v.x < 1) v = t.Sample(s, v.xy).rgb;
            return v / scale;
        }""",
        PIXEL,
    )
    charges = lowered.profile.charges
    assert fixed_part(charges) == Cost(alu=8, memory=1, branches=4, transcendental=12, division=3)
    assert list(loops_of(charges).values()) == [Cost(alu=1, texture=1, branches=1)]


def test_cost_is_charged_through_calls():
    lowered, text_at = lowered_with_sources(
        "float f(float x) { return x * x; } float main(float a : A) : SV_Target { return f(a); }", PIXEL
    )
    (charge,) = lowered.profile.charges
    assert [text_at(place) for place in charge.places] == ["f(a)", "x * x"]


def late(source, flags):
    unit = analyse(source, flags)
    return [(each.rule.code, unit.locate(each.place).text) for each in with_deep_stack(lambda: late_diagnostics(unit))]


@pytest.mark.parametrize(
    ("source", "flags", "code", "text"),
    [
        ("float main(float a : A) : B { return ddx(a); }", VERTEX, "unavailable-in-stage", "ddx(a)"),
        ("void main(float a : A) { clip(a); }", VERTEX, "unavailable-in-stage", "clip(a)"),
        (
            "void main() { GroupMemoryBarrierWithGroupSync(); }",
            PIXEL,
            "unavailable-in-stage",
            "GroupMemoryBarrierWithGroupSync()",
        ),
        ("groupshared float g; float main() : SV_Target { return g; }", PIXEL, "unavailable-in-stage", "g"),
        (f"{MAIN} {{ o[0] = ddx(1.0 * i); }}", COMPUTE, "unavailable-in-stage", "ddx(1.0 * i)"),
        (
            f"Texture2D a, b; {MAIN} {{ Texture2D t = a; if (i) t = b; o[0] = t.Load(0); }}",
            COMPUTE,
            "unsupported-in-spirv",
            "t.Load(0)",
        ),
        (
            "float main(float a : A) : SV_Target { return EvaluateAttributeCentroid(a * a); }",
            PIXEL,
            "unsupported-in-spirv",
            "EvaluateAttributeCentroid(a * a)",
        ),
        (
            "struct R { float k; }; [[vk::shader_record_ext]] ConstantBuffer<R> r; float main() : A { return r.k; }",
            VERTEX,
            "unavailable-in-stage",
            "r.k",
        ),
        (
            "float4 main() : SV_Target { Buffer<float4> b = ResourceDescriptorHeap[0]; return b[0]; }",
            f"{PIXEL} -fvk-bind-register t0 0 0 0",
            "unsupported-in-spirv",
            "ResourceDescriptorHeap[0]",
        ),
        ("export void f() {}", "-T lib_6_6 -spirv", "unsupported-in-spirv", "f"),
        (f"{MAIN} {{ o[0] = IsHelperLane(); }}", COMPUTE, "unsupported-in-spirv", "IsHelperLane()"),
        (f"Texture2D<double> t; {MAIN} {{ o[0] = t.Load(0); }}", COMPUTE, "unsupported-in-spirv", "t"),
        (f"static uint n; {MAIN} {{ InterlockedAdd(n, 1); }}", COMPUTE, "unsupported-in-spirv", "InterlockedAdd(n, 1)"),
        (
            f"struct M {{ Texture2D t; float k; }}; ConstantBuffer<M> m; {MAIN} {{ o[0] = m.k; }}",
            COMPUTE,
            "unsupported-in-spirv",
            "m",
        ),
        (
            f"[[vk::ext_instruction(129)]] float Add(float a, uint b); {MAIN} {{ o[0] = Add(1, i); }}",
            COMPUTE,
            "unsupported-in-spirv",
            "Add(1, i)",
        ),
        (
            "uint main(uint v : SV_ViewID) : SV_Target { return v; }",
            f"{PIXEL} -fspv-extension=SPV_KHR_ray_query",
            "unavailable-in-spirv-target",
            "v",
        ),
    ],
)
def test_late_errors(source, flags, code, text):
    assert late(source, flags) == [(code, text)]


@pytest.mark.parametrize(
    ("declarations", "body", "words"),
    [
        ("Texture2D a[4];", "Texture2D t = a[0]; if (i) t = a[1]; SINK t.Load(0);", "choose its index"),
        ("Texture2D a[4];", "Texture2D t = a[0]; for (uint n = 0; n < i; ++n) t = a[n]; SINK t.Load(0);", "its index"),
        ("Texture2D a, b;", "Texture2D both[2] = { a, b }; SINK both[i & 1].Load(0);", "separate resources"),
        ("Texture2D a; SamplerState s[2];", "SINK a.SampleLevel(select(i, s[0], s[1]), 0, 0);", "between samplers"),
        ("Texture2D a[][2];", "SINK a[0][1].Load(0);", "array of arrays"),
        ("Texture2D<uint16_t> a;", "SINK a.Load(0);", "16-bit"),
        ('[[vk::image_format("r32i")]] RWTexture2D<uint> a[2];', "SINK a[0].Load(0);", "'r32i'"),
        ("RasterizerOrderedBuffer<float> a;", "SINK a.Load(0);", "in a compute shader"),
        ("struct M { Texture2D t; float k; }; cbuffer C { M m; };", "SINK m.k;", "constant buffer's struct"),
        ("", "int2x2 m = i; SINK (~m)[0].x;", "of a matrix"),
        ("", "bool2x2 m = i; SINK and(m, !i)[0].x;", "of matrices"),
        ("", "float2x2 m = i; SINK WaveActiveSum(m)[1].y;", "of a matrix"),
        ("", "SINK QuadReadLaneAt(1.0 * i, i & 3);", "vulkan1.2"),
    ],
)
def test_what_only_dxc_cannot_lower_counts_if_it_survives_under_spirv(declarations, body, words):
    source, direct3d = f"{declarations} {MAIN} {{ {body} }}", "-T cs_6_6 -enable-16bit-types"
    vulkan = f"{direct3d} -spirv -fspv-target-env=vulkan1.1"
    used = source.replace("SINK", "o[0] =")
    assert words in lowered_with_sources(used, vulkan)[0].reason
    assert [code for code, _ in late(used, vulkan)] == ["unsupported-in-spirv"]
    assert late(source.replace("SINK", "float4 unused ="), vulkan) == []
    assert "OpStore" in spirv_of(used, direct3d)


def test_a_function_that_chooses_a_resource_has_a_view_since_its_callers_may_pass_constants():
    source = (
        "Texture2D a[2]; float4 Pick(bool first) { Texture2D t = a[1]; if (first) t = a[0]; return t.Load(0); }"
        f"{MAIN} {{ o[0] = Pick(true); }}"
    )
    assert late(source, "-T cs_6_6 -spirv") == []
    assert "OpImageFetch" in spirv_of(source, "-T cs_6_6 -spirv", function="Pick")


@pytest.mark.parametrize(
    ("parameter", "is_refused"),
    [
        ("float2 v : SV_Position", True),
        ("float2x2 v : SV_Position", True),
        ("half4 v : SV_Position", False),
        ("uint v : SV_IsFrontFace", True),
        ("float v : SV_PrimitiveID", True),
        ("bool v : SV_PrimitiveID", False),
        ("float2x2 v : SV_PrimitiveID", True),
        ("float2 v : SV_Barycentrics", False),
        ('[[vk::builtin("PointSize")]] float v : V', True),
        ("double v : V", True),
        ("nointerpolation double v : V", False),
    ],
)
def test_an_input_that_is_read_has_the_type_that_vulkan_needs(parameter, is_refused):
    source = f"float main({parameter}) : SV_Target {{ return VALUE; }}"
    assert late(source.replace("VALUE", "(float)v"), PIXEL) == ([("unsupported-in-spirv", "v")] if is_refused else [])
    assert late(source.replace("VALUE", "1"), PIXEL) == []


@pytest.mark.parametrize(
    ("member", "flags", "is_refused"),
    [
        ("[[vk::offset(4)]] float b", "", True),
        ("[[vk::offset(10)]] float b", "", True),
        ("[[vk::offset(8)]] float3 b", "", True),
        ("[[vk::offset(8)]] float3 b", "-fvk-use-scalar-layout", False),
        ("[[vk::offset(20)]] float3 b", "", False),
    ],
)
def test_an_offset_is_aligned_and_free(member, flags, is_refused):
    source = f"struct S {{ float2 a; {member}; }}; StructuredBuffer<S> all; {MAIN} {{ o[0] = all[0].a.x; }}"
    assert late(source, f"{COMPUTE} {flags}") == ([("unsupported-in-spirv", "b")] if is_refused else [])


def test_a_lane_may_vary_where_the_environment_is_unknown_and_is_constant_once_unrolled():
    assert late(f"{MAIN} {{ o[0] = QuadReadLaneAt(1.0 * i, i & 3); }}", "-spirv") == []
    source = f"{MAIN} {{ [unroll] for (int n = 0; n < 4; ++n) o[n] = QuadReadLaneAt(1.0 * i, n); }}"
    assert late(source, "-T cs_6_6 -spirv -fspv-target-env=vulkan1.1") == []


@pytest.mark.parametrize(
    "body",
    [
        "Texture2D t = a; if (i) t = b; t.Load(0);",
        "Texture2D t; t.Load(0);",
        "if (false) o[0] = a.SampleLevel(s, 0, 0, i);",
        "a.SampleLevel(s, 0, 0, i);",
        "SamplerState other; o[0] = a.SampleLevel(select(true, s, other), 0, 0);",
    ],
)
def test_what_does_not_survive_is_no_error(body):
    assert late(f"Texture2D a, b; SamplerState s; {MAIN} {{ {body} }}", COMPUTE) == []


def test_a_hit_object_that_traces_gets_a_sentence():
    source = """RaytracingAccelerationStructure scene;
        struct [raypayload] P { float a : read(caller) : write(caller); };
        [shader("raygeneration")] void main() {
            P p = {0}; RayDesc ray = (RayDesc)0; dx::HitObject::TraceRay(scene, 0, 0, 0, 0, 0, ray, p);
        }"""
    lowered, _ = lowered_with_sources(source, "-T lib_6_9")
    assert lowered.reason == "Cannot lower 'TraceRay' to SPIR-V, and nor can DXC."


def test_a_status_that_dxc_overlooks_is_no_error():
    source = """struct S { float a; }; StructuredBuffer<S> data;
        float main(uint i : I) : SV_Target { uint status; return data.Load(i, status).a; }"""
    lowered, _ = lowered_with_sources(source, "-T ps_6_0 -spirv")
    assert lowered.reason.startswith("Cannot lower the status of a read")


def test_an_array_of_no_resources_is_refused():
    source = f"RWStructuredBuffer<uint> none[0]; {MAIN} {{ o[0] = none[0].IncrementCounter(); }}"
    assert late(source, COMPUTE) == [("unsupported-in-spirv", "none")]


def test_an_inline_decoration_is_spelt_by_its_name():
    source = "float4 main([[vk::ext_decorate(11, 15)]] float4 at : AT) : SV_Target { return at; }"
    assert "BuiltIn FragCoord" in spirv_of(source, PIXEL)


@pytest.mark.parametrize("attribute", ["vk::ext_decorate(11)", 'vk::ext_decorate_string(11, "FragCoord")'])
def test_an_inline_decoration_that_lacks_its_operand_is_named(attribute):
    lowered, text_at = lowered_with_sources(
        f"float4 main([[{attribute}]] float4 a : A) : SV_Target {{ return a; }}", PIXEL
    )
    assert "the decoration BuiltIn" in lowered.reason
    assert attribute in text_at(lowered.place)
