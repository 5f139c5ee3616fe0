"""Finds the runs of an HLSL compiler in a build's command."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from hlsl_ls.options.flags import parse_flags
from hlsl_ls.project.kinds import is_hlsl
from hlsl_ls.project.sources.commands import program_name, simple_commands, with_response_files
from hlsl_ls.source.paths import joined

_DXC: Final = re.compile(r"dxc([-_.].*)?")
_FXC: Final = re.compile(r"e?fxc2?")
_CLANG: Final = re.compile(r"clang(-dxc)?(-[\d.]+)?")
# These compile HLSL too, but of their flags only -D and -I mean what DXC's do.
_OTHER_COMPILERS: Final = ("glslc", "glslang", "glslangvalidator", "slangc")
_USES_BINARIES: Final = frozenset({"-dumpbin", "/dumpbin", "-link", "/link"})
_WRITES_PRODUCT: Final = ("-Fo", "/Fo", "-Fh", "/Fh")
_TARGET: Final = re.compile(r"(?<!\S)(?:[-/]T ?[a-z]+_\d_\w+|--?(?:triple|target)[ =](?:dxil|spirv))")


class Invocation(NamedTuple):
    file: str
    # In DXC's spelling, or behind `--compiler fxc` in FXC's. Relative paths start at `folder`.
    flags: tuple[str, ...]
    folder: str

    @property
    def product(self) -> str | None:
        """The object file or C header that it writes."""
        for flag, following in zip(self.flags, (*self.flags[1:], ""), strict=True):
            if flag.startswith(_WRITES_PRODUCT) and (name := flag[len("-Fo") :] or following):
                return joined(self.folder, name)
        return None


def invocations(command: str | Sequence[str], folder: str, file: str) -> Iterator[Invocation]:
    """`file` is the input that the build names for the whole command, as written."""
    path = joined(folder, file)
    for words in simple_commands(command):
        if words[0].lower() == "cd":
            # A database that was made on another machine names folders that are not here.
            entered = joined(folder, words[-1])
            folder = entered if os.path.isdir(entered) else folder
        elif (flags := _compiler_flags(with_response_files(words, folder), path)) is not None:
            others = tuple(word for word in flags if word != file and joined(folder, word) != path)
            if len(others) < len(flags):
                yield Invocation(path, others, folder)
            else:
                # Ninja names only the first input of a step, which may compile several shaders.
                inputs = filter(is_hlsl, parse_flags(others, folder).inputs)
                yield Invocation(next(inputs, path), others, folder)


def _compiler_flags(words: list[str], path: str) -> list[str] | None:
    """None unless an HLSL compiler runs: by itself, behind a launcher such as `wine`, or in a script with a target."""
    if not _USES_BINARIES.isdisjoint(words):
        return None
    has_target = _TARGET.search(" ".join(words[1:])) is not None
    # Behind the first word, a compiler's name may also be that of a file to copy.
    for index, word in enumerate(words if has_target else words[:1]):
        name, flags = program_name(word), words[index + 1 :]
        if index and (is_hlsl(word) or words[index - 1].startswith("-")):
            continue
        if _FXC.fullmatch(name):
            return ["--compiler", "fxc", *flags]
        if _DXC.fullmatch(name):
            # At model 6 the default is DXC already, with warnings where Clang is stricter.
            target = parse_flags(flags, "").options.target
            return flags if target and not target.is_legacy else ["--compiler", "dxc", *flags]
        if _CLANG.fullmatch(name) and (is_hlsl(path) or name.startswith("clang-dxc")):
            return flags
        if name in _OTHER_COMPILERS:
            return _macros_and_folders(flags) if is_hlsl(path) else None
    return words[1:] if has_target else None


def _macros_and_folders(flags: list[str]) -> list[str]:
    attached = (f"-I{word}" if before == "-I" else word for before, word in zip(["", *flags], flags, strict=False))
    return [word for word in attached if word.startswith(("-D", "-I")) and len(word) > len("-D")]
