"""The two rankers. Each gives every method of an index a score for one target."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from ctxrepair.errors import ModelUnavailable
from ctxrepair.feedback import notice
from ctxrepair.impact.athena.embeddings import LEXICAL, choose_encoder, propagated_embeddings
from ctxrepair.impact.athena.propagation import HOPS, propagated_words
from ctxrepair.impact.features.extractor import CANDIDATES_ELSEWHERE, Evidence, FeatureExtractor, Similarity
from ctxrepair.impact.features.history import WITHOUT_HISTORY
from ctxrepair.impact.features.prefilter import VERSION_1_WEIGHTS, PrefilterWeights
from ctxrepair.index.history import read_history
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.packaged import packaged
from ctxrepair.store.cache import Arrays
from ctxrepair.store.forest import Forest, load_model, sigmoid


@dataclass(frozen=True)
class RankingOptions:
    """How to rank. What is None comes from the settings."""

    ranker: str | None = None
    encoder: str | None = None
    history: bool = True
    hops: int = HOPS


@dataclass(frozen=True)
class Ranking:
    scores: np.ndarray
    evidence: Evidence | None = None


class Ranker(Protocol):
    def rank(self, target: int) -> Ranking: ...


@dataclass(frozen=True)
class ImpactModel:
    forest: Forest
    calibration: np.ndarray  # logistic coefficients over `calibration_inputs`, and the intercept
    prefilter: PrefilterWeights = VERSION_1_WEIGHTS

    def chances(self, features: Arrays) -> np.ndarray:
        """For each of one target's candidates, the chance that it changes too."""
        inputs = calibration_inputs(self.forest.score(features))
        return sigmoid(inputs @ self.calibration[:-1] + self.calibration[-1])


def calibration_inputs(scores: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
    """A ranking score means little alone, so the strength of the whole field goes with it."""
    field = np.log(np.sum(weights * np.exp(scores)) + 1e-30)
    return np.column_stack([scores, np.full(len(scores), field)])


def load_impact_model(chosen: str | None) -> ImpactModel:
    return _load(Path(chosen)) if chosen else _shipped()


@cache
def _shipped() -> ImpactModel:
    return _load(packaged("trained/impact.npz"))


def _load(path: Path) -> ImpactModel:
    about, arrays = load_model(path, "impact")
    prefilter = PrefilterWeights.from_json(about["prefilter"]) if "prefilter" in about else VERSION_1_WEIGHTS
    return ImpactModel(Forest.from_arrays(arrays, "ranker"), arrays["calibration"], prefilter)


@dataclass(frozen=True)
class AthenaRanker:
    similarity: Similarity

    def rank(self, target: int) -> Ranking:
        return Ranking(self.similarity(target))


@dataclass(frozen=True)
class LearnedRanker:
    gatherer: FeatureExtractor
    model: ImpactModel

    def rank(self, target: int) -> Ranking:
        evidence = self.gatherer.gather(target, self.gatherer.index.shown)
        return Ranking(self.scores(evidence, evidence.features), evidence)

    def scores(self, evidence: Evidence, features: Arrays) -> np.ndarray:
        """Methods that were no candidates come after all that were, in their rough order."""
        chances = self.model.chances(features)
        scores = chances.min(initial=1) * evidence.rough / (evidence.rough.max() + 1)
        scores[evidence.candidates] = chances
        return np.asarray(scores)


def without(features: Arrays, names: Iterable[str]) -> Arrays:
    """The features, as they would be if the named evidence were absent."""
    absent: dict[str, float] = {}
    for name in names:
        absent |= {
            name: WITHOUT_HISTORY.get(name, 0),
            f"{name}_rank": CANDIDATES_ELSEWHERE,
            f"{name}_of_best": 0,
        }
    return features | {name: np.full(len(features[name]), absent[name]) for name in absent.keys() & features}


def open_ranker(project: Project, index: Index, approach: RankingOptions) -> Ranker:
    encoder = _neural_similarity(project, index, approach)
    if (approach.ranker or project.settings.ranker) == "athena":
        cache = None if project.replaying else project.cache
        return AthenaRanker(encoder or propagated_words(index, cache, approach.hops).cosines)
    history = read_history(project, index.snapshot.commit if approach.history else None)
    model = load_impact_model(project.settings.impact_model)
    return LearnedRanker(FeatureExtractor(index, history, encoder, model.prefilter), model)


def _neural_similarity(project: Project, index: Index, approach: RankingOptions) -> Similarity | None:
    wanted = approach.encoder or project.settings.encoder
    if (name := choose_encoder(wanted, project.settings)) == LEXICAL:
        return None
    try:
        vectors = propagated_embeddings(project, index, name, propagate=approach.hops > 0)
    except ModelUnavailable as problem:
        if wanted != "auto":
            raise
        notice(f"using the lexical encoder: {problem}")
        return None
    return lambda target: np.asarray(vectors @ vectors[target], float)
