"""The trained part of the learned ranker, and its file. `learn/train/impact.py` and `reranker.py` fit it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ctxrepair.impact.features.prefilter import VERSION_1_WEIGHTS, PrefilterWeights
from ctxrepair.packaged import packaged
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.forest import Forest, load_model, sigmoid
from ctxrepair.store.network import Network

RANKER_WEIGHT = 1.25  # beside the network's 1; the trees' scores spread less, so the two have an equal say


@dataclass(frozen=True)
class Reranker:
    network: Network
    calibration: np.ndarray  # of the summed scores


@dataclass(frozen=True)
class ImpactModel:
    forest: Forest  # puts one target's candidates in order
    calibration: np.ndarray
    prefilter: PrefilterWeights = VERSION_1_WEIGHTS  # chooses the candidates
    reranker: Reranker | None = None  # gives a second opinion on the best of them

    def to_arrays(self) -> Arrays:
        """What the model's file holds, beside the prefilter's weights in its `about`."""
        arrays = self.forest.to_arrays("ranker") | {"calibration": self.calibration}
        if self.reranker:
            arrays |= self.reranker.network.to_arrays("reranker")
            arrays["reranker_calibration"] = self.reranker.calibration
        return arrays


def summed_scores(of_forest: np.ndarray, of_network: np.ndarray) -> np.ndarray:
    return np.asarray((RANKER_WEIGHT * of_forest + of_network) / 2)


def calibrated(scores: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """For each of one target's candidates, the probability that it changes too.

    `calibration` holds logistic coefficients over `calibration_inputs`, and then the intercept.
    """
    return sigmoid(calibration_inputs(scores) @ calibration[:-1] + calibration[-1])


def calibration_inputs(scores: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
    """A row for each candidate. A score means little alone, so the log-sum-exp of all goes with it."""
    log_total = np.log(np.sum(weights * np.exp(scores)) + 1e-30)
    return np.column_stack([scores, np.full(len(scores), log_total)])


def impact_model_file(path: str | None) -> Path:
    return Path(path) if path else packaged("trained/impact.npz")


def load_impact_model(path: str | None) -> ImpactModel:
    """The user's own model, or with no path the shipped one."""
    if path:
        return _read_model(Path(path))
    return _shipped_model()


@cache
def _shipped_model() -> ImpactModel:
    return _read_model(impact_model_file(None))


def _read_model(path: Path) -> ImpactModel:
    about, arrays = load_model(path, "impact")
    prefilter = VERSION_1_WEIGHTS
    if "prefilter" in about:
        prefilter = PrefilterWeights.from_json(about["prefilter"])
    reranker = None
    if "reranker_calibration" in arrays:
        reranker = Reranker(Network.from_arrays(arrays, "reranker"), arrays["reranker_calibration"])
    return ImpactModel(Forest.from_arrays(arrays, "ranker"), arrays["calibration"], prefilter, reranker)
