"""The typed expressions."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, Final, TypeAlias

from hlsl_ls.sema.tree.node import Node, present

if TYPE_CHECKING:
    from hlsl_ls.builtins.records import Intrinsic
    from hlsl_ls.sema.symbols import Field, Function, Variable
    from hlsl_ls.sema.types import Type

Number: TypeAlias = bool | int | float
Leaves: TypeAlias = tuple[Number, ...]

VALUE: Final = 0
READ_ONLY: Final = 1
WRITABLE: Final = 2


class Conversion(Enum):
    """Which leaf of the operand each leaf of the result comes from. Each is converted to its new scalar type."""

    LEAFWISE = "leafwise"  # Leaf i from leaf i. The operand may have more, which are dropped.
    SPLAT = "splat"  # All from the first.
    SUBMATRIX = "submatrix"  # Row r, column c of a smaller matrix from row r, column c.
    BASE = "base"  # A derived struct seen as one of its bases.
    VOID = "void"  # The operand is evaluated and dropped.


class Expression(Node):
    __slots__ = ("type",)
    type: Type

    @property
    def access(self) -> int:
        return VALUE


class Invalid(Expression):
    """What failed to check, with the error type. `parts` are the operands that were checked all the same."""

    __slots__ = ("parts",)

    def __init__(self, type: Type, start: int, end: int, parts: Sequence[Expression] = ()) -> None:
        self.type, self.start, self.end, self.parts = type, start, end, parts

    def children(self) -> Sequence[Node]:
        return self.parts


class Constant(Expression):
    """A value known now, of any type made of numbers: one entry for each leaf, in range for the leaf's type.

    `source` is the expression that it was folded from, kept for the editor and never evaluated.
    """

    __slots__ = ("leaves", "source")

    def __init__(self, type: Type, start: int, end: int, leaves: Leaves, source: Expression | None = None) -> None:
        self.type, self.start, self.end = type, start, end
        self.leaves, self.source = leaves, source

    def children(self) -> Sequence[Node]:
        return () if self.source is None else (self.source,)


class String(Expression):
    __slots__ = ("text",)

    def __init__(self, type: Type, start: int, end: int, text: str) -> None:
        self.type, self.start, self.end, self.text = type, start, end, text


class Reference(Expression):
    """A variable or parameter: local, global, static member or member of a cbuffer."""

    __slots__ = ("variable", "access")
    access: int

    def __init__(self, type: Type, start: int, end: int, variable: Variable, access: int) -> None:
        self.type, self.start, self.end = type, start, end
        self.variable, self.access = variable, access


class This(Expression):
    """The object of the method, written or implied."""

    __slots__ = ("access",)
    access: int

    def __init__(self, type: Type, start: int, end: int, access: int) -> None:
        self.type, self.start, self.end, self.access = type, start, end, access


class Member(Expression):
    """A field. `base` has the very struct type that declares it, and need not be storage."""

    __slots__ = ("base", "field", "access")
    access: int

    def __init__(self, type: Type, start: int, end: int, base: Expression, field: Field, access: int) -> None:
        self.type, self.start, self.end = type, start, end
        self.base, self.field, self.access = base, field, access

    def children(self) -> Sequence[Node]:
        return (self.base,)


class Contents(Expression):
    """The `T` inside a `ConstantBuffer<T>` or `TextureBuffer<T>`: read-only storage."""

    __slots__ = ("base",)

    def __init__(self, type: Type, start: int, end: int, base: Expression) -> None:
        self.type, self.start, self.end, self.base = type, start, end, base

    @property
    def access(self) -> int:
        return READ_ONLY

    def children(self) -> Sequence[Node]:
        return (self.base,)


class Swizzle(Expression):
    """Leaves of a scalar, vector or matrix, by their number: `v.zy`, `1.0.xx`, `m._m01_m10`. One gives a scalar."""

    __slots__ = ("base", "picks", "access")
    access: int

    def __init__(self, type: Type, start: int, end: int, base: Expression, picks: tuple[int, ...], access: int) -> None:
        self.type, self.start, self.end = type, start, end
        self.base, self.picks, self.access = base, picks, access

    def children(self) -> Sequence[Node]:
        return (self.base,)


class Index(Expression):
    """An element of an array or vector, or a row of a matrix. `index` is an integer scalar."""

    __slots__ = ("base", "index", "access")
    access: int

    def __init__(self, type: Type, start: int, end: int, base: Expression, index: Expression, access: int) -> None:
        self.type, self.start, self.end = type, start, end
        self.base, self.index, self.access = base, index, access

    def children(self) -> Sequence[Node]:
        return (self.base, self.index)


class ObjectIndex(Expression):
    """`operator[]` of a built-in object: a buffer, texture, patch, node record array or node output array.

    `level` is the `m` of `texture.mips[m][xy]` or the `s` of `texture.sample[s][xy]`, a `uint`.
    """

    __slots__ = ("base", "index", "level", "access")
    access: int

    def __init__(
        self,
        type: Type,
        start: int,
        end: int,
        base: Expression,
        index: Expression,
        level: Expression | None,
        access: int,
    ) -> None:
        self.type, self.start, self.end, self.base, self.index = type, start, end, base, index
        self.level, self.access = level, access

    def children(self) -> Sequence[Node]:
        return present(self.base, self.level, self.index)


class HeapIndex(Expression):
    """`ResourceDescriptorHeap[index]` or `SamplerDescriptorHeap[index]`, with the object type that it is used as."""

    __slots__ = ("index", "samplers")

    def __init__(self, type: Type, start: int, end: int, index: Expression, samplers: bool) -> None:
        self.type, self.start, self.end = type, start, end
        self.index, self.samplers = index, samplers

    def children(self) -> Sequence[Node]:
        return (self.index,)


class Convert(Expression):
    """A conversion, implied or a cast. It is storage only when it drops leaves of storage and changes none."""

    __slots__ = ("operand", "kind", "access")
    access: int

    def __init__(
        self, type: Type, start: int, end: int, operand: Expression, kind: Conversion, access: int = VALUE
    ) -> None:
        self.type, self.start, self.end = type, start, end
        self.operand, self.kind, self.access = operand, kind, access

    @property
    def is_implied(self) -> bool:
        return self.start >= self.operand.start

    def children(self) -> Sequence[Node]:
        return (self.operand,)


class Construct(Expression):
    """`float4(a, b)` or `{a, {b, c}}`: the leaves of `parts` in a row, each converted to the leaf that it fills."""

    __slots__ = ("parts",)

    def __init__(self, type: Type, start: int, end: int, parts: Sequence[Expression]) -> None:
        self.type, self.start, self.end, self.parts = type, start, end, parts

    def children(self) -> Sequence[Node]:
        return self.parts


class Unary(Expression):
    """`+`, `-`, `~` or `!`, leaf by leaf. The operand has the result's type."""

    __slots__ = ("operator", "operand")

    def __init__(self, type: Type, start: int, end: int, operator: str, operand: Expression) -> None:
        self.type, self.start, self.end = type, start, end
        self.operator, self.operand = operator, operand

    def children(self) -> Sequence[Node]:
        return (self.operand,)


class Binary(Expression):
    """`+ - * / % << >> & | ^` or a comparison, leaf by leaf. Both operands have one type, shifts included.

    A shift uses only the low bits of its count. `&&` and `||` that do not short-circuit are `&` and `|` on bools.
    """

    __slots__ = ("operator", "left", "right")

    def __init__(self, type: Type, start: int, end: int, operator: str, left: Expression, right: Expression) -> None:
        self.type, self.start, self.end = type, start, end
        self.operator, self.left, self.right = operator, left, right

    def children(self) -> Sequence[Node]:
        return (self.left, self.right)


class ShortCircuit(Expression):
    """`&&` or `||` on scalar bools, which evaluates `right` only if it must."""

    __slots__ = ("operator", "left", "right")

    def __init__(self, type: Type, start: int, end: int, operator: str, left: Expression, right: Expression) -> None:
        self.type, self.start, self.end = type, start, end
        self.operator, self.left, self.right = operator, left, right

    def children(self) -> Sequence[Node]:
        return (self.left, self.right)


class Conditional(Expression):
    """`?:`. If `lazy`, only the chosen arm is evaluated; otherwise both are.

    `condition` is a scalar bool, or (never when lazy) bools in the result's shape, which choose leaf by leaf.
    From HLSL 202x on, a lazy choice between scalar variables of one type is storage.
    """

    __slots__ = ("condition", "then", "otherwise", "lazy", "access")
    access: int

    def __init__(
        self,
        type: Type,
        start: int,
        end: int,
        condition: Expression,
        then: Expression,
        otherwise: Expression,
        lazy: bool,
        access: int = VALUE,
    ) -> None:
        self.type, self.start, self.end, self.condition = type, start, end, condition
        self.then, self.otherwise, self.lazy, self.access = then, otherwise, lazy, access

    def children(self) -> Sequence[Node]:
        return (self.condition, self.then, self.otherwise)


class Assign(Expression):
    """Evaluates `value`, then stores it in `target`, which has the same type. Gives the value."""

    __slots__ = ("target", "value")

    def __init__(self, type: Type, start: int, end: int, target: Expression, value: Expression) -> None:
        self.type, self.start, self.end = type, start, end
        self.target, self.value = target, value

    def children(self) -> Sequence[Node]:
        return (self.target, self.value)


class Update(Expression):
    """`+=` and its kin, `++` and `--`. `operator` is that of `Binary`.

    Evaluates `value`; reads `target` and converts it leafwise to the type of `value`, which has the same shape;
    applies the operator; converts back and stores. Gives the old value if `postfix`, otherwise the new one.
    """

    __slots__ = ("operator", "target", "value", "postfix")

    def __init__(
        self, type: Type, start: int, end: int, operator: str, target: Expression, value: Expression, postfix: bool
    ) -> None:
        self.type, self.start, self.end, self.operator = type, start, end, operator
        self.target, self.value, self.postfix = target, value, postfix

    def children(self) -> Sequence[Node]:
        return (self.target, self.value)


class Comma(Expression):
    __slots__ = ("left", "right")

    def __init__(self, type: Type, start: int, end: int, left: Expression, right: Expression) -> None:
        self.type, self.start, self.end = type, start, end
        self.left, self.right = left, right

    def children(self) -> Sequence[Node]:
        return (self.left, self.right)


class OutArgument(Expression):
    """The argument of an `out` or `inout` parameter: `type` is the parameter's, `target` is writable storage.

    The `target` of an intrinsic or a method may also be a mere value: DXC rejects that only once it lowers it.
    `inward` (None for `out`) converts the target's value to `type`; `outward` converts the result back.
    A parameter taken by reference (an atomic's destination) is not wrapped: its argument is the storage itself.
    """

    __slots__ = ("target", "inward", "outward")

    def __init__(
        self, type: Type, start: int, end: int, target: Expression, inward: Conversion | None, outward: Conversion
    ) -> None:
        self.type, self.start, self.end, self.target = type, start, end, target
        self.inward, self.outward = inward, outward

    def children(self) -> Sequence[Node]:
        return (self.target,)


class DefaultArgument(Expression):
    """An argument left out. `value` was checked in the piece that declares the function, so it is not a child."""

    __slots__ = ("value",)

    def __init__(self, type: Type, start: int, end: int, value: Expression) -> None:
        self.type, self.start, self.end, self.value = type, start, end, value


class Call(Expression):
    """A call of a user's function, method or operator, with one argument for each parameter.

    `function` may be a prototype. `receiver` has the struct type that declares the method, and need not be storage;
    it is None for free functions and static methods.
    """

    __slots__ = ("function", "receiver", "arguments")

    def __init__(
        self,
        type: Type,
        start: int,
        end: int,
        function: Function,
        receiver: Expression | None,
        arguments: Sequence[Expression],
    ) -> None:
        self.type, self.start, self.end = type, start, end
        self.function, self.receiver, self.arguments = function, receiver, arguments

    def children(self) -> Sequence[Node]:
        return present(self.receiver, *self.arguments)


class IntrinsicCall(Expression):
    """A call of a built-in function, or of a method of the object `receiver`.

    The types of `arguments` are the concrete parameter types of the chosen overload, and `type` is its result
    (the `T` of `Load<T>`).
    """

    __slots__ = ("intrinsic", "receiver", "arguments", "access")
    access: int

    def __init__(
        self,
        type: Type,
        start: int,
        end: int,
        intrinsic: Intrinsic,
        receiver: Expression | None,
        arguments: Sequence[Expression],
        access: int = VALUE,
    ) -> None:
        self.type, self.start, self.end, self.intrinsic = type, start, end, intrinsic
        self.receiver, self.arguments, self.access = receiver, arguments, access

    def children(self) -> Sequence[Node]:
        return present(self.receiver, *self.arguments)
