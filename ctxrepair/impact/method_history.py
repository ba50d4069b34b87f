"""A history laid over an index: which of today's methods each commit edited.

A commit's number is its age, so the newest is 0. A change is one file in one commit.
"""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.history import History
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import join, paired

NOT_INDEXED = -1


class MethodEdits(NamedTuple):
    """Columns with a row for each time that a commit modified or added a method."""

    method: np.ndarray
    commit: np.ndarray
    added: np.ndarray


class MethodHistory:
    def __init__(self, index: Index, history: History) -> None:
        self._index = index
        self._history = history
        file_of_path = np.array(
            [index.file_numbers.get(path, NOT_INDEXED) for path in history.paths], np.intp
        )
        self.file_of_change = file_of_path[history.changes.path]
        self.commit_of_change = history.changes.commit

    def edits_in(self, changes: np.ndarray) -> MethodEdits:
        """Each change costs one diff, the first time that it is asked for."""
        rows = []
        for number, edited in self._history.edited_methods(changes.tolist()).items():
            for method_key in edited.modified:
                rows.append((number, method_key, False))
            for method_key in edited.added:
                rows.append((number, method_key, True))
        change, key, added = np.array(rows, np.int64).reshape(-1, 3).T

        # History knows a method by its file and its key, so one edit may match several overloads.
        index = self._index
        methods = np.flatnonzero(np.isin(index.file, self.file_of_change[changes], kind="table"))
        known_as = paired(index.file[methods], index.methods.history[methods])
        row, match = join(paired(self.file_of_change[change], key), known_as)
        return MethodEdits(methods[match], self.commit_of_change[change[row]], added[row].astype(bool))

    def modified_in(self, commit_ids: list[str], methods: list[int]) -> set[int]:
        """Which of some methods any of some commits modified."""
        commits = np.flatnonzero(np.isin(self._history.commits.id, np.array(commit_ids, "S")))
        in_commits = np.isin(self.commit_of_change, commits)
        in_files = np.isin(self.file_of_change, self._index.file[methods])
        edits = self.edits_in(np.flatnonzero(in_commits & in_files))
        return set(methods).intersection(edits.method[~edits.added].tolist())
