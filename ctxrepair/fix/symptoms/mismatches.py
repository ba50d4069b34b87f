"""How an expected value differs from the actual one, as test frameworks print the two."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from ctxrepair.fix.symptoms.symptom import Kind, Symptom

USUAL_FACTORS = (2, 10, 60, 100, 1000, 1024, 3600)  # a half, and changes of unit
MOST_DECIMALS = 3  # that anyone rounds to

_NUMBER = re.compile(r"(-?\d{1,30}(?:\.\d{1,30})?(?:e[-+]?\d\d?)?)[LfFdDmn]?(?: ± .*)?")
_QUOTED = re.compile(r"""b?(["'`])(.*)\1""")
_LIST = re.compile(r"[\[(](.*)[\])]")
_NULLS = ("None", "null", "undefined", "nil", "<nil>")
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r", '\\"': '"', "\\'": "'"}


def with_differences(mismatch: Symptom) -> list[Symptom]:
    """The mismatch with its values as the code would hold them, and what their difference suggests."""
    expected, actual = _without_marks(mismatch.expected, mismatch.actual)
    if _QUOTED.fullmatch(expected) and number_in(actual) is not None:
        return [Symptom(Kind.WRONG_TYPE, expected="str", actual="int", guessed=True)]
    if _QUOTED.fullmatch(actual) and number_in(expected) is not None:
        return [Symptom(Kind.WRONG_TYPE, expected="int", actual="str", guessed=True)]

    mismatch = replace(mismatch, expected=_unquoted(expected), actual=_unquoted(actual))
    symptoms = [mismatch]
    for kind, name in _differences(mismatch.expected, mismatch.actual):
        may_be_chance = kind in (Kind.OFF_BY_ONE, Kind.WRONG_FACTOR, Kind.INVERTED, Kind.NO_RESULT)
        symptoms.append(replace(mismatch, kind=kind, name=name, guessed=may_be_chance))
    return symptoms


def number_in(text: str) -> float | None:
    match = _NUMBER.fullmatch(text)
    return float(match[1]) if match else None


def _without_marks(expected: str, actual: str) -> tuple[str, str]:
    """JUnit 4 puts the part in which two strings differ in brackets, and Hamcrest all of a number."""
    first, second = (re.fullmatch(r"(.*)\[(.*)\](.*)", text) for text in (expected, actual))
    if first and second and (first[1] or first[3]) and first.group(1, 3) == second.group(1, 3):
        return "".join(first.groups()), "".join(second.groups())
    return re.sub(r"^(?:is )?<(.*)>$|^is ", r"\1", expected), re.sub(r"^<(.*)>$", r"\1", actual)


def _unquoted(value: str) -> str:
    quoted = _QUOTED.fullmatch(value)
    if not quoted:
        return value
    return re.sub(r"\\.", lambda escape: _ESCAPES.get(escape[0], escape[0]), quoted[2])


def _differences(expected: str, actual: str) -> Iterator[tuple[Kind, str]]:
    """Each kind with the `name` that goes with it."""
    expected_number, actual_number = number_in(expected), number_in(actual)
    expected_list, actual_list = _LIST.fullmatch(expected), _LIST.fullmatch(actual)
    if expected_number is not None and actual_number is not None:
        yield from _between_numbers(expected_number, actual_number)
    elif {expected.lower(), actual.lower()} == {"true", "false"}:
        yield Kind.INVERTED, ""
    elif actual in _NULLS:
        yield Kind.NO_RESULT, ""
    elif actual == "NaN" and expected_number is not None:
        yield Kind.ZERO_DIVISION, ""
        yield Kind.OFF_BY_ONE, ""  # JavaScript reads past an array's end without complaint
    elif expected_list and actual_list:
        yield from _between_lists(_items(expected_list[1]), _items(actual_list[1]))
    else:
        yield from _between_texts(expected, actual)


def _between_numbers(expected: float, actual: float) -> Iterator[tuple[Kind, str]]:
    if abs(expected - actual) == 1:
        yield Kind.OFF_BY_ONE, ""
    if expected == -actual:
        yield Kind.WRONG_SIGN, ""
    for factor in USUAL_FACTORS:
        if math.isclose(expected, actual * factor) or math.isclose(actual, expected * factor):
            yield Kind.WRONG_FACTOR, str(factor)
    if abs(expected - actual) < 1 and actual.is_integer():
        yield Kind.LOST_FRACTION, ""
    elif abs(expected - actual) < 1 and expected.is_integer():
        yield Kind.NOT_ROUNDED, ""
    else:
        for decimals in range(1, MOST_DECIMALS + 1):
            if round(actual, decimals) == expected:
                yield Kind.NOT_ROUNDED, str(decimals)
                return


def _items(text: str) -> list[str]:
    """Go parts them with spaces alone."""
    separator = "," if "," in text else None
    return [item.strip() for item in text.split(separator)]


def _between_lists(expected: list[str], actual: list[str]) -> Iterator[tuple[Kind, str]]:
    if sorted(expected) == sorted(actual):
        yield Kind.WRONG_ORDER, ""
    elif set(expected) == set(actual):
        yield Kind.DUPLICATES, ""
    elif abs(len(expected) - len(actual)) == 1:
        yield Kind.OFF_BY_ONE, ""
        for item in sorted(set(expected) - set(actual))[:1]:
            yield Kind.MISSING_ELEMENT, item
    elif len(expected) == len(actual):
        for expected_item, actual_item in zip(expected, actual, strict=True):
            if expected_item != actual_item and not _LIST.fullmatch(expected_item):
                yield from _differences(_unquoted(expected_item), _unquoted(actual_item))
                return


def _between_texts(expected: str, actual: str) -> Iterator[tuple[Kind, str]]:
    if expected.lower() == actual.lower():
        yield Kind.WRONG_CASE, _case_of(expected)
    elif expected.strip() == actual.strip():
        yield Kind.WHITESPACE, ""
    elif sorted(expected) == sorted(actual):
        yield Kind.WRONG_ORDER, ""
    elif actual in (expected[1:], expected[:-1]) or expected in (actual[1:], actual[:-1]):
        yield Kind.OFF_BY_ONE, ""


def _case_of(text: str) -> str:
    if text.islower():
        return "lower"
    if text.isupper():
        return "upper"
    return "mixed"
