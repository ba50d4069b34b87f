"""The source of doubts about whole methods: those that usually change with an edited one, or resemble it."""

from ctxrepair.check.change import Change
from ctxrepair.check.choosing import Candidate
from ctxrepair.check.decide import Finding, score_findings
from ctxrepair.check.model import load_check_model
from ctxrepair.check.sides import is_bulk
from ctxrepair.check.suspects import SuspectFinder
from ctxrepair.feedback import notice
from ctxrepair.impact.method_history import MethodHistory
from ctxrepair.impact.model import load_impact_model
from ctxrepair.index.changes import is_indexed
from ctxrepair.index.history import read_history
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot


def find_methods(change: Change, history: bool, sensitivity: str | None) -> list[Candidate]:
    """The likeliest first. A method may come up once for each edit."""
    edits = change.method_edits
    if edits is not None and not any(edit.modifies for edit in edits):  # only a modified one has companions
        return []
    if edits is None or is_bulk(edits):
        notice("a bulk change is not checked for methods that go with the edited ones")
        return []

    finder = _finder_in(change.project, change.old_index, history)
    edits = [edit for edit in edits if not edit.old or is_indexed(finder.index, edit.old_path)]
    model = load_check_model(change.project.settings.check_model)
    findings = score_findings(finder, model, edits)
    if sensitivity:
        findings = [finding for finding in findings if finding.score >= model.thresholds[sensitivity]]
    findings = _not_done_earlier(findings, finder, change)
    if not findings:
        return []

    # Most commits have no finding, so the hook imports this step only when it gets here.
    from ctxrepair.check.results import Reporter

    results = Reporter(change, finder).results(findings)
    return [Candidate(result, model.thresholds) for result in results]


def open_suspect_finder(project: Project, old: Snapshot, history: bool = True) -> SuspectFinder:
    return _finder_in(project, project.index(old), history)


def _finder_in(project: Project, index: Index, history: bool) -> SuspectFinder:
    """The check always uses the learned ranker with no neural encoder, as its own model was trained so."""
    commits = read_history(project, index.snapshot.commit if history else None)
    return SuspectFinder(index, commits, load_impact_model(project.settings.impact_model))


def _not_done_earlier(findings: list[Finding], finder: SuspectFinder, change: Change) -> list[Finding]:
    """A method that an earlier commit of the branch modified is done, unless a rule shows that it is not."""
    if not findings or not change.earlier_commits:
        return findings
    methods = [finding.method for finding in findings]
    done = MethodHistory(finder.index, finder.history).modified_in(change.earlier_commits, methods)
    return [finding for finding in findings if finding.is_breakage or finding.method not in done]
