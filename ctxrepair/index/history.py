"""What the recent commits changed: files at once, and methods only when a query asks for them."""

import marshal
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ctxrepair.index import tables
from ctxrepair.index.identity import history_key
from ctxrepair.index.project import Project
from ctxrepair.index.schema import Column, Table
from ctxrepair.repo import log
from ctxrepair.repo.blobs import read_blobs
from ctxrepair.repo.log import Commit, FileChange
from ctxrepair.store.cache import Arrays, digest
from ctxrepair.syntax.languages import language_of
from ctxrepair.text import Unreadable, decode

VERSION = 1
MOST_FILES_IN_COMMIT = 25  # a larger commit is a sweep, and says little about what belongs together
CHANGES_PER_READ = 25


class EditedMethods(NamedTuple):
    """Of one file in one commit, by `history_key`."""

    modified: tuple[int, ...] = ()
    added: tuple[int, ...] = ()


class CommitTable(Table):
    """Commits are numbered by age, the newest 0."""

    NAME = "commit"
    id = Column()
    time = Column()


class ChangeTable(Table):
    """Each row is one file in one commit. Paths are numbers in `History.paths`."""

    NAME = "change"
    commit = Column()
    path = Column()  # its newest
    path_then = Column()
    old_blob = Column()  # empty if the commit created the file
    blob = Column()


class History:
    def __init__(self, project: Project, arrays: Arrays) -> None:
        self.project = project
        self.commits = CommitTable(arrays)
        self.changes = ChangeTable(arrays)
        self._path_bytes = arrays["paths"]
        self._edited: dict[int, EditedMethods] = {}

    def __len__(self) -> int:
        return len(self.commits.id)

    @cached_property
    def paths(self) -> list[str]:
        return self._path_bytes.tobytes().decode(errors="surrogateescape").split("\0")[:-1]

    def commit_id(self, age: int) -> str:
        return str(self.commits.id[age].decode())

    def edited_methods(self, changes: Iterable[int]) -> dict[int, EditedMethods]:
        """A file that a commit created counts as no edit."""
        changes = list(changes)
        unknown = sorted(set(changes) - self._edited.keys())
        sought = {number: change for number in unknown if (change := self._change(number))}
        found = _edited_in(self.project, sought.values())
        self._edited |= {number: found[change] for number, change in sought.items() if change in found}
        return {number: self._edited.get(number, EditedMethods()) for number in changes}

    def _change(self, number: int) -> FileChange | None:
        if not (old_blob := self.changes.old_blob[number].decode()):
            return None
        path = self.paths[self.changes.path_then[number]]
        return FileChange(path, path, old_blob, self.changes.blob[number].decode())


def read_history(project: Project, tip: str | None) -> History:
    """The last `ctx.history` commits up to `tip`; with no tip, an empty history."""
    limit, repo = project.settings.history, project.repo
    if tip is None or not limit:
        return History(project, _tabulate([], {}))
    # A fetch can deepen an incomplete clone without moving its tip.
    keep = not (repo.shallow or repo.partial or project.replaying)
    kind, key = f"history{VERSION}", digest(tip, limit, repo.replacements)
    arrays = project.cache.load_arrays(kind, key) if keep else None
    if arrays is None:
        commits = log.list_commits(repo, tip, limit)
        arrays = _tabulate(commits, source_changes(project, commits))
        if keep:
            project.cache.save_arrays(kind, key, arrays)
    return History(project, arrays)


def source_changes(project: Project, commits: list[Commit]) -> dict[str, list[FileChange]]:
    """Each commit's changes to supported source files. Other commits may be listed too."""
    # A partial clone finds fewer renames, and a graft gives a commit another parent.
    kind = f"commit{VERSION}.{digest(project.repo.partial, project.repo.replacements)[:8]}"
    found = project.commits_read
    stored = project.cache.get_many(kind, (commit.id for commit in commits if commit.id not in found))
    found |= {commit: list(map(FileChange._make, marshal.loads(value))) for commit, value in stored.items()}
    listed = log.file_changes(project.repo, [commit for commit in commits if commit.id not in found])
    fresh = {
        commit: [each for each in changes if language_of(each.path)] for commit, changes in listed.items()
    }
    project.cache.put_many(
        kind, {key: marshal.dumps(list(map(tuple, value))) for key, value in fresh.items()}
    )
    found |= fresh
    return found


def _tabulate(commits: list[Commit], changes_of: dict[str, list[FileChange]]) -> Arrays:
    numbers: dict[str, int] = {}
    newest_name: dict[str, str] = {}
    kept: list[Commit] = []
    rows, blobs = [], []
    for commit in commits:
        if not (changes := changes_of.get(commit.id)):
            continue
        edits = [change for change in changes if change.blob and change.blob != change.old_blob]
        if 0 < len(edits) <= MOST_FILES_IN_COMMIT:
            for change in edits:
                now = numbers.setdefault(newest_name.get(change.path, change.path), len(numbers))
                rows.append((len(kept), now, numbers.setdefault(change.path, len(numbers))))
                blobs.append((change.old_blob, change.blob))
            kept.append(commit)
        newest_name |= {c.old_path: newest_name.get(c.path, c.path) for c in changes if c.old_path != c.path}

    age, path, path_then = np.array(rows, np.int32).reshape(-1, 3).T
    old_blob, blob = np.array(blobs, "S").reshape(-1, 2).T
    return {
        "paths": np.frombuffer(
            "".join(f"{each}\0" for each in numbers).encode(errors="surrogateescape"), "u1"
        ),
        "commit.id": np.array([commit.id for commit in kept], "S"),
        "commit.time": np.array([commit.time for commit in kept], np.float64),
        "change.commit": age,
        "change.path": path,
        "change.path_then": path_then,
        "change.old_blob": old_blob,
        "change.blob": blob,
    }


def _edited_in(project: Project, changes: Iterable[FileChange]) -> dict[FileChange, EditedMethods]:
    """A change whose blobs a partial clone lacks is left out."""
    kind, keys = f"edited{tables.VERSION}.{VERSION}", {change: digest(*change) for change in changes}
    stored = project.cache.get_many(kind, keys.values())
    unread = sorted((change for change, key in keys.items() if key not in stored), key=lambda each: each.path)
    for start in range(0, len(unread), CHANGES_PER_READ):  # saved as it goes, since the hook may be cut short
        compared = _compare(project, unread[start : start + CHANGES_PER_READ])
        fresh = {keys[change]: marshal.dumps(tuple(edited)) for change, edited in compared}
        project.cache.put_many(kind, fresh)
        stored |= fresh
    return {
        change: EditedMethods(*marshal.loads(stored[key])) for change, key in keys.items() if key in stored
    }


def _compare(project: Project, changes: list[FileChange]) -> Iterator[tuple[FileChange, EditedMethods]]:
    """Each file's versions come in turn, so that every parse can build on the last."""
    from ctxrepair.syntax.compare import compare
    from ctxrepair.syntax.parse import Parsed, parse

    contents = read_blobs(project.repo, {blob for each in changes for blob in (each.old_blob, each.blob)})
    last: dict[str, Parsed] = {}
    for change in changes:
        _, path, old_blob, blob = change
        if not (language := language_of(path)) or old_blob not in contents or blob not in contents:
            continue
        try:
            new = parse(language, decode(contents[blob] or b"").text, last.get(path))
            last = {path: parse(language, decode(contents[old_blob] or b"").text, new)}
            edits = [
                (each.old, history_key(path, each.new.method))
                for each in compare(last[path], new)
                if each.new
            ]
        except Unreadable:
            edits = []
        modified = {key for old, key in edits if old}
        added = {key for _, key in edits} - modified
        yield change, EditedMethods(tuple(sorted(modified)), tuple(sorted(added)))
