"""Evidence from history: which methods and files have changed together with a target."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ctxrepair.index.history import History
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import among, distinct, join, paired
from ctxrepair.store.cache import Arrays

# How far a query reads, newest first. Each change that is read costs one diff, once.
CHANGES_OF_FILE = 50
COMMITS_OF_METHOD = 15
RECENT_COMMITS = 20

HALF_LIFE = 300  # commits
NEVER = 10_000  # the age of what has not happened

# The features from history, as they stand without it.
WITHOUT_HISTORY = {
    **dict.fromkeys(("history", "target_changes", "together", "together_weight", "together_share"), 0),
    **dict.fromkeys(("born_together", "churn", "churn_weight", "file_together", "file_together_weight"), 0),
    **dict.fromkeys(("file_share", "file_share_back", "file_with_target", "file_churn", "file_heat"), 0),
    **dict.fromkeys(("target_file_churn", "files_born_together"), 0),
    **dict.fromkeys(("together_age", "age", "days", "target_age", "file_age", "file_together_age"), NEVER),
}


@dataclass(frozen=True)
class CoChange:
    """One target's past. Commits go by age."""

    history: History
    target_commits: np.ndarray  # that modified it
    method: np.ndarray  # with `commit`: every modification that was read
    commit: np.ndarray
    of_methods: Arrays  # features, one value a method
    of_files: Arrays  # and one value a file
    of_target: dict[str, float]

    def shared_commits(self, method: int) -> np.ndarray:
        return self.target_commits.compress(among(self.target_commits, self.commit[self.method == method]))


class HistoryFeatures:
    """A history, laid over an index."""

    def __init__(self, index: Index, history: History) -> None:
        self.index, self.history = index, history
        files = np.array([index.file_numbers.get(path, -1) for path in history.paths], np.intp)
        self.change_file, self.change_commit = files[history.changes.path], history.changes.commit
        self.indexed = self.change_file >= 0
        self.created = history.changes.old_blob == b""
        self.commit_size = np.bincount(self.change_commit[self.indexed], minlength=len(history))
        self.freshness = 0.5 ** (np.arange(len(history)) / HALF_LIFE)

    def around(self, target: int) -> CoChange:
        own = np.flatnonzero(self.change_file == self.index.file[target])
        method, commit, added = self._edits(own[:CHANGES_OF_FILE])
        modified_in = distinct(commit[(method == target) & ~added])[:COMMITS_OF_METHOD]
        added_in = distinct(commit[(method == target) & added])[:2]

        wanted = np.isin(self.change_commit, [*modified_in, *added_in]) | (
            self.change_commit < RECENT_COMMITS
        )
        method, commit, added = self._edits(
            distinct(np.flatnonzero(wanted & self.indexed), own[:CHANGES_OF_FILE])
        )
        of_methods = self._method_features(method, commit, added, modified_in, added_in)
        of_files = self._file_features(own, distinct(modified_in, added_in))
        of_target = {
            "history": len(self.history),
            "target_changes": len(modified_in),
            "target_age": of_methods["age"][target],
            "target_file_churn": len(own),
        }
        return CoChange(
            self.history, modified_in, method[~added], commit[~added], of_methods, of_files, of_target
        )

    def modified_in(self, commits: list[str], methods: list[int]) -> set[int]:
        """Which of some methods any of some commits modified."""
        ages = np.flatnonzero(np.isin(self.history.commits.id, np.array(commits, "S")))
        wanted = np.isin(self.change_commit, ages) & np.isin(self.change_file, self.index.file[methods])
        method, _, added = self._edits(np.flatnonzero(wanted))
        return set(methods).intersection(method[~added].tolist())

    def _edits(self, changes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The method, the commit, and whether the method was added, for each edit in some changes."""
        rows = [
            (change, key, added)
            for change, edited in self.history.edited_methods(changes.tolist()).items()
            for added, keys in enumerate(edited)
            for key in keys
        ]
        change, key, added = np.array(rows, np.int64).reshape(-1, 3).T
        involved = np.flatnonzero(np.isin(self.index.file, self.change_file[changes], kind="table"))
        known = paired(self.index.file[involved], self.index.methods.history[involved])
        edit, match = join(paired(self.change_file[change], key), known)
        return involved[match], self.change_commit[change[edit]], added[edit].astype(bool)

    def _method_features(
        self,
        method: np.ndarray,
        commit: np.ndarray,
        added: np.ndarray,
        modified_in: np.ndarray,
        added_in: np.ndarray,
    ) -> Arrays:
        size = len(self.index)
        weight = self.freshness[commit] / np.sqrt(np.bincount(commit)[commit])
        shared = np.isin(commit, modified_in)
        together = np.bincount(method, shared & ~added, size)
        age = _youngest(method, commit, size)
        times = self.history.commits.time
        days = np.append((times[:1] - times) / 86400, NEVER)
        return {
            "together": together,
            "together_weight": np.bincount(method, shared * weight, size),
            "together_share": together / (len(modified_in) + 1),
            "together_age": _youngest(method[shared], commit[shared], size),
            "born_together": np.bincount(method, np.isin(commit, added_in) * weight, size),
            "churn": np.bincount(method, ~added, size),
            "churn_weight": np.bincount(method, weight, size),
            "age": age,
            "days": days[np.minimum(age, len(times))],
        }

    def _file_features(self, own: np.ndarray, target_commits: np.ndarray) -> Arrays:
        size = len(self.index.entries)
        file, commit = self.change_file[self.indexed], self.change_commit[self.indexed]
        weight = self.freshness[commit] / self.commit_size[commit]
        shared = np.isin(commit, self.change_commit[own], kind="table")
        born = np.isin(commit, self.change_commit[own[self.created[own]]]) & self.created[self.indexed]
        together = np.bincount(file, shared, size)
        return {
            **self._file_activity,
            "file_together": together,
            "file_together_weight": np.bincount(file, shared * weight, size),
            "file_together_age": _youngest(file[shared], commit[shared], size),
            "file_share": together / (len(own) + 2),
            "file_share_back": together / (self._file_activity["file_churn"] + 2),
            "file_with_target": np.bincount(file, np.isin(commit, target_commits) * weight, size),
            "files_born_together": np.bincount(file, born / self.commit_size[commit], size),
        }

    @cached_property
    def _file_activity(self) -> Arrays:
        size = len(self.index.entries)
        file, commit = self.change_file[self.indexed], self.change_commit[self.indexed]
        return {
            "file_churn": np.bincount(file, minlength=size),
            "file_heat": np.bincount(file, self.freshness[commit] ** 4 / self.commit_size[commit], size),
            "file_age": _youngest(file, commit, size),
        }


def _youngest(owner: np.ndarray, commit: np.ndarray, size: int) -> np.ndarray:
    ages = np.full(size, NEVER, np.int32)
    np.minimum.at(ages, owner, commit)
    return ages
