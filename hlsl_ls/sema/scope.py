"""Scopes: the nested regions in which names are declared."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hlsl_ls.sema.symbols import Symbol
    from hlsl_ls.sema.types import StructType


class Scope:
    """A block, a parameter list, a template's parameters, or the inside of the struct `owner`.

    The outermost scope has no `parent` and no symbols: it stands for `namespace` and those around it, whose names
    are in the Environment. `start` and `end` are offsets in the piece.
    """

    __slots__ = ("end", "namespace", "owner", "parent", "start", "symbols")

    def __init__(self, namespace: tuple[str, ...], parent: Scope | None = None, start: int = 0, end: int = 0) -> None:
        self.namespace = namespace
        self.parent = parent
        self.start = start
        self.end = end
        self.owner: StructType | None = None
        self.symbols: dict[str, list[Symbol]] = {}

    def nested(self, start: int = 0, end: int = 0) -> Scope:
        return Scope(self.namespace, self, start, end)

    def inside(self, owner: StructType, start: int = 0, end: int = 0) -> Scope:
        scope = Scope(owner.symbol.namespace, self, start, end)
        scope.owner = owner
        scope.symbols = owner.members
        return scope

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent
