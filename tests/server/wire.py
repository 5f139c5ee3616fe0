"""A blocking client that sees every message, for what a polite client would never send or would hide."""

import json
import os
import queue
import subprocess
import sys
import threading

from hlsl_ls.server.connection import Connection
from hlsl_ls.server.dispatch import Dispatcher

COMMAND = [sys.executable, "-m", "hlsl_ls", "--stdio"]
PATIENCE = 30


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def at(uri, line, character):
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}


class Wire:
    def __init__(self, reader, writer):
        self.writer = writer
        self.seen = []
        self._inbox = queue.Queue()
        self._requests = 0
        threading.Thread(target=self._read, args=(reader,), daemon=True).start()

    @classmethod
    def to_process(cls):
        process = subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        wire = cls(process.stdout, process.stdin)
        wire.process = process
        return wire

    @classmethod
    def to_thread(cls):
        (server_in, client_out), (client_in, server_out) = os.pipe(), os.pipe()
        wire = cls(os.fdopen(client_in, "rb"), os.fdopen(client_out, "wb"))
        wire.connection = Connection(os.fdopen(server_in, "rb"), os.fdopen(server_out, "wb"))
        threading.Thread(target=Dispatcher(wire.connection).run, daemon=True).start()
        return wire

    def _read(self, stream):
        with stream:
            for header in stream:
                if not header.startswith(b"Content-Length: "):
                    self._inbox.put({"stray": header})
                    continue
                while stream.readline().strip():
                    pass
                self._inbox.put(json.loads(stream.read(int(header.split(b":")[1]))))

    def send(self, *messages):
        self.writer.write(b"".join(map(framed, messages)))
        self.writer.flush()

    def wait(self, is_wanted):
        """The first such message that has not been waited for."""
        while not (found := [message for message in self.seen if is_wanted(message)]):
            self.seen.append(self._inbox.get(timeout=PATIENCE))
            assert "stray" not in self.seen[-1]
        self.seen.remove(found[0])
        return found[0]

    def reply_to(self, request):
        return self.wait(lambda message: "method" not in message and message["id"] == request)

    def notified(self, method, is_wanted=lambda params: True):
        return self.wait(lambda each: each.get("method") == method and is_wanted(each.get("params"))).get("params")

    def ask(self, method, params=None):
        self._requests += 1
        self.send({"id": self._requests, "method": method, "params": params})
        return self.reply_to(self._requests)

    def result(self, method, params=None):
        reply = self.ask(method, params)
        assert "error" not in reply, reply
        return reply["result"]

    def notify(self, method, **params):
        self.send({"method": method, "params": params})

    def initialize(self, folder=None, capabilities=None, **params):
        params |= {"rootUri": folder and folder.as_uri(), "capabilities": capabilities or {}}
        result = self.result("initialize", {"processId": None, **params})
        self.notify("initialized")
        return result

    def open(self, uri, text):
        self.notify("textDocument/didOpen", textDocument={"uri": uri, "languageId": "hlsl", "version": 1, "text": text})

    def change(self, uri, version, *changes):
        self.notify("textDocument/didChange", textDocument={"uri": uri, "version": version}, contentChanges=changes)

    def diagnostics(self, uri, version=1):
        def is_wanted(params):
            return (params["uri"], params.get("version")) == (uri, version)

        return self.notified("textDocument/publishDiagnostics", is_wanted)["diagnostics"]
