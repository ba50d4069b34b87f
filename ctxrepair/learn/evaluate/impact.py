"""Scoring rankings as Athena's benchmark does: each changed method is the target, and the others the answers.

A variant is a way to rank, and a scope is the part of the project that is ranked. `impact_figures.py` sums
up the outcomes.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ctxrepair.feedback import notice
from ctxrepair.impact.ranker import Ranker, RankingOptions, open_ranker
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.change_sets import ChangeSet, MethodName
from ctxrepair.learn.evaluate.harness import Suite, run_suites
from ctxrepair.learn.evaluate.metrics import Prediction, Rank, average_precision, reciprocal_rank, top_k
from ctxrepair.store.arrays import best_first

WHOLE = "whole"
INNER = "inner"  # only the target's file
OUTER = "outer"  # only the other files
SCOPES = (WHOLE, INNER, OUTER)

MAIN = ""  # the variant that was asked for, as against those of an ablation
TOP = 10  # the results that a user sees

Overloads = list[int]  # the methods of an index that a `MethodName` stands for


class TaskId(NamedTuple):
    parent: str
    target: str  # path/name


class Measures(NamedTuple):
    """Of one task, in per cent."""

    reciprocal_rank: float
    average_precision: float
    hit_at_10: float


class ImpactOutcome(NamedTuple):
    task: TaskId
    variant: str
    scope: str
    measures: Measures
    predictions: list[Prediction]  # the top results of the main variant in the whole scope, if it has chances


@dataclass(frozen=True)
class _Variant:
    name: str
    scores: np.ndarray  # one a method
    calibrated: bool = False  # whether the scores are chances


@dataclass(frozen=True)
class _Scope:
    name: str
    ranked: np.ndarray  # whether each method takes part
    answers: list[Overloads]


def evaluate(
    suites: Sequence[Suite[ChangeSet]], options: RankingOptions, ablate: bool
) -> list[ImpactOutcome]:
    return run_suites(suites, partial(_replay, options, ablate))


def measures_of(best_rank: Rank, precision: float) -> Measures:
    return Measures(reciprocal_rank(best_rank), precision, top_k([best_rank], TOP))


def _replay(
    options: RankingOptions, ablate: bool, project: Project, change_sets: Iterable[ChangeSet]
) -> Iterator[ImpactOutcome]:
    options_by_variant = {MAIN: options}
    if ablate:
        options_by_variant["no history"] = replace(options, history=False)
        options_by_variant["athena"] = replace(options, ranker="athena")
        options_by_variant["athena, no propagation"] = replace(options, ranker="athena", hops=0)
    for change_set in change_sets:
        index = _index_before(project, change_set)
        rankers = {}
        for variant, variant_options in options_by_variant.items():
            rankers[variant] = open_ranker(project, index, variant_options)
        yield from _score_change_set(index, rankers, change_set, ablate)


def _index_before(project: Project, change_set: ChangeSet) -> Index:
    snapshot = project.at_commit(change_set.parent)
    changed_paths = {method.path for method in change_set.methods}
    only_java = all(path.endswith(".java") for path in changed_paths)
    if not (change_set.from_task_file and only_java):
        return project.index(snapshot, changed_paths)

    # The benchmark defines its own corpus, whatever the settings say.
    corpus = []
    for path in snapshot.blobs:
        is_production_java = path.endswith(".java") and "/test/" not in f"/{path}"
        if is_production_java or path in changed_paths:
            corpus.append(path)
    return project.index_of(snapshot, corpus)


def _score_change_set(
    index: Index, rankers: dict[str, Ranker], change_set: ChangeSet, ablate: bool
) -> Iterator[ImpactOutcome]:
    changed = {name: name.find(index) for name in change_set.methods}
    for target, overloads in changed.items():
        task = TaskId(change_set.parent, f"{target.path}/{target.name}")
        scopes = _scopes(index, target, changed)
        if overloads:
            for variant in _variants(rankers, overloads[0], ablate):
                for scope in scopes:
                    yield _outcome(task, variant, scope)
        else:
            notice(f"{target.path} has no method {target.name} at {task.parent[:7]}; it counts as missed")
            for variant_name in rankers:
                for scope in scopes:
                    yield ImpactOutcome(task, variant_name, scope.name, measures_of(None, 0.0), [])


def _scopes(index: Index, target: MethodName, changed: dict[MethodName, Overloads]) -> list[_Scope]:
    """Those that hold an answer."""
    inner_answers = []
    outer_answers = []
    for name, overloads in changed.items():
        if name.path != target.path:
            outer_answers.append(overloads)
        elif name != target:
            inner_answers.append(overloads)

    ranked = index.shown.copy()
    ranked[changed[target]] = False
    same_file = index.file == index.file_numbers.get(target.path)
    scopes = [
        _Scope(WHOLE, ranked, inner_answers + outer_answers),
        _Scope(INNER, ranked & same_file, inner_answers),
        _Scope(OUTER, ranked & ~same_file, outer_answers),
    ]
    return [scope for scope in scopes if scope.answers]


def _variants(rankers: dict[str, Ranker], target: int, ablate: bool) -> Iterator[_Variant]:
    for name, ranker in rankers.items():
        ranking = ranker.rank(target)
        yield _Variant(name, ranking.scores, ranker.calibrated)
        if ablate and name == MAIN:
            for kind, scores in ranking.ablations().items():
                yield _Variant(f"no {kind}", scores)


def _outcome(task: TaskId, variant: _Variant, scope: _Scope) -> ImpactOutcome:
    ranks = _answer_ranks(variant.scores, scope)
    best_rank = min((rank for rank in ranks if rank is not None), default=None)
    predictions = []
    if variant.calibrated and variant.name == MAIN and scope.name == WHOLE:
        predictions = _top_predictions(variant.scores, scope)
    measures = measures_of(best_rank, average_precision(ranks))
    return ImpactOutcome(task, variant.name, scope.name, measures, predictions)


def _answer_ranks(scores: np.ndarray, scope: _Scope) -> list[Rank]:
    """An answer ranks as its best overload, after all its ties."""
    scores_in_scope = scores[scope.ranked]
    ranks: list[Rank] = []
    for overloads in scope.answers:
        in_scope = [method for method in overloads if scope.ranked[method]]
        if in_scope:
            best_score = scores[in_scope].max()
            ranks.append(int(np.count_nonzero(scores_in_scope >= best_score)))
        else:
            ranks.append(None)
    return ranks


def _top_predictions(chances: np.ndarray, scope: _Scope) -> list[Prediction]:
    changed = set()
    for overloads in scope.answers:
        changed.update(overloads)
    methods = np.flatnonzero(scope.ranked)
    top = methods[best_first(chances[methods], TOP)]
    return [Prediction(float(chances[method]), method in changed) for method in top]
