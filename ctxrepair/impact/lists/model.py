"""The trained part of the lists, and its file. `learn/train/lists.py` fits it.

Each list has a logistic regression. Boosted trees ranked no better on unseen projects, and load more slowly.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ctxrepair.packaged import packaged
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.forest import load_model, sigmoid

INTERCEPT = "intercept"

Weights = dict[str, float]  # by feature, with the `INTERCEPT`


class ListsModel(NamedTuple):
    """Each part gives the chance that a candidate changes in the same commit as the targets."""

    tests: Weights  # given that some test file does
    inline_tests: Weights  # those of a production file, together
    files: Weights
    declarations: Weights  # given that some declaration does
    users: Weights  # of methods, given that some method does


def chances(weights: Weights, features: Arrays) -> np.ndarray:
    """Features are taken by name, so a model outlives the addition of new ones."""
    coefficients = np.array([weights.get(name, 0) for name in features])
    return sigmoid(coefficients @ np.array(list(features.values()), float) + weights[INTERCEPT])


def load_lists_model(path: str | None) -> ListsModel:
    """The user's own model, or with no path the shipped one."""
    if path:
        return _read_model(Path(path))
    return _shipped_model()


@cache
def _shipped_model() -> ListsModel:
    return _read_model(packaged("trained/lists.npz"))


def _read_model(path: Path) -> ListsModel:
    about, _ = load_model(path, "lists")
    return ListsModel(**about["weights"])
