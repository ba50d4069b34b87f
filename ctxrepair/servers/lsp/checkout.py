"""One working tree in the editor: its buffers, and keeping their diagnostics up to date."""

import asyncio
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ctxrepair.api import CheckReport, CtxError, Workspace
from ctxrepair.check import dismissals
from ctxrepair.feedback import printable
from ctxrepair.repo.git import Repository
from ctxrepair.repo.state import files_of_state
from ctxrepair.servers.lsp.diagnostics import failure_diagnostic, place_warnings
from ctxrepair.servers.lsp.documents import Document, Files
from ctxrepair.servers.lsp.drafts import Drafts
from ctxrepair.servers.lsp.publishing import Publisher, show_message
from ctxrepair.servers.lsp.worker import in_worker

T = TypeVar("T")

# In seconds. These are choices.
PAUSE = 0.3  # longer than the gap between two keys
BETWEEN_LOOKS = 1.0  # at the files that a commit or a branch switch rewrites; few editors report those
PATIENCE = 10.0  # after which the user is told that a check is still at work


class Outcome(NamedTuple):
    report: CheckReport  # after a failure, the last one
    failure: str | None
    diagnostics: dict[Document, list[types.Diagnostic]]


class Checkout:
    """Methods that take `Files` run in the worker, and the others in the server's loop."""

    def __init__(self, server: LanguageServer, repo: Repository, folder: Path) -> None:
        assert repo.root
        self.repo = repo
        self.report = CheckReport()
        self._server = server
        self._folder = folder
        self._workspace = Workspace(repo.root)
        self._buffers: dict[str, Document] = {}  # by path
        self._drafts = Drafts()
        self._publisher = Publisher(server)
        self._dismissals: tuple[str, Document] | None = (
            None  # their saved text, and the editor's on top of it
        )
        self._stamps: dict[Path, object] = {}  # of the watched files, when the last check began
        self._checking = asyncio.create_task(self._check(pause=0))
        self._preparing: asyncio.Task[None] | None = None
        self._watching = asyncio.create_task(self._watch())

    def update(self, path: str, buffer: Document) -> None:
        self._buffers[path] = buffer
        self._publisher.await_answer(buffer.uri)
        self.check_soon()

    def forget(self, path: str) -> None:
        self._buffers.pop(path, None)
        self.check_soon()

    def note_dismissal(self, text: str) -> None:
        """Editors leave the edited file unsaved and seldom tell us of it, yet the warning should go now."""
        saved = self._files().saved(dismissals.FILE)
        if dismissals.FILE not in self._buffers and text.split() != saved.text.split():
            self._dismissals = saved.text, Document(saved.uri, text, saved.codec)
            show_message(self._server, f"save {dismissals.FILE} to keep this", types.MessageType.Info)
        self.check_soon()

    def check_soon(self) -> None:
        """Whatever was under way is out of date."""
        self._checking.cancel()
        self._stop_preparing()
        self._checking = asyncio.create_task(self._check(PAUSE))

    def close(self) -> None:
        self._checking.cancel()
        self._watching.cancel()
        self._stop_preparing()
        self._publisher.publish({})

    async def checked(self) -> None:
        """Wait until `report` is of the current text."""
        while not self._checking.done():
            await asyncio.wait([self._checking])

    async def ask(self, question: Callable[[Workspace, Files], T]) -> T:
        """The workspace has the buffers just as they are, half typed or not."""
        self._stop_preparing()
        files = self._files()

        def answer() -> T:
            self._workspace.unsaved = self._drafts.unsaved(files)
            return question(self._workspace, files)

        return await in_worker(answer)

    def _files(self) -> Files:
        files = Files(self.repo, self._folder, self._server.workspace.position_codec, dict(self._buffers))
        if self._dismissals:
            saved_then, edited = self._dismissals
            if dismissals.FILE in self._buffers or files.saved(dismissals.FILE).text != saved_then:
                self._dismissals = None
            else:
                files.buffers[dismissals.FILE] = edited
        return files

    async def _check(self, pause: float) -> None:
        await asyncio.sleep(pause)
        self._stamps = _stamps_of(self._watched_files())
        excuse = partial(show_message, self._server, "still checking", types.MessageType.Info)
        timer = asyncio.get_running_loop().call_later(PATIENCE, excuse)
        try:
            outcome = await in_worker(partial(self._judge, self._files()))
        finally:
            timer.cancel()

        is_new_commit = _commit_of(outcome.report) != _commit_of(self.report)
        self.report = outcome.report
        self._stamps = _stamps_of(self._watched_files()) | self._stamps
        if outcome.failure:
            self._publisher.show([f"nothing is checked: {outcome.failure}"], types.MessageType.Error)
        else:
            self._publisher.show(outcome.report.notices, types.MessageType.Warning)
        self._publisher.publish(outcome.diagnostics)
        if is_new_commit:
            self._preparing = asyncio.create_task(self._prepare())

    def _judge(self, files: Files) -> Outcome:
        try:
            self._workspace.unsaved = self._drafts.well_formed(files)
            report = self._workspace.check(worktree=True, list_targets=False, unasked=True, anchors=True)
            return Outcome(report, None, _diagnostics_of(report, files, None))
        except (CtxError, OSError) as error:
            failure = printable(" ".join(str(error).split()))
        except Exception as error:
            traceback.print_exc()
            failure = printable(f"internal error: {error!r}; the editor's log has a traceback to report")
        if (
            self.repo.head() is None
        ):  # before the first commit nothing can be left out, so the message will do
            return Outcome(CheckReport(), failure, _diagnostics_of(CheckReport(), files, None))
        return Outcome(self.report, failure, _diagnostics_of(self.report, files, failure))

    async def _prepare(self) -> None:
        """While nothing else is wanted. If this fails, so does the next check, which says why."""
        with suppress(Exception):
            await in_worker(self._workspace.prepare)

    def _stop_preparing(self) -> None:
        if self._preparing:
            self._preparing.cancel()

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(BETWEEN_LOOKS)
            if self._checking.done() and _stamps_of(self._stamps) != self._stamps:
                self.check_soon()

    def _watched_files(self) -> list[Path]:
        """Git's own, and those in which another program may mend or undo what is warned of."""
        paths = {dismissals.FILE, *self._buffers}
        for warning in self.report.results:
            paths |= {warning.method.path, warning.target.path}
        return [*files_of_state(self.repo), *map(self._files().location, paths)]


def _diagnostics_of(
    report: CheckReport, files: Files, failure: str | None
) -> dict[Document, list[types.Diagnostic]]:
    diagnostics: dict[Document, list[types.Diagnostic]] = {}
    for buffer in files.buffers.values():
        diagnostics[buffer] = [failure_diagnostic(failure)] if failure else []
    for placed in place_warnings(report, files):
        diagnostics.setdefault(files.current(placed.location.path), []).append(placed.diagnostic)
    return diagnostics


def _commit_of(report: CheckReport) -> str | None:
    return report.texts.snapshot.commit if report.texts else None


def _stamps_of(files: Iterable[Path]) -> dict[Path, object]:
    stamps: dict[Path, object] = {}
    for file in files:
        try:
            status = file.stat()
            stamps[file] = status.st_mtime_ns, status.st_size, status.st_ino
        except OSError:
            stamps[file] = None
    return stamps
