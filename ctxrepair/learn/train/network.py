"""Fitting a `Network` to any loss, by Adam with dropout. It is too small to be worth installing torch."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from ctxrepair.store.arrays import ranges, starts_of
from ctxrepair.store.network import Network, compressed

# Given some lists' rows, the lists' sizes and the rows' scores: the loss's gradient at each score.
LossGradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

# Adam's usual constants.
MOMENTUM = 0.9
SQUARES_MOMENTUM = 0.99
ROWS_FOR_SCALING = 20_000  # a sample is enough to tell each feature's unit
LARGEST_UNIT = 5  # or else a feature that mostly says "never" would lose its small values


class NetworkOptions(NamedTuple):
    members: int  # networks that are fitted apart and averaged
    hidden_units: int  # of each
    epochs: int
    lists_per_step: int
    learning_rate: float  # at first; it falls to 0
    weight_decay: float
    dropout: float  # the share of features that each step goes without


class _Weights(NamedTuple):
    hidden: np.ndarray
    biases: np.ndarray
    output: np.ndarray


def fit_network(
    matrix: np.ndarray,
    sizes: np.ndarray,
    names: Sequence[str],
    gradient: LossGradient,
    options: NetworkOptions,
) -> Network:
    """The rows form lists of the given sizes, and the loss is a sum over lists."""
    sample = matrix[:: ceil(len(matrix) / ROWS_FOR_SCALING)]
    unit = np.array([_unit_of(column) for column in sample.T], np.float32)
    inputs = compressed(matrix, unit)
    mean = inputs.mean(axis=0, dtype=float).astype(np.float32)
    inputs -= mean
    spread = np.sqrt(np.einsum("ij,ij->j", inputs, inputs) / len(inputs)) + np.float32(0.01)
    inputs /= spread

    members = []
    for seed in range(options.members):
        members.append(_descend(inputs, sizes, gradient, options, np.random.default_rng(seed)))

    # Side by side, the members are one wider network. The standardising goes into its weights.
    hidden = np.hstack([member.hidden for member in members]) / spread[:, None]
    biases = np.concatenate([member.biases for member in members]) - mean @ hidden
    output = np.concatenate([member.output for member in members]) / len(members)
    return Network(np.array(names), matrix.min(axis=0), matrix.max(axis=0), unit, hidden, biases, output)


def _unit_of(values: np.ndarray) -> float:
    """Half of the usual size of those that are not 0."""
    sizes = np.abs(values[values != 0])
    if not len(sizes):
        return 1
    return min(float(np.median(sizes)) / 2, LARGEST_UNIT)


def _descend(
    inputs: np.ndarray,
    sizes: np.ndarray,
    gradient: LossGradient,
    options: NetworkOptions,
    random: np.random.Generator,
) -> _Weights:
    feature_count = inputs.shape[1]
    weights = _Weights(
        hidden=random.normal(0, 0.5 / feature_count**0.5, (feature_count, options.hidden_units)).astype(
            np.float32
        ),
        biases=np.zeros(options.hidden_units, np.float32),
        output=random.normal(0, 0.05, options.hidden_units).astype(np.float32),
    )
    batches = []
    for _ in range(options.epochs):
        batches += np.array_split(random.permutation(len(sizes)), ceil(len(sizes) / options.lists_per_step))

    starts = starts_of(sizes)
    optimiser = _Adam(weights, options.weight_decay)
    for step, lists in enumerate(batches):
        rows = ranges(starts[lists], sizes[lists])
        is_kept = random.random((feature_count, 1)) >= options.dropout
        kept = (is_kept / (1 - options.dropout)).astype(np.float32)
        batch = inputs[rows]
        hidden = np.maximum(batch @ (weights.hidden * kept) + weights.biases, 0)

        at_scores = (gradient(rows, sizes[lists], hidden @ weights.output) / len(lists)).astype(np.float32)
        at_hidden = (hidden > 0) * np.outer(at_scores, weights.output)
        gradients = _Weights(kept * (batch.T @ at_hidden), at_hidden.sum(axis=0), at_scores @ hidden)
        optimiser.step(gradients, options.learning_rate * (1 - step / len(batches)))
    return weights


class _Adam:
    """Changes the weights in place."""

    def __init__(self, weights: _Weights, weight_decay: float) -> None:
        self._weights = weights
        self._weight_decay = weight_decay
        self._means = [np.zeros_like(array) for array in weights]
        self._squares = [np.zeros_like(array) for array in weights]
        self._steps = 0

    def step(self, gradients: _Weights, learning_rate: float) -> None:
        self._steps += 1
        for array, gradient, mean, square in zip(
            self._weights, gradients, self._means, self._squares, strict=True
        ):
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += (1 - SQUARES_MOMENTUM) * (gradient**2 - square)
            direction = mean / (1 - MOMENTUM**self._steps)
            size = np.sqrt(square / (1 - SQUARES_MOMENTUM**self._steps)) + 1e-8
            array -= learning_rate * (direction / size + self._weight_decay * array)
