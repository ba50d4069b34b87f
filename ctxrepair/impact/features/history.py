"""Features from history: which methods and files have changed together with a target.

A commit's number is its age, so the newest is 0. A change is one file in one commit.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ctxrepair.impact.features.activity import NEVER, FileChanges, least_by_owner
from ctxrepair.impact.method_history import NOT_INDEXED, MethodEdits, MethodHistory
from ctxrepair.index.history import History
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, among, best_first, distinct

# How far a query reads, newest first. Each change that is read costs one diff, once.
CHANGES_OF_FILE = 50
COMMITS_OF_METHOD = 15
ADDITIONS_OF_METHOD = 2  # a method can be added again, as an overload or after a revert
RECENT_COMMITS = 20

HALF_LIFE = 300  # commits, after which one counts half
SECONDS_PER_DAY = 86400

_COUNT_FEATURES = (
    "history", "target_changes", "together", "together_weight", "together_share", "born_together", "churn",
    "churn_weight", "file_together", "file_together_weight", "file_share", "file_share_back",
    "file_with_target", "file_churn", "file_heat", "target_file_churn", "files_born_together",
)  # fmt: skip
_AGE_FEATURES = ("together_age", "age", "days", "target_age", "file_age", "file_together_age")
# Every feature from history, with its value where there is none.
WITHOUT_HISTORY = dict.fromkeys(_COUNT_FEATURES, 0) | dict.fromkeys(_AGE_FEATURES, NEVER)


@dataclass(frozen=True)
class CoChange:
    """What history says about one target."""

    history: History
    target_commits: np.ndarray  # that modified it
    edits: MethodEdits  # all that were read
    method_features: Arrays  # one value a method
    file_features: Arrays  # one value a file
    target_features: dict[str, float]

    def shared_commits(self, method: int) -> list[str]:
        """The ids of the commits that modified both a method and the target, newest first."""
        method_commits = self.edits.commit[(self.edits.method == method) & ~self.edits.added]
        shared = self.target_commits[among(self.target_commits, method_commits)]
        return [self.history.commit_id(commit) for commit in shared]


class HistoryFeatures:
    def __init__(self, index: Index, history: History) -> None:
        self._index = index
        self._history = history
        self._methods = MethodHistory(index, history)
        self._freshness = 0.5 ** (np.arange(len(history)) / HALF_LIFE)  # of each commit

        # Columns over the changes to files that the index has. The others play no part.
        self._changes = np.flatnonzero(self._methods.file_of_change != NOT_INDEXED)
        self._file = self._methods.file_of_change[self._changes]
        self._commit = self._methods.commit_of_change[self._changes]
        self._creates_file = (history.changes.old_blob == b"")[self._changes]
        self._files_in_commit = np.bincount(self._commit)[self._commit]

    @cached_property
    def file_changes(self) -> FileChanges:
        times = self._history.commits.time
        days = np.maximum(times[:1] - times, 0)[self._commit] / SECONDS_PER_DAY  # a clock may have been wrong
        return FileChanges(self._file, self._commit, days, self._creates_file, self._files_in_commit)

    def likeliest_changes(self, count: int) -> np.ndarray:
        """Those that `cochange` is the likeliest to read for whichever method is edited next."""
        file, commit = self._file, self._commit
        heat = np.bincount(file, self._freshness[commit])[file]
        by_file = np.argsort(file, kind="stable")
        newer_in_file = np.arange(len(file)) - np.searchsorted(file[by_file], file[by_file])
        heat[by_file[newer_in_file >= CHANGES_OF_FILE]] = 0
        # A commit is read whole only for the few methods that it edited.
        demand = heat + np.bincount(commit, heat)[commit] / COMMITS_OF_METHOD
        demand[commit < RECENT_COMMITS] = np.inf
        wanted = np.flatnonzero((demand > 0) & ~self._creates_file)
        return np.asarray(self._changes[wanted[best_first(demand[wanted], count)]])

    def cochange(self, target: int) -> CoChange:
        # The target's own file says which commits edited it.
        of_target_file = self._file == self._index.file[target]
        file_changes = self._changes[of_target_file][:CHANGES_OF_FILE]
        in_file = self._methods.edits_in(file_changes)
        is_target = in_file.method == target
        modified_in = distinct(in_file.commit[is_target & ~in_file.added])[:COMMITS_OF_METHOD]
        added_in = distinct(in_file.commit[is_target & in_file.added])[:ADDITIONS_OF_METHOD]

        # Those commits, and the latest ones, are then read whole.
        is_wanted = among(self._commit, distinct(modified_in, added_in)) | (self._commit < RECENT_COMMITS)
        edits = self._methods.edits_in(distinct(self._changes[is_wanted], file_changes))

        method_features = self._method_features(edits, modified_in, added_in)
        file_features = self._file_features(of_target_file, distinct(modified_in, added_in))
        target_features = {
            "history": len(self._history),
            "target_changes": len(modified_in),
            "target_age": method_features["age"][target],
            "target_file_churn": np.count_nonzero(of_target_file),
        }
        return CoChange(self._history, modified_in, edits, method_features, file_features, target_features)

    def _method_features(self, edits: MethodEdits, modified_in: np.ndarray, added_in: np.ndarray) -> Arrays:
        size = len(self._index)
        method, commit, added = edits
        methods_in_commit = np.bincount(commit)[commit]
        weight = self._freshness[commit] / np.sqrt(methods_in_commit)
        with_target = among(commit, modified_in)
        with_addition = among(commit, added_in)
        together = np.bincount(method, with_target & ~added, size)

        age = least_by_owner(method, commit, size)
        times = self._history.commits.time
        days_by_age = np.append((times[:1] - times) / SECONDS_PER_DAY, NEVER)
        return {
            "together": together,
            "together_weight": np.bincount(method, np.where(with_target, weight, 0), size),
            "together_share": together / (len(modified_in) + 1),
            "together_age": least_by_owner(method[with_target], commit[with_target], size),
            "born_together": np.bincount(method, np.where(with_addition, weight, 0), size),
            "churn": np.bincount(method, ~added, size),
            "churn_weight": np.bincount(method, weight, size),
            "age": age,
            "days": days_by_age[np.minimum(age, len(times))],
        }

    def _file_features(self, of_target_file: np.ndarray, target_commits: np.ndarray) -> Arrays:
        """`of_target_file` says of each change whether it is one to the target's file."""
        size = len(self._index.entries)
        file = self._file
        commit = self._commit
        weight = self._freshness[commit] / self._files_in_commit
        with_target_file = np.isin(commit, commit[of_target_file], kind="table")
        with_target = among(commit, target_commits)
        created_together = self._creates_file & among(commit, commit[of_target_file & self._creates_file])
        together = np.bincount(file, with_target_file, size)
        return self._file_activity | {
            "file_together": together,
            "file_together_weight": np.bincount(file, np.where(with_target_file, weight, 0), size),
            "file_together_age": least_by_owner(file[with_target_file], commit[with_target_file], size),
            "file_share": together / (np.count_nonzero(of_target_file) + 2),
            "file_share_back": together / (self._file_activity["file_churn"] + 2),
            "file_with_target": np.bincount(file, np.where(with_target, weight, 0), size),
            "files_born_together": np.bincount(file, created_together / self._files_in_commit, size),
        }

    @cached_property
    def _file_activity(self) -> Arrays:
        """The features of files that are the same for every target."""
        size = len(self._index.entries)
        heat = self._freshness[self._commit] ** 4 / self._files_in_commit  # fades four times as fast
        return {
            "file_churn": np.bincount(self._file, minlength=size),
            "file_heat": np.bincount(self._file, heat, size),
            "file_age": least_by_owner(self._file, self._commit, size),
        }
