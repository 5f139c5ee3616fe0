"""Whether control can run off the end of a statement. As in DXC, constant conditions count, and `discard` goes on."""

from __future__ import annotations

from hlsl_ls.sema import tree
from hlsl_ls.sema.expressions import evaluate
from hlsl_ls.sema.symbols import Enumerator
from hlsl_ls.sema.types import EnumType


def reaches_end(block: tree.Block) -> bool:
    if block.statements and isinstance(block.statements[-1], tree.Return):
        return False
    return _Flow().after(block, True)


def _enum_of(selector: tree.Expression) -> EnumType | None:
    inner: tree.Expression | None = selector
    while inner is not None and not isinstance(inner.type, EnumType):
        is_implied = isinstance(inner, tree.Convert) and inner.start == inner.operand.start
        inner = inner.operand if isinstance(inner, tree.Convert) and is_implied else None
    return inner.type if inner is not None and isinstance(inner.type, EnumType) else None


def missing_enumerators(switch: tree.Switch) -> list[str] | None:
    """The names without a label, in a switch on an enum that has no default. None for any other switch."""
    enum = _enum_of(switch.selector)
    if enum is None or any(case.value is None for case in switch.cases):
        return None
    handled = {case.value.leaves[0] for case in switch.cases if case.value}
    return [
        name for name, (each,) in enum.members.items() if isinstance(each, Enumerator) and each.value not in handled
    ]


def _truth(condition: tree.Expression | None) -> bool | None:
    if condition is None:
        return True
    leaves = evaluate(condition)
    return None if leaves is None else bool(leaves[0])


class _Flow:
    def __init__(self) -> None:
        self.jumps: set[str] = set()  # The live `break` and `continue` seen in the current loop or switch.
        self.live_cases: set[tree.Case] = set()

    def after(self, node: tree.Statement | None, is_live: bool) -> bool:
        """Whether the point after `node` can be reached, given whether the point before it can."""
        if isinstance(node, tree.Block):
            for statement in node.statements:
                is_live = self.after(statement, is_live)
        elif isinstance(node, tree.If):
            truth = _truth(node.condition)
            then = self.after(node.then, is_live and truth is not False)
            return self.after(node.otherwise, is_live and truth is not True) or then
        elif isinstance(node, tree.Loop):
            return self._after_loop(node, is_live)
        elif isinstance(node, tree.Switch):
            return self._after_switch(node, is_live)
        elif isinstance(node, tree.Case):
            return is_live or node in self.live_cases
        elif isinstance(node, tree.Jump) and node.keyword != "discard":
            if is_live:
                self.jumps.add(node.keyword)
            return False
        return is_live and not isinstance(node, tree.Return)

    def _after_loop(self, node: tree.Loop, is_live: bool) -> bool:
        outer, self.jumps = self.jumps, set()
        truth = _truth(node.condition)
        finishes = self.after(node.body, is_live and not (node.tests_first and truth is False))
        jumps, self.jumps = self.jumps, outer
        is_tested = finishes or "continue" in jumps or (is_live and node.tests_first)
        return "break" in jumps or (is_tested and truth is not True)

    def _after_switch(self, node: tree.Switch, is_live: bool) -> bool:
        known = evaluate(node.selector)
        targets = [case for case in node.cases if known is None or (case.value and case.value.leaves == known)]
        defaults = [case for case in node.cases if case.value is None]
        if is_live:
            self.live_cases.update(targets or defaults)
        is_covered = bool(defaults) or (missing_enumerators(node) == [] if known is None else bool(targets))
        outer, self.jumps = self.jumps, set()
        finishes = self.after(node.body, False)
        jumps, self.jumps = self.jumps, outer | (self.jumps - {"break"})
        return finishes or "break" in jumps or (is_live and not is_covered)
