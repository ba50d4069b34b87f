"""What history says of a file, beside the files that the change touches."""

from functools import cached_property

import numpy as np

from ctxrepair.check.leftovers.leftover import Features
from ctxrepair.check.leftovers.reading.diff import TextDiff
from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.index.companions import Companion, companions_of
from ctxrepair.index.history import History

MOST_FILES = 10  # touched ones whose companions are counted, each for itself
RECENT = 50  # commits
NEVER = 10_000  # the age of what no known commit changed


class Habits:
    def __init__(self, history: History, diff: TextDiff) -> None:
        self._history = history
        self.of_change = companions_of(history, diff.touched)
        known = sorted(diff.touched & history.path_numbers.keys())
        self.by_touched_file = {path: companions_of(history, [path]) for path in known[:MOST_FILES]}

    @cached_property
    def recent_counts(self) -> np.ndarray:
        """For each path of the history, how many of the last commits changed it."""
        changes = self._history.changes
        return np.bincount(changes.path[changes.commit < RECENT], minlength=len(self._history.paths))

    @cached_property
    def _ages(self) -> np.ndarray:
        ages = np.full(len(self._history.paths), NEVER)
        changes = self._history.changes
        ages[changes.path[::-1]] = changes.commit[::-1]  # the newest commit is written last
        return ages

    def busiest(self, count: int) -> list[str]:
        """The files that changed most often of late."""
        order = np.argsort(-self.recent_counts, kind="stable")[:count]
        return [self._history.paths[number] for number in order if self.recent_counts[number]]

    def recent_record(self, path: str) -> Reason | None:
        """For a file that changes with all sorts of others, as a changelog does."""
        number = self._history.path_numbers.get(path)
        if number is None or self.recent_counts[number] < 2:
            return None
        total = min(len(self._history), RECENT)
        return Reason(ReasonKind.USUAL_COMPANION, count=int(self.recent_counts[number]), total=total)

    def strongest_bond(self, path: str) -> tuple[str, Companion] | None:
        """The touched file that this one most surely goes with."""
        bonds = []
        for touched, companions in self.by_touched_file.items():
            if path in companions:
                bonds.append((touched, companions[path]))
        return max(bonds, key=lambda bond: bond[1].recent_share, default=None)

    def features(self, path: str, cause: str) -> Features:
        features: Features = {"history_length": min(len(self._history), 4 * RECENT), "file_age": NEVER}
        number = self._history.path_numbers.get(path)
        if number is not None:
            features["file_age"] = self._ages[number]
            features["file_recent_share"] = self.recent_counts[number] / min(len(self._history), RECENT)
        if with_change := self.of_change.get(path):
            features["share_with_change"] = with_change.recent_share
            features["share_of_own"] = with_change.together / (with_change.own_total + 1)
            features["together_age"] = NEVER - with_change.newest
        if with_cause := self.by_touched_file.get(cause, {}).get(path):
            features["share_with_cause"] = with_cause.recent_share
        if bond := self.strongest_bond(path):
            _, strongest = bond
            features["bond_share"] = strongest.recent_share
            features["bond_together"] = strongest.together
            features["bond_apart"] = strongest.total - strongest.together
        return features
