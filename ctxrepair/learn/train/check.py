"""Fitting the check's model, and setting its thresholds on commits that it was not fitted to."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ctxrepair.check.decide import BREAKAGE_SCORE, FIXED_RULES
from ctxrepair.errors import CtxError
from ctxrepair.learn.mining import check_examples
from ctxrepair.learn.mining.sampling import mine_all
from ctxrepair.learn.train.boosting import fit_forest, require_lightgbm
from ctxrepair.packaged import packaged
from ctxrepair.store.arrays import owners_of
from ctxrepair.store.cache import Arrays, digest
from ctxrepair.store.forest import Forest, save_model, sigmoid

PARAMETERS = {
    "objective": "binary",
    "num_iterations": 300,
    "learning_rate": 0.04,
    "num_leaves": 15,
    "min_data_in_leaf": 60,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "lambda_l2": 10,
}
FOLDS = 4
FEWEST_OMISSIONS = 20
# The share of complete commits that may draw a warning, at each sensitivity.
FALSE_ALARMS = {"low": 0.015, "normal": 0.04, "high": 0.10}


def train_check(folders: Sequence[Path], commits: int, output: Path) -> int:
    """Returns how many cases it learned from."""
    require_lightgbm()
    key = digest(commits, packaged("trained/impact.npz").read_bytes().hex())  # its chances are features
    mined = mine_all(
        folders,
        f"check-examples{check_examples.VERSION}",
        key,
        partial(check_examples.mine_examples, commits),
    )
    parts = [each.arrays for each in mined if each.arrays]
    if sum(part["label"].sum() for part in parts) < FEWEST_OMISSIONS:
        raise CtxError("too few commits modify several methods; add repositories")

    names = parts[0]["names"].tolist()
    cases = {key: np.concatenate([part[key] for part in parts]) for key in parts[0] if key != "names"}
    thresholds = _thresholds(cases, names, held_out_scores(cases, names))
    forest = _fit(cases, names, np.ones(len(cases["label"]), bool))
    about = {
        "cases": len(cases["size"]),
        "thresholds": thresholds,
        "sources": [each.source for each in mined],
    }
    save_model(output, "check", about, forest.to_arrays("judge"))
    return len(cases["size"])


def held_out_scores(cases: Arrays, names: list[str]) -> np.ndarray:
    """Cases lie in order of project, so each fold holds out whole projects when there are many."""
    fold = owners_of(cases["size"]) * FOLDS // len(cases["size"])
    scores = np.zeros(len(fold))
    for held_out in (fold == number for number in range(FOLDS)):
        scores[held_out] = sigmoid(_fit(cases, names, ~held_out).score_matrix(cases["matrix"][held_out]))
    return scores


def _fit(cases: Arrays, names: list[str], rows: np.ndarray) -> Forest:
    weights = np.repeat(cases["weight"], cases["size"])
    return fit_forest(cases["matrix"][rows], cases["label"][rows], names, PARAMETERS, weights=weights[rows])


def _thresholds(cases: Arrays, names: list[str], scores: np.ndarray) -> dict[str, float]:
    case = owners_of(cases["size"])
    gravest = cases["breached"].astype(float)
    np.maximum.at(gravest, case, scores)
    plain = FIXED_RULES.holds(dict(zip(names, cases["matrix"].T, strict=True)))
    with_plain = np.maximum(gravest, np.bincount(case, plain, len(gravest)) > 0)

    def exceeded_by(share: float, values: np.ndarray) -> float:
        return min(float(np.quantile(values[cases["whole"]], 1 - share)), BREAKAGE_SCORE - 0.02)

    normal = exceeded_by(FALSE_ALARMS["normal"], with_plain)
    low = max(exceeded_by(FALSE_ALARMS["low"], gravest), normal + 0.01)  # plain cases score `normal`
    high = min(exceeded_by(FALSE_ALARMS["high"], with_plain), normal)
    return {"low": round(low, 4), "normal": round(normal, 4), "high": round(high, 4)}
