"""Spells the flags in force, for people."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import Any

from hlsl_ls.options.flag_values import flags_of_field
from hlsl_ls.options.options import Options
from hlsl_ls.project.layers import Layer
from hlsl_ls.project.merging import CUMULATIVE_FIELDS, merge


def describe(layers: Sequence[Layer]) -> list[tuple[str, str]]:
    """Each flag in force with where it came from, the strongest layer first."""
    deciders = merge(layers).deciders
    described: dict[object, tuple[str, str]] = {}
    for layer in reversed(layers):
        fields = layer.all_fields
        last = dict(fields)
        for field, value in fields:
            if field in CUMULATIVE_FIELDS or (deciders.get(field) is layer and value is last[field]):
                for key, flag in _spellings(field, value, last):
                    described.setdefault((field, key), (flag, layer.origin_text))
    return list(described.values())


def compiler_reason(layers: Sequence[Layer]) -> str:
    """Why these layers give the compiler that they give."""
    options, deciders = merge(layers)
    if "compiler" in deciders:
        layer = deciders["compiler"]
        return layer.origin if isinstance(layer.origin, str) else f"asked for by {layer.origin_text}"
    if options.target and options.target.is_legacy and options.spirv:
        return f"only DXC has -spirv, from {deciders['spirv'].origin_text}"
    if options.target:
        return f"the profile is {options.target.text}, from {deciders['target'].origin_text}"
    return "the default"


def _spellings(field: str, value: Any, given: dict[str, Any]) -> Iterator[tuple[object, str]]:
    """How to write a field's value, each part with a key under which a stronger layer would replace it."""
    if field == "target" and value:
        yield None, f"-T {value.text}"
    elif field == "stage" and value and not given.get("target"):
        yield None, f"-T {Options(**given).profile}" if "shader_model" in given else f"stage: {value.value}"
    elif field == "stage_hint":
        yield None, f"likely stage: {value.value}"
    elif field == "va_opt" and value:
        yield None, "__VA_OPT__ works"
    elif field == "generated_includes":
        yield from ((glob, f"may be missing: {glob}") for glob in value)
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
    else:
        yield from ((flag, flag) for flag in flags_of_field(field, value))
