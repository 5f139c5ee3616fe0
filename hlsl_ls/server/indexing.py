"""Keeps the workspace index, one file at a time and only while the client is silent."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from lsprotocol import types as lsp

from hlsl_ls.ide.index import Index
from hlsl_ls.server.scheduler import Interrupted, Priority

if TYPE_CHECKING:
    from hlsl_ls.server.session import Session

# A request that needs the index lends it this much CPU time, enough for a small workspace, then takes it as it is.
_CATCH_UP_SECONDS = 0.2
_PROGRESS_TOKEN = "hlsl-ls/index"


class Indexer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._index = Index()
        self._needs_listing = True
        self._pending: dict[str, None] = {}
        self._listed = 0
        self._may_report = False
        self._percentage: int | None = None  # As last reported, while a report is open.

    def start(self) -> None:
        if self._session.client.progress:
            params = lsp.WorkDoneProgressCreateParams(_PROGRESS_TOKEN)
            self._session.connection.send_request(lsp.WINDOW_WORK_DONE_PROGRESS_CREATE, params, self._allow_reports)
        self.list_again()

    def _allow_reports(self, _: object) -> None:
        self._may_report = True

    def list_again(self) -> None:
        self._needs_listing = True
        self._schedule()

    def changed_on_disk(self, path: str) -> None:
        if path in self._index.paths():
            self._pending[path] = None
            self._schedule()

    def current(self) -> Index:
        """With the open documents as they are now."""
        self._catch_up()
        for document in self._session.documents:
            if not self._session.generated.holds(document.path):
                self._index.update(document.file)
        return self._index

    def _catch_up(self) -> None:
        engine, deadline = self._session.workspace.engine, time.process_time() + _CATCH_UP_SECONDS

        def stop_when_late() -> None:
            if time.process_time() > deadline:
                raise Interrupted

        usual, engine.poll = engine.poll, stop_when_late  # The walk of the workspace polls, and resumes later.
        try:
            with suppress(Interrupted):
                while self._needs_listing or self._pending:
                    stop_when_late()
                    self._step()
        finally:
            engine.poll = usual

    def closed(self, path: str) -> None:
        if path in self._index.paths():
            self._index.remove(path)
            self.list_again()

    def _schedule(self) -> None:
        self._session.scheduler.add("index", Priority.INDEX, self._step)

    def _step(self) -> None:
        workspace = self._session.workspace
        if self._needs_listing:
            listed, known = dict.fromkeys(workspace.project.shaders()), set(self._index.paths())
            for path in known - listed.keys():
                self._index.remove(path)
            self._pending |= {path: None for path in listed if path not in known}
            self._needs_listing, self._listed = False, len(self._pending)
        elif self._pending:
            path, _ = self._pending.popitem()
            if file := workspace.read(path):
                self._index.update(file)
        self._report()
        if self._pending:
            self._schedule()

    def _report(self) -> None:
        """Only the first pass is long enough to be worth showing, and a token serves once."""
        if not self._may_report:
            return
        percentage = 100 - 100 * len(self._pending) // max(self._listed, len(self._pending), 1)
        if self._percentage is None:
            self._send(lsp.WorkDoneProgressBegin("Indexing HLSL", percentage=percentage))
        elif percentage > self._percentage:
            self._send(lsp.WorkDoneProgressReport(percentage=percentage))
        self._percentage = max(percentage, self._percentage or 0)
        if not self._pending:
            self._may_report = False
            self._send(lsp.WorkDoneProgressEnd())

    def _send(self, value: object) -> None:
        self._session.connection.notify(lsp.PROGRESS, lsp.ProgressParams(_PROGRESS_TOKEN, value))
