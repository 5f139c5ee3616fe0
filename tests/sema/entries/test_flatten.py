from hlsl_ls.builtins.semantics import Point
from hlsl_ls.sema.entries import find_entries
from hlsl_ls.sema.entries.model import Interpolation
from tests.support import analyse


def elements(source, flags):
    (entry,) = find_entries(analyse(source, flags))
    return entry.elements


def test_an_enclosing_semantic_numbers_everything_inside():
    found = elements("struct S { float2 a : X; float3x2 m; }; void main(S s[2] : T1) {}", "-T vs_6_0")
    assert [(each.name, each.numbers, each.first_leaves, each.rows, each.columns) for each in found] == [
        ("T", (1, 4), (0, 8), 2, 2),
        ("T", (2, 3, 5, 6), (2, 10), 4, 3),
    ]


def test_inout_is_both_an_input_and_an_output_after_the_result():
    found = elements("float main(inout float a : A) : B { return a; }", "-T vs_6_0")
    assert [(each.name, each.point) for each in found] == [
        ("B", Point.VERTEX_OUT),
        ("A", Point.VERTEX_IN),
        ("A", Point.VERTEX_OUT),
    ]


def test_interpolation_defaults_and_inheritance():
    source = (
        "struct S { float4 p : SV_Position; sample float b : B; }; void main(centroid S s, uint i : I, float f : F) {}"
    )
    assert [each.interpolation for each in elements(source, "-T ps_6_0")] == [
        Interpolation.NOPERSPECTIVE_CENTROID,
        Interpolation.LINEAR_SAMPLE,
        Interpolation.CONSTANT,
        Interpolation.LINEAR,
    ]


def test_streams_are_numbered():
    source = """
        struct V { float a : A; };
        [maxvertexcount(1)] void main(point V v[1], inout PointStream<V> first, inout PointStream<V> second) {}
    """
    assert [(each.point.is_output, each.stream) for each in elements(source, "-T gs_6_0")] == [
        (False, 0),
        (True, 0),
        (True, 1),
    ]


def test_legacy_names_are_replaced_only_on_request():
    source = "float4 main() : COLOR1 { return 0; }"
    assert [each.name for each in elements(source, "-T ps_6_0 -Gec")] == ["SV_Target"]
    assert [each.name for each in elements(source, "-T ps_6_0")] == ["COLOR"]
