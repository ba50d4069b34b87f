"""The measures that every evaluation shares. Ranks start at 1, and shares are in per cent."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

Rank = int | None  # None: the right answer was not offered at all

BAND_EDGES = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1)  # narrow where most chances lie


class Prediction(NamedTuple):
    """A result that was shown with a chance of being right."""

    chance: float
    right: bool


@dataclass(frozen=True)
class CalibrationBand:
    """The predictions whose chance is over `low` and at most `high`."""

    low: float
    high: float
    predictions: int
    percent_predicted: float
    percent_right: float


def percent(part: float, whole: float) -> float:
    """0 if there is no whole."""
    if not whole:
        return 0.0
    return 100 * part / whole


def is_in_top(rank: Rank, k: int) -> bool:
    return rank is not None and rank <= k


def top_k(ranks: Sequence[Rank], k: int) -> float:
    """The share of tasks whose answer is among the first `k`."""
    hits = [rank for rank in ranks if is_in_top(rank, k)]
    return percent(len(hits), len(ranks))


def reciprocal_rank(rank: Rank) -> float:
    """100 for the first place, 50 for the second, and 0 for none."""
    if rank is None:
        return 0.0
    return 100 / rank


def average_precision(ranks: Sequence[Rank]) -> float:
    """Of one task with several answers: the precision down to each answer, averaged."""
    precisions = np.zeros(len(ranks))
    offered = sorted(rank for rank in ranks if rank is not None)
    for position, rank in enumerate(offered):
        precisions[position] = (position + 1) / rank
    return 100 * float(precisions.mean())


def calibration_bands(predictions: Sequence[Prediction]) -> list[CalibrationBand]:
    """How often predictions were right, by the chance that they were given. Empty bands are left out."""
    bands = []
    for low, high in pairwise(BAND_EDGES):
        chances = []
        right = 0
        for prediction in predictions:
            if low < prediction.chance <= high:
                chances.append(prediction.chance)
                if prediction.right:
                    right += 1
        if count := len(chances):
            bands.append(
                CalibrationBand(low, high, count, percent(sum(chances), count), percent(right, count))
            )
    return bands
