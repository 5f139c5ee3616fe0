"""Which branches of a file's conditionals a unit took, and what the macros were when it reached each."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from hlsl_ls.analysis.unit import Unit
from hlsl_ls.preprocess.branches import Branch
from hlsl_ls.preprocess.events import Definition, Inactive, Mention
from hlsl_ls.source.text import SourceFile

Definitions = Mapping[str, Definition]


def names_around(branches: Sequence[Branch]) -> set[str]:
    """The macros that are tested on the way into any of them."""
    return {name for branch in branches for outer in branch.path for each in outer.deciding for name in each.names}


def read_by(unit: Unit, file: SourceFile, branches: Sequence[Branch]) -> list[Branch]:
    """Those that are in the part of the file that the unit reads, taken or not."""
    if unit.files.get(file.path) is not file:
        return []
    regions = unit.options.regions if unit.file is file else None
    return [each for each in branches if regions is None or any(start <= each.start <= end for start, end in regions)]


def taken_by(unit: Unit, file: SourceFile, branches: Sequence[Branch]) -> Iterator[Branch]:
    skipped = {place.start for place in unit.inactive(file)}
    return (each for each in read_by(unit, file, branches) if all(outer.start not in skipped for outer in each.path))


class MacroHistory:
    """The definitions in force at each conditional of one file. In skipped text they are those at its start."""

    def __init__(self, unit: Unit, file: SourceFile) -> None:
        at: dict[int, Definitions] = {}
        current: dict[str, Definition] = {}
        is_shared = False
        for event in unit.events:
            if type(event) is Definition:
                if is_shared:
                    current, is_shared = dict(current), False
                if event.macro:
                    current[event.name] = event
                else:
                    current.pop(event.name, None)
            elif (type(event) is Mention or type(event) is Inactive) and event.location.file is file:
                at.setdefault(event.location.start, current)
                is_shared = True
        self._offsets = sorted(at)
        self._definitions = [at[offset] for offset in self._offsets]

    def at(self, branch: Branch) -> Definitions:
        index = bisect_right(self._offsets, branch.chain[0].start) - 1
        return self._definitions[max(index, 0)] if self._definitions else {}
