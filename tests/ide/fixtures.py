"""A workspace made from one string: `//- /name` starts a file, `$0` is the cursor, and `«…»` marks an answer."""

import os
import re
import shlex

from hlsl_ls.analysis.reports import reports
from hlsl_ls.diagnostics.rule import Severity
from hlsl_ls.ide.edits import Edit, apply_edits
from hlsl_ls.ide.workspace import Workspace
from hlsl_ls.source.text import SourceFile
from tests.support import ROOT, files_of

_MARK = re.compile(r"\$0|«|»")


def unmarked(text):
    """The text, the cursor's offset or None, and the marked ranges."""
    cursor, ranges = None, []
    for match in _MARK.finditer(text):
        offset = len(_MARK.sub("", text[: match.start()]))
        if match[0] == "$0":
            cursor = offset
        elif match[0] == "«":
            ranges.append((offset, None))
        else:
            ranges[-1] = (ranges[-1][0], offset)
    return _MARK.sub("", text), cursor, ranges


class Fixture:
    """Unless it is `broken`, the code must have no errors: a typo in a test must not pass for an answer."""

    def __init__(self, source, folder, flags="", broken=False):
        self.workspace = Workspace([str(folder)], {"hlsl.additionalArguments": shlex.split(flags)})
        self.path, self.offset, self.marked = str(folder / "main.hlsl"), 0, set()
        for file in files_of(source):
            path = folder / os.path.relpath(file.path, ROOT)
            text, cursor, ranges = unmarked(file.text)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="")
            self.marked |= {(path.name, *span) for span in ranges}
            if cursor is not None:
                self.path, self.offset = str(path), cursor
        assert broken or not self.errors()

    @property
    def snapshot(self):
        return self.workspace.snapshot_for_help(self.path, self.offset)

    @property
    def cursor(self):
        return self.snapshot, self.offset

    def errors(self):
        found = reports(self.workspace.snapshot(self.path).unit)
        return [report.message for report in found if report.severity is Severity.ERROR]

    def assert_marked(self, locations):
        assert {(os.path.basename(file.path), start, end) for file, start, end in locations} == self.marked

    def apply(self, edits):
        """Makes the edits, and gives the new text of the file with the cursor."""
        edits = list(edits)
        for file in {location.file for location, _ in edits}:
            ours = [Edit(location.start, location.end, text) for location, text in edits if location.file is file]
            self.workspace.files.open(SourceFile(file.path, apply_edits(file.text, ours)))
        self.workspace.invalidate()
        return self.workspace.files.read(self.path).text
