"""Whether one of the ranker's candidates fits a symptom, by the tokens that it adds and removes."""

from collections import Counter
from typing import NamedTuple

from ctxrepair.fix.symptoms.reading import UNKNOWN_KINDS
from ctxrepair.fix.symptoms.symptom import Kind, Symptom
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import Tokens, is_break, lex_fragment

_BOUNDS = "< <= > >= 0 1 -1 ..= until"
_NULLS = "null None nil NULL nullptr undefined ?. ?? ?:"
_SIZES = "len length size Length Count isEmpty empty"

# For each kind, the tokens of which a fitting edit adds one.
_ADDS = {
    Kind.NULL: _NULLS,
    Kind.MISSING_KEY: "get in setdefault getOrDefault containsKey ContainsKey TryGetValue",
    Kind.BAD_INDEX: f"{_BOUNDS} {_SIZES} min",
    Kind.EMPTY: f"{_SIZES} if default",
    Kind.ZERO_DIVISION: "0 max",
    Kind.CHANGED_IN_LOOP: "list copy ArrayList ToList toList clone",
    Kind.MISSING_AWAIT: "await",
    Kind.WRONG_CASE: "lower upper casefold toLowerCase toUpperCase equalsIgnoreCase ToLower ToUpper",
    Kind.WHITESPACE: "strip rstrip lstrip trim Trim TrimSpace",
    Kind.NO_RESULT: "return",
    Kind.TOO_FEW_ARGUMENTS: ",",
}
# And those of which it adds or removes one.
_TOUCHES = {
    Kind.OFF_BY_ONE: _BOUNDS,
    Kind.ENDLESS: f"{_BOUNDS} + - += -= ++ -- break return",
    Kind.WRONG_SIGN: "+ - += -= abs",
    Kind.WRONG_FACTOR: "* / *= /=",
    Kind.LOST_FRACTION: "// float double int",
    Kind.NOT_ROUNDED: "// round floor ceil int",
    Kind.INVERTED: "! not == != === !== < > <= >= true false True False && || and or",
    Kind.WRONG_ORDER: "< > sorted sort reverse reversed",
    Kind.MISSING_ELEMENT: _BOUNDS,
    Kind.ARGUMENT_COUNT: ",",
}
_WORDS = {kind: frozenset(text.split()) for kind, text in (_ADDS | _TOUCHES).items()}
SMALL_EDIT = 8  # tokens; a larger one touches any token by chance


class Difference(NamedTuple):
    added: Counter[str]
    removed: Counter[str]

    @classmethod
    def between(cls, old: Counter[str], candidate: Tokens) -> "Difference":
        new = Counter(candidate)
        return cls(new - old, old - new)


def fits(symptom: Symptom, difference: Difference, language: Language) -> bool:
    added, removed = difference
    kind = symptom.kind
    if kind in UNKNOWN_KINDS:
        return symptom.name in removed and added.total() > 0
    if kind is Kind.NOT_ROUNDED and symptom.expected == "ceil":
        return "ceil" in added
    if kind in _ADDS:
        return not _WORDS[kind].isdisjoint(added) and removed.total() <= SMALL_EDIT / 2
    if kind in _TOUCHES:
        touched = added + removed
        return not _WORDS[kind].isdisjoint(touched) and touched.total() <= SMALL_EDIT / 2
    match kind:
        case Kind.TOO_MANY_ARGUMENTS:
            return "," in removed and not added and removed.total() <= SMALL_EDIT
        case Kind.SWAPPED:
            return all(map(is_break, added + removed))
        case Kind.WANTED_CODE if symptom.expected:
            wanted = set(lex_fragment(language, symptom.expected))
            return (
                bool(added) and wanted.issuperset(added) if len(wanted) > 1 else bool(wanted & added.keys())
            )
        case _:
            return False
