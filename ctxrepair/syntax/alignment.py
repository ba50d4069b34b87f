"""Lining up two versions of anything: bytes, tokens or lines."""

from collections import Counter
from collections.abc import Sequence
from difflib import Match, SequenceMatcher
from typing import TypeVar

import numpy as np

T = TypeVar("T")

LONGEST_ALIGNED = 1500  # tokens; alignment takes quadratic time at worst
MOST_COMPARISONS = 5_000_000  # and cubic time where a few tokens repeat, as in a table of numbers


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items two sequences share at the start, and then at the end."""
    if isinstance(old, bytes) and isinstance(new, bytes):
        return _common_bytes(old, new)
    shorter = min(len(old), len(new))
    prefix = 0
    while prefix < shorter and old[prefix] == new[prefix]:
        prefix += 1
    suffix = 0
    while prefix + suffix < shorter and old[-1 - suffix] == new[-1 - suffix]:
        suffix += 1
    return prefix, suffix


def difference(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[int, int, tuple[T, ...]]:
    """The shortest span of `old` that must be replaced to give `new`, and its replacement."""
    prefix, suffix = common_ends(old, new)
    return prefix, len(old) - suffix, new[prefix : len(new) - suffix]


def matching_blocks(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """The runs that both have, in order: where each starts in `old` and in `new`, and its size."""
    if max(len(old), len(new)) > LONGEST_ALIGNED:
        return []
    return [block for block in _BoundedMatcher(old, new).get_matching_blocks() if block.size]


def _common_bytes(old: bytes, new: bytes) -> tuple[int, int]:
    """Whole files are too long for a loop."""
    shorter = min(len(old), len(new))
    first, second = np.frombuffer(old, np.uint8), np.frombuffer(new, np.uint8)
    prefix = _first_true(first[:shorter] != second[:shorter])
    rest = shorter - prefix
    differs = first[len(old) - rest :] != second[len(new) - rest :]
    return prefix, _first_true(differs[::-1])


def _first_true(flags: np.ndarray) -> int:
    return int(np.append(flags, True).argmax())


class _BoundedMatcher(SequenceMatcher[str]):
    """Finds no more matches once it has compared too many tokens."""

    def __init__(self, first: Sequence[str], second: Sequence[str]) -> None:
        super().__init__(None, first, second, autojunk=False)
        counts = Counter(second)
        self.costs = [counts[token] for token in first]
        self.comparisons = 0

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        self.comparisons += sum(self.costs[alo:ahi])
        if self.comparisons > MOST_COMPARISONS:
            return Match(alo, blo, 0)
        return super().find_longest_match(alo, ahi, blo, bhi)
