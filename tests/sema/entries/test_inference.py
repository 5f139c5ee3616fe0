import pytest

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema.entries import check_program, find_entries
from tests.support import MAIN, analyse, check, files_of

VERTEX = "struct V { float4 p : SV_Position; };"


def stages(unit):
    return {entry.function.name: entry.stage.value for entry in find_entries(unit)}


def hinted(source, **hints):
    engine = Engine()
    engine.files.open(*files_of(source))
    return engine.analyse(MAIN, Options(**hints))


@pytest.mark.parametrize(
    ("source", "stage"),
    [
        ('[shader("miss")] void f(inout V v) {}', "miss"),
        ("[numthreads(1, 1, 1)] void f() {}", "compute"),
        ("void go() { V v; DispatchMesh(1, 1, 1, v); } [numthreads(1, 1, 1)] void f() { go(); }", "amplification"),
        ('[numthreads(1, 1, 1)] [outputtopology("line")] void f() {}', "mesh"),
        ("[maxvertexcount(1)] void f(point V v[1], inout PointStream<V> s) {}", "geometry"),
        ('[domain("tri")] V f(OutputPatch<V, 3> p) { return p[0]; }', "domain"),
        ("float4 f(V v) : SV_Target { return v.p; }", "pixel"),
        ("V f(float3 p : POSITION) { return (V)0; }", "vertex"),
    ],
)
def test_stage_is_inferred(source, stage):
    unit = analyse(VERTEX + source, "")
    assert (stages(unit), check_program(unit)) == ({"f": stage}, [])


def test_helpers_are_not_entries():
    source = f"""{VERTEX}
        float4 shade(V v, float k) {{ return v.p * k; }}
        void move(inout V v) {{ v.p = 0; }}
        V make() {{ return (V)0; }}
        void CommonMain(uint3 id : SV_DispatchThreadID) {{}}
        [numthreads(1, 1, 1)] int stray(int x) {{ return x; }}
        [numthreads(1, 1, 1)] void Clear(uint3 id : SV_DispatchThreadID) {{ CommonMain(id); stray(1); }}
        float4 Draw(V v) : SV_Target {{ return shade(v, 1); }}
    """
    assert stages(analyse(source, "")) == {"Clear": "compute", "Draw": "pixel"}
    check(source, "")


def test_a_guess_reports_only_what_every_plausible_stage_would():
    check("float4 main() : COLOR { return 0; }", "")
    check("void main() {}", "")
    check("float4 main(float2 uv) : SV_Target { return 0; } // error: [missing-semantic]", "")
    check("float4 main() : SV_Postion { return 0; } // error: [unknown-system-value]", "")
    check("void main(uint3 id : SV_DispatchThreadID) {} // error: [missing-attribute]", "")


def test_a_file_name_breaks_ties_but_brings_no_errors():
    for stage in (Stage.VERTEX, Stage.COMPUTE):
        unit = hinted("void main() {}", stage_hint=stage)
        assert (stages(unit), check_program(unit)) == ({"main": stage.value}, [])


def test_pragmas_name_entries():
    unit = hinted("void a(float x) {} void b() {}", entry_hints=(("a", Stage.PIXEL),))
    assert (stages(unit), [found.rule.code for found in check_program(unit)]) == ({"a": "pixel"}, ["missing-semantic"])


def test_a_lone_header_may_hold_the_body_of_someone_elses_entry():
    assert check_program(hinted("void Run(uint3 id : SV_DispatchThreadID) {}", needs_entry=False)) == []


def test_payloads_need_no_qualifiers_when_the_shader_model_is_only_a_default():
    check('struct P { float t; }; [shader("miss")] void m(inout P p) {}', "")


def test_a_kernel_may_take_resources_unless_dxc_is_the_target():
    source = "[numthreads(1, 1, 1)] void main(RWBuffer<float> data) {}"
    assert check_program(hinted(source, entry_hints=(("main", Stage.COMPUTE),))) == []
    check(source + " // error: [invalid-entry-parameter]", "-T cs_6_0")
