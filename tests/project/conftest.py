import json
import textwrap

import pytest

from hlsl_ls.analysis.engine import Engine
from hlsl_ls.analysis.reports import reports
from hlsl_ls.project.project import Project
from hlsl_ls.runtime import with_deep_stack


class Tree:
    """A workspace on disk, used as the server uses one."""

    def __init__(self, root):
        self.root = root
        self.engine = Engine()
        self.project = Project(self.engine, [str(root)])

    def path(self, name):
        return str(self.root / name)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            is_new = not path.exists()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(content) if isinstance(content, str) else json.dumps(content, indent=1))
            self.project.file_changed(str(path), is_new)

    def configure(self, name):
        return self.project.configure(self.path(name))

    def options(self, name):
        return self.configure(name).programs[0]

    def macros(self, name):
        return dict(self.options(name).defines)

    def check(self, name):
        """The codes of the diagnostics, once inference has settled."""
        configuration = self.configure(name)
        found = with_deep_stack(lambda: self._reports(configuration))
        if with_deep_stack(lambda: self.project.learn(configuration, found)):
            return self.check(name)
        return [report.rule.code for report in (*configuration.problems, *found)]

    def _reports(self, configuration):
        root, find = configuration.root, self.project.find_include
        return [
            report for options in configuration.programs for report in reports(self.engine.analyse(root, options, find))
        ]


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)
