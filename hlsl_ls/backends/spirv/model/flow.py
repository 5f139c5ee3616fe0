"""Builds structured control flow, and SSA form with it.

A local variable is a `Cell`, which holds its current value while the code is walked. Each assignment is noted on a
trail. A jump remembers what changed since its construct began; then the trail is wound back for the next branch.
Where jumps meet, a cell that they disagree on gets a phi. A loop's header gets its phis first, for the cells that the
loop is known to write.

SPIR-V can break out of one construct only. A jump that must leave several sets a flag and leaves the innermost, and
the flag is tested after each.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Final, TypeAlias

from hlsl_ls.backends.spirv.model.arithmetic import Arithmetic
from hlsl_ls.backends.spirv.model.code import Body, Case, Function, Join, Jump, Loop, Node, Selection, Switch
from hlsl_ls.backends.spirv.model.module import Module
from hlsl_ls.shader.errors import Unsupported

Step: TypeAlias = Callable[[], object]

_CHOSEN_BY_FLOW: Final = "a resource that a branch or a loop chooses; choose its index instead"


class Legalized:
    """A value that SPIR-V cannot hold, such as a resource. All of it is known now, but for an `index`."""

    index: Node | None = None

    def is_like(self, other: Legalized) -> bool:
        """Whether they differ in the index at most."""
        return self is other

    def at(self, index: Node) -> Legalized:
        return self


# Neither can be used: one that has never been given a value, and what unlike ones become when they meet.
UNSET: Final = Legalized()
UNDECIDED: Final = Legalized()

Value: TypeAlias = Node | Legalized


class Cell:
    """`birth` tells the constructs that began after it was declared. Until it is written its `value` may be None."""

    __slots__ = ("birth", "name", "value")

    def __init__(self, value: Value | None, birth: int, name: str = "") -> None:
        self.value = value
        self.birth = birth
        self.name = name


@dataclass(slots=True, eq=False)
class Label:
    """A join that jumps may still be added to, with what each of them changed."""

    join: Join
    trail_length: int
    birth: int
    changes: list[dict[Cell, Value | None]] = field(default_factory=list)
    # The loop that it continues, if it does.
    loop: Label | None = None
    is_loop: bool = False
    # Set on the way to this label from inside another construct.
    flag: Cell | None = None
    # The labels further out that jumps to this one are on their way to.
    passing: dict[Label, None] = field(default_factory=dict)


class Flow(Arithmetic):
    def __init__(self, module: Module, function: Function) -> None:
        super().__init__(module, function)
        self.is_reachable = True
        self.clock = 0
        self._trail: list[tuple[Cell, Value | None]] = []
        self._breakable: list[Label] = []

    def assign(self, cell: Cell, value: Value | None) -> None:
        self._trail.append((cell, cell.value))
        cell.value = value

    def stop(self, op: str, *operands: Node) -> None:
        """An instruction that ends the shader."""
        self.write(op, *operands)
        self.is_reachable = False

    def branch(self, condition: Node, then: Step, otherwise: Step | None = None, control: str = "None") -> None:
        if condition.number is not None:
            if taken := then if condition.number else otherwise:
                taken()
            return
        arms = [then, otherwise]
        if condition.op == "OpLogicalNot":
            condition = condition.argument()
            arms.reverse()
        selection = Selection(condition, control, self.place, self.origin)
        self.body.append(selection)
        merge = self._label(selection.merge)
        for body, arm in zip(selection.bodies, arms, strict=True):
            with self._inside(body, merge):
                if arm:
                    arm()
                self._jump(merge)
        self._arrive(merge)

    def scope(self, fill: Callable[[Label], object]) -> None:
        """Code that may `leave` the label that it is given."""
        switch = Switch(self.module.index(0), "None", self.place, self.origin)
        merge, start = self._label(switch.merge), Join()
        case = Case((), True, Jump(start, self.place), start)
        start.jumps.append(case.entry)
        switch.cases.append(case)
        self._breakable.append(merge)
        with self._inside(case.body, merge):
            fill(merge)
            self._jump(merge)
        self._breakable.pop()
        if not merge.join.jumps:
            self.body += case.body
            return
        if merge.join.jumps == case.body[-1:]:
            self.body += case.body[:-1]
        else:
            self.body.append(switch)
        self._arrive(merge)

    def switch(
        self,
        selector: Node,
        labels: Sequence[tuple[Sequence[int], bool]],
        fill: Callable[[int, Label], object],
        control: str,
    ) -> None:
        """`labels` are the values of each case, and whether it is the default. `fill` gets a case's number."""
        switch = Switch(selector, control, self.place, self.origin)
        self.body.append(switch)
        merge = self._label(switch.merge)
        starts = [self._label(Join()) for _ in labels]
        for (values, is_default), start in zip(labels, starts, strict=True):
            switch.cases.append(Case(values, is_default, self._note_jump(start), start.join))
        if not any(is_default for _, is_default in labels):
            switch.cases.append(Case((), True, self._note_jump(merge), Join()))
        self._breakable.append(merge)
        for number, (start, following) in enumerate(zip(starts, [*starts[1:], merge], strict=False)):
            with self._inside(switch.cases[number].body, merge):
                self._arrive(start)
                fill(number, merge)
                self._jump(following)
        self._breakable.pop()
        self._arrive(merge)

    def loop(
        self,
        written: Iterable[tuple[Cell, Value | None]],
        body: Callable[[Label, Label], object],
        step: Callable[[Label], object],
        control: str,
    ) -> None:
        """`written` are the cells it may change, with their values. `body` gets the labels to break and continue."""
        loop = Loop(control, self.place, self.origin)
        self.body.append(loop)
        loop.header.jumps.append(Jump(loop.header, self.place))
        merge = self._label(loop.merge)
        merge.is_loop = True
        carried = [(cell, self._carry(loop.header, cell, value)) for cell, value in written]
        continuing = self._label(loop.continuing)
        continuing.loop = merge
        self._breakable.append(merge)
        with self._inside(loop.body, continuing):
            body(merge, continuing)
            self._jump(continuing)
        with self._inside(loop.step, merge):
            if continuing.join.jumps:
                self._arrive(continuing)
                step(merge)
                if not self.is_reachable:
                    # A `do` loop whose condition is false must still have its edge back.
                    self._leave_always(loop, merge)
            self._close(loop, carried)
        self._breakable.pop()
        self._arrive(merge)

    def leave(self, label: Label) -> None:
        """Breaks out of a construct, or continues a loop, from any depth."""
        crossed = self._breakable[self._breakable.index(label.loop or label) + 1 :]
        if not crossed or (label.loop and not any(each.is_loop for each in crossed)):
            self._jump(label)
            return
        if label.flag is None:
            label.flag = Cell(self.module.constant(self.module.bool, False), label.birth, "leaving")
        self.assign(label.flag, self.module.constant(self.module.bool, True))
        crossed[-1].passing[label] = None
        self._jump(crossed[-1])

    def leave_unless(self, condition: Node, label: Label) -> None:
        self.branch(condition, lambda: None, lambda: self.leave(label))

    def _label(self, join: Join) -> Label:
        self.clock += 1
        return Label(join, len(self._trail), self.clock)

    @contextmanager
    def _inside(self, body: Body, label: Label) -> Iterator[None]:
        outer, known, place, origin = self.body, len(self.known), self.place, self.origin
        self.body, self.is_reachable = body, True
        yield
        self.body, self.place, self.origin = outer, place, origin
        self.forget_since(known)
        self._rewind(label)

    def _rewind(self, label: Label) -> None:
        while len(self._trail) > label.trail_length:
            cell, before = self._trail.pop()
            cell.value = before

    def _note_jump(self, label: Label) -> Jump:
        jump = Jump(label.join, self.place)
        label.join.jumps.append(jump)
        changed = self._trail[label.trail_length :]
        label.changes.append({cell: cell.value for cell, _ in changed if cell.birth < label.birth})
        return jump

    def _jump(self, label: Label) -> None:
        if self.is_reachable:
            self.body.append(self._note_jump(label))
            self.is_reachable = False

    def _arrive(self, label: Label) -> None:
        self.is_reachable = True
        if not label.changes:
            self.stop("OpUnreachable")
            return
        for cell in dict.fromkeys(cell for changes in label.changes for cell in changes):
            values = [changes.get(cell, cell.value) for changes in label.changes]
            self.assign(cell, self._meet(label.join, values, cell.name))
        for target in label.passing:
            flag = target.flag.value if target.flag else None
            if self.is_reachable and isinstance(flag, Node):
                self.leave_unless(self.invert(flag), target)
                assert target.flag is not None
                self.assign(target.flag, self.module.constant(self.module.bool, False))

    def _meet(self, join: Join, values: Sequence[Value | None], name: str) -> Value | None:
        values = [None if value is UNSET else value for value in values]
        first = next((value for value in values if value is not None), None)
        if first is None or all(value is first for value in values):
            return first
        if isinstance(first, Node):
            if first.is_constant and all(value is first or value is None for value in values):
                return first
            undefined = self.module.undefined(first.type)
            return self._phi(join, [value if isinstance(value, Node) else undefined for value in values], name)
        others = [None if isinstance(value, Node) else value for value in values]
        if not all(other is None or first.is_like(other) for other in others):
            return UNDECIDED
        indices = [other.index if other else None for other in others]
        index = self._meet(join, indices, name)
        if isinstance(index, Node) and len(set(filter(None, indices))) > 1:
            self.refuse_if_live(index, _CHOSEN_BY_FLOW)
        return first.at(index) if isinstance(index, Node) else first

    def _phi(self, join: Join, values: list[Node], name: str) -> Node:
        phi = Node("OpPhi", values[0].type, values, place=self.place, origin=self.origin)
        phi.name = name
        join.phis.append(phi)
        return phi

    def _carry(self, header: Join, cell: Cell, value: Value | None) -> Value | None:
        if isinstance(value, Node):
            value = self._phi(header, [value], cell.name)
        elif value is not None and value.index is not None:
            index = self._phi(header, [value.index], cell.name)
            self.refuse_if_live(index, _CHOSEN_BY_FLOW)
            value = value.at(index)
        self.assign(cell, value)
        return value

    def _leave_always(self, loop: Loop, merge: Label) -> None:
        jump = loop.step.pop()
        if not isinstance(jump, Jump) or jump.target is not merge.join:
            raise Unsupported("a loop whose step ends the shader", loop.place)
        selection = Selection(
            self.module.constant(self.module.bool, False), "None", self.place, self.origin, otherwise=[jump]
        )
        selection.merge.jumps.append(Jump(selection.merge, self.place))
        selection.then += selection.merge.jumps
        loop.step.append(selection)

    def _close(self, loop: Loop, carried: Sequence[tuple[Cell, Value | None]]) -> None:
        back = Jump(loop.header, self.place)
        loop.header.jumps.append(back)
        loop.step.append(back)
        for cell, before in carried:
            phi, after = before, cell.value
            if before is not None and before is not UNSET and not isinstance(before, Node):
                if after is not None and (isinstance(after, Node) or not before.is_like(after)):
                    raise Unsupported(f"'{cell.name}', which names another resource in each round", loop.place)
                phi, after = before.index, after.index if after else None
            if isinstance(phi, Node):
                phi.operands = [phi.argument(), after if isinstance(after, Node) else phi]
