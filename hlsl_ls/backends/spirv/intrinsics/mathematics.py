"""Arithmetic: the row's instruction where SPIR-V has one for the operands, and otherwise its formula."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Final

from hlsl_ls.backends.spirv.intrinsics.site import Result, Site, form_for
from hlsl_ls.backends.spirv.memory.pointers import Chosen, Fixed
from hlsl_ls.backends.spirv.model.code import Node
from hlsl_ls.backends.spirv.model.flow import Flow
from hlsl_ls.backends.spirv.model.module import numbers_of
from hlsl_ls.builtins.meanings import Formula
from hlsl_ls.builtins.records import Intrinsic
from hlsl_ls.sema.types import BOOL, FLOAT, INT, UINT, UINT64, MatrixType, ObjectType, ScalarKind, ScalarType
from hlsl_ls.shader import formulas
from hlsl_ls.shader.formulas.componentwise import WITH_OUTPUTS
from hlsl_ls.shader.formulas.geometry import GEOMETRY, sum_of_products

# These take floats of 16 and 32 bits only.
_NOT_FOR_DOUBLES: Final = (
    *("Radians", "Degrees", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Atan2", "Sinh", "Cosh", "Tanh"),
    *("Pow", "Exp", "Log", "Exp2", "Log2"),
)
_FOLDS: Final[dict[str, Callable[..., float]]] = {
    **dict.fromkeys(("FAbs", "SAbs"), abs),
    **dict.fromkeys(("NMin", "SMin", "UMin"), min),
    **dict.fromkeys(("NMax", "SMax", "UMax"), max),
    **dict.fromkeys(("FClamp", "SClamp", "UClamp"), lambda x, low, high: min(max(x, low), high)),
    "FMix": lambda a, b, t: a * (1 - t) + b * t,
    "Sqrt": math.sqrt,
    "Sin": math.sin,
    "Cos": math.cos,
    "Tan": math.tan,
    "Exp": math.exp,
    "Exp2": math.exp2,
    "Log": math.log,
    "Log2": math.log2,
    "Pow": math.pow,
    "Radians": math.radians,
    "Degrees": math.degrees,
}
_WITHOUT_NANS: Final = {"NMin": "FMin", "NMax": "FMax"}
# With rows for columns, SPIR-V multiplies in the other order.
_REVERSED: Final = ("OpMatrixTimesVector", "OpVectorTimesMatrix", "OpMatrixTimesMatrix")


def extended(code: Flow, name: str, *operands: Node) -> Node:
    """An instruction of GLSL.std.450 on each component, whose result has the type of its operands."""
    type_ = operands[0].type
    known = [numbers for numbers in map(numbers_of, operands) if numbers and all(map(math.isfinite, numbers))]
    if name in _FOLDS and len(known) == len(operands):
        with suppress(ValueError, OverflowError):
            return code.module.constants(type_, list(map(_FOLDS[name], *known)))
    if type_.scalar.size == 8 and name in _NOT_FOR_DOUBLES:
        return code.convert(extended(code, name, *(code.convert(each, FLOAT) for each in operands)), type_.scalar)
    if code.module.target.options.finite_math_only:
        name = _WITHOUT_NANS.get(name, name)
    return code.by_rows(lambda *rows: code.glsl(name, rows[0].type, *rows), *operands)


class Numbers:
    """The arithmetic that formulas are computed with. Its values may be whole vectors and matrices."""

    def __init__(self, code: Flow, scalar: ScalarType) -> None:
        self._code = code
        self.signed = scalar.kind is ScalarKind.SIGNED

    def _pair(self, left: Node | float, right: Node | float) -> tuple[Node, Node]:
        if isinstance(left, Node):
            return left, right if isinstance(right, Node) else self.number(left, right)
        assert isinstance(right, Node)
        return self.number(right, left), right

    def is_float(self, value: Node) -> bool:
        return value.type.scalar.is_float

    def known(self, value: Node) -> float | None:
        return value.number

    def number(self, like: Node, number: float) -> Node:
        return self._code.module.constant(like.type, number)

    def add(self, left: Node | float, right: Node | float) -> Node:
        return self._code.binary("+", *self._pair(left, right))

    def sub(self, left: Node | float, right: Node | float) -> Node:
        return self._code.binary("-", *self._pair(left, right))

    def mul(self, left: Node | float, right: Node | float) -> Node:
        return self._code.binary("*", *self._pair(left, right))

    def div(self, left: Node | float, right: Node | float) -> Node:
        return self._code.binary("/", *self._pair(left, right))

    def negate(self, value: Node) -> Node:
        return self._code.negate(value)

    def less(self, left: Node | float, right: Node | float) -> Node:
        return self._code.binary("<", *self._pair(left, right))

    def at_least(self, left: Node | float, right: Node | float) -> Node:
        return self._code.binary(">=", *self._pair(left, right))

    def equal(self, left: Node | float, right: Node | float) -> Node:
        return self._code.binary("==", *self._pair(left, right))

    def is_nonzero(self, value: Node) -> Node:
        return self._code.convert(value, BOOL)

    def both(self, left: Node, right: Node) -> Node:
        return self._code.binary("&", left, right)

    def either(self, left: Node, right: Node) -> Node:
        return self._code.binary("|", left, right)

    def select(self, condition: Node, if_true: Node | float, if_false: Node | float) -> Node:
        return self._code.select(condition, *self._pair(if_true, if_false))

    def to_int(self, value: Node) -> Node:
        return self._code.convert(value, INT)

    def dot(self, left: Sequence[Node], right: Sequence[Node]) -> Node:
        if len(left) > 1 and self.is_float(left[0]) and not all(each.is_constant for each in (*left, *right)):
            return self._code.pure("OpDot", left[0].type, self._code.vector(left), self._code.vector(right))
        return sum_of_products(self, left, right)

    def apply(self, intrinsic: Intrinsic, *operands: Node) -> Node:
        code, scalar = self._code, operands[0].type.scalar
        if intrinsic.formula is Formula.SATURATE:
            return extended(code, "FClamp", operands[0], self.number(operands[0], 0), self.number(operands[0], 1))
        folds = intrinsic.formula is Formula.MAD and all(each.is_constant for each in operands)
        if (name := form_for(intrinsic.glsl, scalar)) and not folds:
            return extended(code, name, *operands)
        op = form_for(intrinsic.spirv, scalar)
        if op and intrinsic.derivative:
            # Derivatives are of 32-bit floats only.
            wide = code.by_rows(lambda row: code.read(op, row.type, row), code.convert(operands[0], FLOAT))
            return code.convert(wide, scalar)
        if op:
            return code.by_rows(lambda *rows: code.pure(op, rows[0].type, *rows), *operands)
        assert intrinsic.formula is not None
        result: Node = formulas.COMPONENTWISE[intrinsic.formula](self, *operands)
        return result


def arithmetic(site: Site) -> Result:
    code, formula, operands = site.code, site.row.formula, site.nodes
    if isinstance(site.call.type, ObjectType):
        if operands[0].number is not None:
            return site.value(1 if operands[0].number else 2)
        choices = [Fixed(code, site.call.type, site.value(number)) for number in (2, 1)]
        operands[0] = code.refused(operands[0], "a choice between samplers at run time")
        return Chosen(choices, code.convert(operands[0], UINT)).load()
    scalar = operands[0].type.scalar
    on = Numbers(code, scalar)
    if formula in (Formula.AND, Formula.OR) and site.type.rows > 1:
        operands[0] = code.refused(operands[0], f"'{site.row.name}' of matrices")
    if formula is not None and formula in WITH_OUTPUTS:
        result, *outputs = WITH_OUTPUTS[formula](on, operands[:1])
        for number, (output,) in enumerate(outputs, 1):
            site.set(number, output)
        return result[0] if result else None
    if formula is not None and formula in GEOMETRY:
        return _in_one_instruction(site) or _by_leaves(site, on, formula)
    if formula is None and scalar.is_integer and scalar.size != 4 and len(operands) == 1:
        return code.convert(_on_words(site, operands[0]), site.type.scalar)
    return code.convert(on.apply(site.row, *operands), site.type.scalar)


def _by_leaves(site: Site, on: Numbers, formula: Formula) -> Node:
    code, pairs = site.code, zip(site.nodes, site.call.arguments, strict=True)
    (leaves,) = formulas.evaluate(formula, on, [formulas.Argument(code.leaves(node), at.type) for node, at in pairs])
    return code.assemble(site.type, leaves)


def _in_one_instruction(site: Site) -> Node | None:
    """A function of whole vectors and matrices, unless its operands are constants or have lost a dimension."""
    code, row, operands = site.code, site.row, site.nodes
    scalar = operands[0].type.scalar
    op, name = form_for(row.spirv, scalar), form_for(row.glsl, scalar)
    if row.formula in (Formula.ALL, Formula.ANY):
        return code.reduce(op, code.convert(operands[0], BOOL))
    counts = [operand.type.count for operand in operands]
    if row.formula is Formula.MULTIPLY and 1 in counts and max(counts) == site.type.count:
        return code.binary("*", code.spread(operands[0], site.type), code.spread(operands[1], site.type))
    if name and operands[0].type.rows == 1 and row.formula is not Formula.DETERMINANT:
        return code.glsl(name, site.type, *operands)
    pairs = zip(operands, site.call.arguments, strict=True)
    is_flat = any(isinstance(argument.type, MatrixType) and operand.type.rows == 1 for operand, argument in pairs)
    if is_flat or counts[0] == 1 or all(operand.is_constant for operand in operands):
        return None
    if op:
        return code.pure(op, site.type, *(operands[::-1] if op in _REVERSED else operands))
    return code.glsl(name, site.type, *operands) if name else None


def words_of(code: Flow, value: Node) -> tuple[Node, Node]:
    """The low and the high half of each 64-bit integer."""
    value = code.convert(value, UINT64)
    return code.convert(value, UINT), code.convert(code.binary(">>", value, 32), UINT)


def _on_words(site: Site, value: Node) -> Node:
    """Vulkan counts, finds and reverses the bits of 32-bit integers only."""
    code, row, scalar = site.code, site.row, value.type.scalar
    on, op = Numbers(code, UINT), form_for(row.spirv, scalar)
    if scalar.size == 2:
        result = on.apply(row, code.binary("&", code.convert(value, UINT), 0xFFFF))
        return code.binary(">>", result, 16) if op == "OpBitReverse" else result
    low, high = words_of(code, value)
    of_low, of_high = on.apply(row, low), on.apply(row, high)
    if op == "OpBitReverse":
        return code.binary("|", code.binary("<<", code.convert(of_low, UINT64), 32), code.convert(of_high, UINT64))
    if op == "OpBitCount":
        return code.binary("+", of_low, of_high)
    # Where no bit is found the index is all ones, which the `|` keeps.
    return code.select(code.binary("!=", low, 0), of_low, code.binary("|", of_high, 32))
