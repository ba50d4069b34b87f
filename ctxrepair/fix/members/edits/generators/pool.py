"""The candidates for a bug, each once, with the ways in which it was thought of."""

from collections.abc import Sequence
from enum import IntEnum, auto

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
    IDIOM = auto()  # a learned statement, block, test or conversion
    TWIN = auto()  # what a recent commit did to lines like these
    THROUGHOUT = auto()  # one of the best edits, at every place like its own
    ALTERNATIVE = auto()  # a test, and beside it the same with one of the best edits


class Pool:
    """A candidate is the whole new tokens of the bug's lines. Number 0 is the original."""

    def __init__(self, original: Tokens) -> None:
        self.original = original
        self.numbers = {original: 0}
        # One entry for each offer:
        self._voted_for: list[int] = []
        self._families: list[int] = []
        self._strengths: list[float] = []

    def __len__(self) -> int:
        """How many candidates there are besides the original."""
        return len(self.numbers) - 1

    def edit(self, start: int, end: int, new: Tokens, family: Family, strength: float = 1) -> None:
        """Offer the original with a span replaced. `strength` is positive."""
        candidate = self.original[:start] + new + self.original[end:]
        self._voted_for.append(self.numbers.setdefault(candidate, len(self.numbers)))
        self._families.append(family)
        self._strengths.append(strength)

    def offer(self, candidate: Tokens, family: Family, strength: float = 1) -> None:
        self.edit(0, len(self.original), candidate, family, strength)

    def candidates(self) -> list[Tokens]:
        """All but the original, in the order in which they were first offered."""
        return list(self.numbers)[1:]

    def strongest(self, family: Family, count: int) -> list[Tokens]:
        """The candidates that one family offered most strongly."""
        offers = [row for row, own in enumerate(self._families) if own == family and self._voted_for[row]]
        offers.sort(key=lambda row: -self._strengths[row])
        all_candidates = list(self.numbers)
        return list(dict.fromkeys(all_candidates[self._voted_for[row]] for row in offers))[:count]

    def origin_features(self, candidates: Sequence[Tokens]) -> dict[str, np.ndarray]:
        """Each one's greatest strength in each family, how often it was offered, and by how many families."""
        numbers = np.array(self._voted_for)
        strongest = np.zeros((len(self.numbers), len(Family)))
        np.maximum.at(strongest, (numbers, np.array(self._families, int)), self._strengths)

        rows = [self.numbers[candidate] for candidate in candidates]
        strengths = strongest[rows]
        features: dict[str, np.ndarray] = {
            f"by_{family.name.lower()}": strengths[:, family] for family in Family
        }
        features["votes"] = np.bincount(numbers)[rows]
        features["families"] = np.count_nonzero(strengths, axis=1)
        return features
