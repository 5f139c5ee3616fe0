"""The columns that say what an intrinsic does agree with each other, and with the back end."""

import ast
import math
from pathlib import Path

import pytest

import hlsl_ls
from hlsl_ls.backends.dxil.operations.calls import Group, operations
from hlsl_ls.builtins import catalog
from hlsl_ls.builtins.meanings import CostClass, Demand, Effect, Family, Formula, Uniformity
from hlsl_ls.builtins.records import Direction
from hlsl_ls.sema.expressions.intrinsic_rules import RULES
from hlsl_ls.sema.types import FLOAT, matrix_of, vector_of
from hlsl_ls.shader import formulas
from hlsl_ls.shader.formulas.geometry import sum_of_products


def all_records():
    for namespace in ((), ("vk",), ("dx",)):
        for name in catalog.names(namespace):
            yield from catalog.find_functions(name, namespace)
            if owner := catalog.find_object(name, namespace):
                for method in catalog.method_names(owner):
                    yield from catalog.find_methods(owner, method)


def test_only_what_dxc_does_not_compile_lacks_a_family():
    names = {record.name for record in all_records() if record.family is Family.NOT_COMPILED}
    assert {name for name in names if not name.startswith("tex")} == {"abort", "source_mark"}


def test_each_formula_has_a_row():
    assert {record.formula for record in all_records()} == {None, *Formula}


def test_each_demand_has_a_row_and_a_rule():
    assert {record.demand for record in all_records()} - {None} == set(RULES) == set(Demand)


def decisions_by_name(source):
    """The lines that compare an intrinsic's name, look it up or take it apart."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Compare(left=left, comparators=others):
                operands = [left, *others]
            case (
                ast.Subscript(slice=operand)
                | ast.Match(subject=operand)
                | ast.Attribute(value=operand)
                | ast.Call(func=ast.Attribute(attr="get"), args=[operand, *_])
            ):
                operands = [operand]
            case _:
                continue
        names = (each for each in operands if isinstance(each, ast.Attribute) and each.attr == "name")
        if any(ast.unparse(name.value).endswith("intrinsic") for name in names):
            yield node.lineno


def test_no_code_decides_by_the_name_of_an_intrinsic():
    assert list(decisions_by_name("call.intrinsic.name in A\nB[intrinsic.name]\nf'{intrinsic.name}'")) == [1, 2]
    texts = {path: path.read_text(encoding="utf-8") for path in Path(hlsl_ls.__file__).parent.rglob("*.py")}
    suspects = {path: text for path, text in texts.items() if "intrinsic.name" in text}
    assert suspects
    assert [f"{path}:{line}" for path, text in suspects.items() for line in decisions_by_name(text)] == []


def test_arithmetic_has_an_operation_or_a_formula_for_each_target():
    for record in all_records():
        if record.family is Family.ARITHMETIC and record.formula is None:
            assert all(record.dxil) and all(record.llvm) and (all(record.spirv) or all(record.glsl)), record.name


def test_a_row_agrees_with_its_dxil_operation():
    costs = {
        Group.TRANSCENDENTAL: CostClass.TRANSCENDENTAL,
        Group.SAMPLE: CostClass.TEXTURE,
        Group.WAVE: CostClass.WAVE,
    }
    for record in all_records():
        for operation in (operations()[name] for name in record.dxil if name):
            assert record.derivative == operation.takes_derivatives, record.name
            assert record.cost is costs.get(operation.group, record.cost), record.name
            assert (record.effect is Effect.NONE) <= (operation.memory == "rn"), record.name
            assert (record.effect is Effect.ENDS) == (operation.memory == "nr"), record.name
            assert record.convergent >= (operation.group in (Group.WAVE, Group.BARRIER)), record.name


def test_what_an_atomic_operation_gives_differs_between_lanes():
    for record in all_records():
        if any(parameter.direction is Direction.REF for parameter in record.parameters):
            assert (record.family, record.effect, record.uniformity) == (Family.ATOMIC, Effect.WRITES, Uniformity.LANE)


class Numbers:
    """The arithmetic of Python's floats: a third target, which shows that the formulas need nothing of DXIL."""

    signed = True
    FUNCTIONS = {"abs": abs, "atan": math.atan, "exp2": math.exp2, "log2": math.log2, "max": max, "min": min}  # noqa: RUF012

    def __getattr__(self, name):
        return {
            "is_float": lambda value: True,
            "known": lambda value: None,
            "number": lambda like, number: number,
            "add": lambda a, b: a + b,
            "sub": lambda a, b: a - b,
            "mul": lambda a, b: a * b,
            "div": lambda a, b: a / b,
            "negate": lambda a: -a,
            "less": lambda a, b: a < b,
            "at_least": lambda a, b: a >= b,
            "equal": lambda a, b: a == b,
            "both": lambda a, b: a and b,
            "select": lambda condition, a, b: a if condition else b,
            "dot": lambda a, b: sum_of_products(self, a, b),
        }[name]

    def apply(self, intrinsic, *operands):
        if intrinsic.name in self.FUNCTIONS:
            return self.FUNCTIONS[intrinsic.name](*operands)
        return formulas.COMPONENTWISE[intrinsic.formula](self, *operands)


@pytest.mark.parametrize(
    ("formula", "arguments", "expected"),
    [
        (Formula.ATAN2, [[1, -1], [-1, -2]], [math.atan2(1, -1), math.atan2(-1, -2)]),
        (Formula.SMOOTHSTEP, [[1, 1], [3, 3], [1.5, 9]], [0.15625, 1]),
        (Formula.POWER, [[9], [0.5]], [3]),
        (Formula.LOG10, [[1000]], [3]),
        (Formula.REFLECT, [[1, -1], [0, 1]], [1, 1]),
        (Formula.DETERMINANT, [[2, 0, 1, 1, 3, 2, 1, 1, 4]], [18]),
        (Formula.MULTIPLY, [[1, 2, 3], [2, 0, 1, 1, 3, 2, 1, 1, 4]], [7, 9, 17]),
    ],
)
def test_a_formula_computes_on_plain_numbers(formula, arguments, expected):
    typed = [
        formulas.Argument(leaves, matrix_of(FLOAT, 3, 3) if len(leaves) == 9 else vector_of(FLOAT, len(leaves)))
        for leaves in arguments
    ]
    assert formulas.evaluate(formula, Numbers(), typed) == [pytest.approx(expected)]
