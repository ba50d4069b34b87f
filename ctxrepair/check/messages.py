"""A verdict of the check, put into words and into the lines of the files as they are after the change."""

from collections.abc import Sequence
from dataclasses import replace

from ctxrepair.check.decide import Finding
from ctxrepair.check.suspects import SuspectFinder
from ctxrepair.impact.reasons import PLACE, Explainer, by_strength
from ctxrepair.impact.report import Result
from ctxrepair.index.changes import edits_between
from ctxrepair.index.index import Index, MethodInfo
from ctxrepair.index.project import Project

MOST_REASONS = 2
TWIN_LIKENESS = 0.4  # below it, matching code is more likely an idiom than a copy


def word_warning(
    investigator: SuspectFinder, index: Index, verdict: Finding, target: MethodInfo
) -> Result | None:
    """None if the method cannot be found in `index`, the one from after the change."""
    before = investigator.index
    now = _same_method(before, verdict.method, index)
    if now is None:
        return None
    info = index.method(now)
    shift = info.line - int(before.methods.line[verdict.method])
    if not verdict.suspect:
        line = (before.call_line(verdict.method, verdict.target) or 0) + shift
        return Result(info, verdict.score, target, (verdict.breach.replace("{line}", str(line)),))

    study = verdict.suspect.study
    shifts = {verdict.method: shift, verdict.target: None}  # the target's own lines have changed
    reasons = Explainer(investigator.excerpts, verdict.target, study.evidence.cochange, shifts).reasons(
        verdict.method
    )
    reasons = by_strength(investigator.ranker.model, study.evidence, verdict.method, reasons)
    texts = [reason.text for reason in reasons if reason.kind != PLACE] or [reasons[0].text]
    twin = study.twins.get(verdict.method)
    if not twin or not twin.places or twin.likeness < TWIN_LIKENESS:
        return Result(info, verdict.score, target, tuple(texts[:MOST_REASONS]))
    splice, line = twin.places[0][0], info.line + twin.first_line()
    left = (
        "the code you changed is still here"
        if splice.stop > splice.start
        else "what you added is missing here"
    )
    texts = [f"{left}, at line {line}", *texts]
    return Result(info, verdict.score, target, tuple(texts[:MOST_REASONS]), same_edit=twin.same_edit())


def _same_method(before: Index, method: int, after: Index) -> int | None:
    label, path = before.label(method), before.path_of(method)
    namesakes = after.named(label.name)
    here = [each for each in namesakes if after.path_of(each) == path and after.label(each) == label]
    if not here:  # its file was moved, or its class renamed
        terms = before.bags["phrases"].terms_in(method).tolist()
        return next(
            (each for each in namesakes if after.bags["phrases"].terms_in(each).tolist() == terms), None
        )
    earlier = sum(before.label(each) == label for each in before.methods_in(path) if each < method)
    return here[min(earlier, len(here) - 1)]


def note_unstaged(project: Project, index: Index, results: Sequence[Result]) -> list[Result]:
    if not results:
        return []
    paths = {result.method.path for result in results}
    edits = edits_between(index.snapshot, project.snapshot(), paths.__contains__)
    edited = {(edit.old_path, edit.old.method.line) for edit in edits if edit.old}
    return [
        replace(each, reasons=("edited, but not staged", *each.reasons))
        if (each.method.path, each.method.line) in edited
        else each
        for each in results
    ]
