"""Fitting the `impact` ranker: its prefilter, then LambdaMART over the candidates, then the calibration."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.impact.features.history import WITHOUT_HISTORY
from ctxrepair.impact.features.prefilter import VERSION_1_WEIGHTS, PrefilterWeights
from ctxrepair.impact.model import ImpactModel, calibration_inputs
from ctxrepair.learn.mining.impact_examples import SHARE_OF_TAIL_KEPT, ImpactMiner, RankingExamples, in_tail
from ctxrepair.learn.mining.prefilter_examples import PrefilterMiner
from ctxrepair.learn.mining.repositories import all_examples, mine_repositories, settings_of, sources_of
from ctxrepair.learn.train.boosting import REPEATABLE, fit_forest, fit_logistic, require_lightgbm
from ctxrepair.learn.train.prefilter import PULL_TO_START, fit_prefilter
from ctxrepair.store.forest import FORMAT_WITH_PREFILTER, Forest, save_model

PARAMETERS = {
    "objective": "lambdarank",
    "num_iterations": 320,
    "learning_rate": 0.06,
    "num_leaves": 31,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.2,
    "max_bin": 63,
    "lambda_l2": 30,
    "lambdarank_truncation_level": 40,
    "lambdarank_norm": False,
}
FEWEST_TARGETS = 20
SHARE_FOR_PREFILTER = 0.25  # of the commits: its few weights need far fewer examples than the trees
SHARE_WITHOUT_HISTORY = 0.25  # of targets, so that one model also serves new and shallow repositories
SHARE_FOR_CALIBRATION = 0.1  # of targets; scores on the examples that trees were fitted to are too sure
LEAST_SLOPE = 0.01  # however few the examples, a higher score must mean a higher chance


def train_impact(folders: Sequence[Path], commits: int, output: Path) -> int:
    """Returns how many targets it learned from."""
    require_lightgbm()
    prefilter = _train_prefilter(folders, ceil(commits * SHARE_FOR_PREFILTER))
    mined = mine_repositories(folders, ImpactMiner(commits, prefilter), "Mining repositories")
    arrays = all_examples(mined)
    targets = len(arrays.get("sizes", ()))
    if targets < FEWEST_TARGETS:
        raise CtxError(f"too few commits modify several methods ({targets} targets); add repositories")

    forest, calibration = _fit_ranker(RankingExamples(**arrays), prefilter)
    about = {
        "targets": targets,
        "prefilter": prefilter.to_json(),
        "options": _options(commits) | {"settings": settings_of(mined)},
        "sources": sources_of(mined),
    }
    model = ImpactModel(forest, calibration, prefilter)
    save_model(output, "impact", about, model.to_arrays(), FORMAT_WITH_PREFILTER)
    return targets


def _options(commits: int) -> dict[str, Any]:
    return {
        "commits": commits,
        "share_for_prefilter": SHARE_FOR_PREFILTER,
        "prefilter_pull": PULL_TO_START,
        "share_without_history": SHARE_WITHOUT_HISTORY,
        "share_for_calibration": SHARE_FOR_CALIBRATION,
        "lightgbm": REPEATABLE | PARAMETERS,
    }


def _train_prefilter(folders: Sequence[Path], commits: int) -> PrefilterWeights:
    miner = PrefilterMiner(commits, start=VERSION_1_WEIGHTS)
    arrays = all_examples(mine_repositories(folders, miner, "Mining for the prefilter"))
    if not arrays:
        return miner.start
    return fit_prefilter(RankingExamples(**arrays), miner.start)


def _fit_ranker(examples: RankingExamples, prefilter: PrefilterWeights) -> tuple[Forest, np.ndarray]:
    """The trees and their calibration."""
    offsets = _sampling_offsets(examples, prefilter)  # first, since the tail depends on history
    _hide_some_history(examples)

    # With enough projects, the last examples are of whole ones that the trial forest never sees.
    targets = len(examples.sizes)
    cut = round(targets * (1 - SHARE_FOR_CALIBRATION))
    first_part = examples.of_targets(0, cut)
    trial_forest = _fit_trees(first_part, offsets[: len(first_part.labels)])
    held_out = examples.of_targets(cut, targets)
    calibration = fit_calibration(trial_forest.score_matrix(held_out.matrix), held_out)
    return _fit_trees(examples, offsets), calibration


def _fit_trees(examples: RankingExamples, offsets: np.ndarray) -> Forest:
    names = examples.names.tolist()
    return fit_forest(examples.matrix, examples.labels, names, PARAMETERS, examples.sizes, offsets=offsets)


def _sampling_offsets(examples: RankingExamples, prefilter: PrefilterWeights) -> np.ndarray:
    """Sampling the wrong candidates of the tail raises the odds there, which the trees must not learn."""
    tail = np.zeros(len(examples.labels), bool)
    for rows in examples.rows_by_target():
        tail[rows] = in_tail(examples.features(rows), prefilter)
    return np.where(tail, -np.log(SHARE_OF_TAIL_KEPT), 0)


def _hide_some_history(examples: RankingExamples) -> None:
    hidden_targets = np.random.default_rng(0).random(len(examples.sizes)) < SHARE_WITHOUT_HISTORY
    hidden_rows = np.repeat(hidden_targets, examples.sizes)
    names = examples.names.tolist()
    for name, blank in WITHOUT_HISTORY.items():
        examples.matrix[hidden_rows, names.index(name)] = blank


def fit_calibration(scores: np.ndarray, held_out: RankingExamples) -> np.ndarray:
    """The logistic coefficients that turn the examples' scores into chances."""
    inputs = []
    for rows in held_out.rows_by_target():
        inputs.append(calibration_inputs(scores[rows], held_out.weights[rows]))
    coefficients = fit_logistic(np.concatenate(inputs), held_out.labels, held_out.weights)
    coefficients[0] = max(coefficients[0], LEAST_SLOPE)
    return coefficients
