"""Cures for a missing key, a bad index, an empty collection and a division by zero."""

from collections.abc import Iterator
from difflib import get_close_matches

from ctxrepair.fix.members.edits.steering.code import Code, Cure
from ctxrepair.fix.members.edits.steering.guards import protections
from ctxrepair.fix.symptoms.symptom import Symptom
from ctxrepair.syntax.lexer import is_literal, is_string
from ctxrepair.syntax.sequences import Span

_ARITHMETIC = ("+", "-", "*", "/", "<", ">", "<=", ">=")
_SIZE_WORDS = {"len", "length", "size", "Length", "Count"}
_LENGTH = {"python": "len($)", "go": "len($)", "rust": "$.len()", "cpp": "$.size()", "kotlin": "$.size"}
_LENGTH |= {"javascript": "$.length", "java": "$.length", "csharp": "$.Length"}
_EMPTINESS = {  # that a collection has something, and that it has not
    "python": ("$", "not $"),
    "java": ("!$.isEmpty()", "$.isEmpty()"),
    "kotlin": ("$.isNotEmpty()", "$.isEmpty()"),
    "rust": ("!$.is_empty()", "$.is_empty()"),
    "cpp": ("!$.empty()", "$.empty()"),
}
_FORGIVING = {"First": "FirstOrDefault", "Last": "LastOrDefault", "Single": "SingleOrDefault"}
_FORGIVING_IN_KOTLIN = {name: f"{name}OrNull" for name in ("first", "last", "single", "max", "min")}
_TAKE_ONE = ("pop", "peek", "getFirst", "getLast", "removeFirst", "element")


def _subscripts(code: Code) -> Iterator[tuple[Span, Span]]:
    """Each one's collection and its index, as in `a[i]` and Java's `a.get(i)`."""
    for bracket in code.site.brackets:
        if len(bracket.items) != 1 or bracket.open < 1 or bracket.close >= len(code.tokens):
            continue
        is_getter = code.dialect == "java" and bracket.callee in ("get", "charAt")
        end = bracket.open - 2 if is_getter else bracket.open
        if (is_getter or code.at(bracket.open) == "[") and (collection := code.operand_before(end)):
            yield collection, bracket.items[0]


def key_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    missing = symptom.name.strip("'\"")
    subscripts = list(_subscripts(code))
    spelt_out = [each for each in subscripts if code.text(*each[1]).strip("'\"") == missing]
    for collection, key in spelt_out or [each for each in subscripts if not is_literal(code.at(each[1][0]))]:
        if spelt_out and is_string(code.at(key[0])):
            yield from _respelt_keys(code, key)
        if code.dialect == "python":
            yield from _python_lookups(code, collection, key)
        elif code.dialect == "csharp" and not code.is_assigned(key[1] + 1):
            yield Cure(code.replaced(key[0] - 1, key[1] + 1, f".GetValueOrDefault({code.text(*key)})"))
    for bracket in code.site.brackets:
        if bracket.callee == "pop" and len(bracket.items) == 1 and 0 < bracket.close < len(code.tokens):
            yield Cure(code.replaced(bracket.close, bracket.close + 1, ", None)"))


def _respelt_keys(code: Code, key: Span) -> Iterator[Cure]:
    """A key that stands nowhere else in the file, beside one much like it, is a slip."""
    quote, written = code.at(key[0])[-1], code.at(key[0])[1:-1]
    others = {token[1:-1] for token in code.site.above + code.site.below if is_string(token)}
    if written not in others:
        for other in get_close_matches(written, sorted(others), n=1, cutoff=0.75):
            yield Cure(code.replaced(*key, f"{quote}{other}{quote}"), 3)


def _python_lookups(code: Code, collection: Span, key: Span) -> Iterator[Cure]:
    table, item = code.text(*collection), code.text(*key)
    start, end = collection[0], key[1] + 1
    after = code.at(end)
    if code.at(start - 1) == "del":
        yield Cure(code.replaced(start - 1, end, f"{table}.pop({item}, None)"))
    elif after in ("+=", "-="):
        yield Cure(code.replaced(end, end + 1, f"= {table}.get({item}, 0) {after[0]}"), 1.5)
    elif after == "." and code.at(end + 1) in ("append", "extend", "add"):
        empty = "set()" if code.at(end + 1) == "add" else "[]"
        yield Cure(code.replaced(start, end, f"{table}.setdefault({item}, {empty})"), 1.5)
    elif code.is_assigned(end):
        return
    elif after in _ARITHMETIC or code.at(start - 1) in (*_ARITHMETIC, "+=", "-="):
        yield Cure(code.replaced(start, end, f"{table}.get({item}, 0)"), 1.5)
    elif after == "[" or code.at(start - 1) == "in":
        empty = "{}" if after == "[" else "[]"
        yield Cure(code.replaced(start, end, f"{table}.get({item}, {empty})"))
    else:
        yield Cure(code.replaced(start, end, f"{table}.get({item})"), 0.5 if after == "." else 1.5)
    use = code.operand_from(start) or (start, end)
    for cure in protections(code, use, f"{item} in {table}", f"{item} not in {table}", "None"):
        yield cure._replace(strength=0.3 * cure.strength)


def index_cures(code: Code, _symptom: Symptom) -> Iterator[Cure]:
    for position in code.find("<=", "..="):
        limit = code.operand_from(position + 1)
        if limit and code.at(limit[1]) != "-":
            is_size = not _SIZE_WORDS.isdisjoint(code.tokens[slice(*limit)])
            yield Cure(code.replaced(position, position + 1, code.at(position)[:-1]), 1.5 if is_size else 0.4)
    for position in code.find("+"):
        if code.at(position + 1) == "1" and code.at(position + 2) in (")", "]", ";"):
            yield Cure(code.removed(position, position + 2), 0.5)
    for collection, index in _subscripts(code):
        yield from _for_subscript(code, collection, index)


def _for_subscript(code: Code, collection: Span, index: Span) -> Iterator[Cure]:
    tokens, text = code.tokens[slice(*index)], code.text(*index)
    use = code.operand_from(collection[0]) or collection
    if not _SIZE_WORDS.isdisjoint(tokens) and "-" not in tokens:
        yield Cure(code.replaced(*index, f"{text} - 1"), 2)
    elif text in ("0", "-1") or (tokens[-2:] == ("-", "1") and not _SIZE_WORDS.isdisjoint(tokens)):
        yield from _unless_empty(code, collection, use)
    elif (length := _LENGTH.get(code.dialect)) and ":" not in tokens:
        if code.at(index[0] - 1) == "(":
            length = "$.size()" if code.at(index[0] - 2) == "get" else "$.length()"
        size = length.replace("$", code.text(*collection))
        for cure in protections(
            code, use, f"{text} < {size}", f"{text} >= {size}", code.language.idioms.null
        ):
            yield cure._replace(strength=0.2 * cure.strength)


def _unless_empty(code: Code, collection: Span, use: Span) -> Iterator[Cure]:
    tests = _EMPTINESS.get(code.dialect)
    is_array = code.dialect == "java" and code.at(collection[1]) == "["
    if (tests is None or is_array) and (length := _LENGTH.get(code.dialect)):
        tests = (f"{length} > 0", f"{length} == 0")
    if tests:
        fit, unfit = (test.replace("$", code.text(*collection)) for test in tests)
        yield from protections(code, use, fit, unfit, code.language.idioms.null)


def empty_cures(code: Code, _symptom: Symptom) -> Iterator[Cure]:
    forgiving = _FORGIVING_IN_KOTLIN if code.dialect == "kotlin" else _FORGIVING
    for call in code.site.brackets:
        if call.open < 2 or call.close >= len(code.tokens):
            continue
        if call.callee in forgiving:
            yield Cure(code.replaced(call.open - 1, call.open, forgiving[call.callee]))
        elif code.dialect == "python" and call.callee in ("max", "min", "next") and call.items:
            first = call.items[0]
            is_bare_generator = "for" in code.tokens[slice(*first)] and code.at(first[0]) not in ("(", "[")
            items = code.text(first[0], call.close)
            items = f"({items})" if is_bare_generator else items
            for default, strength in (("None", 1), ("0", 0.8)):
                argument = default if call.callee == "next" else f"default={default}"
                yield Cure(code.replaced(first[0], call.close, f"{items}, {argument}"), strength)
        elif call.callee == "reduce" and len(call.items) == (2 if code.dialect == "python" else 1):
            yield Cure(code.replaced(call.close, call.close + 1, ", 0)"))
        elif call.callee in _TAKE_ONE and (collection := code.operand_before(call.open - 2)):
            yield from _unless_empty(code, collection, (collection[0], call.close + 1))
    for collection, index in _subscripts(code):
        if code.text(*index) in ("0", "-1"):
            yield from _unless_empty(code, collection, code.operand_from(collection[0]) or collection)


def division_cures(code: Code, _symptom: Symptom) -> Iterator[Cure]:
    for position in code.find("/", "//", "%", "/="):
        dividend, divisor = code.operand_before(position), code.operand_from(position + 1)
        if not dividend or not divisor or is_literal(code.at(divisor[0])) or is_string(code.at(dividend[0])):
            continue
        value = code.text(*divisor)
        fit, unfit = f"{value} != 0", f"{value} == 0"
        if code.dialect == "python" and value.startswith("len("):
            fit, unfit = value[4:-1], f"not {value[4:-1]}"
        elif code.dialect in ("python", "javascript"):
            fit, unfit = value, unfit.replace("==", "===" if code.dialect == "javascript" else "==")
        yield from protections(code, code.value() or (dividend[0], divisor[1]), fit, unfit, "0")
