"""The log as two tables: the commits, and the files that each of them edited."""

from collections.abc import Iterable

import numpy as np

from ctxrepair.index.schema import Column, Table
from ctxrepair.repo.log import Commit, FileChange
from ctxrepair.store.arrays import Arrays

MOST_FILES_IN_COMMIT = 25  # a larger commit is a sweep, and says little about what belongs together


class CommitTable(Table):
    """Commits are numbered by age, the newest 0."""

    NAME = "commit"
    id = Column()
    time = Column()
    listed = Column()  # its place in the log, where sweeps and the like count too


class ChangeTable(Table):
    """Each row is one file in one commit. Paths are numbers in `History.paths`."""

    NAME = "change"
    commit = Column()
    path = Column()  # its newest
    path_then = Column()
    old_blob = Column()  # empty if the commit created the file
    blob = Column()


def tabulate(commits: list[Commit], changes_of: dict[str, list[FileChange]]) -> Arrays:
    """The commit and change tables. Commits come newest first, so renames are followed backwards."""
    path_numbers: dict[str, int] = {}
    newest_name: dict[str, str] = {}
    kept: list[Commit] = []
    listed = []
    places, blobs = [], []
    for position, commit in enumerate(commits):
        changes = changes_of.get(commit.id, [])
        edits = [change for change in changes if change.blob and change.blob != change.old_blob]
        if 0 < len(edits) <= MOST_FILES_IN_COMMIT:
            for change in edits:
                path_now = path_numbers.setdefault(
                    newest_name.get(change.path, change.path), len(path_numbers)
                )
                path_then = path_numbers.setdefault(change.path, len(path_numbers))
                places.append((len(kept), path_now, path_then))
                blobs.append((change.old_blob, change.blob))
            kept.append(commit)
            listed.append(position)
        newest_name |= _renames(changes, newest_name)

    ages, paths_now, paths_then = np.array(places, np.int32).reshape(-1, 3).T
    old_blobs, new_blobs = np.array(blobs, "S").reshape(-1, 2).T
    return {
        "paths": _path_bytes(path_numbers),
        "commit.id": np.array([commit.id for commit in kept], "S"),
        "commit.time": np.array([commit.time for commit in kept], np.float64),
        "commit.listed": np.array(listed, np.int32),
        "change.commit": ages,
        "change.path": paths_now,
        "change.path_then": paths_then,
        "change.old_blob": old_blobs,
        "change.blob": new_blobs,
    }


def _renames(changes: list[FileChange], newest_name: dict[str, str]) -> dict[str, str]:
    """From each path that a commit gave up to what that file is called today."""
    renames = {}
    for change in changes:
        if change.old_path != change.path:
            renames[change.old_path] = newest_name.get(change.path, change.path)
    return renames


def prepended(newer: Arrays, count: int, older: Arrays, limit: int) -> Arrays:
    """The tables of `count` commits that rename nothing, and then of those before them, `limit` in all."""
    listed = older["commit.listed"] + np.int32(count)
    kept_commits = int(np.searchsorted(listed, limit))
    kept_changes = int(np.searchsorted(older["change.commit"], kept_commits))

    numbers = {path: number for number, path in enumerate(paths_of(newer))}
    renumbered = np.array([numbers.setdefault(path, len(numbers)) for path in paths_of(older)], np.int32)
    shifted = older | {
        "commit.listed": listed,
        "change.commit": older["change.commit"] + np.int32(len(newer["commit.id"])),
        "change.path": renumbered[older["change.path"]],
        "change.path_then": renumbered[older["change.path_then"]],
    }
    joined = {}
    for name, column in newer.items():
        if name.startswith("commit."):
            joined[name] = np.concatenate([column, shifted[name][:kept_commits]])
        elif name.startswith("change."):
            joined[name] = np.concatenate([column, shifted[name][:kept_changes]])
    return joined | _without_unused_paths(joined, list(numbers))


def _without_unused_paths(arrays: Arrays, paths: list[str]) -> Arrays:
    """Paths are numbered as they first appear, so the last commits took the highest numbers with them."""
    count = max(arrays["change.path"].max(initial=-1), arrays["change.path_then"].max(initial=-1)) + 1
    return {"paths": _path_bytes(paths[:count])}


def paths_of(arrays: Arrays) -> list[str]:
    return arrays["paths"].tobytes().decode(errors="surrogateescape").split("\0")[:-1]


def _path_bytes(paths: Iterable[str]) -> np.ndarray:
    return np.frombuffer("".join(f"{path}\0" for path in paths).encode(errors="surrogateescape"), np.uint8)
