"""What warns whatever the model thinks: a leftover copy, or a strong habit of changing together.

The numbers here are choices, not fitted. A user expects these two cases to warn, and can see why they do.
"""

from typing import NamedTuple

import numpy as np

from ctxrepair.store.arrays import Arrays


class FixedRules(NamedTuple):
    # A leftover copy
    least_likeness: float  # the share of both methods' tokens that align
    least_context: int  # tokens that agree around the edit
    most_look_alikes: int  # that were left alone; when there are more, that was meant
    most_modified: int  # methods; in a larger change, some look-alike fits by accident
    # A habit
    least_commits: int  # that changed both methods
    least_share_of_commits: float  # of those that changed the edited one

    def holds(self, features: Arrays) -> np.ndarray:
        """For each suspect, whether a rule warns of it."""
        return np.asarray(self._is_leftover_copy(features) | self._is_habit(features))

    def _is_leftover_copy(self, features: Arrays) -> np.ndarray:
        return np.asarray(
            (features["twin_fit"] == 1)
            & (features["twin_likeness"] >= self.least_likeness)
            & (features["twin_context"] >= self.least_context)
            & (features["twins_left"] <= self.most_look_alikes)
            & (features["modified"] <= self.most_modified)
            & (features["edit_in_header"] == 0)
        )

    def _is_habit(self, features: Arrays) -> np.ndarray:
        needed = np.maximum(self.least_commits, self.least_share_of_commits * features["target_changes"])
        is_overload = (features["same_name"] > 0) & (features["same_file"] > 0)  # history sees those as one
        return np.asarray((features["together"] >= needed) & ~is_overload)


# Strict, since in a real project looser rules use up the false alarms that the model would spend better.
FIXED_RULES = FixedRules(
    least_likeness=0.75,
    least_context=8,
    most_look_alikes=1,
    most_modified=3,
    least_commits=6,
    least_share_of_commits=1,
)
# Loose, since in a tiny project they stand in for the model, and there are few methods to be wrong about.
FIXED_RULES_IF_TINY = FixedRules(
    least_likeness=0.5,
    least_context=5,
    most_look_alikes=5,
    most_modified=5,
    least_commits=3,
    least_share_of_commits=0.8,
)
