"""A cheap linear score for every method. It chooses the candidates, and yields some features of its own."""

from dataclasses import asdict, dataclass

import numpy as np

from ctxrepair.impact.features.graph import GraphFeatures
from ctxrepair.impact.features.text import votes
from ctxrepair.store.arrays import Arrays, best_first, paired
from ctxrepair.store.forest import shares

LEADERS = 10  # the best-scoring methods, whose names and phrases count for others that have them


@dataclass(frozen=True)
class PrefilterWeights:
    """A linear model, fitted by softmax regression. Each table maps a feature's name to its weight."""

    roots: dict[str, float]  # on the square root of a feature of the code
    logarithms: dict[str, float]  # on log(1 + feature), for the counts that have no upper bound
    history: dict[str, float]  # on the square root of a feature of the history

    def code_score(self, features: Arrays) -> np.ndarray:
        """The log-odds of changing too, up to a constant, from the code alone."""
        logarithms = sum(weight * np.log1p(features[name]) for name, weight in self.logarithms.items())
        return np.asarray(logarithms + _sum_of_roots(self.roots, features))

    def history_score(self, features: Arrays) -> np.ndarray:
        """What history adds to `code_score`, through those of its features that are given."""
        return _sum_of_roots(self.history, features)

    def to_json(self) -> dict[str, dict[str, float]]:
        return asdict(self)

    @classmethod
    def from_json(cls, tables: dict[str, dict[str, float]]) -> "PrefilterWeights":
        return cls(tables["roots"], tables["logarithms"], tables["history"])


# Models of the first release hold no weights of their own. Their trees were fitted on top of these.
VERSION_1_WEIGHTS = PrefilterWeights(
    roots={
        "propagated": 4.0,
        "words": 1.4,
        "phrases": 0.5,
        "names": 0.3,
        "comments": 0.35,
        "called_virtually": 0.3,
        "names_class": 1.3,
        "overrides": 0.9,
        "overridden": 0.9,
        "sibling": 0.4,
        "same_name": 0.2,
        "walk2": 0.6,
        "file_name_overlap": 1.0,
        "folder_closeness": 0.85,
        "nearness": 0.85,
    },
    logarithms={"tokens": 0.55, "rare_names": 0.8, "names_of_overloads": 0.3},
    history={"together_weight": 1.5, "churn_weight": 1.0, "file_together_weight": 0.4, "file_heat": 0.3},
)


def _sum_of_roots(weights: dict[str, float], features: Arrays) -> np.ndarray:
    """Weighted. A feature that is not given adds nothing."""
    terms = [weight * np.sqrt(features[name]) for name, weight in weights.items() if name in features]
    return np.asarray(sum(terms))


def feedback_features(graph: GraphFeatures, scores: np.ndarray) -> Arrays:
    """Relevance feedback. A change spreads, so a method that is like or near a likely one is likelier too."""
    index = graph.index
    share = shares(scores)
    leaders = best_first(scores, LEADERS)
    _, overload_group = np.unique(paired(index.scope, graph.name_group), return_inverse=True)
    best_in_file = _group_maxima(index.file, scores, len(index.entries))[index.file]
    best_overload = _group_maxima(overload_group, scores, len(index))[overload_group]

    next_is_in_scope = index.scope[1:] == index.scope[:-1]
    share_of_previous = np.append(0, np.where(next_is_in_scope, share[:-1], 0))
    share_of_next = np.append(np.where(next_is_in_scope, share[1:], 0), 0)
    return {
        "rough": scores,
        "rough_share": share,
        "rough_of_neighbours": _group_maxima(graph.link_end, scores[graph.link_start], len(index)),
        "rough_of_file": best_in_file,
        "rough_within_file": scores - best_in_file,
        "rough_within_overloads": scores - best_overload,
        "overloads": np.bincount(overload_group)[overload_group],
        "rough_of_class": graph.class_mean(scores),
        "share_of_neighbours": graph.neighbour_sum(share / np.sqrt(graph.degree)),
        "share_of_namesakes": _sum_of_others(graph.name_group, share),
        "share_of_classmates": _sum_of_others(index.scope, share),
        "share_of_adjoining": share_of_previous + share_of_next,
        "names_of_leaders": votes(index, "names", leaders, share[leaders]),
        "phrases_of_leaders": votes(index, "phrases", leaders, share[leaders]),
    }


def _group_maxima(groups: np.ndarray, values: np.ndarray, group_count: int) -> np.ndarray:
    maxima = np.zeros(group_count)
    np.maximum.at(maxima, groups, values)
    return maxima


def _sum_of_others(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each element, the sum over the rest of its group."""
    return np.asarray(np.bincount(groups, values)[groups] - values)
