from tests.support import check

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
