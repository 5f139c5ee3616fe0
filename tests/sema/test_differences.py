from pathlib import Path

from hlsl_ls.sema.portability import STRICTER_RULES


def test_the_manual_lists_the_stricter_rules_of_clang():
    page = (Path(__file__).parents[2] / "docs" / "differences.md").read_text(encoding="utf-8")
    section = page.split("\n## ")[1]
    rows = [line for line in section.splitlines() if line.startswith("| ")][1:]
    assert rows == [f"| {stricter.construct} | `{stricter.rule.code}` |" for stricter in STRICTER_RULES]
