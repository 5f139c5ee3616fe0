"""Indices past the end of an array in shared memory, and whether the threads that use them go on to show a result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hlsl_ls.hazards.group.accesses import Kind
from hlsl_ls.hazards.group.threads import DispatchId
from hlsl_ls.sema.types import ArrayType
from hlsl_ls.shader import ir


class Overrun(NamedTuple):
    """Of the `threads` that index past the end, `thread` has `reached` furthest."""

    element: ir.Element
    variable: ir.Global
    kind: Kind
    threads: frozenset[int]
    thread: int
    reached: int
    is_in_second_group: bool = False


class Overruns:
    def __init__(self) -> None:
        self.found: dict[ir.Element, Overrun] = {}
        # Those after which one of the threads at fault writes to a resource or an output.
        self.published: set[ir.Element] = set()

    def note_index(
        self,
        element: ir.Element,
        variable: ir.Global,
        kind: Kind,
        index: list[int],
        active: list[int],
        is_guarded: bool,
    ) -> None:
        """`index` has a value for each thread. Unless it `is_guarded` by a branch, the next group gets here too."""
        array = element.base.type
        if element in self.found or not isinstance(array, ArrayType) or not array.length:
            return
        thread = max(active, key=index.__getitem__)
        if index[thread] >= array.length:
            threads = frozenset(each for each in active if index[each] >= array.length)
            self.found[element] = Overrun(element, variable, kind, threads, thread, index[thread])
        elif isinstance(index, DispatchId) and not is_guarded and (next_index := 2 * index[thread] + 1) >= array.length:
            self.found[element] = Overrun(element, variable, kind, frozenset([thread]), thread, next_index, True)

    def note_publishing(self, threads: Sequence[int]) -> None:
        self.published.update(element for element, each in self.found.items() if not each.threads.isdisjoint(threads))
