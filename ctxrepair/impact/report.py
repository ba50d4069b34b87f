"""What `impact` and `check` answer, as plain values."""

from dataclasses import dataclass

from ctxrepair.impact.reasons import Location, Reason
from ctxrepair.index.index import MethodInfo

JSON_VERSION = 1


@dataclass(frozen=True)
class CallLink:
    caller: MethodInfo
    callee: MethodInfo
    line: int  # of the call, in the caller's file

    def to_json(self) -> dict[str, object]:
        return {"caller": self.caller.symbol, "callee": self.callee.symbol, "line": self.line}


@dataclass(frozen=True)
class Result:
    """A method that may need to change with a target: an entry of a ranking, or a warning."""

    method: MethodInfo
    score: float
    target: MethodInfo  # the one that gave it this score
    reasons: tuple[str, ...]  # sentences, the strongest first
    call_path: tuple[CallLink, ...] = ()  # from the target; only when asked to explain
    commits: tuple[str, ...] = ()  # that changed both; only when asked to explain
    same_edit: tuple[str, str] | None = None  # a warning's lines before and after the target's edit
    reason_details: tuple[Reason, ...] = ()  # the value behind each of `reasons`
    anchor: Location | None = None  # a changed line that a warning belongs to; only when asked for

    def to_json(self) -> dict[str, object]:
        fields: dict[str, object] = {
            "score": round(self.score, 4),
            **self.method.to_json(),
            "reasons": list(self.reasons),
            "reason_details": [reason.to_json() for reason in self.reason_details],
            "target": self.target.symbol,
        }
        if self.call_path:
            fields["call_path"] = [link.to_json() for link in self.call_path]
        if self.commits:
            fields["commits"] = list(self.commits)
        if self.same_edit:
            old, new = self.same_edit
            fields["same_edit"] = {"old": old, "new": new}
        return fields


@dataclass(frozen=True)
class Report:
    targets: tuple[MethodInfo, ...] = ()
    results: tuple[Result, ...] = ()  # the best first
    calibrated: bool = True  # the scores are probabilities, not cosines

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "targets": [target.to_json() for target in self.targets],
            "results": [{"rank": rank, **result.to_json()} for rank, result in enumerate(self.results, 1)],
        }
