"""One `check`: from a change to the few warnings that it deserves."""

from dataclasses import dataclass

from ctxrepair.check.decide import choose_warnings, score_findings
from ctxrepair.check.filters import drop_dismissed, drop_done_earlier, drop_merged_in
from ctxrepair.check.model import load_check_model
from ctxrepair.check.sides import Sides, find_sides, is_bulk, own_edits
from ctxrepair.check.suspects import SuspectFinder
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.model import load_impact_model
from ctxrepair.impact.report import Report
from ctxrepair.index.changes import Edit, is_indexed
from ctxrepair.index.history import read_history
from ctxrepair.index.project import Project
from ctxrepair.repo.settings import SENSITIVITIES
from ctxrepair.repo.snapshot import Snapshot


@dataclass(frozen=True)
class CheckQuery:
    """With neither `since` nor `commit`, the staged change."""

    since: str | None = None
    commit: str | None = None
    history: bool = True
    sensitivity: str | None = None
    list_targets: bool = True  # listing them when there is no warning costs a second index
    until: str = "HEAD"  # where the commits since `since` end
    unasked: bool = False  # run by a hook, which does not remark on every merge
    anchors: bool = False  # give each warning its line in the diff, which costs a diff of lines


def run_check(project: Project, query: CheckQuery) -> Report:
    sensitivity = query.sensitivity or project.settings.sensitivity
    if sensitivity not in SENSITIVITIES:
        raise CtxError(f"the sensitivity must be one of {', '.join(SENSITIVITIES)}")

    # 1. Read the change.
    sides = find_sides(project, query.since, query.commit, query.until)
    edits = _edits_to_check(project, sides, query.unasked)
    if edits is None:
        return Report()
    if not _touches_old_methods(edits):
        return _report_of_additions(project, sides, edits) if query.list_targets else Report()

    # 2. Score the methods that it left alone.
    finder = open_suspect_finder(project, sides.old, query.history)
    edits = [edit for edit in edits if not edit.old or is_indexed(finder.index, edit.old_path)]
    model = load_check_model(project.settings.check_model)
    threshold = model.thresholds[sensitivity]
    findings = [finding for finding in score_findings(finder, model, edits) if finding.score >= threshold]

    # 3. Drop what the user has dealt with, and choose among the rest.
    findings = drop_dismissed(findings, finder.index, sides.new)
    if sides.amended_merge:
        findings = drop_merged_in(findings, sides.amended_merge, sides.new)
    if sides.staged:
        findings = drop_done_earlier(findings, finder.index, finder.history)
    warnings = choose_warnings(findings, threshold)
    if not warnings and not query.list_targets:
        return Report()

    # 4. Explain the warnings. Most commits have none, so the hook imports this step only when it gets here.
    from ctxrepair.check.results import Reporter

    return Reporter(project, sides, finder, edits).report(warnings, with_anchors=query.anchors)


def open_suspect_finder(project: Project, old: Snapshot, history: bool = True) -> SuspectFinder:
    """The check always uses the learned ranker with no neural encoder, as its own model was trained so."""
    index = project.index(old)
    commits = read_history(project, old.commit if history else None)
    return SuspectFinder(index, commits, load_impact_model(project.settings.impact_model))


def _edits_to_check(project: Project, sides: Sides, unasked: bool) -> list[Edit] | None:
    """None for a change that is not checked. The user is told, unless a hook has nothing to apologise for."""
    if sides.replay:
        operation = sides.replay.operation
        if sides.replay.with_own_edits:
            notice(f"a {operation} is not checked, nor are the edits that you made along with it")
        elif not unasked:
            notice(f"a {operation} is not checked")
        return None

    edits = own_edits(project, sides.old, sides.new)
    if edits is not None and not is_bulk(edits):
        return edits
    only_adds = edits is not None and not _touches_old_methods(edits)
    if not (unasked and only_adds):
        notice("a bulk change is not checked")
    return None


def _touches_old_methods(edits: list[Edit]) -> bool:
    """A change that only adds methods leaves nothing behind."""
    return any(edit.old for edit in edits)


def _report_of_additions(project: Project, sides: Sides, edits: list[Edit]) -> Report:
    from ctxrepair.check.results import new_versions

    return Report(tuple(new_versions(project.index(sides.new), edits).values()))
