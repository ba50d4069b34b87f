"""Telling the editor of diagnostics and problems, without saying anything twice."""

from collections.abc import Iterable

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ctxrepair.feedback import printable
from ctxrepair.servers.lsp.documents import Document


class Publisher:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._published: dict[str, list[types.Diagnostic]] = {}  # by URI
        self._awaited: set[str] = set()  # those of the buffers that have changed since
        self._messages: set[str] = set()

    def await_answer(self, uri: str) -> None:
        """The next publication includes this buffer, even if its diagnostics stay the same."""
        self._awaited.add(uri)

    def publish(self, diagnostics: dict[Document, list[types.Diagnostic]]) -> None:
        """Clears all others. The buffers that changed come last, so their arrival shows that all is said."""
        earlier = self._published
        self._published = {document.uri: each for document, each in diagnostics.items()}
        for uri in earlier.keys() - self._published.keys():
            if earlier[uri]:
                self._send(uri, [], None)
        for document in sorted(diagnostics, key=lambda document: document.uri in self._awaited):
            if document.uri in self._awaited or diagnostics[document] != earlier.get(document.uri, []):
                self._send(document.uri, diagnostics[document], document.version)
        self._awaited.clear()

    def show(self, messages: Iterable[str], kind: types.MessageType) -> None:
        """Those that were among the last ones are not shown again."""
        earlier, self._messages = self._messages, set(messages)
        for message in sorted(self._messages - earlier):
            show_message(self._server, message, kind)

    def _send(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None) -> None:
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, version)
        )


def show_message(server: LanguageServer, message: str, kind: types.MessageType) -> None:
    server.window_show_message(types.ShowMessageParams(kind, f"git ctx: {printable(message)}"))
