"""What typed expressions and statements share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence


class Node:
    """`start` and `end` are offsets in the piece that the node was checked in."""

    __slots__ = ("start", "end")
    start: int
    end: int

    def children(self) -> Sequence[Node]:
        return ()


def walk(root: Node) -> Iterator[Node]:
    """Every node under `root`, itself included, parents first and in source order."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children()))


def present(*nodes: Node | None) -> list[Node]:
    return [node for node in nodes if node is not None]
