"""Drives the server with pytest-lsp, which also checks each message against the protocol."""

import os

import pytest
import pytest_lsp
from lsprotocol import types

URI = "file:///unsaved/p.sc"
SOURCE = """\
#include <stdio.h>
input private short secret;
int main(void) {
    int twice = 2 * secret;
    %s int shown = twice > 3;
    printf("%%d", shown);
}
"""


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig([os.environ["SECC"], "lsp"]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("neovim")
    await lsp_client.initialize_session(types.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


async def change(client, version, qualifier):
    client.text_document_did_change(
        types.DidChangeTextDocumentParams(
            types.VersionedTextDocumentIdentifier(version=version, uri=URI),
            [types.TextDocumentContentChangeWholeDocument(SOURCE % qualifier)],
        )
    )
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    return list(client.diagnostics[URI])


@pytest.mark.asyncio
async def test_a_leak_appears_and_goes(client):
    item = types.TextDocumentItem(uri=URI, language_id="c", version=1, text=SOURCE % "")
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    assert not client.diagnostics[URI]

    (leak,) = await change(client, 2, "open")
    assert (leak.code, leak.range.start.line) == ("leak-assign", 4)
    assert "to fix this, declare `shown` `private`" in leak.message
    assert [note.location.range.start.line for note in leak.related_information] == [3, 1, 4]
    assert await change(client, 3, "private") == []

    document, place = types.TextDocumentIdentifier(URI), types.Position(4, 25)
    hover = await client.text_document_hover_async(types.HoverParams(document, place))
    assert "`twice` is **private**" in hover.contents.value
    found = await client.text_document_definition_async(types.DefinitionParams(document, place))
    assert found.range.start == types.Position(3, 8)
    everything = types.Range(types.Position(0, 0), types.Position(9, 0))
    hints = await client.text_document_inlay_hint_async(
        types.InlayHintParams(text_document=document, range=everything)
    )
    assert [(hint.position.line, hint.label) for hint in hints] == [(4, "1 G call")]
