"""The HLSL inside a file of another language, for the features that read the text as it was typed."""

from __future__ import annotations

from hlsl_ls.ide.edits import Edit, apply_edits
from hlsl_ls.ide.lexing import blanked
from hlsl_ls.project.engines import shaderlab
from hlsl_ls.source.text import SourceFile


def embedded_blocks(file: SourceFile) -> list[tuple[int, int]] | None:
    """In order. None if the whole file is HLSL."""
    programs = shaderlab.programs(file, False, lambda *_: None)
    if programs[0].regions is None:
        return None
    return sorted({region for program in programs for region in program.regions or ()})


def hlsl_text(file: SourceFile) -> str:
    """The text with all else blanked, so that offsets keep their meaning."""
    blocks = embedded_blocks(file)
    if blocks is None:
        return file.text
    return apply_edits(blanked(file.text), (Edit(start, end, file.text[start:end]) for start, end in blocks))


def host_text(file: SourceFile) -> str:
    """The opposite of `hlsl_text`, but empty if the whole file is HLSL."""
    blocks = embedded_blocks(file)
    if blocks is None:
        return ""
    return apply_edits(file.text, (Edit(start, end, blanked(file.text[start:end])) for start, end in blocks))
