"""Where in a change's diff a warning belongs. A pull request shows alerts only on changed lines."""

from ctxrepair.check.sides import Sides
from ctxrepair.impact.reasons import Location
from ctxrepair.index.changes import Edit
from ctxrepair.repo.blobs import hunks
from ctxrepair.syntax.outline import Method


def find_anchor(sides: Sides, cause: Edit, all_edits: list[Edit]) -> Location | None:
    """A line of the edit that caused a warning. A deleted file has none left, so any other edit stands in."""
    for edit in (cause, *all_edits):
        if location := _changed_line(sides, edit):
            return location
    return None


def _changed_line(sides: Sides, edit: Edit) -> Location | None:
    """The method's first new line; where lines were only deleted, the one before the first gap."""
    if edit.path not in sides.new.blobs:
        return None
    file_hunks = hunks(_old_content(sides, edit), sides.new.read(edit.path))
    for hunk in file_hunks:
        if edit.new and _overlaps(edit.new.method, hunk.new_start, hunk.new_count):
            return Location(edit.path, max(hunk.new_start, edit.new.method.line))
    for hunk in file_hunks:
        if edit.old and _overlaps(edit.old.method, hunk.old_start, hunk.old_count):
            return Location(edit.path, max(hunk.new_start, 1))
    return None


def _old_content(sides: Sides, edit: Edit) -> bytes:
    """What the diff compares the edit's file with: itself, the file that it was moved from, or nothing."""
    for path in (edit.path, edit.old_path):
        if path in sides.old.blobs:
            return sides.old.read(path)
    return b""


def _overlaps(method: Method, start: int, count: int) -> bool:
    return count > 0 and start <= method.end_line and method.line < start + count
