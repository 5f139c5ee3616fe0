"""Runs one thread group, as far as its integers can be known, and notes what it does to shared memory.

Thread IDs and constants are known, so most indices into shared memory are too, for every thread. The accesses since the
last barrier are *pending*, and each new one is compared with them.

A known condition divides the active threads. An unknown one sends all of them down both arms. If it may differ between
threads, what happens there is no longer certain of any one thread. Loops run as many rounds as they really do, up to a
limit. One with an unknown condition is taken to run twice, and one without shared memory or barriers is skipped.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

from hlsl_ls.builtins.meanings import Effect, Family
from hlsl_ls.hazards.group.accesses import Access, Kind, Race, collide
from hlsl_ls.hazards.group.barriers import is_barrier, orders_shared_memory, syncs_group
from hlsl_ls.hazards.group.overruns import Overruns
from hlsl_ls.hazards.group.threads import Known, apply
from hlsl_ls.hazards.group.values import Contents, Values
from hlsl_ls.hazards.subject import Subject, is_own
from hlsl_ls.hazards.uniformity.analysis import UniformityAnalysis
from hlsl_ls.hazards.uniformity.spread import Reach
from hlsl_ls.sema.expressions.shapes import leaf_count
from hlsl_ls.sema.types import BOOL, INT64
from hlsl_ls.shader import ir
from hlsl_ls.shader.origins import unnamed
from hlsl_ls.shader.structs import slot_type, slots_of
from hlsl_ls.shader.types import as_struct

_MOST_ROUNDS: Final = 16
_ROUNDS_IF_UNKNOWN: Final = 2
# An operation counts one, and one more for this many threads where it is done for each.
_THREADS_IN_A_STEP: Final = 32
_STEPS: Final = 60_000
_MOST_PENDING: Final = 32
_MOST_LEAVES: Final = 16
_EQUALITIES: Final = (ir.BinaryOperator.EQUAL, ir.BinaryOperator.NOT_EQUAL)


class _OutOfSteps(Exception):
    pass


class _Region:
    """A loop, switch or scope, or the whole function. `left` and `skipped` are the threads that have jumped."""

    __slots__ = ("doubts", "guesses", "is_doubtful", "is_guessed", "left", "operation", "skipped")

    def __init__(self, operation: ir.Operation | None, guesses: int, doubts: int) -> None:
        self.operation = operation
        self.guesses = guesses
        self.doubts = doubts
        self.left: set[int] = set()
        self.skipped: set[int] = set()
        # Some jump out of it was under an unknown condition, and under one that differs between threads.
        self.is_guessed = False
        self.is_doubtful = False


class Simulation:
    """If it `knows_group`, it is the first of the dispatch. `crowded` has the writes of many values to one place."""

    def __init__(self, subject: Subject, uniformity: UniformityAnalysis, knows_group: bool) -> None:
        self.races: dict[tuple[ir.Operation, ir.Operation], Race] = {}
        self.crowded: dict[ir.Operation, Access] = {}
        self.overruns = Overruns()
        self._subject = subject
        self._uniformity = uniformity
        self._values = Values(subject, knows_group)
        self._pending: list[Access] = []
        self._barriers = 0
        # Whether a barrier has ordered shared memory since the last access to it.
        self._is_ordered = False
        self._has_forked = False
        # Whether some unknown test for equality may have picked one thread.
        self._may_single_out = False
        self._steps = _STEPS
        # How many unknown conditions are in force, and how many of those differ between threads.
        self._guesses = self._doubts = 0
        self._regions = [_Region(None, 0, 0)]
        self._together: dict[ir.Operation, bool] = {}
        self._matters: dict[ir.Loop, bool] = {}
        counts_on_waves = any(
            (call.intrinsic.convergent and not is_barrier(call) and not call.intrinsic.derivative)
            or call.intrinsic.family is Family.LANE_STATE
            or (is_barrier(call) and not syncs_group(call))
            for call in subject.calls
        )
        self._in_step = self._values.wave_size if counts_on_waves else 1
        # What was found until then is true all the same.
        with suppress(_OutOfSteps):
            self._run(subject.function.body)

    def keeps_together(self, operation: ir.Operation) -> bool:
        """Whether a branch or loop was seen to send all threads one way, or a barrier to get all of them, each time."""
        return self._together.get(operation, False)

    @property
    def _is_certain(self) -> bool:
        return not self._doubts and not any(region.is_doubtful for region in self._regions)

    def _spend(self, threads: int = 0) -> None:
        self._steps -= 1 + threads // _THREADS_IN_A_STEP
        if self._steps < 0:
            raise _OutOfSteps

    def _run(self, block: ir.Block) -> None:
        self._subject.poll()
        values = self._values
        for operation in block:
            if not values.active:
                return
            if isinstance(operation, ir.If):
                self._if(operation)
            elif isinstance(operation, ir.Loop | ir.Switch | ir.Scope):
                self._region(operation)
            elif isinstance(operation, ir.Break | ir.Continue | ir.Return):
                self._jump(operation)
            else:
                self._note(operation)
                values.run(operation)
                leaves = values.known.get(operation) if isinstance(operation, ir.Binary) else None
                self._spend(values.count if leaves and isinstance(leaves[0], list) else 0)

    # Shared memory

    def _note(self, operation: ir.Operation) -> None:
        if isinstance(operation, ir.IntrinsicCall) and is_barrier(operation):
            self._barrier(operation)
        elif isinstance(operation, ir.Binary) and operation.operator in _EQUALITIES and not self._may_single_out:
            leaves = [leaf for operand in operation.operands for leaf in self._values.of(operand) or (None,)]
            self._may_single_out = None in leaves and self._uniformity.of(operation).reach > Reach.GROUP
        for kind, pointer, picks in self._accesses_of(operation):
            self._access(operation, kind, pointer, picks)
        if self.overruns.found and self._publishes(operation):
            self.overruns.note_publishing(self._values.active)

    def _barrier(self, call: ir.IntrinsicCall) -> None:
        self._is_ordered |= orders_shared_memory(call)
        if not syncs_group(call):
            return
        if self._is_ordered:
            self._pending = []
            self._barriers += 1
        has_all = self._is_certain and len(self._values.active) == self._values.count
        self._together[call] = has_all and self._together.get(call, True)

    def _publishes(self, operation: ir.Operation) -> bool:
        if isinstance(operation, ir.Store | ir.Copy):
            root = self._subject.paths[operation.operands[0]].root
            return isinstance(root, ir.Parameter) or not (is_own(root) or any(self._accesses_of(operation)))
        if not isinstance(operation, ir.IntrinsicCall) or operation.intrinsic.effect is not Effect.WRITES:
            return False
        return not is_barrier(operation) and not any(self._accesses_of(operation))

    def _accesses_of(self, operation: ir.Operation) -> Iterator[tuple[Kind, ir.Value, Sequence[int] | None]]:
        found: list[tuple[Kind, ir.Value, Sequence[int] | None]] = []
        if isinstance(operation, ir.Load | ir.Store):
            found = [(Kind.READ if isinstance(operation, ir.Load) else Kind.WRITE, operation.pointer, operation.picks)]
        elif isinstance(operation, ir.Copy):
            found = [(Kind.READ, operation.source, None), (Kind.WRITE, operation.destination, None)]
        elif isinstance(operation, ir.IntrinsicCall) and operation.intrinsic.family is Family.ATOMIC:
            found = [(Kind.ATOMIC, operation.arguments[0], None)] if operation.arguments[0].is_pointer else []
        for each in found:
            root = self._subject.paths[each[1]].root
            if isinstance(root, ir.Global) and root.space is ir.Space.GROUPSHARED:
                yield each

    def _access(self, operation: ir.Operation, kind: Kind, pointer: ir.Value, picks: Sequence[int] | None) -> None:
        variable, threads = self._subject.paths[pointer].root, self._values.active
        assert isinstance(variable, ir.Global)
        self._is_ordered = False
        reach = self._uniformity.of(operation.value).reach if isinstance(operation, ir.Store) else None
        access = Access(
            operation,
            kind,
            variable,
            threads,
            self._offset(pointer, variable, kind),
            tuple(picks or range(min(leaf_count(pointer.type), _MOST_LEAVES))),
            self._is_certain,
            reach is not None and reach <= Reach.GROUP,
            self._in_step,
        )
        if isinstance(operation, ir.Store) and isinstance(access.offset, int) and self._is_crowded(operation, reach):
            self.crowded.setdefault(operation, access)
        for earlier in self._pending:
            if earlier.variable is variable and not (earlier.kind is kind is Kind.READ):
                self._spend(len(threads))
                if (earlier.operation, operation) not in self.races and collide(earlier, access):
                    self.races[earlier.operation, operation] = Race(earlier, access)
        alike = [each for each in self._pending if each.variable is variable and each.kind is kind]
        if len(alike) < _MOST_PENDING:
            self._pending = [*self._pending, access]

    def _is_crowded(self, store: ir.Store, reach: Reach | None) -> bool:
        """Whether several threads write different values, given that they all write to one place."""
        threads, paths = self._values.active, self._subject.paths
        if self._is_certain:
            known = self._values.of(store.value) or (None,)
            differs = (
                each is None or (isinstance(each, list) and len({each[t] for t in threads}) > 1) for each in known
            )
            return reach is Reach.NONE and len(threads) > 1 and any(differs)
        # Data decides which threads write. That may be meant to be one, but hardly for an update such as `count++`.
        value = unnamed(store.value)
        operands = map(unnamed, value.operands) if isinstance(value, ir.Binary | ir.IntrinsicCall) else ()
        is_update = any(isinstance(each, ir.Load) and paths.of(each) == paths.of(store) for each in operands)
        return is_update and len(threads) > self._in_step and not self._may_single_out

    def _offset(self, pointer: ir.Value, variable: ir.Global, kind: Kind) -> Known:
        """In leaves, from the start of the variable."""
        pointer = unnamed(pointer)
        if isinstance(pointer, ir.Member):
            before = slots_of(as_struct(pointer.base.type))[: pointer.slot]
            skipped = sum(leaf_count(slot_type(slot)) for slot in before)
            return apply(operator.add, INT64, self._offset(pointer.base, variable, kind), skipped)
        if not isinstance(pointer, ir.Element):
            return 0
        index = self._values.scalar(pointer.index)
        self._spend(self._values.count if isinstance(index, list) else 0)
        is_sure = not self._guesses and not any(region.is_guessed for region in self._regions)
        if isinstance(index, list) and is_sure:
            self.overruns.note_index(pointer, variable, kind, index, self._values.active, self._has_forked)
        base, stride = self._offset(pointer.base, variable, kind), leaf_count(pointer.type)
        return index if base == 0 and stride == 1 else apply(lambda at, i: at + i * stride, INT64, base, index)

    # Control flow

    def _divide(self, fork: ir.Operation, condition: ir.Value, known: Known) -> tuple[list[int], list[int]] | None:
        """The active threads for which it holds, and the rest. None if it is unknown."""
        active, parts, self._has_forked = self._values.active, None, True
        if isinstance(known, list):
            self._spend(len(active))
            parts = [thread for thread in active if known[thread]], [thread for thread in active if not known[thread]]
        elif known is not None:
            parts = (active, []) if known else ([], active)
        agree = not all(parts) if parts else self._uniformity.of(condition).reach <= Reach.GROUP
        self._together[fork] = agree and self._together.get(fork, True)
        return parts

    def _if(self, operation: ir.If) -> None:
        values, condition = self._values, operation.condition
        parts = self._divide(operation, condition, values.scalar(condition))
        if parts is None:
            self._either(operation.blocks, condition)
        else:
            ends = []
            for threads, arm in zip(parts, operation.blocks, strict=True):
                values.active = threads
                self._run(arm)
                ends += values.active
            values.active = sorted(ends)
        if operation.results:
            values.known[operation] = values.choice(operation.type, condition, *operation.results)

    def _either(self, arms: Sequence[ir.Block], chooser: ir.Value) -> None:
        """Runs each arm with all the active threads, since it is unknown which takes which."""
        values, is_doubtful = self._values, self._uniformity.of(chooser).reach > Reach.GROUP
        threads, variables, pending, first_write = values.active, values.variables, self._pending, len(values.written)
        self._guesses += 1
        self._doubts += is_doubtful
        ends: list[tuple[list[int], dict[ir.Value, Contents], list[Access]]] = []
        has_synced = False
        for arm in arms:
            barriers = self._barriers
            values.active, values.variables, self._pending = threads, variables.copy(), pending
            self._run(arm)
            if values.active:
                ends.append((values.active, values.variables, self._pending))
                has_synced |= self._barriers > barriers
        self._guesses -= 1
        self._doubts -= is_doubtful
        values.active = sorted({thread for end in ends for thread in end[0]})
        if not ends:
            return
        values.variables = ends[0][1]
        for root in set(values.written[first_write:]) if len(ends) > 1 else ():
            first, *others = (end[1].get(root, {}) for end in ends)
            same = {
                steps: leaves for steps, leaves in first.items() if all(each.get(steps) == leaves for each in others)
            }
            values.variables[root] = {(): None} | same
        # A barrier in any arm counts, since a later test of the same condition would hide the other arm.
        still = dict.fromkeys(access for end in ends for access in end[2])
        self._pending = [access for access in still if not (has_synced and access in pending)]

    def _region(self, operation: ir.Loop | ir.Switch | ir.Scope) -> None:
        values, region = self._values, _Region(operation, self._guesses, self._doubts)
        first_write = len(values.written)
        self._regions.append(region)
        if isinstance(operation, ir.Loop):
            self._loop(operation, region)
        elif isinstance(operation, ir.Switch):
            self._switch(operation)
        else:
            self._run(operation.body)
        self._regions.pop()
        values.active = sorted(region.left.union(values.active))
        for root in set(values.written[first_write:]) if region.is_guessed else ():
            values.forget(root)

    def _loop(self, loop: ir.Loop, region: _Region) -> None:
        values, rounds_left = self._values, _MOST_ROUNDS if self._touches_group(loop) else 0
        is_first = loop.form is ir.LoopForm.DO
        while values.active and rounds_left:
            if not is_first:
                self._test(loop, region)
            self._run(loop.body)
            values.active, region.skipped = sorted(region.skipped.union(values.active)), set()
            self._run(loop.step)
            is_first, rounds_left = False, rounds_left - 1
            if region.is_guessed:
                rounds_left = min(rounds_left, _ROUNDS_IF_UNKNOWN - (_MOST_ROUNDS - rounds_left))
                rounds_left = max(rounds_left, 0)
        if values.active:
            # The rounds that were not run may have written anything that the loop can.
            for inner in ir.walk([loop]):
                if self.overruns.found and self._publishes(inner):
                    self.overruns.note_publishing(values.active)
                for operand in inner.operands[:1] if isinstance(inner, ir.Store | ir.Copy) else ():
                    values.forget(self._subject.paths[operand].root)
                if isinstance(inner, ir.Break | ir.Return) and getattr(inner, "target", None) is not loop:
                    self._leave_outer(inner)

    def _leave_outer(self, jump: ir.Break | ir.Return) -> None:
        """For a jump that was not run, and that may take any of the threads."""
        target = jump.target if isinstance(jump, ir.Break) else None
        for region in self._regions:
            if region.operation is target:
                region.is_guessed = region.is_doubtful = True

    def _test(self, loop: ir.Loop, region: _Region) -> None:
        self._run(loop.test)
        if loop.condition is None:
            return
        parts = self._divide(loop, loop.condition, self._values.scalar(loop.condition))
        if parts is None:
            region.is_guessed = True
            region.is_doubtful |= self._uniformity.of(loop.condition).reach > Reach.GROUP
        else:
            self._values.active = parts[0]
            region.left.update(parts[1])

    def _touches_group(self, loop: ir.Loop) -> bool:
        if loop not in self._matters:
            self._matters[loop] = any(
                (isinstance(each, ir.IntrinsicCall) and is_barrier(each)) or any(self._accesses_of(each))
                for each in ir.walk([loop])
            )
        return self._matters[loop]

    def _switch(self, switch: ir.Switch) -> None:
        values, cases = self._values, switch.cases
        selector, listed = values.scalar(switch.selector), {value for case in cases for value in case.values}
        if selector is None:
            self._divide(switch, switch.selector, None)
            arms = [[each for later in cases[number:] for each in later.body] for number in range(len(cases))]
            self._either(arms if any(case.is_default for case in cases) else [*arms, []], switch.selector)
            return
        waiting = values.active
        falling: list[int] = []
        for case in cases:
            values.active = waiting
            taken = apply(
                lambda x, case=case: x in case.values or (case.is_default and x not in listed), BOOL, selector
            )
            entering, waiting = self._divide(switch, switch.selector, taken) or ([], waiting)
            values.active = sorted([*entering, *falling])
            self._run(case.body)
            falling = values.active
        values.active = sorted([*waiting, *falling])

    def _jump(self, jump: ir.Break | ir.Continue | ir.Return) -> None:
        target = None if isinstance(jump, ir.Return) else jump.target
        for region in reversed(self._regions):
            if region.operation is target:
                break
        inner = self._regions[self._regions.index(region) + 1 :]
        region.is_guessed |= self._guesses > region.guesses or any(each.is_guessed for each in inner)
        region.is_doubtful |= self._doubts > region.doubts or any(each.is_doubtful for each in inner)
        (region.skipped if isinstance(jump, ir.Continue) else region.left).update(self._values.active)
        self._values.active = []
