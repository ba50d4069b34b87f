"""The methods of a report: those that the ranker finds, and those that the targets' text points to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ctxrepair.feedback import notice
from ctxrepair.impact.explainer import LAST_RESORTS, Explainer
from ctxrepair.impact.lists.linked import LinkedMethod
from ctxrepair.impact.ranker import Ranker, Ranking
from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.impact.report import CallLink, Result
from ctxrepair.impact.wording import result_of
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import best_first
from ctxrepair.syntax.language import dotted

MOST_TARGETS = 50  # each costs one ranking; of more, the longest methods stand for the rest


class MethodList:
    """The rankings of several targets as one, in which each method has its best score."""

    def __init__(self, excerpts: Excerpts) -> None:
        self._excerpts = excerpts
        self._index = excerpts.index
        self._ranked = np.full(len(self._index), -np.inf)
        self._best_target = np.zeros(
            len(self._index), np.intp
        )  # for each method, the one that gave its score
        self._rankings: dict[int, Ranking] = {}
        self._explainers: dict[int, Explainer] = {}
        self._linked: Mapping[int, LinkedMethod] = {}

    def add_rankings(self, ranker: Ranker, targets: list[int]) -> None:
        if len(targets) > MOST_TARGETS:
            notice(f"ranking for the {MOST_TARGETS} longest of {len(targets):,} targets")
        for position in best_first(self._index.methods.tokens[targets], MOST_TARGETS):
            target = int(targets[position])
            ranking = self._rankings[target] = ranker.rank(target)
            better = ranking.scores > self._ranked
            self._ranked[better] = ranking.scores[better]
            self._best_target[better] = target

    def add_links(self, linked: Mapping[int, LinkedMethod]) -> None:
        """Only beside rankings whose scores are chances."""
        self._linked = linked

    def best(self, eligible: np.ndarray, top: int) -> list[int]:
        scores = self._ranked.copy()
        for method in self._linked:
            scores[method] = self._score(method)
        methods = np.flatnonzero(eligible & np.isfinite(scores))
        best: list[int] = methods[best_first(scores[methods], top or len(methods))].tolist()
        return best

    def result(self, method: int, in_full: bool) -> Result:
        """`in_full` adds the call path and the shared commits."""
        place, score = self._index.method(method), self._score(method)
        link = self._linked.get(method)
        if link and (
            not np.isfinite(self._ranked[method]) or (link.use and link.chance > self._ranked[method])
        ):
            return result_of(place, score, link.target, link.reasons(self._excerpts.texts))

        target = int(self._best_target[method])
        ranking = self._rankings[target]
        if target not in self._explainers:
            self._explainers[target] = Explainer(self._excerpts, target, ranking.cochange)
        explainer = self._explainers[target]
        reasons = ranking.strongest_first(method, explainer.reasons(method))
        if link:
            reasons = _with_text_reasons(reasons, link.text_reasons(self._excerpts.texts))

        result = result_of(place, score, self._index.method(target), reasons)
        if not in_full:
            return result
        commits = tuple(explainer.shared_commits(method))
        return replace(result, call_path=self._call_path(explainer, method), commits=commits)

    def _score(self, method: int) -> float:
        """The ranker does not read the edit, so either of the two can be why a method changes."""
        if method not in self._linked:
            return float(self._ranked[method])
        return float(1 - (1 - max(self._ranked[method], 0)) * (1 - self._linked[method].chance))

    def _call_path(self, explainer: Explainer, method: int) -> tuple[CallLink, ...]:
        index = self._index
        links = []
        for caller, callee in explainer.call_paths.to(method):
            line = index.call_line(caller, callee) or 0
            links.append(CallLink(index.method(caller), index.method(callee), line))
        return tuple(links)


def nested_in(index: Index, targets: Sequence[int]) -> list[int]:
    """The functions inside some methods. They are part of those, and no news to whoever changes them."""
    first, last = index.methods.line, index.methods.end_line
    nested = []
    for target in targets:
        label = index.label(target)
        for method in range(target + 1, index.methods_in(index.path_of(target)).stop):
            if first[method] > last[target]:
                break
            # One that only shares the target's last line may stand beside it.
            if first[method] < last[target] or index.label(method).scope.startswith(
                dotted(label.scope, label.name)
            ):
                nested.append(method)
    return nested


def _with_text_reasons(reasons: list[Reason], from_text: list[Reason]) -> list[Reason]:
    """Replaced text comes first. A name from the edit is said only if no other reason has it."""
    named = {name for reason in reasons for name in reason.names}
    replaced = [reason for reason in from_text if reason.kind == ReasonKind.REPLACED_TEXT]
    mentions = [reason for reason in from_text if reason.names and named.isdisjoint(reason.names)]
    direct = [reason for reason in reasons if reason.kind not in LAST_RESORTS]
    last_resorts = [reason for reason in reasons if reason.kind in LAST_RESORTS]
    if replaced or mentions:
        last_resorts = [reason for reason in last_resorts if reason.kind != ReasonKind.SIMILAR_WORDS]
    return [*replaced, *direct, *mentions, *last_resorts]
