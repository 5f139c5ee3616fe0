"""The view builds vectors from shuffles and insertions. Random constructors check that every lane lands right."""

import random

import pytest

from tests.codegen.harness import ask_llvm, text_of

VARIABLES = {"a": (1, 2, 3, 4), "b": (5, 6, 7), "c": (8, 9, 0), "d": (1,)}
DECLARATIONS = "int4 a = int4(one, 2, 3, 4); int3 b = {5, 6, 7}, c = {8, 9, 0}; int d = one;"


def random_parts(chooser, count):
    """The text of each argument, with its digits."""
    while count:
        name, digits = chooser.choice([*VARIABLES.items(), ("7", (7,))])
        lanes = chooser.choices(range(len(digits)), k=chooser.randint(1, min(count, 4)))
        count -= len(lanes)
        yield f"({name})." + "".join("xyzw"[lane] for lane in lanes), [digits[lane] for lane in lanes]


@pytest.mark.parametrize("seed", range(25))
def test_constructor(seed):
    parts = list(random_parts(random.Random(seed), 9))
    source = f"""
        int test(int one) {{
            {DECLARATIONS}
            int3x3 m = int3x3({", ".join(text for text, _ in parts)});
            int number = 0;
            for (int i = 0; i < 9; i++) number = number * 10 + m[i / 3][i % 3];
            return number;
        }}
        """
    expected = int("".join(str(digit) for _, digits in parts for digit in digits))
    assert ask_llvm(text_of(source, function="test"), "_Z4testi") == expected
