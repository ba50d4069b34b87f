"""The change that is judged. Every source of warnings asks this, so its files are read and diffed once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from ctxrepair.batches import batches
from ctxrepair.check.sides import own_edits
from ctxrepair.index.changes import Edit
from ctxrepair.index.project import Project
from ctxrepair.repo.blobs import Hunk, hunks
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.text import Unreadable, decode, split_lines

Lines = tuple[str, ...]

FILES_PER_READ = 200
# Importing pygit2 would slow the hook by a fifth. Up to here difflib is quicker, though it is quadratic.
MOST_LINES_FOR_DIFFLIB = 2000


@dataclass(frozen=True)
class ChangedFile:
    """A text file that differs. It has no lines on the side where it does not exist."""

    path: str
    old_lines: Lines
    new_lines: Lines

    @cached_property
    def hunks(self) -> list[Hunk]:
        return line_hunks(self.old_lines, self.new_lines)


class Texts:
    """The lines of a snapshot's files, each read at most once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._lines: dict[str, Lines | None] = {}

    def prepare(self, paths: Iterable[str]) -> None:
        """Reading files together is much quicker than one at a time."""
        unread = sorted((self.snapshot.blobs.keys() & paths) - self._lines.keys())
        for batch in batches(unread, FILES_PER_READ):
            contents = self.snapshot.read_many(batch)
            for path in batch:
                self._lines[path] = _text_lines(contents.get(path))

    def lines(self, path: str) -> Lines | None:
        """Empty if there is no such file. None if it is binary, too large or not fetched."""
        self.prepare([path])
        return self._lines.get(path, ())


class Change:
    def __init__(self, project: Project, old: Snapshot, new: Snapshot) -> None:
        self.project = project
        self.old = old
        self.new = new
        self.old_texts = Texts(old)
        self.new_texts = Texts(new)

    @cached_property
    def paths(self) -> list[str]:
        """Of every file that was added, removed or edited, whatever its role."""
        return self.old.changed_paths(self.new)

    @cached_property
    def files(self) -> dict[str, ChangedFile]:
        """Those of `paths` that are text. A file that moved is one removed and one added."""
        self.old_texts.prepare(self.paths)
        self.new_texts.prepare(self.paths)
        files = {}
        for path in self.paths:
            old_lines = self.old_texts.lines(path)
            new_lines = self.new_texts.lines(path)
            if old_lines is not None and new_lines is not None:
                files[path] = ChangedFile(path, old_lines, new_lines)
        return files

    @cached_property
    def method_edits(self) -> list[Edit] | None:
        """In the code that results may come from. None if too many files have some."""
        return own_edits(self.project, self.old, self.new)


def line_hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """Line ends do not count."""
    prefix, suffix = common_ends(old, new)
    old_middle = old[prefix : len(old) - suffix]
    new_middle = new[prefix : len(new) - suffix]
    if min(len(old_middle), len(new_middle)) > MOST_LINES_FOR_DIFFLIB:
        return hunks(_as_bytes(old), _as_bytes(new))

    found = []
    for tag, start, stop, new_start, new_stop in SequenceMatcher(None, old_middle, new_middle).get_opcodes():
        if tag != "equal":
            old_range = _git_range(prefix + start, stop - start)
            new_range = _git_range(prefix + new_start, new_stop - new_start)
            found.append(Hunk(*old_range, *new_range))
    return found


def _git_range(lines_before: int, count: int) -> tuple[int, int]:
    """Git names an empty range by the line before it."""
    if count == 0:
        return lines_before, 0
    return lines_before + 1, count


def _as_bytes(lines: Sequence[str]) -> bytes:
    return ("\n".join(lines) + "\n").encode(errors="replace")


def _text_lines(content: bytes | None) -> Lines | None:
    if content is None:
        return None
    try:
        return split_lines(decode(content).text)
    except Unreadable:
        return None
