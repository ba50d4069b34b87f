"""One `check`: from a change to the few warnings that it deserves."""

from dataclasses import dataclass

from ctxrepair.check.decide import Finding, is_bulk, judge, load_check_model, worth_saying
from ctxrepair.check.dismissals import pair_of, read_dismissals
from ctxrepair.check.messages import note_unstaged, word_warning
from ctxrepair.check.sides import find_sides, own_edits
from ctxrepair.check.suspects import SuspectFinder
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.ranker import LearnedRanker, RankingOptions, open_ranker
from ctxrepair.impact.report import Report
from ctxrepair.index.changes import Edit, edits_between, is_indexed, locate
from ctxrepair.index.index import Index, MethodInfo
from ctxrepair.index.project import Project
from ctxrepair.repo.settings import SENSITIVITIES
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import unpushed_commits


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


def run_check(project: Project, check: CheckQuery) -> Report:
    sensitivity = check.sensitivity or project.settings.sensitivity
    if sensitivity not in SENSITIVITIES:
        raise CtxError(f"the sensitivity must be one of {', '.join(SENSITIVITIES)}")
    sides = find_sides(project, check.since, check.commit, check.until)
    old, new = sides.old, sides.new
    if replay := sides.replay:
        if replay.with_own_edits:
            notice(f"a {replay.operation} is not checked, nor are the edits that you made along with it")
        elif not check.unasked:
            notice(f"a {replay.operation} is not checked")
        return Report()
    edits = own_edits(project, old, new)
    if edits is None or is_bulk(edits):
        if not check.unasked or edits is None or any(edit.old for edit in edits):
            notice("a bulk change is not checked")
        return Report()

    if not any(edit.old for edit in edits):  # new methods leave nothing behind
        return Report(tuple(_targets(project.index(new), edits).values())) if check.list_targets else Report()

    investigator = open_suspect_finder(project, old, check.history)
    edits = [edit for edit in edits if not edit.old or is_indexed(investigator.index, edit.old_path)]
    model = load_check_model(project.settings.check_model)
    threshold, staged = model.thresholds[sensitivity], check.since is None and check.commit is None
    doubts = [verdict for verdict in judge(investigator, model, edits) if verdict.score >= threshold]
    doubts = _undismissed(investigator.index, new, doubts)
    if sides.amended_merge:
        doubts = _caused_by_amend(investigator, sides.amended_merge, new, edits, doubts)
    warnings = worth_saying(_not_done_earlier(investigator, doubts) if staged else doubts, threshold)
    if not warnings and not check.list_targets:
        return Report()

    index = project.index(new)
    removed = {
        edit: investigator.index.method(investigator.number_of(edit)) for edit in edits if not edit.new
    }
    targets = _targets(index, edits) | removed
    by_number = {investigator.number_of(edit): info for edit, info in targets.items() if edit.old}
    warnings = [warning for warning in warnings if warning.target in by_number]
    results = [each for w in warnings if (each := word_warning(investigator, index, w, by_number[w.target]))]
    return Report(
        tuple(targets.values()), tuple(note_unstaged(project, index, results) if staged else results)
    )


def open_suspect_finder(project: Project, old: Snapshot, history: bool = True) -> SuspectFinder:
    ranker = open_ranker(project, project.index(old), RankingOptions("learned", "lexical", history))
    assert isinstance(ranker, LearnedRanker)
    return SuspectFinder(ranker)


def _targets(index: Index, edits: list[Edit]) -> dict[Edit, MethodInfo]:
    return {
        edit: index.method(locate(index, edit.path, edit.new))
        for edit in edits
        if edit.new and is_indexed(index, edit.path)
    }


def _undismissed(index: Index, new: Snapshot, doubts: list[Finding]) -> list[Finding]:
    dismissed = read_dismissals(new.repo, new.commit) if doubts else set()
    return [
        each for each in doubts if pair_of(*map(index.method, (each.method, each.target))) not in dismissed
    ]


def _caused_by_amend(
    investigator: SuspectFinder, merge: Snapshot, new: Snapshot, edits: list[Edit], doubts: list[Finding]
) -> list[Finding]:
    """Against its first parent a merge holds all that was merged, which has been judged before."""
    amended = {_name_of(edit) for edit in edits_between(merge, new)}
    targets = {investigator.number_of(edit) for edit in edits if edit.old and _name_of(edit) in amended}
    return [each for each in doubts if each.target in targets]


def _name_of(edit: Edit) -> tuple[str, str]:
    version = edit.new or edit.old
    assert version
    return edit.path, version.method.local_name


def _not_done_earlier(investigator: SuspectFinder, doubts: list[Finding]) -> list[Finding]:
    """What the branch's unpushed commits changed is part of this change, unless it is plainly broken."""
    before = investigator.index.snapshot
    if not doubts or not before.commit:
        return doubts
    commits = unpushed_commits(before.repo, before.commit)
    done = investigator.ranker.gatherer.past.modified_in(commits, [each.method for each in doubts])
    return [each for each in doubts if each.breach or each.method not in done]
