"""The types and constant values of expressions, seen through static assertions."""

import pytest

from tests.support import check

PRELUDE = """
template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
struct Pair { float2 a; int b; };
enum Colour { Red, Green = 4 };
static bool b; static int i; static uint u; static half h; static float f; static double d; static min16float m;
static int3 i3; static float2 f2; static float4 f4; static half2 h2; static float3x4 f3x4; static Pair pair;
Texture2D<uint2> image; Texture2DMS<float> samples; SamplerState sampling; ByteAddressBuffer bytes;
ConstantBuffer<Pair> constants;
static const int table[2][3] = {1, 2, 3, 4, 5, 6};
static const Pair fixed = {1.5, 2.5, 7};
static const int3x3 square = int3x3(1, 2, 3, 4, 5, 6, 7, 8, 9);
"""


def assertion(condition):
    return f'{PRELUDE}\n_Static_assert({condition}, "");'


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("i + u", "uint"),
        ("i * 0.5", "float"),
        ("h * 0.5", "half"),
        ("h * i", "float"),
        ("m + 1", "min16float"),
        ("b + b", "int"),
        ("-b", "int"),
        ("!f2", "bool2"),
        ("i3 << u", "int3"),
        ("i3 < f", "bool3"),
        ("b ? f2 : d", "double2"),
        ("f4.wzy", "float3"),
        ("f.xx", "float2"),
        ("f3x4[2]", "float4"),
        ("f3x4._m00_m23", "float2"),
        ("f3x4._34", "float"),
        ("(int3)pair", "int3"),
        ("constants.a", "float2"),
        ("image[i3.xy]", "uint2"),
        ("image.mips[1][i3.xy]", "uint2"),
        ("samples.sample[1][i3.xy]", "float"),
        ("image.Gather(sampling, f2)", "uint4"),
        ("bytes.Load<Pair>(0)", "Pair"),
        ("bytes.Load(0)", "uint"),
        ("max(i3, 1)", "int3"),
        ("max(i3, 1.5)", "float3"),
        ("sin(i)", "float"),
        ("abs(h2)", "float2"),
        ("mul(f3x4, f4)", "float3"),
        ("transpose(f3x4)", "float4x3"),
        ("isnan(f2)", "bool2"),
        ("(float)-f * f2", "float2"),
        ("(f)-f2", "float2"),
        ("0x1l", "uint"),
        ("1.0l", "double"),
    ],
)
def test_type(expression, expected):
    check(assertion(f"Same<__decltype({expression}), {expected} >::value"))


@pytest.mark.parametrize(
    "condition",
    [
        "7 / 2 == 3",
        "(1 << 40) >> 38 == 4",
        "(uint)-1 == 0xffffffffu",
        "010 == 8",
        "'a' == 97",
        "(int)2.9 == 2",
        "(Green | 1) == 5",
        "table[1][2] == 6",
        "fixed.b == 7",
        "((int2x2)square)._22 == 5",
        "int4(square[2], 0).zyx.x == 9",
        "(false && i) == false",
        "max(2, 3) == 3",
        "asuint(1.0f) == 0x3f800000",
        "sizeof(Pair) == 12",
    ],
)
def test_constant(condition):
    check(assertion(condition))


def test_a_false_assertion_is_noticed():
    with pytest.raises(AssertionError):
        check(assertion("Same<__decltype(i + u), int>::value"))


@pytest.mark.parametrize(
    ("first", "second", "argument"),
    [
        ("float2", "float", "f2"),
        ("float4", "int", "f"),
        ("double", "int", "f"),
        ("uint", "float", "i"),
        ("int3", "float2", "i3.xyz * 1.0f"),
        ("int", "float", "1"),
        ("float", "int", "1.0"),
    ],
)
def test_the_cheaper_overload_is_chosen(first, second, argument):
    check(f"""{PRELUDE}
    Pair pick({first} x);
    int pick({second} x);
    _Static_assert(Same<__decltype(pick({argument})), Pair>::value, "");
    """)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [("1", "int"), ("0x80000000", "uint"), ("1l", "int64_t"), ("h * 0.5", "float"), ("b ? m : 1.0h", "half")],
)
def test_type_in_202x(expression, expected):
    check(assertion(f"Same<__decltype({expression}), {expected} >::value"), "-T lib_6_8 -HV 202x")
