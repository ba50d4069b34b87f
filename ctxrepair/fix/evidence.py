"""From what the members say of each candidate to its chance of being the fix.

`edits` gives calibrated chances. A model's proposal adds support to a candidate, and all is then scaled so
that the chances, with that of "none of these", add up to 1. With no model, `edits`' chances stay as they are.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

TYPICAL_REVIEW = 0.01  # a review of this chance neither adds nor takes, like no review at all
LEAST_REVIEW = 1e-6  # the ranker's chances mean nothing below this


class Worth(NamedTuple):
    """What each kind of evidence adds to the logarithm of a proposal's support."""

    first_choice: float  # of a model of weight 1, through all its windows
    rank: float  # times the logarithm of its best rank in any window
    windows: float  # times that of the share of the model's windows that propose it
    members: float  # times that of the number of models that propose it
    review: float  # times that of its chance by `edits`' ranker, over the typical one
    unsound: float  # if `edits`' screen finds a flaw in it


# `make figure-ensemble` fits these, and prints this line.
FITTED = Worth(first_choice=-2.37, rank=-1.2, windows=1.99, members=0.68, review=-0.17, unsound=-3.68)


@dataclass(frozen=True)
class Evidence:
    """Each array has a row for each of one bug's candidates. The two tables have a column for each model."""

    calibrated: np.ndarray  # its chance on calibrated ballots, or 0
    review: np.ndarray
    unsound: np.ndarray
    models: tuple[str, ...]
    weights: np.ndarray  # of each model
    best_rank: np.ndarray  # 1 where the model did not propose it, too
    window_share: np.ndarray  # 0 there

    def chances(self, worth: Worth = FITTED, weights: np.ndarray | None = None) -> np.ndarray:
        """`weights` stand in for the models' own."""
        support = self._support(worth, self.weights if weights is None else weights)
        return np.asarray((self.calibrated + support) / (max(self.calibrated.sum(), 1) + support.sum()))

    def _support(self, worth: Worth, weights: np.ndarray) -> np.ndarray:
        proposes = (self.window_share > 0) & (weights > 0)
        share = np.where(proposes, self.window_share, 1)
        votes = proposes * weights * self.best_rank**worth.rank * share**worth.windows
        agreement = np.maximum(proposes.sum(axis=1), 1) ** worth.members
        review = (np.maximum(self.review, LEAST_REVIEW) / TYPICAL_REVIEW) ** worth.review
        level = np.exp(worth.first_choice + worth.unsound * self.unsound)
        return np.asarray(votes.sum(axis=1) * agreement * review * level)
