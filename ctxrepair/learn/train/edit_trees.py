"""Fitting the `edits` engine's sieve and ranker to contests, and calibrating the ranker."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ctxrepair.fix.members.edits.model import Ranker
from ctxrepair.fix.members.edits.ranking.chances import calibration_inputs
from ctxrepair.learn.train.boosting import fit_forest, fit_logistic
from ctxrepair.learn.train.edit_contests import Contest
from ctxrepair.learn.train.edit_examples import FEWEST_EXAMPLES, FOLDS, HELD_OUT_FOLDS, require_enough
from ctxrepair.learn.train.network import NetworkOptions, fit_network
from ctxrepair.store.forest import Forest

# LightGBM's parameters. They are choices: the sieve is kept small because it scores every candidate.
_TREES = {
    "num_threads": 1,
    "max_bin": 63,
    "lambda_l2": 5,
    "min_sum_hessian_in_leaf": 1,
    "min_data_in_leaf": 5,
}
SIEVE = _TREES | {
    "num_iterations": 60,
    "num_leaves": 24,
    "learning_rate": 0.2,
    "max_delta_step": 2,
    "max_depth": 8,
}
RANKER = _TREES | {"num_iterations": 400, "num_leaves": 31, "learning_rate": 0.05, "feature_fraction": 0.3}
NETWORK = NetworkOptions(
    members=4,
    hidden_units=48,
    epochs=8,
    lists_per_step=32,
    learning_rate=0.003,
    weight_decay=0.05,
    dropout=0.15,
)

# Told which way these features point, the trees stay sensible on code unlike any they were trained on.
_MORE_IS_BETTER = re.compile(
    r"votes|families|mirrors|like_(spelling|words)|known_members|fitting_calls|\w+_alike|assignment_likeness"
    r"|added_(member|like_method|like_comment)|by_(former|repeated|rule|\w+_piece|filling|respelling|twin|idiom)"
    r"|(seen|share)_(on|lon|onr|klon|ON|LONR|KLONRS)|share_LOnR|shapes_worst|(shapes|world|down_to_\w+)_gain"
    r"|sieve_(score|share)|right_types|added_(like_strings|drawn_by_line)|(rate|anywhere)_(on|lon|onr|LONR)"
)
_MORE_IS_WORSE = re.compile(
    r"unbound_names|(unfit|unusual)_calls|repeated_items|unknown_members|orphans|same_sides"
    r"|(wrong|doubtful)_types|strange_members"
)


class HeldOutResult(NamedTuple):
    ranks: list[int | None]  # of the real fixes
    calibration: np.ndarray


def fit_contests(contests: Sequence[Contest], parameters: dict[str, Any]) -> Forest:
    won = [contest for contest in contests if contest.winner is not None]
    require_enough(len(won), fewest=FEWEST_EXAMPLES / 2)
    names = won[0].names
    matrix = np.concatenate([contest.matrix for contest in won])
    labels = np.concatenate([contest.labels for contest in won])
    objective = _softmax_loss(won, labels)
    directions = list(map(_direction, names))
    return fit_forest(
        matrix, labels, names, parameters | {"objective": objective, "monotone_constraints": directions}
    )


def fit_ranker(contests: Sequence[Contest]) -> Ranker:
    trees = fit_contests(contests, RANKER)
    won = [contest for contest in contests if contest.winner is not None]
    labels = np.concatenate([contest.labels for contest in won])

    def gradient(rows: np.ndarray, sizes: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return np.asarray(_shares_in_contests(scores, sizes, np.ones(len(rows))) - labels[rows])

    matrix = np.concatenate([contest.matrix for contest in won])
    sizes = np.array([contest.size for contest in won])
    return Ranker(trees, fit_network(matrix, sizes, won[0].names, gradient, NETWORK))


def try_held_out(contests: Sequence[Contest]) -> HeldOutResult:
    """The real fixes' ranks under a ranker that has not seen them, and the calibration that they imply."""
    ranker = fit_ranker([contest for contest in contests if contest.fold >= HELD_OUT_FOLDS])
    held_out = [contest for contest in contests if contest.fold < HELD_OUT_FOLDS and contest.size]
    require_enough(len(held_out), fewest=FEWEST_EXAMPLES / FOLDS)

    ranks = []
    inputs = []
    labels = []
    for contest in held_out:
        scores = ranker.score(dict(zip(contest.names, contest.matrix.T, strict=True)))
        ranks.append(_rank_of_winner(contest, scores))
        inputs.append(calibration_inputs(scores))
        labels.append(contest.labels)
    return HeldOutResult(ranks, fit_logistic(np.concatenate(inputs), np.concatenate(labels)))


def _rank_of_winner(contest: Contest, scores: np.ndarray) -> int | None:
    """A tie counts against it."""
    if contest.winner is None:
        return None
    return int(np.count_nonzero(scores >= scores[contest.winner]))


def _direction(feature: str) -> int:
    if _MORE_IS_BETTER.fullmatch(feature):
        return 1
    if _MORE_IS_WORSE.fullmatch(feature):
        return -1
    return 0


def _softmax_loss(contests: Sequence[Contest], labels: np.ndarray) -> Callable[..., Any]:
    """One candidate of each contest is right, so the scores are trained as log-odds of being that one."""
    sizes = np.array([contest.size for contest in contests])
    multiplicity = np.concatenate([contest.multiplicity for contest in contests])

    def gradient_and_hessian(scores: np.ndarray, _dataset: object) -> tuple[np.ndarray, np.ndarray]:
        shares = _shares_in_contests(scores, sizes, multiplicity)
        return shares - labels, shares * (1 - shares)

    return gradient_and_hessian


def _shares_in_contests(scores: np.ndarray, sizes: np.ndarray, multiplicity: np.ndarray) -> np.ndarray:
    """The softmax within each contest. Their rows lie end to end."""
    starts = np.cumsum(sizes) - sizes
    best_in_contest = np.repeat(np.maximum.reduceat(scores, starts), sizes)
    powers = multiplicity * np.exp(scores - best_in_contest)
    return np.asarray(powers / np.repeat(np.add.reduceat(powers, starts), sizes))
