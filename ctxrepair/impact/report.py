"""What `impact` and `check` answer, as plain values."""

from dataclasses import dataclass

from ctxrepair.index.index import MethodInfo

JSON_VERSION = 1


@dataclass(frozen=True)
class CallLink:
    caller: MethodInfo
    callee: MethodInfo
    line: int

    def to_json(self) -> dict[str, object]:
        return {"caller": self.caller.symbol, "callee": self.callee.symbol, "line": self.line}


@dataclass(frozen=True)
class Result:
    method: MethodInfo
    score: float
    target: MethodInfo  # the one that pulled it in
    reasons: tuple[str, ...]  # the strongest first
    call_path: tuple[CallLink, ...] = ()  # from the target; with `commits`, only when asked to explain
    commits: tuple[str, ...] = ()  # that changed both
    same_edit: tuple[str, str] | None = None  # a warning's lines before and after the target's edit

    def to_json(self) -> dict[str, object]:
        details: dict[str, object] = {
            "call_path": [link.to_json() for link in self.call_path],
            "commits": list(self.commits),
            "same_edit": self.same_edit and {"old": self.same_edit[0], "new": self.same_edit[1]},
        }
        return {
            "score": round(self.score, 4),
            **self.method.to_json(),
            "reasons": list(self.reasons),
            "target": self.target.symbol,
            **{key: value for key, value in details.items() if value},
        }


@dataclass(frozen=True)
class Report:
    targets: tuple[MethodInfo, ...] = ()
    results: tuple[Result, ...] = ()
    calibrated: bool = True  # the scores are chances, not cosines

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "targets": [target.to_json() for target in self.targets],
            "results": [{"rank": rank, **result.to_json()} for rank, result in enumerate(self.results, 1)],
        }
