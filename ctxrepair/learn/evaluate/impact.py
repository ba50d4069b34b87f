"""Scoring rankings as Athena's benchmark does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ctxrepair.feedback import notice, progress
from ctxrepair.impact.ranker import LearnedRanker, Ranker, RankingOptions, open_ranker, without
from ctxrepair.impact.reasons import FEATURES
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.change_sets import ChangeSet, Suite, in_order_of_time
from ctxrepair.learn.evaluate.task_files import read_rows
from ctxrepair.parallel import map_in_processes
from ctxrepair.store.arrays import best_first

SETTINGS = ("whole", "inner", "outer")
MAIN = ""  # the variant that was asked for, as against those of an ablation
CHANCE_BANDS = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1)
RESAMPLES = 2000

MEASURES = ("mRR", "mAP", "HIT@10")
Measures = tuple[float, float, float]


class Outcome(NamedTuple):
    """Of one task, in one setting, by one variant of the ranker."""

    variant: str
    setting: str
    parent: str
    query: str  # path/name
    best_rank: float
    average_precision: float
    shown: list[tuple[float, bool]]  # the chances of the top ten, and whether each changed

    def measures(self) -> Measures:
        return _measures(self.best_rank, self.average_precision)


@dataclass(frozen=True)
class Summary:
    tasks: int
    mrr: float
    map: float
    hit_at_10: float


@dataclass(frozen=True)
class Band:
    """The top-ten results with a score in some range, and how many of them really changed."""

    scores: str
    results: int
    mean_score: float
    changed: float


@dataclass(frozen=True)
class Gain:
    measure: str
    tasks: int
    gain: float
    low: float
    high: float


def evaluate(suites: Sequence[Suite], approach: RankingOptions, ablate: bool) -> list[Outcome]:
    results = map_in_processes(partial(_evaluate_suite, approach, ablate), suites)
    return [outcome for each in progress(results, "Scoring projects", len(suites)) for outcome in each]


def summarise(outcomes: Sequence[Outcome], setting: str, variant: str = MAIN) -> Summary:
    rows = [each.measures() for each in outcomes if (each.setting, each.variant) == (setting, variant)]
    return Summary(len(rows), *(np.mean(rows, axis=0).round(2).tolist() if rows else (0, 0, 0)))


def calibration(outcomes: Sequence[Outcome]) -> list[Band]:
    chance, changed = np.array([pair for each in outcomes for pair in each.shown]).reshape(-1, 2).T
    return [
        Band(f"{low:.0%}-{high:.0%}", int(band.sum()), _percent(chance[band]), _percent(changed[band]))
        for low, high in pairwise(CHANCE_BANDS)
        if (band := (chance > low) & (chance <= high)).any()
    ]


def read_ranks(path: Path) -> dict[tuple[str, str], Measures]:
    """Another system's result on each task."""
    return {
        (row["parent_commit"], row["method"]): _measures(max(row.number("rank"), 1), row.fraction("ap"))
        for row in read_rows(path, ("parent_commit", "method", "rank", "ap"))
    }


def paired_gains(outcomes: Sequence[Outcome], theirs: dict[tuple[str, str], Measures]) -> list[Gain]:
    """A commit's tasks are not independent, so the intervals come from resampling whole commits."""
    by_commit: dict[str, np.ndarray] = {}
    for each in outcomes:
        if (each.setting, each.variant) == ("whole", MAIN) and (each.parent, each.query) in theirs:
            gain = np.subtract(each.measures(), theirs[each.parent, each.query])
            by_commit[each.parent] = by_commit.get(each.parent, 0) + np.append(gain, 1)
    if not by_commit:
        notice("the ranks to compare with are of other tasks; their `method` column must read PATH/NAME")
        return []
    sums = np.array(list(by_commit.values()))
    samples = sums[np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))].sum(axis=1)
    low, high = np.percentile(samples[:, :3] / samples[:, 3:], [2.5, 97.5], axis=0)
    tasks = int(sums[:, 3].sum())
    figures = np.column_stack([sums[:, :3].sum(axis=0) / tasks, low, high]).round(2).tolist()
    return [Gain(name, tasks, *row) for name, row in zip(MEASURES, figures, strict=True)]


def _percent(values: np.ndarray) -> float:
    return round(100 * float(values.mean()), 2)


def _measures(best_rank: float, average_precision: float) -> Measures:
    return 100 / best_rank, 100 * average_precision, 100.0 * (best_rank <= 10)


def _evaluate_suite(approach: RankingOptions, ablate: bool, suite: Suite) -> list[Outcome]:
    project = suite.open()
    outcomes: list[Outcome] = []
    variants = {MAIN: approach}
    if ablate:
        variants["no history"] = replace(approach, history=False)
        variants["athena"] = replace(approach, ranker="athena")
        variants["athena, no propagation"] = replace(approach, ranker="athena", hops=0)
    for change_set in progress(in_order_of_time(project, suite), suite.name, len(suite.change_sets)):
        index = _corpus(project, suite, change_set)
        rankers = {name: open_ranker(project, index, each) for name, each in variants.items()}
        outcomes += _evaluate_change_set(index, rankers, change_set, ablate)
    return outcomes


def _corpus(project: Project, suite: Suite, change_set: ChangeSet) -> Index:
    snapshot, paths = project.at_commit(change_set.parent), {member.path for member in change_set.members}
    if suite.from_file and all(path.endswith(".java") for path in paths):  # the benchmark's own definition
        java = {path for path in snapshot.blobs if path.endswith(".java") and "/test/" not in f"/{path}"}
        return project.index_of(snapshot, java | (paths & snapshot.blobs.keys()))
    return project.index(snapshot, paths)


def _evaluate_change_set(
    index: Index, rankers: dict[str, Ranker], change_set: ChangeSet, ablate: bool
) -> Iterator[Outcome]:
    overloads = {member: member.find(index) for member in change_set.members}
    for query, own in overloads.items():
        if not own:
            notice(f"{query.path} has no method {query.name} at {change_set.parent[:7]}; it counts as missed")
        corpus = index.shown.copy()
        corpus[own] = False
        inner = index.file == index.file_numbers.get(query.path)
        masks = dict(zip(SETTINGS, (corpus, corpus & inner, corpus & ~inner), strict=True))
        for variant, scores in _variant_scores(index, rankers, own, ablate):
            for setting, mask in masks.items():
                answers = [
                    methods
                    for member, methods in overloads.items()
                    if member != query and setting != ("outer" if member.path == query.path else "inner")
                ]
                if answers:
                    chances = (setting, variant) == ("whole", MAIN) and isinstance(
                        rankers[MAIN], LearnedRanker
                    )
                    shown = _top_ten(scores, mask, answers) if chances and own else []
                    ranks = _score(scores, mask, answers) if own else (np.inf, 0.0)
                    yield Outcome(
                        variant, setting, change_set.parent, f"{query.path}/{query.name}", *ranks, shown
                    )


def _variant_scores(
    index: Index, rankers: dict[str, Ranker], overloads: list[int], ablate: bool
) -> Iterator[tuple[str, np.ndarray]]:
    for variant, ranker in rankers.items():
        if not overloads:
            yield variant, np.zeros(len(index))
            continue
        ranking = ranker.rank(overloads[0])
        yield variant, ranking.scores
        if ablate and variant == MAIN and ranking.evidence and isinstance(ranker, LearnedRanker):
            for kind, names in FEATURES.items():
                yield f"no {kind}", ranker.scores(ranking.evidence, without(ranking.evidence.features, names))


def _score(scores: np.ndarray, corpus: np.ndarray, answers: list[list[int]]) -> tuple[float, float]:
    """The best rank and the average precision. An answer ranks as its best overload, after all its ties."""
    field = scores[corpus]
    best = [scores[[each for each in methods if corpus[each]]].max(initial=-np.inf) for methods in answers]
    ranks = np.sort([np.count_nonzero(field >= score) if score > -np.inf else np.inf for score in best])
    return float(ranks[0]), float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def _top_ten(scores: np.ndarray, corpus: np.ndarray, answers: list[list[int]]) -> list[tuple[float, bool]]:
    changed, eligible = {method for methods in answers for method in methods}, np.flatnonzero(corpus)
    return [(float(scores[each]), each in changed) for each in eligible[best_first(scores[eligible], 10)]]
