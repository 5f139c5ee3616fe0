"""What every view's snapshot shares: lowering a probe, and comparing the lines with the file.

`RENEW_SNAPSHOTS=1 pytest tests/snapshots` writes the files anew. Read the difference before you commit it.
`SNAPSHOT_LINES=Wave` compares only the lines whose start has that pattern in it.
"""

import os
import re
from collections import Counter
from functools import cache
from pathlib import Path

from hlsl_ls.analysis.reports import reports
from hlsl_ls.diagnostics.rule import Severity
from hlsl_ls.previews.lower import functions_named, lower_function
from hlsl_ls.previews.results import Lowered
from hlsl_ls.runtime import with_deep_stack
from tests.support import analyse

REFUSED = "refused"


def listing(source, flags, view):
    """The text of `probe`; None if it has an error or cannot be lowered."""

    def lower():
        unit = analyse(source, flags)
        if any(report.severity is Severity.ERROR for report in reports(unit)):
            return None
        lowered = lower_function(unit, functions_named(unit, "probe")[0], view)
        assert isinstance(lowered, Lowered) or "inside hlsl-ls" not in lowered.reason, (lowered.reason, source)
        return lowered.text if isinstance(lowered, Lowered) else None

    return with_deep_stack(lower)


_baseline = cache(listing)


def _wanted(probes):
    return [probe for probe in probes if re.search(os.environ.get("SNAPSHOT_LINES", ""), probe.label)]


def intrinsic_lines(probes, view, flags, summarize):
    """`summarize` turns a probe and its listing into the rest of its line."""
    for probe in _wanted(probes):
        text = listing(probe.source, f"{probe.flags} {flags}", view)
        yield f"{probe.label}: {summarize(probe, text) if text else REFUSED}"


def system_value_lines(probes, view, flags, facts_of):
    """`facts_of` turns a listing into a list. A line has those that the entry lacks without the system value."""
    for probe in _wanted(probes):
        text = listing(probe.source, f"{probe.flags} {flags}", view)
        without = _baseline(probe.baseline, f"{probe.flags} {flags}", view) if probe.baseline else ""
        if text is None or without is None:
            yield f"{probe.label}: {REFUSED}"
        else:
            added = Counter(facts_of(text)) - Counter(facts_of(without) if without else ())
            yield f"{probe.label}: {'; '.join(added) or 'nothing'}"


def path_of(name):
    return Path(__file__).with_name(f"{name}.txt")


def assert_snapshot(name, lines):
    lines = list(lines)
    is_whole = not os.environ.get("SNAPSHOT_LINES")
    if os.environ.get("RENEW_SNAPSHOTS"):
        assert is_whole, "a snapshot is renewed as a whole"
        path_of(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    recorded = path_of(name).read_text(encoding="utf-8").splitlines()
    now, before = set(lines), set(recorded)
    changes = [f"- {line}" for line in recorded if is_whole and line not in now]
    changes += [f"+ {line}" for line in lines if line not in before]
    assert not changes, "\n".join([f"{name}.txt differs; RENEW_SNAPSHOTS=1 renews it.", *changes])
