"""The latest changes to the bug's file and project. A fix often undoes one, or finishes it."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ctxrepair.fix.members.member import Bug, Lines, split_lines
from ctxrepair.repo.blobs import hunks, read_blobs
from ctxrepair.repo.git import Repository
from ctxrepair.repo.log import FileChange, file_changes, list_commits
from ctxrepair.syntax.languages import language_of
from ctxrepair.text import Unreadable, decode

COMMITS_SEARCHED = 800
OWN_VERSIONS = 8
LATEST_COMMITS = 12  # whose changes to other files count too
OTHER_FILES = 16
MOST_LINES = 500  # of the changes to the bug's file, and again of those to others
LONGEST_HUNK = 40

Rewrite = tuple[Lines, Lines]


class RecentHunk(NamedTuple):
    old: Lines
    new: Lines
    age: int  # in commits; 0 for what is not committed yet
    same_file: bool


class RecentHistory:
    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._changed: dict[str, list[FileChange]] = {}
        self._rewrites: dict[tuple[str, str], list[Rewrite]] = {}

    def changes(self, tip: str | None, bug: Bug) -> list[RecentHunk]:
        """Newest first, from `tip` and its ancestors."""
        commits = list_commits(self.repo, tip, COMMITS_SEARCHED) if tip else []
        self._changed |= file_changes(self.repo, [each for each in commits if each.id not in self._changed])
        log = [self._changed.get(commit.id, []) for commit in commits]
        own = list(islice(_versions(log, bug.path), OWN_VERSIONS))
        others = [
            (age, change)
            for age, changes in enumerate(log[:LATEST_COMMITS], 1)
            for change in changes
            if change.path != bug.path and change.blob and language_of(change.path) is language_of(bug.path)
        ][:OTHER_FILES]

        unseen = {change[2:] for _, change in own + others} - self._rewrites.keys()
        latest = [change.blob for _, change in own[:1]]
        contents = read_blobs(self.repo, {blob for pair in unseen for blob in pair if blob} | {*latest})
        lines = {blob: _lines(content) for blob, content in contents.items()}
        for old, new in unseen:
            self._rewrites[old, new] = _rewrites(lines.get(old, ()), lines.get(new, ()))

        dated = [(0, _rewrites(lines.get(blob, ()), bug.lines)) for blob in latest]
        dated += [(age, self._rewrites[change[2:]]) for age, change in own]
        elsewhere = [(age, self._rewrites[change[2:]]) for age, change in others]
        return [*_within_budget(dated, bug, True), *_within_budget(elsewhere, bug, False)]


def _versions(log: list[list[FileChange]], path: str) -> Iterator[tuple[int, FileChange]]:
    for age, changes in enumerate(log, 1):
        for change in changes:
            if change.path == path and change.blob:
                yield age, change
                path = change.old_path
                break


def _lines(content: bytes | None) -> Lines:
    try:
        return split_lines(decode(content or b"").text)
    except Unreadable:
        return ()


def _rewrites(old: Lines, new: Lines) -> list[Rewrite]:
    if not old or not new or old == new:
        return []
    before, after = (("\n".join(lines) + "\n").encode(errors="replace") for lines in (old, new))
    return [
        (
            old[hunk.old_start - 1 : hunk.old_start - 1 + min(hunk.old_count, LONGEST_HUNK)],
            new[hunk.new_start - 1 : hunk.new_start - 1 + min(hunk.new_count, LONGEST_HUNK)],
        )
        for hunk in hunks(before, after)
    ]


def _within_budget(dated: list[tuple[int, list[Rewrite]]], bug: Bug, same_file: bool) -> Iterator[RecentHunk]:
    """The change that wrote the faulty line is always worth its size."""
    room = MOST_LINES
    for age, rewrites in dated:
        for old, new in rewrites:
            room -= len(old) + len(new)
            if room > 0 or (same_file and bug.text[0] in new):
                yield RecentHunk(old, new, age, same_file)
