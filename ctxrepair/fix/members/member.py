"""What every member of the ensemble is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from ctxrepair.errors import ModelUnavailable
from ctxrepair.models.spec import CAUTIOUS_WEIGHT, JudgeWeights
from ctxrepair.repo.snapshot import Snapshot

Lines = tuple[str, ...]  # decoded, indented as in the file, without line ends


@dataclass(frozen=True)
class FailedFix:
    """A replacement that was tried, and what the tests printed with it."""

    replacement: Lines
    output: str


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
    error: str = ""  # what the failure said was wrong, without its frames, colours and prefixes
    hint: str = ""  # the same in the user's words
    fails_elsewhere: bool = False  # `error` was raised on another line
    failed_fix: FailedFix | None = None  # for a second try

    @property
    def text(self) -> Lines:
        return self.lines[self.line - 1 : self.end_line]

    def lines_with(self, replacement: Lines) -> Lines:
        """The whole file, with other lines in place of the bug's."""
        return self.lines[: self.line - 1] + replacement + self.lines[self.end_line :]


@dataclass(frozen=True)
class Proposal:
    """The whole new text of a bug's lines: empty for a deletion, with the old lines for an insertion."""

    replacement: Lines
    score: float  # comparable only within one ballot


@dataclass(frozen=True)
class Ballot:
    """One voter's proposals, best first. A model votes once for each window."""

    member: str
    proposals: Sequence[Proposal]
    window: str | None = None  # lines before/after, such as "32/8"
    calibrated: bool = False  # the scores are chances, and every proposal is known to parse
    weight: float = CAUTIOUS_WEIGHT  # of the member, for a ballot that is not calibrated


@dataclass(frozen=True)
class Judgement:
    """One judge's scores for others' proposals, through one window."""

    log_probabilities: Sequence[float]  # of each replacement in its context
    weights: JudgeWeights  # how much this judge's scores count


@dataclass(frozen=True)
class Review:
    """What `edits` makes of another member's proposal."""

    chance: float  # among its own candidates
    is_sound: bool  # its screen finds no flaw, such as a name that is not in scope


class StandsAside(Exception):
    """A member has nothing to say about this bug, though it may about the next. The message says why."""


class Member(Protocol):
    """A source of fixes. Its methods raise `ModelUnavailable` when the model cannot be had."""

    name: str
    quick: bool = False  # it answers in well under a second, so a search may ask it about every line
    tries_again: bool = False  # it can learn from a bug's `failed_fix`

    def propose(self, bug: Bug) -> list[Ballot]:
        """A ballot for each window; none from a member that only judges. May raise `StandsAside`."""

    def review(self, bug: Bug, replacements: Sequence[Lines]) -> list[Review]:
        """One for each replacement, before they are merged; none from a member that cannot tell."""
        return []

    def judge(self, bug: Bug, replacements: Sequence[Lines]) -> dict[str, Judgement]:
        """A judgement for each window; none from a member that only proposes."""
        return {}


@contextmanager
def naming_if_unavailable(member: str) -> Iterator[None]:
    try:
        yield
    except ModelUnavailable as problem:
        raise ModelUnavailable(f"cannot use {member}: {problem}") from problem


def without_whitespace(lines: Lines) -> str:
    """What two texts must share for one to count as the other's fix."""
    return "".join("".join(lines).split())
