"""The trained model of leftovers, and its file. `learn/train/leftovers.py` fits it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ctxrepair.check.leftovers.features import feature_matrix
from ctxrepair.check.leftovers.leftover import Leftover
from ctxrepair.packaged import packaged
from ctxrepair.store.forest import Forest, load_model, sigmoid

SECTION = "leftovers"  # of a `check` model's file: the key in its `about`, and the prefix of its arrays


@dataclass(frozen=True)
class LeftoversModel:
    forest: Forest
    thresholds: dict[str, float]  # for each sensitivity, the least score that warns

    def probabilities(self, leftovers: list[Leftover]) -> np.ndarray:
        """For each, the probability that it was left out, given that something was."""
        matrix = feature_matrix(leftovers, self.forest.names.tolist())
        return sigmoid(self.forest.score_matrix(matrix))


def load_leftovers_model(path: str | None) -> LeftoversModel:
    """That of the user's own `check` model if it has one, or else the shipped one."""
    if path and (own := _read_model(Path(path))):
        return own
    return _shipped_model()


@cache
def _shipped_model() -> LeftoversModel:
    model = _read_model(packaged("trained/leftovers.npz"))
    assert model
    return model


def _read_model(path: Path) -> LeftoversModel | None:
    about, arrays = load_model(path, "check")
    if SECTION not in about:
        return None
    return LeftoversModel(Forest.from_arrays(arrays, SECTION), about[SECTION]["thresholds"])
