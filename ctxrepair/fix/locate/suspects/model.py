"""The trained part of the search for a place, and its file. `benchmarks/locator/fit.py` fits it.

There are two linear models, one over methods and one over the lines of a method. A softmax makes chances of
the scores of each.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ctxrepair.packaged import packaged
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.forest import load_model

KIND = "locator"

Weights = dict[str, float]  # by feature


class LocatorModel(NamedTuple):
    methods: Weights
    lines: Weights


def scores(weights: Weights, features: Arrays) -> np.ndarray:
    """Features are taken by name, so a model outlives the addition of new ones."""
    columns = np.array([features[name] for name in weights], float)
    return np.asarray(np.array(list(weights.values())) @ columns)


@cache
def load_locator_model() -> LocatorModel:
    about, _ = load_model(packaged("trained/locator.npz"), KIND)
    return LocatorModel(**about["weights"])
