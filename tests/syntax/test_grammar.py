import re
from pathlib import Path

import pytest

from hlsl_ls.syntax.problems import UNUSED_KEYWORDS
from hlsl_ls.syntax.raw import RawTree

GRAMMAR = Path(__file__).parents[2] / "hlsl_ls/syntax/grammar"
CASES = [
    pytest.param(source, tree, id=title)
    for path in sorted(GRAMMAR.glob("test/corpus/*.txt"))
    for title, source, tree in re.findall(r"=+\n([^\n]+)\n=+\n(.*?)\n---+\n([^=]*)", path.read_text(), re.S)
]


def shape(tree):
    return re.sub(r"\w+:|\s", "", tree)


@pytest.mark.parametrize(("source", "tree"), CASES)
def test_corpus(source, tree):
    assert shape(str(RawTree(source).root)) == shape(tree)


def test_messages_know_the_grammars_unused_keywords():
    listed = re.search(r"UNUSED_KEYWORDS = \[(.*?)\]", (GRAMMAR / "grammar.js").read_text(), re.S)[1]
    assert set(re.findall(r"\w+", listed)) == UNUSED_KEYWORDS
