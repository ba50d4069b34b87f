"""What a model sees of a file: the bug, and a window of lines around it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.models.spec import Window

LONGEST_CONTEXT_LINE = 2000  # characters; a longer line is data, and would crowd out everything else


@dataclass(frozen=True)
class Excerpt:
    """No line is blank. For an insertion `buggy` is empty, and the given lines end `before`."""

    before: Lines
    buggy: Lines
    after: Lines

    def without_farthest_line(self) -> Excerpt:
        if len(self.before) > len(self.after):
            return replace(self, before=self.before[1:])
        return replace(self, after=self.after[:-1])


def excerpt(bug: Bug, window: Window) -> Excerpt:
    start = bug.end_line if bug.insert else bug.line - 1
    before = _nearest(reversed(bug.lines[:start]), window.before)[::-1]
    after = _nearest(bug.lines[bug.end_line :], window.after)
    return Excerpt(before, without_blanks(bug.lines[start : bug.end_line]), after)


def trimmed(whole: Excerpt, fits: Callable[[Excerpt], bool]) -> Excerpt | None:
    """As much context as fits. The bug is never cut: if it alone is too long, there is no excerpt."""
    if not fits(replace(whole, before=(), after=())):
        return None
    while not fits(whole):
        whole = whole.without_farthest_line()
    return whole


def without_blanks(lines: Iterable[str]) -> Lines:
    return tuple(line for line in lines if line.strip())


def _nearest(lines: Iterable[str], count: int) -> Lines:
    """The first lines that are not blank, up to one that is too long."""
    nearest: list[str] = []
    for line in lines:
        if len(nearest) == count or len(line) > LONGEST_CONTEXT_LINE:
            break
        if line.strip():
            nearest.append(line)
    return tuple(nearest)
