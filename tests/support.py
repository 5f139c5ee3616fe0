"""What tests of every layer share."""

import os
import re
import shlex
import textwrap

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.analysis.reports import reports
from hlsl_ls.diagnostics.rule import Severity
from hlsl_ls.options.flags import parse_flags
from hlsl_ls.runtime import with_deep_stack
from hlsl_ls.source.text import SourceFile

ROOT = os.path.abspath(os.sep + "project")
MAIN = os.path.join(ROOT, "main.hlsl")
LIBRARY = "-T lib_6_9"
_FILE_MARK = re.compile(r"^//- /(\S+)\n", re.MULTILINE)
_EXPECTATION = re.compile(r"(error|warning): \[([\w-]+)\]")


def files_of(source):
    """`//- /name` starts a file; text before any such line is main.hlsl."""
    first, *rest = _FILE_MARK.split(textwrap.dedent(source))
    texts = {"main.hlsl": first} | dict(zip(rest[::2], rest[1::2], strict=True))
    return [SourceFile(os.path.normpath(os.path.join(ROOT, name)), text) for name, text in texts.items()]


def options_of(flags):
    parsed = parse_flags(shlex.split(flags), ROOT)
    assert not parsed.problems
    return parsed.options


def analyse(source, flags=LIBRARY, engine=None):
    """The unit of main.hlsl."""
    engine = engine or Engine()
    for file in files_of(source):
        engine.files.open(file)
    return with_deep_stack(lambda: engine.analyse(MAIN, options_of(flags)))


def diagnose(source, flags=LIBRARY):
    """The reports of the front end."""
    unit = analyse(source, flags)
    return with_deep_stack(lambda: reports(unit))


def assert_marked(source, found):
    """Errors and warnings are just where `// error: [code]` and `// warning: [code]` comments say."""
    expected = {
        (os.path.basename(file.path), number, severity, code)
        for file in files_of(source)
        for number, line in enumerate(file.text.split("\n"))
        for severity, code in _EXPECTATION.findall(line.partition("//")[2])
    }
    actual = {
        (os.path.basename(file.path), file.line_of(start), report.severity.value, report.rule.code): report.message
        for report in found
        for file, start, _ in [report.location]
        if report.severity is not Severity.HINT
    }
    unexpected = {key: message for key, message in actual.items() if key not in expected}
    assert (unexpected, expected - actual.keys()) == ({}, set())


def check(source, flags=LIBRARY):
    """Asserts the marked diagnostics and no others, and returns the reports."""
    found = diagnose(source, flags)
    assert_marked(source, found)
    return found
