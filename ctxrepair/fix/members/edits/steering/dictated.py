"""Cures that a hint or a compiler spells out, in whole or in part."""

from collections.abc import Iterator
from itertools import pairwise

from ctxrepair.fix.members.edits.steering.code import DOTS, Code, Cure
from ctxrepair.fix.symptoms.symptom import Symptom
from ctxrepair.syntax.lexer import Tokens, is_literal, is_string, is_word, lex_fragment
from ctxrepair.syntax.sequences import positions_of

DICTATED = 4  # the strength of an edit that is told in full

_RIVALS = (
    ("<", "<=", ">", ">=", "==", "!=", "===", "!=="),
    ("+", "-", "*", "/", "//", "%", "**"),
    ("&&", "||", "and", "or"),
    ("=", "+=", "-=", "*=", "/="),
    ("min", "max"),
    ("any", "all", "some", "every"),
    ("true", "false", "True", "False"),
    ("break", "continue"),
)


def wanted_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    wanted = lex_fragment(code.language, symptom.expected)
    unwanted = lex_fragment(code.language, symptom.actual)
    places = positions_of(unwanted, code.tokens) if unwanted else []
    for start in places:
        end = start + len(unwanted)
        text = code.replaced(start, end, symptom.expected) if wanted else code.removed(start, end)
        yield Cure(text, DICTATED / len(places))
    if wanted and not places and not positions_of(wanted, code.tokens) and _is_code(code, wanted, symptom):
        spans = _spans_like(code, wanted)
        for start, end in spans:
            yield Cure(code.replaced(start, end, symptom.expected), 2 / len(spans) ** 2)


def _is_code(code: Code, wanted: Tokens, symptom: Symptom) -> bool:
    """A word of prose is code only if the file has it."""
    return not symptom.guessed or wanted[0] in code.site.above + code.site.below or len(wanted) > 1


def _spans_like(code: Code, wanted: Tokens) -> list[tuple[int, int]]:
    """What the wanted code could take the place of."""
    if len(wanted) > 1:
        whole = (1, len(code.tokens))
        spans = [*code.site.expressions, *([whole] if wanted[0] == code.at(1) else [])]
        best = max((_likeness(code.tokens[slice(*span)], wanted) for span in spans), default=0)
        return [span for span in spans if _likeness(code.tokens[slice(*span)], wanted) == best > 0]
    (token,) = wanted
    if rivals := code.find(*(each for group in _RIVALS if token in group for each in group)):
        return [(position, position + 1) for position in rivals]
    if is_literal(token):
        alike = [
            at for at, own in enumerate(code.tokens) if is_literal(own) and is_string(own) == is_string(token)
        ]
    elif is_word(token):
        is_variable = token in code.site.variables
        alike = [at for at, own in enumerate(code.tokens) if own.strip("'\"") == token]
        alike = alike or [
            at
            for at, own in enumerate(code.tokens)
            if code.site.is_name(own)
            and is_variable == (code.at(at - 1) not in DOTS and code.at(at + 1) != "(")
        ]
    else:
        alike = []
    return [(position, position + 1) for position in alike]


def _likeness(first: Tokens, second: Tokens) -> float:
    return len(set(first) & set(second)) / len(set(first) | set(second))


def swap_cures(code: Code, _symptom: Symptom) -> Iterator[Cure]:
    pairs = [pair for bracket in code.site.brackets for pair in pairwise(bracket.items)]
    for position in code.find("-", "/", "//", "%", "<", ">", "<=", ">=", "**"):
        left, right = code.operand_before(position), code.operand_from(position + 1)
        if left and right:
            pairs.append((left, right))
    for first, second in pairs:
        if first[0] > 0 and second[1] <= len(code.tokens):
            between = code.site.text[code.site.offsets[first[1] - 1][1] : code.site.offsets[second[0]][0]]
            yield Cure(code.replaced(first[0], second[1], code.text(*second) + between + code.text(*first)))
