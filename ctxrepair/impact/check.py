"""One `check`: from a change to the few warnings that it deserves."""

from dataclasses import dataclass

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.changes import Edit, edits_between, locate
from ctxrepair.impact.dismissals import pair_of, read_dismissals
from ctxrepair.impact.ranking import Approach, LearnedRanker, open_ranker
from ctxrepair.impact.report import Report
from ctxrepair.impact.suspects import Investigator
from ctxrepair.impact.verdicts import Verdict, is_bulk, judge, load_check_model, worth_saying
from ctxrepair.impact.wording import note_unstaged, word_warning
from ctxrepair.index.index import Index, MethodInfo
from ctxrepair.index.project import Project
from ctxrepair.repo.settings import SENSITIVITIES
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import operation_under_way, unpushed_commits
from ctxrepair.syntax.roles import says_generated

MOST_FILES = 100  # more are not even compared


@dataclass(frozen=True)
class Check:
    """With neither `since` nor `commit`, the staged change."""

    since: str | None = None
    commit: str | None = None
    history: bool = True
    sensitivity: str | None = None
    list_targets: bool = True  # listing them when there is no warning costs a second index


def run_check(project: Project, check: Check) -> Report:
    sensitivity = check.sensitivity or project.settings.sensitivity
    if sensitivity not in SENSITIVITIES:
        raise CtxError(f"the sensitivity must be one of {', '.join(SENSITIVITIES)}")
    old, new, replayed = _sides(project, check)
    edits = None if replayed else own_edits(project, old, new)
    if edits is None or is_bulk(edits):
        notice(f"a {replayed or 'bulk change'} is not checked")
        return Report()

    if not any(edit.old for edit in edits):  # new methods leave nothing behind
        return Report(tuple(_targets(project.index(new), edits).values())) if check.list_targets else Report()

    investigator = investigate(project, old, check.history)
    model = load_check_model(project.settings.check_model)
    threshold, staged = model.thresholds[sensitivity], check.since is None and check.commit is None
    doubts = [verdict for verdict in judge(investigator, model, edits) if verdict.score >= threshold]
    doubts = _undismissed(investigator.index, new, doubts)
    warnings = worth_saying(_not_done_earlier(investigator, doubts) if staged else doubts, threshold)
    if not warnings and not check.list_targets:
        return Report()

    index = project.index(new)
    removed = {
        edit: investigator.index.method(investigator.number_of(edit)) for edit in edits if not edit.new
    }
    targets = _targets(index, edits) | removed
    by_number = {investigator.number_of(edit): info for edit, info in targets.items() if edit.old}
    results = [each for w in warnings if (each := word_warning(investigator, index, w, by_number[w.target]))]
    return Report(
        tuple(targets.values()), tuple(note_unstaged(project, index, results) if staged else results)
    )


def own_edits(project: Project, old: Snapshot, new: Snapshot) -> list[Edit] | None:
    """The edits to code that results may come from; None if there are too many files to look at."""
    in_both = set(old.blobs.values()) & set(new.blobs.values())

    def only_moved(path: str) -> bool:
        return (path in old.blobs) != (path in new.blobs) and (
            old.blobs.get(path) or new.blobs[path]
        ) in in_both

    paths = {path for path in old.changed_paths(new) if project.shows(path) and not only_moved(path)}
    if len(paths) > MOST_FILES:
        return None
    included = project.settings.include
    return [
        edit
        for edit in edits_between(old, new, paths.__contains__)
        if (version := edit.new or edit.old)
        and ("tests" in included or not version.method.is_test)
        and ("generated" in included or not says_generated(version.outline.parsed.code))
    ]


def investigate(project: Project, old: Snapshot, history: bool = True) -> Investigator:
    ranker = open_ranker(project, project.index(old), Approach("learned", "lexical", history))
    assert isinstance(ranker, LearnedRanker)
    return Investigator(ranker)


def _sides(project: Project, check: Check) -> tuple[Snapshot, Snapshot, str | None]:
    """Before and after, and the kind of operation if the change only replays others."""
    repo = project.repo
    if check.since is not None and check.commit is not None:
        raise CtxError("--since cannot go with --commit; give only one of them")
    if check.since is not None:
        head = repo.commit("HEAD")
        return project.at_commit(repo.merge_base(check.since, head)), project.at_commit(head), None
    if check.commit is not None:
        commit = repo.commit(check.commit)
        merge = "merge" if repo.find_commit(f"{commit}^2") else None
        return project.at_commit(repo.parent(commit)), project.at_commit(commit), merge
    staged = project.staged()
    return project.at_commit(staged.commit), staged, operation_under_way(repo)


def _targets(index: Index, edits: list[Edit]) -> dict[Edit, MethodInfo]:
    return {edit: index.method(locate(index, edit.path, edit.new)) for edit in edits if edit.new}


def _undismissed(index: Index, new: Snapshot, doubts: list[Verdict]) -> list[Verdict]:
    dismissed = read_dismissals(new.repo, new.commit) if doubts else set()
    return [
        each for each in doubts if pair_of(*map(index.method, (each.method, each.target))) not in dismissed
    ]


def _not_done_earlier(investigator: Investigator, doubts: list[Verdict]) -> list[Verdict]:
    """What the branch's unpushed commits changed is part of this change, unless it is plainly broken."""
    if not doubts:
        return []
    commits = unpushed_commits(investigator.index.snapshot.repo)
    done = investigator.ranker.gatherer.past.modified_in(commits, [each.method for each in doubts])
    return [each for each in doubts if each.breach or each.method not in done]
