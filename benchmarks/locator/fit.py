"""Fits the model that finds the place from a failure: `python -m benchmarks.locator.fit --clones DIR`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.clones import PROJECT_LISTS, Pin, require_clones
from benchmarks.locator.examples import Contest, Example, recorded_examples, supposed_examples
from benchmarks.runner import PACKAGE, plain_exits
from ctxrepair.feedback import quiet
from ctxrepair.fix.locate.suspects.model import KIND, Weights, scores
from ctxrepair.index.project import open_project
from ctxrepair.learn.evaluate.harness import find_clone
from ctxrepair.learn.evaluate.task_files import read_rows
from ctxrepair.store.arrays import owners_of, starts_of
from ctxrepair.store.forest import save_model

PENALTY = 5.0  # on the squares of the weights; the best of four on held-out projects
RUN_WEIGHT = 2.0  # of a failure that was seen, beside 1 for one that is supposed
FOLDS = 4
UNFITTED = ("uncommitted",)  # an undone fix leaves none; `ranking` has its factors


def fit_softmax(contests: Sequence[Contest], weights: Sequence[float]) -> Weights:
    """Makes the chance that the right ones of each contest have together as large as it can be."""
    kept = [number for number, contest in enumerate(contests) if contest.is_right.any()]
    inputs = [contests[number].features for number in kept]
    names = [name for name in inputs[0] if name not in UNFITTED]
    matrix = np.column_stack([np.concatenate([each[name] for each in inputs], dtype=float) for name in names])
    is_right = np.concatenate([contests[number].is_right for number in kept])
    sizes = np.array([len(contests[number].is_right) for number in kept])
    owner, starts = owners_of(sizes), starts_of(sizes)[:-1]
    worth = np.array(weights)[kept]

    def loss_and_gradient(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        logits = matrix @ coefficients
        powers = np.exp(logits - np.maximum.reduceat(logits, starts)[owner])
        total, right = np.add.reduceat(powers, starts), np.add.reduceat(powers * is_right, starts)
        errors = worth[owner] * (powers / total[owner] - powers * is_right / right[owner])
        loss = worth @ np.log(total / right) + PENALTY / 2 * coefficients @ coefficients
        return loss, matrix.T @ errors + PENALTY * coefficients

    fitted = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-6).x
    return dict(zip(names, np.round(fitted, 4).tolist(), strict=True))


def fit_model(examples: Sequence[Example]) -> dict[str, Weights]:
    worth = [RUN_WEIGHT if example.was_run else 1 for example in examples]
    lines = [(contest, w) for example, w in zip(examples, worth, strict=True) for contest in example.lines]
    return {
        "methods": fit_softmax([example.methods for example in examples], worth),
        "lines": fit_softmax([contest for contest, _ in lines], [weight for _, weight in lines]),
    }


def rank_in(contest: Contest, weights: Weights) -> float:
    """Of the first right one."""
    order = np.argsort(-scores(weights, contest.features), kind="stable")
    found = np.flatnonzero(contest.is_right[order])
    return found[0] + 1 if len(found) else np.inf


def print_held_out(by_project: dict[str, list[Example]]) -> None:
    """Each project is ranked by a model that has not seen it."""
    ranks: dict[str, list[float]] = {"methods, run": [], "methods, supposed": [], "lines": []}
    projects = sorted(by_project)
    for fold in range(FOLDS):
        held_out = projects[fold::FOLDS]
        model = fit_model([each for name in projects if name not in held_out for each in by_project[name]])
        for example in (each for name in held_out for each in by_project[name]):
            group = "methods, run" if example.was_run else "methods, supposed"
            ranks[group].append(rank_in(example.methods, model["methods"]))
            ranks["lines"] += [rank_in(contest, model["lines"]) for contest in example.lines]
    for group, found in ranks.items():
        first, five = (np.mean(np.array(found) <= top) for top in (1, 5))
        print(f"{group}: {len(found)} cases, first {first:.1%}, in five {five:.1%}")


def save(by_project: dict[str, list[Example]], pins: Sequence[Pin], output: Path) -> None:
    examples = [example for each in by_project.values() for example in each]
    about = {
        "weights": fit_model(examples),
        "failures": len(examples),
        "sources": [{"repository": pin.repo, "commit": pin.commit} for pin in pins],
    }
    save_model(output, KIND, about, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, required=True, help="holds each project as owner/name")
    parser.add_argument("--output", type=Path, default=PACKAGE / "trained/locator.npz")
    options = parser.parse_args()
    rows = list(read_rows(PROJECT_LISTS / "train-locator.csv", ("repo", "commit", "fixes")))
    pins = [Pin(row["repo"], row["commit"]) for row in rows]
    require_clones(options.clones, pins)

    by_project = {}
    with plain_exits(), quiet():
        for row in rows:
            project = open_project(find_clone(options.clones, row["repo"]), replaying=True)
            recorded = list(recorded_examples(project, row["repo"]))
            supposed = (
                supposed_examples(project, row["commit"], int(row["fixes"])) if int(row["fixes"]) else ()
            )
            seen = {example.commit for example in recorded}
            by_project[row["repo"]] = recorded + [each for each in supposed if each.commit not in seen]
            print(f"{row['repo']}: {len(by_project[row['repo']])} failures", flush=True)
    print_held_out(by_project)
    save(by_project, pins, options.output)


if __name__ == "__main__":
    main()
