"""Findings about methods as results: each with its reasons, at its lines in the files after the change."""

from ctxrepair.check.change import Change
from ctxrepair.check.changed import edited_method
from ctxrepair.check.decide import Finding
from ctxrepair.check.look_alike import LookAlike
from ctxrepair.check.same_edit import with_same_edit
from ctxrepair.check.suspects import Suspect, SuspectFinder
from ctxrepair.impact.explainer import LAST_RESORTS, Explainer
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.impact.wording import sentences
from ctxrepair.index.places import Place
from ctxrepair.index.texts import Lines
from ctxrepair.syntax.editing import LineEdit, edits_to_get
from ctxrepair.syntax.embedded import code_lines
from ctxrepair.syntax.languages import language_in

# These are choices. They change what a warning says, and never whether there is one.
MOST_REASONS = 2  # about one line of text
LIKENESS_OF_COPY = 0.4  # below it, matching code is more likely an idiom than a copy
MOST_LINES_OF_SAME_EDIT = 6  # old and new together; a longer edit comes only as a patch


class Reporter:
    """Findings go by the index from before the change, and the user reads the files from after it."""

    def __init__(self, change: Change, finder: SuspectFinder) -> None:
        self._change = change
        self._finder = finder
        self._before = finder.index
        self._after = change.new_index

    def results(self, findings: list[Finding]) -> list[Result]:
        self._finder.excerpts.prepare(finding.method for finding in findings)
        results = []
        for finding in findings:
            method = self._find_after_change(finding.method)
            target = edited_method(self._change, finding.edit)
            if method and target:
                results.append(self._result(finding, method, target))
        return results

    def _result(self, finding: Finding, method: Place, target: Place) -> Result:
        edits: list[LineEdit] = []
        if isinstance(finding.cause, Reason):
            reasons = [finding.cause]
        else:
            reasons = self._reasons_of_impact(finding.cause, finding.target)
            if look_alike := self._copy_that_edit_fits(finding.cause, method):
                reasons.insert(0, _where_edit_fits(look_alike, method))
                edits = self._same_edits(finding.cause, look_alike, method)

        shown = tuple(reasons[:MOST_REASONS])
        return Result(
            method,
            finding.score,
            target,
            sentences(shown),
            same_edit=_before_and_after(self._file_lines(method), edits),
            reason_details=shown,
            edits=tuple(edits),
        )

    def _copy_that_edit_fits(self, suspect: Suspect, method: Place) -> LookAlike | None:
        before = suspect.analysis.look_alikes.get(suspect.method)
        if not before or not before.fits or before.likeness < LIKENESS_OF_COPY:
            return None
        # It is aligned anew, since the change may have given it other comments or formatting.
        now = LookAlike(suspect.analysis.diff, "\n".join(self._code_of(method)))
        return now if now.fits else None

    def _same_edits(self, suspect: Suspect, look_alike: LookAlike, method: Place) -> list[LineEdit]:
        code = self._code_of(method)
        edited = with_same_edit(suspect.analysis.diff, look_alike, "\n".join(code))
        # A notebook holds its code in strings, so an edit of that code is no edit of the file's lines.
        if edited is None or code != self._file_lines(method)[method.line - 1 : method.end_line]:
            return []
        return edits_to_get(method.path, method.line, code, edited)

    def _code_of(self, method: Place) -> Lines:
        language = language_in(self._change.new, method.path)
        assert language
        _, lines = code_lines(language, self._file_lines(method))
        return lines[method.line - 1 : method.end_line]

    def _file_lines(self, method: Place) -> Lines:
        return self._change.new_texts.lines(method.path) or ()

    def _reasons_of_impact(self, suspect: Suspect, target: int) -> list[Reason]:
        def find_line(method: int, line: int) -> Location | None:
            if method == target:  # its lines are no longer what they were
                return None
            return self._find_line(method, line)

        ranking = suspect.analysis.ranking
        explainer = Explainer(self._finder.excerpts, target, ranking.cochange, find_line)
        reasons = ranking.strongest_first(suspect.method, explainer.reasons(suspect.method))
        telling = [reason for reason in reasons if reason.kind not in LAST_RESORTS]
        return telling or reasons[:1]

    def _find_line(self, method: int, old_line: int) -> Location | None:
        """Where a line of an untouched method is now."""
        info = self._find_after_change(method)
        if not info:
            return None
        offset = old_line - int(self._before.methods.line[method])
        return Location(info.path, info.line + offset)

    def _find_after_change(self, method: int) -> Place | None:
        before, after = self._before, self._after
        label = before.label(method)
        path = before.path_of(method)
        namesakes = after.named(label.name)

        # A file may define the same method several times, as in the branches of an `#if`.
        definitions = [
            other for other in namesakes if after.path_of(other) == path and after.label(other) == label
        ]
        if definitions:
            old_definitions = [other for other in before.methods_in(path) if before.label(other) == label]
            position = min(old_definitions.index(method), len(definitions) - 1)
            return after.method(definitions[position])

        # Its file was moved, or its class renamed, so only its code can tell.
        phrases = before.bags["phrases"].terms_in(method).tolist()
        for other in namesakes:
            if after.bags["phrases"].terms_in(other).tolist() == phrases:
                return after.method(other)
        return None


def _before_and_after(lines: Lines, edits: list[LineEdit]) -> tuple[str, str] | None:
    """The lines from the first edit to the last, if they are few."""
    if not edits:
        return None
    first = edits[0].line
    old = lines[first - 1 : edits[-1].end_line]
    new = list(old)
    for edit in reversed(edits):
        new[edit.line - first : edit.end_line - first + 1] = edit.lines
    if len(old) + len(new) > MOST_LINES_OF_SAME_EDIT:
        return None
    return "\n".join(old), "\n".join(new)


def _where_edit_fits(look_alike: LookAlike, method: Place) -> Reason:
    first = look_alike.fits[0]
    location = Location(method.path, method.line + look_alike.line_of(first))
    if first.splice.removed_count:
        return Reason(ReasonKind.LEFTOVER_CODE, location)
    return Reason(ReasonKind.MISSING_ADDITION, location)
