"""What the benchmarks share: the cases of a suite, a blocking LSP client, and a clock for child processes."""

import json
import os
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple


class Case(NamedTuple):
    directory: Path
    file: Path
    flags: list[str]

    @property
    def entry(self) -> str:
        return self.flags[self.flags.index("-E") + 1] if "-E" in self.flags else "main"

    def comment(self) -> str:
        """The flags, as a line that configures the file wherever the workspace is."""
        pairs = zip(["", *self.flags], self.flags, strict=False)
        return "// hlsl-ls: " + shlex.join(str(self.directory / flag) if last == "-I" else flag for last, flag in pairs)


def read_cases(manifest: Path, corpus: Path) -> list[Case]:
    """Those that DXC compiles to DXIL."""
    rows = map(json.loads, manifest.read_text(encoding="utf-8").splitlines())
    return [
        Case(corpus / row["root"], corpus / row["root"] / row["file"], row["args"]) for row in rows if "dxil" in row
    ]


class Client:
    def __init__(self, command: list[str], workspace: Path) -> None:
        self.process = subprocess.Popen([*command, "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests = 0
        capabilities = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
        self.request("initialize", processId=os.getpid(), rootUri=workspace.as_uri(), capabilities=capabilities)
        self.send(method="initialized", params={})

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def messages(self) -> Iterator[dict[str, Any]]:
        while header := self.process.stdout.readline():
            if header.lower().startswith(b"content-length:"):
                while self.process.stdout.readline().strip():
                    pass
                yield json.loads(self.process.stdout.read(int(header.partition(b":")[2])))
        raise SystemExit("the server ended")

    def request(self, method: str, **params: Any) -> Any:
        self.requests += 1
        self.send(id=self.requests, method=method, params=params)
        replies = (each for each in self.messages() if "method" not in each and each.get("id") == self.requests)
        return next(replies).get("result")

    def open(self, uri: str, text: str) -> None:
        """Returns once the file's diagnostics have come."""
        document = {"uri": uri, "languageId": "hlsl", "version": 1, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})
        for message in self.messages():
            params = message.get("params", {})
            if "diagnostics" in params and params["uri"] == uri and params.get("version") == 1:
                return

    def close(self) -> None:
        self.request("shutdown")
        self.send(method="exit")
        self.process.communicate()


def cpu_seconds(commands: list[tuple[list[str], Path]]) -> float:
    before = os.times()
    for command, directory in commands:
        subprocess.run(command, cwd=directory, capture_output=True, check=False)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system
