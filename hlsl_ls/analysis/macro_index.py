"""Where macros are defined and used, for the editor."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hlsl_ls.preprocess.events import Definition, Event, Mention, Segment
from hlsl_ls.preprocess.macros import Macro
from hlsl_ls.source.places import Location
from hlsl_ls.source.text import SourceFile


class MacroUse(NamedTuple):
    """A macro's name: in text, in a directive, or in a definition, its own included.

    `whole` takes in the arguments, and `expansion` is the final text, where this is an outermost use in text.
    """

    name: Location
    macro: Macro
    definition: Location
    whole: Location | None = None
    expansion: str | None = None


class MacroIndex:
    def __init__(self, events: list[Event]) -> None:
        self._events = events
        self._definitions: dict[str, list[tuple[int, Definition]]] = {}
        self._by_file: dict[SourceFile, list[int]] = {}
        for index, event in enumerate(events):
            if type(event) is Definition:
                self._definitions.setdefault(event.name, []).append((index, event))

    def _events_of(self, file: SourceFile) -> list[int]:
        """Its text, definitions and mentions."""
        if file not in self._by_file:
            self._by_file[file] = [
                index
                for index, event in enumerate(self._events)
                if (type(event) is Segment and event.file is file)
                or ((type(event) is Definition or type(event) is Mention) and event.location.file is file)
            ]
        return self._by_file[file]

    def definition_before(self, name: str, event_index: int) -> Definition | None:
        """The `#define` in force there."""
        history = self._definitions.get(name, [])
        position = bisect_left(history, event_index, key=lambda pair: pair[0])
        return history[position - 1][1] if position and history[position - 1][1].macro else None

    def location_of(self, macro: Macro, event_index: int) -> Location | None:
        """Of its name in its definition, which is where `macro.definition` starts."""
        history = reversed(self._definitions.get(macro.name, []))
        return next((event.location for index, event in history if event.macro is macro and index < event_index), None)

    def _extent(self, index: int) -> tuple[int, int]:
        event = self._events[index]
        if isinstance(event, Segment):
            return event.start, event.end
        assert isinstance(event, Definition | Mention)
        length = len(event.macro.definition if isinstance(event, Definition) and event.macro else event.name)
        return event.location.start, event.location.start + length

    def _events_at(self, file: SourceFile, offset: int) -> list[int]:
        extents = ((index, self._extent(index)) for index in self._events_of(file))
        return [index for index, (start, end) in extents if start <= offset <= end]

    def active_offsets(self, file: SourceFile) -> list[int]:
        """A sorted offset for each run of text and each macro directive that was read."""
        return sorted(self._extent(index)[0] for index in self._events_of(file))

    def enclosing_definition(self, file: SourceFile, offset: int) -> Definition | None:
        events = (self._events[index] for index in self._events_at(file, offset))
        return next((event for event in events if isinstance(event, Definition) and event.macro), None)

    def defined_at(self, file: SourceFile, offset: int, wanted: Callable[[str], object] = bool) -> list[Definition]:
        indices = self._events_of(file) or [len(self._events)]
        earlier = [index + 1 for index in indices if index < len(self._events) and self._extent(index)[0] < offset]
        index = earlier[-1] if earlier else indices[0]
        return [found for name in filter(wanted, self._definitions) if (found := self.definition_before(name, index))]

    def uses(self, file: SourceFile) -> list[MacroUse]:
        return list(dict.fromkeys(use for index in self._events_of(file) for use in self._uses_in(index)))

    def use_at(self, file: SourceFile, offset: int) -> MacroUse | None:
        uses = (use for index in self._events_at(file, offset) for use in self._uses_in(index))
        return next((use for use in uses if use.name.start <= offset <= use.name.end), None)

    def _uses_in(self, index: int) -> Iterator[MacroUse]:
        event = self._events[index]
        if isinstance(event, Segment):
            yield from self._uses_in_text(event, index)
        elif isinstance(event, Mention):
            if (found := self.definition_before(event.name, index)) and found.macro:
                yield MacroUse(event.location, found.macro, found.location)
        elif isinstance(event, Definition) and event.macro:
            yield MacroUse(event.location, event.macro, event.location)
            yield from self._uses_in_definition(event.macro, event.location, index)

    def _uses_in_text(self, segment: Segment, index: int) -> Iterator[MacroUse]:
        file, base = segment.file, segment.start
        for expansion in segment.chunk.expansions:
            for token, macro in expansion.uses:
                if token.macro is None and token.offset >= 0 and (definition := self.location_of(macro, index)):
                    start = base + expansion.source_start + token.offset
                    name = Location(file, start, start + len(token.text))
                    use = MacroUse(name, macro, definition)
                    if token.offset == 0:
                        whole = Location(file, name.start, base + expansion.source_end)
                        use = use._replace(whole=whole, expansion=segment.chunk.text[expansion.start : expansion.end])
                    yield use

    def _uses_in_definition(self, macro: Macro, location: Location, index: int) -> Iterator[MacroUse]:
        for token in macro.body:
            if token.text in self._definitions and token.text not in (macro.name, *(macro.parameters or ())):
                # A definition may name a macro that comes later.
                later = (event for _, event in self._definitions[token.text] if event.macro)
                if (found := self.definition_before(token.text, index) or next(later, None)) and found.macro:
                    start = location.start + token.offset
                    yield MacroUse(Location(location.file, start, start + len(token.text)), found.macro, found.location)
