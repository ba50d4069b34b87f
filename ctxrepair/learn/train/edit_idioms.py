"""Putting what one change adds in general terms, as the idioms that `generators/idioms.py` fills in."""

from collections.abc import Iterator

from ctxrepair.fix.members.edits.generators.idioms import (
    BLOCK,
    CONDITION,
    LEVEL,
    PRESENT_CODE,
    STATEMENT,
    VALUE,
)
from ctxrepair.fix.members.edits.generators.placement import statement_at
from ctxrepair.fix.members.edits.generators.rules import SLOTS
from ctxrepair.fix.members.edits.generators.templates import connectives
from ctxrepair.fix.members.edits.ranking.counts import shape
from ctxrepair.learn.train.edit_rules import Generalisation
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, Tokens, is_break, is_word, unindented
from ctxrepair.syntax.sequences import (
    Span,
    differences,
    is_balanced,
    joined,
    lines_of,
    positions_of,
    token_at,
)

LONGEST_IDIOM = 28  # tokens
LONGEST_CONVERSION = 8
MOST_VALUES = 4  # in an idiom; one with more is too particular to recur

_BEFORE_VALUE = (*OPENERS, ",", "=", "return")


def idioms_in(language: Language, old: Tokens, new: Tokens) -> list[Generalisation]:
    """Each idiom once. The tokens come indented."""
    found = []
    for place, added in _additions(language, old, new):
        if len(added) <= LONGEST_IDIOM:
            results = [added] if place == VALUE else _with_values_open(language, added)
            found += [Generalisation((place,), result) for result in results]
    return list(dict.fromkeys(found))


def _additions(language: Language, old: Tokens, new: Tokens) -> Iterator[tuple[str, Tokens]]:
    """What a change puts beside or around the old code, with the kind of place."""
    old_lines, new_lines = lines_of(old), lines_of(new)
    if not old:
        if statement := statement_at(new_lines, 0):
            yield STATEMENT, _in_levels(statement)
    elif len(old_lines) == len(new_lines) == 1:
        yield from _additions_within_line(language, unindented(old), unindented(new))
    elif len(new_lines) > len(old_lines) and is_balanced(old) and is_balanced(new):
        for at in positions_of(unindented(old), unindented(new))[:1]:
            is_indented_further = len(new[at]) > len(new[0])
            if is_break(new[at]) and is_indented_further:
                yield BLOCK, _in_levels((*new[: at + 1], PRESENT_CODE, *new[at + len(old) :]))


def _additions_within_line(language: Language, old: Tokens, new: Tokens) -> Iterator[tuple[str, Tokens]]:
    edits = differences(old, new)
    if not edits or any(start < end for start, end, _ in edits):
        return
    start, _, piece = edits[0]
    if len(edits) == 2:
        end, _, closing = edits[1]
        is_around_value = is_balanced(old[start:end]) and piece[-1] in OPENERS and closing[-1] in CLOSERS
        if is_around_value and "," not in piece and len(piece + closing) <= LONGEST_CONVERSION:
            yield VALUE, (*piece, PRESENT_CODE, *closing)
    if len(edits) > 1 or not is_balanced(piece):
        return

    # Where the piece starts as what follows it does, the alignment has put it too far to the right.
    while piece[0] not in connectives(language) and start > 1 and piece[-1] == old[start - 1]:
        if piece[-1] in (*connectives(language), ")"):
            break
        start -= 1
        piece = (piece[-1], *piece[:-1])
    if piece[0] in connectives(language):
        yield CONDITION, (PRESENT_CODE, *piece)
    elif piece[-1] in connectives(language):
        yield CONDITION, (*piece, PRESENT_CODE)
    elif len(piece) <= LONGEST_CONVERSION:
        yield from _conversions(language, old[start - 1], piece, token_at(old, start))


def _conversions(language: Language, before: str, piece: Tokens, after: str) -> Iterator[tuple[str, Tokens]]:
    """Such as `.trim()` after a value, or `await` or a cast before one."""
    ends_value = before in CLOSERS or (is_word(before) and before not in language.keywords)
    if ends_value and piece[0] in (*language.idioms.dots, "[", "?", "??") and after != "(":
        yield VALUE, (PRESENT_CODE, *piece)
    elif before in _BEFORE_VALUE and after and is_word(after):
        is_operator = len(piece) == 1 and (not is_word(piece[0]) or piece[0] in language.keywords)
        if is_operator or (piece[0], piece[-1]) == ("(", ")"):
            yield VALUE, (*piece, PRESENT_CODE)


def _in_levels(tokens: Tokens) -> Tokens:
    """With one `LEVEL` for each step of indentation, however the project writes it."""
    indents = sorted(set(filter(is_break, tokens)), key=len)
    return tuple(BREAK + LEVEL * indents.index(token) if is_break(token) else token for token in tokens)


def _with_values_open(language: Language, tokens: Tokens) -> Iterator[Tokens]:
    """As it is, with each value left open, and with both if there are two.

    Only other projects can tell which of `os.path.exists(name)`'s names belong to the idiom.
    """
    spans = _value_spans(language, tokens)
    values = list(dict.fromkeys(tokens[start:end] for start, end in spans))
    if len(values) > MOST_VALUES:
        return
    choices: list[list[Tokens]] = [[value] for value in values]
    if len(values) == len(SLOTS):
        choices.append(values)
    if not values:
        choices.append([])
    for opened in choices:
        pieces = []
        position = 0
        for start, end in spans:
            if tokens[start:end] in opened:
                pieces += [tokens[position:start], (SLOTS[opened.index(tokens[start:end])],)]
                position = end
        yield joined([*pieces, tokens[position:]])


def _value_spans(language: Language, tokens: Tokens) -> list[Span]:
    """Its variables, each with the fields that follow it, as `a.b` in `a.b.c()`."""
    dots = language.idioms.dots
    spans = []
    for start, token in enumerate(tokens):
        is_variable = shape(language, token) == "§name" and token not in language.builtins
        if not (is_variable or token == language.idioms.this) or tokens[start - 1] in (*dots, "::"):
            continue
        end = start + 1
        while token_at(tokens, end) in dots and token_at(tokens, end + 2) != "(":
            end += 2
        if token_at(tokens, end) != "(" and (is_variable or end > start + 1):
            spans.append((start, end))
    return spans
