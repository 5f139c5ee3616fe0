"""Which branches decide whether a block runs, and whether DXC might prove that it never does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Final

from hlsl_ls.ir.values import Block, Constant, Function, Instruction, Value

_LOGIC: Final = ("icmp", "fcmp", "and", "or", "xor", "zext")


def controllers_of(function: Function) -> dict[Block, list[Block]]:
    """For each block, those whose branch decides whether it runs."""
    blocks = function.blocks
    bits = {block: 1 << number for number, block in enumerate(blocks)}
    unavoidable = dict.fromkeys(blocks, -1)
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            after = -1 if block.successors else 0
            for successor in block.successors:
                after &= unavoidable[successor]
            changed |= unavoidable[block] != after | bits[block]
            unavoidable[block] = after | bits[block]
    controllers = defaultdict(list)
    for block in blocks:
        decided = 0
        for successor in block.successors:
            decided |= unavoidable[successor]
        decided &= ~(unavoidable[block] & ~bits[block]) & ((1 << len(blocks)) - 1)
        while decided and len(block.successors) > 1:
            lowest = decided & -decided
            controllers[blocks[lowest.bit_length() - 1]].append(block)
            decided ^= lowest
    return controllers


def _subjects(test: Instruction) -> set[Value]:
    """The values that a branch or a select asks about."""
    subjects: set[Value] = set()
    pending = test.operands[:1]
    while pending:
        value = pending.pop()
        if value not in subjects and not isinstance(value, Constant):
            subjects.add(value)
            if isinstance(value, Instruction) and value.op.startswith(_LOGIC):
                pending += value.operands
    return subjects


class Guards:
    """DXC drops code that one test rules out once another has passed, and we do not.

    So what lies behind two tests of one value is never held against a shader.
    """

    def __init__(self, function: Function) -> None:
        self._function = function

    @cached_property
    def _controllers(self) -> dict[Block, list[Block]]:
        return controllers_of(self._function)

    @cached_property
    def _blocks(self) -> dict[Instruction, Block]:
        return {instruction: block for block in self._function.blocks for instruction in block.instructions}

    def of(self, *instructions: Instruction) -> set[Instruction]:
        """The branches that decide whether these run."""
        found: set[Block] = set()
        pending = [self._blocks[instruction] for instruction in instructions]
        while pending:
            new = set(self._controllers.get(pending.pop(), ())) - found
            found |= new
            pending += new
        return {block.instructions[-1] for block in found}

    def may_be_dead(self, instruction: Instruction, merges: Iterable[Instruction] = ()) -> bool:
        """Or, of the phis and selects that feed it, whether some way through them may be."""
        guards, asked = self.of(instruction), set[Value]()
        for subjects in map(_subjects, guards):
            if asked & subjects:
                return True
            asked |= subjects
        for merge in merges:
            ways_in = [block.instructions[-1] for block in merge.extra] if merge.op == "phi" else []
            tests = {*ways_in, *self.of(*ways_in)} if ways_in else {merge}
            if any(asked & _subjects(test) for test in tests - guards):
                return True
        return False
