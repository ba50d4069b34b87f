"""A first, linear score for every method, and a second look at each in the light of the likeliest."""

from dataclasses import asdict, dataclass

import numpy as np

from ctxrepair.impact.features.graph import GraphFeatures
from ctxrepair.impact.features.text import votes
from ctxrepair.store.arrays import best_first, paired
from ctxrepair.store.cache import Arrays
from ctxrepair.store.forest import shares

LEADERS = 10


@dataclass(frozen=True)
class PrefilterWeights:
    """A linear model, fitted by softmax regression. Each table maps a feature's name to its weight."""

    roots: dict[str, float]  # on the square root of a feature of the code
    logarithms: dict[str, float]  # on log(1 + feature), for the counts that have no upper bound
    history: dict[str, float]  # on the square root of a feature of the history

    def code_score(self, features: Arrays) -> np.ndarray:
        """The log-odds of changing too, up to a constant, from the code alone."""
        logarithms = sum(weight * np.log1p(features[name]) for name, weight in self.logarithms.items())
        return np.asarray(logarithms + weighed(self.roots, features))

    def history_score(self, features: Arrays) -> np.ndarray:
        """What history adds to `code_score`, through those of its features that are given."""
        return weighed(self.history, features)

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
HISTORY_WEIGHTS = VERSION_1_WEIGHTS.history


def weighed(weights: dict[str, float], features: Arrays) -> np.ndarray:
    terms = (weight * np.sqrt(features[name]) for name, weight in weights.items() if name in features)
    return np.asarray(sum(terms))


def second_look(structure: GraphFeatures, rough: np.ndarray) -> Arrays:
    """A change spreads: a method that resembles or adjoins a likely one is itself more likely."""
    index = structure.index
    share, leaders = shares(rough), best_first(rough, LEADERS)

    def best_of(owners: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
        best = np.zeros(size)
        np.maximum.at(best, owners, values)
        return best

    def others_in(group: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(group, share)[group] - share)

    overloads = np.unique(paired(index.scope, structure.name_groups), return_inverse=True)[1]
    of_file = best_of(index.file, rough, len(index.entries))[index.file]
    adjoining = index.scope[1:] == index.scope[:-1]
    return {
        "rough": rough,
        "rough_share": share,
        "rough_of_neighbours": best_of(structure.sink, rough[structure.source], len(index)),
        "rough_of_file": of_file,
        "rough_within_file": rough - of_file,
        "rough_within_overloads": rough - best_of(overloads, rough, len(index))[overloads],
        "overloads": np.bincount(overloads)[overloads],
        "rough_of_class": structure.class_mean(rough),
        "share_of_neighbours": structure.spread(share / np.sqrt(structure.degree)),
        "share_of_namesakes": others_in(structure.name_groups),
        "share_of_classmates": others_in(index.scope),
        "share_of_adjoining": np.append(0, share[:-1] * adjoining) + np.append(share[1:] * adjoining, 0),
        "names_of_leaders": votes(index, "names", leaders, share[leaders]),
        "phrases_of_leaders": votes(index, "phrases", leaders, share[leaders]),
    }
