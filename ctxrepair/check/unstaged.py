"""Warnings that the user has dealt with in the working tree, and forgotten only to stage."""

import re
from dataclasses import replace

from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.impact.wording import sentence
from ctxrepair.index.places import PlaceKind
from ctxrepair.index.texts import ChangedFile, Texts, changed_files
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.editing import LineEdit
from ctxrepair.syntax.hunks import new_slice, old_slice

# These are mended by adding their first name, which may go anywhere in the file.
_LACKS_A_NAME = (ReasonKind.NOT_IMPORTED, ReasonKind.NOT_IMPLEMENTED, ReasonKind.MISSING_MEMBER)


def mark_unstaged(warnings: list[Result], staged: Texts, working: Snapshot) -> list[Result]:
    paths = {warning.method.path for warning in warnings}
    paths &= set(staged.snapshot.changed_paths(working))
    files = changed_files(staged, Texts(working), sorted(paths))

    not_staged = Reason(ReasonKind.NOT_STAGED)
    marked = []
    for warning in warnings:
        file = files.get(warning.method.path)
        if file and _is_edited(warning, file):
            reasons = (sentence(not_staged), *warning.reasons)
            warning = replace(warning, reasons=reasons, reason_details=(not_staged, *warning.reason_details))
        marked.append(warning)
    return marked


def touches(file: ChangedFile, edit: LineEdit) -> bool:
    """Whether the file has changed in the edit's lines, or for an insertion, beside its place."""
    start, stop = edit.line - 1, edit.end_line
    for hunk in file.hunks:
        removed = old_slice(hunk)
        if start >= stop and removed.start <= start <= removed.stop:
            return True
        if removed.start < stop and start < removed.stop:
            return True
    return False


def moved(file: ChangedFile, edit: LineEdit) -> LineEdit:
    """An edit of lines that the file's changes have not touched, where those lines are now."""
    shift = 0
    for hunk in file.hunks:
        if old_slice(hunk).stop < edit.line:
            shift += hunk.new_count - hunk.old_count
    return edit._replace(line=edit.line + shift, end_line=edit.end_line + shift)


def adds_missing_name(warning: Result, file: ChangedFile) -> bool:
    cause = warning.cause
    if not cause or cause.kind not in _LACKS_A_NAME or not cause.names:
        return False
    name = re.findall(r"\w+", cause.names[0].partition("(")[0])[-1:]
    for hunk in file.hunks:
        removed = re.findall(r"\w+", "\n".join(file.old_lines[old_slice(hunk)]))
        added = re.findall(r"\w+", "\n".join(file.new_lines[new_slice(hunk)]))
        if name and added.count(name[0]) > removed.count(name[0]):
            return True
    return False


def _is_edited(warning: Result, file: ChangedFile) -> bool:
    place = warning.method
    if place.kind is PlaceKind.FILE or adds_missing_name(warning, file):
        return True
    whole_place = LineEdit(place.path, place.line, place.end_line, ())
    return any(touches(file, edit) for edit in (whole_place, *warning.edits) if edit.path == file.path)
