"""One `impact` query, from its targets to its report."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.explainer import Explainer
from ctxrepair.impact.ranker import Ranker, Ranking, RankingOptions, open_ranker
from ctxrepair.impact.report import CallLink, Report, Result
from ctxrepair.impact.wording import sentences
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project, report_skipped
from ctxrepair.index.targets import Target, resolve
from ctxrepair.repo.settings import RANKERS
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import best_first

SCOPES = ("all", "file", "other")
MOST_TARGETS = 50  # each costs one ranking; of more, the longest methods stand for the rest
MOST_REASONS = 3  # about one line of text; `explain` gives them all


@dataclass(frozen=True)
class ImpactQuery:
    targets: Sequence[str | Target] = ()  # none: the changed methods
    rev: str | None = None
    staged: bool = False
    since: str | None = None
    scope: str = "all"
    top: int = 10  # 0 for all
    explain: bool = False
    options: RankingOptions = field(default_factory=RankingOptions)


class MergedRanking:
    """The rankings of several targets as one, in which each method has its best score."""

    def __init__(self, index: Index) -> None:
        self.scores = np.full(len(index), -np.inf)
        self.best_target = np.zeros(len(index), np.intp)  # for each method, the one that gave it that score
        self.by_target: dict[int, Ranking] = {}

    def add(self, target: int, ranking: Ranking) -> None:
        better = ranking.scores > self.scores
        self.scores[better] = ranking.scores[better]
        self.best_target[better] = target
        self.by_target[target] = ranking


def find_impact(project: Project, query: ImpactQuery) -> Report:
    _validate(query)
    index, targets = _find_targets(project, query)
    report_skipped(index)
    if not targets:
        return Report()

    ranker = open_ranker(project, index, query.options)
    history_is_wanted = query.options.history and project.settings.history
    if history_is_wanted and (note := ranker.history_note()):
        notice(note)
    merged = _rank(index, ranker, targets)

    methods = _best_in_scope(index, merged.scores, targets, query)
    results = _explain(index, merged, methods, in_full=query.explain)
    return Report(tuple(map(index.method, targets)), tuple(results), ranker.calibrated)


def _validate(query: ImpactQuery) -> None:
    if query.scope not in SCOPES or query.top < 0:
        raise CtxError(f"the scope must be one of {', '.join(SCOPES)}, and the number of results 0 or more")
    if query.options.ranker not in (None, *RANKERS):
        raise CtxError(f"the ranker must be one of {', '.join(RANKERS)}")
    if query.staged and (query.rev is not None or query.since is not None):
        raise CtxError("--staged cannot go with --rev or --since; give only one of them")
    if query.targets and (query.staged or query.since is not None):
        raise CtxError("--staged and --since choose the targets themselves; leave them out, or the targets")


def _find_targets(project: Project, query: ImpactQuery) -> tuple[Index, list[int]]:
    """An index that holds the targets, and their numbers in it."""
    snapshot = project.staged() if query.staged else project.snapshot(query.rev)
    if query.targets:
        return resolve(project, snapshot, query.targets)
    return _changed_methods(project, _start_of_change(project, query, snapshot), snapshot)


def _start_of_change(project: Project, query: ImpactQuery, snapshot: Snapshot) -> Snapshot:
    tip = snapshot.commit or "HEAD"
    if query.since is not None:
        return project.at_commit(project.repo.merge_base(query.since, tip))
    if query.rev is not None:
        return project.at_commit(project.repo.parent(tip))
    return project.at_commit(tip)


def _changed_methods(project: Project, old: Snapshot, new: Snapshot) -> tuple[Index, list[int]]:
    from ctxrepair.index.changes import edits_between, is_indexed, locate  # named targets need no parser

    edits = edits_between(old, new)
    index = project.index(new, {edit.path for edit in edits if edit.new})
    methods = set()
    for edit in edits:
        if edit.new and is_indexed(index, edit.path):
            methods.add(locate(index, edit.path, edit.new))

    if not edits:
        notice("no method was edited or added; name one, as in Foo#bar")
    elif not methods:
        notice("no method was edited or added; `git ctx check` finds the callers of removed ones")
    return index, sorted(methods)


def _rank(index: Index, ranker: Ranker, targets: list[int]) -> MergedRanking:
    if len(targets) > MOST_TARGETS:
        notice(f"ranking for the {MOST_TARGETS} longest of {len(targets):,} targets")
    merged = MergedRanking(index)
    for position in best_first(index.methods.tokens[targets], MOST_TARGETS):
        target = int(targets[position])
        merged.add(target, ranker.rank(target))
    return merged


def _best_in_scope(index: Index, scores: np.ndarray, targets: list[int], query: ImpactQuery) -> list[int]:
    eligible = index.shown & np.isfinite(scores)
    eligible[targets] = False
    if query.scope == "file":
        eligible &= np.isin(index.file, index.file[targets])
    elif query.scope == "other":
        eligible &= ~np.isin(index.file, index.file[targets])

    methods = np.flatnonzero(eligible)
    order = best_first(scores[methods], query.top or len(methods))
    best: list[int] = methods[order].tolist()
    return best


def _explain(index: Index, merged: MergedRanking, methods: list[int], in_full: bool) -> list[Result]:
    excerpts = Excerpts(index)
    excerpts.prepare([*methods, *merged.best_target[methods]])
    explainers: dict[int, Explainer] = {}
    results = []
    for method in methods:
        target = int(merged.best_target[method])
        ranking = merged.by_target[target]
        if target not in explainers:
            explainers[target] = Explainer(excerpts, target, ranking.cochange)
        explainer = explainers[target]

        reasons = ranking.strongest_first(method, explainer.reasons(method))
        call_path: list[CallLink] = []
        commits: list[str] = []
        if in_full:
            call_path = _call_path(index, explainer, method)
            commits = explainer.shared_commits(method)
        else:
            reasons = reasons[:MOST_REASONS]

        result = Result(
            method=index.method(method),
            score=float(merged.scores[method]),
            target=index.method(target),
            reasons=sentences(reasons),
            reason_details=tuple(reasons),
            call_path=tuple(call_path),
            commits=tuple(commits),
        )
        results.append(result)
    return results


def _call_path(index: Index, explainer: Explainer, method: int) -> list[CallLink]:
    links = []
    for caller, callee in explainer.call_paths.to(method):
        line = index.call_line(caller, callee) or 0
        links.append(CallLink(index.method(caller), index.method(callee), line))
    return links
