"""Fitting the reranker of `impact` on top of an existing ranker, which stays as it is.

The network is fitted without the ranker's scores, and the two are added afterwards. They make different
mistakes, so the sum beats either, and also beats a network that was fitted to correct the ranker.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.impact.model import Reranker, impact_model_file, load_impact_model, summed_scores
from ctxrepair.learn.mining.impact_examples import RankingExamples
from ctxrepair.learn.mining.repositories import (
    all_examples,
    mine_repositories,
    settings_of,
    sources_of,
)
from ctxrepair.learn.mining.reranker_examples import SHARE_WITHOUT_HISTORY, RerankerMiner
from ctxrepair.learn.train.impact import FEWEST_TARGETS, fit_calibration
from ctxrepair.learn.train.network import NetworkOptions, fit_network
from ctxrepair.store.arrays import owners_of
from ctxrepair.store.forest import FORMAT_WITH_RERANKER, load_model, save_model
from ctxrepair.store.network import Network

# These were chosen on held-out training projects.
OPTIONS = NetworkOptions(
    members=4,
    hidden_units=48,
    epochs=5,
    lists_per_step=32,
    learning_rate=0.002,
    weight_decay=0.1,
    dropout=0.2,
)
WEIGHT_OF_OTHER_FILES = 0.5  # the methods elsewhere are also ranked alone, as `--scope other` shows them
FORGIVENESS = 0.2  # an answer counts by this power of its share, since many had nothing to do with the target
SHARE_FOR_CALIBRATION = 0.2  # of targets


def train_reranker(folders: Sequence[Path], commits: int, base: str | None, output: Path) -> int:
    """`base` is the model to build on, or None for the shipped one. Returns the number of targets."""
    mined = mine_repositories(folders, RerankerMiner(commits, base), "Mining repositories")
    arrays = all_examples(mined)
    targets = len(arrays.get("sizes", ()))
    if targets < FEWEST_TARGETS:
        raise CtxError(f"too few commits modify several methods ({targets} targets); add repositories")
    model = replace(load_impact_model(base), reranker=_fit_reranker(RankingExamples(**arrays)))

    about, _ = load_model(impact_model_file(base), "impact")
    del about["version"]
    ranker_sources = about.setdefault("ranker_sources", about.get("sources", []))
    about["sources"] = ranker_sources + sources_of(mined)
    about["reranker"] = {
        "targets": targets,
        "commits": commits,
        "share_without_history": SHARE_WITHOUT_HISTORY,
        "network": OPTIONS._asdict(),
        "settings": settings_of(mined),
    }
    save_model(output, "impact", about, model.to_arrays(), FORMAT_WITH_RERANKER)
    return targets


def _fit_reranker(examples: RankingExamples) -> Reranker:
    # With enough projects, the last examples are of whole ones that the trial network never sees.
    targets = len(examples.sizes)
    cut = round(targets * (1 - SHARE_FOR_CALIBRATION))
    trial = _fit_network(examples.of_targets(0, cut), OPTIONS._replace(members=1))
    held_out = examples.of_targets(cut, targets)
    scores = summed_scores(held_out.matrix[:, -1], trial.score_matrix(held_out.matrix[:, :-1]))
    return Reranker(_fit_network(examples, OPTIONS), fit_calibration(scores, held_out))


def _fit_network(examples: RankingExamples, options: NetworkOptions) -> Network:
    """The last column, which is the ranker's score, is left out."""
    features = examples.features(slice(None))
    # Overloads of the target are the easy answers, and a wrong one often stands in for the target.
    is_other_name = (features["same_name"] == 0) | (features["same_file"] == 0)
    is_elsewhere = features["same_file"] == 0

    def gradient(rows: np.ndarray, sizes: np.ndarray, scores: np.ndarray) -> np.ndarray:
        labels = examples.labels[rows]
        target = owners_of(sizes)
        of_all = _ranking_gradient(scores, labels, target, is_other_name[rows])
        of_other_files = _ranking_gradient(scores, labels, target, is_elsewhere[rows])
        return np.asarray(of_all + WEIGHT_OF_OTHER_FILES * of_other_files)

    return fit_network(
        examples.matrix[:, :-1], examples.sizes, examples.names[:-1].tolist(), gradient, options
    )


def _ranking_gradient(
    scores: np.ndarray, labels: np.ndarray, target: np.ndarray, ranked: np.ndarray
) -> np.ndarray:
    """Each answer competes in a softmax with its target's wrong methods. Each target weighs the same."""
    odds = np.exp(np.clip(scores, -30, 30))  # so that nothing overflows
    wrong_odds = odds * (ranked & ~labels)
    answers = np.flatnonzero(ranked & labels)
    target_of_answer = target[answers]

    total_odds = odds[answers] + np.bincount(target, wrong_odds)[target_of_answer]
    shares = odds[answers] / total_odds
    weights = shares**FORGIVENESS / np.bincount(target_of_answer)[target_of_answer]
    gradient = wrong_odds * np.bincount(target_of_answer, weights / total_odds, target.max() + 1)[target]
    gradient[answers] -= weights * (1 - shares)
    return np.asarray(gradient)
