"""Replacing whole lines of a file's text, so that nothing outside them changes, not even a line end."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ctxrepair.repo.attributes import Conversion, conversions
from ctxrepair.repo.git import Repository
from ctxrepair.syntax.hunks import line_hunks, new_slice, old_slice
from ctxrepair.text import Source, decode


class LineEdit(NamedTuple):
    """New text for whole lines of a file. An insertion before `line` has `end_line < line`."""

    path: str
    line: int
    end_line: int
    lines: tuple[str, ...]  # without their line ends


def edits_to_get(path: str, first_line: int, old: Sequence[str], new: Sequence[str]) -> list[LineEdit]:
    """The small edits that turn some lines of a file, which start at `first_line`, into new ones."""
    edits = []
    for hunk in line_hunks(old, new):
        removed = old_slice(hunk)
        added = tuple(new[new_slice(hunk)])
        edits.append(LineEdit(path, first_line + removed.start, first_line + removed.stop - 1, added))
    return edits


def decode_working_file(repo: Repository, path: str, content: bytes) -> Source:
    """On disk a file may have another encoding than in Git."""
    return decode(content, conversions(repo, [path]).get(path, Conversion()).encoding)


def written_lines(text: str) -> list[str]:
    """With their line ends."""
    return re.findall(r".*\n|.+", text)


def edited_text(written: Sequence[str], edits: Iterable[LineEdit]) -> str:
    """The whole file after edits that do not overlap. Insertions at one place keep their order."""
    pieces: list[str] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.line, edit.end_line)):
        pieces += written[position : edit.line - 1]
        pieces.append(new_text(written, edit))
        position = max(edit.end_line, edit.line - 1)
    pieces += written[position:]
    return "".join(pieces)


def new_text(written: Sequence[str], edit: LineEdit) -> str:
    """The edit's lines with line ends. A line that stays keeps its own; new ones take a neighbour's."""
    usual_ending = _usual_ending(written, edit.line)
    if written and not _ending(written[-1]) and edit.line > len(written):
        return "".join(usual_ending + line for line in edit.lines)  # the file still ends without one

    replaced = written[edit.line - 1 : edit.end_line]
    ending_of = {line.removesuffix(_ending(line)): _ending(line) for line in replaced}
    lines = [line + (ending_of.get(line) or usual_ending) for line in edit.lines]
    if lines and replaced and not _ending(replaced[-1]):
        lines[-1] = edit.lines[-1]
    return "".join(lines)


def _usual_ending(written: Sequence[str], line: int) -> str:
    """That of the line, or else of the nearest one above it."""
    for neighbour in reversed(written[max(line - 3, 0) : line]):
        if ending := _ending(neighbour):
            return ending
    return "\n"


def _ending(line: str) -> str:
    for ending in ("\r\n", "\n"):
        if line.endswith(ending):
            return ending
    return ""
