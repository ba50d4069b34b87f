"""The check's trained model, and its file. `learn/train/check.py` fits it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ctxrepair.packaged import packaged
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.forest import Forest, load_model, sigmoid


@dataclass(frozen=True)
class CheckModel:
    forest: Forest
    thresholds: dict[str, float]  # for each sensitivity, the least score that warns

    def probabilities(self, features: Arrays) -> np.ndarray:
        """For each suspect, the probability that the change should have included it."""
        return sigmoid(self.forest.score(features))


def load_check_model(path: str | None) -> CheckModel:
    """The user's own model, or with no path the shipped one."""
    file = Path(path) if path else packaged("trained/check.npz")
    about, arrays = load_model(file, "check")
    if path and "thresholds" not in about:  # the file holds only a model of leftovers
        return load_check_model(None)
    return CheckModel(Forest.from_arrays(arrays, "judge"), about["thresholds"])
