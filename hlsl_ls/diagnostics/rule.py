"""What a rule is, and what reporting one gives."""

from __future__ import annotations

from enum import Enum
from typing import Final, NamedTuple

from hlsl_ls.source.places import Location, Place


class Severity(Enum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


RULES: Final[dict[str, Rule]] = {}


class Rule:
    """One kind of diagnostic. Making it enters it in `RULES`, so make it once, at the top of a module here."""

    __slots__ = (
        "code",
        "example",
        "explanation",
        "flag",
        "flags",
        "late",
        "quiet_in_macros",
        "severity",
        "unknown_name",
    )

    def __init__(
        self,
        code: str,
        severity: Severity,
        explanation: str,
        example: str,
        *,
        flags: str = "",
        flag: str | None = None,
        late: bool = False,
        quiet_in_macros: bool = False,
        unknown_name: bool = False,
    ) -> None:
        if code in RULES:
            raise ValueError(f"two rules have the code {code}")
        self.code = code
        self.severity = severity
        self.explanation = explanation
        # A whole file that gets this diagnostic under the DXC `flags` (default: -T lib_6_9); "" if none can.
        self.example = example
        self.flags = flags
        # DXC's name for the warning, without the -W.
        self.flag = flag
        # Only lowering reports it.
        self.late = late
        # DXC does not give it for what a macro expands to.
        self.quiet_in_macros = quiet_in_macros
        # It is about a name that a missing include might have declared, so it is dropped after one.
        self.unknown_name = unknown_name
        RULES[code] = self

    def __repr__(self) -> str:
        return f"Rule({self.code})"


class Note(NamedTuple):
    """Related information."""

    place: Place | Location
    message: str


class Fix(NamedTuple):
    """A quick fix: each range is replaced by its text."""

    title: str
    edits: tuple[tuple[Place | Location, str], ...]


class Diagnostic(NamedTuple):
    """As a stage reports it. With no place, it is about the file as a whole."""

    rule: Rule
    place: Place | Location | None
    message: str
    notes: tuple[Note, ...] = ()
    fixes: tuple[Fix, ...] = ()
    # Overrides the rule's default. A warning given this way is not promoted by -WX.
    severity: Severity | None = None


class Report(NamedTuple):
    """As the user sees it: located, and with flags, pragmas and ignore comments applied."""

    rule: Rule
    severity: Severity
    location: Location
    message: str
    notes: tuple[tuple[Location, str], ...] = ()
    # (title, edits). A fix that would edit a macro's expansion is left out.
    fixes: tuple[tuple[str, tuple[tuple[Location, str], ...]], ...] = ()
