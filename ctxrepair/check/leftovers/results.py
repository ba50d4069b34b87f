"""A leftover as a result: its place, the changed place that asks for it, and its reason."""

from dataclasses import replace

from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.leftover import Leftover, Spot
from ctxrepair.check.leftovers.merging import NEIGHBOURS
from ctxrepair.impact.reasons import Location
from ctxrepair.impact.report import Result
from ctxrepair.impact.wording import sentences
from ctxrepair.index.places import Place, PlaceKind, lines_of, whole_file


def to_result(leftover: Leftover, change: Change) -> Result:
    reason = leftover.reason
    path, row = leftover.spot
    place = _place_around(leftover.spot, change)
    if row is not None:
        reason = replace(reason, location=Location(path, row + 1))
        near = [other for other in leftover.all_rows if abs(other - row) <= NEIGHBOURS]
        # It keeps the symbol of the method around it, which outlives a line's number.
        place = replace(place, line=min(near) + 1, end_line=max(near) + 1, kind=PlaceKind.LINE)
    target = _place_around(leftover.cause, change)
    reasons = (reason,)
    return Result(
        place, leftover.score, target, sentences(reasons), reason_details=reasons, edits=leftover.edits
    )


def _place_around(spot: Spot, change: Change) -> Place:
    """The method or declaration where there is one."""
    if spot.row is None:
        return whole_file(spot.path)
    last_line = len(change.new_texts.lines(spot.path) or ()) if spot.path in change.paths else spot.row + 1
    line = max(min(spot.row + 1, last_line), 1)  # lines may have been removed from the file's end
    if change.project.shows_in(change.new, spot.path):
        return change.new_index.place_at(spot.path, line)
    return lines_of(spot.path, line, line)
