"""Features in groups that a person would name, and what the features are when a group is taken away.

Taking a group away shows how much it counts: for one result, to order its reasons, and over a benchmark.
"""

from collections.abc import Iterable

import numpy as np

from ctxrepair.impact.features.extractor import CANDIDATES_ELSEWHERE
from ctxrepair.impact.features.history import WITHOUT_HISTORY
from ctxrepair.store.arrays import Arrays

FEATURE_GROUPS = {
    "co-change": ("together", "together_weight", "together_share", "together_age", "born_together"),
    "calls": ("called", "calls", "called_virtually", "calls_virtually", "calls_name", "name_called"),
    "overrides": ("overrides", "overridden", "sibling", "same_name", "title"),
    "look-alike": ("phrases", "phrases_of_target", "phrases_of_candidate", "rare_phrases"),
    "fields": ("fields", "writes", "rare_fields", "reads_its_writes", "writes_its_reads"),
    "vocabulary": (
        "names", "rare_names", "rare_names_for_size", "few_share_a_name", "callees", "rare_callees",
    ),
    "neighbours": ("shared_callers", "shared_callees", "calls_called", "calls_caller", "walk2"),
    "file history": (
        "file_together", "file_together_weight", "file_share", "file_share_back", "file_with_target",
    ),
    "recency": ("age", "days", "churn", "churn_weight"),
}  # fmt: skip


def without(features: Arrays, names: Iterable[str]) -> Arrays:
    """The features as they would be if the named ones had found nothing."""
    blank_values: dict[str, float] = {}
    for name in names:
        blank_values[name] = WITHOUT_HISTORY.get(name, 0)
        blank_values[f"{name}_rank"] = CANDIDATES_ELSEWHERE  # the last place
        blank_values[f"{name}_of_best"] = 0

    blanked = dict(features)
    for name, value in blank_values.items():
        if name in features:
            blanked[name] = np.full(len(features[name]), value)
    return blanked
