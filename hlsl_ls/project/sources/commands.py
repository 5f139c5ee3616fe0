"""Splits a command line into words."""

import re
from typing import Final

_WORD: Final = re.compile(r"""(?:\\"|"(?:\\"|[^"])*"?|'[^']*'|[^\s"])+""")
_QUOTING: Final = re.compile(r"""\\(")|"((?:\\"|[^"])*)"?|'([^']*)'""")


def split_command(command: str) -> list[str]:
    """Either kind of quotes groups. Unlike in `shlex`, a backslash escapes only `"`: most are in Windows paths."""
    return [_QUOTING.sub(_unquoted, word) for word in _WORD.findall(command)]


def _unquoted(match: re.Match[str]) -> str:
    return match[1] or (match[2] or "").replace('\\"', '"') or match[3] or ""
