"""The typed statements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from hlsl_ls.sema.tree.expressions import Constant, Expression
from hlsl_ls.sema.tree.node import Node, present

if TYPE_CHECKING:
    from hlsl_ls.sema.symbols import Variable


class Statement(Node):
    __slots__ = ()


class Block(Statement):
    """Also the empty statement, and a declaration of several variables or of none."""

    __slots__ = ("statements",)

    def __init__(self, start: int, end: int, statements: Sequence[Statement]) -> None:
        self.start, self.end, self.statements = start, end, statements

    def children(self) -> Sequence[Node]:
        return self.statements


class Evaluate(Statement):
    __slots__ = ("expression",)

    def __init__(self, start: int, end: int, expression: Expression) -> None:
        self.start, self.end, self.expression = start, end, expression

    def children(self) -> Sequence[Node]:
        return (self.expression,)


class Declare(Statement):
    """A local variable, static or not. `initializer` has its type."""

    __slots__ = ("variable", "initializer")

    def __init__(self, start: int, end: int, variable: Variable, initializer: Expression | None) -> None:
        self.start, self.end, self.variable, self.initializer = start, end, variable, initializer

    def children(self) -> Sequence[Node]:
        return present(self.initializer)


Hints: TypeAlias = dict[str, int | None]
"""A statement's attributes by lower-case name (`unroll`, `loop`, `branch`, `flatten`…), each with its count if any."""


class If(Statement):
    """`condition` is a scalar bool. A variable declared in it is a `Declare` in a `Block` around the statement."""

    __slots__ = ("condition", "then", "otherwise", "hints")

    def __init__(
        self, start: int, end: int, condition: Expression, then: Statement, otherwise: Statement | None, hints: Hints
    ) -> None:
        self.start, self.end, self.condition = start, end, condition
        self.then, self.otherwise, self.hints = then, otherwise, hints

    def children(self) -> Sequence[Node]:
        return present(self.condition, self.then, self.otherwise)


class Loop(Statement):
    """`for`, `while`, and `do` (not `tests_first`). `continue` goes to `step`, then to the test of `condition`."""

    __slots__ = ("initializer", "condition", "step", "body", "tests_first", "hints")

    def __init__(
        self,
        start: int,
        end: int,
        initializer: Statement | None,
        condition: Expression | None,
        step: Expression | None,
        body: Statement,
        tests_first: bool,
        hints: Hints,
    ) -> None:
        self.start, self.end, self.initializer, self.condition = start, end, initializer, condition
        self.step, self.body, self.tests_first, self.hints = step, body, tests_first, hints

    def children(self) -> Sequence[Node]:
        if self.tests_first:
            return present(self.initializer, self.condition, self.step, self.body)
        return present(self.body, self.condition)


class Case(Statement):
    """A label of the nearest `Switch`, at any depth of blocks in its body. `value` is None for `default`."""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: Constant | None) -> None:
        self.start, self.end, self.value = start, end, value

    def children(self) -> Sequence[Node]:
        return present(self.value)


class Switch(Statement):
    """`selector` is an integer scalar. `cases` are the labels in `body`, in order, with values of that type."""

    __slots__ = ("selector", "body", "cases", "hints")

    def __init__(
        self, start: int, end: int, selector: Expression, body: Statement, cases: Sequence[Case], hints: Hints
    ) -> None:
        self.start, self.end, self.selector, self.body, self.cases, self.hints = (
            start,
            end,
            selector,
            body,
            cases,
            hints,
        )

    def children(self) -> Sequence[Node]:
        return (self.selector, self.body)


class Return(Statement):
    """`value` has the function's result type, which is void for `return f();` in a void function."""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: Expression | None) -> None:
        self.start, self.end, self.value = start, end, value

    def children(self) -> Sequence[Node]:
        return present(self.value)


class Jump(Statement):
    """`keyword` is `break`, `continue` or `discard`."""

    __slots__ = ("keyword",)

    def __init__(self, start: int, end: int, keyword: str) -> None:
        self.start, self.end, self.keyword = start, end, keyword
