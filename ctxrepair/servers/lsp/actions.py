"""Code actions. Each carries its edit, which the editor makes: the server writes no file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lsprotocol import types

from ctxrepair.api import CheckReport, FixReport, LineEdit
from ctxrepair.check import dismissals
from ctxrepair.check.identities import names_to_dismiss
from ctxrepair.check.patches import EditPlan, by_file
from ctxrepair.feedback import percentage, plural, printable, shortened
from ctxrepair.servers.lsp.capabilities import capability
from ctxrepair.servers.lsp.diagnostics import SOURCE, PlacedWarning
from ctxrepair.servers.lsp.documents import Document, Files

DISMISSED = "git-ctx.dismissed"  # the command with which the editor says that it has made a dismissal's edit

TextEdits = dict[Document, list[types.TextEdit]]


@dataclass(frozen=True)
class Actions:
    files: Files
    client: types.ClientCapabilities

    def for_warnings(
        self, report: CheckReport, warnings: list[PlacedWarning], path: str, lines: range
    ) -> list[types.CodeAction]:
        """Those on the lines. From the edit behind a warning it can be mended too, wherever it is."""
        here = [each for each in warnings if each.location.path == path and each.location.line in lines]
        caused = [each for each in warnings if each.cause.path == path and each.cause.line in lines]
        actions = [self._mend(each) for each in here if each.edits]

        for target in dict.fromkeys(each.warning.target for each in here + caused):
            mendable = [each for each in warnings if each.warning.target == target and each.edits]
            if len(mendable) > 1:
                actions += self._mend_together(report, mendable)
            elif mendable and mendable[0] not in here:
                actions.append(self._mend(mendable[0]))
        return actions + [self._dismiss(report, each) for each in here]

    def for_fixes(self, report: FixReport, complaints: list[types.Diagnostic]) -> list[types.CodeAction]:
        actions = []
        for suggestion in report.results:
            file = suggestion.patch.file
            if file.lines != self.files.current(file.path).lines:  # the buffer lags behind its file
                continue
            title = f"Fix: {shortened(suggestion.description)} ({percentage(suggestion.chance)})"
            actions.append(self._action(title, self._text_edits(suggestion.patch.edits), complaints))
        return actions

    def _mend(self, placed: PlacedWarning) -> types.CodeAction:
        warning = placed.warning
        title = f"Update {warning.method.short} to match {warning.target.short}"
        action = self._action(title, self._text_edits(placed.edits), [placed.diagnostic])
        action.is_preferred = warning.certain
        return action

    def _mend_together(self, report: CheckReport, warnings: list[PlacedWarning]) -> list[types.CodeAction]:
        """Only while no lines have moved, since the plan reads the files that were judged."""
        if not report.texts or any(each.edits != list(each.warning.edits) for each in warnings):
            return []
        plan = EditPlan(report.texts)
        mended = [each.diagnostic for each in warnings if plan.add(each.edits)]
        title = f"Update {plural(len(mended), 'place')} to match {warnings[0].warning.target.short}"
        return [self._action(title, self._text_edits(plan.edits()), [])]

    def _dismiss(self, report: CheckReport, placed: PlacedWarning) -> types.CodeAction:
        warning, document = placed.warning, self.files.current(dismissals.FILE)
        pair = dismissals.pair_of(*names_to_dismiss(warning, report.lines(warning.method.path)))
        addition = dismissals.addition_to(document.body, pair)

        title = f"Dismiss: {warning.method.short} need not change with {warning.target.short}"
        action = self._action(title, {document: [document.appending(addition)]}, [placed.diagnostic])
        if capability(self.client, "workspace.apply_edit"):  # a simple client takes an edit or a command
            arguments = [self.files.current(warning.method.path).uri, document.text + addition]
            action.command = types.Command(action.title, DISMISSED, arguments=arguments)
        return action

    def _text_edits(self, edits: Iterable[LineEdit]) -> TextEdits:
        text_edits = {}
        for path, in_file in by_file(edits).items():
            document = self.files.current(path)
            in_file.sort(key=lambda edit: (edit.line, edit.end_line))
            text_edits[document] = list(map(document.text_edit, in_file))
        return text_edits

    def _action(self, title: str, edits: TextEdits, mended: Sequence[types.Diagnostic]) -> types.CodeAction:
        return types.CodeAction(
            printable(title),
            types.CodeActionKind.QuickFix,
            diagnostics=mended or None,
            edit=self._workspace_edit(edits),
        )

    def _workspace_edit(self, edits: TextEdits) -> types.WorkspaceEdit:
        """With versions where the client takes them, so that it refuses an edit that is out of date."""
        if not capability(self.client, "workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={document.uri: each for document, each in edits.items()})
        operations = capability(self.client, "workspace.workspace_edit.resource_operations") or ()
        steps: list[types.CreateFile | types.TextDocumentEdit] = []
        for document, text_edits in edits.items():
            if types.ResourceOperationKind.Create in operations and not document.text:
                steps.append(
                    types.CreateFile(document.uri, options=types.CreateFileOptions(ignore_if_exists=True))
                )
            version = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
            steps.append(types.TextDocumentEdit(version, text_edits))
        return types.WorkspaceEdit(document_changes=steps)


def complaints_in(context: types.CodeActionContext) -> list[types.Diagnostic]:
    """The errors and warnings of the editor's other tools, the gravest first."""
    errors, warnings = [], []
    for diagnostic in context.diagnostics:
        if diagnostic.source == SOURCE:
            continue
        if diagnostic.severity in (None, types.DiagnosticSeverity.Error):
            errors.append(diagnostic)
        elif diagnostic.severity == types.DiagnosticSeverity.Warning:
            warnings.append(diagnostic)
    return errors + warnings
