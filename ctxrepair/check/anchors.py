"""Where in a change's diff each warning belongs. A pull request shows alerts only on changed lines."""

from dataclasses import dataclass

from ctxrepair.check.sides import Sides, own_edits
from ctxrepair.impact.report import Report
from ctxrepair.index.changes import Edit
from ctxrepair.index.index import MethodInfo
from ctxrepair.index.project import Project
from ctxrepair.repo.blobs import hunks
from ctxrepair.syntax.outline import Method


@dataclass(frozen=True)
class Anchor:
    path: str
    line: int
    end_line: int


def changed_places(project: Project, sides: Sides, report: Report) -> list[Anchor]:
    """For each warning, a line of the edit that caused it."""
    edits = own_edits(project, sides.old, sides.new) or []
    places = []
    for result in report.results:
        # A deleted file has no line left, so any other edit stands in, and at last the method itself.
        own_first = sorted(edits, key=lambda edit: not _is_edit_of(edit, result.target))
        found = (_changed_line(sides, edit) for edit in own_first)
        places.append(next(filter(None, found), place_of(result.method)))
    return places


def place_of(method: MethodInfo) -> Anchor:
    return Anchor(method.path, method.line, method.end_line)


def _is_edit_of(edit: Edit, target: MethodInfo) -> bool:
    version = edit.new or edit.old
    assert version
    return (edit.path, version.method.line, version.method.name) == (target.path, target.line, target.name)


def _changed_line(sides: Sides, edit: Edit) -> Anchor | None:
    """The method's first new line; where lines were only deleted, the one before the gap."""
    if edit.path not in sides.new.blobs:
        return None
    old_path = edit.path if edit.path in sides.old.blobs else edit.old_path  # its file may have moved
    before = sides.old.read(old_path) if old_path in sides.old.blobs else b""
    gaps = []
    for hunk in hunks(before, sides.new.read(edit.path)):
        if edit.new and _overlaps(edit.new.method, hunk.new_start, hunk.new_count):
            line = max(hunk.new_start, edit.new.method.line)
            return Anchor(edit.path, line, line)
        if edit.old and _overlaps(edit.old.method, hunk.old_start, hunk.old_count):
            line = max(hunk.new_start, 1)
            gaps.append(Anchor(edit.path, line, line))
    return gaps[0] if gaps else None


def _overlaps(method: Method, start: int, count: int) -> bool:
    return count > 0 and start <= method.end_line and method.line < start + count
