import pytest

from hlsl_ls.sema.layout import Packing, Use, buffer_layout, layout_of, packing_for
from tests.support import analyse, options_of


def offsets(layout):
    return [member.offset for member in layout.members]


def cbuffer(members, flags="", before=""):
    (buffer,) = analyse(f"{before} cbuffer C {{ {members} }}", f"-T lib_6_6 {flags}").lookup("C")
    return buffer_layout(buffer.members)


def struct(members, packing, before="", flags="-spirv"):
    (name,) = analyse(f"{before} struct S {{ {members} }};", f"-T lib_6_6 {flags} -enable-16bit-types").lookup("S")
    return layout_of(name.type, packing)


@pytest.mark.parametrize(
    ("members", "expected", "size"),
    [
        ("float a; float3 b; float2 c; float3 d;", [0, 4, 16, 32], 44),
        ("float a; float b[2]; float c;", [0, 16, 36], 40),
        ("float a; double b; double2 c;", [0, 8, 16], 32),
        ("float a; float2x3 m; float b;", [0, 16, 56], 60),
        ("float a; row_major float2x3 m; float b;", [0, 16, 44], 48),
        ("float a; row_major float1x3 m;", [0, 4], 16),
        ("float a; min16float b; min16float c; float d;", [0, 16, 20, 32], 36),
        ("float a; bool1x1 m; float b;", [0, 16, 32], 36),
        ("float a; Texture2D t; bool b;", [0, 4, 4], 8),
        ("float a : packoffset(c2.y); float4 b : packoffset(c0);", [36, 0], 40),
    ],
)
def test_constant_buffer(members, expected, size):
    layout = cbuffer(members)
    assert (offsets(layout), layout.size) == (expected, size)


def test_struct_starts_a_register_and_lends_its_tail():
    assert offsets(cbuffer("float a[2]; T t; float b;", before="struct T { float2 x; };")) == [0, 32, 40]


def test_flags_change_matrices_and_halves():
    assert offsets(cbuffer("float2x3 m; float b;", "-Zpr")) == [0, 28]
    assert offsets(cbuffer("half a; half3 b; float c;", "-enable-16bit-types")) == [0, 2, 8]


def test_promoted_minimum_precision_keeps_its_alignment_in_a_struct():
    assert offsets(struct("half a; min16float b; half c;", Packing.CONSTANT_BUFFER)) == [0, 4, 6]


def test_loose_constants_follow_those_with_a_register():
    unit = analyse("float a; float4 b : register(c2);")
    assert offsets(buffer_layout(unit.symbols)) == [48, 32]


@pytest.mark.parametrize(
    ("packing", "expected", "size"),
    [
        (Packing.NATURAL, [0, 4, 16, 24, 48], 52),
        (Packing.STD140, [0, 16, 32, 64, 112], 128),
        (Packing.STD430, [0, 16, 28, 40, 64], 80),
        (Packing.RELAXED_STD140, [0, 4, 16, 48, 96], 112),
        (Packing.RELAXED_STD430, [0, 4, 16, 24, 48], 64),
    ],
)
def test_packings(packing, expected, size):
    layout = struct("float a; float3 b; float c[2]; float2x3 m; half h;", packing)
    assert (offsets(layout), layout.size) == (expected, size)


def test_bit_fields_share_words_of_one_size():
    members = "uint a : 4; int b : 20; uint c : 9; uint16_t d : 3; uint : 0; uint e : 1;"
    layout = struct(members, Packing.NATURAL, flags="")
    named = [(member.offset, member.bit_offset) for member in layout.members if member.variable.name]
    assert named == [(0, 0), (0, 4), (4, 0), (8, 0), (12, 0)]


def test_inherited_fields_come_first():
    (name,) = analyse("struct B { double a; float b; }; struct D : B { float c; };").lookup("D")
    assert offsets(layout_of(name.type, Packing.NATURAL)) == [0, 8, 16]


def test_vulkan_offset_overrides_the_layout():
    assert offsets(struct("float a; [[vk::offset(32)]] float b; float c;", Packing.STD430)) == [0, 32, 36]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", Packing.CONSTANT_BUFFER),
        ("-spirv", Packing.RELAXED_STD140),
        ("-spirv -fvk-use-gl-layout", Packing.STD140),
        ("-spirv -fvk-use-dx-layout", Packing.CONSTANT_BUFFER),
        ("-spirv -fvk-use-scalar-layout", Packing.NATURAL),
    ],
)
def test_flags_choose_the_packing(flags, expected):
    assert packing_for(Use.CONSTANT_BUFFER, options_of(f"-T ps_6_0 {flags}")) is expected


@pytest.mark.parametrize(
    ("middle", "last"), [("Texture2D t;", 8), ("Texture2D t[2];", 16), ("Images images;", 16), ("Nothing nothing;", 8)]
)
def test_an_aggregate_of_objects_starts_a_row(middle, last):
    before = "struct Images { Texture2D t; }; struct Nothing {};"
    assert offsets(struct(f"float2 a; {middle} float b;", Packing.CONSTANT_BUFFER, before))[-1] == last
