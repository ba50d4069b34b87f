"""What `check` answers, as plain values."""

from dataclasses import dataclass
from enum import StrEnum

from ctxrepair.feedback import plural
from ctxrepair.impact.report import Report
from ctxrepair.index.places import Place


class ApiChangeKind(StrEnum):
    REMOVED = "removed"
    CHANGED = "changed"
    ADDED = "added"


@dataclass(frozen=True)
class ApiChange:
    """A public method or declaration that came, went or is declared differently."""

    kind: ApiChangeKind
    place: Place
    old: str = ""  # how it was declared, on one line
    new: str = ""


@dataclass(frozen=True)
class BranchSummary:
    """What a reviewer wants to know besides the warnings."""

    api: tuple[ApiChange, ...]
    untested: tuple[Place, ...]  # changed methods that no changed test reaches


@dataclass(frozen=True)
class CheckReport(Report):
    """The `targets` are what changed. The `results` are the warnings, the certain ones first."""

    warned: bool = False  # with `top`, the list has results whether or not any deserves a warning
    more_certain: int = 0  # that did not fit in `top`
    more_doubts: int = 0  # that passed the threshold, and are not among the results
    notices: tuple[str, ...] = ()  # what was not checked; only without any is an empty report an all-clear
    applied: tuple[int, ...] | None = None  # the ranks of the patches that were written
    summary: BranchSummary | None = None  # only when asked for

    @property
    def not_listed(self) -> str:
        """The two counts in words. It is empty if every warning is listed."""
        counts = []
        if self.more_certain:
            counts.append(plural(self.more_certain, "more broken place"))
        if self.more_doubts:
            counts.append(plural(self.more_doubts, "more doubt"))
        return " and ".join(counts)

    def to_json(self) -> dict[str, object]:
        shared = super().to_json()
        fields = {key: shared[key] for key in ("version", "targets", "results")}
        if self.more_certain or self.more_doubts:
            fields["not_listed"] = {"certain": self.more_certain, "doubts": self.more_doubts}
        if self.notices:
            fields["notices"] = list(self.notices)
        if self.applied is not None:
            fields["applied"] = list(self.applied)
        return fields
