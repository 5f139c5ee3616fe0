import pytest

from hlsl_ls.sema.declarations.spelling import closest
from tests.support import diagnose


def test_swapped_letters_are_one_edit():
    assert closest("detph", ["width", "depth"]) == "depth"


def test_case_is_free():
    assert closest("UV", ["u", "uv"]) == "uv"


def test_a_short_name_is_not_guessed():
    assert closest("ab", ["ac", "a"]) is None


def test_the_innermost_name_wins_a_tie():
    assert closest("color3", ["color1", "color2"]) == "color1"


@pytest.mark.parametrize(
    ("source", "meant"),
    [
        ("float f(float depth) { return detph; }", "depth"),
        ("float f() { return satruate(2.0); }", "saturate"),
        ("flaot3 direction;", "float3"),
        ("RWTexure2D<float> image;", "RWTexture2D"),
        ("namespace N { static int count; } int f() { return N::cuont; }", "count"),
    ],
)
def test_the_fix_is_the_name_meant(source, meant):
    (report,) = diagnose(source)
    ((_, ((_, replacement),)),) = report.fixes
    assert replacement == meant
