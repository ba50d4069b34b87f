"""A check's warnings, at their places in the text as it is now."""

from dataclasses import dataclass
from functools import cache

from lsprotocol import types

from ctxrepair.api import CheckReport, LineEdit, Location, Result
from ctxrepair.check.unstaged import moved, touches
from ctxrepair.feedback import printable
from ctxrepair.index.texts import ChangedFile
from ctxrepair.servers.lsp.documents import Files

SOURCE = "git ctx"


@dataclass(frozen=True)
class PlacedWarning:
    warning: Result  # with its lines as they were judged
    location: Location
    cause: Location  # the edit behind it
    edits: list[LineEdit]  # none, too, if their lines have been edited since
    diagnostic: types.Diagnostic


def place_warnings(report: CheckReport, files: Files) -> list[PlacedWarning]:
    """A half-typed buffer is not what was judged. Warnings move with their lines, unless it touches them."""

    @cache
    def since_judged(path: str) -> ChangedFile:
        judged, document = report.lines(path), files.current(path)
        if document.version is None and not document.text:  # as outside a sparse checkout
            return ChangedFile(path, judged, judged)
        return ChangedFile(path, judged, document.lines)

    def is_touched(span: LineEdit) -> bool:
        return touches(since_judged(span.path), span)

    def now(path: str, line: int) -> Location:
        return Location(path, moved(since_judged(path), LineEdit(path, line, line, ())).line)

    placed = []
    for warning in report.results:
        path, target = warning.method.path, warning.target
        own_line = LineEdit(path, warning.line, warning.line, ())
        if is_touched(own_line) or is_touched(LineEdit(target.path, target.line, target.end_line, ())):
            continue
        location, cause = now(path, warning.line), now(target.path, _line_of_cause(warning))
        edits = []
        if not any(map(is_touched, warning.edits)):
            edits = [moved(since_judged(edit.path), edit) for edit in warning.edits]
        diagnostic = _diagnostic(warning, location, cause, files)
        placed.append(PlacedWarning(warning, location, cause, edits, diagnostic))
    return placed


def failure_diagnostic(message: str) -> types.Diagnostic:
    """It stands in each open file, which would otherwise look as if all were well."""
    first_line = types.Range(types.Position(0, 0), types.Position(0, 0))
    severity = types.DiagnosticSeverity.Warning
    return types.Diagnostic(
        first_line, f"Not checked: {message}", severity, code="not-checked", source=SOURCE
    )


def _line_of_cause(warning: Result) -> int:
    """A changed line in the target, or else its first."""
    anchor, target = warning.anchor, warning.target
    if anchor and anchor.path == target.path:
        is_whole_file = target.symbol == target.path
        if is_whole_file or target.line <= anchor.line <= target.end_line:
            return anchor.line
    return target.line


def _diagnostic(warning: Result, location: Location, cause: Location, files: Files) -> types.Diagnostic:
    lead = printable(f"You changed {warning.target.short}")
    changed = files.current(cause.path)
    link = types.DiagnosticRelatedInformation(types.Location(changed.uri, changed.range_of(cause.line)), lead)
    return types.Diagnostic(
        range=files.current(location.path).range_of(location.line),
        message=f"{lead}: {printable('; '.join(warning.reasons))}",
        severity=types.DiagnosticSeverity.Error if warning.certain else types.DiagnosticSeverity.Warning,
        code=warning.cause.kind.value if warning.cause else None,
        source=SOURCE,
        related_information=[link],
    )
