"""The default ranker: boosted trees over features of the code and its history, then a small network."""

from dataclasses import replace

import numpy as np

from ctxrepair.impact.features.extractor import Evidence, FeatureExtractor, Similarity
from ctxrepair.impact.features.groups import FEATURE_GROUPS, without
from ctxrepair.impact.model import ImpactModel, calibrated, summed_scores
from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.index.history import History
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import paired

# The group of features through which the model sees each kind of reason. It sees no last resort as such.
GROUP_OF_REASON = {
    ReasonKind.CHANGED_TOGETHER: "co-change",
    ReasonKind.CALLS_TARGET: "calls",
    ReasonKind.CALLS_OVERRIDDEN: "calls",
    ReasonKind.CALLED_BY_TARGET: "calls",
    ReasonKind.OVERRIDES_TARGET: "overrides",
    ReasonKind.OVERRIDDEN_BY_TARGET: "overrides",
    ReasonKind.COMMON_BASE: "overrides",
    ReasonKind.OVERLOAD: "overrides",
    ReasonKind.SAME_NAME: "overrides",
    ReasonKind.LOOK_ALIKE: "look-alike",
    ReasonKind.SHARED_FIELDS: "fields",
    ReasonKind.SHARED_VARIABLES: "fields",
    ReasonKind.SHARED_NAMES: "vocabulary",
    ReasonKind.COMMON_CALLEE: "neighbours",
    ReasonKind.COMMON_CALLER: "neighbours",
    ReasonKind.CALLS_THROUGH: "neighbours",
    ReasonKind.CALLED_THROUGH: "neighbours",
    ReasonKind.FILES_CHANGED_TOGETHER: "file history",
    ReasonKind.CHANGED_LATELY: "recency",
}
# These hold for many methods at once, so they say little about why this one came out on top.
CIRCUMSTANTIAL_GROUPS = ("vocabulary", "neighbours", "file history", "recency")
# These two are choices, in units of score: 1 multiplies the odds by about e.
FURTHER_OVERLOAD_PENALTY = 1.5
SHARE_OF_OVERLOADS_POOLED = 0.5  # they often change together, so their odds do not simply add up


class LearnedRanker:
    """A `Ranker`."""

    calibrated = True

    def __init__(
        self, index: Index, history: History, model: ImpactModel, encoder: Similarity | None = None
    ) -> None:
        self._index = index
        self._history = history
        self._model = model
        self._extractor = FeatureExtractor(index, history, encoder, model.prefilter)

    def rank(self, target: int) -> "LearnedRanking":
        return LearnedRanking(self._model, self._extractor, self._extractor.gather(target, self._index.shown))

    def history_note(self) -> str | None:
        if self._index.snapshot.repo.shallow:
            return "history is cut short in this shallow clone; `git fetch --unshallow` improves the ranking"
        if not len(self._history):
            return "there is no history to learn from yet, so the ranking rests on the code alone"
        return None


class LearnedRanking:
    """A `Ranking`, with the evidence that it rests on."""

    def __init__(self, model: ImpactModel, extractor: FeatureExtractor, evidence: Evidence) -> None:
        self._model = model
        self._extractor = extractor
        self.evidence = evidence
        self.cochange = evidence.cochange
        self.scores = self._scores_from(evidence)

    def strongest_first(self, method: int, reasons: list[Reason]) -> list[Reason]:
        """Direct links before circumstances, and each by how far the score falls without it."""
        seen_by_model = [reason for reason in reasons if reason.kind in GROUP_OF_REASON]
        last_resorts = [reason for reason in reasons if reason.kind not in GROUP_OF_REASON]
        if len(seen_by_model) < 2 or method not in self.evidence.candidates:
            return reasons

        groups = [GROUP_OF_REASON[reason.kind] for reason in seen_by_model]
        scores_left = self._raw_scores_without(method, groups)

        def weakness(position: int) -> tuple[bool, float]:
            return groups[position] in CIRCUMSTANTIAL_GROUPS, scores_left[position]

        order = sorted(range(len(groups)), key=weakness)
        return [seen_by_model[position] for position in order] + last_resorts

    def ablations(self) -> dict[str, np.ndarray]:
        scores_without = {}
        for group, names in FEATURE_GROUPS.items():
            blanked = replace(self.evidence, features=without(self.evidence.features, names))
            scores_without[group] = self._scores_from(blanked)
        return scores_without

    def _scores_from(self, evidence: Evidence) -> np.ndarray:
        """One a method. Those that were no candidates come after all that were, in the prefilter's order."""
        probabilities = self._probabilities(evidence)
        prefilter_scores = self.evidence.prefilter_scores
        scores = probabilities.min(initial=1) * prefilter_scores / (prefilter_scores.max() + 1)
        scores[self.evidence.candidates] = probabilities
        return np.asarray(scores)

    def _probabilities(self, evidence: Evidence) -> np.ndarray:
        """One a candidate."""
        reranker = self._model.reranker
        scores = self._model.forest.score(evidence.features)
        probabilities = calibrated(scores, self._model.calibration)
        if not reranker or not len(scores):
            return probabilities

        rows, features = self._extractor.shortlist(evidence, probabilities)
        summed = summed_scores(scores[rows], reranker.network.score(features))
        summed = _one_overload_first(
            self._extractor.index, evidence.target, evidence.candidates[rows], summed
        )
        reranked = calibrated(summed, reranker.calibration)

        # The others keep their order, behind the shortlist of their group.
        same_file = evidence.features["same_file"]
        for group in (same_file, ~same_file):
            listed = group[rows]
            if listed.any():
                probabilities[group] *= reranked[listed].min() / probabilities[rows[listed]].min()
        probabilities[rows] = reranked
        return probabilities

    def _raw_scores_without(self, method: int, groups: list[str]) -> np.ndarray:
        """For each group of features, the trees' score for one candidate if it lacked that group."""
        forest = self._model.forest
        names = forest.names.tolist()
        row = np.flatnonzero(self.evidence.candidates == method)
        features = {name: self.evidence.features[name][row] for name in names}
        matrix = []
        for group in groups:
            blanked = without(features, FEATURE_GROUPS[group])
            matrix.append([blanked[name][0] for name in names])
        return forest.score_matrix(np.array(matrix))


def _one_overload_first(index: Index, target: int, methods: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The likeliest overload of a name speaks for the others, so that one name does not fill a short list.

    Whoever opens one overload sees the rest. The target's own overloads each keep their score.
    """
    overloads = paired(index.scope, index.methods.name)
    same_name = overloads[methods, None] == overloads[methods]
    odds = same_name * np.exp(scores)
    pooled = SHARE_OF_OVERLOADS_POOLED * np.log(odds.sum(axis=1) / odds.max(axis=1))
    is_likeliest = odds.argmax(axis=1) == np.arange(len(methods))
    adjusted = scores + np.where(is_likeliest, pooled, -FURTHER_OVERLOAD_PENALTY)
    return np.where(overloads[methods] == overloads[target], scores, adjusted)
