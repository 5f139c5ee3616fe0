import html
import random

import pytest
from markdown_it import MarkdownIt

from hlsl_ls.ide.markup import Code, Table, Text, escape_snippet, render

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKED_UP = [
    "[a](https://example.com)",
    "![a](b.png)",
    "<img src=x>",
    "<https://example.com>",
    "```",
    "~~~",
    "# title",
    "1. one",
    "- item",
    "a\n===",
    "*a* _b_ snake_case `c` &amp; \\",
    "[a]: b",
    "a | b\n-|-",
]


def kinds(markdown):
    tokens = PARSER.parse(markdown)
    return {token.type for token in tokens} | {child.type for token in tokens for child in token.children or ()}


@pytest.mark.parametrize("text", MARKED_UP)
def test_text_renders_as_itself(text):
    assert html.unescape(PARSER.render(Text(text).markdown())) == f"<p>{text}</p>\n"


def test_no_mixture_of_marks_becomes_markup():
    generator = random.Random(1)
    for _ in range(500):
        text = "".join(generator.choices([*"[]()!<>`*_#-+=~|\\&;:1.a \n\r\t", "    "], k=20))
        assert kinds(Text(text).markdown()) <= {"paragraph_open", "paragraph_close", "inline", "text", "softbreak"}


def test_a_bare_address_is_broken_up():
    assert Text("https://a.b www.a.b a@b.c").markdown() == r"https\://a.b www\.a.b a\@b.c"


def test_code_cannot_close_its_fence():
    text = "a\n```\n[link](b)\n````"
    (fence,) = PARSER.parse(Code(text).markdown())
    assert (fence.type, fence.content) == ("fence", text + "\n")


def test_a_cell_stays_one_cell():
    rendered = PARSER.render(Table(["Type"], [["a|b\n<c>"]]).markdown())
    assert "<td>a|b &lt;c&gt;</td>" in rendered


def test_plain_text_has_no_markup():
    blocks = [Code("int a"), Text("*b*"), Table(["A", "B"], [["long", "1"]])]
    assert render(blocks, markdown=False) == "int a\n\n*b*\n\nA     B\nlong  1"


def test_snippet_text_has_no_tab_stops():
    assert escape_snippet("${1:a}\\") == r"\${1:a\}\\"
