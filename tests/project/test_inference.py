import pytest

from hlsl_ls.options.stages import Stage
from hlsl_ls.project.kinds import stage_from_name

OLD = "float4 main(float4 p : P) : SV_Target { return p > 0 ? p : 1; }\n"


@pytest.mark.parametrize(
    ("name", "stage"),
    [
        ("blurCS.hlsl", Stage.COMPUTE),
        ("x.frag.hlsl", Stage.PIXEL),
        ("sky_vs.hlsl", Stage.VERTEX),
        ("objectPS_shadow.hlsl", Stage.PIXEL),
        ("VertexShader.hlsl", Stage.VERTEX),
        ("x.mesh.hlsl", Stage.MESH),
        ("draw_mesh.hlsl", None),
        ("PSO.hlsl", None),
        ("physics.hlsl", None),
    ],
)
def test_stage_from_name(name, stage):
    assert stage_from_name(name) is stage


@pytest.mark.parametrize(
    ("source", "field", "value"),
    [
        (OLD, "language_version", 2018),
        ("int f() { for (int i = 0; i < 2; ++i) {} return i; }", "language_version", 2018),
        ("float16_t2 f() { return 1; }", "native_16_bit", True),
        ("[[vk::binding(0)]] Texture2D t;", "spirv", True),
        ("#ifdef __spirv__\n[[vk::binding(0)]]\n#endif\nTexture2D t; // uint16_t", "spirv", False),
        (
            "#ifdef APP_HLSL\ntypedef int T;\n#endif\nT a; T b; T c; T d; T e;",
            "defines",
            (("APP_HLSL", "1"), ("__INTELLISENSE__", "1")),
        ),
        (
            "#ifndef APP_SHADER_CODE\n#error only for shaders\n#endif",
            "defines",
            (("APP_SHADER_CODE", "1"), ("__INTELLISENSE__", "1")),
        ),
        ("#ifndef APP_IS_SHADER\nuint16_t h;" + "void f(int& a);" * 5 + "\n#endif", "native_16_bit", False),
    ],
)
def test_flags_follow_use(tree, source, field, value):
    tree.write({"a.hlsl": source})
    assert (tree.check("a.hlsl"), getattr(tree.options("a.hlsl"), field)) == ([], value)


def test_a_guess_lasts_as_long_as_its_evidence(tree):
    tree.write({"a.hlsl": OLD})
    tree.check("a.hlsl")
    tree.write({"a.hlsl": "float f();"})
    tree.check("a.hlsl")
    assert tree.options("a.hlsl").language_version == 2021


def test_a_template_rules_out_2018(tree):
    tree.write({"a.hlsl": OLD})
    tree.check("a.hlsl")
    tree.write({"a.hlsl": OLD + "template <typename T> T f(T x) { return x; }"})
    assert tree.check("a.hlsl") == ["non-scalar-condition"]


@pytest.mark.parametrize("flags", ["-HV 2021", "-T ps_6_0"])
def test_what_the_user_states_is_not_guessed(tree, flags):
    tree.write({"a.hlsl": f"// hlsl-ls: {flags}\n{OLD}"})
    assert tree.check("a.hlsl") == ["non-scalar-condition"]


@pytest.mark.parametrize("flags", ["-Zpr", "-T ps_6_0"])
@pytest.mark.parametrize(
    ("inside", "is_defined"), [("using std::size_t;\n#define N 1\n#else\n#define N 2", False), ("#define N 1", True)]
)
def test_the_editors_macro_never_adds_an_error(tree, flags, inside, is_defined):
    main = "float4 main() : SV_Target { return N; }"
    tree.write(
        {"a.hlsl": f'// hlsl-ls: {flags}\n#include "h.h"\n{main}', "h.h": f"#ifdef __INTELLISENSE__\n{inside}\n#endif"}
    )
    assert (tree.check("a.hlsl"), "__INTELLISENSE__" in tree.macros("a.hlsl")) == ([], is_defined)
