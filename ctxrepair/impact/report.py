"""What `impact`, `uses` and `check` answer, as plain values."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.index.places import Place
from ctxrepair.index.texts import Lines, Texts
from ctxrepair.syntax.editing import LineEdit

__all__ = ["CallLink", "LineEdit", "Report", "Result"]

JSON_VERSION = 1


@dataclass(frozen=True)
class CallLink:
    caller: Place
    callee: Place
    line: int  # of the call, in the caller's file

    def to_json(self) -> dict[str, object]:
        return {"caller": self.caller.symbol, "callee": self.callee.symbol, "line": self.line}


@dataclass(frozen=True)
class Result:
    """A place that may need to change with a target: an entry of a ranking, a use, or a warning."""

    method: Place  # of any kind
    score: float
    target: Place  # the one that gave it this score
    reasons: tuple[str, ...]  # sentences, the strongest first
    call_path: tuple[CallLink, ...] = ()  # from the target; only when asked to explain
    commits: tuple[str, ...] = ()  # that changed both; only when asked to explain
    same_edit: tuple[str, str] | None = None  # a warning's lines before and after the target's edit
    reason_details: tuple[Reason, ...] = ()  # the value behind each of `reasons`
    anchor: Location | None = None  # a changed line that a warning belongs to; only when asked for
    certain: bool = False  # a warning: the code is plainly broken; a use: more than the name matches
    edits: tuple[LineEdit, ...] = ()  # all that it takes to mend a warning, where that is known
    patch: str | None = None  # those edits as a diff for `git apply`

    @property
    def cause(self) -> Reason | None:
        """The reason that says what kind of warning or use it is."""
        for reason in self.reason_details:
            if reason.kind is not ReasonKind.NOT_STAGED:
                return reason
        return None

    @property
    def line(self) -> int:
        """The very line to look at, which may lie deep in the place."""
        place = self.method
        location = self.cause and self.cause.location
        if location and location.path == place.path and place.line <= location.line <= place.end_line:
            return location.line
        return place.line

    def to_json(self) -> dict[str, object]:
        fields: dict[str, object] = {
            "score": round(self.score, 4),
            **self.method.to_json(),
            "reasons": list(self.reasons),
            "reason_details": [reason.to_json() for reason in self.reason_details],
            "target": self.target.symbol,
            "certain": self.certain,
        }
        if self.call_path:
            fields["call_path"] = [link.to_json() for link in self.call_path]
        if self.commits:
            fields["commits"] = list(self.commits)
        if self.same_edit:
            old, new = self.same_edit
            fields["same_edit"] = {"old": old, "new": new}
        if self.patch:
            fields["patch"] = self.patch
        return fields


@dataclass(frozen=True)
class Report:
    """Each list has the best first. Only `impact` fills the last three, and its `results` are methods."""

    targets: tuple[Place, ...] = ()
    results: tuple[Result, ...] = ()
    calibrated: bool = True  # the scores are probabilities, not cosines
    declarations: tuple[Result, ...] = ()
    tests: tuple[Result, ...] = ()
    files: tuple[Result, ...] = ()
    texts: Texts | None = field(default=None, repr=False, compare=False)  # of `check` and `uses`: the files

    def lines(self, path: str) -> Lines:
        """Of a file as it was read, which need not be how it is in the working tree."""
        if self.texts is None:
            return ()
        return self.texts.lines(path) or ()

    def code_at(self, result: Result) -> str:
        """The text of the very line that a result points at."""
        return "".join(self.lines(result.method.path)[result.line - 1 : result.line])

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "targets": [target.to_json() for target in self.targets],
            "results": _ranked(self.results),
            "declarations": _ranked(self.declarations),
            "tests": _ranked(self.tests),
            "files": _ranked(self.files),
        }


def _ranked(results: Sequence[Result]) -> list[dict[str, object]]:
    return [{"rank": rank, **result.to_json()} for rank, result in enumerate(results, 1)]
