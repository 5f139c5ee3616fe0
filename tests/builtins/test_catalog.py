import pytest

from hlsl_ls.builtins import catalog
from hlsl_ls.builtins.listing import listing
from hlsl_ls.builtins.overloads import generic, overloads
from hlsl_ls.builtins.records import Direction, Form


def declarations(name, native_16_bit=False):
    return [str(each) for record in catalog.find_functions(name) for each in overloads(record, native_16_bit)]


def methods(owner, name):
    return [str(generic(record, "float4")) for record in catalog.find_methods(catalog.find_object(owner), name)]


def test_overloads_come_in_the_order_of_their_element_types():
    scalars = [text.split()[0] for text in declarations("transpose", native_16_bit=True) if "1x1 m" in text]
    order = ["half", "int16_t", "uint16_t", "bool", "int", "uint", "int64_t", "uint64_t", "float", "double"]
    assert scalars == [f"{scalar}1x1" for scalar in order]


def test_true_16_bit_types_need_the_flag_but_half_does_not():
    assert "half abs(half x)" in declarations("abs")
    assert "int16_t abs(int16_t x)" not in declarations("abs")
    assert declarations("asint16") == []
    assert "int16_t3 asint16(half3 x)" in declarations("asint16", native_16_bit=True)


@pytest.mark.parametrize(
    ("name", "declaration"),
    [
        ("isnan", "bool2x3 isnan(float2x3 x)"),
        ("dot", "uint dot(uint3 a, uint3 b)"),
        ("mul", "float2 mul(float2x3 a, float3 b)"),
        ("mul", "int2x4 mul(int2x3 a, int3x4 b)"),
        ("transpose", "bool3x2 transpose(bool2x3 m)"),
        ("refract", "half3 refract(half3 incident, half3 normal, half ratio)"),
        ("sincos", "void sincos(float2 x, out float2 sine, out float2 cosine)"),
        ("InterlockedMax", "void InterlockedMax(inout uint destination, uint value, out uint original)"),
        ("printf", "void printf(string format, ...)"),
    ],
)
def test_a_row_expands_to(name, declaration):
    assert declaration in declarations(name)


def test_a_determinant_is_only_of_square_matrices():
    assert {text.split("(")[1][-6:-3] for text in declarations("determinant")} == {"1x1", "2x2", "3x3", "4x4"}


def test_optional_parameters_give_one_record_for_each_length():
    records = catalog.find_methods(catalog.find_object("Texture2D"), "Sample")
    assert [len(record.parameters) for record in records] == [2, 3, 4, 5]
    assert records[-1].parameters[-1].direction is Direction.OUT
    assert records[0].result.form is Form.ELEMENT


def test_methods_follow_the_shape_of_the_texture():
    assert methods("Texture2DArray", "Load")[1] == "float4 Load(int4 location, int2 offset)"
    assert methods("TextureCube", "Sample")[1] == "float4 Sample(SamplerState s, float3 location, float clamp)"
    assert methods("vk::SampledTexture2D", "Sample")[0] == "float4 Sample(float2 location)"
    assert methods("TextureCube", "Load") == methods("Texture3D", "SampleCmp") == methods("RWTexture2D", "Sample") == []


def test_names_live_in_their_namespace():
    assert catalog.find_functions("ReadClock", ("vk",))
    assert not catalog.find_functions("ReadClock")
    assert catalog.find_object("HitObject") is None
    assert catalog.find_object("dx::HitObject") is catalog.find_object("HitObject", ("dx",))
    assert catalog.find_constant("SubgroupScope", ("vk",)).value == 3


def test_every_row_is_documented_and_names_only_objects_that_exist():
    records = []
    for namespace in ((), ("vk",), ("dx",)):
        for name in catalog.names(namespace):
            records += catalog.find_functions(name, namespace)
            if owner := catalog.find_object(name, namespace):
                records += [
                    each for method in catalog.method_names(owner) for each in catalog.find_methods(owner, method)
                ]
    assert len(records) > 1200
    for record in records:
        assert record.doc.endswith("."), record.name
        for pattern in (record.result, *(parameter.pattern for parameter in record.parameters)):
            assert all(catalog.find_object(name) or catalog.find_struct(name) for name in pattern.names), record.name


def test_listing_of_a_function_a_method_and_nothing():
    assert listing("cross").splitlines()[1:] == ["half3 cross(half3 a, half3 b);", "float3 cross(float3 a, float3 b);"]
    assert "    uint IncrementCounter();" in listing("RWStructuredBuffer::IncrementCounter")
    assert "Shader model 6.9. Stages: raygeneration." in listing("dx::MaybeReorderThread")
    assert listing("nothing") is None


def test_listing_of_everything_has_each_kind_of_declaration():
    text = listing()
    for line in (
        "class Texture2D {",
        "struct RayDesc {",
        "typedef uint RAY_FLAG;",
        "static const uint GROUP_SYNC = 0x1;  // BARRIER_SEMANTIC_FLAG",
    ):
        assert f"\n{line}\n" in text
