"""Fitting the model of leftovers, and setting its thresholds on commits that it was not fitted to."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ctxrepair.check.leftovers.model import SECTION
from ctxrepair.check.leftovers.rules import holds_anywhere
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.learn.mining.leftover_examples import LeftoverExamples, LeftoverMiner, Origin
from ctxrepair.learn.mining.repositories import join_examples, mine_repositories, settings_of, sources_of
from ctxrepair.learn.train.boosting import REPEATABLE, fit_forest, fit_logistic, require_lightgbm
from ctxrepair.store.arrays import Arrays, owners_of
from ctxrepair.store.forest import FIRST_FORMAT, Forest, load_model, save_model, sigmoid

PARAMETERS = {
    "objective": "binary",
    "num_iterations": 350,
    "learning_rate": 0.055,
    "num_leaves": 10,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.3,
    "max_bin": 31,
    "lambda_l2": 5,
}
FOLDS = 4
FEWEST_OMISSIONS = 1000  # leftovers that were right; with fewer, the shipped model does better
FEWEST_TO_CALIBRATE = 200  # such leftovers among the follow-ups
# These weights were chosen on the follow-ups of held-out projects. What a follow-up left alone may
# have been forgotten too, so whole commits tell best what is wrong.
WEIGHT_OF_WRONG = {Origin.WHOLE: 1.0, Origin.HIDDEN: 0.0, Origin.ADMITTED: 0.3, Origin.HINTED: 0.3}
# That of the right ones is shared within a case.
WEIGHT_OF_RIGHT = {Origin.WHOLE: 0.0, Origin.HIDDEN: 0.3, Origin.ADMITTED: 2.0, Origin.HINTED: 1.5}
FOLLOW_UPS = (Origin.ADMITTED, Origin.HINTED)
# The share of complete commits that may draw a warning of this kind, at each sensitivity.
FALSE_ALARMS = {"low": 0.005, "normal": 0.03, "high": 0.06}
HIGHEST_THRESHOLD = 0.9  # for a project in which the rules alone use up the false alarms
THRESHOLD_GAP = 0.01  # a fixed rule gives the score `normal`, which must not reach `low`


def train_leftovers(folders: Sequence[Path], commits: int, output: Path, beside_methods: bool) -> int:
    """Returns how many cases it learned from. `beside_methods` adds to the model that `output` holds."""
    require_lightgbm()
    mined = mine_repositories(folders, LeftoverMiner(commits), "Mining leftovers")
    parts = [repository.examples for repository in mined if repository.examples]
    if sum(part["labels"].sum() for part in parts) < FEWEST_OMISSIONS:
        if not beside_methods:
            raise CtxError("too few commits to learn leftovers from; add repositories, or raise --commits")
        notice("too few commits to learn leftovers from, so the shipped model will judge those")
        return 0

    examples = with_all_features(parts)
    held_out = held_out_scores(examples)
    slope, intercept = calibration(examples, held_out)
    forest = _rescaled(fit(examples, rows=np.ones(len(examples.labels), bool)), slope, intercept)
    about: dict[str, Any] = {"version": FIRST_FORMAT, "sources": sources_of(mined)}
    arrays: Arrays = {}
    if beside_methods:
        about, arrays = load_model(output, "check")
    about[SECTION] = {
        "cases": len(examples.sizes),
        "follow_ups": int(np.isin(examples.origins, FOLLOW_UPS).sum()),
        "calibration": [round(slope, 4), round(intercept, 4)],
        "thresholds": thresholds(examples, sigmoid(slope * held_out + intercept)),
        "options": _options(commits) | {"settings": settings_of(mined)},
    }
    save_model(output, "check", about, arrays | forest.to_arrays(SECTION), about["version"])
    return len(examples.sizes)


def _options(commits: int) -> dict[str, Any]:
    return {
        "commits": commits,
        "folds": FOLDS,
        "false_alarms": FALSE_ALARMS,
        "lightgbm": REPEATABLE | PARAMETERS,
    }


def with_all_features(parts: list[Arrays]) -> LeftoverExamples:
    """Joins the projects' examples. A feature that never came up in a project is 0 there."""
    names = np.unique(np.concatenate([part["names"] for part in parts]))
    widened = []
    for part in parts:
        matrix = np.zeros((len(part["matrix"]), len(names)), np.float32)
        matrix[:, np.searchsorted(names, part["names"])] = part["matrix"]
        widened.append(part | {"names": names, "matrix": matrix})
    return LeftoverExamples(**join_examples(widened))


def fit(examples: LeftoverExamples, rows: np.ndarray) -> Forest:
    names, right = examples.names.tolist(), examples.labels
    case_of_row = owners_of(examples.sizes)
    origins = examples.origins[case_of_row]
    right_in_case = np.bincount(case_of_row, right)[case_of_row]

    weights = np.array(list(WEIGHT_OF_WRONG.values()))[origins]
    weights[right] = np.array(list(WEIGHT_OF_RIGHT.values()))[origins[right]] / right_in_case[right]
    rows = rows & (weights > 0)
    return fit_forest(examples.matrix[rows], right[rows], names, PARAMETERS, weights=weights[rows])


def held_out_scores(examples: LeftoverExamples) -> np.ndarray:
    """The raw score of each row of a real commit, from a forest that has not seen it.

    Cases lie in order of project, so each fold holds out whole projects when there are many.
    """
    fold_of_row = owners_of(examples.sizes) * FOLDS // len(examples.sizes)
    is_real = examples.origins[owners_of(examples.sizes)] != Origin.HIDDEN
    scores = np.zeros(len(fold_of_row))
    for fold in range(FOLDS):
        forest = fit(examples, fold_of_row != fold)
        held_out = (fold_of_row == fold) & is_real
        scores[held_out] = forest.score_matrix(examples.matrix[held_out])
    return scores


def calibration(examples: LeftoverExamples, scores: np.ndarray) -> tuple[float, float]:
    """The slope and intercept that make raw scores the log-odds of being right in a real omission.

    The weights distort the forest's own odds, and these are merged with those of the method model.
    """
    rows = np.isin(examples.origins, FOLLOW_UPS)[owners_of(examples.sizes)]
    if examples.labels[rows].sum() < FEWEST_TO_CALIBRATE:
        return 1, 0
    slope, intercept = fit_logistic(scores[rows, None], examples.labels[rows])
    return float(slope), float(intercept)


def _rescaled(forest: Forest, slope: float, intercept: float) -> Forest:
    """A row reaches one leaf in each tree, so each leaf takes an equal part of the intercept."""
    values = slope * forest.value + intercept / len(forest.roots)
    return replace(forest, value=values.astype(np.float32))


def thresholds(examples: LeftoverExamples, scores: np.ndarray) -> dict[str, float]:
    """For each sensitivity, the score that its share of the whole commits would exceed."""
    case_of_row = owners_of(examples.sizes)
    is_whole = examples.origins == Origin.WHOLE
    top_scores = np.zeros(len(examples.sizes))
    np.maximum.at(top_scores, case_of_row, scores)

    # The rules warn at `normal` and `high` whatever the model says, and use up their false alarms.
    top_scores_with_rules = top_scores.copy()
    names = examples.names.tolist()
    for row in np.flatnonzero(is_whole[case_of_row]):
        if holds_anywhere(dict(zip(names, examples.matrix[row].tolist(), strict=True))):
            top_scores_with_rules[case_of_row[row]] = 1

    def threshold(sensitivity: str, case_scores: np.ndarray) -> float:
        quantile = np.quantile(case_scores[is_whole], 1 - FALSE_ALARMS[sensitivity])
        return round(min(float(quantile), HIGHEST_THRESHOLD), 4)

    normal = threshold("normal", top_scores_with_rules)
    low = max(threshold("low", top_scores), normal + THRESHOLD_GAP)
    return {"low": low, "normal": normal, "high": threshold("high", top_scores_with_rules)}
