"""Fitting trees with LightGBM, and turning them into a `Forest`."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.store.forest import Forest, sigmoid

REPEATABLE = {"seed": 1, "deterministic": True, "force_col_wise": True, "use_missing": False, "verbose": -1}
LOGISTIC_PENALTY = 0.1  # keeps a handful of separable examples from giving infinite coefficients


def require_lightgbm() -> ModuleType:
    try:
        import lightgbm
    except (ImportError, OSError):
        raise CtxError("training needs LightGBM; install ctxrepair with its `train` extra") from None
    return lightgbm


def fit_forest(
    matrix: np.ndarray,
    labels: np.ndarray,
    names: Sequence[str],
    parameters: dict[str, Any],
    groups: Sequence[int] | np.ndarray | None = None,
    weights: np.ndarray | None = None,
    offsets: np.ndarray | None = None,
) -> Forest:
    """`parameters` are LightGBM's, and `groups` the sizes of a ranking task's lists.

    Scores are raw. `offsets` are added to them while fitting, and are no part of the forest.
    """
    lightgbm = require_lightgbm()
    examples = lightgbm.Dataset(matrix, labels, group=groups, weight=weights, init_score=offsets)
    booster = lightgbm.train(REPEATABLE | parameters, examples)
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    return _to_forest(trees, names)


def fit_logistic(matrix: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """One coefficient a column, and then the intercept."""
    from scipy.optimize import minimize

    inputs = np.column_stack([matrix, np.ones(len(matrix))])
    row_weights = np.ones(len(labels)) if weights is None else weights

    def loss_and_gradient(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ coefficients
        cross_entropy = row_weights @ (np.logaddexp(0, logits) - labels * logits)
        loss = cross_entropy + LOGISTIC_PENALTY / 2 * coefficients @ coefficients
        errors = row_weights * (sigmoid(logits) - labels)
        gradient = inputs.T @ errors + LOGISTIC_PENALTY * coefficients
        return loss, gradient

    result = minimize(loss_and_gradient, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B")
    return np.asarray(result.x)


def _to_forest(trees: list[dict[str, Any]], names: Sequence[str]) -> Forest:
    """LightGBM's nested nodes, numbered breadth first, so that the roots come first."""
    nodes = list(trees)
    features = []
    thresholds = []
    lefts = []
    values = []
    for number, node in enumerate(nodes):  # the list grows as children are met
        if "split_feature" in node:
            features.append(node["split_feature"])
            thresholds.append(node["threshold"])
            lefts.append(len(nodes))
            values.append(0.0)
            nodes += [node["left_child"], node["right_child"]]
        else:  # a leaf leads to itself
            features.append(0)
            thresholds.append(np.inf)
            lefts.append(number)
            values.append(node["leaf_value"])
    return Forest(
        names=np.array(names),
        roots=np.arange(len(trees), dtype=np.int32),
        feature=np.array(features, np.int16),
        threshold=_round_down_to_float32(np.array(thresholds, float)),
        left=np.array(lefts, np.int32),
        value=np.array(values, np.float32),
    )


def _round_down_to_float32(exact: np.ndarray) -> np.ndarray:
    """Rounded down, a float32 threshold splits float32 values just as LightGBM's double does."""
    nearest = exact.astype(np.float32)
    one_step_lower = np.nextafter(nearest, np.float32(-np.inf))
    return np.where(nearest > exact, one_step_lower, nearest)
