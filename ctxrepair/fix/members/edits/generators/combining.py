"""Larger edits that are made of the best small ones, each with a chance that comes from theirs."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.conditions import condition_spans
from ctxrepair.fix.members.edits.generators.templates import connectives
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.lexer import BREAK, TokenEdit, Tokens, is_word, unindented
from ctxrepair.syntax.sequences import positions_of, with_edits

Scored = tuple[Tokens, float]

_LEFT_AND_RIGHT = ((0, 0), (1, 0), (0, 1))  # how many of an edit's neighbours another place must share


def combine_in_pairs(original: Tokens, candidates: Iterable[Scored]) -> Iterator[Scored]:
    """Each two candidates that touch different places as one, with the product of their chances."""
    edits = sorted((difference(original, candidate), chance) for candidate, chance in candidates)
    for (first, first_chance), (second, second_chance) in combinations(edits, 2):
        _, first_end, _ = first
        second_start, _, _ = second
        if first_end < second_start:
            yield with_edits(original, (first, second)), first_chance * second_chance


def repeat_throughout(original: Tokens, candidates: Iterable[Scored]) -> Iterator[Scored]:
    """Each candidate's edit at all the places that are like its own."""
    for candidate, chance in candidates:
        edit = difference(original, candidate)
        for left, right in _LEFT_AND_RIGHT:
            edits = _at_like_places(original, edit, left, right)
            if len(edits) > 1:
                yield with_edits(original, edits), chance


def _at_like_places(original: Tokens, edit: TokenEdit, left: int, right: int) -> list[TokenEdit]:
    start, end, new = edit
    tokens = unindented((*original, BREAK))
    place = tokens[max(start - left, 0) : end + right]
    is_telling = start < end or any(map(is_word, place)) or (new[:1] == (",",) and place == (")",))
    if start < left or not place or not is_telling:
        return []
    edits: list[TokenEdit] = []
    free_from = 1
    for at in positions_of(place, tokens):
        if at + left >= free_from:
            free_from = at + left + end - start
            edits.append((at + left, free_from, new))
    return edits


def keep_as_alternative(site: BugSite, candidates: Iterable[Scored]) -> Iterator[Scored]:
    """Where a candidate changes one token of a test, both tests: `a.isX()` gives `a.isX() || a.isY()`."""
    original = site.tokens
    innermost_first = sorted(condition_spans(site), key=lambda span: span[1] - span[0])
    for candidate, chance in candidates:
        start, end, new = difference(original, candidate)
        if end - start != 1 or len(new) != 1:
            continue
        for test_start, test_end in innermost_first:
            if test_start <= start < test_end:
                for connective in connectives(site.language):
                    added = (connective, *candidate[test_start:test_end])
                    yield original[:test_end] + added + original[test_end:], chance
                break
