"""Making an omission on purpose: a commit with one of its methods put back as it was."""

from dataclasses import replace
from typing import NamedTuple

from ctxrepair.check.change import Change
from ctxrepair.index.places import Place, PlaceKind
from ctxrepair.learn.evaluate.change_sets import MethodName
from ctxrepair.repo.blobs import blob_id
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.outline import Method


class HiddenMethod(NamedTuple):
    snapshot: Snapshot  # the commit's, but for the method
    path: str
    spans: list[range]  # the lines of its overloads, in that snapshot
    alone: bool  # the change now leaves its file untouched

    def is_named_by(self, place: Place) -> bool:
        """A warning of the method or of some of its lines names it, and one of its whole file does not."""
        if place.path != self.path or place.kind is PlaceKind.FILE:
            return False
        return any(place.line in span for span in self.spans)


def hide(change: Change, name: MethodName) -> HiddenMethod | None:
    """Overloads go back together, and a new one stays. None if no such method is modified in place."""
    versions: list[tuple[Method, Method]] = []
    for edit in change.method_edits or []:
        if (
            edit.old
            and edit.new
            and edit.old_path == edit.path == name.path
            and edit.old.method.name == name.name
        ):
            versions.append((edit.old.method, edit.new.method))
    if not versions or name.path not in change.files:
        return None

    file = change.files[name.path]
    lines: list[str] = []
    spans = []
    copied = 0  # lines of the new file
    for old, new in sorted(versions, key=lambda pair: pair[1].line):
        if new.line <= copied:  # it lies within a namesake, and went back with that
            continue
        lines += file.new_lines[copied : new.line - 1]
        first_line = len(lines) + 1
        lines += file.old_lines[old.line - 1 : old.end_line]
        spans.append(range(first_line, len(lines) + 1))
        copied = new.end_line
    lines += file.new_lines[copied:]

    alone = tuple(lines) == file.old_lines
    content = ("\n".join(lines) + "\n").encode(errors="replace")
    if alone:
        content = change.old.read(name.path)
    blob = blob_id(change.project.repo, content)
    new_side = change.new
    snapshot = replace(new_side, blobs=new_side.blobs | {name.path: blob}, unstored={blob: content})
    return HiddenMethod(snapshot, name.path, spans, alone)
