"""Candidates that make two edits at once."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.lexer import Tokens
from ctxrepair.syntax.sequences import with_edits


def combine_in_pairs(
    original: Tokens, candidates: Iterable[tuple[Tokens, float]]
) -> Iterator[tuple[Tokens, float]]:
    """Each two candidates that touch different places as one, with the product of their chances."""
    edits = sorted((difference(original, candidate), chance) for candidate, chance in candidates)
    for (first, first_chance), (second, second_chance) in combinations(edits, 2):
        _, first_end, _ = first
        second_start, _, _ = second
        if first_end < second_start:
            yield with_edits(original, (first, second)), first_chance * second_chance
