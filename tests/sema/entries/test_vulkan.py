import pytest

from tests.support import check, diagnose

PIXEL = "-T ps_6_0 -spirv"


def test_locations_are_all_or_none_with_outputs_apart():
    check("float4 main([[vk::location(0)]] float a : A, float4 p : SV_Position) : SV_Target { return a; }", PIXEL)
    check("void main([[vk::location(0)]] float a : A,\nfloat b : B) {} // error: [invalid-vulkan-location]", PIXEL)


def test_a_location_is_used_once():
    check(
        """
        [[vk::location(0)]] float4 main(
            [[vk::location(0)]] float a[2] : A,
            [[vk::location(1)]] float b : B,   // error: [invalid-vulkan-location]
            [[vk::location(2)]] float c : C) : SV_Target { return 0; }
        """,
        PIXEL,
    )


def test_dual_source_blending_shares_location_zero():
    source = """struct O { [[vk::location(0)]] float4 a : SV_Target0;
        [[vk::location(%d), vk::index(1)]] float4 b : SV_Target1; }; %s
        O main() { return (O)0; }"""
    check(source % (0, ""), PIXEL)
    check(source % (1, "// error: [invalid-vulkan-location]"), PIXEL)


def test_globals():
    check(
        """
        struct S { float x; };
        struct Mixed { Texture2D t; float x; };
        [[vk::push_constant]] S first;
        [[vk::push_constant]] S second;               // error: [invalid-vulkan-declaration]
        [[vk::binding(0)]] float loose;               // error: [invalid-vulkan-declaration]
        Mixed mixed;                                  // error: [invalid-vulkan-declaration]
        [[vk::constant_id(0)]] const int good = 1 - 2;
        [[vk::constant_id(1)]] const int copy = good; // error: [invalid-vulkan-declaration]
        [[vk::constant_id(2)]] const int none;        // error: [invalid-vulkan-declaration]
        cbuffer C { int2x2 m; }                       // error: [invalid-vulkan-declaration]
        cbuffer D { row_major int2x2 n; }
        void main() {}
        """,
        PIXEL,
    )


def test_built_ins_have_their_types_and_places():
    check(
        """
        float4 main(
            [[vk::builtin("BaseVertex")]] uint base : A,
            [[vk::builtin("DrawIndex")]] float draw : B,                      // error: [invalid-vulkan-declaration]
            [[vk::builtin("HelperInvocation")]] bool helper : C,              // error: [invalid-vulkan-declaration]
            [[vk::builtin("BaseInstance"), vk::location(0)]] int first : D,   // error: [invalid-vulkan-declaration]
            [[vk::builtin("PointSize")]] out float size : E) : SV_Position { size = 1; return 0; }
        """,
        "-T vs_6_0 -spirv",
    )


def test_system_values_of_a_vertex():
    check(
        """
        struct Out {
            float3 position : SV_Position;      // error: [semantic-type]
            float2 planes : SV_ClipDistance0;
            half more : SV_ClipDistance1;       // error: [semantic-type]
            linear uint id : ID;                // error: [invalid-interpolation]
        };
        Out main(linear uint id : ID) { return (Out)0; }
        """,
        "-T vs_6_0 -spirv",
    )


def test_semantics_clash_as_they_are_spelt():
    check(
        """
        struct Pair { float first : FIRST, second; };   // warning: [ignored-in-vulkan]
        float4 main(
            float a : A, float b : a, float c : A0, Pair pair : P,
            float d : A,                                // error: [semantic-overlap]
            float3 e : SV_Barycentrics0,
            float3 f : SV_Barycentrics1,                // error: [semantic-overlap]
            float g : SV_InnerCoverage,                 // error: [semantic-type]
            out float4 h : SV_Target0,                  // error: [semantic-overlap]
            out float4 i : SV_Target8                   // error: [semantic-index]
        ) : SV_Target { h = i = 0; return 0; }
        """,
        "-T ps_6_1 -spirv",
    )


def test_a_hull_shader_takes_its_control_point():
    source = """struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
        struct Point { float4 p : P; };
        Factors constants() { return (Factors)1; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("constants")]
        Point main(InputPatch<Point, 3> points%s) { return points[0]; } %s"""
    check(source % (", uint id : SV_OutputControlPointID", ""), "-T hs_6_0 -spirv")
    check(source % ("", "// error: [missing-semantic]"), "-T hs_6_0 -spirv")


def test_images_have_texels_that_vulkan_allows():
    source = """
        [[vk::image_format("rgba8")]] RWTexture2D<unorm float4> right;
        [[vk::image_format("rgba8ui")]] RWTexture2D<float4> wrong;      // error: [invalid-vulkan-declaration]
        [[vk::image_format("r32i")]] RWBuffer<uint> sign;               // error: [invalid-vulkan-declaration]
        [[vk::image_format("rgba8")]] Texture2D sampled;                // error: [misplaced-attribute]
        Texture2D<half4> narrow; %s
        void main() {}"""
    check(source % "", "-T ps_6_2 -spirv")
    check(source % "// error: [invalid-vulkan-declaration]", "-T ps_6_2 -spirv -enable-16bit-types")
    check(source % "", "-T ps_6_2 -spirv -enable-16bit-types -fspv-target-env=universal1.5")


def test_constants_are_in_order_and_integer_matrices_by_rows():
    check(
        """
        cbuffer Constants {
            SamplerState apart : packoffset(c2);
            float4 second : packoffset(c1);
            float4 first : packoffset(c0);      // error: [invalid-vulkan-declaration]
        };
        row_major int2x2 byRows;
        int2x2 byColumns;                       // error: [invalid-vulkan-declaration]
        void main() {}
        """,
        PIXEL,
    )


def test_a_mesh_shader_has_vertices_and_indices():
    source = '[numthreads(1, 1, 1)] [outputtopology("triangle")] void main() { SetMeshOutputCounts(0, 0); }'
    check(source, "-T ms_6_5")
    check(source + " // error: [invalid-vulkan-declaration]", "-T ms_6_5 -spirv")


def test_attributes_need_their_kind_of_variable():
    check(
        """
        struct Record { float k; };
        [[vk::shader_record_ext]] Record plain;                         // error: [invalid-vulkan-declaration]
        [[vk::input_attachment_index(0)]] static SubpassInput hidden;   // error: [invalid-vulkan-declaration]
        [[vk::ext_builtin_input(15)]] static const float4 coordinates;
        [[vk::ext_builtin_input(15)]] static float4 changing;           // error: [invalid-vulkan-declaration]
        [[vk::ext_builtin_output(22)]] float depth;                     // error: [invalid-vulkan-declaration]
        vk::BufferPointer<Record> loose;                                // error: [invalid-vulkan-declaration]
        cbuffer Constants {
            vk::BufferPointer<Record> given;
            float scale = 1;                                            // warning: [ignored-initializer]
        };
        void main() {}
        """,
        PIXEL,
    )


STAGE_STRUCTS = "struct V { float4 at : SV_Position; }; struct P { float a : A; };"


@pytest.mark.parametrize(
    ("topology", "parameters", "words"),
    [
        ("point", "out indices uint i[300]", None),
        ("triangle", "out indices uint1x3 i[2]", None),
        ("triangle", "out indices uint4 i[2]", "must be uint3"),
        ("line", "out indices uint2 i[2], out primitives P p[3]", "the same length"),
        ("line", "out indices uint2 i[2], out primitives float p[2] : A", "'primitives' must be of a struct"),
        ("line", "out indices uint2 i[2], in payload P p[2]", "'payload' must be of a struct"),
    ],
)
def test_the_parameters_of_a_mesh_shader(topology, parameters, words):
    head = f'[numthreads(1, 1, 1)] [outputtopology("{topology}")]'
    found = diagnose(f"{STAGE_STRUCTS} {head} void main(out vertices V v[3], {parameters}) {{}}", "-T ms_6_6 -spirv")
    assert [words in report.message for report in found] == ([True] if words else [])


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ("triangle V v[3], inout LineStream<V> a, inout LineStream<P> b", None),
        ("inout PointStream<V> a", "kind of input primitive"),
        ("triangle V v[3], line P p[2], inout PointStream<V> a", "kind of input primitive"),
        ("point V v, inout PointStream<V> a", "must be an array"),
        ("point V v[1]", "kind of output stream"),
        ("point V v[1], inout PointStream<V> a, inout LineStream<P> b", "kind of output stream"),
    ],
)
def test_the_parameters_of_a_geometry_shader(parameters, words):
    found = diagnose(f"{STAGE_STRUCTS} [maxvertexcount(3)] void main({parameters}) {{}}", "-T gs_6_0 -spirv")
    assert [words in report.message for report in found] == ([True] if words else [])
