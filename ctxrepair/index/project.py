"""A repository with its settings and its cache: where every command starts."""

import re
from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

import numpy as np

from ctxrepair.feedback import checkpoint, notice, plural
from ctxrepair.index import tables
from ctxrepair.index.imports.manifests import layout_inputs
from ctxrepair.index.index import VERSION, Index, derive
from ctxrepair.index.memory import Memory
from ctxrepair.index.notices import note_skipped, note_unread, skipped_files, unread_lines
from ctxrepair.index.survey import surveyed
from ctxrepair.repo import snapshot as snapshots
from ctxrepair.repo.git import Repository, open_repository
from ctxrepair.repo.linguist import NO_LABELS, StoredLabels
from ctxrepair.repo.log import FileChange
from ctxrepair.repo.settings import Settings, read_settings
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.cache import Cache, digest
from ctxrepair.syntax.languages import language_in, language_of
from ctxrepair.syntax.roles import role_of_path, says_generated
from ctxrepair.syntax.shebang import is_script_file, may_be_script

INDEX_KIND = f"index{tables.VERSION}.{VERSION}"

# They say what an import means, so they count from the moment that they are saved, as source does.
_MANIFEST = re.compile(
    r"(^|/)(package\.json|[jt]sconfig[^/]*\.json|pnpm-workspace\.yaml|go\.(mod|work)|Cargo\.toml"
    r"|pyproject\.toml|setup\.cfg|\.gitattributes)$"
)


@dataclass
class Project:
    repo: Repository
    settings: Settings
    cache: Cache
    replaying: bool = False  # visiting many past commits, whose whole indexes are not worth saving
    commits_read: dict[str, list[FileChange]] = field(default_factory=dict)
    unsaved: Mapping[str, bytes] = field(default_factory=dict)  # an editor's buffers, by path
    memory: Memory = field(default_factory=Memory)
    _shown: dict[str, bool] = field(default_factory=dict)

    def take_over_memory(self, earlier: "Project") -> None:
        """Only of the same repository with the same settings, so no key need name those."""
        if earlier.repo == self.repo and earlier.settings == self.settings:
            self.memory, self._shown = earlier.memory, earlier._shown
            self._stored_labels = earlier._stored_labels

    def snapshot(self, rev: str | None = None) -> Snapshot:
        """The files of a revision, or of the working tree with the `unsaved` ones laid over it."""
        if rev is not None:
            return self.at_commit(self.repo.commit(rev))
        on_disk = self._with_history(snapshots.working_tree(self.repo, self._is_source_or_manifest))
        current = snapshots.with_unsaved(on_disk, self.unsaved, self._is_source_or_manifest)
        return surveyed(current, current.labels, self.cache)

    def at_commit(self, commit: str | None) -> Snapshot:
        key = commit, self.repo.replacements
        stored = self.memory.get(Snapshot, key) or self.memory.keep(
            key, snapshots.at_commit(self.repo, commit)
        )
        return self._surveyed(replace(stored, repo=self.repo))

    def staged(self) -> Snapshot:
        return self._surveyed(self._with_history(snapshots.staged(self.repo)))

    def _surveyed(self, stored: Snapshot) -> Snapshot:
        return surveyed(stored, self._stored_labels.of(stored.blobs), self.cache)

    @cached_property
    def _stored_labels(self) -> StoredLabels:
        return StoredLabels(self.repo, self.cache)

    def _is_source_or_manifest(self, path: str) -> bool:
        if language_of(path) or _MANIFEST.search(path):
            return True
        return may_be_script(path) and is_script_file(f"{self.repo.root}/{path}")

    def _with_history(self, snapshot: Snapshot) -> Snapshot:
        if snapshot.commit is None:
            self.repo.commit("HEAD")  # explains that there are no commits yet
        return snapshot

    def shows(self, path: str) -> bool:
        """Whether results may come from this file, as far as its path tells."""
        if path not in self._shown:
            language = language_of(path)
            wanted = language and role_of_path(language, path) in (None, *self.settings.include)
            excluded = any(_matches(path, pattern) for pattern in self.settings.exclude)
            self._shown[path] = bool(wanted) and not excluded
        return self._shown[path]

    def shows_in(self, snapshot: Snapshot, path: str) -> bool:
        """Whether it is source that results may come from, with all that the snapshot tells of it."""
        if path not in snapshot.languages and path not in snapshot.labels:
            return self.shows(path)
        is_source = language_in(snapshot, path) is not None
        return is_source and self.role(snapshot, path) in (None, *self.settings.include)

    def role(self, snapshot: Snapshot, path: str) -> str | None:
        """Of any file: "tests", "generated", "vendored", "excluded", or None for the product itself."""
        if any(_matches(path, pattern) for pattern in self.settings.exclude):
            return "excluded"
        return role_of_path(language_in(snapshot, path), path, snapshot.labels.get(path, NO_LABELS))

    def hides_as_generated(self, snapshot: Snapshot, path: str, code: bytes) -> bool:
        """For a file that its path does not give away: whether a note at the top of its code does."""
        if "generated" in self.settings.include or snapshot.labels.get(path, NO_LABELS).generated is False:
            return False
        return says_generated(code)

    def index(self, snapshot: Snapshot, also: Collection[str] = ()) -> Index:
        """The files that results may come from, and `also` some others, such as a target's."""
        extra = {path for path in also if language_in(snapshot, path)}
        paths = [path for path in snapshot.blobs if self.shows_in(snapshot, path) or path in extra]
        index = self.index_of(snapshot, paths)
        shown_files = np.array([self.shows_in(snapshot, entry.path) for entry in index.entries], bool)
        if "generated" not in self.settings.include:
            for number in np.flatnonzero(index.files.generated):
                if snapshot.labels.get(index.entries[number].path, NO_LABELS).generated is not False:
                    shown_files[number] = False
        index.shown = shown_files[index.file]
        if "tests" not in self.settings.include:  # such as Rust's, which share a file with the code
            index.shown &= ~index.methods.test
        return index

    def index_of(self, snapshot: Snapshot, paths: Collection[str]) -> Index:
        """Exactly these files, with every method shown."""
        checkpoint()
        ordered = sorted(paths)
        key = _content_key(snapshot, ordered)
        if (kept := self.memory.get(Index, key)) is not None:
            index = copy(kept)  # with all that it has worked out so far
            index.snapshot, index.shown = snapshot, np.ones(len(index), bool)
        elif saved := self.cache.load_arrays(INDEX_KIND, key):
            index = Index(snapshot, key, saved)
        else:
            index = self._build_index(snapshot, ordered, key)
        return self.memory.keep(index.key, index)

    def _build_index(self, snapshot: Snapshot, paths: list[str], key: str) -> Index:
        arrays = tables.assemble(
            snapshot, tables.sources_of(snapshot, paths), self.cache, self._latest_arrays()
        )
        arrays |= derive(arrays)
        index = Index(snapshot, key, arrays)
        if len(index.entries) < len(paths):
            index.key = _without_missing(snapshot, paths, list(index.file_numbers))
        if not self.replaying and not snapshot.unsaved:
            self.cache.save_arrays(INDEX_KIND, index.key, arrays)
        return index

    def _latest_arrays(self) -> Arrays | None:
        """The next index is spliced from these."""
        if (latest := self.memory.latest(Index)) is not None:
            return latest.arrays
        return self.cache.load_arrays(INDEX_KIND)

    def has_index(self) -> bool:
        return self.cache.has_arrays(INDEX_KIND)

    def last_index(self) -> Index | None:
        """Whichever was used last, without looking at the files. It has no snapshot to read from."""
        arrays = self.cache.load_arrays(INDEX_KIND)
        return Index(Snapshot(self.repo, {}, None), "", arrays) if arrays else None


def open_project(start: Path | str = ".", replaying: bool = False) -> Project:
    repo = open_repository(start)
    settings = read_settings(repo)
    return Project(repo, settings, Cache(repo.common_dir.resolve(), settings.cache_limit), replaying)


def report_skipped(index: Index) -> None:
    note_skipped(skipped_files(index))
    note_unread(unread_lines(index))


def _content_key(snapshot: Snapshot, paths: list[str]) -> str:
    blobs = map(snapshot.blobs.__getitem__, paths)
    return digest(*paths, *blobs, *sorted(snapshot.languages.items()), *layout_inputs(snapshot))


def _without_missing(snapshot: Snapshot, wanted: list[str], found: list[str]) -> str:
    """The key of what was really indexed, so that the rest is tried again once it has been fetched."""
    missing = sorted(set(wanted) - set(found))
    notice(f"skipped {plural(len(missing), 'file')} that this clone has not fetched, such as {missing[0]}")
    return _content_key(snapshot, found)


def _matches(path: str, pattern: str) -> bool:
    """A pattern names a file or a folder, at any depth unless it starts with a slash."""
    start = "" if pattern.startswith(("/", "./")) else "*/"
    core = pattern.replace("\\", "/").removeprefix("./").removeprefix("**/").strip("/")
    return any(fnmatchcase(f"/{path}", f"{start or '/'}{core}{end}") for end in ("", "/*"))
