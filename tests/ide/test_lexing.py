import random

from hlsl_ls.ide.lexing import is_in_prose, restart_point, tokenize

PIECES = ["a", " ", "\n", "\n", "\r\n", "/* b ", " */", "// c", '"d"', "\n#define E \\\n", "\n//****\n", ";"]


def test_lexing_from_a_restart_point_agrees_with_lexing_from_the_start():
    chooser = random.Random(0)
    for _ in range(2000):
        text = "".join(chooser.choices(PIECES, k=15))
        start = restart_point(text, chooser.randrange(len(text)))
        assert list(tokenize(text, start)) == [token for token in tokenize(text) if token.end > start], text


def test_neither_a_banner_nor_a_long_line_sends_lexing_far_back():
    text = "//*****\n" + "int a;\n" * 100 + "1," * 5000
    assert restart_point(text, 400) == 400
    assert restart_point(text, 9000) > 8990


def test_prose():
    text = 'a /* b */ c "d" e // f'
    assert [letter for letter in "abcdef" if is_in_prose(text, text.index(letter))] == ["b", "d", "f"]
