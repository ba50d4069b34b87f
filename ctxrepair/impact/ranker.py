"""What every ranker offers, and the opening of the one that a query asks for."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ctxrepair.errors import ModelUnavailable
from ctxrepair.feedback import notice
from ctxrepair.impact.athena import HOPS, LEXICAL
from ctxrepair.impact.athena.ranker import AthenaRanker
from ctxrepair.impact.features.extractor import Similarity
from ctxrepair.impact.features.history import CoChange
from ctxrepair.impact.learned import LearnedRanker
from ctxrepair.impact.model import load_impact_model
from ctxrepair.impact.reasons import Reason
from ctxrepair.index.history import read_history
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project


class Ranker(Protocol):
    """Scores every method of one index, for one target at a time."""

    calibrated: bool  # its scores are probabilities

    def rank(self, target: int) -> "Ranking": ...

    def history_note(self) -> str | None:
        """What to tell the user, if it would rank better with history that the repository lacks."""


class Ranking(Protocol):
    """A ranker's answer for one target."""

    scores: np.ndarray  # one a method; higher is likelier

    @property
    def cochange(self) -> CoChange | None:
        """What the ranker read in history about the target, if it reads history."""

    def strongest_first(self, method: int, reasons: list[Reason]) -> list[Reason]:
        """A method's reasons, by how much each counted in its score as far as the ranker can tell."""

    def ablations(self) -> dict[str, np.ndarray]:
        """For each kind of evidence that the ranker can leave out, the scores without it."""


@dataclass(frozen=True)
class RankingOptions:
    """How to rank. What is None comes from the settings."""

    ranker: str | None = None
    encoder: str | None = None
    history: bool = True
    hops: int = HOPS  # how many calls away Athena's vectors are propagated


def open_ranker(project: Project, index: Index, options: RankingOptions) -> Ranker:
    neural_similarity = _neural_similarity(project, index, options)
    if (options.ranker or project.settings.ranker) == "athena":
        return AthenaRanker(neural_similarity or _lexical_similarity(project, index, options))

    history = read_history(project, index.snapshot.commit if options.history else None)
    model = load_impact_model(project.settings.impact_model)
    return LearnedRanker(index, history, model, neural_similarity)


def _lexical_similarity(project: Project, index: Index, options: RankingOptions) -> Similarity:
    from ctxrepair.impact.athena.propagation import propagated_words

    cache = None if project.replaying else project.cache
    return propagated_words(index, cache, options.hops).cosines


def _neural_similarity(project: Project, index: Index, options: RankingOptions) -> Similarity | None:
    """None if the encoder is the lexical one, or if it was left to us and no other can be had."""
    wanted = options.encoder or project.settings.encoder
    if wanted == LEXICAL:
        return None
    from ctxrepair.impact.athena.embeddings import choose_encoder, propagated_embeddings

    encoder = choose_encoder(wanted, project.settings)
    if encoder == LEXICAL:
        return None
    try:
        vectors = propagated_embeddings(project, index, encoder, propagate=options.hops > 0)
    except ModelUnavailable as problem:
        if wanted != "auto":
            raise
        notice(f"using the lexical encoder: {problem}")
        return None
    return lambda target: np.asarray(vectors @ vectors[target], float)
