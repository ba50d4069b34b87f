"""What every generator gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ctxrepair.impact.reasons import Reason
from ctxrepair.impact.report import LineEdit

Features = dict[str, float]  # one that is absent counts as 0


class Spot(NamedTuple):
    path: str
    row: int | None = None  # None for the whole file


@dataclass
class Leftover:
    spot: Spot
    cause: Spot  # the part of the change that asks for it
    clue: str  # leftovers that follow from one clue are right or wrong together
    reason: Reason  # as yet without its location
    features: Features
    edits: tuple[LineEdit, ...] = ()
    rows: list[int] = field(default_factory=list)  # all that it speaks of, if more than that of its spot
    score: float = 0

    @property
    def all_rows(self) -> list[int]:
        if self.rows or self.spot.row is None:
            return self.rows
        return [self.spot.row]
