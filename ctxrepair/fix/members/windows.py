"""What a model sees of a file: the bug, and a window of lines around it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile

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


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def expected_indent(bug: Bug) -> str:
    """Where the first new line starts."""
    if not bug.insert and (buggy := without_blanks(bug.text)):
        return indent_of(buggy[0])
    around = excerpt(bug, Window(1, 1))
    above, below = "".join(around.before), "".join(around.after)
    if not above.rstrip().endswith((":", "{")):
        return indent_of(above)
    return max(indent_of(below), indent_of(above), key=len) + (
        "" if len(indent_of(below)) > len(indent_of(above)) else _indent_step(bug)
    )


def as_replacement(bug: Bug, written: str) -> Lines:
    """A model's text as the bug's new lines, indented as the file is."""
    lines = without_blanks(line.rstrip() for line in written.replace("\r", "").split("\n"))
    base = expected_indent(bug)
    if lines and not indent_of(lines[0]) and len(lines) > 1 and all(map(indent_of, lines[1:])):
        # Either only the first line lost its indentation, or all of them lost the same.
        shift = len(base) if base and all(line.startswith(base) for line in lines[1:]) else 0
        lines = (" " * shift + lines[0], *lines[1:])
    widths = [len(indent_of(line)) for line in lines]
    step = _indent_step(bug)
    levels = sorted(set(widths))
    new = []
    for line, width in zip(lines, widths, strict=True):
        deeper = levels.index(width) - levels.index(widths[0])
        indent = base + step * deeper if deeper >= 0 else base[: max(len(base) + len(step) * deeper, 0)]
        new.append(indent + line.lstrip())
    return (*bug.text, *new) if bug.insert else tuple(new)


def _indent_step(bug: Bug) -> str:
    """What the file adds to its indentation after a line that opens a block."""
    lines = without_blanks(bug.lines)
    for above, below in pairwise(lines):
        outer, inner = indent_of(above), indent_of(below)
        if above.rstrip().endswith((":", "{")) and inner != outer and inner.startswith(outer):
            return inner[len(outer) :]
    return "    "


def _nearest(lines: Iterable[str], count: int) -> Lines:
    short = takewhile(lambda line: len(line) <= LONGEST_CONTEXT_LINE, lines)
    return tuple(islice(filter(str.strip, short), count))
