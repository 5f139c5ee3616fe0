"""How flags, pragmas, settings and comments change a diagnostic's severity."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import Final

from hlsl_ls.diagnostics.rule import Diagnostic, Severity
from hlsl_ls.options.options import Options
from hlsl_ls.preprocess.events import Event, Pragma
from hlsl_ls.source.places import Location

_PRAGMA = re.compile(r'(?:dxc|clang|GCC)\s+diagnostic\s+(\w+)(?:\s+"-W([^"]*)")?')
_PRAGMA_PREFIXES: Final = {"ignored": "no-", "warning": "no-error=", "error": "error=", "fatal": "error="}
_IGNORE = re.compile(r"//\s*hlsl-ls:\s*ignore(?:\[([^\]]*)\])?")
# The -W names that cover others.
_GROUPS: Final = {
    "conversion": ("bool-conversion", "constant-conversion", "literal-conversion", "enum-conversion"),
    "unused": ("unused-value", "unused-comparison", "unused-result"),
    "unused-value": ("unused-comparison", "unused-result"),
    "parentheses": ("logical-op-parentheses", "bitwise-op-parentheses", "shift-op-parentheses", "dangling-else"),
    "tautological-compare": ("tautological-constant-out-of-range-compare",),
}


def _is_ignored(code: str, location: Location) -> bool:
    """By a comment on its line, or alone on the line above."""
    line = location.file.line_of(location.start)
    above = location.file.line_text(line - 1).lstrip() if line else ""
    matches = (_IGNORE.search(location.file.line_text(line)), _IGNORE.match(above))
    return any(match and (match[1] is None or code in re.split(r"[\s,]+", match[1])) for match in matches)


class Severities:
    def __init__(self, options: Options, remarks: list[tuple[int, Event]]) -> None:
        self._options = options
        self._overrides = dict(options.severities)
        # The warning flags in force from each pragma on.
        self._changes_at: list[int] = []
        self._flags = [options.warning_flags]
        pushed = []
        for index, event in remarks:
            if type(event) is Pragma and (match := _PRAGMA.match(event.text)):
                flags = self._flags[-1]
                if match[1] == "push":
                    pushed.append(flags)
                elif match[1] == "pop" and pushed:
                    flags = pushed.pop()
                elif match[2] and match[1] in _PRAGMA_PREFIXES:
                    flags = (*flags, match[2], _PRAGMA_PREFIXES[match[1]] + match[2])
                self._changes_at.append(index)
                self._flags.append(flags)

    def of(self, diagnostic: Diagnostic, location: Location, event_index: int) -> Severity | None:
        """None if it is not to be shown."""
        rule = diagnostic.rule
        if self._options.reads_comments and _is_ignored(rule.code, location):
            return None
        if override := self._overrides.get(rule.code):
            return None if override == "off" else Severity(override)
        severity = diagnostic.severity or rule.severity
        if severity is Severity.HINT or (severity is Severity.ERROR and rule.flag is None):
            return severity
        shown = severity is Severity.ERROR or "-no-warnings" not in self._options.switches
        fatal = severity is Severity.ERROR or (self._options.warnings_as_errors and diagnostic.severity is None)
        for flag in self._flags[bisect_left(self._changes_at, event_index)]:
            action, _, name = flag.rpartition("=")
            negated = not action and name.startswith("no-")
            name = name.removeprefix("no-")
            if name == rule.flag or rule.flag in _GROUPS.get(name, ()) or (name == "everything" and negated):
                shown = not negated if action != "no-error" else shown
                fatal = action == "error" if action else fatal
        return (Severity.ERROR if fatal else Severity.WARNING) if shown else None
