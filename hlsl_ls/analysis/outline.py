"""The items of a whole unit. Those of unchanged text are the very objects of the last time."""

from __future__ import annotations

import re
from itertools import accumulate

from hlsl_ls.analysis.cutter import Item, cut
from hlsl_ls.preprocess.chunks import Chunk
from hlsl_ls.preprocess.events import Definition, Event, Mention, Pragma, Segment
from hlsl_ls.preprocess.scanner import without_strings

_NAMESPACE = re.compile(r"\bnamespace\b[\w\s:]*\{")
_PACK_MATRIX = re.compile(r"pack_matrix\s*\(\s*(row|column)_major\s*\)", re.IGNORECASE)
_ABOUT_MACROS = frozenset({Definition, Mention})
# A group that keeps failing to end is tried less and less often, lest cutting take quadratic time.
_FREE_ATTEMPTS = 8
_GROUPS_KEPT = 32


class Group:
    """Consecutive chunks that hold whole declarations. Its raw text is theirs, each followed by a line end."""

    __slots__ = ("items", "starts")

    def __init__(self, chunks: list[Chunk], items: list[Item]) -> None:
        self.items = items
        self.starts = [0, *accumulate(len(chunk.text) + 1 for chunk in chunks)]


class _ChunkShape:
    __slots__ = ("depth", "groups", "may_end")

    def __init__(self, text: str) -> None:
        code = without_strings(text)
        self.depth = code.count("{") - code.count("}")
        if "namespace" in code:
            self.depth -= len(_NAMESPACE.findall(code))
        self.may_end = code.rstrip()[-1:] in ";{}"
        # What came of ending a group here, by the chunks before it. A text such as `}` ends many.
        self.groups: dict[tuple[Chunk, ...], Group | None] = {}

    def group(self, chunks: list[Chunk]) -> Group | None:
        earlier = tuple(chunks[:-1])
        if earlier not in self.groups:
            if len(self.groups) > _GROUPS_KEPT:
                self.groups.clear()
            self.groups[earlier] = _group(chunks, is_last=False)
        return self.groups[earlier]


def _group(chunks: list[Chunk], is_last: bool) -> Group | None:
    items = cut("".join(f"{chunk.text}\n" for chunk in chunks), is_last)
    return None if items is None else Group(chunks, items)


class Outline:
    """`anchors[i]` is the group of `items[i]` and the index of its first segment."""

    __slots__ = ("anchors", "first_items", "items", "orientations", "remarks", "segment_events", "segments")

    def __init__(self, events: list[Event]) -> None:
        self.items: list[Item] = []
        self.anchors: list[tuple[Group, int]] = []
        self.segments: list[Segment] = []
        # For each segment: its index in the events, and the index of the first item of its group.
        self.segment_events: list[int] = []
        self.first_items: list[int] = []
        # By item: from there on, matrices are row-major, or not.
        self.orientations: dict[int, bool] = {}
        # The few events that are neither text nor about macros, with their indices.
        self.remarks: list[tuple[int, Event]] = []
        pending: list[Chunk] = []
        depth = attempts = 0
        for index, event in enumerate(events):
            if type(event) is Segment:
                chunk = event.chunk
                shape = chunk.outline
                if not isinstance(shape, _ChunkShape):
                    shape = chunk.outline = _ChunkShape(chunk.text)
                self.segments.append(event)
                self.segment_events.append(index)
                self.first_items.append(len(self.items))
                depth += shape.depth
                pending.append(chunk)
                if depth <= 0 and shape.may_end:
                    attempts += 1
                    is_due = attempts <= _FREE_ATTEMPTS or attempts.bit_count() == 1
                    if is_due and (group := shape.group(pending)):
                        self._add(group, len(pending))
                        pending, depth, attempts = [], 0, 0
            elif type(event) not in _ABOUT_MACROS:
                self.remarks.append((index, event))
                if type(event) is Pragma and (match := _PACK_MATRIX.match(event.text)):
                    self.orientations[len(self.items) + bool(pending)] = match[1].lower() == "row"
        if pending and (group := _group(pending, is_last=True)):
            self._add(group, len(pending))

    def _add(self, group: Group, segment_count: int) -> None:
        self.items += group.items
        self.anchors += [(group, len(self.segments) - segment_count)] * len(group.items)
