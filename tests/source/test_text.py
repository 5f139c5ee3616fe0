import random

import pytest

from hlsl_ls.source.cache import Cache
from hlsl_ls.source.text import SourceFile


def test_only_cr_and_lf_end_lines():
    assert SourceFile("a", "a\r\nb\rc\nd\fe\u2028f").line_starts == [0, 3, 5, 7]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_columns_count_in_the_encoding(encoding, column):
    file = SourceFile("a", "\né😀x")
    assert file.position(3, encoding) == (1, column)
    assert file.offset(1, column, encoding) == 3


def test_positions_out_of_range_mean_the_end():
    file = SourceFile("a", "ab\r\ncd")
    assert (file.offset(0, 99), file.offset(7, 0)) == (2, 6)


def test_patched_line_index_equals_a_fresh_one():
    rng = random.Random(1)
    file = SourceFile("a", "")
    for _ in range(3000):
        assert file.line_starts == SourceFile("a", file.text).line_starts
        start = rng.randint(0, len(file.text))
        end = min(len(file.text), start + rng.randint(0, 4))
        file = file.replaced(start, end, "".join(rng.choices("\r\nx", k=rng.randint(0, 3))))


def test_what_a_cache_discards_no_longer_weighs():
    cache = Cache(10)
    cache.put("kept", 1)
    for number in range(100):
        cache.put(number, number, 5)
        cache.discard(number)
    assert (cache.get("kept"), cache.get(99)) == (1, None)


def test_cache_keeps_what_is_used_and_drops_the_rest():
    cache = Cache(10)
    cache.put("used", 1)
    cache.put("unused", 2)
    for number in range(100):
        cache.put(number, number)
        assert cache.get("used") == 1
    assert cache.get("unused") is None
