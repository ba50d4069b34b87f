"""Fitting the model of leftovers, and setting its thresholds on commits that it was not fitted to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ctxrepair.check.leftovers.model import SECTION
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.learn.mining.leftover_examples import LeftoverExamples, LeftoverMiner, Origin
from ctxrepair.learn.mining.repositories import join_examples, mine_repositories, settings_of, sources_of
from ctxrepair.learn.train.boosting import REPEATABLE, fit_forest, require_lightgbm
from ctxrepair.store.arrays import Arrays, owners_of
from ctxrepair.store.forest import FIRST_FORMAT, Forest, load_model, save_model, sigmoid

PARAMETERS = {
    "objective": "binary",
    "num_iterations": 250,
    "learning_rate": 0.06,
    "num_leaves": 31,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.3,
    "max_bin": 31,
    "lambda_l2": 20,
    "data_sample_strategy": "goss",  # most rows are easy, and a sample of those is enough
}
FOLDS = 4
FEWEST_OMISSIONS = 1000  # leftovers that were right; with fewer, the shipped model does better
# A real omission says more than a hidden part does of what people forget.
WEIGHTS = {Origin.WHOLE: 1.0, Origin.HIDDEN: 0.5, Origin.FOLLOW_UP: 2.0}
# The share of complete commits that may draw a warning of this kind, at each sensitivity.
FALSE_ALARMS = {"low": 0.007, "normal": 0.02, "high": 0.06}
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
    forest = fit(examples, rows=np.ones(len(examples.labels), bool))
    about: dict[str, Any] = {"version": FIRST_FORMAT, "sources": sources_of(mined)}
    arrays: Arrays = {}
    if beside_methods:
        about, arrays = load_model(output, "check")
    about[SECTION] = {
        "cases": len(examples.sizes),
        "follow_ups": int(np.sum(examples.origins == Origin.FOLLOW_UP)),
        "thresholds": thresholds(examples, held_out_scores(examples)),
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
    case_of_row = owners_of(examples.sizes)
    weights = np.array([WEIGHTS[origin] for origin in Origin])[examples.origins][case_of_row]
    # A sweep that left twenty places counts for little more than a commit that left one.
    found = np.bincount(case_of_row, examples.labels)[case_of_row]
    weights[examples.labels] /= np.sqrt(found[examples.labels])
    # A hidden part that no generator finds teaches nothing that the whole commit does not.
    rows = rows & ((found > 0) | (examples.origins != Origin.HIDDEN)[case_of_row])
    names = examples.names.tolist()
    return fit_forest(examples.matrix[rows], examples.labels[rows], names, PARAMETERS, weights=weights[rows])


def held_out_scores(examples: LeftoverExamples) -> np.ndarray:
    """Each row's score from a forest that has not seen it.

    Cases lie in order of project, so each fold holds out whole projects when there are many.
    """
    fold_of_row = owners_of(examples.sizes) * FOLDS // len(examples.sizes)
    scores = np.zeros(len(fold_of_row))
    for fold in range(FOLDS):
        held_out = fold_of_row == fold
        forest = fit(examples, ~held_out)
        scores[held_out] = sigmoid(forest.score_matrix(examples.matrix[held_out]))
    return scores


def thresholds(examples: LeftoverExamples, scores: np.ndarray) -> dict[str, float]:
    """For each sensitivity, the score that its share of the whole commits would exceed."""
    top_scores = np.zeros(len(examples.sizes))
    np.maximum.at(top_scores, owners_of(examples.sizes), scores)
    of_whole_commits = top_scores[examples.origins == Origin.WHOLE]
    found = {}
    for sensitivity, share in FALSE_ALARMS.items():
        found[sensitivity] = round(float(np.quantile(of_whole_commits, 1 - share)), 4)
    found["low"] = max(found["low"], found["normal"] + THRESHOLD_GAP)
    return found
