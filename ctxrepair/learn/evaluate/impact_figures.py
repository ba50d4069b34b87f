"""Summing up the outcomes of `eval impact`, and comparing them with another system's, task by task."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ctxrepair.feedback import notice
from ctxrepair.learn.evaluate.impact import MAIN, SCOPES, WHOLE, ImpactOutcome, Measures, TaskId, measures_of
from ctxrepair.learn.evaluate.metrics import Prediction, calibration_bands
from ctxrepair.learn.evaluate.task_files import read_rows

MEASURE_NAMES = ("mRR", "mAP", "HIT@10")  # the means of `Measures`
RESAMPLES = 2000
INTERVAL = (2.5, 97.5)  # percentiles

# The fields of the next three classes are keys of the JSON.


@dataclass(frozen=True)
class ImpactSummary:
    tasks: int
    mrr: float
    map: float
    hit_at_10: float


@dataclass(frozen=True)
class ScoreBand:
    """The top-ten results with a score in some range, and how many of them really changed."""

    scores: str
    results: int
    mean_score: float
    changed: float


@dataclass(frozen=True)
class Gain:
    """Over the rival in one measure, with its interval."""

    measure: str
    tasks: int
    gain: float
    low: float
    high: float


@dataclass(frozen=True)
class ImpactFigures:
    by_scope: dict[str, ImpactSummary]
    ablation: dict[str, dict[str, ImpactSummary]]  # by variant, and then by scope
    calibration: list[ScoreBand]
    gains: list[Gain]


def read_rival_measures(path: Path) -> dict[TaskId, Measures]:
    """Another system's result on each task."""
    measures = {}
    for row in read_rows(path, ("parent_commit", "method", "rank", "ap")):
        task = TaskId(row["parent_commit"], row["method"])
        best_rank = max(row.number("rank"), 1)
        measures[task] = measures_of(best_rank, 100 * row.fraction("ap"))
    return measures


def summarise(outcomes: Sequence[ImpactOutcome], rival: dict[TaskId, Measures]) -> ImpactFigures:
    """`rival` is empty if there is none."""
    by_variant: dict[str, list[ImpactOutcome]] = {}
    for outcome in outcomes:
        by_variant.setdefault(outcome.variant, []).append(outcome)
    main = by_variant.pop(MAIN, [])
    ablation = {variant: _summaries_by_scope(group) for variant, group in by_variant.items()}
    whole = [outcome for outcome in main if outcome.scope == WHOLE]
    return ImpactFigures(_summaries_by_scope(main), ablation, _calibration(whole), _gains(whole, rival))


def _summaries_by_scope(outcomes: list[ImpactOutcome]) -> dict[str, ImpactSummary]:
    summaries = {}
    for scope in SCOPES:
        measures = [outcome.measures for outcome in outcomes if outcome.scope == scope]
        means = [0, 0, 0]
        if measures:
            means = np.mean(measures, axis=0).round(2).tolist()
        summaries[scope] = ImpactSummary(len(measures), *means)
    return summaries


def _calibration(outcomes: list[ImpactOutcome]) -> list[ScoreBand]:
    predictions: list[Prediction] = []
    for outcome in outcomes:
        predictions += outcome.predictions
    bands = []
    for band in calibration_bands(predictions):
        bands.append(
            ScoreBand(
                scores=f"{band.low:.0%}-{band.high:.0%}",
                results=band.predictions,
                mean_score=round(band.percent_predicted, 2),
                changed=round(band.percent_right, 2),
            )
        )
    return bands


def _gains(outcomes: list[ImpactOutcome], rival: dict[TaskId, Measures]) -> list[Gain]:
    """A commit's tasks are not independent, so the intervals come from resampling whole commits."""
    if not rival:
        return []
    gains_by_commit: dict[str, list[np.ndarray]] = {}
    for outcome in outcomes:
        if outcome.task in rival:
            gain = np.subtract(outcome.measures, rival[outcome.task])
            gains_by_commit.setdefault(outcome.task.parent, []).append(gain)
    if not gains_by_commit:
        notice("the ranks to compare with are of other tasks; their `method` column must read PATH/NAME")
        return []

    # A row for each commit. The sums have a column for each measure.
    sums = np.array([np.sum(gains, axis=0) for gains in gains_by_commit.values()])
    task_counts = np.array([len(gains) for gains in gains_by_commit.values()])
    tasks = int(task_counts.sum())
    means = sums.sum(axis=0) / tasks

    draws = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    resampled_means = sums[draws].sum(axis=1) / task_counts[draws].sum(axis=1, keepdims=True)
    lows, highs = np.percentile(resampled_means, INTERVAL, axis=0)

    results = []
    for column, name in enumerate(MEASURE_NAMES):
        mean, low, high = np.round([means[column], lows[column], highs[column]], 2).tolist()
        results.append(Gain(name, tasks, mean, low, high))
    return results
