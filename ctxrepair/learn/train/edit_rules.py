"""Putting one change in general terms, as the rewrite rules that could have made it."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ctxrepair.fix.members.edits.generators.rules import HOLES, MATCHED, RUN, SLOTS, hole_for
from ctxrepair.fix.members.edits.ranking.counts import shape
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, TokenEdit, Tokens
from ctxrepair.syntax.sequences import differences, is_balanced, triples

LONGEST_PATTERN = 8  # tokens
LONGEST_RESULT = 12
MOST_EDITS = 3  # in one line


class Generalisation(NamedTuple):
    pattern: Tokens
    result: Tokens


class _LinePiece(NamedTuple):
    tokens: Tokens
    replacement: Tokens | None = None  # None where it stays


def generalise(language: Language, old: Tokens, new: Tokens) -> list[Generalisation]:
    """Each rule once, for one changed line. Its break comes unindented."""
    return list(dict.fromkeys(_line_rules(language, old, new)))


def _line_rules(language: Language, old: Tokens, new: Tokens) -> Iterator[Generalisation]:
    """With and without a token on either side, and with and without holes."""
    edits = differences(old, new)
    if not 0 < len(edits) <= MOST_EDITS:
        return
    for left, right, with_holes in product((0, 1), (0, 1), (False, True)):
        pieces = _pieces((*old, BREAK), edits, left, right)
        if rule := _rule_of(language, pieces, with_holes):
            for result in _with_slot(language, rule.result):
                yield Generalisation(rule.pattern, result)


def _pieces(line: Tokens, edits: list[TokenEdit], left: int, right: int) -> list[_LinePiece]:
    """The edits and what lies between them, with so many tokens of context on the left and the right."""
    pieces: list[_LinePiece] = []
    first_start, _, _ = edits[0]
    position = max(first_start - left, 0)
    for start, end, new in edits:
        kept = line[position:start]
        is_between_edits = bool(pieces)
        if is_between_edits and kept and is_balanced(kept):
            kept = (RUN,)
        pieces.append(_LinePiece(kept))
        pieces.append(_LinePiece(line[start:end], new))
        position = end
    pieces.append(_LinePiece(line[position : position + right]))
    return pieces


def _rule_of(language: Language, pieces: list[_LinePiece], with_holes: bool) -> Generalisation | None:
    """None if it would be empty or too large."""
    pattern = []
    result = []
    holes = 0
    matched = {}  # a token that a hole stands for -> how the result names it
    for tokens, replacement in pieces:
        for token in tokens:
            part = token
            if with_holes:
                part = hole_for(language, token) or token
            pattern.append(part)
            in_result = token
            if part in HOLES:
                if holes == len(MATCHED):
                    return None
                in_result = MATCHED[holes]
                matched[token] = in_result
                holes += 1
            if replacement is None and token != BREAK:
                result.append(in_result)
        result += replacement or ()
    if not 0 < len(pattern) <= LONGEST_PATTERN or len(result) > LONGEST_RESULT:
        return None
    # What the edit repeats of its surroundings is no part of the rule, as `x` in `x != null && x.f()`.
    return Generalisation(tuple(pattern), tuple(matched.get(part, part) for part in result))


def _with_slot(language: Language, result: Tokens) -> Iterator[Tokens]:
    """The result as it is, and with the variable that it brings in left open, if there is just one."""
    yield result
    variables = set()
    for before, token, after in triples((BREAK, *result, BREAK)):
        if shape(language, token) == "§name" and before not in language.idioms.dots and after != "(":
            variables.add(token)
    if len(variables) == 1:
        yield tuple(SLOTS[0] if token in variables else token for token in result)
