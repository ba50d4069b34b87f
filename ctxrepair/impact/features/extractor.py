"""All the evidence for one target: a rough score for every method, and features for the best few hundred."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ctxrepair.impact.features.graph import GraphFeatures
from ctxrepair.impact.features.history import CoChange, HistoryFeatures
from ctxrepair.impact.features.location import LocationFeatures
from ctxrepair.impact.features.prefilter import VERSION_1_WEIGHTS, PrefilterWeights, second_look
from ctxrepair.impact.features.text import blended_target, likeness, likeness_to_kin
from ctxrepair.index.history import History
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import best_first
from ctxrepair.store.cache import Arrays

Similarity = Callable[[int], np.ndarray]  # a method -> its cosine with every method

CANDIDATES_IN_FILE = 120
CANDIDATES_ELSEWHERE = 280
REORDERED_BY_ENCODER = 1000

# What counts is less a value than how it stands among the other candidates in the same file, or elsewhere.
RANKED = (
    "words", "names", "phrases", "title", "fields", "callees", "comments", "propagated", "rare_names",
    "rare_phrases", "walk2", "tokens", "rough", "rough_of_file", "rough_of_neighbours",
    "names_of_overloads", "names_of_file", "names_of_leaders", "phrases_of_leaders", "share_of_neighbours",
)  # fmt: skip


@dataclass(frozen=True)
class Evidence:
    target: int
    rough: np.ndarray  # one value a method
    candidates: np.ndarray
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
        self.index, self.encoder, self.prefilter = index, encoder, prefilter
        self.structure, self.layout, self.past = (
            GraphFeatures(index),
            LocationFeatures(index),
            HistoryFeatures(index, history),
        )

    def gather(self, target: int, eligible: np.ndarray) -> Evidence:
        index = self.index
        of_methods = likeness(index, target) | likeness_to_kin(index, target)
        of_methods |= self.structure.links(target) | self.layout.around(target)
        of_methods |= self._propagated(target, of_methods)
        cochange = self.past.around(target)

        rough = self.prefilter.code_score(of_methods | {"tokens": index.methods.tokens})
        rough[target] = 0
        of_methods |= cochange.of_methods | second_look(self.structure, rough)
        of_files = self.structure.file_links(target) | cochange.of_files
        # Only the choice of candidates sees history, so that features of code are the same without it.
        rough = (
            rough
            + self.prefilter.history_score(of_methods)
            + self.prefilter.history_score(of_files)[index.file]
        )
        candidates = _choose(
            rough, eligible & (np.arange(len(index)) != target), index.file == index.file[target]
        )

        features = {name: values[candidates] for name, values in of_methods.items()}
        features |= {name: values[index.file[candidates]] for name, values in of_files.items()}
        features |= {name: np.full(len(candidates), value) for name, value in cochange.of_target.items()}
        features |= self.structure.pair_features(target, candidates)
        return Evidence(target, rough, candidates, features | _standings(features), cochange)

    def _propagated(self, target: int, found: Arrays) -> Arrays:
        """Likeness after both sides have taken in their neighbours in the graph."""
        structure, words = self.structure, found["words"].copy()
        blended = blended_target(self.index, target, np.flatnonzero(found["called"] + found["calls"]), words)
        around = structure.spread(blended) / structure.degree
        propagated = (blended + 0.5 * around + 0.5 * structure.class_mean(blended)) / 2
        if self.encoder:
            propagated = _reordered(propagated, self.encoder(target))
        words[target] = 0
        return {
            "blended": blended,
            "propagated": propagated,
            "words_of_neighbours": structure.spread(words) / structure.degree,
            "words_of_class": structure.class_mean(words),
        }


def _choose(rough: np.ndarray, eligible: np.ndarray, same_file: np.ndarray) -> np.ndarray:
    inner, outer = np.flatnonzero(eligible & same_file), np.flatnonzero(eligible & ~same_file)
    return np.concatenate(
        [
            inner[best_first(rough[inner], CANDIDATES_IN_FILE)],
            outer[best_first(rough[outer], CANDIDATES_ELSEWHERE)],
        ]
    )


def _standings(features: Arrays) -> Arrays:
    found: Arrays = {}
    same_file = features["same_file"]
    for name in RANKED:
        rank, share = np.zeros(len(same_file)), np.zeros(len(same_file))
        for group in (same_file, ~same_file):
            values = features[name][group]
            rank[group] = len(values) - np.searchsorted(np.sort(values), values)
            share[group] = values / max(values.max(initial=0), 1e-9)
        found |= {f"{name}_rank": rank, f"{name}_of_best": share}
    rough = features["rough"]
    best_inner, best_outer = (rough[group].max(initial=0) for group in (same_file, ~same_file))
    return found | {
        "rough_below_best": rough - np.where(same_file, best_inner, best_outer),
        "rough_over_other_group": rough - np.where(same_file, best_outer, best_inner),
    }


def _reordered(lexical: np.ndarray, neural: np.ndarray) -> np.ndarray:
    """The lexical values, dealt out again in the order of both rankings fused, so no scale matters."""
    fused = np.zeros(len(lexical))
    for values in (lexical, neural):
        best = best_first(values, REORDERED_BY_ENCODER)
        fused[best] += 1 / (10 + np.arange(len(best)))
    chosen = best_first(fused, int(np.count_nonzero(fused)))
    dealt = lexical.copy()
    dealt[chosen] = np.sort(lexical[chosen])[::-1]
    return dealt
