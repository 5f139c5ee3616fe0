"""Locations, built-ins, bindings and layouts."""

import re

import pytest

from hlsl_ls.sema.entries import find_entries
from hlsl_ls.shader.vulkan.places import vulkan_places
from tests.spirv.harness import COMPUTE, PIXEL, VERTEX, check, decorations, spirv_of
from tests.support import analyse


def places_of(source, flags=PIXEL):
    unit = analyse(source, flags)
    return {symbol.name: place for symbol, place in vulkan_places(unit, find_entries(unit)).items()}


def slots_of(source, flags=""):
    places = places_of(f"{source} void main() {{}}", f"{PIXEL} {flags}")
    return {name: (place.slot.set, place.slot.binding) for name, place in places.items() if place.slot}


def locations_of(source, flags):
    places = places_of(source, flags)
    return {name: [each.built_in or each.location for each in place.variables] for name, place in places.items()}


def test_resources_without_a_binding_fill_the_gaps_in_order():
    source = """Texture2D a; float loose; Texture2D b : register(t1); cbuffer C { float x; };
        [[vk::binding(3)]] Texture2D d : register(t9); SamplerState e : register(space2); Texture2D f[8];"""
    assert slots_of(source) == {
        "a": (0, 0),
        "b": (0, 1),
        "loose": (0, 2),
        "d": (0, 3),
        "C": (0, 4),
        "e": (2, 0),
        "f": (0, 5),
    }


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-fvk-t-shift 10 all -fvk-u-shift 20 1", {"t": (0, 12), "u": (1, 23), "v": (0, 3), "free": (0, 0)}),
        ("-fvk-t-shift 10 0 -fvk-auto-shift-bindings", {"t": (0, 12), "u": (1, 3), "v": (0, 3), "free": (0, 10)}),
        ("-auto-binding-space 5", {"t": (5, 2), "u": (1, 3), "v": (5, 3), "free": (5, 0)}),
    ],
)
def test_shifts(flags, expected):
    source = """Texture2D t : register(t2); RWBuffer<uint> u : register(u3, space1);
        RWBuffer<uint> v : register(u3); Texture2D free;"""
    assert slots_of(source, flags) == expected


def test_registers_that_flags_place():
    flags = "-fvk-bind-register t2 0 7 1 -fvk-bind-globals 4 3"
    assert slots_of("Texture2D t : register(t2); float loose;", flags) == {"t": (1, 7), "loose": (3, 4)}


def test_a_struct_of_resources_takes_a_binding_for_each():
    source = "struct S { Texture2D maps[2]; SamplerState s; }; S first; Texture2D next;"
    assert slots_of(source) == {"first": (0, 0), "next": (0, 3)}
    text = spirv_of(f"{source} float4 main() : SV_Target {{ return first.maps[1].Sample(first.s, 0); }}", PIXEL)
    assert decorations(text, "first_s") == ["DescriptorSet 0", "Binding 2"]


def test_counters_and_heaps_are_numbered_as_they_come():
    text = spirv_of(
        """RWStructuredBuffer<uint> counted; AppendStructuredBuffer<uint> list; Texture2D idle;
        [numthreads(1, 1, 1)] void main() {
            Buffer<uint> b = ResourceDescriptorHeap[1];
            list.Append(counted.IncrementCounter() + b[0]);
        }"""
    )
    names = ("list", "counter_var_list", "counter_var_counted", "ResourceDescriptorHeap")
    assert [decorations(text, name)[-1] for name in names] == ["Binding 1", "Binding 2", "Binding 4", "Binding 5"]


def test_idle_resources_stay_on_request():
    source = "Texture2D idle[2]; cbuffer C { float x; }; void main() {}"
    assert "Binding" not in spirv_of(source, PIXEL)
    assert spirv_of(source, f"{PIXEL} -fspv-preserve-bindings").count("Binding") == 2


def test_the_editor_gets_counters_and_the_size_of_push_constants():
    places = places_of(
        """struct P { float4x4 m; float3 v; }; [[vk::push_constant]] P p;
        [[vk::counter_binding(6)]] RWStructuredBuffer<uint> b; void main() {}"""
    )
    assert (places["p"].push_constant_size, places["p"].slot) == (76, None)
    assert (places["b"].slot.binding, places["b"].counter.binding) == (0, 6)


def test_locations_follow_the_declarations_and_their_sizes():
    source = """struct In { float3x2 m : M; uint id : SV_VertexID; double4 d : D; float a[2] : A; float last : B; };
        float4 main(In i, inout float both : Z) : SV_Position { return 0; }"""
    expected = {"m": [0], "id": ["VertexIndex"], "d": [3], "a": [5], "last": [7], "both": [8, 0], "main": ["Position"]}
    assert locations_of(source, VERTEX) == expected
    by_name = locations_of(source, f"{VERTEX} -fvk-stage-io-order=alpha")
    assert [by_name[name] for name in ("a", "last", "d", "m")] == [[0], [2], [3], [5]]


def test_targets_and_explicit_locations():
    source = (
        """void main([[vk::location(5)]] float a : A, float4 p : SV_Position, out float4 t : SV_Target2) { t = 0; }"""
    )
    assert locations_of(source, PIXEL) == {"a": [5], "p": ["FragCoord"], "t": [2]}


def test_interpolation_and_bools():
    text = spirv_of(
        """float main(bool b : B, noperspective centroid float c : C, nointerpolation float n : N) : SV_Target {
            return b + c + n;
        }""",
        PIXEL,
    )
    assert [decorations(text, f"in_var_{name}")[1:] for name in "BCN"] == [
        ["Flat"],
        ["NoPerspective", "Centroid"],
        ["Flat"],
    ]
    assert "%in_var_B = OpVariable %_ptr_Input_uint" in text


def test_distances_share_one_array_in_the_order_of_their_semantics():
    check(
        """void main(out float b : SV_ClipDistance1, out float2 a : SV_ClipDistance0) { a = 1; b = 7; }
        // CHECK: %gl_ClipDistance = OpVariable %_ptr_Output__arr_float_uint_3
        // CHECK: %gl_ClipDistance %uint_2
        // CHECK-NEXT: %float_7""",
        VERTEX,
    )


@pytest.mark.parametrize(
    ("flags", "source", "wanted"),
    [
        (f"{VERTEX} -fvk-invert-y", "float4 main(float4 p : P) : SV_Position { return p; }", "OpFNegate"),
        (f"{PIXEL} -fvk-use-dx-position-w", "float main(float4 p : SV_Position) : SV_Target { return p.w; }", "OpFDiv"),
        (
            f"{VERTEX} -fvk-support-nonzero-base-instance",
            "uint main(uint i : SV_InstanceID) : I { return i; }",
            "BaseInstance",
        ),
        (f"{VERTEX} -fspv-entrypoint-name=other", "void main() {}", '%main "other"'),
    ],
)
def test_flags_that_adapt_a_stage(flags, source, wanted):
    assert wanted in spirv_of(source, flags)
    assert wanted not in spirv_of(source, flags.rpartition(" ")[0])


@pytest.mark.parametrize(
    ("flag", "offsets", "stride"),
    [
        ("", [0, 4, 16, 48], 16),
        ("-fvk-use-gl-layout", [0, 16, 32, 64], 16),
        ("-fvk-use-dx-layout", [0, 4, 16, 36], 16),
        ("-fvk-use-scalar-layout", [0, 4, 16, 24], 4),
    ],
)
def test_layouts(flag, offsets, stride):
    text = spirv_of(
        """cbuffer C { float a; float3 b; float c[2]; bool d; }; RWBuffer<float> o;
        [numthreads(1, 1, 1)] void main() { o[0] = d; }""",
        f"{COMPUTE} {flag}",
    )
    assert list(map(int, re.findall(r"%type_C \d Offset (\d+)", text))) == offsets
    assert f"ArrayStride {stride}\n" in text


def test_a_matrix_of_integers_that_is_stored_by_columns():
    check(
        """cbuffer C { int2x3 m; }; int main() : SV_Target { return m[1][2]; }
        // CHECK: OpTypeArray %v2int %uint_3
        // CHECK: OpAccessChain %_ptr_Uniform_int %C %uint_0 %uint_2 %uint_1""",
        "-T ps_6_0",
    )


def test_a_misspelt_image_format_is_the_unknown_one():
    source = '[[vk::image_format("rbga8")]] RWTexture2D<float> image; void main() { image[uint2(0, 0)] = 1; }'
    assert "OpTypeImage %float 2D 2 0 0 2 Unknown" in spirv_of(source, PIXEL)


def test_image_formats_subpass_inputs_and_specialization_constants():
    check(
        """[[vk::image_format("rgba8")]] RWTexture2D<float> named; RWTexture2D<uint2> implied;
        [[vk::input_attachment_index(2)]] SubpassInput<float> before; [[vk::constant_id(7)]] const int STEPS = 3;
        void main() { named[uint2(0, 0)] = before.SubpassLoad(); implied[uint2(0, 0)] = STEPS; }
        // CHECK: OpDecorate %before InputAttachmentIndex 2
        // CHECK: OpDecorate %STEPS SpecId 7
        // CHECK: OpTypeImage %float 2D 2 0 0 2 Rgba8
        // CHECK: %STEPS = OpSpecConstant %int 3
        // CHECK: OpTypeImage %uint 2D 2 0 0 2 Rg32ui""",
        PIXEL,
    )
