"""Past commits as tasks. Each sees only its parent commit and that commit's ancestors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ctxrepair.index.changes import Edit, edits_between
from ctxrepair.index.history import source_changes
from ctxrepair.index.project import Project
from ctxrepair.repo import log
from ctxrepair.repo.log import Commit, FileChange
from ctxrepair.repo.snapshot import Snapshot

MOST_METHODS = 12  # a commit that modifies more is rarely one change
SEVERAL_METHODS = range(2, MOST_METHODS + 1)
COMMITS_PER_READ = 200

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
        return [edit for edit in self.edits if edit.modifies]


def purposeful(project: Project, commits: list[Commit], fixes_only: bool) -> list[Commit]:
    """Leaves out the commits whose subject speaks of tidying."""
    messages = log.messages(project.repo, [commit.id for commit in commits])
    return [
        commit
        for commit in commits
        if not _TIDYING.search(messages[commit.id].partition("\n")[0])
        and (not fixes_only or _FIX.search(messages[commit.id]))
    ]


def small_changes(project: Project, commits: list[Commit], sizes: range) -> Iterator[PastCommit]:
    """The commits that modify so many methods of production code."""
    for commit, files in with_shown_files(project, commits):
        if 0 < len(files) < sizes.stop and all(change.old_path == change.path for change in files):
            change = PastCommit(commit, edits_between(*changed_files(project, files)))
            if len(change.modified) in sizes:
                yield change


def with_shown_files(project: Project, commits: list[Commit]) -> Iterator[tuple[Commit, list[FileChange]]]:
    for start in range(0, len(commits), COMMITS_PER_READ):
        batch = commits[start : start + COMMITS_PER_READ]
        changes_of = source_changes(project, batch)
        for commit in batch:
            changes = changes_of.get(commit.id, [])
            yield (
                commit,
                [each for each in changes if project.shows(each.path) or project.shows(each.old_path)],
            )


def changed_files(project: Project, files: list[FileChange]) -> tuple[Snapshot, Snapshot]:
    """Snapshots of only the changed files, which saves listing two trees."""
    before = {change.old_path: change.old_blob for change in files if change.old_blob}
    after = {change.path: change.blob for change in files if change.blob}
    return Snapshot(project.repo, before, None), Snapshot(project.repo, after, None)
