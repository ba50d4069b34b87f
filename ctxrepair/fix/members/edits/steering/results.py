"""Cures for a result that differs from the expected one."""

from collections.abc import Iterator

from ctxrepair.fix.members.edits.steering.code import Code, Cure
from ctxrepair.fix.members.edits.steering.conversions import templates
from ctxrepair.fix.symptoms.mismatches import number_in
from ctxrepair.fix.symptoms.symptom import Kind, Symptom
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.lexer import is_string

CONTEXT = 2  # characters on each side of a difference that a string must share with the actual value

_GOALS = {
    Kind.WHITESPACE: "trimmed",
    Kind.WRONG_ORDER: "ordered",
    Kind.DUPLICATES: "distinct",
    Kind.WRONG_SIGN: "signed",
}


def literal_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    """The wrong value, or the wrong part of it, may stand in the line as it is."""
    expected, actual = symptom.expected, symptom.actual
    are_numbers = number_in(expected) is not None and number_in(actual) is not None
    for position, token in enumerate(code.tokens):
        if are_numbers and token == actual:
            is_common = actual in ("0", "1")
            yield Cure(code.replaced(position, position + 1, expected), 0.05 if is_common else 1)
        elif is_string(token) and not are_numbers and (mended := _mended_string(token, expected, actual)):
            yield Cure(code.replaced(position, position + 1, mended), 2)


def _mended_string(token: str, expected: str, actual: str) -> str | None:
    quote = token[-1]
    opening = token.index(quote) + 1
    body = token[opening:-1]
    same_before, same_after = common_ends(actual, expected)
    wrong = actual[same_before : len(actual) - same_after]
    right = expected[same_before : len(expected) - same_after]
    if not body or any(mark in right for mark in (quote, "\n", "\\", "{", "}")):
        return None
    before, after = actual[:same_before], actual[len(actual) - same_after :]
    for start in range(len(body) + 1):
        if not body.startswith(wrong, start):
            continue
        head, tail = body[:start], body[start + len(wrong) :]
        # The string either ends there, or goes on as the actual value does.
        fits_before = _agree(head[::-1], before[::-1])
        fits_after = _agree(tail, after)
        if (
            fits_before is not False
            and fits_after is not False
            and (fits_before or fits_after or wrong == body)
        ):
            return token[:opening] + head + right + tail + quote
    return None


def _agree(in_string: str, in_value: str) -> bool | None:
    """None where the string ends, or where a value is put into it."""
    if not in_string or in_string[0] in "{}$%":
        return None
    shared, _ = common_ends(in_string, in_value)
    rest = in_string[shared:]
    return shared >= CONTEXT or (shared > 0 and (not rest or rest[0] in "{}$%"))


def result_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    """Something more is to be done to the value that the line gives."""
    value = code.value()
    if value is None:
        return
    worth = 1 if "return" in code.tokens or value[0] == 1 else 0.4
    for rank, template in enumerate(_templates_for(code, symptom), 1):
        yield Cure(code.wrapped(value, template), worth / rank)


def _templates_for(code: Code, symptom: Symptom) -> list[str]:
    match symptom.kind:
        case Kind.WRONG_CASE:
            return templates(code, symptom.name or "lower")
        case Kind.NOT_ROUNDED if symptom.name:
            return [template.replace("DIGITS", symptom.name) for template in templates(code, "decimals")]
        case Kind.NOT_ROUNDED:
            return templates(code, symptom.expected if symptom.expected in ("floor", "ceil") else "rounded")
        case Kind.WRONG_FACTOR:
            is_too_small = abs(number_in(symptom.actual) or 0) < abs(number_in(symptom.expected) or 0)
            return [f"$ {'*' if is_too_small else '/'} {symptom.name}"]
        case _:
            return templates(code, _GOALS.get(symptom.kind, ""))


def off_by_one_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    expected, actual = number_in(symptom.expected), number_in(symptom.actual)
    for position in code.find("+", "-"):
        is_surplus = expected is None or actual is None or (code.at(position) == "+") == (actual > expected)
        if code.at(position + 1) == "1" and is_surplus and code.operand_before(position):
            yield Cure(code.removed(position, position + 2))


def fraction_cures(code: Code, _symptom: Symptom) -> Iterator[Cure]:
    for position in code.find("//"):
        yield Cure(code.replaced(position, position + 1, "/"), 2)
    if code.dialect in ("java", "csharp", "c", "cpp"):
        for position in code.find("/"):
            if dividend := code.operand_before(position):
                yield Cure(code.wrapped(dividend, "(double) $"))


def return_cures(code: Code, _symptom: Symptom) -> Iterator[Cure]:
    """The method's last statement computes a value, and drops it."""
    site = code.site
    is_last = not any(token[0].isalnum() for token in site.method_below)
    is_expression = (1, len(code.tokens) - (code.tokens[-1] == ";")) in site.expressions
    if (
        site.method
        and is_last
        and is_expression
        and not code.value()
        and code.dialect in ("python", "javascript")
    ):
        yield Cure(code.replaced(1, 2, f"return {code.at(1)}"), 3)
