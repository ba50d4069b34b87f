"""Fitting the `impact` ranker: LambdaMART over the evidence, and then its calibration."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.impact.features.history import WITHOUT_HISTORY
from ctxrepair.impact.ranker import calibration_inputs
from ctxrepair.learn.mining import impact_examples
from ctxrepair.learn.mining.sampling import mine_all
from ctxrepair.learn.train.boosting import fit_forest, fit_logistic, require_lightgbm
from ctxrepair.store.arrays import starts_of
from ctxrepair.store.cache import Arrays
from ctxrepair.store.forest import Forest, save_model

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
SHARE_WITHOUT_HISTORY = 0.25  # of targets, so that one model also serves new and shallow repositories
SHARE_FOR_CALIBRATION = 0.1  # scores on the examples that trees were fitted to are too sure


def train_impact(folders: Sequence[Path], commits: int, output: Path) -> int:
    """Returns how many targets it learned from."""
    require_lightgbm()
    mine = partial(impact_examples.mine_examples, commits)
    mined = mine_all(folders, f"impact-examples{impact_examples.VERSION}", str(commits), mine)
    parts = [each.arrays for each in mined if each.arrays]
    targets = sum(len(part["size"]) for part in parts)
    if targets < FEWEST_TARGETS:
        raise CtxError(f"too few commits modify several methods ({targets} targets); add repositories")

    names = parts[0]["names"].tolist()
    examples = {
        key: np.concatenate([part[key] for part in parts]) for key in ("matrix", "label", "weight", "size")
    }
    examples["offset"] = _sampling_offsets(examples, names)
    _hide_some_history(examples, names)
    # With enough projects, the last examples are of whole ones that the first fit never sees.
    fitted, held_out = _split(examples, round(targets * (1 - SHARE_FOR_CALIBRATION)))
    calibration = _calibrate(_fit(fitted, names), held_out)
    about = {"targets": targets, "sources": [each.source for each in mined]}
    save_model(
        output, "impact", about, _fit(examples, names).to_arrays("ranker") | {"calibration": calibration}
    )
    return targets


def _fit(examples: Arrays, names: list[str]) -> Forest:
    matrix, labels, sizes, offsets = (examples[key] for key in ("matrix", "label", "size", "offset"))
    return fit_forest(matrix, labels, names, PARAMETERS, sizes, offsets=offsets)


def _sampling_offsets(examples: Arrays, names: list[str]) -> np.ndarray:
    """Sampling the wrong candidates of the tail raises the odds there, which the trees must not learn."""
    targets = np.split(examples["matrix"], starts_of(examples["size"])[1:-1])
    tail = np.concatenate(
        [impact_examples.in_tail(dict(zip(names, rows.T, strict=True))) for rows in targets]
    )
    return np.asarray(tail * -np.log(impact_examples.SAMPLED))


def _hide_some_history(examples: Arrays, names: list[str]) -> None:
    hidden = np.random.default_rng(0).random(len(examples["size"])) < SHARE_WITHOUT_HISTORY
    rows = np.flatnonzero(np.repeat(hidden, examples["size"]))
    columns = np.array([names.index(name) for name in WITHOUT_HISTORY])
    examples["matrix"][np.ix_(rows, columns)] = list(WITHOUT_HISTORY.values())


def _split(examples: Arrays, targets: int) -> tuple[Arrays, Arrays]:
    cuts = {key: targets if key == "size" else examples["size"][:targets].sum() for key in examples}
    return {key: examples[key][:cut] for key, cut in cuts.items()}, {
        key: examples[key][cut:] for key, cut in cuts.items()
    }


def _calibrate(forest: Forest, examples: Arrays) -> np.ndarray:
    bounds = starts_of(examples["size"])[1:-1]
    scores, weights = (
        np.split(forest.score_matrix(examples["matrix"]), bounds),
        np.split(examples["weight"], bounds),
    )
    inputs = np.concatenate(list(map(calibration_inputs, scores, weights)))
    coefficients = fit_logistic(inputs, examples["label"], examples["weight"])
    coefficients[0] = max(coefficients[0], 0.01)  # however few the examples, the order must stand
    return coefficients
