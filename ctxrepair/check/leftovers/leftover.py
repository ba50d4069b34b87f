"""What every generator gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ctxrepair.impact.reasons import Reason
from ctxrepair.impact.report import LineEdit

Features = dict[str, float]  # one that is absent counts as 0
LineEdits = tuple[LineEdit, ...]


class Spot(NamedTuple):
    path: str
    row: int | None = None  # None for the whole file


class Cause(NamedTuple):
    """The part of the change that asks for a leftover."""

    path: str
    row: int | None = None  # None for a whole file
    old_row: int | None = None  # of a line that was removed; `row` is then where it would be


@dataclass
class Leftover:
    spot: Spot
    cause: Cause
    clue: str  # the text that was sought; leftovers with the same one are right or wrong together
    reason: Reason  # as yet without its location
    features: Features
    edits: LineEdits = ()
    rows: list[int] = field(default_factory=list)  # all that it speaks of, if more than that of its spot
    score: float = 0

    @property
    def all_rows(self) -> list[int]:
        if self.rows or self.spot.row is None:
            return self.rows
        return [self.spot.row]


def replace_row(path: str, row: int, line: str) -> LineEdit:
    return LineEdit(path, row + 1, row + 1, (line,))


def delete_row(path: str, row: int) -> LineEdit:
    return LineEdit(path, row + 1, row + 1, ())
