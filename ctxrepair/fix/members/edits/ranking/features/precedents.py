"""Precedents: how often other projects made the same edit.

`seen_*` is an edit's count under one of `EDIT_KEYS`, in the bug's language. `share_*` is the part that it has
of all the edits of the same old code, such as how often a `<` that was changed at all became `<=`. `rate_*`
weighs it against how often that code occurs. `anywhere_*` counts the fixes of all languages together.
"""

import numpy as np

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.edit_keys import ANYWHERE_KEYS, EDIT_KEYS, edit_keys
from ctxrepair.fix.members.edits.ranking.features.batch import EditBatch, FeatureColumns

# The key of an edit -> the key of all the edits of the same old code.
SHARES = {"on": "o", "lon": "lo", "onr": "or", "LONR": "LOR", "KLONRS": "KLORS", "LOnR": "LOR", "con": "co"}
# The key of an edit -> the old code whose occurrences `fluency.py` counts.
RATES = {"on": "o", "o": "o", "lon": "lo", "lo": "lo", "onr": "or", "or": "or", "LOR": "LOR", "LONR": "LOR"}
SMOOTHING = 3  # so that an edit that was seen once does not have the whole
RATE_SMOOTHING = 20


def precedent_features(site: BugSite, batch: EditBatch, statistics: LanguageStatistics) -> FeatureColumns:
    keys = edit_keys(site.language, [(batch.tokens, batch.edits)])
    distinct, places = np.unique(keys, return_inverse=True)  # sorted keys are quicker to look up
    seen = dict(zip(EDIT_KEYS, statistics.edits.look_up(distinct)[places], strict=True))
    anywhere = dict(zip(EDIT_KEYS, statistics.anywhere.look_up(distinct)[places], strict=True))

    features = {f"seen_{key}": counts for key, counts in seen.items()}
    features |= {f"anywhere_{key}": anywhere[key] for key in ANYWHERE_KEYS}
    for part, whole in SHARES.items():
        features[f"share_{part}"] = seen[part] / (seen[whole] + SMOOTHING)
        if part in ANYWHERE_KEYS and whole in ANYWHERE_KEYS:
            features[f"anywhere_share_{part}"] = anywhere[part] / (anywhere[whole] + SMOOTHING)
    return features


def rate_features(features: FeatureColumns) -> FeatureColumns:
    rates = {}
    for edit, code in RATES.items():
        occurrences = features[f"occurs_{code}"]
        rate = features[f"seen_{edit}"] / (np.maximum(occurrences, 0) + RATE_SMOOTHING)
        rates[f"rate_{edit}"] = np.where(occurrences < 0, occurrences, rate)
    return rates
