"""Constant arithmetic and the relations between types, with no source text."""

import math

import pytest

from hlsl_ls.sema import types
from hlsl_ls.sema.expressions import arithmetic, shapes
from hlsl_ls.sema.tree import Conversion
from hlsl_ls.sema.types import BOOL, FLOAT, INT, UINT, matrix_of, vector_of


@pytest.mark.parametrize(
    ("value", "scalar", "expected"),
    [
        (-1, UINT, 0xFFFFFFFF),
        (0x80000000, INT, -(2**31)),
        (70000, types.INT16, 4464),
        (-1.9, INT, -1),
        (1e30, INT, 2**31 - 1),
        (math.nan, UINT, 0),
        (0.5, BOOL, True),
        (True, FLOAT, 1.0),
        (16777217, FLOAT, 16777216.0),
        (1e6, types.FLOAT16, math.inf),
        (-1e300, FLOAT, -math.inf),
    ],
)
def test_cast(value, scalar, expected):
    result = arithmetic.cast(value, scalar)
    assert (result, type(result)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("left", "symbol", "right", "scalar", "expected"),
    [
        (-7, "/", 2, INT, -3),
        (-7, "%", 2, INT, -1),
        (1, "/", 0, INT, None),
        (1, "<<", 33, UINT, 2),
        (-8, ">>", 1, INT, -4),
        (0, "-", 1, UINT, 0xFFFFFFFF),
        (-1.0, "/", 0.0, FLOAT, -math.inf),
        (-5.5, "%", 2.0, FLOAT, -1.5),
    ],
)
def test_binary(left, symbol, right, scalar, expected):
    assert arithmetic.binary(symbol, left, right, scalar) == expected


@pytest.mark.parametrize(
    ("left", "right", "common"),
    [
        (INT, UINT, UINT),
        (types.INT64, FLOAT, FLOAT),
        (types.INT64, UINT, types.UINT64),
        (types.HALF, types.LITERAL_FLOAT, types.HALF),
        (types.HALF, types.MIN16FLOAT, FLOAT),
        (types.MIN16INT, types.MIN16UINT, types.MIN16UINT),
        (INT, types.LITERAL_FLOAT, FLOAT),
        (BOOL, types.LITERAL_INT, INT),
    ],
)
def test_common_scalar_is_symmetric(left, right, common):
    assert shapes.common_scalar(left, right) is shapes.common_scalar(right, left) is common


@pytest.mark.parametrize(
    ("source", "target", "kind"),
    [
        (vector_of(FLOAT, 1), matrix_of(INT, 2, 2), Conversion.SPLAT),
        (vector_of(FLOAT, 4), matrix_of(FLOAT, 2, 2), Conversion.LEAFWISE),
        (matrix_of(FLOAT, 4, 4), matrix_of(FLOAT, 3, 3), Conversion.SUBMATRIX),
        (matrix_of(FLOAT, 4, 4), vector_of(FLOAT, 4), None),
        (matrix_of(FLOAT, 2, 3), matrix_of(FLOAT, 3, 2), None),
        (vector_of(FLOAT, 2), vector_of(FLOAT, 3), None),
    ],
)
def test_reshaping(source, target, kind):
    assert shapes.reshaping(source, target) is kind
