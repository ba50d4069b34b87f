"""The trained part of the learned ranker, and its file. `learn/train/impact.py` fits it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ctxrepair.impact.features.prefilter import VERSION_1_WEIGHTS, PrefilterWeights
from ctxrepair.packaged import packaged
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.forest import Forest, load_model, sigmoid


@dataclass(frozen=True)
class ImpactModel:
    forest: Forest  # puts one target's candidates in order
    calibration: np.ndarray  # logistic coefficients over `calibration_inputs`, and then the intercept
    prefilter: PrefilterWeights = VERSION_1_WEIGHTS  # chooses the candidates

    def probabilities(self, features: Arrays) -> np.ndarray:
        """For each of one target's candidates, the probability that it changes too."""
        inputs = calibration_inputs(self.forest.score(features))
        coefficients = self.calibration[:-1]
        intercept = self.calibration[-1]
        return sigmoid(inputs @ coefficients + intercept)


def calibration_inputs(scores: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
    """A row for each candidate. A score means little alone, so the log-sum-exp of all goes with it."""
    log_total = np.log(np.sum(weights * np.exp(scores)) + 1e-30)
    return np.column_stack([scores, np.full(len(scores), log_total)])


def load_impact_model(path: str | None) -> ImpactModel:
    """The user's own model, or with no path the shipped one."""
    if path:
        return _read_model(Path(path))
    return _shipped_model()


@cache
def _shipped_model() -> ImpactModel:
    return _read_model(packaged("trained/impact.npz"))


def _read_model(path: Path) -> ImpactModel:
    about, arrays = load_model(path, "impact")
    prefilter = VERSION_1_WEIGHTS
    if "prefilter" in about:
        prefilter = PrefilterWeights.from_json(about["prefilter"])
    return ImpactModel(Forest.from_arrays(arrays, "ranker"), arrays["calibration"], prefilter)
