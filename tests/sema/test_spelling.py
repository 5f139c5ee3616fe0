from hlsl_ls.sema.declarations.spelling import closest


def test_swapped_letters_are_one_edit():
    assert closest("detph", ["width", "depth"]) == "depth"


def test_case_is_free():
    assert closest("UV", ["u", "uv"]) == "uv"


def test_a_short_name_is_not_guessed():
    assert closest("ab", ["ac", "a"]) is None


def test_the_innermost_name_wins_a_tie():
    assert closest("color3", ["color1", "color2"]) == "color1"
