"""The candidates for a bug, each once, with the ways in which it was thought of."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ctxrepair.syntax.lexer import Tokens


class Family(IntEnum):
    """Each has a feature in trained models that goes by its name, such as `by_operator`."""

    OPERATOR = 0
    CONSTANT = auto()
    VALUE = auto()  # another name in scope
    MEMBER = auto()  # another method or field
    RESPELLING = auto()  # a name that is spelt much the same
    EVERYWHERE = auto()  # one name changed at each of its places
    EXPRESSION = auto()  # one from a nearby line
    DELETION = auto()
    UNWRAPPING = auto()  # a part of an expression in place of the whole
    ARGUMENT = auto()
    SIGNATURE = auto()  # an argument that the callee's parameters suggest
    QUALIFIER = auto()  # `x` becomes `self.x`, `x.y` or `x()`
    NEGATION = auto()
    OFF_BY_ONE = auto()
    ARITHMETIC = auto()
    CONDITION = auto()
    WRAPPING = auto()
    SWAP = auto()
    FILE_PIECE = auto()  # some of the differences from a similar line of the file
    FILE_LINE = auto()  # all of them
    PROJECT_PIECE = auto()  # the same two, for a line of another file
    PROJECT_LINE = auto()
    FILLING = auto()  # what stands between the same tokens elsewhere
    FORMER = auto()  # what the code was before a recent change
    REPEATED = auto()  # a recent change, made here too
    RULE = auto()  # a learned rewrite
    SLOTTED_RULE = auto()  # one that brings in nearby names
    STATEMENT = auto()
    SEQUEL = auto()  # what comes next to similar lines
    GUARD = auto()
    LAYOUT = auto()  # lines deleted, moved or indented
    SYNTAX = auto()  # a mark added to or taken from code that does not parse
    PAIR = auto()  # two of the best edits at once


class VoteTally(NamedTuple):
    """Both have a row for each candidate."""

    strengths: np.ndarray  # its greatest in each family, a column each
    votes: np.ndarray  # how many times it was offered


class Pool:
    """A candidate is the whole new tokens of the bug's lines. Number 0 is the original."""

    def __init__(self, original: Tokens) -> None:
        self.original = original
        self.numbers = {original: 0}
        self._votes: list[tuple[int, int, float]] = []  # a candidate's number, a family and a strength

    def __len__(self) -> int:
        """How many candidates there are besides the original."""
        return len(self.numbers) - 1

    def edit(self, start: int, end: int, new: Tokens, family: Family, strength: float = 1) -> None:
        """Offer the original with a span replaced. `strength` is positive."""
        candidate = self.original[:start] + new + self.original[end:]
        number = self.numbers.setdefault(candidate, len(self.numbers))
        self._votes.append((number, family, strength))

    def offer(self, candidate: Tokens, family: Family, strength: float = 1) -> None:
        self.edit(0, len(self.original), candidate, family, strength)

    def tally(self) -> VoteTally:
        numbers, families, strengths = np.array(self._votes).reshape(-1, 3).T
        rows = numbers.astype(int)
        strongest = np.zeros((len(self.numbers), len(Family)))
        np.maximum.at(strongest, (rows, families.astype(int)), strengths)
        return VoteTally(strongest, np.bincount(rows, minlength=len(self.numbers)))
