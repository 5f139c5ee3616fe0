import pytest

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.sema.entries import check_program, find_entries
from hlsl_ls.sema.entries.late import Binding, confirm
from tests.support import analyse, diagnose


def shader(text):
    return f'Texture2D t; [RootSignature("{text}")] void main() {{}}'


@pytest.mark.parametrize(
    "text",
    [
        "",
        "RootFlags(0),",
        "rootflags(ALLOW_STREAM_OUTPUT | deny_hull_shader_root_access), RootConstants(b1, num32BitConstants = 4)",
        "SRV(t0, visibility = SHADER_VISIBILITY_PIXEL), SRV(t0, visibility = SHADER_VISIBILITY_VERTEX)",
        "DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0, offset = 0, flags = DATA_VOLATILE))",
        "StaticSampler(s0, filter = FILTER_COMPARISON_ANISOTROPIC, mipLODBias = -1.5f, maxLOD = 3.4e+38)",
    ],
)
def test_valid(text):
    assert [report.message for report in diagnose(shader(text), "-T ps_6_0") if report.severity.value != "hint"] == []


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("CBV(t0)", "a single 'b' register"),
        ("CBV(b0) CBV(b1)", "expected ','"),
        ("CBV(b0", "found the end"),
        ("CBV(space = 1)", "needs a register"),
        ("CBV(b0, space = 1, space = 2)", "given twice"),
        ("CBV(b0, space = -1)", "a value for space"),
        ("RootConstants(b0)", "needs num32BitConstants"),
        ("Sampler(s0)", "expected a root parameter"),
        ("RootFlags(LOCAL_ROOT_SIGNATURE)", "cannot be local"),
        ("DescriptorTable(SRV(t0), Sampler(s0))", "mixes samplers"),
        ("DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "needs an offset"),
        ("DescriptorTable(SRV(t0, numDescriptors = 4)), SRV(t3)", "t3 of space 0 is bound twice"),
        ("UAV(u0, flags = DATA_STATIC | DATA_VOLATILE)", "only one DATA_ flag"),
    ],
)
def test_invalid(text, problem):
    (report,) = diagnose(shader(text), "-T ps_6_0")
    assert report.rule.code == "invalid-root-signature"
    assert problem in report.message


def test_a_macro_can_be_the_root_signature():
    (report,) = diagnose('#define ROOT "CBV(b0)," "SRV(u0)"\nvoid main() {}', "-T ps_6_0 -rootsig-define ROOT")
    assert "'u0'" in report.message


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("DescriptorTable(SRV(t0, numDescriptors = 3))", None),
        ("DescriptorTable(SRV(t0, numDescriptors = 2))", "is not bound"),
        ("DescriptorTable(SRV(t2), visibility = SHADER_VISIBILITY_VERTEX)", "is not bound"),
        ("SRV(t2)", "cannot be a root descriptor"),
        ("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), DescriptorTable(SRV(t2))", "denies"),
    ],
)
def test_used_resources_must_be_bound(text, problem):
    unit = analyse(shader(text), "-T ps_6_0")
    found = confirm(unit, find_entries(unit)[0], set(), [Binding(unit.lookup("t")[0], "t", 0, 2, 1)])
    assert [problem in diagnostic.message for diagnostic in found] == ([True] if problem else [])


def test_an_edit_of_the_macro_is_noticed():
    engine, source = Engine(), '#define ROOT "CBV(%s)"\nvoid main() {}'
    units = (analyse(source % register, "-T ps_6_0 -rootsig-define ROOT", engine) for register in ("b0", "t0", "b1"))
    assert [len(check_program(unit)) for unit in units] == [0, 1, 0]
