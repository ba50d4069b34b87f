"""The editor's requests, as calls of the API. These run in the worker."""

from dataclasses import dataclass

from lsprotocol import types

from ctxrepair.api import CheckReport, CtxError, Workspace
from ctxrepair.servers.lsp.actions import Actions, complaints_in
from ctxrepair.servers.lsp.capabilities import capability
from ctxrepair.servers.lsp.diagnostics import place_warnings
from ctxrepair.servers.lsp.documents import Document, Files
from ctxrepair.servers.lsp.hover import hover_of
from ctxrepair.syntax.languages import language_of

# The built-in ones, whatever the settings say: nobody waits in an editor for a download or a large model.
ENCODER = "lexical"
MODELS = ("edits",)

MOST_LINES_TO_FIX = 5  # a longer selection was made for something else


@dataclass(frozen=True)
class Question:
    """About one buffer."""

    path: str
    buffer: Document
    client: types.ClientCapabilities

    def hover(self, position: types.Position, workspace: Workspace, files: Files) -> types.Hover | None:
        line = self.buffer.line_at(position)
        if not self._is_source() or line > len(self.buffer.lines):
            return None
        report = workspace.impact(f"{files.location(self.path)}:{line}", ranker="learned", encoder=ENCODER)
        formats = capability(self.client, "text_document.hover.content_format") or ()
        return hover_of(report, line, files, types.MarkupKind.Markdown in formats)

    def code_actions(
        self, request: types.CodeActionParams, report: CheckReport, workspace: Workspace, files: Files
    ) -> list[types.CodeAction]:
        actions = Actions(files, self.client)
        lines = self.buffer.lines_in(request.range)
        offered = actions.for_warnings(report, place_warnings(report, files), self.path, lines)

        # Some editors ask at every move of the cursor, and a search for fixes takes a second.
        complaints = complaints_in(request.context)
        if complaints:
            lines = self.buffer.lines_in(complaints[0].range)
            lines = lines[:1] if len(lines) > MOST_LINES_TO_FIX else lines
        elif offered or request.context.trigger_kind != types.CodeActionTriggerKind.Invoked:
            return offered
        if not self._is_source() or len(lines) > MOST_LINES_TO_FIX or lines[-1] > len(self.buffer.lines):
            return offered

        place = f"{files.location(self.path)}:{lines[0]}-{lines[-1]}"
        error = complaints[0].message if complaints else None
        try:
            return offered + actions.for_fixes(
                workspace.fix(place, error=error, models=MODELS), complaints[:1]
            )
        except CtxError:
            if offered:
                return offered
            raise

    def _is_source(self) -> bool:
        return language_of(self.path, self.buffer.body.encode(errors="replace")) is not None
