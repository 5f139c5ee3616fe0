"""Warns of statements that are valid, but seldom mean what they say."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from hlsl_ls.diagnostics import declarations as rules
from hlsl_ls.sema import tree
from hlsl_ls.sema.expressions import evaluate
from hlsl_ls.sema.flow import enum_of, enumerators, missing_enumerators
from hlsl_ls.syntax import nodes

if TYPE_CHECKING:
    from hlsl_ls.sema.declarations.checker import Checker


def check_test(checker: Checker, node: nodes.Expression, typed: tree.Expression) -> None:
    if isinstance(node, nodes.Parenthesized) and isinstance(inner := node.operand, nodes.Binary):
        left = typed.left if isinstance(typed, tree.Binary) else None
        if inner.operator == "==" and left is not None and left.access == tree.WRITABLE:
            message = "equality comparison with extraneous parentheses"
            checker.report(rules.PARENTHESIZED_EQUALITY, inner.operator_start, inner.operator_start + 2, message)


def _is_stray_semicolon(body: nodes.Statement, last: nodes.Node | None) -> bool:
    """Whether `;` touches the `)`. With a space between, it may be on its own line, or follow an empty macro."""
    is_empty = isinstance(body, nodes.ExpressionStatement) and body.expression is None
    return is_empty and last is not None and body.start == last.end + 1


def check_if(checker: Checker, node: nodes.If) -> None:
    if node.otherwise is not None:
        return
    inner = node.then
    if _is_stray_semicolon(inner, node.condition):
        checker.report_at(rules.EMPTY_BODY, inner, "'if' has an empty body")
    while isinstance(inner, nodes.Attributed | nodes.For | nodes.While):
        inner = inner.statement if isinstance(inner, nodes.Attributed) else inner.body
    if isinstance(inner, nodes.If) and inner.otherwise is not None:
        message = "this 'else' belongs to the inner 'if'; add braces to show it"
        checker.report(rules.DANGLING_ELSE, inner.then.end + 1, inner.then.end + len(" else"), message)


def check_sequence(checker: Checker, block: nodes.Block) -> None:
    for loop, following in pairwise(block.statements):
        if (
            type(following) is nodes.Block
            and isinstance(loop, nodes.For | nodes.While)
            and _is_stray_semicolon(loop.body, loop.step if isinstance(loop, nodes.For) else loop.condition)
        ):
            checker.report_at(rules.EMPTY_BODY, loop.body, "the loop has an empty body")


def check_switch(checker: Checker, switch: tree.Switch) -> None:
    selector = switch.selector
    values = [case.value for case in switch.cases if case.value]
    problem = None
    if (known := evaluate(selector)) is not None:
        if len(values) == len(switch.cases) and all(value.leaves != known for value in values):
            problem = f"no case matches the constant condition {known[0]}"
    elif enum := enum_of(selector):
        named = enumerators(enum)
        for value in values:
            if value.leaves[0] not in named:
                checker.report(rules.SWITCH_COVERAGE, value.start, value.end, f"case value is not in '{enum}'")
        if missing := missing_enumerators(switch):
            problem = f"enumeration value '{missing[0]}'{' and others' * (len(missing) > 1)} not handled in switch"
    if problem:
        checker.report(rules.SWITCH_COVERAGE, selector.start, selector.end, problem)
