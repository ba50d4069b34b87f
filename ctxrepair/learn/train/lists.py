"""Fitting the lists of `impact`: one logistic regression for each."""

import re
from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.lists.model import INTERCEPT, Weights, load_lists_model
from ctxrepair.learn.mining.file_examples import FileMiner
from ctxrepair.learn.mining.link_examples import LinkMiner
from ctxrepair.learn.mining.list_examples import examples_of
from ctxrepair.learn.mining.repositories import mine_repositories, settings_of, sources_of
from ctxrepair.learn.train.boosting import require_lightgbm
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.forest import save_model, sigmoid

SHARE_FOR_LINKS = 0.5  # of the commits: these cost an index each, and have far fewer weights to fit
FEWEST_QUERIES = 20  # for a list to be fitted at all
PENALTY = 30  # on the weights of standardised features, chosen on projects that were held out
LEAST_SPREAD = 0.1  # or a feature that a handful of examples have would escape the penalty
DECIMALS = 4
# These describe the targets or the kind of candidate, and may count either way. Any other feature is
# evidence of a link, and more of that must never lower a chance.
_EITHER_WAY = re.compile(
    r"(target_(?!share|cover)|is_|size|in_test|same_extension|candidates|history|users|namesakes|type|lines|around)"
)


def train_lists(folders: Sequence[Path], commits: int, output: Path) -> int:
    """Returns how many queries it learned from."""
    require_lightgbm()  # SciPy comes with it
    of_files = mine_repositories(folders, FileMiner(commits), "Mining tests and files")
    of_links = mine_repositories(folders, LinkMiner(ceil(commits * SHARE_FOR_LINKS)), "Mining declarations")
    mined = dict.fromkeys(("tests", "inline_tests", "files"), of_files)
    mined |= dict.fromkeys(("declarations", "users"), of_links)

    weights, queries = {}, {}
    for name, repositories in mined.items():
        examples = examples_of(name, repositories)
        if len(examples.get("sizes", ())) >= FEWEST_QUERIES and examples["labels"].any():
            weights[name] = fit_weights(examples)
            queries[name] = len(examples["sizes"])
    if not weights:
        raise CtxError("too few small commits change several files; add repositories")
    if unfitted := [name for name in mined if name not in weights]:
        notice(f"with too few examples, these keep the shipped weights: {', '.join(unfitted)}")
        weights = load_lists_model(None)._asdict() | weights

    options = {"commits": commits, "penalty": PENALTY, "settings": settings_of(of_files)}
    about = {"weights": weights, "queries": queries, "options": options, "sources": sources_of(of_files)}
    save_model(output, "lists", about, {})
    return sum(queries.values())


def fit_weights(examples: Arrays) -> Weights:
    names = examples["names"].tolist()
    mean, spread = examples["matrix"].mean(axis=0), examples["matrix"].std(axis=0)
    spread = np.maximum(spread, LEAST_SPREAD)
    either_way = [bool(_EITHER_WAY.match(name)) for name in names]
    *standardised, intercept = _bounded_regression(
        (examples["matrix"] - mean) / spread, examples["labels"], either_way
    )

    coefficients = np.array(standardised) / spread
    weights = dict(zip(names, coefficients.round(DECIMALS).tolist(), strict=True))
    return weights | {INTERCEPT: round(float(intercept - coefficients @ mean), DECIMALS)}


def _bounded_regression(inputs: np.ndarray, labels: np.ndarray, either_way: list[bool]) -> np.ndarray:
    """One coefficient a column, and then the intercept, which is free."""
    from scipy.optimize import minimize

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients, intercept = parameters[:-1], parameters[-1]
        logits = inputs @ coefficients + intercept
        loss = np.sum(np.logaddexp(0, logits) - labels * logits) + PENALTY / 2 * coefficients @ coefficients
        errors = sigmoid(logits) - labels
        return loss, np.append(errors @ inputs + PENALTY * coefficients, errors.sum())

    inputs = inputs.astype(float)
    bounds = [(None if is_free else 0, None) for is_free in [*either_way, True]]
    return np.asarray(
        minimize(loss_and_gradient, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    )
