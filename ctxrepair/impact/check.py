"""One `check`: from a change to the few warnings that it deserves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.changes import Edit, edits_between, locate
from ctxrepair.impact.dismissals import pair_of, read_dismissals
from ctxrepair.impact.ranking import Approach, LearnedRanker, open_ranker
from ctxrepair.impact.reasons import PLACE, Explainer, by_strength
from ctxrepair.impact.report import Report, Result
from ctxrepair.impact.suspects import Investigator
from ctxrepair.impact.verdicts import Verdict, is_bulk, judge, load_check_model, worth_saying
from ctxrepair.index.index import Index, MethodInfo
from ctxrepair.index.project import Project
from ctxrepair.repo.settings import SENSITIVITIES
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import operation_under_way, unpushed_commits
from ctxrepair.syntax.roles import says_generated

MOST_FILES = 100  # more are not even compared
MOST_REASONS = 2
TWIN_LIKENESS = 0.4  # below it, matching code is more likely an idiom than a copy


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

    warnings: list[Verdict] = []
    staged = check.since is None and check.commit is None
    if any(edit.old for edit in edits):
        investigator, model = (
            investigate(project, old, check.history),
            load_check_model(project.settings.check_model),
        )
        threshold = model.thresholds[sensitivity]
        doubts = [verdict for verdict in judge(investigator, model, edits) if verdict.score >= threshold]
        warnings = worth_saying(_unanswered(project, investigator, doubts, staged), threshold)
    if not edits or not (warnings or check.list_targets):
        return Report()

    index = project.index(new)
    targets = {edit: index.method(locate(index, edit.path, edit.new)) for edit in edits if edit.new}
    if any(edit.old for edit in edits):
        targets |= {e: investigator.index.method(investigator.number_of(e)) for e in edits if not e.new}
    by_number = {investigator.number_of(edit): info for edit, info in targets.items() if edit.old}
    results = [_result(investigator, index, verdict, by_number[verdict.target]) for verdict in warnings]
    found = [result for result in results if result]
    return Report(
        tuple(targets.values()), tuple(_noting_unstaged(project, index, found) if staged else found)
    )


def own_edits(project: Project, old: Snapshot, new: Snapshot) -> list[Edit] | None:
    """The edits to code that results may come from; None if there are too many files to look at."""
    before, after = set(old.blobs.values()), set(new.blobs.values())
    changed = [path for path in old.changed_paths(new) if project.shows(path)]
    # A file that was only moved has nothing to compare.
    wanted = {
        path
        for path in changed
        if (path in old.blobs and path in new.blobs)
        or (old.blobs.get(path) or new.blobs[path]) not in before & after
    }
    if len(wanted) > MOST_FILES:
        return None
    edits = edits_between(old, new, wanted.__contains__)
    if "generated" in project.settings.include:
        return edits
    versions = {edit.path: version for edit in edits if (version := edit.new or edit.old)}
    generated = {path for path, each in versions.items() if says_generated(each.outline.parsed.code)}
    return [edit for edit in edits if edit.path not in generated]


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


def _unanswered(
    project: Project, investigator: Investigator, doubts: list[Verdict], staged: bool
) -> list[Verdict]:
    """Those that the user has not dismissed, nor dealt with earlier on the branch."""
    if not doubts:
        return []
    index = investigator.index
    dismissed = read_dismissals(project.repo, index.snapshot.commit)
    past = investigator.ranker.gatherer.past
    done = (
        past.modified_in(unpushed_commits(project.repo), [each.method for each in doubts])
        if staged
        else set()
    )
    return [
        each
        for each in doubts
        if (each.breach or each.method not in done)
        and pair_of(index.method(each.method), index.method(each.target)) not in dismissed
    ]


def _result(investigator: Investigator, index: Index, verdict: Verdict, target: MethodInfo) -> Result | None:
    """The warning, with its lines as they are after the change."""
    before = investigator.index
    now = _same_method(before, verdict.method, index)
    if now is None:
        return None
    info = index.method(now)
    shift = info.line - int(before["method.line"][verdict.method])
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


def _noting_unstaged(project: Project, index: Index, results: Sequence[Result]) -> list[Result]:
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
