"""Fitting the prefilter of `impact`: a softmax regression over all of a project's methods."""

import numpy as np

from ctxrepair.impact.features.prefilter import PrefilterWeights
from ctxrepair.learn.mining.impact_examples import RankingExamples
from ctxrepair.store.arrays import owners_of, starts_of

# How hard each weight is pulled towards its starting value. A target's loss is a few units, so a handful of
# targets moves the weights little, and thousands decide them.
PULL_TO_START = 5.0
DECIMALS = 2  # more would differ between machines, and every later example depends on these weights


def fit_prefilter(examples: RankingExamples, start: PrefilterWeights) -> PrefilterWeights:
    """Weights for the features that `start` names. None is negative, so neither is any score."""
    features = examples.features(slice(None))
    columns = []
    initial = []
    tables = ((start.roots, np.sqrt), (start.logarithms, np.log1p), (start.history, np.sqrt))
    for table, transform in tables:
        for name, weight in table.items():
            columns.append(transform(features[name].astype(float)))
            initial.append(weight)

    weights = _softmax_regression(np.column_stack(columns), examples, np.array(initial))

    remaining = iter(weights.round(DECIMALS).tolist())
    fitted_tables = []
    for table, _ in tables:
        fitted_tables.append({name: next(remaining) for name in table})
    return PrefilterWeights(*fitted_tables)


def _softmax_regression(inputs: np.ndarray, examples: RankingExamples, initial: np.ndarray) -> np.ndarray:
    """The weights under which a softmax over each target's methods gives its answers most."""
    from scipy.optimize import minimize

    target_of_row = owners_of(examples.sizes)
    first_rows = starts_of(examples.sizes)[:-1]
    # Each target weighs the same, and shares that among its answers.
    answers = np.bincount(target_of_row, examples.labels)
    wanted_shares = examples.labels / answers[target_of_row]

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ weights
        scores -= np.maximum.reduceat(scores, first_rows)[target_of_row]  # so that nothing overflows
        odds = examples.weights * np.exp(scores)
        total_odds = np.bincount(target_of_row, odds)
        shares = odds / total_odds[target_of_row]
        drift = weights - initial
        cross_entropy = np.log(total_odds).sum() - wanted_shares @ scores
        loss = cross_entropy + PULL_TO_START / 2 * drift @ drift
        gradient = inputs.T @ (shares - wanted_shares) + PULL_TO_START * drift
        return loss, gradient

    never_negative = [(0, None)] * len(initial)
    result = minimize(loss_and_gradient, initial, jac=True, method="L-BFGS-B", bounds=never_negative)
    return np.asarray(result.x)
