"""Standing: what the sieve thinks of a candidate, and of all the edits that are like it.

Many middling edits of one token say that the token is wrong, though none of them stands out.
"""

import numpy as np

from ctxrepair.fix.members.edits.ranking.features.batch import FeatureColumns

# Edits are alike in some way when they agree in these features.
LIKENESSES = {
    "span": ("start", "old_size"),
    "start": ("start",),
    "piece": ("added_distance_above", "added_distance_below", "added_length", "added_kind"),
}


def standing_features(
    pool: FeatureColumns, pool_scores: np.ndarray, listed: FeatureColumns, listed_scores: np.ndarray
) -> FeatureColumns:
    """The sieve's features and scores are given for the whole pool, and for the candidates in question."""
    best = pool_scores.max()
    powers = np.exp(pool_scores - best)
    total = powers.sum()
    features = {
        "sieve_score": listed_scores,
        "sieve_share": listed_scores - best - np.log(total),
        "sieve_rank": (pool_scores > listed_scores[:, None]).sum(axis=1),
        "sieve_best_share": np.full(len(listed_scores), 1 / total),
    }
    for likeness, names in LIKENESSES.items():
        is_alike = np.ones((len(listed_scores), len(pool_scores)), bool)
        for name in names:
            is_alike &= pool[name] == listed[name][:, None]
        own = np.exp(np.minimum(listed_scores - best, 0))
        together = np.maximum(is_alike @ powers, own)
        features[f"{likeness}_share"] = together / total
        features[f"share_within_{likeness}"] = own / (together + np.finfo(float).tiny)
    return features
