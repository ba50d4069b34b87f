"""What the recent commits changed: files at once, and methods only when a query asks for them."""

import marshal
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

import numpy as np

from ctxrepair.index.edited_methods import EditedMethods, edited_in
from ctxrepair.index.log_tables import ChangeTable, CommitTable, paths_of, prepended, tabulate
from ctxrepair.index.project import Project
from ctxrepair.index.survey import surveyed
from ctxrepair.repo import log
from ctxrepair.repo.log import Commit, FileChange
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.cache import digest
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.shebang import may_be_script

VERSION = 3  # of a commit's changes
TABLES_VERSION = 4
MOST_COMMITS_ADDED = 20  # to the tables of an earlier tip; after more, the whole log is read again


class History:
    def __init__(self, project: Project, arrays: Arrays) -> None:
        self.project = project
        self.commits = CommitTable(arrays)
        self.changes = ChangeTable(arrays)
        self._arrays = arrays
        self._edited: dict[int, EditedMethods] = {}

    def __len__(self) -> int:
        return len(self.commits.id)

    @cached_property
    def paths(self) -> list[str]:
        return paths_of(self._arrays)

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
        edited = edited_in(self.project, unread.values())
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
        return History(project, tabulate([], {}))
    # A fetch can deepen an incomplete clone without moving its tip.
    if repo.shallow or repo.partial or project.replaying:
        return History(project, _read_tables(project, tip, every_file))
    kind, key = f"history{TABLES_VERSION}.{every_file}", _key(project, tip)
    if known := project.memory.get(History, (kind, key)):
        known.project = project
        return known
    arrays = project.cache.load_arrays(kind, key)
    if arrays is None:
        arrays = _extend_tables(project, tip, every_file, kind) or _read_tables(project, tip, every_file)
        project.cache.save_arrays(kind, key, arrays)
    return project.memory.keep((kind, key), History(project, arrays))


def _key(project: Project, tip: str) -> str:
    return digest(tip, project.settings.history, project.repo.replacements)


def _extend_tables(project: Project, tip: str, every_file: bool, kind: str) -> Arrays | None:
    """From those of an ancestor, if nothing but a few plain commits has come since."""
    if not project.cache.has_arrays(kind):
        return None
    limit = project.settings.history
    commits: list[Commit] = []
    for commit in log.list_commits(project.repo, tip, min(MOST_COMMITS_ADDED, limit)):
        if commit.id != (commits[-1].parent if commits else tip):  # a merge was passed over
            return None
        commits.append(commit)
        if older := project.cache.load_arrays(kind, _key(project, commit.parent)):
            break
    else:
        return None

    changes_of = all_changes(project, commits)
    # These alter how the older commits count: under which name, or whether as source.
    for change in chain.from_iterable(changes_of.get(commit.id, ()) for commit in commits):
        if change.old_path != change.path or (may_be_script(change.path) and not every_file):
            return None
    newer = tabulate(commits, changes_of if every_file else source_changes(project, commits))
    return prepended(newer, len(commits), older, limit)


def _read_tables(project: Project, tip: str, every_file: bool) -> Arrays:
    commits = log.list_commits(project.repo, tip, project.settings.history)
    if every_file:
        return tabulate(commits, all_changes(project, commits))
    return tabulate(commits, source_changes(project, commits))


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
