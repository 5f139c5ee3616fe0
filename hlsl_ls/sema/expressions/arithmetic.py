"""Arithmetic on single constants, in the range and precision of an HLSL scalar type."""

from __future__ import annotations

import math
import operator
import struct
from array import array
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any, Final

from hlsl_ls.integers import truncated_quotient
from hlsl_ls.sema.tree import Leaves, Number
from hlsl_ls.sema.types import BOOL, FLOAT, ScalarKind, ScalarType

COMPARISONS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_PLAIN: Final[dict[str, Callable[[Any, Any], Number]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
# The smallest and the largest positive number, by bits.
FLOAT_RANGES: Final = {
    16: (2.0**-24, 65504.0),
    32: (2.0**-149, 3.4028234663852886e38),
    64: (5e-324, 1.7976931348623157e308),
}
_NARROW_FLOATS: Final = {16: struct.Struct("<e"), 32: struct.Struct("<f")}


def integer_range(scalar: ScalarType) -> tuple[int, int]:
    if scalar.kind is ScalarKind.SIGNED:
        return -(1 << scalar.bits - 1), (1 << scalar.bits - 1) - 1
    return 0, (1 << scalar.bits) - 1


def cast(value: Number, scalar: ScalarType) -> Number:
    """Integers wrap around; a float that is too large for an integer type gives the nearest that it has."""
    if scalar.is_float:
        packing = _NARROW_FLOATS.get(scalar.bits)
        try:
            return float(packing.unpack(packing.pack(value))[0] if packing else value)
        except (OverflowError, struct.error):
            return math.copysign(math.inf, value)
    if scalar is BOOL:
        return value != 0
    if type(value) is int and 0 <= value < 0x8000:
        return value
    low, high = integer_range(scalar)
    if isinstance(value, float):
        return 0 if math.isnan(value) else int(min(max(value, low), high))
    return ((value - low) & (high - low)) + low


def overflowed(value: Number, result: Number) -> bool:
    """Whether `result`, which is `value` after a cast, shows that the type had no room for it."""
    if type(result) is float:
        return math.isinf(result) and not math.isinf(value)
    return type(value) is float and type(result) is int and not (math.isfinite(value) and int(value) == result)


def cast_all(values: Sequence[Number], scalar: ScalarType) -> Leaves:
    if scalar.is_float and scalar.bits == 32:
        return tuple(array("f", values))
    return tuple(map(cast, values, repeat(scalar)))


def bits_of(value: Number) -> int:
    """The bits of a 32-bit integer or float."""
    if isinstance(value, float):
        return int.from_bytes(_NARROW_FLOATS[32].pack(cast(value, FLOAT)), "little")
    return value & 0xFFFFFFFF


def unary(symbol: str, value: Number, scalar: ScalarType) -> Number:
    if symbol == "!":
        return not value
    if symbol == "~":
        return cast(~int(value), scalar)
    return cast(-value, scalar) if symbol == "-" else value


def binary(symbol: str, left: Number, right: Number, scalar: ScalarType) -> Number | None:
    """The result of an operation on two values of type `scalar`; None where an integer is divided by zero."""
    if symbol in _PLAIN:
        return cast(_PLAIN[symbol](left, right), scalar)
    if symbol in COMPARISONS:
        return COMPARISONS[symbol](left, right)
    if scalar.is_float:
        return cast(_divide_floats(left, right) if symbol == "/" else _float_remainder(left, right), scalar)
    left, right = int(left), int(right)
    if symbol in ("<<", ">>"):
        count = right & (scalar.bits - 1)
        return cast(left << count if symbol == "<<" else left >> count, scalar)
    if right == 0:
        return None
    quotient = truncated_quotient(left, right)
    return cast(quotient if symbol == "/" else left - quotient * right, scalar)


def _divide_floats(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _float_remainder(left: float, right: float) -> float:
    return math.fmod(left, right) if right and math.isfinite(left) else math.nan
