import random

import pytest

from hlsl_ls.syntax import nodes
from hlsl_ls.syntax.parse import parse_body, parse_declarations, parse_expression


def parse(text):
    return parse_body(text) if text.startswith("{") else parse_declarations(text)


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("{ a = 1^ b = 2; }", "expected ';' after expression"),
        ("{ float x = 1^ float y; }", "expected ';' at end of declaration"),
        ("{ return a^ }", "expected ';' after return statement"),
        ("{ break^ }", "expected ';' after break statement"),
        ("{ for (int i = 0^ i < 3; ++i) {} }", "expected ';' in 'for' statement specifier"),
        ("float4 a^ float4 b;", "expected ';' after top level declarator"),
        ("cbuffer C : register(b0)^", "expected '{'"),
        ("void f(int a, ^conts Patch<X, 2> b);", "unknown type name 'conts'; did you mean 'const'?"),
        ("{ for (^unsignde int j = 0; ; ) {} }", "unknown type name 'unsignde'; did you mean 'unsigned'?"),
        ("^FORCE_INLINE float3 f() {}", "unknown type name 'FORCE_INLINE'"),
        ("{ VS_OUT result^ x = 1; }", "expected ';' at end of declaration"),
        ("{ s^->a = 1; }", "operator '->' is not supported; use '.'"),
        ("{ float^[3] a; }", "brackets are not allowed here; to declare an array, put them after the name"),
        ("cbuffer C { float a^ }", "expected ';' after top level declarator"),
        ("struct S { float a : A^ float b; };", "expected ';' at end of declaration list"),
        ("struct S {}^ float4 f() {}", "expected ';' after struct"),
        ("{ a = f(g(b), c^; d = 1; }", "expected ')'"),
        ("{ if (a ^{ b = 1; } }", "expected ')'"),
        ("{ a[1^; }", "expected ']'"),
        ("{ a = b ? c^; }", "expected ':'"),
        ("{ if ^a) b = 1; }", "expected '(' after 'if'"),
        ("{ x = ^; }", "expected expression"),
        ("{ f(a, ^); }", "expected expression"),
        ("{ s. ^}", "expected identifier"),
        ("{ n = normalize(s. ^return n; }", "expected identifier; 'return' is a keyword"),
        ("{ s. ^float3 n = 1; }", "expected identifier"),
        ("{ d = length( ^float e = f(a - b * c + g(h, i, j)); }", "expected ')'"),
        ("{ a = f ^b, c * d + e * g + h * i + j); }", "expected '('"),
        ("{ if (a) { x = 1;^", "expected '}'"),
        ("{ f(a)^); }", "extraneous ')'"),
        ("{ float ^new = 1; }", "'new' is a reserved keyword in HLSL"),
        ("{ a = b ^@ + c; }", "unexpected '@'"),
        ("{ a = 1; ^# b = 2; }", "unexpected '#'"),
        ("void f(int a, ^) {}", "expected parameter declarator"),
        ("void f(int ^&a) {}", "unexpected '&': references are unsupported in HLSL"),
        ("^DECLARE(float, x);", "HLSL requires a type specifier for all declarations"),
    ],
)
def test_one_mistake_gets_one_message(marked, message):
    errors = parse(marked.replace("^", "")).errors
    assert [(error.start, error.message) for error in errors] == [(marked.index("^"), message)]


def test_insertion_mends_the_text():
    text = "{ a = f(b ; }"
    (error,) = parse(text).errors
    assert text[: error.insertion_offset] + error.insertion + text[error.insertion_offset :] == "{ a = f(b) ; }"


def test_offsets_after_repairs_are_those_of_the_text():
    text = "{ a = f(s. ; b = 1 int last = 2; }"
    block, errors = parse(text)
    member = block.statements[0].expression.right.arguments[0]
    name = block.statements[-1].declarators[0].name
    assert len(errors) == 2
    assert (member.base.text, member.name.text, member.name.start) == ("s", "", text.index(".") + 1)
    assert (name.text, name.start, block.end) == ("last", text.index("last"), len(text))


@pytest.mark.parametrize("mistake", ["a = (T){ b };", "float w < = f(1);", "sampler s { A = f(;"])
def test_statements_before_a_hard_mistake_survive(mistake):
    block, errors = parse("{ int first; " + mistake + " }")
    assert errors
    assert block.statements[0].declarators[0].name.text == "first"


def test_garbage_gives_a_bounded_number_of_errors():
    assert 0 < len(parse("{" + "a = ) 1 + 2 + 3 ] ; " * 20_000 + "}").errors) <= 50


def assert_within(node, length):
    assert 0 <= node.start <= node.end <= length
    if isinstance(node, nodes.Ambiguous):
        node = node.settle(lambda name: name.text == "T")
    for child in nodes.children(node):
        assert_within(child, length)


WORDS = (
    '( ) ( ) [ ] { } < > ; ; , . : :: ? = + - * a T a T 1 1.x "s" \' # // \x02 é float unsigned sample struct enum'
    " template typename operator if else for do while return case sizeof cbuffer register using typedef technique new"
)


def test_any_tokens_give_a_whole_tree():
    generator = random.Random(7)
    for _ in range(1000):
        text = " ".join(generator.choices(WORDS.split(), k=generator.randrange(14)))
        for node in parse_declarations(text).node:
            assert_within(node, len(text))
        assert_within(parse_body("{" + text + "}").node, len(text) + 2)
        assert_within(parse_expression(text).node, len(text))
