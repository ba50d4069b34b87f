"""What the recent commits changed: files at once, and methods only when a query asks for them."""

import marshal
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ctxrepair.batches import batches
from ctxrepair.feedback import progress
from ctxrepair.index import tables
from ctxrepair.index.identity import history_key
from ctxrepair.index.project import Project
from ctxrepair.index.schema import Column, Table
from ctxrepair.index.survey import surveyed
from ctxrepair.repo import log
from ctxrepair.repo.blobs import read_blobs, size_limit
from ctxrepair.repo.git import Repository
from ctxrepair.repo.log import Commit, FileChange
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.cache import digest
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.shebang import may_be_script
from ctxrepair.text import Unreadable, decode

if TYPE_CHECKING:
    from ctxrepair.syntax.compare import MethodChange

VERSION = 3
MOST_FILES_IN_COMMIT = 25  # a larger commit is a sweep, and says little about what belongs together
CHANGES_PER_JOB = 40
FEWEST_JOBS_FOR_WORKERS = 8  # each worker compiles the queries anew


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

    @cached_property
    def path_numbers(self) -> dict[str, int]:
        return {path: number for number, path in enumerate(self.paths)}

    def commit_id(self, age: int) -> str:
        return str(self.commits.id[age].decode())

    def commits_changing(self, paths: Iterable[str]) -> np.ndarray:
        """For each commit, whether it changed one of these files, under any earlier name too."""
        is_given = np.zeros(len(self.paths), bool)
        is_given[[self.path_numbers[path] for path in paths if path in self.path_numbers]] = True
        changing = np.zeros(len(self), bool)
        changing[self.changes.commit[is_given[self.changes.path]]] = True
        return changing

    def edited_methods(self, changes: Iterable[int]) -> dict[int, EditedMethods]:
        """For some rows of the change table. A file that a commit created counts as no edit."""
        changes = list(changes)
        unread = {}
        for number in sorted(set(changes) - self._edited.keys()):
            if change := self._change(number):
                unread[number] = change
        edited = _edited_in(self.project, unread.values())
        for number, change in unread.items():
            if change in edited:
                self._edited[number] = edited[change]
        return {number: self._edited.get(number, EditedMethods()) for number in changes}

    def _change(self, number: int) -> FileChange | None:
        if not (old_blob := self.changes.old_blob[number].decode()):
            return None
        path = self.paths[self.changes.path_then[number]]
        return FileChange(path, path, old_blob, self.changes.blob[number].decode())


def read_history(project: Project, tip: str | None, every_file: bool = False) -> History:
    """The last `ctx.history` commits up to `tip`; with no tip, an empty history.

    Without `every_file`, source files alone count: for what is a sweep too, and so for the commits' ages.
    The models of methods were trained on that view.
    """
    repo, limit = project.repo, project.settings.history
    if tip is None or not limit:
        return History(project, _tabulate([], {}))
    # A fetch can deepen an incomplete clone without moving its tip.
    if repo.shallow or repo.partial or project.replaying:
        return History(project, _read_tables(project, tip, every_file))
    kind, key = f"history{VERSION}.{every_file}", digest(tip, limit, repo.replacements)
    arrays = project.cache.load_arrays(kind, key)
    if arrays is None:
        arrays = _read_tables(project, tip, every_file)
        project.cache.save_arrays(kind, key, arrays)
    return History(project, arrays)


def _read_tables(project: Project, tip: str, every_file: bool) -> Arrays:
    commits = log.list_commits(project.repo, tip, project.settings.history)
    if every_file:
        return _tabulate(commits, all_changes(project, commits))
    return _tabulate(commits, source_changes(project, commits))


def source_changes(project: Project, commits: list[Commit]) -> dict[str, list[FileChange]]:
    """Each commit's changes to supported source files."""
    changes_of = all_changes(project, commits)
    latest_blobs = {}
    for commit in reversed(commits):
        for change in changes_of.get(commit.id, ()):
            latest_blobs[change.path] = change.blob or change.old_blob
    scripts = _scripts_among(project, latest_blobs)
    wanted = scripts.union(filter(language_of, latest_blobs))

    sources = {}
    for commit in commits:
        if commit.id in changes_of:
            sources[commit.id] = [change for change in changes_of[commit.id] if change.path in wanted]
    return sources


def _scripts_among(project: Project, blobs: dict[str, str]) -> set[str]:
    """The files that are source by their `#!` line alone."""
    possible = {path: blob for path, blob in blobs.items() if blob and may_be_script(path)}
    return set(surveyed(Snapshot(project.repo, possible, None), {}, project.cache).languages)


def all_changes(project: Project, commits: list[Commit]) -> dict[str, list[FileChange]]:
    """Each commit's changes to any file. Other commits may be listed too.

    They come from memory, else from the cache, else from Git.
    """
    # A partial clone finds fewer renames, and a graft gives a commit another parent.
    kind = f"commit{VERSION}.{digest(project.repo.partial, project.repo.replacements)[:8]}"
    known = project.commits_read
    stored = project.cache.get_many(kind, (commit.id for commit in commits if commit.id not in known))
    for commit_id, value in stored.items():
        known[commit_id] = list(map(FileChange._make, marshal.loads(value)))

    unread = [commit for commit in commits if commit.id not in known]
    to_store = {}
    for commit_id, changes in log.file_changes(project.repo, unread).items():
        known[commit_id] = changes
        to_store[commit_id] = marshal.dumps(list(map(tuple, changes)))
    project.cache.put_many(kind, to_store)
    return known


def _tabulate(commits: list[Commit], changes_of: dict[str, list[FileChange]]) -> Arrays:
    """The commit and change tables. Commits come newest first, so renames are followed backwards."""
    path_numbers: dict[str, int] = {}
    newest_name: dict[str, str] = {}
    kept: list[Commit] = []
    places, blobs = [], []
    for commit in commits:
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
        newest_name |= _renames(changes, newest_name)

    ages, paths_now, paths_then = np.array(places, np.int32).reshape(-1, 3).T
    old_blobs, new_blobs = np.array(blobs, "S").reshape(-1, 2).T
    path_list = "".join(f"{path}\0" for path in path_numbers)
    return {
        "paths": np.frombuffer(path_list.encode(errors="surrogateescape"), np.uint8),
        "commit.id": np.array([commit.id for commit in kept], "S"),
        "commit.time": np.array([commit.time for commit in kept], np.float64),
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


def _edited_in(project: Project, changes: Iterable[FileChange]) -> dict[FileChange, EditedMethods]:
    """A change whose blobs a partial clone lacks is left out."""
    kind = f"edited{tables.VERSION}.{VERSION}"
    keys = {change: digest(*change) for change in changes}
    stored = project.cache.get_many(kind, keys.values())
    edited, unread = {}, []
    for change, key in keys.items():
        if key in stored:
            edited[change] = EditedMethods(*marshal.loads(stored[key]))
        else:
            unread.append(change)

    if not unread:
        return edited
    from ctxrepair.parallel import map_in_processes

    unread.sort(key=lambda change: change.path)  # the versions of a file are quicker to read together
    jobs = [(project.repo, batch) for batch in batches(unread, CHANGES_PER_JOB)]
    run = map_in_processes if len(jobs) >= FEWEST_JOBS_FOR_WORKERS else map
    for compared in progress(run(_compare, jobs), f"Reading {len(unread):,} past changes", len(jobs)):
        # They are saved as they come, since the hook may be cut short.
        project.cache.put_many(
            kind, {keys[change]: marshal.dumps(tuple(compared[change])) for change in compared}
        )
        edited |= compared
    return edited


def _compare(job: tuple[Repository, list[FileChange]]) -> dict[FileChange, EditedMethods]:
    from ctxrepair.syntax.compare import compare_texts

    repo, changes = job
    blobs = {change.old_blob for change in changes} | {change.blob for change in changes}
    contents = read_blobs(repo, blobs, max(size_limit(change.path) for change in changes))
    edited = {}
    for change in changes:
        if change.old_blob not in contents or change.blob not in contents:
            continue
        old_content, content = contents[change.old_blob], contents[change.blob]
        language = language_of(change.path, content or b"")
        method_changes = []
        if language and old_content is not None and content is not None:  # a script indeed, and not too large
            with suppress(Unreadable):
                method_changes = compare_texts(language, decode(old_content).text, decode(content).text)
        edited[change] = _by_history_key(change.path, method_changes)
    return edited


def _by_history_key(path: str, method_changes: "list[MethodChange]") -> EditedMethods:
    """Overloads share a key, which counts as added only if none of them was modified."""
    modified, added = set(), set()
    for change in method_changes:
        if change.new and change.old:
            modified.add(history_key(path, change.new.method))
        elif change.new:
            added.add(history_key(path, change.new.method))
    return EditedMethods(tuple(sorted(modified)), tuple(sorted(added - modified)))
