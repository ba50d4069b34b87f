"""What `fix` answers, as plain values."""

from dataclasses import dataclass
from typing import NamedTuple

from ctxrepair.fix.describe import describe_patch
from ctxrepair.fix.patch import Patch
from ctxrepair.syntax.language import Language

__all__ = ["FixReport", "ModelUse", "Patch", "Suggestion", "TestRuns", "Twin", "Vote", "dialect_for"]

JSON_VERSION = 1
LONG_SHOT = 0.08  # a best chance below this is worth a warning


class Vote(NamedTuple):
    """Who proposed a fix."""

    member: str
    window: str | None  # lines before/after, such as "32/8"


@dataclass(frozen=True)
class ModelUse:
    name: str
    reason: str | None = None  # why it had no say

    def to_json(self) -> dict[str, object]:
        if self.reason:
            return {"name": self.name, "used": False, "reason": self.reason}
        return {"name": self.name, "used": True}


@dataclass(frozen=True)
class Suggestion:
    patch: Patch
    chance: float  # of being the very fix that the author would write
    votes: tuple[Vote, ...]
    judges: tuple[str, ...] = ()

    @property
    def sources(self) -> list[str]:
        """The members that proposed it."""
        return list(dict.fromkeys(member for member, _ in self.votes))

    def windows(self, member: str) -> list[str]:
        """Those through which a member proposed it."""
        return list(dict.fromkeys(window for name, window in self.votes if name == member and window))

    @property
    def description(self) -> str:
        return describe_patch(self.patch)

    def to_json(self) -> dict[str, object]:
        windows = {member: self.windows(member) for member in self.sources if self.windows(member)}
        return {
            "score": float(f"{self.chance:.4g}"),
            **_patch_json(self.patch),
            "description": self.description,
            "sources": self.sources,
            "windows": windows,
            "judges": list(self.judges),
        }


@dataclass(frozen=True)
class Twin:
    """The same faulty code in another place, with the same edit."""

    patch: Patch
    symbol: str

    def to_json(self) -> dict[str, object]:
        return {"symbol": self.symbol, **_patch_json(self.patch)}


@dataclass(frozen=True)
class TestRuns:
    """What trying the suggestions against the tests came to."""

    command: str
    tried: int
    hung: int
    out_of_time: bool
    timeout: float = 0.0  # the seconds after which a run counted as hung
    output: tuple[str, ...] = ()  # when no candidate passed, the last lines of the first run


@dataclass(frozen=True)
class FixReport:
    """`path`, `line` and `end_line` are those asked about or, after a search, the best suggestion's."""

    path: str
    line: int
    end_line: int
    models: tuple[ModelUse, ...]
    results: tuple[Suggestion, ...]
    tests: TestRuns | None = None  # when given, every result passed them
    applied: int | None = None  # a rank
    elsewhere: tuple[Twin, ...] | None = None  # None unless they were looked for

    @property
    def long_shots(self) -> bool:
        return bool(self.results) and not self.tests and self.results[0].chance < LONG_SHOT

    def to_json(self) -> dict[str, object]:
        results = []
        for rank, suggestion in enumerate(self.results, 1):
            result = {"rank": rank, **suggestion.to_json()}
            if self.tests:
                result["passes_tests"] = True
            results.append(result)
        report: dict[str, object] = {
            "version": JSON_VERSION,
            "path": self.path,
            "line": self.line,
            "end_line": self.end_line,
            "models": [model.to_json() for model in self.models],
            "long_shots": self.long_shots,
            "results": results,
        }
        if self.tests:
            report["tests"] = vars(self.tests)
        if self.applied is not None:
            report["applied"] = self.applied
        if self.elsewhere is not None:
            report["elsewhere"] = [twin.to_json() for twin in self.elsewhere]
        return report


def dialect_for(patch: Patch) -> Language:
    """`patch.file.language`, as the first release offered it."""
    return patch.file.language


def _patch_json(patch: Patch) -> dict[str, object]:
    place = {"path": patch.file.path, "line": patch.line, "end_line": patch.end_line}
    fields: dict[str, object] = {**place, "replacement": patch.text, "patch": patch.diff}
    if patch.further:
        fields["further_edits"] = [
            {"line": edit.line, "end_line": edit.end_line, "replacement": patch.text_of(edit)}
            for edit in sorted(patch.further)
        ]
    return fields
