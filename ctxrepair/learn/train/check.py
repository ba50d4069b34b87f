"""Fitting the check's model, and setting its thresholds on commits that it was not fitted to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ctxrepair.check.decide import BREAKAGE_SCORE
from ctxrepair.check.rules import FIXED_RULES
from ctxrepair.errors import CtxError
from ctxrepair.learn.mining.check_examples import CheckExamples, CheckMiner
from ctxrepair.learn.mining.repositories import all_examples, mine_repositories, settings_of, sources_of
from ctxrepair.learn.train.boosting import REPEATABLE, fit_forest, require_lightgbm
from ctxrepair.store.arrays import owners_of
from ctxrepair.store.forest import Forest, save_model, sigmoid

PARAMETERS = {
    "objective": "binary",
    "num_iterations": 200,
    "learning_rate": 0.06,
    "num_leaves": 15,
    "min_data_in_leaf": 60,
    "feature_fraction": 0.2,
    "max_bin": 31,
    "lambda_l2": 10,
}
FOLDS = 4
FEWEST_OMISSIONS = 20
# An omission in a file that the author never opened is the one that they are least likely to see. A choice.
WEIGHT_IN_UNTOUCHED_FILE = 2.5
# The share of complete commits that may draw a warning, at each sensitivity.
FALSE_ALARMS = {"low": 0.015, "normal": 0.045, "high": 0.10}
THRESHOLD_GAP = 0.01  # keeps a threshold clear of a score that must not reach it
HIGHEST_THRESHOLD = BREAKAGE_SCORE - 2 * THRESHOLD_GAP  # with room for `low` above it


def train_check(folders: Sequence[Path], commits: int, output: Path) -> int:
    """Returns how many cases it learned from."""
    require_lightgbm()
    mined = mine_repositories(folders, CheckMiner(commits), "Mining repositories")
    arrays = all_examples(mined)
    if not arrays or arrays["labels"].sum() < FEWEST_OMISSIONS:
        raise CtxError("too few commits modify several methods; add repositories")

    examples = CheckExamples(**arrays)
    forest = _fit(examples, rows=np.ones(len(examples.labels), bool))
    about = {
        "cases": len(examples.sizes),
        "thresholds": _thresholds(examples, _held_out_scores(examples)),
        "options": _options(commits) | {"settings": settings_of(mined)},
        "sources": sources_of(mined),
    }
    save_model(output, "check", about, forest.to_arrays("judge"))
    return len(examples.sizes)


def _options(commits: int) -> dict[str, Any]:
    return {
        "commits": commits,
        "folds": FOLDS,
        "weight_in_untouched_file": WEIGHT_IN_UNTOUCHED_FILE,
        "false_alarms": FALSE_ALARMS,
        "lightgbm": REPEATABLE | PARAMETERS,
    }


def _fit(examples: CheckExamples, rows: np.ndarray) -> Forest:
    weights = np.repeat(examples.weights, examples.sizes)
    names = examples.names.tolist()
    in_untouched_file = examples.matrix[:, names.index("edits_in_its_file")] == 0
    weights[examples.labels & in_untouched_file] *= WEIGHT_IN_UNTOUCHED_FILE
    return fit_forest(examples.matrix[rows], examples.labels[rows], names, PARAMETERS, weights=weights[rows])


def _held_out_scores(examples: CheckExamples) -> np.ndarray:
    """Each row's score from a forest that has not seen it.

    Cases lie in order of project, so each fold holds out whole projects when there are many.
    """
    fold_of_row = owners_of(examples.sizes) * FOLDS // len(examples.sizes)
    scores = np.zeros(len(fold_of_row))
    for fold in range(FOLDS):
        held_out = fold_of_row == fold
        forest = _fit(examples, ~held_out)
        scores[held_out] = sigmoid(forest.score_matrix(examples.matrix[held_out]))
    return scores


def _thresholds(examples: CheckExamples, scores: np.ndarray) -> dict[str, float]:
    """For each sensitivity, the score that its share of ordinary commits would exceed."""
    case_of_row = owners_of(examples.sizes)
    top_scores = np.where(examples.broken, 1.0, 0.0)
    np.maximum.at(top_scores, case_of_row, scores)

    # The fixed rules warn at `normal` and `high` whatever the model says, and use up their false alarms.
    features = dict(zip(examples.names.tolist(), examples.matrix.T, strict=True))
    top_scores_with_rules = top_scores.copy()
    top_scores_with_rules[case_of_row[FIXED_RULES.holds(features)]] = 1

    def threshold(sensitivity: str, case_scores: np.ndarray) -> float:
        quantile = np.quantile(case_scores[examples.ordinary], 1 - FALSE_ALARMS[sensitivity])
        return min(float(quantile), HIGHEST_THRESHOLD)

    normal = threshold("normal", top_scores_with_rules)
    # A fixed rule gives the score `normal`, which must not reach `low`.
    low = max(threshold("low", top_scores), normal + THRESHOLD_GAP)
    high = min(threshold("high", top_scores_with_rules), normal)
    return {"low": round(low, 4), "normal": round(normal, 4), "high": round(high, 4)}
