"""Fitting trees with LightGBM, and turning them into a `Forest`."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.store.forest import Forest, sigmoid

REPEATABLE = {"seed": 1, "deterministic": True, "force_col_wise": True, "use_missing": False, "verbose": -1}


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
    return _flatten([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], names)


def fit_logistic(matrix: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """One coefficient a column, and then the intercept."""
    from scipy.optimize import minimize

    inputs = np.column_stack([matrix, np.ones(len(matrix))])
    weight = np.ones(len(labels)) if weights is None else weights

    def loss_and_slope(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        logits = inputs @ coefficients
        # The slight penalty keeps a handful of separable examples from giving infinite coefficients.
        loss = weight @ (np.logaddexp(0, logits) - labels * logits) + 0.05 * coefficients @ coefficients
        return loss, inputs.T @ (weight * (sigmoid(logits) - labels)) + 0.1 * coefficients

    return np.asarray(minimize(loss_and_slope, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x)


def _flatten(trees: list[dict[str, Any]], names: Sequence[str]) -> Forest:
    nodes, rows = list(trees), []
    for position, node in enumerate(nodes):  # the list grows as children are met
        if "split_feature" in node:
            rows.append((node["split_feature"], node["threshold"], len(nodes), 0.0))
            nodes += [node["left_child"], node["right_child"]]
        else:
            rows.append((0, np.inf, position, node["leaf_value"]))
    feature, exact, left, value = np.array(rows).T
    # Rounded down, a float32 threshold splits float32 values just as LightGBM's double does.
    threshold = exact.astype(np.float32)
    threshold = np.where(threshold > exact, np.nextafter(threshold, np.float32(-np.inf)), threshold)
    roots = np.arange(len(trees), dtype=np.int32)
    return Forest(
        np.array(names), roots, feature.astype(np.int16), threshold, left.astype(np.int32), value.astype("f4")
    )
