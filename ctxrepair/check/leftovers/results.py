"""A leftover as a result: its place, the changed place that asks for it, and its reason."""

from dataclasses import replace

from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.leftover import Cause, Leftover
from ctxrepair.check.leftovers.merging import NEIGHBOURS
from ctxrepair.impact.reasons import Location
from ctxrepair.impact.report import Result
from ctxrepair.impact.wording import sentences
from ctxrepair.index.places import Place, PlaceKind, lines_of, whole_file

MOST_REASONS = 3


def to_result(leftover: Leftover, change: Change) -> Result:
    path, row = leftover.spot
    place = whole_file(path)
    reasons = [leftover.reason]
    if row is not None:
        near = [other for other in leftover.all_rows if abs(other - row) <= NEIGHBOURS]
        # It keeps the symbol of the method around it, which outlives a line's number.
        place = _place_at(path, row, change)
        place = replace(place, line=min(near) + 1, end_line=max(near) + 1, kind=PlaceKind.LINE)
        reasons = []
        for other in [row, *sorted(set(leftover.all_rows) - set(near))][:MOST_REASONS]:
            reasons.append(replace(leftover.reason, location=Location(path, other + 1)))
    target = _target(leftover.cause, change)
    return Result(
        place, leftover.score, target, sentences(reasons), reason_details=tuple(reasons), edits=leftover.edits
    )


def _target(cause: Cause, change: Change) -> Place:
    """As it is after the change, or if it is gone as it was before."""
    if cause.row is None:
        return whole_file(cause.path)
    last_row = len(change.files[cause.path].new_lines) - 1  # lines may have been removed from the end
    place = _place_at(cause.path, min(cause.row, last_row), change)
    if cause.old_row is None or cause.path not in change.old.blobs:
        return place
    if not change.project.shows_in(change.old, cause.path):
        return place
    old_place = change.old_index.place_at(cause.path, cause.old_row + 1)
    if old_place.kind is PlaceKind.LINE or old_place.symbol == place.symbol:
        return place
    return old_place


def _place_at(path: str, row: int, change: Change) -> Place:
    """The method or declaration, where production code has one."""
    if change.project.shows_in(change.new, path):
        return change.new_index.place_at(path, row + 1)
    return lines_of(path, row + 1, row + 1)
