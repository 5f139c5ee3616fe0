"""Flags in the file itself: `// hlsl-ls: -T ps_6_6`, and lit's RUN lines."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from typing import Final

from hlsl_ls.project.layers import Contribution, Layer, alternatives
from hlsl_ls.project.sources.commands import split_command
from hlsl_ls.source.places import Location
from hlsl_ls.source.text import SourceFile

_FLAGS: Final = re.compile(r"//[ \t]*hlsl-ls:[ \t]*([-/][^\r\n]*)")
_RUN: Final = re.compile(r"//[ \t]*RUN:((?:[^\r\n]*\\[ \t]*\r?\n[ \t]*//[ \t]*RUN:)*[^\r\n]*)")
_CONTINUATION: Final = re.compile(r"\\\s*//[ \t]*RUN:")
_COMPILER: Final = re.compile(r"%(?:dxc|clang_cc1|clang_dxc|dxc_target)\s(.*?)(?:\||&&|\s\d?>|$)")


def from_comments(file: SourceFile) -> Contribution:
    """Several such comments add up."""
    matches = _FLAGS.finditer(file.text) if "hlsl-ls:" in file.text else ()
    return Contribution([_layer(file, match, match[1]) for match in matches], is_whole_command=True)


def from_run_lines(file: SourceFile) -> Contribution:
    layers = []
    for match in _RUN.finditer(file.text) if "RUN:" in file.text else ():
        if command := _COMPILER.search(_CONTINUATION.sub(" ", match[1])):
            flags = command[1].replace("%S", ".").replace("%s", "")
            layers.append(replace(_layer(file, match, flags), has_known_flags=False))
    return alternatives(layers)


def _layer(file: SourceFile, match: re.Match[str], command: str) -> Layer:
    return Layer(Location(file, *match.span()), tuple(split_command(command)), os.path.dirname(file.path))
