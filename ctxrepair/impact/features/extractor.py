"""All the evidence for one target: a cheap score for every method, and features for the best few hundred."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ctxrepair.impact.features.graph import GraphFeatures
from ctxrepair.impact.features.history import CoChange, HistoryFeatures
from ctxrepair.impact.features.location import LocationFeatures
from ctxrepair.impact.features.prefilter import VERSION_1_WEIGHTS, PrefilterWeights, feedback_features
from ctxrepair.impact.features.shortlist import choose_shortlist, shortlist_features
from ctxrepair.impact.features.text import blended_similarity, file_text_features, text_features
from ctxrepair.index.history import History
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, best_first

Similarity = Callable[[int], np.ndarray]  # a method -> its cosine with every method

# The trees score only this many. The target's file has its own quota, so that it cannot crowd out the rest.
CANDIDATES_IN_FILE = 120
CANDIDATES_ELSEWHERE = 280

REORDERED_BY_ENCODER = 1000  # methods from the top of each ranking
FUSION_OFFSET = 10  # the constant of reciprocal rank fusion

# For these, what counts is less the value than how it stands among the other candidates.
COMPARED_FEATURES = (
    "words", "names", "phrases", "title", "fields", "callees", "comments", "propagated", "rare_names",
    "rare_phrases", "walk2", "tokens", "rough", "rough_of_file", "rough_of_neighbours",
    "names_of_overloads", "names_of_file", "names_of_leaders", "phrases_of_leaders", "share_of_neighbours",
)  # fmt: skip


@dataclass(frozen=True)
class Evidence:
    target: int
    prefilter_scores: np.ndarray  # one value a method
    candidates: np.ndarray  # method numbers
    features: Arrays  # one value a candidate
    cochange: CoChange


class FeatureExtractor:
    """Gathers evidence in one index. `encoder` is a neural encoder's propagated similarity."""

    def __init__(
        self,
        index: Index,
        history: History,
        encoder: Similarity | None = None,
        prefilter: PrefilterWeights = VERSION_1_WEIGHTS,
    ) -> None:
        self.index = index
        self._encoder = encoder
        self._prefilter = prefilter
        self._graph = GraphFeatures(index)
        self._location = LocationFeatures(index)
        self._history = HistoryFeatures(index, history)

    def gather(self, target: int, eligible: np.ndarray) -> Evidence:
        """`eligible` says of each method whether it may be a candidate."""
        index = self.index
        per_method = self._code_features(target)
        code_scores = self._prefilter.code_score(per_method | {"tokens": index.methods.tokens})
        code_scores[target] = 0

        cochange = self._history.cochange(target)
        per_method |= cochange.method_features
        per_method |= feedback_features(self._graph, code_scores)
        per_file = self._graph.file_features(target) | cochange.file_features

        # Only the choice of candidates sees history, so that features of code are the same without it.
        prefilter_scores = code_scores + self._prefilter.history_score(per_method)
        prefilter_scores += self._prefilter.history_score(per_file)[index.file]
        candidates = self._choose_candidates(target, prefilter_scores, eligible)

        features = {}
        for name, values in per_method.items():
            features[name] = values[candidates]
        for name, values in per_file.items():
            features[name] = values[index.file[candidates]]
        for name, value in cochange.target_features.items():
            features[name] = np.full(len(candidates), value)
        features |= self._graph.pair_features(target, candidates)
        features |= _relative_features(features)
        return Evidence(target, prefilter_scores, candidates, features, cochange)

    def shortlist(self, evidence: Evidence, probabilities: np.ndarray) -> tuple[np.ndarray, Arrays]:
        """The positions of the likeliest candidates, and their features for the reranker."""
        rows = choose_shortlist(probabilities, evidence.features["same_file"])
        known = {name: values[rows] for name, values in evidence.features.items()}
        chances = probabilities[rows]
        methods = evidence.candidates[rows]
        changes = self._history.file_changes
        edits = evidence.cochange.edits
        return rows, shortlist_features(self.index, evidence.target, methods, known, chances, changes, edits)

    def _code_features(self, target: int) -> Arrays:
        """The features that are cheap enough to compute for every method."""
        features = text_features(self.index, target)
        features |= file_text_features(self.index, target)
        features |= self._graph.method_features(target)
        features |= self._location.method_features(target)
        neighbours = np.flatnonzero(features["called"] + features["calls"])
        return features | self._propagated_features(target, neighbours, features["words"])

    def _propagated_features(self, target: int, neighbours: np.ndarray, word_cosines: np.ndarray) -> Arrays:
        """Similarity after both sides have taken in their neighbours: a quick stand-in for Athena's."""
        graph = self._graph
        blended = blended_similarity(self.index, target, neighbours, word_cosines)
        propagated = (blended + 0.5 * graph.neighbour_mean(blended) + 0.5 * graph.class_mean(blended)) / 2
        if self._encoder:
            propagated = _reordered(propagated, self._encoder(target))

        cosines_of_others = word_cosines.copy()
        cosines_of_others[target] = 0
        return {
            "blended": blended,
            "propagated": propagated,
            "words_of_neighbours": graph.neighbour_mean(cosines_of_others),
            "words_of_class": graph.class_mean(cosines_of_others),
        }

    def _choose_candidates(self, target: int, scores: np.ndarray, eligible: np.ndarray) -> np.ndarray:
        others = eligible.copy()
        others[target] = False
        same_file = self.index.file == self.index.file[target]
        in_file = np.flatnonzero(others & same_file)
        elsewhere = np.flatnonzero(others & ~same_file)
        best_in_file = in_file[best_first(scores[in_file], CANDIDATES_IN_FILE)]
        best_elsewhere = elsewhere[best_first(scores[elsewhere], CANDIDATES_ELSEWHERE)]
        return np.concatenate([best_in_file, best_elsewhere])


def _relative_features(features: Arrays) -> Arrays:
    """How each candidate stands in its group: the candidates in the target's file, or those elsewhere."""
    same_file = features["same_file"]
    relative = {}
    for name in COMPARED_FEATURES:
        rank = np.zeros(len(same_file))
        share_of_best = np.zeros(len(same_file))
        for group in (same_file, ~same_file):
            values = features[name][group]
            rank[group] = len(values) - np.searchsorted(np.sort(values), values)
            share_of_best[group] = values / max(values.max(initial=0), 1e-9)
        relative[f"{name}_rank"] = rank
        relative[f"{name}_of_best"] = share_of_best

    scores = features["rough"]
    best_in_file = scores[same_file].max(initial=0)
    best_elsewhere = scores[~same_file].max(initial=0)
    relative["rough_below_best"] = scores - np.where(same_file, best_in_file, best_elsewhere)
    relative["rough_over_other_group"] = scores - np.where(same_file, best_elsewhere, best_in_file)
    return relative


def _reordered(lexical: np.ndarray, neural: np.ndarray) -> np.ndarray:
    """The lexical values, handed out again in the order of both rankings fused.

    The model was trained on lexical values, and this way any encoder fits it, whatever its own scale.
    """
    fused = np.zeros(len(lexical))
    for similarities in (lexical, neural):
        best = best_first(similarities, REORDERED_BY_ENCODER)
        fused[best] += 1 / (FUSION_OFFSET + np.arange(len(best)))
    fused_order = best_first(fused, int(np.count_nonzero(fused)))
    reordered = lexical.copy()
    reordered[fused_order] = np.sort(lexical[fused_order])[::-1]
    return reordered
