"""Which lines differ between two versions of a file."""

from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher

from ctxrepair.repo.blobs import Hunk, hunks
from ctxrepair.syntax.alignment import common_ends

# Importing pygit2 would slow the hook by a fifth. Up to here difflib is quicker, though it is quadratic.
MOST_LINES_FOR_DIFFLIB = 2000


def line_hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    prefix, suffix = common_ends(old, new)
    old_middle = old[prefix : len(old) - suffix]
    new_middle = new[prefix : len(new) - suffix]
    if min(len(old_middle), len(new_middle)) > MOST_LINES_FOR_DIFFLIB:
        numbers: dict[Hashable, int] = {}
        return hunks(_numbered(old, numbers), _numbered(new, numbers))

    found = []
    for tag, start, stop, new_start, new_stop in SequenceMatcher(None, old_middle, new_middle).get_opcodes():
        if tag != "equal":
            old_range = git_range(prefix + start, stop - start)
            new_range = git_range(prefix + new_start, new_stop - new_start)
            found.append(Hunk(*old_range, *new_range))
    return found


def git_range(lines_before: int, count: int) -> tuple[int, int]:
    """A start and a count. Git names an empty range by the line before it."""
    if count == 0:
        return lines_before, 0
    return lines_before + 1, count


def old_slice(hunk: Hunk) -> slice:
    """Of the old lines, those that a hunk takes out."""
    return _slice(hunk.old_start, hunk.old_count)


def new_slice(hunk: Hunk) -> slice:
    """Of the new lines, those that a hunk puts in."""
    return _slice(hunk.new_start, hunk.new_count)


def _slice(start: int, count: int) -> slice:
    if count == 0:
        return slice(start, start)
    return slice(start - 1, start - 1 + count)


def _numbered(lines: Sequence[Hashable], numbers: dict[Hashable, int]) -> bytes:
    """A file for libgit2 to compare, in which equal lines are equal numbers."""
    return b"".join(b"%d\n" % numbers.setdefault(line, len(numbers)) for line in lines)
