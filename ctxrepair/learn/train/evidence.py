"""Fitting the merge to past fixes, by maximum likelihood: each model's weight, and what evidence is worth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ctxrepair.fix.evidence import FITTED, Evidence, Worth
from ctxrepair.fix.judging import LEAST_CHANCE
from ctxrepair.fix.members.member import Lines, without_whitespace
from ctxrepair.fix.merging import Poll
from ctxrepair.models.spec import CAUTIOUS_WEIGHT

# How far the logarithm of a weight is expected to lie from the cautious one's. Few fixes then move it little.
WEIGHT_SPREAD = 1.5
WORTH_SPREAD = 3.0  # the same for the fields of `Worth`, around 0
LARGEST_LOGARITHM = 20


@dataclass(frozen=True)
class MergeExample:
    evidence: Evidence
    right: np.ndarray  # for each candidate, whether the author wrote it

    def surprise(self, worth: Worth, weights: dict[str, float]) -> float:
        """The negative logarithm of the chance given to what happened, which may be that none is right."""
        chances = self.evidence.chances(worth, np.array([weights[name] for name in self.evidence.models]))
        chance = chances[self.right].sum() if self.right.any() else 1 - chances.sum()
        return -float(np.log(max(chance, 0) + LEAST_CHANCE))


def example_of(poll: Poll, answer: Lines) -> MergeExample:
    wanted = without_whitespace(answer)
    right = [without_whitespace(replacement) == wanted for replacement in poll.votes()]
    return MergeExample(poll.evidence(), np.array(right, bool))


def fit_weights(examples: Sequence[MergeExample], worth: Worth = FITTED) -> dict[str, float]:
    """For each model that took part."""
    models = _models_in(examples)
    if not models:
        return {}

    def loss(logarithms: np.ndarray) -> float:
        weights = _weights(models, logarithms)
        return _penalty(logarithms, WEIGHT_SPREAD) + sum(each.surprise(worth, weights) for each in examples)

    return _weights(models, _minimum(loss, len(models)))


def fit_worth(examples: Sequence[MergeExample], unit: str) -> Worth:
    """Together with the models' weights, of which that of `unit` is 1."""
    others = [name for name in _models_in(examples) if name != unit]
    size = len(Worth._fields)

    def loss(values: np.ndarray) -> float:
        worth = Worth(*values[:size])
        weights = {unit: 1.0} | _weights(others, values[size:])
        return _penalty(values, WORTH_SPREAD) + sum(each.surprise(worth, weights) for each in examples)

    return Worth(*_minimum(loss, size + len(others))[:size].round(2).tolist())


def _models_in(examples: Sequence[MergeExample]) -> list[str]:
    return list(dict.fromkeys(name for example in examples for name in example.evidence.models))


def _weights(models: list[str], logarithms: np.ndarray) -> dict[str, float]:
    return dict(zip(models, (CAUTIOUS_WEIGHT * np.exp(logarithms)).tolist(), strict=True))


def _penalty(values: np.ndarray, spread: float) -> float:
    return float(values @ values) / (2 * spread**2)


def _minimum(loss: Callable[[np.ndarray], float], size: int) -> np.ndarray:
    from scipy.optimize import minimize

    bounds = [(-LARGEST_LOGARITHM, LARGEST_LOGARITHM)] * size
    return np.asarray(minimize(loss, np.zeros(size), method="L-BFGS-B", bounds=bounds, tol=1e-6).x)
