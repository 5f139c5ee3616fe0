import gc

import pytest

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.backends.llvm_ir.types import Type as LlvmType
from hlsl_ls.backends.llvm_ir.values import Value as LlvmValue
from hlsl_ls.backends.spirv.model.code import SpirvType
from hlsl_ls.previews.costs import Cost
from hlsl_ls.previews.lower import bindings_of, functions_named, late_diagnostics, lower_function, lower_unit
from hlsl_ls.previews.results import Lowered, NotLowered, View
from hlsl_ls.sema.symbols import Symbol
from hlsl_ls.sema.types import Type
from hlsl_ls.source.text import SourceFile
from tests.codegen.harness import lower, text_of
from tests.support import analyse

both_views = pytest.mark.parametrize("view", [View.IR, View.DXIL])
UNROLLS_FOREVER = "uint n; uint main(uint x : X) : SV_Target { [unroll] while (x < n) x *= 3; return x; }"


def preview(unit, name, view, **options):
    return lower_function(unit, functions_named(unit, name)[0], view, **options)


def source_behind(unit, lowered, word):
    pairs = zip(lowered.text.splitlines(), lowered.places, strict=True)
    return [unit.locate(place).text for line, place in pairs if word in line and line.startswith("  ")]


@both_views
def test_parameters_stay_parameters(view):
    lowered = lower("float twice(float x) { return x + x; }", function="twice", view=view)
    assert "(float %x)" in lowered.text.splitlines()[lowered.focus]


@both_views
def test_lines_lead_back_through_macros_and_calls(view):
    unit = analyse("""
        #define SCALE(v) v * 3
        float g(float x) { return x / 7.1; }
        float f(float y) { return g(SCALE(y)) + y; }
        """)
    lowered = preview(unit, "f", view)
    assert source_behind(unit, lowered, "fadd") == ["g(SCALE(y)) + y"]
    assert "x / 7.1" in source_behind(unit, lowered, "float")
    assert view is View.DXIL or source_behind(unit, lowered, "fmul") == ["SCALE(y)"]


@both_views
def test_only_errors_that_are_reached_block(view):
    unit = analyse("int bad() { return nothing; } int good() { return 1; } int caller() { return bad(); }")
    assert isinstance(preview(unit, "good", view), Lowered)
    refused = preview(unit, "caller", view)
    assert (refused.reason, unit.locate(refused.place).text) == ("'bad' has an error.", "bad")


@both_views
def test_error_in_a_global_that_is_read_blocks(view):
    assert lower("static int k = 1 +; int f() { return k; }", function="f", view=view).reason == "'k' has an error."


@both_views
@pytest.mark.parametrize("name", ["main", "factors"])
def test_focus_is_on_the_function_asked_for(view, name):
    source = """
        struct F { float edges[2] : SV_TessFactor; };
        F factors() { return (F)1; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
        [patchconstantfunc("factors")] float main() : X { return 1; }
        """
    lowered = lower(source, "-T hs_6_0", name, view)
    assert name in lowered.text.splitlines()[lowered.focus]


def test_template_is_previewed_at_an_instance():
    template = "template <typename T> T id(T x) { return x; }"
    assert "is a template" in lower(template, function="id").reason
    assert "define internal i32 @_Z2idIjEjj(" in text_of(f"{template} uint f() {{ return id(1u); }}", function="id")


def test_recursion_has_a_view_but_no_dxil():
    unit = analyse("int f(int n) { return n ? f(n - 1) : 0; }")
    assert isinstance(preview(unit, "f", View.IR), Lowered)
    assert "calls itself" in preview(unit, "f", View.DXIL).reason


def test_function_that_needs_its_caller_is_not_called_an_error():
    refused = lower("float f(float x) { return EvaluateAttributeCentroid(x * x); }", function="f", view=View.DXIL)
    assert refused.reason.startswith("'f' does not compile apart from its callers")


def test_spirv_has_one_view():
    unit = analyse("float main() : SV_Target { return 1; }", "-T ps_6_0 -spirv")
    assert "spirv-unknown-vulkan" in lower_unit(unit, View.IR).text
    assert lower_unit(unit, View.DXIL) == NotLowered("There is no DXIL under -spirv.")


def test_gap_is_a_sentence_with_a_place():
    unit = analyse("int f(int k) { switch (k) { case 0: if (k) { case 1: return 2; } } return 1; }")
    refused = preview(unit, "f", View.IR)
    assert refused.reason == "Cannot lower a case label inside another statement."
    assert refused.place is not None


def test_numbers_for_an_array_parameter_without_a_size_are_refused():
    unit = analyse("int at(inout int a[], int i) { return a[i]; } int f(int i) { int a[2] = {1, 2}; return at(a, i); }")
    assert "array parameter that has no size" in preview(unit, "f", View.DXIL).reason


def test_cost_counts_by_kind():
    source = """
        Texture2D<float> t; SamplerState s; RWStructuredBuffer<float> out_;
        float main(float2 uv : UV) : SV_Target {
            float x = t.Sample(s, uv);
            if (x > uv.x) out_[0] = x * uv.y;
            return x;
        }
        """
    cost = lower(source, "-T ps_6_0", "main", View.DXIL).cost
    assert (cost, str(cost)) == (Cost(2, 1, 1, 1), "2 ALU, 1 texture, 1 memory, 1 branch")


def test_result_lasts_until_a_body_that_it_reaches_changes():
    engine = Engine()
    source = "int g() {{ return {}; }} int f() {{ return g(); }} int other() {{ return {}; }}"
    first, same, changed = (
        preview(analyse(source.format(*numbers), engine=engine), "f", View.DXIL) for numbers in ((1, 1), (1, 2), (7, 2))
    )
    assert same is first
    assert "ret i32 7" in changed.text


@both_views
def test_cancelled_lowering_leaves_nothing_behind(view):
    def cancel():
        raise KeyboardInterrupt

    unit = analyse("int f() { return 1; }")
    with pytest.raises(KeyboardInterrupt):
        preview(unit, "f", view, poll=cancel)
    assert "ret i32 1" in preview(unit, "f", view).text


@both_views
def test_budget(view):
    assert "takes more than 0 seconds" in preview(analyse("int f() { return 1; }"), "f", view, seconds=0).reason


def test_calls_that_cannot_fit_are_refused_before_they_are_inlined():
    doublings = "".join(f"float f{n + 1}(float x) {{ return f{n}(f{n}(x)); }}" for n in range(30))
    unit = analyse(f"float f0(float x) {{ return sin(x); }} {doublings}")
    polls = []
    assert "larger than 1,000,000" in preview(unit, "f30", View.DXIL, poll=lambda: polls.append(1)).reason
    assert len(polls) < 200
    assert sum(preview(unit, "f5", View.DXIL).cost) == 32


def test_late_error():
    unit = analyse(UNROLLS_FOREVER, "-T ps_6_0")
    assert [diagnostic.rule.late for diagnostic in late_diagnostics(unit)] == [True]
    assert "has an error" in lower_unit(unit, View.DXIL).reason


@pytest.mark.parametrize(("condition", "errors"), [("x > 0", 1), ("false", 0)])
def test_misplaced_operation_is_an_error_only_if_it_survives(condition, errors):
    source = f"float4 main(float x : X) : SV_Position {{ if ({condition}) clip(x); return x; }}"
    assert len(late_diagnostics(analyse(source, "-T vs_6_0"))) == errors


def test_operation_that_earlier_tests_may_rule_out_is_no_error():
    source = "float4 main(uint c : C) : SV_Position { if (c > 3) return 0; if (c == 7) discard; return 1; }"
    assert [found.rule.code for found in late_diagnostics(analyse(source, "-T vs_6_0"))] == ["not-lowered"]


def test_constant_as_output_is_an_error_only_where_it_is_reached():
    source = "float f(float x) {{ float s; sincos(x, s, 1.0); return s; }} float main() : SV_Target {{ return {}; }}"
    found = [late_diagnostics(analyse(source.format(result), "-T ps_6_0")) for result in ("f(1)", "1")]
    assert [len(diagnostics) for diagnostics in found] == [1, 0]


def test_crash_is_never_an_error_in_the_shader(monkeypatch):
    monkeypatch.setattr("hlsl_ls.previews.jobs.reachable", lambda *_: 1 / 0)
    unit = analyse(UNROLLS_FOREVER, "-T ps_6_0")
    assert [found.rule.code for found in late_diagnostics(unit)] == ["internal-error"]
    assert "inside hlsl-ls" in lower_unit(unit, View.DXIL).reason


def test_bindings_are_those_that_survive():
    source = "Buffer<int> unused, a, b : register(t0); int main() : SV_Target { return a[0] + b[0]; }"
    found = bindings_of(analyse(source, "-T ps_6_0"))
    assert {(binding.name, binding.kind, binding.first) for binding in found} == {("a", "t", 1), ("b", "t", 0)}
    assert bindings_of(analyse(source, "-T ps_6_0 -spirv")) is None


@pytest.mark.parametrize("view", View)
def test_a_lowering_leaves_nothing_of_its_shader_behind(view):
    source = """struct Leaf { float a; int b; }; cbuffer C { Leaf given[2]; }; RWStructuredBuffer<Leaf> out_;
        groupshared Leaf held[4]; groupshared float many[SIZE];
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
            held[i] = given[i]; many[i] = given[i].a * SIZE; held[0].a = many[3 - i]; out_[i] = held[3 - i];
        }"""

    def objects_after_lowering(size):
        assert isinstance(lower_unit(analyse(source, f"-T cs_6_0 -D SIZE={size}"), view), Lowered)
        while gc.collect():  # A weak table lets go of its key only after the value.
            pass
        kinds = LlvmType | LlvmValue | SpirvType | Type | Symbol | SourceFile
        return sum(isinstance(each, kinds) for each in gc.get_objects())

    assert objects_after_lowering(1234) >= objects_after_lowering(2345)


def test_views_that_share_their_modules_build_one_and_are_the_same():
    source = "static float k = 2; float g(float x) { return x / k; } float f(float x) { return g(x); }"
    shared, apart, modules = analyse(source), analyse(source), {}
    for view in View:
        together = lower_function(shared, functions_named(shared, "f")[0], view, modules=modules)
        assert together.text == lower_function(apart, functions_named(apart, "f")[0], view).text
    assert len(modules) == 1
