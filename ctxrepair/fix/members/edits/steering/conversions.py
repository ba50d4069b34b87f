"""Cures for a value of the wrong type, and for a call or an `await` too few or too many."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ctxrepair.fix.members.edits.steering.code import Code, Cure
from ctxrepair.fix.members.edits.steering.operands import used_operands
from ctxrepair.fix.symptoms.sections import read_rows
from ctxrepair.fix.symptoms.sorts import sort_of
from ctxrepair.fix.symptoms.symptom import Symptom, Use
from ctxrepair.syntax.lexer import is_string
from ctxrepair.syntax.sequences import Span

_MUTABLE = {"javascript": ("const", "let"), "kotlin": ("val", "var"), "rust": ("let", "let mut")}


@cache
def _table() -> dict[tuple[str, str], list[list[str]]]:
    table: dict[tuple[str, str], list[list[str]]] = {}
    for heading, (goal, *rest) in read_rows(Path(__file__).with_name("conversions.txt")):
        for dialect in heading.split(", "):
            table.setdefault((dialect, goal), []).append(rest)
    return table


def templates(code: Code, goal: str, source: str = "") -> list[str]:
    """Those of `conversions.txt` that make a `goal` of a `source`, the usual one first."""
    rows = _table().get((code.dialect, goal), [])
    fitting = [rest for sources, *rest in rows if source in sources.split()]
    return (fitting or [rest for sources, *rest in rows if sources == "any"] or [[]])[0]


def type_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    actual, expected = sort_of(symptom.actual), sort_of(symptom.expected)
    goal = expected or {Use.INDEXED: "list", Use.ITERATED: "list"}.get(symptom.use, "")
    if symptom.use is Use.MEMBER:
        goal = "text" if hasattr(str, symptom.name) else "list" if hasattr(list, symptom.name) else ""
    conversions = templates(code, goal, actual) or templates(code, "any", actual)
    spans = [span for span in _suspects(code, symptom) if _may_be(code, span, actual)]
    # Text and a number are more often to be added as numbers, unless the line builds a message.
    joins_text = symptom.name == "+" and any(map(is_string, code.tokens))
    is_unlikely = symptom.use in (Use.LEFT, Use.RIGHT) and (goal == "text") != joins_text
    for span in spans:
        for rank, template in enumerate(conversions, 1):
            converted = code.wrapped(span, template.replace("TYPE", symptom.expected))
            yield Cure(converted, (0.4 if is_unlikely else 1.5) / rank / len(spans))
        if expected == "integer" and actual == "float" and code.dialect == "python":
            for position in code.find("/"):
                yield Cure(code.replaced(position, position + 1, "//"), 2)


def _suspects(code: Code, symptom: Symptom) -> list[Span]:
    if symptom.subject and (
        spelt := [at for at in code.site.expressions if code.text(*at) == symptom.subject]
    ):
        return spelt
    if symptom.use is not Use.UNKNOWN:
        return used_operands(code, symptom)
    value = code.value()
    return [value, *code.arguments()] if value else code.arguments()


def _may_be(code: Code, span: Span, sort: str) -> bool:
    declared = sort_of(code.site.type_of(code.text(*span)))
    return not declared or declared == sort or declared[0].isupper() or not code.language.overloads


def await_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    if "async" not in code.site.method_above + code.tokens:
        return
    template = "$.await" if code.dialect == "rust" else "await $"
    for bracket in code.site.brackets:
        end = bracket.close + 1
        call = code.operand_before(end) if bracket.callee and end <= len(code.tokens) else None
        if call is None or "await" in (code.at(call[0] - 1), code.at(end + 1)):
            continue
        goes_on = code.at(end) in (".", "[") and code.dialect != "rust"
        is_named = bracket.callee in symptom.name.split(".") or _is_async(code, bracket.callee)
        yield Cure(code.wrapped(call, f"({template})" if goes_on else template), 3 if is_named else 0.5)


def _is_async(code: Code, name: str) -> bool:
    declaration = re.compile(rf"\basync\b.*\b{re.escape(name)}\b|\b{re.escape(name)} = async\b")
    return any(declaration.search(line) for line in code.site.bug.lines if "async" in line)


def call_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    """A method was named, and not called."""
    if symptom.use is Use.UNKNOWN:
        methods = {symptom.subject} if symptom.subject else {each.name for each in code.site.outline.methods}
        ends = [position + 1 for position in code.find(*methods)]
    else:
        ends = [end for _, end in used_operands(code, symptom)]
    for end in ends:
        if code.site.is_name(code.at(end - 1)) and code.at(end) != "(":
            yield Cure(code.replaced(end - 1, end, f"{code.at(end - 1)}()"), 1.5)


def uncalled_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    """Something was called that is no function."""
    for _, opening in used_operands(code, symptom):
        closing = code.closing(opening)
        if closing is None or closing >= len(code.tokens):
            continue
        if closing == opening + 1:
            yield Cure(code.removed(opening, closing + 1), 1.5)
        elif sort_of(symptom.actual) in ("list", "map", "tuple", "text"):
            yield Cure(code.replaced(opening, closing + 1, f"[{code.text(opening + 1, closing)}]"))


def mutability_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    """For the line that declares the variable."""
    keyword, mutable = _MUTABLE.get(code.dialect, ("", ""))
    below = code.site.method_below
    for position in code.find(keyword):
        name = code.at(position + 1)
        uses = [at for at, token in enumerate(below[:-1]) if token == name]
        if name == symptom.name or any(below[at + 1] in ("=", "+=", "-=", "++", "--") for at in uses):
            yield Cure(code.replaced(position, position + 1, mutable), 2)
