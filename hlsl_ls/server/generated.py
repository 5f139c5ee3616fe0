"""Texts that we make up, written to files so that any editor can open them."""

from __future__ import annotations

import os
import re
import stat
from pathlib import Path
from typing import TYPE_CHECKING

from hlsl_ls.source.text import SourceFile

if TYPE_CHECKING:
    import tempfile


class GeneratedFiles:
    """They live in a private folder, which goes when the server does."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._written: dict[str, SourceFile] = {}

    def write(self, title: str, suffix: str, text: str) -> SourceFile:
        import tempfile  # Slow to import, and seldom needed.

        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="hlsl-ls-", ignore_cleanup_errors=True)
        path = Path(self._folder.name).resolve() / (re.sub(r"\W+", ".", title) + suffix)
        file = self._written.get(str(path))
        if file is None or file.text != text or not path.exists():
            if path.exists():
                path.chmod(stat.S_IREAD | stat.S_IWRITE)
            path.write_text(text, encoding="utf-8", errors="replace", newline="")
            path.chmod(stat.S_IREAD)
            file = self._written[str(path)] = SourceFile(str(path), text)
        return file

    def holds(self, path: str) -> bool:
        return os.path.normpath(path) in self._written
