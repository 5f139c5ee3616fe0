"""Reads the command line and runs the command."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.analysis.reports import located, reports
from hlsl_ls.diagnostics.rule import Report, Severity
from hlsl_ls.options.flags import parse_flags
from hlsl_ls.options.options import Options
from hlsl_ls.runtime import with_deep_stack

Job = tuple[str, Options, str | None]


def _jobs(database: str | None, words: list[str]) -> list[Job]:
    if database is None:
        flags = parse_flags(words, os.getcwd())
        return [(path, flags.options, None) for path in flags.inputs]
    return [
        (entry["file"], parse_flags(entry["arguments"][1:], entry["directory"]).options, entry.get("output"))
        for entry in json.loads(Path(database).read_text())
    ]


def _fields(report: Report) -> dict[str, object]:
    file, start, _ = report.location
    line, column = file.position(start)
    position = {"file": file.path, "line": line + 1, "column": column + 1}
    return position | {"severity": report.severity.value, "code": report.rule.code, "message": report.message}


def _check(jobs: list[Job], as_json: bool, lowers: bool) -> int:
    engine = Engine()
    failed = False
    for path, options, _ in jobs:
        unit = engine.analyse(path, options)
        found = reports(unit)
        if lowers and all(report.severity is not Severity.ERROR for report in found):
            from hlsl_ls.lowering.lower import late_diagnostics

            found += located(unit, late_diagnostics(unit))
        failed |= any(report.severity is Severity.ERROR for report in found)
        if as_json:
            print(json.dumps({"file": path, "diagnostics": list(map(_fields, found))}), flush=True)
        for report in () if as_json else found:
            print("{file}:{line}:{column}: {severity}: {message} [{code}]".format_map(_fields(report)))
    return int(failed)


def _emit(view: str, jobs: list[Job]) -> int:
    from hlsl_ls.lowering.lower import lower_unit
    from hlsl_ls.lowering.results import Lowered, View

    engine = Engine()
    failed = False
    for path, options, output in jobs:
        lowered = lower_unit(engine.analyse(path, options), View(view))
        if not isinstance(lowered, Lowered):
            print(f"{path}: {lowered.reason}", file=sys.stderr)
            failed = True
        elif output:
            Path(output).write_text(lowered.text)
        else:
            print(lowered.text)
    return int(failed)


def main() -> int:
    if "--stdio" in sys.argv[1:2]:
        from hlsl_ls.server.main import serve

        return serve()
    parser = argparse.ArgumentParser(prog="hlsl-ls", allow_abbrev=False)
    parser.add_argument("command", choices=["check", "emit"])
    parser.add_argument("-p", dest="database")
    parser.add_argument("--format", default="text")
    parser.add_argument("--no-lower", action="store_true")
    known, words = parser.parse_known_args()
    if known.command == "emit":
        return with_deep_stack(lambda: _emit(words[0], _jobs(known.database, words[1:])))
    lowers = not known.no_lower and not os.environ.get("HLSL_LS_NO_LOWER")
    return with_deep_stack(lambda: _check(_jobs(known.database, words), known.format == "json", lowers))
