"""Our copy of a text against a model of the client's, which counts in code units and knows nothing of offsets."""

import random
import re

import pytest
from lsprotocol import types as lsp

from hlsl_ls.server.documents import Documents
from hlsl_ls.source.files import Files

PIECES = ["a", "bc", " ", "\n", "\r\n", "\r", "\f", "\x0b", "\x85", "\u2028", "é", "影", "😀"]
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def text_before(text, line, column, encoding):
    codec, unit = CODECS[encoding]
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", text)
    content = lines[line].rstrip("\r\n") if line < len(lines) else ""
    return "".join(lines[:line]) + content.encode(codec)[: column * unit].decode(codec, "ignore")


@pytest.mark.parametrize("encoding", CODECS)
def test_random_edits(encoding):
    chooser, text = random.Random(encoding), ""
    documents = Documents(Files(), encoding, "home")
    document = documents.open(lsp.TextDocumentItem("untitled:1", "hlsl", 0, text))
    for version in range(1, 600):
        changes = []
        for _ in range(chooser.randint(1, 3)):
            new = "".join(chooser.choices(PIECES, k=chooser.randrange(8)))
            if chooser.random() < 0.01:
                text = new
                changes.append(lsp.TextDocumentContentChangeWholeDocument(new))
                continue
            line = chooser.randrange(len(re.findall(r"\r\n|\r|\n", text)) + 3)
            ends = sorted((line + chooser.randrange(2), chooser.randrange(12)) for _ in range(2))
            start, end = (len(text_before(text, *position, encoding)) for position in ends)
            text = text[:start] + new + text[end:]
            changes.append(
                lsp.TextDocumentContentChangePartial(lsp.Range(*(lsp.Position(*each) for each in ends)), new)
            )
        documents.change(document, version, changes)
        assert document.file.text == text
        offset = chooser.randrange(len(text) + 1)
        if text[offset - 1 : offset + 1] != "\r\n":
            assert text_before(text, *document.file.position(offset, encoding), encoding) == text[:offset]
