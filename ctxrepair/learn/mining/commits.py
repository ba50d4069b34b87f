"""Past commits, read as edits to methods."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxrepair.batches import batches
from ctxrepair.index.changes import Edit, edits_between
from ctxrepair.index.history import source_changes
from ctxrepair.index.project import Project
from ctxrepair.repo import log
from ctxrepair.repo.log import Commit, FileChange
from ctxrepair.repo.snapshot import Snapshot

MOST_METHODS = 12  # a commit that modifies more is rarely one change
SEVERAL_METHODS = range(2, MOST_METHODS + 1)
COMMITS_PER_READ = 200  # most callers stop early, so history is read a piece at a time

_FIX = re.compile(
    r"\b(fix|bug|issue|error|fail|crash|wrong|incorrect|npe|leak|broke|regress)|[A-Z]-\d|#\d", re.I
)
# Such a commit's methods change together only because someone was passing through.
_TIDYING = re.compile(
    r"\b(clean|tidy|style|checkstyle|format|lint|pep ?8|flake|typo|spelling|warning|javadoc|docstring|sonar"
    r"|findbugs|spotbugs|pmd|unused|final|redundant|unnecessary|simplif|renam|refactor|deprecat|annotation"
    r"|generics|diamond|typing|type hints|mypy|revert|moderniz|cosmetic|polish|lambda|inline|f-string)",
    re.I,
)


@dataclass(frozen=True)
class PastCommit:
    commit: Commit
    edits: list[Edit]

    @property
    def modified(self) -> list[Edit]:
        """The edits that neither add a method nor delete one."""
        return [edit for edit in self.edits if edit.modifies]


def without_tidying(project: Project, commits: list[Commit], fixes_only: bool) -> list[Commit]:
    """Leaves out the commits whose subject speaks of tidying, and if asked those that name no bug."""
    messages = log.messages(project.repo, [commit.id for commit in commits])
    kept = []
    for commit in commits:
        message = messages[commit.id]
        subject = message.partition("\n")[0]
        if _TIDYING.search(subject):
            continue
        if fixes_only and not _FIX.search(message):
            continue
        kept.append(commit)
    return kept


def small_changes(project: Project, commits: list[Commit], sizes: range) -> Iterator[PastCommit]:
    """The commits that modify so many methods of production code, and rename no file."""
    for commit, files in with_shown_files(project, commits):
        if not files or len(files) >= sizes.stop:
            continue
        if any(file.old_path != file.path for file in files):
            continue
        before, after = changed_files(project, files)
        change = PastCommit(commit, edits_between(before, after))
        if len(change.modified) in sizes:
            yield change


def with_shown_files(project: Project, commits: list[Commit]) -> Iterator[tuple[Commit, list[FileChange]]]:
    """Each commit, with its changes to the files that results may come from."""
    for batch in batches(commits, COMMITS_PER_READ):
        files_by_commit = source_changes(project, batch)
        for commit in batch:
            shown = []
            for file in files_by_commit.get(commit.id, []):
                if project.shows(file.path) or project.shows(file.old_path):
                    shown.append(file)
            yield commit, shown


def changed_files(project: Project, files: list[FileChange]) -> tuple[Snapshot, Snapshot]:
    """Snapshots of only the changed files, before and after, which saves listing two trees."""
    before = {}
    after = {}
    for file in files:
        if file.old_blob:
            before[file.old_path] = file.old_blob
        if file.blob:
            after[file.path] = file.blob
    return Snapshot(project.repo, before, None), Snapshot(project.repo, after, None)
