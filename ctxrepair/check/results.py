"""The report of a check: each warning with its reasons, at its lines in the files after the change."""

from dataclasses import replace

from ctxrepair.check.anchors import find_anchor
from ctxrepair.check.decide import Finding
from ctxrepair.check.look_alike import LookAlike
from ctxrepair.check.sides import Sides
from ctxrepair.check.suspects import Suspect, SuspectFinder
from ctxrepair.impact.explainer import LAST_RESORTS, Explainer
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.report import Report, Result
from ctxrepair.impact.wording import sentences
from ctxrepair.index.changes import Edit, edits_between, is_indexed, locate
from ctxrepair.index.index import Index
from ctxrepair.index.places import Place
from ctxrepair.index.project import Project

# These are choices. They change what a warning says, and never whether there is one.
MOST_REASONS = 2  # about one line of text
LIKENESS_OF_COPY = 0.4  # below it, matching code is more likely an idiom than a copy


class Reporter:
    """Findings go by the index from before the change, and the user reads the files from after it."""

    def __init__(self, project: Project, sides: Sides, finder: SuspectFinder, edits: list[Edit]) -> None:
        self._project = project
        self._sides = sides
        self._finder = finder
        self._edits = edits
        self._before = finder.index
        self._after = project.index(sides.new)

    def report(self, warnings: list[Finding], with_anchors: bool) -> Report:
        targets = self._targets()
        results = []
        for warning in warnings:
            method = self._find_after_change(warning.method)
            if not method or warning.edit not in targets:
                continue
            result = self._result(warning, method, targets[warning.edit])
            if with_anchors:
                result = replace(result, anchor=find_anchor(self._sides, warning.edit, self._edits))
            results.append(result)
        if results and self._sides.staged:
            results = self._mark_unstaged(results)
        return Report(tuple(targets.values()), tuple(results))

    def _targets(self) -> dict[Edit, Place]:
        """The edited methods as they are now, and then the removed ones as they were."""
        targets = new_versions(self._after, self._edits)
        for edit in self._edits:
            if not edit.new:
                targets[edit] = self._before.method(self._finder.number_of(edit))
        return targets

    def _result(self, warning: Finding, method: Place, target: Place) -> Result:
        same_edit = None
        if isinstance(warning.cause, Reason):
            reasons = [self._moved(warning.cause, warning.method)]
        else:
            reasons = self._reasons_of_impact(warning.cause, warning.target)
            look_alike = warning.cause.analysis.look_alikes.get(warning.method)
            if look_alike and look_alike.fits and look_alike.likeness >= LIKENESS_OF_COPY:
                reasons.insert(0, _where_edit_fits(look_alike, method))
                same_edit = look_alike.same_edit()

        shown = tuple(reasons[:MOST_REASONS])
        return Result(
            method, warning.score, target, sentences(shown), reason_details=shown, same_edit=same_edit
        )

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

    def _moved(self, reason: Reason, method: int) -> Reason:
        if not reason.location:
            return reason
        return replace(reason, location=self._find_line(method, reason.location.line))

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

    def _mark_unstaged(self, results: list[Result]) -> list[Result]:
        """The user may have made the change that a warning asks for, and forgotten only to stage it."""
        paths = {result.method.path for result in results}
        edited = set()
        for edit in edits_between(self._sides.new, self._project.snapshot(), lambda path: path in paths):
            if edit.old:
                edited.add(Location(edit.old_path, edit.old.method.line))

        marked = []
        for result in results:
            if Location(result.method.path, result.method.line) in edited:
                reasons = (Reason(ReasonKind.NOT_STAGED), *result.reason_details)
                result = replace(result, reasons=sentences(reasons), reason_details=reasons)
            marked.append(result)
        return marked


def new_versions(index: Index, edits: list[Edit]) -> dict[Edit, Place]:
    """The method that each edit modified or added, in the index from after the change."""
    methods = {}
    for edit in edits:
        if edit.new and is_indexed(index, edit.path):
            methods[edit] = index.method(locate(index, edit.path, edit.new))
    return methods


def _where_edit_fits(look_alike: LookAlike, method: Place) -> Reason:
    first = look_alike.fits[0]
    location = Location(method.path, method.line + look_alike.line_of(first))
    if first.splice.removed_count:
        return Reason(ReasonKind.LEFTOVER_CODE, location)
    return Reason(ReasonKind.MISSING_ADDITION, location)
