"""The protocol's messages, and the repository that each is about."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ctxrepair import __version__
from ctxrepair.api import CtxError
from ctxrepair.feedback import printable
from ctxrepair.repo.git import Repository, open_repository
from ctxrepair.servers.lsp.actions import DISMISSED
from ctxrepair.servers.lsp.checkout import Checkout
from ctxrepair.servers.lsp.documents import Document, file_of
from ctxrepair.servers.lsp.publishing import show_message
from ctxrepair.servers.lsp.questions import Question


class Home(NamedTuple):
    """Where an open file belongs."""

    checkout: Checkout
    path: str


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("git-ctx", __version__)
        self.was_shut_down = False
        self.buffers: dict[str, Document] = {}  # by URI
        self.homes: dict[str, Home] = {}  # of the buffers that have one
        self.checkouts: dict[Path, Checkout] = {}  # by the root of the working tree
        self.folders: dict[Path, Path | None] = {}  # the editor's, each with the root of its working tree
        self._said: set[str] = set()

    def read_folders(self) -> None:
        """Start checking the workspace's repositories, and stop checking any others."""
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        self.folders = {}
        for folder in filter(None, map(file_of, uris)):
            self.folders[folder] = None
            try:
                repo = _working_tree_at(folder)
                self.folders[folder] = repo.root
                self._checkout_of(repo, folder)
            except CtxError as problem:
                if not any(folder.glob("*/.git")):  # a folder of repositories is fine
                    self._warn_once(f"nothing is checked: {problem}")

        self.homes = {}
        for root in list(self.checkouts):
            if not self._is_in_workspace(root):
                self.checkouts.pop(root).close()
        for buffer in self.buffers.values():
            self.update(buffer, look_for_home=True)

    def update(self, buffer: Document, look_for_home: bool = False) -> None:
        self.buffers[buffer.uri] = buffer
        if look_for_home and (found := self._find_home(buffer.uri)):
            self.homes[buffer.uri] = found
        if home := self.homes.get(buffer.uri):
            home.checkout.update(home.path, buffer)
        else:
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(buffer.uri, [], buffer.version)
            )

    def question_about(self, uri: str) -> Question:
        return Question(self.homes[uri].path, self.buffers[uri], self.client_capabilities)

    def log(self, problem: CtxError) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Warning, printable(str(problem))))

    def _find_home(self, uri: str) -> Home | None:
        """A file goes by its own repository, which may be a submodule or one of several in a folder."""
        spelled = file_of(uri)
        if spelled is None:
            return None
        file = Path(os.path.realpath(spelled))
        try:
            repo = _working_tree_at(next(folder for folder in file.parents if os.path.isdir(folder)))  # noqa: PTH112
            assert repo.root
            if not self._is_in_workspace(repo.root):
                return None
            return Home(self._checkout_of(repo, spelled.parent), repo.relative_path(str(file)))
        except CtxError as problem:
            if not self.folders:
                self._warn_once(f"nothing is checked: {problem}")
            return None

    def _is_in_workspace(self, root: Path) -> bool:
        """A library that the user only looks into is not worth indexing. With no folders, any file is."""
        if not self.folders or root in self.folders.values():
            return True
        return any(root.is_relative_to(folder.resolve()) for folder in self.folders)

    def _checkout_of(self, repo: Repository, folder: Path) -> Checkout:
        assert repo.root
        if repo.root not in self.checkouts:
            self.checkouts[repo.root] = Checkout(self, repo, folder)
        return self.checkouts[repo.root]

    def _warn_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            show_message(self, message, types.MessageType.Warning)


def _working_tree_at(folder: Path) -> Repository:
    repo = open_repository(folder)
    if repo.root is None:
        raise CtxError(f"{folder} is not in a working tree; open a checkout")
    return repo


server = Server()
# pygls would keep its own copy of each buffer, and a record of every keystroke for as long as it runs.
for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE):
    del server.protocol.fm.builtin_features[method]


@server.feature(types.INITIALIZED)
def initialized(_: types.InitializedParams) -> None:
    server.read_folders()


@server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
    server.read_folders()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    buffer = Document(item.uri, item.text, server.workspace.position_codec, item.version)
    server.update(buffer, look_for_home=True)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidChangeTextDocumentParams) -> None:
    if buffer := server.buffers.get(params.text_document.uri):
        for change in params.content_changes:
            buffer = buffer.changed(change, params.text_document.version)
        server.update(buffer)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(params: types.DidSaveTextDocumentParams) -> None:
    if buffer := server.buffers.get(params.text_document.uri):
        server.update(buffer, look_for_home=buffer.uri not in server.homes)  # as after `git init`


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    server.buffers.pop(params.text_document.uri, None)
    if home := server.homes.pop(params.text_document.uri, None):
        home.checkout.forget(home.path)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def files_changed(_: types.DidChangeWatchedFilesParams) -> None:
    for checkout in server.checkouts.values():
        checkout.check_soon()


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def hover(params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    if uri not in server.homes:
        return None
    try:
        return await server.homes[uri].checkout.ask(
            partial(server.question_about(uri).hover, params.position)
        )
    except CtxError as problem:  # such as an ignored file; what concerns them all, the check has shown
        server.log(problem)
        return None


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, kinds = params.text_document.uri, params.context.only
    if uri not in server.homes or (kinds and types.CodeActionKind.QuickFix not in kinds):
        return []
    checkout, question = server.homes[uri].checkout, server.question_about(uri)
    await checkout.checked()
    if server.buffers.get(uri) is not question.buffer:  # the request is about text that is gone
        return []
    try:
        return await checkout.ask(partial(question.code_actions, params, checkout.report))
    except CtxError as problem:
        server.log(problem)
        return []


@server.command(DISMISSED)
def dismissed(uri: str, text: str) -> None:
    if home := server.homes.get(uri):
        home.checkout.note_dismissal(text)


@server.feature(types.SHUTDOWN)
def shut_down(_: None) -> None:
    server.was_shut_down = True
    for checkout in server.checkouts.values():
        checkout.close()


def serve() -> int:
    """Gives the exit code that the protocol asks for."""
    # Whatever else writes to stdout, even a library in C, goes to the editor's log.
    protocol = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    server.start_io(sys.stdin.buffer, protocol)
    return 0 if server.was_shut_down else 1
