"""Fluency: whether the n-grams that an edit makes are more usual than those that it breaks.

Faulty code tends to be surprising, and its fix less so. Each feature is named for the body of code whose
n-grams it counts:

- `near`, `file` and `project`: the tokens around the bug, its file, and the passages from other files;
- `local`: the file and the project together;
- `removed` and `added`: the two sides of the recent changes;
- `world` and `shapes`: other projects' fixed code, as tokens and as their shapes, from the model;
- `down_to_file` and `down_to_near`: a blend of all from `world` down to that one.
"""

from collections.abc import Iterable

import numpy as np

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.counts import (
    LONGEST_NGRAM,
    Counts,
    fingerprints,
    ngrams,
    shape_fingerprints,
)
from ctxrepair.fix.members.edits.ranking.features.batch import MARGIN, EditBatch, FeatureColumns
from ctxrepair.syntax.lexer import Tokens, unindented

NEARBY = 150  # tokens on either side
WORLD_SIZE = 10**6  # tokens; a model does not record how many it counted, and only the scale matters
LEAST_PROBABILITY = 1e-6
UNSEEN_TOKENS = 50  # added to a body's size, so that a tiny one is not sure of anything
SMOOTHING = 2.0  # how many sightings the estimate from the shorter n-gram is worth
NOT_COUNTED = -1

# The orders whose counts are features, by body. An n-gram of order k has k + 1 tokens.
COUNTED_ORDERS = {
    "near": (2,),
    "file": (1, 2, 3),
    "local": (1, 2, 3),
    "world": (2,),
    "shapes": (2,),
    "removed": (2,),
    "added": (2,),
}


class FluencyFeatures:
    def __init__(self, context: BugContext, statistics: LanguageStatistics) -> None:
        site, corpus = context.site, context.corpus
        self.language = site.language
        self.shapes = statistics.shapes

        in_corpus = ngrams(fingerprints(corpus.vocabulary)[corpus.numbers])
        gap = len(site.above)
        file_end = gap + len(site.below)
        self.bodies = {
            "near": Counts.of(in_corpus[:, max(gap - NEARBY, 0) : min(gap + NEARBY, file_end)]),
            "file": Counts.of(in_corpus[:, :file_end]),
            "project": Counts.of(in_corpus[:, file_end:]),
            "removed": _count_ngrams(rewrite.old for rewrite in context.rewrites),
            "added": _count_ngrams(rewrite.new for rewrite in context.rewrites),
            "world": statistics.code,
        }
        self.sizes = {
            "near": 2 * NEARBY,
            "file": file_end,
            "project": len(corpus.stream) - file_end,
            "world": WORLD_SIZE,
        }

    def of(self, batch: EditBatch) -> FeatureColumns:
        counts = self._counts(batch)
        features: FeatureColumns = {}
        for body, probabilities in self._probabilities(counts).items():
            features |= _likelihood_features(batch, body, probabilities)
        for body, orders in COUNTED_ORDERS.items():
            for order in orders:
                features |= _count_features(batch, f"{body}_{order}", counts[body][order], order)
        return features | _occurrence_features(batch, counts)

    def _counts(self, batch: EditBatch) -> dict[str, np.ndarray]:
        """For each body, order and position in the batch, the count of the n-gram that ends there."""
        hashes = ngrams(fingerprints(batch.vocabulary)[batch.numbers])
        distinct, places = np.unique(hashes, return_inverse=True)
        counts = {name: body.look_up(distinct)[places] for name, body in self.bodies.items()}
        shapes = shape_fingerprints(self.language, batch.vocabulary)[batch.numbers]
        counts["shapes"] = self.shapes.look_up(ngrams(shapes))
        counts["local"] = counts["file"] + counts["project"]
        return counts

    def _probabilities(self, counts: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """For each body and position in the batch, the probability of its token after those before it."""
        probabilities = {"shapes": _smoothed(counts["shapes"], WORLD_SIZE)}
        blend = np.full_like(probabilities["shapes"], LEAST_PROBABILITY)
        for body in ("world", "project", "file", "near"):  # each backs off to the wider ones before it
            probabilities[body] = _smoothed(counts[body], self.sizes[body])
            blend = 0.5 * blend + 0.5 * probabilities[body]
            if body in ("file", "near"):
                probabilities[f"down_to_{body}"] = blend
        return probabilities


def _count_ngrams(passages: Iterable[list[Tokens]]) -> Counts:
    tokens: list[str] = []
    for lines in passages:
        for line in lines:
            tokens += line
    return Counts.of(ngrams(fingerprints(unindented(tokens))))


def _smoothed(counts: np.ndarray, size: int) -> np.ndarray:
    """An interpolated n-gram model, in which a longer n-gram weighs more the better its start is known."""
    probability = np.float32(LEAST_PROBABILITY) + counts[0] / (size + UNSEEN_TOKENS)
    for order in range(1, LONGEST_NGRAM):
        start_seen = np.maximum(np.roll(counts[order - 1], 1), counts[order])
        probability = (counts[order] + SMOOTHING * probability) / (start_seen + SMOOTHING)
    return np.asarray(probability)


def _likelihood_features(batch: EditBatch, body: str, probabilities: np.ndarray) -> FeatureColumns:
    """The log-likelihood that an edit gains, that of its most surprising token, and some means."""
    logs = np.log(probabilities)
    new = batch.total(logs * batch.is_changed)
    old = batch.old_total(logs, beyond=MARGIN)
    features = {
        f"{body}_gain": new - old,
        f"{body}_worst": batch.least(np.where(batch.is_changed, logs, 0)),
    }
    if body in ("shapes", "down_to_near"):
        features[f"{body}_mean"] = new / (batch.new_sizes + MARGIN)
        features[f"{body}_old_mean"] = old / (batch.old_sizes + MARGIN)
    return features


def _count_features(batch: EditBatch, prefix: str, counts: np.ndarray, order: int) -> FeatureColumns:
    """The count of an edit's rarest n-gram, the unseen ones that it breaks, and how many fewer it leaves."""
    is_made = batch.is_changed & (batch.past_new < order)
    is_unseen = counts == 0
    old_unseen = batch.old_total(is_unseen, beyond=order)
    return {
        f"{prefix}_least": batch.least(np.where(is_made, counts, np.inf)),
        f"{prefix}_old_unseen": old_unseen,
        f"{prefix}_mended": old_unseen - batch.total(is_unseen & is_made),
    }


def _occurrence_features(batch: EditBatch, counts: dict[str, np.ndarray]) -> FeatureColumns:
    """How often the replaced tokens occur at all, against which to weigh how often they are edited.

    They are counted alone (`o`), with the token on their left (`lo`), and with that on their right (`or`).
    `LOR` counts their shapes, with both.
    """

    def occurrences(sizes: np.ndarray, last_positions: np.ndarray, body: str = "world") -> np.ndarray:
        in_original = counts[body][:, batch.original]
        orders = np.clip(sizes, 1, LONGEST_NGRAM) - 1
        is_counted = (sizes >= 1) & (sizes <= LONGEST_NGRAM)
        return np.where(is_counted, in_original[orders, last_positions + MARGIN], NOT_COUNTED)

    return {
        "occurs_o": occurrences(batch.old_sizes, batch.ends - 1),
        "occurs_lo": occurrences(batch.old_sizes + 1, batch.ends - 1),
        "occurs_or": occurrences(batch.old_sizes + 1, batch.ends),
        "occurs_LOR": occurrences(batch.old_sizes + 2, batch.ends, "shapes"),
    }
