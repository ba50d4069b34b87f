"""What every member of the ensemble is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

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


class Member(Protocol):
    """A source of fixes. Its methods raise `ModelUnavailable` when the model cannot be had."""

    name: str

    def propose(self, bug: Bug) -> list[Ballot]: ...

    def judge(self, bug: Bug, replacements: Sequence[Lines]) -> dict[str, list[float]]:
        """For each window, each replacement's log-probability in its context; empty if it cannot judge."""
        ...


def split_lines(text: str) -> Lines:
    """A file's lines as Git counts them: only LF ends one."""
    return tuple(text.replace("\r\n", "\n").removesuffix("\n").split("\n")) if text else ()
