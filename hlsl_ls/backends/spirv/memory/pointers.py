"""What all pointers can do, and those that are made of other pointers or of values."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from hlsl_ls.backends.spirv.model.code import Node, SpirvType
from hlsl_ls.backends.spirv.model.flow import UNSET, Cell, Flow, Legalized, Value
from hlsl_ls.sema.expressions.shapes import leaf_count
from hlsl_ls.sema.types import ArrayType, MatrixType, Type
from hlsl_ls.shader.errors import Unsupported
from hlsl_ls.shader.structs import slot_type, slots_of
from hlsl_ls.shader.types import as_numeric, as_struct, element_type, is_aggregate

_MOST_LEAVES: Final = 65_536


class Pointer:
    """Structs and arrays have `member` or `element`; all else is loaded and stored whole or by leaves."""

    def __init__(self, code: Flow, type_: Type) -> None:
        self.code = code
        self.type = type_

    def member(self, slot: int) -> Pointer:
        raise Unsupported(f"a member of this '{self.type}'")

    def element(self, index: Node) -> Pointer:
        return Part(self, index)

    def load(self) -> Value:
        raise Unsupported(f"a read of this '{self.type}'")

    def store(self, value: Value) -> None:
        raise Unsupported(f"a write to this '{self.type}'")

    def address(self) -> Node:
        """As a pointer of SPIR-V's."""
        raise Unsupported(f"the address of this '{self.type}'")

    def load_node(self) -> Node:
        return as_node(self.load())

    def load_leaves(self, picks: Sequence[int]) -> list[Node]:
        whole = self.load_node()
        return [self.code.leaf(whole, pick) for pick in picks]

    def store_leaves(self, picks: Sequence[int], leaves: Sequence[Node]) -> None:
        merged = dict(zip(picks, leaves, strict=True))
        kept = [index for index in range(self.shape.count) if index not in merged]
        if kept:
            merged.update(zip(kept, self.load_leaves(kept), strict=True))
        self.store(self.code.assemble(self.shape, [merged[index] for index in range(self.shape.count)]))

    def take_whole(self, source: Pointer) -> bool:
        """Copies a struct or array in one step, if it can."""
        return False

    def whole(self, like: SpirvType) -> Node | None:
        """All of it as one value of that type, if it can be had in one step."""
        return None

    @property
    def shape(self) -> SpirvType:
        return self.code.module.numeric(as_numeric(self.type))

    def slot_type(self, slot: int) -> Type:
        return slot_type(slots_of(as_struct(self.type))[slot])

    def parts(self) -> list[Pointer]:
        if leaf_count(self.type) > _MOST_LEAVES:
            raise Unsupported(f"a '{self.type}' element by element, since it has over {_MOST_LEAVES:,} scalars")
        if isinstance(self.type, ArrayType):
            return [self.element(self.code.module.index(index)) for index in range(self.type.length or 0)]
        return [self.member(slot) for slot in range(len(slots_of(as_struct(self.type))))]


def as_node(value: Value) -> Node:
    if not isinstance(value, Node):
        raise Unsupported("an object that is used as a value")
    return value


def copy(destination: Pointer, source: Pointer) -> None:
    if not is_aggregate(destination.type):
        destination.store(source.load())
    elif not destination.take_whole(source):
        for to, from_ in zip(destination.parts(), source.parts(), strict=True):
            copy(to, from_)


class Part(Pointer):
    """A component or row, reached by reading and writing the whole."""

    def __init__(self, whole: Pointer, index: Node) -> None:
        super().__init__(whole.code, element_type(whole.type))
        self._whole = whole
        self._index = index
        self._is_all = isinstance(whole.type, MatrixType) and whole.type.rows == 1

    def load(self) -> Value:
        whole = self._whole.load_node()
        return whole if self._is_all else self.code.extract_at(whole, self._index)

    def store(self, value: Value) -> None:
        if not self._is_all:
            value = self.code.insert_at(self._whole.load_node(), self._index, as_node(value))
        self._whole.store(value)


class Scattered(Pointer, ABC):
    """A scalar, vector or matrix whose leaves are reached one by one."""

    @abstractmethod
    def leaf(self, index: int) -> Pointer: ...

    def element(self, index: Node) -> Pointer:
        if index.number is None:
            return Part(self, index)
        type_ = element_type(self.type)
        count = as_numeric(type_).count
        first = min(int(index.number) * count, self.shape.count - count)
        return Gathered(self.code, type_, [self.leaf(first + at) for at in range(count)])

    def load(self) -> Value:
        return self.code.assemble(self.shape, self.load_leaves(range(self.shape.count)))

    def store(self, value: Value) -> None:
        self.store_leaves(range(self.shape.count), self.code.leaves(as_node(value)))

    def load_leaves(self, picks: Sequence[int]) -> list[Node]:
        return [self.leaf(pick).load_node() for pick in picks]

    def store_leaves(self, picks: Sequence[int], leaves: Sequence[Node]) -> None:
        for pick, leaf in zip(picks, leaves, strict=True):
            self.leaf(pick).store(leaf)


class Gathered(Scattered):
    def __init__(self, code: Flow, type_: Type, leaves: Sequence[Pointer]) -> None:
        super().__init__(code, type_)
        self._leaves = leaves

    def leaf(self, index: int) -> Pointer:
        return self._leaves[index]

    def address(self) -> Node:
        return self._leaves[0].address() if len(self._leaves) == 1 else super().address()


class Adjusted(Pointer):
    """One leaf is changed on its way in or out."""

    def __init__(self, inner: Pointer, leaf: int, adjust: Callable[[Node], Node]) -> None:
        super().__init__(inner.code, inner.type)
        self._inner = inner
        self._leaf = leaf
        self._adjust = adjust

    def load(self) -> Value:
        return self.code.assemble(self.shape, self._adjusted(range(4), self.code.leaves(self._inner.load_node())))

    def store(self, value: Value) -> None:
        if as_node(value).op != "OpUndef":
            self.store_leaves(range(self.shape.count), self.code.leaves(as_node(value)))

    def store_leaves(self, picks: Sequence[int], leaves: Sequence[Node]) -> None:
        self._inner.store_leaves(picks, self._adjusted(picks, leaves))

    def _adjusted(self, picks: Sequence[int], leaves: Sequence[Node]) -> list[Node]:
        return [self._adjust(leaf) if pick == self._leaf else leaf for pick, leaf in zip(picks, leaves, strict=False)]


class Indexed(Pointer):
    """An array whose elements lie wherever a function says."""

    def __init__(self, code: Flow, type_: Type, locate: Callable[[Node], Pointer]) -> None:
        super().__init__(code, type_)
        self._locate = locate

    def element(self, index: Node) -> Pointer:
        return self._locate(index)


class Fixed(Pointer):
    """Always the same value."""

    def __init__(self, code: Flow, type_: Type, value: Value) -> None:
        super().__init__(code, type_)
        self._value = value

    def load(self) -> Value:
        return self._value


class Absent(Pointer):
    """Resources that are declared in memory, where Vulkan cannot have them."""

    def member(self, slot: int) -> Pointer:
        return Absent(self.code, self.slot_type(slot))

    def element(self, index: Node) -> Pointer:
        return Absent(self.code, element_type(self.type))

    def load(self) -> Value:
        return UNSET


class Chosen(Pointer):
    """One of several, by an index that is known only at run time. It serves for arrays that cannot be in memory."""

    def __init__(self, choices: Sequence[Pointer], index: Node) -> None:
        super().__init__(choices[0].code, choices[0].type)
        self._choices = choices
        self._index = index

    def member(self, slot: int) -> Pointer:
        return Chosen([choice.member(slot) for choice in self._choices], self._index)

    def element(self, index: Node) -> Pointer:
        return Chosen([choice.element(index) for choice in self._choices], self._index)

    def load(self) -> Value:
        found = self._choices[0].load()
        for number, choice in enumerate(self._choices[1:], 1):
            found = self._either(number, choice.load(), found)
        return found

    def store(self, value: Value) -> None:
        for number, choice in enumerate(self._choices):
            self.code.branch(self.code.binary("==", self._index, number), partial(choice.store, value))

    def _either(self, number: int, value: Value, other: Value) -> Value:
        is_chosen = self.code.binary("==", self._index, number)
        if isinstance(value, Node) or isinstance(other, Node):
            return self.code.select(is_chosen, as_node(value), as_node(other))
        if not value.is_like(other):
            if not self.code.module.target.options.flatten_resource_arrays:
                is_chosen = self.code.refused(is_chosen, "a varying index into an array of separate resources")
            return Either(is_chosen, value, other)
        return value.at(self.code.select(is_chosen, value.index, other.index)) if value.index and other.index else value


class Either(Legalized):
    """One of two resources. Code that uses it is made twice, under a branch."""

    def __init__(self, condition: Node, if_true: Legalized, if_false: Legalized) -> None:
        self.condition = condition
        self.if_true = if_true
        self.if_false = if_false


def under_branch(
    code: Flow, condition: Node, if_true: Callable[[], Value | None], if_false: Callable[[], Value | None]
) -> Value:
    """What the one that runs gives."""
    result = Cell(None, code.clock)
    code.branch(condition, lambda: code.assign(result, if_true()), lambda: code.assign(result, if_false()))
    return result.value or UNSET


class Branched(Pointer):
    """Into one of two resources. Each is located only where it is read or written."""

    def __init__(self, code: Flow, type_: Type, condition: Node, locate: Callable[[bool], Pointer]) -> None:
        super().__init__(code, type_)
        self._condition = condition
        self._locate = locate

    def member(self, slot: int) -> Pointer:
        return Branched(self.code, self.slot_type(slot), self._condition, lambda arm: self._locate(arm).member(slot))

    def element(self, index: Node) -> Pointer:
        return Branched(
            self.code, element_type(self.type), self._condition, lambda arm: self._locate(arm).element(index)
        )

    def load(self) -> Value:
        return self._in_both(lambda pointer: pointer.load())

    def store(self, value: Value) -> None:
        self._in_both(lambda pointer: pointer.store(value))

    def store_leaves(self, picks: Sequence[int], leaves: Sequence[Node]) -> None:
        self._in_both(lambda pointer: pointer.store_leaves(picks, leaves))

    def _in_both(self, use: Callable[[Pointer], Value | None]) -> Value:
        return under_branch(
            self.code, self._condition, lambda: use(self._locate(True)), lambda: use(self._locate(False))
        )


class Reference(Legalized):
    """An object that stands for some memory: a patch, a stream or a ray query."""

    def __init__(self, pointer: Pointer, stream: int | None = None) -> None:
        self.pointer = pointer
        self.stream = stream


class Text(Legalized):
    def __init__(self, text: str) -> None:
        self.text = text
