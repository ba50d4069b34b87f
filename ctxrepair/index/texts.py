"""The lines of any text file of a snapshot, and how they differ from another snapshot's."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ctxrepair.batches import batches
from ctxrepair.repo.blobs import MOST_RECENT, Hunk, read_blobs
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.hunks import line_hunks
from ctxrepair.text import Unreadable, decode, split_lines

Lines = tuple[str, ...]

FILES_PER_READ = 200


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
        if path not in self._lines:
            self.prepare([path])
        return self._lines.get(path, ())

    def text(self, path: str) -> str:
        """With LF between its lines. Empty if it has none that can be read."""
        return "\n".join(self.lines(path) or ())


def changed_files(old_texts: Texts, new_texts: Texts, paths: list[str]) -> dict[str, ChangedFile]:
    """Those of the paths that are text. A file that moved is one removed and one added."""
    if len(paths) <= MOST_RECENT // 2:  # Git is then asked once, and both sides find their files at hand
        old, new = old_texts.snapshot, new_texts.snapshot
        blobs = {side.blobs[path] for side in (old, new) for path in paths if path in side.blobs}
        read_blobs(old.repo, blobs - old.unstored.keys() - new.unstored.keys())
    old_texts.prepare(paths)
    new_texts.prepare(paths)
    files = {}
    for path in paths:
        old_lines = old_texts.lines(path)
        new_lines = new_texts.lines(path)
        if old_lines is not None and new_lines is not None:
            files[path] = ChangedFile(path, old_lines, new_lines)
    return files


def _text_lines(content: bytes | None) -> Lines | None:
    if content is None:
        return None
    try:
        return split_lines(decode(content).text)
    except Unreadable:
        return None
