"""One `impact` query, from its targets to its report."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.features.extractor import Evidence
from ctxrepair.impact.ranker import LearnedRanker, Ranker, RankingOptions, open_ranker
from ctxrepair.impact.reasons import Explainer, by_strength
from ctxrepair.impact.report import CallLink, Report, Result
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.history import History
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project, report_skipped
from ctxrepair.index.targets import resolve
from ctxrepair.repo.settings import RANKERS
from ctxrepair.store.arrays import best_first

SCOPES = ("all", "file", "other")
MOST_TARGETS = 50  # each costs one ranking; of more, the longest methods stand for the rest
MOST_REASONS = 3


@dataclass(frozen=True)
class ImpactQuery:
    targets: Sequence[str] = ()  # none: the changed methods
    rev: str | None = None
    staged: bool = False
    since: str | None = None
    scope: str = "all"
    top: int = 10  # 0 for all
    explain: bool = False
    approach: RankingOptions = field(default_factory=RankingOptions)


def find_impact(project: Project, query: ImpactQuery) -> Report:
    index, targets = _find_targets(project, query)
    report_skipped(index)
    if not targets:
        return Report()
    ranker = open_ranker(project, index, query.approach)
    if isinstance(ranker, LearnedRanker) and query.approach.history and project.settings.history:
        _note_missing_history(ranker.gatherer.past.history)
    scores, pulled_by, evidence = _merged_scores(index, ranker, targets, query.scope)
    eligible = np.flatnonzero(np.isfinite(scores))
    chosen = eligible[best_first(scores[eligible], query.top or len(eligible))].tolist()

    excerpts = Excerpts(index)
    excerpts.prepare([*chosen, *pulled_by[chosen]])
    results = {}
    for target in dict.fromkeys(pulled_by[chosen].tolist()):
        found = evidence[target]
        explainer = Explainer(excerpts, target, found.cochange if found else None)
        for method in (each for each in chosen if pulled_by[each] == target):
            reasons = explainer.reasons(method)
            if found and isinstance(ranker, LearnedRanker):
                reasons = by_strength(ranker.model, found, method, reasons)
            texts = tuple(reason.text for reason in reasons)
            results[method] = _result(explainer, method, float(scores[method]), texts, query.explain)
    calibrated = isinstance(ranker, LearnedRanker)
    return Report(tuple(map(index.method, targets)), tuple(results[each] for each in chosen), calibrated)


def _find_targets(project: Project, query: ImpactQuery) -> tuple[Index, list[int]]:
    if query.scope not in SCOPES or query.top < 0:
        raise CtxError(f"the scope must be one of {', '.join(SCOPES)}, and the number of results 0 or more")
    if query.approach.ranker not in (None, *RANKERS):
        raise CtxError(f"the ranker must be one of {', '.join(RANKERS)}")
    if query.staged and (query.rev is not None or query.since is not None):
        raise CtxError("--staged cannot go with --rev or --since; give only one of them")
    if query.targets and (query.staged or query.since is not None):
        raise CtxError("--staged and --since choose the targets themselves; leave them out, or the targets")
    snapshot = project.staged() if query.staged else project.snapshot(query.rev)
    if query.targets:
        return resolve(project, snapshot, query.targets)

    from ctxrepair.index.changes import edits_between, is_indexed, locate

    base = tip = snapshot.commit or "HEAD"
    if query.since is not None:
        base = project.repo.merge_base(query.since, tip)
    parent = project.repo.parent(tip) if query.rev is not None and query.since is None else base
    edits = edits_between(project.at_commit(parent), snapshot)
    index = project.index(snapshot, {edit.path for edit in edits if edit.new})
    targets = sorted(
        {locate(index, edit.path, edit.new) for edit in edits if edit.new and is_indexed(index, edit.path)}
    )
    if not targets:
        advice = "`git ctx check` finds the callers of removed ones" if edits else "name one, as in Foo#bar"
        notice(f"no method was edited or added; {advice}")
    return index, targets


def _note_missing_history(history: History) -> None:
    if history.project.repo.shallow:
        notice("history is cut short in this shallow clone; `git fetch --unshallow` improves the ranking")
    elif not len(history):
        notice("there is no history to learn from yet, so the ranking rests on the code alone")


def _merged_scores(
    index: Index, ranker: Ranker, targets: list[int], scope: str
) -> tuple[np.ndarray, np.ndarray, dict[int, Evidence | None]]:
    """Each method's best score and the target that gave it; minus infinity if it may not be a result."""
    if len(targets) > MOST_TARGETS:
        notice(f"ranking for the {MOST_TARGETS} longest of {len(targets):,} targets")
    best, pulled_by = np.full(len(index), -np.inf), np.zeros(len(index), np.intp)
    evidence = {}
    for target in np.array(targets)[best_first(index.methods.tokens[targets], MOST_TARGETS)].tolist():
        ranking = ranker.rank(target)
        better = ranking.scores > best
        best[better], pulled_by[better] = ranking.scores[better], target
        evidence[target] = ranking.evidence

    eligible = index.shown.copy()
    if scope != "all":
        eligible &= np.isin(index.file, index.file[targets]) == (scope == "file")
    eligible[targets] = False
    return np.where(eligible, best, -np.inf), pulled_by, evidence


def _result(
    explainer: Explainer, method: int, score: float, reasons: tuple[str, ...], explain: bool
) -> Result:
    index = explainer.index
    info, target = index.method(method), index.method(explainer.target)
    if not explain:
        return Result(info, score, target, reasons[:MOST_REASONS])
    links = tuple(
        CallLink(index.method(caller), index.method(callee), index.call_line(caller, callee) or 0)
        for caller, callee in explainer.call_path(method)
    )
    return Result(info, score, target, reasons, links, tuple(explainer.shared_commits(method)))
