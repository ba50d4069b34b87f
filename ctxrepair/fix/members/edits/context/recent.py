"""The latest changes to the bug's file and project. A fix often undoes one, or finishes it."""

from typing import NamedTuple

from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.index.history import source_changes
from ctxrepair.index.project import Project
from ctxrepair.repo.blobs import hunks, read_blobs
from ctxrepair.repo.log import FileChange, list_commits
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.languages import language_named, language_of
from ctxrepair.text import Unreadable, decode, split_lines

COMMITS_SEARCHED = 800
SAME_FILE_CHANGES = 8
LATEST_COMMITS = 12  # whose changes to other files count too
OTHER_FILE_CHANGES = 16
MOST_LINES = 500  # of the changes to the bug's file, and again of those to others
LONGEST_HUNK = 40  # lines on either side; the rest is cut off


class RecentHunk(NamedTuple):
    old: Lines
    new: Lines
    age: int  # in commits; 0 for what is not committed yet
    same_file: bool
    above: str  # the unchanged lines on either side
    below: str


class _ChangedLines(NamedTuple):
    old: Lines
    new: Lines
    above: str
    below: str


class _DatedChange(NamedTuple):
    age: int
    change: FileChange


class RecentHistory:
    """Keeps the diffs that it has made, since the lines of one search all ask for the same ones."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._diffs: dict[FileChange, list[_ChangedLines]] = {}

    def changes(self, snapshot: Snapshot, bug: Bug) -> list[RecentHunk]:
        """Those of the bug's file and then those of others, each newest first."""
        searched = min(COMMITS_SEARCHED, self.project.settings.history)
        if not snapshot.commit or not searched:
            return []
        commits = list_commits(self.project.repo, snapshot.commit, searched)
        changes_of = source_changes(self.project, commits)
        log = [changes_of.get(commit.id, []) for commit in commits]
        to_file = _changes_to_file(log, bug.path)
        to_others = self._changes_to_other_files(log, snapshot, bug)

        # All the blobs are read at once, which saves starting Git again.
        unseen = {change for _, change in to_file + to_others if change not in self._diffs}
        wanted = {dated.change.blob for dated in to_file[:1]}
        for change in unseen:
            wanted.update(filter(None, (change.old_blob, change.blob)))
        contents = read_blobs(self.project.repo, wanted)
        lines = {blob: _decoded_lines(content) for blob, content in contents.items()}
        for change in unseen:
            self._diffs[change] = _diff(lines.get(change.old_blob, ()), lines.get(change.blob, ()))

        in_file = []
        if to_file:
            last_committed = lines.get(to_file[0].change.blob, ())
            for old, new, above, below in _diff(last_committed, bug.lines):
                in_file.append(RecentHunk(old, new, age=0, same_file=True, above=above, below=below))
        in_file += self._hunks(to_file, same_file=True)
        elsewhere = self._hunks(to_others, same_file=False)
        return _within_budget(in_file, bug) + _within_budget(elsewhere, bug)

    def _hunks(self, changes: list[_DatedChange], same_file: bool) -> list[RecentHunk]:
        recent = []
        for age, change in changes:
            for old, new, above, below in self._diffs[change]:
                recent.append(RecentHunk(old, new, age, same_file, above, below))
        return recent

    def _changes_to_other_files(
        self, log: list[list[FileChange]], snapshot: Snapshot, bug: Bug
    ) -> list[_DatedChange]:
        language = language_named(bug.language)
        dated = []
        for age, changes in enumerate(log[:LATEST_COMMITS], 1):
            for change in changes:
                is_other_source = change.path != bug.path and language_of(change.path) is language
                if is_other_source and change.blob and self.project.role(snapshot, change.path) != "excluded":
                    dated.append(_DatedChange(age, change))
        return dated[:OTHER_FILE_CHANGES]


def _changes_to_file(log: list[list[FileChange]], path: str) -> list[_DatedChange]:
    """Renames are followed."""
    dated = []
    for age, changes in enumerate(log, 1):
        for change in changes:
            if change.path == path and change.blob:
                dated.append(_DatedChange(age, change))
                path = change.old_path
                break
    return dated[:SAME_FILE_CHANGES]


def _decoded_lines(content: bytes | None) -> Lines:
    try:
        return split_lines(decode(content or b"").text)
    except Unreadable:
        return ()


def _diff(old: Lines, new: Lines) -> list[_ChangedLines]:
    """A file that is new, or cannot be read, has no changed lines."""
    if not old or not new or old == new:
        return []
    changed = []
    for hunk in hunks(_encoded(old), _encoded(new)):
        old_side = _hunk_side(old, hunk.old_start, hunk.old_count)
        new_side = _hunk_side(new, hunk.new_start, hunk.new_count)
        first_row = hunk.new_start - 1 if hunk.new_count else hunk.new_start
        above = _nearest_code(new, range(first_row - 1, -1, -1))
        below = _nearest_code(new, range(first_row + hunk.new_count, len(new)))
        changed.append(_ChangedLines(old_side, new_side, above, below))
    return changed


def _nearest_code(lines: Lines, rows: range) -> str:
    return next((lines[row] for row in rows if lines[row].strip()), "")


def _encoded(lines: Lines) -> bytes:
    return ("\n".join(lines) + "\n").encode(errors="replace")


def _hunk_side(lines: Lines, first_line: int, count: int) -> Lines:
    start = first_line - 1
    return lines[start : start + min(count, LONGEST_HUNK)]


def _within_budget(recent: list[RecentHunk], bug: Bug) -> list[RecentHunk]:
    """The first hunks up to `MOST_LINES`, and any later one that wrote the faulty line."""
    kept = []
    room = MOST_LINES
    for hunk in recent:
        room -= len(hunk.old) + len(hunk.new)
        if room > 0 or (hunk.same_file and bug.text[0] in hunk.new):
            kept.append(hunk)
    return kept
