"""What every member of the ensemble is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ctxrepair.repo.snapshot import Snapshot

Lines = tuple[str, ...]  # decoded, indented as in the file, without line ends


@dataclass(frozen=True)
class Bug:
    """Lines `line` to `end_line` of a file. With `insert` they are right, and code is missing after them."""

    path: str
    language: str
    lines: Lines  # the whole file
    line: int
    end_line: int
    insert: bool = False
    snapshot: Snapshot | None = field(default=None, compare=False)  # the project around the file

    @property
    def text(self) -> Lines:
        return self.lines[self.line - 1 : self.end_line]


@dataclass(frozen=True)
class Proposal:
    """The whole new text of a bug's lines: empty for a deletion, with the old lines for an insertion."""

    replacement: Lines
    score: float  # comparable only within one ranking


@dataclass(frozen=True)
class Ballot:
    """One voter's proposals, best first. A model votes once for each window."""

    member: str
    proposals: Sequence[Proposal]
    window: str | None = None  # lines before/after, such as "32/8"
    calibrated: bool = False  # the scores are chances, and every proposal is known to parse


class Member(Protocol):
    """A source of fixes. Its methods raise `ModelUnavailable` when the model cannot be had."""

    name: str
    quick: bool = False  # it answers in well under a second, so a search may ask it about every line

    def propose(self, bug: Bug) -> list[Ballot]: ...

    def judge(self, bug: Bug, replacements: Sequence[Lines]) -> dict[str, list[float]]:
        """For each window, each replacement's log-probability in its context; empty if it cannot judge."""
        return {}


def split_lines(text: str) -> Lines:
    """A file's lines as Git counts them: only LF ends one."""
    return tuple(text.replace("\r\n", "\n").removesuffix("\n").split("\n")) if text else ()
