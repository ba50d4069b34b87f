"""The candidates for a bug, each once, with the ways in which it was thought of."""

from enum import IntEnum, auto

import numpy as np

from ctxrepair.syntax.lexer import Tokens


class Family(IntEnum):
    OPERATOR = 0
    CONSTANT = auto()
    VALUE = auto()  # another name in scope
    MEMBER = auto()  # another method or field
    RESPELLING = auto()
    EVERYWHERE = auto()  # one name changed at each of its places
    EXPRESSION = auto()
    DELETION = auto()
    UNWRAPPING = auto()
    ARGUMENT = auto()
    SIGNATURE = auto()
    QUALIFIER = auto()
    NEGATION = auto()
    OFF_BY_ONE = auto()
    ARITHMETIC = auto()
    CONDITION = auto()
    WRAPPING = auto()
    SWAP = auto()
    FILE_PIECE = auto()
    FILE_LINE = auto()
    PROJECT_PIECE = auto()
    PROJECT_LINE = auto()
    FILLING = auto()  # what stands between the same tokens elsewhere
    FORMER = auto()
    REPEATED = auto()  # a recent change, made here too
    RULE = auto()
    SLOTTED_RULE = auto()
    STATEMENT = auto()
    SEQUEL = auto()  # what comes next to similar lines
    GUARD = auto()
    LAYOUT = auto()
    SYNTAX = auto()
    PAIR = auto()


class Pool:
    """A candidate is the whole new tokens of the bug's lines. Number 0 is the original."""

    def __init__(self, original: Tokens) -> None:
        self.original = original
        self.numbers = {original: 0}
        self._votes: list[tuple[int, int, float]] = []

    def edit(self, start: int, end: int, new: Tokens, family: Family, strength: float = 1) -> None:
        """`strength` is positive, and means something only within its family."""
        whole = self.original[:start] + new + self.original[end:]
        self._votes.append((self.numbers.setdefault(whole, len(self.numbers)), family, strength))

    def offer(self, whole: Tokens, family: Family, strength: float = 1) -> None:
        self.edit(0, len(self.original), whole, family, strength)

    def tally(self) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's greatest strength in each family, and how many times it was proposed."""
        numbers, families, strengths = np.array(self._votes or [(0, 0, 0)]).T
        best = np.zeros((len(self.numbers), len(Family)))
        np.maximum.at(best, (numbers.astype(int), families.astype(int)), strengths)
        return best, np.bincount(numbers.astype(int), minlength=len(self.numbers))
