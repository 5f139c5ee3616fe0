"""The further rules of single intrinsics, and of a mesh shader's outputs."""

from tests.support import check


def test_sampling_integers_needs_shader_model_6_7():
    source = "Texture2D<uint> t; SamplerState s; uint f() { return t.SampleLevel(s, 0, 0); }"
    check(source + " // error: [invalid-intrinsic-use]", "-T lib_6_6")
    check(source, "-T lib_6_7")


def test_raw_gathering_needs_one_unsigned_component():
    check("""
    Texture2D<uint> one; Texture2D<uint2> two; SamplerState s;
    uint4 f() { return one.GatherRaw(s, 0); }
    uint4 g() { return two.GatherRaw(s, 0); } // error: [invalid-intrinsic-use]
    """)


def test_template_arguments():
    check("""
    ByteAddressBuffer bytes; struct Held { SamplerState s; };
    void f(float x, Held held) {
        x = bytes.Load<float>(0);
        held = bytes.Load<Held>(0);     // error: [invalid-intrinsic-use]
        x = bytes.Load2<uint>(0).x;     // error: [invalid-intrinsic-use]
    }""")


def test_barrier_flags():
    source = "void f() { Barrier(UAV_MEMORY, 8); }"
    check(source + " // error: [invalid-intrinsic-use]", "-T lib_6_8")
    check(source, "-T lib_6_9")


def test_mesh_outputs():
    check("""
    void f(out indices uint3 triangles[2]) {
        triangles[0] = uint3(0, 1, 2);
        triangles[1].x = 0;             // error: [mesh-output-access]
        triangles[1][2] = 0;            // error: [mesh-output-access]
        triangles[1] = triangles[0];    // error: [mesh-output-access]
    }
    struct Vertex { float4 position; };
    void fill(out Vertex whole);
    void place(out float4 part);
    void g(out vertices Vertex all[2]) {
        place(all[0].position);
        fill(all[1]);                   // error: [mesh-output-access]
    }""")
