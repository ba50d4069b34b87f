"""From an error and a hint to their symptoms."""

import re
from dataclasses import replace
from functools import lru_cache

from ctxrepair.fix.symptoms.mismatches import with_differences
from ctxrepair.fix.symptoms.sorts import is_built_in, sort_of
from ctxrepair.fix.symptoms.symptom import Kind, Symptom, Use
from ctxrepair.fix.symptoms.wordings import find_wordings

# An error says what is wrong at its start. These bound the time that the patterns can take.
MOST_LINES = 200
LONGEST_LINE = 600
MOST_SYMPTOMS = 12  # of one text

UNKNOWN_KINDS = (Kind.UNKNOWN_NAME, Kind.UNKNOWN_MEMBER, Kind.UNKNOWN_KEYWORD)
_KIND_OF_SORT = {"null": Kind.NULL, "promise": Kind.MISSING_AWAIT, "function": Kind.MISSING_CALL}
_COUNTS_IN_WORDS = {"no": 0, "no arguments": 0, "one": 1, "two": 2}
_OPERATOR = re.compile(r"\w[(\[]| [-+*/%<>=!&|]{1,3} ")
_PROSE = re.compile(r"\b[A-Za-z]+ [a-z]+ [a-z]+\b")
_PLAIN_WORD = re.compile("[A-Za-z][a-z]*")


def read_symptoms(error: str, hint: str = "") -> list[Symptom]:
    """Those of the hint first, and then in the order in which they are told."""
    return list(dict.fromkeys([*_in_hint(hint), *_in_message(error)]))


@lru_cache(maxsize=16)  # a search asks about many lines with the same error
def _in_message(message: str) -> list[Symptom]:
    symptoms: list[Symptom] = []
    for found in find_wordings("messages.txt", _start_of(message)):
        follows_unknown_name = bool(symptoms) and symptoms[-1].kind in UNKNOWN_KINDS
        if found.kind is Kind.WANTED_CODE and follows_unknown_name and _is_name(found.expected):
            symptoms[-1] = replace(symptoms[-1], expected=found.expected)
        else:
            symptoms += _refined(found)
    return _without_vaguer(symptoms)[:MOST_SYMPTOMS]


@lru_cache(maxsize=16)
def _in_hint(hint: str) -> list[Symptom]:
    """A hint may quote an error, be prose, or be nothing but code."""
    found = find_wordings("hints.txt", _start_of(hint))
    quoted_errors = _in_message(hint)
    if not found and not quoted_errors:
        found = _bare_code(_start_of(hint).strip())
    return _without_vaguer([*quoted_errors, *map(_with_code_unquoted, found)])[:MOST_SYMPTOMS]


def _bare_code(hint: str) -> list[Symptom]:
    quoted = re.findall(r"`[^`\n]+`", hint)
    if quoted:
        return [Symptom(Kind.WANTED_CODE, expected=code, guessed=code != hint) for code in quoted]
    is_one_piece = len(hint.split()) == 1
    if is_one_piece or (_OPERATOR.search(hint) and not _PROSE.search(hint)):
        return [Symptom(Kind.WANTED_CODE, expected=hint)]
    return []


def _start_of(text: str) -> str:
    return "\n".join(line[:LONGEST_LINE] for line in text.splitlines()[:MOST_LINES])


def _is_name(text: str) -> bool:
    return bool(re.fullmatch(r"[\w$.]+", text))


def _with_code_unquoted(symptom: Symptom) -> Symptom:
    may_be_prose = symptom.kind is Kind.WANTED_CODE and bool(_PLAIN_WORD.fullmatch(symptom.expected))
    return replace(
        symptom,
        subject=symptom.subject.strip("`'\""),
        expected=symptom.expected.strip("`"),
        actual=symptom.actual.strip("`"),
        guessed=symptom.guessed or may_be_prose,
    )


def _without_vaguer(symptoms: list[Symptom]) -> list[Symptom]:
    """An exception's name alone adds nothing to its message."""
    detailed = {symptom.kind for symptom in symptoms if symptom != Symptom(symptom.kind)}
    kept = []
    for symptom in dict.fromkeys(symptoms):
        if symptom.kind not in detailed or symptom != Symptom(symptom.kind):
            kept.append(symptom)
    return kept


def _refined(symptom: Symptom) -> list[Symptom]:
    """What a wording comes to, given the types, counts or values that it names."""
    match symptom.kind:
        case Kind.MISMATCH:
            return with_differences(symptom)
        case Kind.ARGUMENT_COUNT:
            return [_too_few_or_many(symptom)]
        case Kind.WRONG_TYPE | Kind.UNKNOWN_MEMBER | Kind.NOT_CALLABLE:
            return _by_type(symptom)
        case Kind.NULL if symptom.name.isdecimal():  # JavaScript calls an index a property
            return [replace(symptom, name="", use=Use.INDEXED)]
        case Kind.UNKNOWN_NAME if "." in symptom.name:
            package, _, member = symptom.name.rpartition(".")
            return [Symptom(Kind.UNKNOWN_MEMBER, member, package, use=Use.MEMBER)]
        case _:
            return [symptom]


def _by_type(symptom: Symptom) -> list[Symptom]:
    readings = [symptom]
    if symptom.use is Use.LEFT:  # either operand may be the wrong one
        readings.append(replace(symptom, use=Use.RIGHT, expected=symptom.actual, actual=symptom.expected))
    for reading in readings:
        if kind := _KIND_OF_SORT.get(sort_of(reading.actual)):
            return [replace(reading, kind=kind)]
    if symptom.kind is Kind.UNKNOWN_MEMBER and is_built_in(sort_of(symptom.actual)):
        return [replace(symptom, kind=Kind.WRONG_TYPE), symptom]  # the name may be right, of another type
    return readings


def _too_few_or_many(symptom: Symptom) -> Symptom:
    if not symptom.expected:
        return symptom
    if _count(symptom.actual) < _count(symptom.expected):
        return replace(symptom, kind=Kind.TOO_FEW_ARGUMENTS)
    return replace(symptom, kind=Kind.TOO_MANY_ARGUMENTS)


def _count(arguments: str) -> int:
    """They are given as a number, or as a list of types."""
    if arguments.isdecimal():
        return int(arguments)
    return _COUNTS_IN_WORDS.get(arguments, re.sub(r"<[^<>]*>", "", arguments).count(",") + 1)
