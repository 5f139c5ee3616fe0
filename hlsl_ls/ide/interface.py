"""Where a parameter, result or field stands in the pipeline, and so which semantics fit it."""

from __future__ import annotations

from collections.abc import Iterator

from hlsl_ls.builtins.semantics import Point
from hlsl_ls.ide.snapshot import Snapshot
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.sema.entries.inference import implied_stage
from hlsl_ls.sema.entries.model import Element, Entry
from hlsl_ls.sema.symbols import Function, Parameter, Symbol


def elements_of(entry: Entry) -> Iterator[Element]:
    for signature in filter(None, (entry.signature, entry.patch_constant)):
        yield from signature.elements


def points_of(snapshot: Snapshot, symbol: Symbol, function: Function | None) -> list[Point]:
    """Every signature point that it may be at. `function` is the one that a parameter or result belongs to."""
    # A guess may rest on the very semantic that is being typed.
    entries = [entry for entry in snapshot.entries if not entry.guessed or entry.function is not function]
    points = [
        element.point
        for entry in entries
        for element in elements_of(entry)
        if symbol is (element.parameter or entry.function) or any(step is symbol for step in element.path)
    ]
    if points:
        return list(dict.fromkeys(points))
    if function is None:
        return list(Point)
    stage = implied_stage(function) or next((entry.stage for entry in entries if entry.function is function), None)
    stage = stage or _stage_of_file(snapshot.options, function)
    is_in, is_out = (symbol.is_in, symbol.is_out) if isinstance(symbol, Parameter) else (False, True)
    return [point for point in Point if stage in (None, point.stage) and (is_out if point.is_output else is_in)]


def _stage_of_file(options: Options, function: Function) -> Stage | None:
    """Beside the entry point that the flags name, a file may hold those of other stages."""
    stage = options.stage or options.stage_hint
    return stage if stage is not Stage.LIBRARY and options.entry in (None, function.name) else None
