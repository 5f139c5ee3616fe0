"""The real server process, driven by pytest-lsp with the capabilities of VS Code and of Neovim."""

import asyncio
import textwrap

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities, make_test_lsp_client

from tests.ide.fixtures import unmarked
from tests.server.wire import COMMAND, PATIENCE

EXTENSIONS = {"inactiveRegions": True, "status": True, "previewCommands": True, "commandLinks": True}


def make_client():
    """It also takes the requests that both editors take, and keeps our notifications."""
    client = make_test_lsp_client()
    client.received = {}
    for method in ("hlsl-ls/status", "hlsl-ls/inactiveRegions"):
        client.feature(method)(lambda params, method=method: client.received.update({method: params}))
    for feature in ("semanticTokens", "inlayHint", "codeLens"):
        client.feature(f"workspace/{feature}/refresh")(lambda params: None)
    client.feature(lsp.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    return client


@pytest_lsp.fixture(
    scope="module",
    params=["visual-studio-code", "neovim"],
    config=ClientServerConfig(server_command=COMMAND, client_factory=make_client),
)
async def client(request, lsp_client: LanguageClient):
    capabilities = client_capabilities(request.param)
    lsp_client.is_vs_code = request.param == "visual-studio-code"
    if lsp_client.is_vs_code:
        capabilities.experimental = {"hlslLs": EXTENSIONS}
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


class Editor:
    """One workspace folder in a running session."""

    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self.versions = {}

    def uri(self, name="main.hlsl"):
        return (self.folder / name).as_uri()

    def document(self, name="main.hlsl"):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def write(self, name, text):
        path = self.folder / name
        kind = lsp.FileChangeType.Changed if path.exists() else lsp.FileChangeType.Created
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8", newline="")
        event = lsp.FileEvent(path.as_uri(), kind)
        self.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([event]))

    def open(self, source, name="main.hlsl"):
        """Gives the document and the position of the cursor."""
        text, cursor, _ = unmarked(textwrap.dedent(source))
        self.write(name, text)
        self.versions[name] = 1
        item = lsp.TextDocumentItem(self.uri(name), "hlsl", 1, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        lines = text[: cursor or 0].split("\n")
        return self.document(name), lsp.Position(len(lines) - 1, len(lines[-1]))

    def insert(self, position, text, name="main.hlsl"):
        self.versions[name] += 1
        document = lsp.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        change = lsp.TextDocumentContentChangePartial(lsp.Range(position, position), text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    def configure(self, **settings):
        self.client.workspace_did_change_configuration(lsp.DidChangeConfigurationParams({"hlsl": settings}))

    async def ask(self, method, name="main.hlsl", **params):
        return await self.client.protocol.send_request_async(method, {"textDocument": self.document(name), **params})

    async def until(self, holds):
        async with asyncio.timeout(PATIENCE):
            while not holds():
                await asyncio.sleep(0.005)

    async def diagnosed(self, *codes, name="main.hlsl"):
        """Waits until the file has just these diagnostics, and gives them."""

        def current():
            found = self.client.diagnostics.get(self.uri(name))
            return None if found is None else tuple(diagnostic.code for diagnostic in found)

        try:
            await self.until(lambda: current() == codes)
        except TimeoutError:
            pytest.fail(f"{name} has {self.client.diagnostics.get(self.uri(name))}, not {codes}")
        return self.client.diagnostics[self.uri(name)]

    def change_folders(self, added=(), removed=()):
        folders = ([lsp.WorkspaceFolder(path.as_uri(), path.name) for path in paths] for paths in (added, removed))
        event = lsp.WorkspaceFoldersChangeEvent(*folders)
        self.client.workspace_did_change_workspace_folders(lsp.DidChangeWorkspaceFoldersParams(event))


@pytest.fixture
def editor(client, tmp_path):
    editor = Editor(client, tmp_path)
    editor.change_folders(added=[tmp_path])
    client.messages.clear()
    yield editor
    for name in editor.versions:
        client.text_document_did_close(lsp.DidCloseTextDocumentParams(editor.document(name)))
    editor.change_folders(removed=[tmp_path])
    editor.configure()
    assert not [message for message in client.messages if message.type == lsp.MessageType.Error]
