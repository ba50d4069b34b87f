"""Which lines changed lately: in the working tree, and in the last few commits."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from ctxrepair.index.history import read_history
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Texts
from ctxrepair.repo.blobs import hunks, read_blobs
from ctxrepair.text import Unreadable, decode, split_lines

LinesByPath = dict[str, set[int]]


class RecentChanges:
    def __init__(self, project: Project, texts: Texts) -> None:
        self._project = project
        self._texts = texts
        snapshot = texts.snapshot
        self.history = read_history(project, snapshot.commit)
        committed = project.at_commit(snapshot.commit)
        self.edited_paths = set(snapshot.changed_paths(committed)).intersection(snapshot.blobs)
        shown = [path for path in self.edited_paths if project.shows_in(snapshot, path)]
        self.uncommitted = self._lines_since({path: committed.blobs.get(path, "") for path in shown})

    def in_last_commits(self, count: int, paths: Iterable[str]) -> LinesByPath:
        """The lines of some files that differ from what they were so many commits ago."""
        changes, numbers = self.history.changes, self.history.path_numbers
        old_blobs = {}
        for path in paths:
            rows = np.flatnonzero((changes.path == numbers.get(path, -1)) & (changes.commit < count))
            if len(rows):
                old_blobs[path] = changes.old_blob[rows[-1]].decode()
        return self._lines_since(old_blobs)

    def heat(self, paths: Sequence[str], half_life: float) -> np.ndarray:
        """Of each file: its changes, which count for less with age and in large commits."""
        changes, numbers = self.history.changes, self.history.path_numbers
        weights = 0.5 ** (changes.commit / half_life) / np.bincount(changes.commit)[changes.commit]
        by_number = np.bincount(changes.path, weights, len(numbers) + 1)  # the last is of unknown files
        return np.asarray(by_number[[numbers.get(path, -1) for path in paths]], float)

    def _lines_since(self, old_blobs: dict[str, str]) -> LinesByPath:
        """A file that did not exist has an empty id."""
        contents = read_blobs(self._project.repo, set(old_blobs.values()) - {""}) | {"": b""}
        self._texts.prepare(old_blobs)
        changed: LinesByPath = {}
        for path, blob in old_blobs.items():
            if (content := contents.get(blob)) is None:
                continue
            with suppress(Unreadable):
                old, new = split_lines(decode(content).text), self._texts.lines(path) or ()
                changed[path] = set()
                for hunk in hunks(_without_indents(old), _without_indents(new)):
                    # Where lines were deleted, the line before them stands for the gap.
                    changed[path].update(range(hunk.new_start, hunk.new_start + max(hunk.new_count, 1)))
        return changed


def _without_indents(lines: Sequence[str]) -> bytes:
    """A block that only moved under a new `if` has not changed."""
    return "".join(f"{line.strip()}\n" for line in lines).encode(errors="replace")
