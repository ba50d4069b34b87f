"""What `fix` answers, as plain values."""

from dataclasses import dataclass

from ctxrepair.fix.describe import describe
from ctxrepair.fix.patch import Patch
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_named

__all__ = [
    "FixReport",
    "ModelUse",
    "Patch",
    "Suggestion",
    "TestRuns",
    "Twin",
    "dialect_for",
    "language_of_patch",
]

JSON_VERSION = 1
LONG_SHOT = 0.08  # a best chance below this is worth a warning

Vote = tuple[str, str | None]  # a member, and the window through which it looked


@dataclass(frozen=True)
class ModelUse:
    name: str
    reason: str | None = None  # why it had no say

    def to_json(self) -> dict[str, object]:
        return {"name": self.name, "used": not self.reason} | ({"reason": self.reason} if self.reason else {})


@dataclass(frozen=True)
class Suggestion:
    patch: Patch
    chance: float  # of being the very fix that the author would write
    votes: tuple[Vote, ...]
    judges: tuple[str, ...] = ()

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(member for member, _ in self.votes))

    def windows(self, member: str) -> list[str]:
        return list(dict.fromkeys(window for name, window in self.votes if name == member and window))

    @property
    def description(self) -> str:
        return describe(language_of_patch(self.patch), self.patch.old, self.patch.replacement)

    def to_json(self) -> dict[str, object]:
        return {
            "score": float(f"{self.chance:.4g}"),
            **_patch_json(self.patch),
            "description": self.description,
            "sources": self.sources,
            "windows": {member: windows for member in self.sources if (windows := self.windows(member))},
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
        label = {"passes_tests": True} if self.tests else {}
        extras = {
            "tests": self.tests and vars(self.tests),
            "applied": self.applied,
            "elsewhere": None if self.elsewhere is None else [twin.to_json() for twin in self.elsewhere],
        }
        return {
            "version": JSON_VERSION,
            "path": self.path,
            "line": self.line,
            "end_line": self.end_line,
            "models": [model.to_json() for model in self.models],
            "long_shots": self.long_shots,
            "results": [
                {"rank": rank, **each.to_json(), **label} for rank, each in enumerate(self.results, 1)
            ],
            **{key: value for key, value in extras.items() if value is not None},
        }


def language_of_patch(patch: Patch) -> Language:
    return language_named(patch.file.bug(patch.line, patch.end_line).language)


dialect_for = language_of_patch  # its name in the first release


def _patch_json(patch: Patch) -> dict[str, object]:
    place = {"path": patch.file.path, "line": patch.line, "end_line": patch.end_line}
    return {**place, "replacement": patch.text, "patch": patch.diff}
