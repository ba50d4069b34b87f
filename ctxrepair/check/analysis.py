"""One edit, looked at alone: the methods most likely to go with it, and the features of each."""

import numpy as np

from ctxrepair.check.edit_features import edit_features, overlap_features
from ctxrepair.check.look_alike import LookAlike
from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.impact.learned import LearnedRanking
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.store.arrays import best_first

# These are choices, which keep the hook quick. Each counts among the candidates of `impact`.
LIKELIEST = 16  # by its score: enough to leave some when the change covers many
MOST_SIMILAR = 4  # by how much they have of the edited code; aligning one means reading its file
LEAST_COSINE_TO_ALIGN = 0.05  # of their runs of tokens; below it an alignment would find only idioms

# The features of `impact` that the check's model sees too.
IMPACT_FEATURES = (
    "words", "phrases", "title", "fields", "propagated", "rare_phrases", "rare_names", "phrases_rank",
    "phrases_of_target", "phrases_of_candidate", "called", "calls", "calls_virtually", "calls_name",
    "overrides", "overridden", "sibling", "same_name", "same_file", "same_signature", "methods_apart",
    "together", "together_share", "together_weight", "target_changes", "churn", "age", "file_share",
    "tokens", "target_tokens", "size_ratio", "fan_in", "target_fan_in", "target_fan_out", "constructor",
    "target_constructor", "target_hidden", "class_size", "writes_its_reads",
)  # fmt: skip


class EditAnalysis:
    """Nothing here depends on the rest of the change, so training reuses it for each variant of a commit."""

    def __init__(self, diff: TokenDiff, ranking: LearnedRanking, excerpts: Excerpts) -> None:
        self.diff = diff
        self.ranking = ranking  # of `impact`, with the edited method as the target
        candidates = ranking.evidence.candidates
        impact_features = ranking.evidence.features
        overlaps = overlap_features(diff, excerpts.index)

        # A row is a position among the candidates.
        has_edited_code = overlaps["removed_share"] + overlaps["context_share"]
        similar_rows = best_first(has_edited_code[candidates] + impact_features["phrases"], MOST_SIMILAR)
        probabilities = ranking.scores[candidates]
        rows = np.union1d(best_first(probabilities, LIKELIEST), similar_rows)
        rows = rows[np.argsort(-probabilities[rows], kind="stable")]

        worth_aligning = impact_features["phrases"][similar_rows] > LEAST_COSINE_TO_ALIGN
        self.look_alikes = _align(diff, candidates[similar_rows[worth_aligning]].tolist(), excerpts)

        # Both go by method, the likeliest first.
        self.probabilities: dict[int, float] = {}
        self.features: dict[int, dict[str, float]] = {}
        of_edit = edit_features(diff, overlaps)
        for row in rows.tolist():
            method = int(candidates[row])
            features = dict(of_edit)
            for name in IMPACT_FEATURES:
                features[name] = impact_features[name][row]
            for name, values in overlaps.items():
                features[name] = values[method]
            features |= _look_alike_features(self.look_alikes.get(method))
            features["chance"] = probabilities[row]
            self.features[method] = features
            self.probabilities[method] = probabilities[row]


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
