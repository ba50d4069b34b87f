"""Where a file's next import belongs, and the edit that copies one from another file."""

import posixpath
import re
from typing import NamedTuple

from ctxrepair.check.leftovers.reading.lines import indentation, is_import
from ctxrepair.index.texts import Lines
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.editing import LineEdit
from ctxrepair.syntax.language import Import
from ctxrepair.syntax.outline import Outline

LINES_OF_A_SCREEN = 25


class Example(NamedTuple):
    """Another file's import of a name."""

    path: str
    outline: Outline
    item: Import

    @property
    def line(self) -> int:
        return self.outline.parsed.line_at(self.item.span[0])


def can_be_copied(example: Example, text: str, to_path: str) -> bool:
    """Whether its line takes only this name, and means the same from another file."""
    outline, item = example.outline, example.item
    is_alone = sum(other.span == item.span for other in outline.imported) == 1
    is_relative = re.search(r"from \.|['\"]\.|\b(self|super)::", text)
    is_beside = posixpath.dirname(example.path) == posixpath.dirname(to_path)
    return (
        is_alone and outline.parsed.line_at(item.span[1]) == example.line and (is_beside or not is_relative)
    )


def insertion_of(text: str, path: str, outline: Outline, lines: Lines, before_offset: int) -> list[LineEdit]:
    """Beside the import that starts most like it, in alphabetical order. None if there is no import."""
    neighbours = []
    for other in outline.imported:
        first, last = map(outline.parsed.line_at, other.span)
        has_same_indentation = indentation(lines[first - 1]) == indentation(text)
        if other.binds and not other.implied and has_same_indentation and other.span[1] < before_offset:
            neighbours.append((common_ends(lines[first - 1], text)[0], first, last))
    if not neighbours:
        return []

    likest = [(first, last) for likeness, first, last in neighbours if likeness == max(neighbours)[0]]
    following = [first for first, _ in likest if lines[first - 1] > text and _may_precede(lines, first)]
    line = following[0] if following else likest[-1][1] + 1
    return [LineEdit(path, line, line - 1, (text,))]


def _may_precede(lines: Lines, line: int) -> bool:
    """Nothing may come before Python's `__future__`, or between an import and its attribute or comment."""
    above = lines[line - 2].strip() if line > 1 else ""
    return "__future__" not in lines[line - 1] and not above.startswith(("#[", "//", "@"))


def end_of_imports(lines: Lines, before_line: int) -> int | None:
    """The last line of a file's first run of imports."""
    last = None
    for number, line in enumerate(lines[:before_line], 1):
        if last and number > last + LINES_OF_A_SCREEN:
            break
        if is_import(line):
            last = number
    return last
