import pytest

from tests.support import check, diagnose

TILE = "[numthreads(8, 8, 1)]\nvoid Tile(int slot : SV_GroupIndex) {}"
MESH = '[outputtopology("triangle")]' + TILE
OBJECTION = "attribute 'SV_GroupIndex' is unsupported in Mesh shaders, requires Compute"


def summary(source, flags):
    return [(report.severity.value, report.rule.code, report.location.text) for report in diagnose(source, flags)]


@pytest.mark.parametrize(
    ("source", "flags", "severities"),
    [
        (TILE, "-T cs_6_0 -E Tile", []),
        (TILE, "-triple dxil-pc-shadermodel6.0-mesh", ["error"]),
        (TILE, "-triple dxil-pc-shadermodel6.0-compute", []),
        (MESH, "-T ms_6_5 -E Tile --compiler clang", ["error"]),
        (MESH, "-T ms_6_5 -E Tile --compiler dxc", []),
        (MESH, "-T ms_6_5 -E Tile", ["warning"]),
        (MESH, "-T ms_6_5 -E Tile -WX", ["warning"]),
    ],
)
def test_group_index_depends_on_the_compiler(source, flags, severities):
    assert summary(source, flags) == [(each, "semantic-unsupported-in-stage", "SV_GroupIndex") for each in severities]


def test_group_index_messages():
    assert diagnose(TILE, "-triple dxil-pc-shadermodel6.0-mesh")[0].message == OBJECTION
    assert diagnose(MESH, "-T ms_6_5 -E Tile")[0].message == f"{OBJECTION} (in Clang; DXC accepts it)"
    (report,) = diagnose("void main(int slot : SV_GroupIndex) {}", "-T ps_6_0 --compiler dxc")
    assert report.message.endswith("unsupported in Pixel shaders, requires Compute, Mesh or Amplification")


def test_missing_semantic_is_on_the_declaration():
    check(
        """
        struct Empty {};
        struct Inner { float covered; };
        struct In {
            Inner inner : A;
            Empty empty;
            float2 uv;           // error: [missing-semantic]
        };
        float4 main(             // error: [missing-semantic]
            In input,
            Inner whole : B,
            float bare) {        // error: [missing-semantic]
            return 0;
        }
        float helper(float x) { return x; }
        """,
        "-T vs_6_0",
    )


def test_meaning_by_point():
    check(
        """
        void main(
            float4 a : SV_Target,        // error: [semantic-wrong-direction]
            uint b : SV_VertexID,        // error: [semantic-unsupported-in-stage]
            uint c : SV_ViewID,          // error: [unavailable-in-shader-model]
            uint d : sv_instanceid,
            out float4 e : COLOR) {      // error: [semantic-unsupported-in-stage]
            e = 0;
        }
        """,
        "-T ps_6_0",
    )


def test_misspelt_system_value_has_a_fix_that_keeps_the_index():
    (report,) = check("float4 main() : SV_Traget1 { return 0; } // error: [unknown-system-value]", "-T ps_6_0")
    assert [(location.text, text) for _, edits in report.fixes for location, text in edits] == [
        ("SV_Traget", "SV_Target")
    ]


def test_types_indices_and_overlaps():
    check(
        """
        struct Out {
            float4 a : SV_Target8;         // error: [semantic-index]
            float2 b : SV_Depth;           // error: [semantic-type]
            float c : SV_DepthLessEqual;   // error: [semantic-overlap]
        };
        Out main(
            float2x2 m : T0,
            float d : t1,                  // error: [semantic-overlap]
            double e : E,                  // error: [semantic-type]
            linear int f : F,              // error: [invalid-interpolation]
            bool front : SV_IsFrontFace) {
            return (Out)0;
        }
        """,
        "-T ps_6_0",
    )


def test_validator_rules_do_not_apply_to_spirv():
    source = "double main(double a : A) : B { return a; }"
    assert summary(source, "-T vs_6_0")
    check(source, "-T vs_6_0 -spirv")


def test_huge_signatures_are_refused_without_being_flattened():
    doubling = "".join(f"struct S{n + 1} {{ S{n} a, b; }};" for n in range(12))
    check(
        f"struct S0 {{ float x; }}; {doubling} void main(S12 s : A) {{}} // error: [stage-limit-exceeded]", "-T ps_6_0"
    )


def test_arrays_in_byte_address_buffers_follow_the_same_policy():
    source = "RWByteAddressBuffer b; export void f() { b.Store<float[2]>(0, b.Load<float[2]>(8)); b.Store(0, 1); }"
    for flags, severities in (("", ["warning"] * 2), ("--compiler clang", ["error"] * 2), ("--compiler dxc", [])):
        assert [found[:2] for found in summary(source, f"-T lib_6_6 {flags}")] == [
            (severity, "unsupported-in-clang") for severity in severities
        ]


def test_a_compute_shader_may_repeat_a_system_value():
    check("[numthreads(1, 1, 1)] void main(uint a : SV_GroupID, uint b : SV_GroupID) {}", "-T cs_6_0")


@pytest.mark.parametrize("stage", ["pixel", "vertex"])
def test_a_triple_of_any_stage_falls_back_on_numthreads(stage):
    flags = f"-triple dxil-pc-shadermodel6.0-{stage}"
    assert ("error", "semantic-unsupported-in-stage", "SV_GroupIndex") in summary(TILE, flags)
    assert summary(TILE + "void main() {}", flags) == []


def test_a_compute_system_value_takes_no_index():
    source = "[numthreads(1, 1, 1)] void main(uint group : SV_GroupID0) {}"
    assert summary(source, "-T cs_6_0") == [("error", "semantic-index", "SV_GroupID0")]
    assert summary(source, "-T cs_6_0 -spirv") == []
    assert summary('[outputtopology("line")]' + source, "-T ms_6_5") == []


def test_the_length_of_a_semantic_leaves_out_its_index():
    check(f"void main(float a : {'A' * 64}1) {{}}", "-T vs_6_0")
    check(f"void main(float a : {'A' * 65}) {{}} // error: [stage-limit-exceeded]", "-T vs_6_0")


def test_a_semantic_on_void_must_suit_the_stage():
    check("void main() : SV_Target {}", "-T ps_6_0")
    check("void main() : FOG {}", "-T vs_6_0")
    check("void main() : COLOR {}", "-T ps_6_0 -Gec -HV 2016")
    check("void main() : FOG {} // error: [semantic-unsupported-in-stage]", "-T ps_6_0")
    check('[shader("pixel")] void main() : FOG {}')


def test_a_missing_semantic_names_the_patch_constant_function():
    (report,) = check(
        """
        struct F { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor;
            float extra; };  // error: [missing-semantic]
        F factors() { return (F)1; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("factors")] float main() : A { return 0; }
        """,
        "-T hs_6_0",
    )
    assert report.message == "'F::extra' needs a semantic, as an output of 'factors'"
