"""What the code of a function becomes."""

import re

import pytest

from hlsl_ls.previews.results import NotLowered
from tests.spirv.harness import COMPUTE, PIXEL, check, decorations, lowered_with_sources, opcodes, spirv_of
from tests.support import LIBRARY

OUT = "RWStructuredBuffer<float4> output;\n"
MAIN = "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex)"
CLIPS = "float4 main(float2 a : A) : SV_Target { clip(a); if (a.x > 9) discard; return 1; }"


def test_calls_are_inlined_and_locals_promoted_with_vectors_kept():
    text = spirv_of(
        """struct Pair { float4 a, b; };
        Pair make(float4 v) { Pair p; p.a = v; p.b = v * v; return p; }
        float4 main(float4 v : V) : SV_Target { Pair p = make(v); return p.a + p.b + v * v; }""",
        PIXEL,
    )
    assert opcodes(text) == ["OpLabel", "OpLoad", "OpFMul", "OpFAdd", "OpFAdd", "OpStore", "OpReturn", "OpFunctionEnd"]
    assert "OpFMul %v4float" in text


def test_constant_branches_and_the_resources_in_them_are_gone():
    text = spirv_of(
        """Texture2D idle;
        float4 shade(bool textured) { if (textured) return idle[uint2(0, 0)]; return 2 * 3; }
        float4 main() : SV_Target { return shade(false); }""",
        PIXEL,
    )
    assert opcodes(text) == ["OpLabel", "OpStore", "OpReturn", "OpFunctionEnd"]
    assert "%idle" not in text
    assert "%float_6" in text


def test_discarding_kills_where_the_target_cannot_demote():
    assert opcodes(spirv_of(CLIPS, PIXEL)).count("OpKill") == 2


@pytest.mark.parametrize(
    ("flag", "has_extension"),
    [("-fspv-target-env=vulkan1.3", False), ("-fspv-extension=SPV_EXT_demote_to_helper_invocation", True)],
)
def test_discarding_demotes_where_the_target_can(flag, has_extension):
    text = spirv_of(CLIPS, f"{PIXEL} {flag}")
    assert opcodes(text).count("OpDemoteToHelperInvocation") == 2
    assert ('OpExtension "SPV_EXT_demote_to_helper_invocation"' in text) == has_extension


def test_only_fine_and_coarse_derivatives_need_a_capability():
    plain = spirv_of("float main(float a : A) : SV_Target { return ddx(a) + ddy(a) + fwidth(a); }", PIXEL)
    assert {"OpDPdx", "OpDPdy", "OpFwidth"} <= set(opcodes(plain))
    assert plain.count("OpCapability") == 1
    assert "DerivativeControl" in spirv_of("float main(float a : A) : SV_Target { return ddx_fine(a); }", PIXEL)


def test_a_store_to_a_part_of_shared_memory_leaves_the_rest_alone():
    text = spirv_of(
        f"""groupshared float4 cells[8]; groupshared float3x3 frame;
        {MAIN} {{ cells[i].zx = 1; cells[0][i] = 2; frame[i].y = 3; frame._21 = 4; }}"""
    )
    assert text.count("OpAccessChain %_ptr_Workgroup_float ") == opcodes(text).count("OpStore") == 5
    assert opcodes(text).count("OpLoad") == 1


def test_half_a_word_is_stored_without_reading_the_other():
    text = spirv_of(
        f"RWByteAddressBuffer b; {MAIN} {{ b.Store<uint16_t>(2 * i, 7); }}", f"{COMPUTE} -enable-16bit-types"
    )
    assert [op for op in opcodes(text) if "Atomic" in op or op == "OpStore"] == ["OpAtomicAnd", "OpAtomicOr"]


def test_a_matrix_is_multiplied_in_the_other_order():
    check(
        """float3x4 m;
        float3 main(float4 v : V) : SV_Target { return mul(m, v); }
        // CHECK: OpMemberDecorate %type__Globals 0 RowMajor
        // CHECK: OpVectorTimesMatrix %v3float %v %""",
        PIXEL,
    )


def test_only_an_array_whose_index_varies_stays_in_memory():
    check(
        f"""{OUT} struct S {{ float known[2]; float varying[2]; }};
        {MAIN} {{ S s = {{ i, 2, i, 4 }}; output[0] = s.known[1] + s.varying[i]; }}
        // CHECK-NOT: %s_known = OpVariable
        // CHECK: %s_varying = OpVariable %_ptr_Function__arr_float_uint_2 Function
        // CHECK-NOT: OpVariable"""
    )


def test_resources_are_legalized_out_of_structs_locals_and_parameters():
    check(
        f"""{OUT} Texture2D maps[4];
        struct Material {{ Texture2D map; float4 tint; }};
        Material pick(uint i) {{ Material m; m.tint = 2; if (i > 2) m.map = maps[1]; else m.map = maps[i]; return m; }}
        void put(RWStructuredBuffer<float4> to, Material m) {{ to[0] = m.map[uint2(0, 0)] * m.tint; }}
        {MAIN} {{ put(output, pick(i)); }}
        // CHECK-NOT: OpTypePointer Function
        // CHECK: %m_map = OpSelect %uint {{{{.*}}}} %uint_1 %i
        // CHECK-NEXT: OpAccessChain %_ptr_UniformConstant_type_2d_image %maps %m_map""",
        "-T cs_6_6",
    )


@pytest.mark.parametrize(
    ("call", "for_vulkan", "for_direct3d"),
    [
        ("bump(kept.n)", 2, 1),
        ("twice(local.n, local.n)", 12, 2),
        ("both(local, local)", 1, 1),
        ("copied(kept)", 1, 1),
    ],
)
def test_an_output_argument_is_the_variable_itself_only_for_vulkan(call, for_vulkan, for_direct3d):
    source = f"""RWStructuredBuffer<uint> output; struct S {{ uint n; }}; static S kept = {{ 1 }};
        uint bump(inout uint n) {{ n += 1; return kept.n; }}
        uint twice(inout uint a, inout uint b) {{ a += 1; b += 10; return a; }}
        uint both(S before, inout S after) {{ after.n = 7; return before.n; }}
        uint copied(inout S s) {{ S before = s; kept.n = 7; return before.n; }}
        {MAIN} {{ S local = {{ 1 }}; output[0] = {call}; }}"""
    for flags, value in ((COMPUTE, for_vulkan), ("-T cs_6_6", for_direct3d)):
        assert re.findall(r"OpStore %\w+ %uint_(\d+)", spirv_of(source, flags)) == [str(value)]


@pytest.mark.parametrize(
    ("flags", "word"), [(COMPUTE, 2), (f"{COMPUTE} -fspv-use-legacy-buffer-matrix-order", 1), ("-T cs_6_6", 1)]
)
def test_for_vulkan_a_byte_address_buffer_has_matrices_by_columns_whatever_they_declare(flags, word):
    source = f"""{OUT} ByteAddressBuffer bytes; struct S {{ row_major float2x2 m; }};
        {MAIN} {{ output[0] = bytes.Load<S>(0).m[0][1]; }}"""
    assert re.findall(r"%bytes %\w+ %uint_(\d)", spirv_of(source, flags)) == [str(word)]


@pytest.mark.parametrize(("flags", "word"), [(COMPUTE, 12), (f"{COMPUTE} -fvk-use-dx-layout", 6), ("-T cs_6_6", 6)])
def test_for_vulkan_a_byte_address_buffer_has_the_layout_of_a_structured_one(flags, word):
    source = f"""{OUT} ByteAddressBuffer bytes; struct S {{ float a; float4 b; }};
        {MAIN} {{ output[0] = bytes.Load<S[2]>(0)[1].b.x; }}"""
    assert re.findall(r"%bytes %\w+ %uint_(\d+)", spirv_of(source, flags)) == [str(word)]


@pytest.mark.parametrize(("flags", "decoration"), [(COMPUTE, "ColMajor"), ("-T cs_6_6", "RowMajor")])
def test_for_vulkan_an_element_keeps_its_orientation(flags, decoration):
    source = f"{OUT} StructuredBuffer<row_major float2x4> all; {MAIN} {{ output[0] = all[0][1]; }}"
    assert re.findall(r"\w+Major", spirv_of(source, flags)) == [decoration]


@pytest.mark.parametrize(("flags", "stride"), [(COMPUTE, 8), ("-T cs_6_6", 4)])
def test_for_vulkan_bit_fields_share_a_word_only_with_those_of_their_sign(flags, stride):
    source = f"""struct S {{ int a : 8; uint b : 8, c : 8; }}; RWStructuredBuffer<S> all; {MAIN} {{ all[0].c = i; }}"""
    assert re.findall(r"ArrayStride (\d+)", spirv_of(source, flags)) == [str(stride)]


def test_for_vulkan_the_first_register_counts():
    source = f"{OUT} Buffer<float4> b : register(vs, t4) : register(cs, t5); {MAIN} {{ output[0] = b[0]; }}"
    assert decorations(spirv_of(source), "b") == ["DescriptorSet 0", "Binding 4"]


def test_a_loop_is_unrolled_only_where_a_resource_or_an_offset_needs_it():
    source = """Texture2D a, b; SamplerState s;
        float4 main(float2 uv : UV) : SV_Target {{
            float4 sum = 0;
            [unroll] for (int i = 0; i < 2; ++i) {{ {} }}
            return sum;
        }}"""
    for body in ("sum += a.Sample(s, uv, int2(i, 1));", "Texture2D t = a; if (i) t = b; sum += t.Sample(s, uv);"):
        found = opcodes(spirv_of(source.format(body), PIXEL))
        assert (found.count("OpImageSampleImplicitLod"), found.count("OpLoopMerge")) == (2, 0)
    assert " Unroll\n" in spirv_of(source.format("sum += a.Sample(s, uv + i);"), PIXEL)


def test_an_element_of_a_flattened_array_is_chosen_by_branches():
    text = spirv_of(
        f"""Texture2D maps[3]; RWStructuredBuffer<float4> outputs[2];
        {MAIN} {{ outputs[i & 1][0].x = maps[i].Load(0).x; }}""",
        f"{COMPUTE} -fspv-flatten-resource-arrays",
    )
    assert (opcodes(text).count("OpImageFetch"), opcodes(text).count("OpStore")) == (3, 2)
    assert decorations(text, "outputs_1_") == ["DescriptorSet 0", "Binding 4"]


def test_a_non_uniform_index_marks_what_is_reached_by_it():
    text = spirv_of(
        """Texture2D maps[]; SamplerState s;
        float4 main(uint i : I) : SV_Target { return maps[NonUniformResourceIndex(i) + 1].Sample(s, 0); }""",
        PIXEL,
    )
    assert text.count(" NonUniform\n") == 4
    assert "OpCapability SampledImageArrayNonUniformIndexing" in text
    assert 'OpExtension "SPV_EXT_descriptor_indexing"' in text


@pytest.mark.parametrize(
    "source",
    [
        "float main(float a : A) : SV_Target { precise float p = a * a + a; return p - 1; }",
        "struct O { precise float p : SV_Target0; float q : SV_Target1; };"
        "O main(float a : A) { O o = { a * a + a, a - 1 }; return o; }",
        "void main(float a : A, out precise float p : SV_Target0, out float q : SV_Target1)"
        "{ p = a * a + a; q = a - 1; }",
    ],
)
def test_what_a_precise_value_comes_from_is_not_contracted(source):
    assert spirv_of(source, PIXEL).count("NoContraction") == 2


def test_a_struct_fills_the_channels_of_a_texel():
    check(
        f"""struct Texel {{ float2 a; float b[2]; }}; RWBuffer<Texel> texels;
        {MAIN} {{ Texel t = texels[i]; t.b[1] = t.a.x; texels[0] = t; }}
        // CHECK: OpImageRead %v4float
        // CHECK: OpVectorShuffle %v4float {{{{.*}}}} 0 1 6 0
        // CHECK: OpImageWrite
        // CHECK-NOT: OpImageWrite""",
        "-T cs_5_0",
    )


def test_a_64_bit_atomic_sees_a_byte_address_buffer_through_another_variable():
    text = spirv_of(f"RWByteAddressBuffer b; {MAIN} {{ b.Store(0, i); b.InterlockedMax64(8, (uint64_t)i); }}")
    assert "OpAtomicUMax %ulong" in text
    assert decorations(text, "b") == decorations(text, "b_0")


def test_an_input_that_is_read_at_a_vertex_becomes_an_array():
    check(
        """float4 main(nointerpolation float4 c : C) : SV_Target { return GetAttributeAtVertex(c, 2) + c; }
        // CHECK: OpDecorate %in_var_C PerVertexKHR
        // CHECK: OpAccessChain %_ptr_Input_v4float %in_var_C %uint_0
        // CHECK: OpAccessChain %_ptr_Input_v4float %in_var_C %uint_2""",
        PIXEL,
    )


def test_a_matrix_is_interpolated_row_by_row():
    text = spirv_of(
        "float main(float2x2 m : M) : SV_Target { return determinant(EvaluateAttributeCentroid(m)); }", PIXEL
    )
    assert text.count("OpExtInst %v2float %1 InterpolateAtCentroid") == 2


def test_only_a_pixel_can_be_a_helper():
    assert "%float_0" in spirv_of(f"RWBuffer<float> o; {MAIN} {{ o[i] = IsHelperLane(); }}", "-T cs_6_6")


def test_ray_flags_bring_their_capability():
    text = spirv_of(
        f"""RaytracingAccelerationStructure scene;
        {MAIN} {{ RayQuery<RAY_FLAG_SKIP_TRIANGLES> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0); }}"""
    )
    assert "OpCapability RayTraversalPrimitiveCullingKHR" in text
    assert text.count("OpExtension") == 1


def test_ordered_views_are_inside_an_interlock():
    text = spirv_of("RasterizerOrderedBuffer<uint> b; void main() { b[0] += 1; }", PIXEL)
    assert (opcodes(text)[1], opcodes(text)[-3]) == ("OpBeginInvocationInterlockEXT", "OpEndInvocationInterlockEXT")


def test_the_vulkan_memory_model_marks_each_shared_access():
    text = spirv_of(
        f"globallycoherent {OUT} groupshared float g; {MAIN} {{ output[i] = g; }}",
        f"{COMPUTE} -fspv-use-vulkan-memory-model",
    )
    assert "OpMemoryModel Logical Vulkan" in text
    assert "MakePointerVisible|NonPrivatePointer %uint_2" in text
    assert "MakePointerAvailable|NonPrivatePointer %uint_5" in text
    assert "Coherent" not in text


def test_inline_spirv_is_spelt_out():
    check(
        f"""{OUT}
        [[vk::ext_builtin_input(40)]] static const uint wave;
        [[vk::ext_instruction(350)]] float Scan(uint scope, [[vk::ext_literal]] uint how, float value);
        [[vk::ext_instruction(13, "GLSL.std.450")]] [[vk::ext_capability(5055)]] float Sine(float x);
        {MAIN} {{ output[wave] = Scan(3, 1, Sine(i)); }}
        // CHECK: OpCapability ShaderClockKHR
        // CHECK: OpDecorate %gl_SubgroupId BuiltIn SubgroupId
        // CHECK: OpExtInst %float %1 Sin
        // CHECK: OpGroupNonUniformFAdd %float %uint_3 InclusiveScan"""
    )


def test_a_plain_function_keeps_its_parameters_but_not_its_resources():
    check(
        """static float calls; struct Light { float3 color; Texture2D cookie; };
        float3 shade(Light light, uint2 at, out float alpha) {
            calls += 1; alpha = 1; return light.color * light.cookie[at].x;
        }
        // CHECK: OpDecorate %shade LinkageAttributes "shade" Export
        // CHECK: %light_cookie = OpVariable
        // CHECK: %shade = OpFunction %v3float
        // CHECK-NEXT: %light = OpFunctionParameter %_ptr_Function_Light
        // CHECK-NEXT: %at = OpFunctionParameter %v2uint
        // CHECK-NEXT: %alpha = OpFunctionParameter %_ptr_Function_float
        // CHECK: OpStore %calls
        // CHECK: OpReturnValue""",
        LIBRARY,
        "shade",
    )


def test_a_direct3d_9_sampler_is_a_combined_image_sampler():
    check(
        """sampler2D map; float4 main(float4 uv : TEXCOORD) : COLOR { return tex2Dlod(map, uv) + tex2Dproj(map, uv); }
        // CHECK: %map = OpVariable %_ptr_UniformConstant_type_sampled_image
        // CHECK: OpImageSampleExplicitLod {{.*}} Lod
        // CHECK: OpFDiv %v2float
        // CHECK: OpImageSampleImplicitLod""",
        "-T ps_3_0",
    )


def test_a_shader_for_direct3d_is_shown_in_an_environment_that_has_its_features():
    text = spirv_of(f"{OUT} {MAIN} {{ output[0] = WaveActiveSum(i); }}", "-T cs_6_0")
    assert "; Version: 1.6" in text


def test_guessed_flags_get_the_environment_that_the_code_needs():
    assert "; Version: 1.3" in spirv_of(f"{OUT} {MAIN} {{ output[0] = WaveActiveSum(i); }}", "-spirv")
    assert "; Version: 1.0" in spirv_of(f"{OUT} {MAIN} {{ output[0] = i; }}", "-spirv")


@pytest.mark.parametrize(
    ("source", "flags", "reason", "text"),
    [
        (f"{OUT} {MAIN} {{ Texture2D t; output[0] = t.Load(0); }}", COMPUTE, "never set", "t.Load(0)"),
        (f"{OUT} {MAIN} {{ vector<float, 5> v = i; output[0] = v[i]; }}", "-T cs_6_9", "at most 4 components", "i"),
        (
            "cbuffer C { float a[2] : packoffset(c0), b : packoffset(c1.y); }; float main() : SV_Target { return b; }",
            "-T ps_5_0",
            "overlap",
            "b",
        ),
        (
            f"struct S {{ bool a[999][999]; }}; RWStructuredBuffer<S> b; groupshared S g; {MAIN} {{ g = b[i]; }}",
            COMPUTE,
            "element by element",
            "g = b[i]",
        ),
        ('[Shader("node")] [NodeLaunch("thread")] void node() {}', LIBRARY, "work graph", "node"),
    ],
)
def test_what_cannot_be_lowered_is_said_with_its_place(source, flags, reason, text):
    result, text_at = lowered_with_sources(source, flags)
    assert isinstance(result, NotLowered)
    assert reason in result.reason
    assert text in text_at(result.place)


def test_arguments_are_evaluated_from_the_left_only_under_spirv():
    source = """RWBuffer<int> results; static int count = 0;
        int next() { return ++count; }
        int digits(int tens, int ones) { return tens * 10 + ones; }
        [numthreads(1, 1, 1)] void main()
        { results[0] = digits(next(), next()); results[1] = mad(next(), 10, next()); }"""
    for flags, expected in (("-T cs_6_0 -spirv", ["12", "34"]), ("-T cs_6_0", ["21", "43"])):
        assert re.findall(r"OpImageWrite \S+ \S+ %int_(\d+)", spirv_of(source, flags)) == expected
