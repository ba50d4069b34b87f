"""One edit, looked at alone: the methods most likely to go with it, and the features of each."""

import numpy as np

from ctxrepair.check.changed_calls import ChangedCalls, called_as
from ctxrepair.check.edit_features import NEARLY_ALL, edit_features, overlap_features, unknown_names
from ctxrepair.check.look_alike import LookAlike
from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.impact.features.extractor import Evidence
from ctxrepair.impact.learned import LearnedRanking
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, best_first, distinct
from ctxrepair.syntax.lexer import is_word

# These are choices, which keep the hook quick. Each counts among the candidates of `impact`.
LIKELIEST = 16  # by its score: enough to leave some when the change covers many
MOST_SIMILAR = 4  # by how much they have of the edited code; aligning one means reading its file
LIKELIEST_ELSEWHERE = 6  # since the edited method's own file often fills the likeliest
MOST_BOUND = 6  # methods that a new header, a new call or a dropped name ties to the edit
FEW_USERS = 0.2  # the scarcity of a name that at most five other methods have
LEAST_COSINE_TO_ALIGN = 0.05  # of their runs of tokens; below it an alignment would find only idioms

# The features of `impact` that the check's model sees too.
IMPACT_FEATURES = (
    "words", "phrases", "title", "fields", "propagated", "rare_phrases", "rare_names", "phrases_rank",
    "phrases_of_target", "phrases_of_candidate", "called", "calls", "calls_virtually", "calls_name",
    "overrides", "overridden", "sibling", "same_name", "same_file", "same_signature", "methods_apart",
    "together", "together_share", "together_weight", "target_changes", "churn", "age", "file_share",
    "tokens", "target_tokens", "size_ratio", "fan_in", "target_fan_in", "target_fan_out", "constructor",
    "target_constructor", "target_hidden", "class_size", "writes_its_reads", "reads_its_writes",
    "called_virtually", "names_class", "class_mentioned", "in_superclass", "in_subclass", "in_cousin",
    "file_together_weight", "file_share_back", "file_with_target", "file_heat", "file_methods",
    "born_together", "file_name_overlap", "is_override", "target_is_override", "history", "most_count",
    "target_most_count",
)  # fmt: skip


class EditAnalysis:
    """Nothing here depends on the rest of the change, so training reuses it for each variant of a commit."""

    def __init__(self, diff: TokenDiff, ranking: LearnedRanking, excerpts: Excerpts) -> None:
        self.diff = diff
        self.ranking = ranking  # of `impact`, with the edited method as the target
        candidates = ranking.evidence.candidates
        impact_features = ranking.evidence.features
        index = excerpts.index
        overlaps = overlap_features(diff, index)

        # A row is a position among the candidates.
        has_edited_code = overlaps["removed_share"] + overlaps["context_share"]
        similar_rows = best_first(has_edited_code[candidates] + impact_features["phrases"], MOST_SIMILAR)
        probabilities = ranking.scores[candidates]
        rows = distinct(best_first(probabilities, LIKELIEST), similar_rows)
        rows = rows[np.argsort(-probabilities[rows], kind="stable")]

        worth_aligning = impact_features["phrases"][similar_rows] > LEAST_COSINE_TO_ALIGN
        self.look_alikes = _align(diff, candidates[similar_rows[worth_aligning]].tolist(), excerpts)

        # Methods by their probabilities, the likeliest first.
        self.probabilities = dict(zip(candidates[rows].tolist(), probabilities[rows], strict=True))

        of_edit = edit_features(diff, overlaps)
        calls = ChangedCalls(diff)
        is_elsewhere = ~impact_features["same_file"]
        is_bound = _bound_to_edit(index, ranking.evidence, of_edit, overlaps, calls)
        rows_elsewhere = _likeliest(probabilities, is_elsewhere, LIKELIEST_ELSEWHERE)
        bound_rows = _likeliest(probabilities, is_bound, MOST_BOUND)
        self.elsewhere: list[int] = candidates[rows_elsewhere].tolist()
        self.bound: list[int] = candidates[bound_rows].tolist()

        self.features: dict[int, dict[str, float]] = {}  # of all those methods
        for row in distinct(rows, rows_elsewhere, bound_rows).tolist():
            method = int(candidates[row])
            features = of_edit | calls.features(index, method)
            for name in IMPACT_FEATURES:
                features[name] = impact_features[name][row]
            for name, values in overlaps.items():
                features[name] = values[method]
            features |= _look_alike_features(self.look_alikes.get(method))
            features["chance"] = probabilities[row]
            self.features[method] = features

        self.touched_names = set(filter(is_word, diff.removed + diff.added))
        self.unknown_names = unknown_names(diff, index)
        self.peers = _peers(index, ranking.evidence.target, overlaps)


def _likeliest(probabilities: np.ndarray, eligible: np.ndarray, count: int) -> np.ndarray:
    rows = np.flatnonzero(eligible)
    return np.asarray(rows[best_first(probabilities[rows], count)])


def _bound_to_edit(
    index: Index, evidence: Evidence, of_edit: dict[str, float], overlaps: Arrays, calls: ChangedCalls
) -> np.ndarray:
    """For each candidate, whether it depends on something that the edit changed."""
    candidates, features = evidence.candidates, evidence.features
    is_bound = overlaps["dropped_names_scarcity"][candidates] >= FEW_USERS
    if of_edit["edit_signature"] or of_edit["edit_returns"]:
        for link in ("calls", "calls_virtually", "overrides", "overridden", "sibling"):
            is_bound |= features[link] > 0
    if recounted := calls.callees_with_new_counts():
        for row in np.flatnonzero(features["called"] + features["name_called"]):
            is_bound[row] |= called_as(index, candidates[row]) in recounted
    return np.asarray(is_bound)


def _peers(index: Index, target: int, overlaps: Arrays) -> Arrays:
    """Sets of methods that tend to change all together or not at all. The odd one out is suspect."""
    masks = {
        "removed_holders": overlaps["removed_share"] > NEARLY_ALL,
        "context_holders": overlaps["context_share"] > NEARLY_ALL,
        "dropped_name_holders": overlaps["dropped_names_share"] > NEARLY_ALL,
        "namesakes": index.methods.name == index.methods.name[target],
    }
    peers = {"callers": index.callers(target), "callees": index.callees(target)}
    for kind, mask in masks.items():
        methods = np.flatnonzero(mask)
        peers[kind] = methods[methods != target]
    return peers


def _align(diff: TokenDiff, methods: list[int], excerpts: Excerpts) -> dict[int, LookAlike]:
    excerpts.prepare(methods)
    return {method: LookAlike(diff, excerpts.text(method)) for method in methods}


def _look_alike_features(look_alike: LookAlike | None) -> dict[str, float]:
    if not look_alike:
        return {"twin_likeness": 0, "twin_fit": 0, "twin_context": 0}
    return {
        "twin_likeness": look_alike.likeness,
        "twin_fit": look_alike.share_fitting,
        "twin_context": look_alike.context,
    }
