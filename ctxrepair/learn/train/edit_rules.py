"""Putting one change in general terms, as the rewrite rules that could have made it."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ctxrepair.fix.members.edits.generators.rules import HOLES, MATCHED, RUN, SLOTS, STATEMENT, hole_for
from ctxrepair.fix.members.edits.ranking.counts import shape
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, TokenEdit, Tokens, is_string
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
    """Each rule once. Breaks come unindented."""
    return list(dict.fromkeys([*_statement_rules(language, old, new), *_line_rules(language, old, new)]))


def _statement_rules(language: Language, old: Tokens, new: Tokens) -> Iterator[Generalisation]:
    """For a change that adds one plain statement."""
    start, _, added = difference(old, new)
    adds_one_line = start == len(old) and added[:1] == (BREAK,) and added.count(BREAK) == 1
    if not adds_one_line or len(added) > LONGEST_RESULT:
        return
    is_item_of_list = added[-1] == ","
    holds_text = any(map(is_string, added))  # which two projects share only by copying
    if not is_item_of_list and not holds_text:
        for result in _with_slots(language, added, most=len(SLOTS)):
            yield Generalisation((STATEMENT,), result)


def _line_rules(language: Language, old: Tokens, new: Tokens) -> Iterator[Generalisation]:
    """For a change within a line: with and without a token on either side, and with and without holes."""
    if old.count(BREAK) != 1 or new.count(BREAK) != 1:
        return
    edits = differences(old, new)
    if not 0 < len(edits) <= MOST_EDITS:
        return
    for left, right, with_holes in product((0, 1), (0, 1), (False, True)):
        pieces = _pieces((*old, BREAK), edits, left, right)
        if rule := _rule_of(language, pieces, with_holes):
            for result in _with_slots(language, rule.result, most=1):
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
                holes += 1
            if replacement is None and token != BREAK:
                result.append(in_result)
        result += replacement or ()
    if not 0 < len(pattern) <= LONGEST_PATTERN or len(result) > LONGEST_RESULT:
        return None
    return Generalisation(tuple(pattern), tuple(result))


def _with_slots(language: Language, result: Tokens, most: int) -> Iterator[Tokens]:
    """The result as it is, and with the variables that it brings in left open, if there are few."""
    yield result
    variables = []
    for before, token, after in triples((BREAK, *result, BREAK)):
        is_variable = shape(language, token) == "§name" and before != "." and after != "("
        if is_variable and token not in variables:
            variables.append(token)
    if 0 < len(variables) <= most:
        slots = dict(zip(variables, SLOTS, strict=False))
        yield tuple(slots.get(token, token) for token in result)
