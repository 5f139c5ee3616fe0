"""Lays flags over each other to make options."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

from hlsl_ls.diagnostics.rule import Report
from hlsl_ls.options.options import LEGACY_COMPILERS, Options
from hlsl_ls.options.refusals import refusals
from hlsl_ls.options.stages import Stage
from hlsl_ls.options.warning_groups import grouped_names
from hlsl_ls.project.layers import Layer
from hlsl_ls.project.reading import mistake
from hlsl_ls.source.places import Location

# In these the first item wins, so a stronger layer's go in front; in the others the last does.
_SEARCH_PATHS: Final = ("include_folders", "virtual_folders", "include_stand_ins", "include_remedies")
_LISTS: Final = frozenset(field for field, default in Options._field_defaults.items() if default == ())
CUMULATIVE_FIELDS: Final = _LISTS | {"switches"}


class Merged(NamedTuple):
    options: Options
    # The layer that has the last word on each field that any layer sets.
    deciders: dict[str, Layer]


def merge(layers: Sequence[Layer]) -> Merged:
    """From the weakest layer to the strongest. A target with no entry name is left without one."""
    values: dict[str, Any] = {}
    deciders: dict[str, Layer] = {}
    for layer in layers:
        for field, value in layer.all_fields:
            if field == "stage" and values.get("stage", value) is not value:
                values.pop("entry", None)
                deciders.pop("entry", None)
            # A stronger layer that asks for model 6 cannot mean a compiler that lacks it.
            if field == "target" and value and not value.is_legacy and values.get("compiler") in LEGACY_COMPILERS:
                del values["compiler"], deciders["compiler"]
            if field in _SEARCH_PATHS:
                value = value + values.get(field, ())
            elif field in _LISTS:
                value = values.get(field, ()) + value
            elif field == "switches":
                value = values.get(field, frozenset()) | value
            values[field], deciders[field] = value, layer
    if values.get("stage") is Stage.LIBRARY:
        values.pop("entry", None)
    if "-Gec" in values.get("switches", ()):
        values.setdefault("language_version", 2016)  # DXC refuses -Gec with its usual default.
    return Merged(Options(**values).settled(), deciders)


def flag_problems(layers: Sequence[Layer], fallback: Location) -> list[Report]:
    """The mistakes in some layers' flags, each where its layer was written, or else at `fallback`."""
    found: list[tuple[Layer, str]] = []
    for layer in (layer for layer in layers if layer.arguments):
        flags = layer.flags
        found += [(layer, text) for text in flags.problems + (flags.unknown if layer.has_known_flags else [])]
        found += [(layer, text) for flag in flags.options.warning_flags for text in _slips_in_warning(flag)]
    for text in refusals(merge(layers).options):
        # The layer that completes the pair is to blame.
        blamed = (layer for count, layer in enumerate(layers, 1) if text in refusals(merge(layers[:count]).options))
        found.append((next(blamed), text))
    return [
        mistake(fallback, f"{layer.origin}: {text}") if isinstance(layer.origin, str) else mistake(layer.origin, text)
        for layer, text in found
    ]


def _slips_in_warning(flag: str) -> Iterator[str]:
    """DXC knows hundreds of warnings that HLSL never has, so only a slip of one that it can have is reported."""
    from hlsl_ls.diagnostics.catalog import all_rules  # Few command lines name a warning.
    from hlsl_ls.sema.declarations.spelling import closest, is_slip

    known = grouped_names() | {rule.flag for rule in all_rules().values() if rule.flag}
    name = flag.rpartition("=")[2].removeprefix("no-")
    meant = None if name in known else closest(name, sorted(known))
    if meant and is_slip(name, meant):
        yield f"'-W{flag}' is no warning of DXC; did you mean '-W{flag.removesuffix(name)}{meant}'?"
