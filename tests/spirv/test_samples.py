"""The project's own shaders, through spirv-as and spirv-val. A sample's first line has its flags."""

import re
from pathlib import Path

import pytest

from hlsl_ls.previews.results import View
from tests.codegen.harness import text_of
from tests.spirv.harness import assembled, needs_tools, run_tool

ROOT = Path(__file__).parents[2]
SAMPLES = [
    (path, flags)
    for path in sorted(Path(__file__).with_name("shaders").glob("*.hlsl"))
    for flags in path.read_text(encoding="utf-8").splitlines()[0].removeprefix("//").split(";")
] + [(ROOT / "docs" / "examples" / "blur.hlsl", "")]
each_sample = pytest.mark.parametrize(
    ("path", "flags"), SAMPLES, ids=[f"{path.stem}{flags}" for path, flags in SAMPLES]
)


def listing_of(path, flags):
    return text_of(path.read_text(encoding="utf-8"), f"{flags} -spirv", view=View.SPIRV)


def without_numbering(text):
    """The assembler numbers ids in an order of its own, and so tells namesakes apart by other numbers."""
    # A name that went from one vendor to all has two spellings, and older tools print the first.
    text = re.sub(r"(?<=[a-z])(NV|EXT|KHR)(?![A-Za-z])", "", text)
    lines = (line for line in text.splitlines() if not line.startswith(";"))
    return [re.sub(r"(_struct)?(_\d+)+\b|(?<=%)\d+", "", line).strip() for line in lines]


@each_sample
def test_a_sample_is_lowered(path, flags):
    assert "OpEntryPoint" in listing_of(path, flags)


@needs_tools
@each_sample
def test_a_sample_is_valid_and_reads_as_spirv_dis_prints_it(path, flags):
    text = listing_of(path, flags)
    printed = run_tool("spirv-dis", "-", given=assembled(text)).decode()
    assert without_numbering(text) == without_numbering(printed)
