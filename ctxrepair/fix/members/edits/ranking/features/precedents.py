"""Precedents: how often other projects made the same edit.

`seen_*` is an edit's count under one of `EDIT_KEYS`. `share_*` is the part that it has of all the edits of
the same old code, such as how often a `<` that was changed at all became `<=`.
"""

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.ranking.counts import Counts
from ctxrepair.fix.members.edits.ranking.edit_keys import EDIT_KEYS, edit_keys
from ctxrepair.fix.members.edits.ranking.features.batch import EditBatch, FeatureColumns

# The key of an edit -> the key of all the edits of the same old code.
SHARES = {"on": "o", "lon": "lo", "onr": "or", "LONR": "LOR", "KLONRS": "KLORS", "LOnR": "LOR"}
SMOOTHING = 3  # so that an edit that was seen once does not have the whole


def precedent_features(site: BugSite, batch: EditBatch, known_edits: Counts) -> FeatureColumns:
    keys = edit_keys(site.language, [(batch.tokens, batch.edits)])
    seen = dict(zip(EDIT_KEYS, known_edits.look_up(keys), strict=True))
    features = {f"seen_{key}": counts for key, counts in seen.items()}
    for part, whole in SHARES.items():
        features[f"share_{part}"] = seen[part] / (seen[whole] + SMOOTHING)
    return features
