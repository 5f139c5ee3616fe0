"""Lays flags over each other to make options."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple

from hlsl_ls.options.flags import Flags, parse_flags
from hlsl_ls.options.options import Options
from hlsl_ls.options.stages import Stage
from hlsl_ls.project.layers import Layer

# In these the first item wins, so a stronger layer's go in front; in the others the last does.
_SEARCH_PATHS: Final = ("include_folders", "virtual_folders")
_LISTS: Final = ("defines", "forced_includes", "generated_includes", "warning_flags", "severities", "entry_hints")


class Merged(NamedTuple):
    options: Options
    # The layer that has the last word on each field that any layer sets.
    deciders: dict[str, Layer]


@lru_cache(maxsize=2048)
def flags_of(arguments: tuple[str, ...], folder: str) -> Flags:
    return parse_flags(arguments, folder)


def fields_of(layer: Layer) -> list[tuple[str, Any]]:
    flags = flags_of(layer.arguments, layer.folder)
    return [
        *((field, getattr(flags.options, field)) for field in Options._fields if field in flags.given),
        *layer.fields,
    ]


def merge(layers: Sequence[Layer]) -> Merged:
    """From the weakest layer to the strongest. A target with no entry name is left without one."""
    values: dict[str, Any] = {}
    deciders: dict[str, Layer] = {}
    for layer in layers:
        for field, value in fields_of(layer):
            if field == "stage" and values.get("stage", value) is not value:
                values.pop("entry", None)
                deciders.pop("entry", None)
            if field in _SEARCH_PATHS:
                value = value + values.get(field, ())
            elif field in _LISTS:
                value = values.get(field, ()) + value
            elif field == "switches":
                value = values.get(field, frozenset()) | value
            values[field], deciders[field] = value, layer
    if values.get("stage") is Stage.LIBRARY:
        values.pop("entry", None)
    return Merged(Options(**values), deciders)


def describe(layers: Sequence[Layer]) -> list[tuple[str, str]]:
    """Each flag in force with where it came from, the strongest layer first."""
    deciders = merge(layers).deciders
    described: dict[object, tuple[str, str]] = {}
    for layer in reversed(layers):
        fields = fields_of(layer)
        options = Options(**dict(fields))
        for field, value in fields:
            if field in (*_SEARCH_PATHS, *_LISTS, "switches") or deciders.get(field) is layer:
                for key, flag in _spellings(field, value, options):
                    described.setdefault((field, key), (flag, layer.origin_text))
    return list(described.values())


_SWITCH_OF_FIELD: Final = {
    "native_16_bit": ("", "-enable-16bit-types"),
    "row_major": ("-Zpc", "-Zpr"),
    "spirv": ("", "-spirv"),
    "all_resources_bound": ("", "-all-resources-bound"),
    "payload_qualifiers": ("-disable-payload-qualifiers", "-enable-payload-qualifiers"),
    "warnings_as_errors": ("", "-WX"),
}
_FORMAT_OF_FIELD: Final = {
    "entry": "-E {}",
    "vulkan_layout": "-fvk-use-{}-layout",
    "vulkan_environment": "-fspv-target-env={}",
    "compiler": "--compiler {}",
    "root_signature_macro": "-rootsig-define {}",
}
_FORMAT_OF_ITEM: Final = {
    "include_folders": "-I {}",
    "forced_includes": "-include {}",
    "warning_flags": "-W{}",
    "generated_includes": "may be missing: {}",
}


def _spellings(field: str, value: Any, options: Options) -> Iterator[tuple[object, str]]:
    """How to write a field's value, each part with a key under which a stronger layer would replace it."""
    if field == "stage":
        yield None, f"-T {options.profile}"
    elif field == "language_version":
        yield None, f"-HV {value if value <= Options().language_version else '202x'}"
    elif field == "stage_hint":
        yield None, f"likely stage: {value.value}"
    elif field in _SWITCH_OF_FIELD:
        yield from ((None, flag) for flag in [_SWITCH_OF_FIELD[field][value]] if flag)
    elif field in _FORMAT_OF_FIELD:
        yield None, _FORMAT_OF_FIELD[field].format(value)
    elif field in _FORMAT_OF_ITEM:
        yield from ((item, _FORMAT_OF_ITEM[field].format(item)) for item in value)
    elif field == "switches":
        yield from ((switch, switch) for switch in sorted(value))
    elif field == "defines":
        yield from ((name, f"-U {name}" if text is None else f"-D {name}={text}") for name, text in dict(value).items())
    elif field == "virtual_folders":
        yield from (
            (prefix.strip("/"), f"virtual folder: {prefix} = {os.path.normpath(path)}") for prefix, path in value
        )
    elif field == "entry_hints":
        yield from ((name, f"entry: {name} ({stage.value})") for name, stage in value)
    elif field == "severities":
        yield from ((code, f"severity: {code} = {severity}") for code, severity in value)
