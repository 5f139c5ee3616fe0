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


class Group:
    """Consecutive chunks that hold whole declarations. Its raw text is theirs, each followed by a line end."""

    __slots__ = ("earlier", "items", "starts")

    def __init__(self, chunks: list[Chunk], items: list[Item]) -> None:
        # The last chunk holds the group, so it is left out here: that would be a cycle.
        self.earlier = chunks[:-1]
        self.items = items
        self.starts = [0, *accumulate(len(chunk.text) + 1 for chunk in chunks)]


class _ChunkShape:
    __slots__ = ("depth", "group", "may_end")

    def __init__(self, text: str) -> None:
        code = without_strings(text)
        self.depth = code.count("{") - code.count("}")
        if "namespace" in code:
            self.depth -= len(_NAMESPACE.findall(code))
        self.may_end = code.rstrip()[-1:] in ";{}"
        # The group that it last ended.
        self.group: Group | None = None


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
                group = shape.group if shape.group and shape.group.earlier == pending else None
                pending.append(chunk)
                if group is None and depth <= 0 and shape.may_end:
                    attempts += 1
                    if attempts <= _FREE_ATTEMPTS or attempts.bit_count() == 1:
                        group = shape.group = _group(pending, is_last=False)
                if group is not None:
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
