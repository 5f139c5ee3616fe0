"""A cache of bounded size."""

from __future__ import annotations

from typing import Generic, TypeVar

Key = TypeVar("Key")
Item = TypeVar("Item")


class Cache(Generic[Key, Item]):
    """Two generations: when the young one weighs more than `capacity`, what was not used meanwhile is dropped."""

    __slots__ = ("_capacity", "_old", "_weight", "_young")

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._weight = 0
        self._young: dict[Key, tuple[Item, int]] = {}
        self._old: dict[Key, tuple[Item, int]] = {}

    def get(self, key: Key) -> Item | None:
        found = self._young.get(key)
        if found is None:
            found = self._old.pop(key, None)
            if found is None:
                return None
            self.put(key, *found)
        return found[0]

    def discard(self, key: Key) -> None:
        self._old.pop(key, None)
        if found := self._young.pop(key, None):
            self._weight -= found[1]

    def put(self, key: Key, item: Item, weight: int = 1) -> Item:
        if self._weight > self._capacity:
            self._old, self._young, self._weight = self._young, {}, 0
        self._young[key] = (item, weight)
        self._weight += weight
        return item
