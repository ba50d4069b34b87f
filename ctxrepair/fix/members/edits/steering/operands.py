"""Which of a line's values a message is about."""

import re

from ctxrepair.fix.members.edits.steering.code import Code
from ctxrepair.fix.symptoms.symptom import Symptom, Use
from ctxrepair.syntax.lexer import is_literal
from ctxrepair.syntax.sequences import Span

MOST_OPERANDS = 4

_ITERATING = ("in", "of", "...", "*", "range")


def used_operands(code: Code, symptom: Symptom) -> list[Span]:
    """Those that are used as the symptom says. If it spells one out, that one alone."""
    spans = [span for span in _by_use(code, symptom) if span]
    subject = re.findall(r"[^\W\d]\w*", re.sub(r"\(.*\)|\[.*\]|<local\d+>", "", symptom.subject))
    if subject:
        named = [span for span in spans if _last_name(code, span) == subject[-1]]
        if symptom.use is Use.UNKNOWN and not named:
            named = [span for at in code.find(subject[-1]) if (span := code.operand_before(at + 1))]
        spans = named
    return [span for span in dict.fromkeys(spans) if _may_be_unfit(code, span)][:MOST_OPERANDS]


def _by_use(code: Code, symptom: Symptom) -> list[Span | None]:
    name = symptom.name
    match symptom.use:
        case Use.MEMBER:
            dots = [dot for dot in code.find(".", "->") if name in ("", code.at(dot + 1))]
            # JavaScript names the key of a subscript as it does a property.
            return list(map(code.operand_before, dots or (code.find("[") if name else [])))
        case Use.INDEXED:
            return list(map(code.operand_before, code.find("[")))
        case Use.CALLED:
            return list(map(code.operand_before, code.find("(")))
        case Use.INDEX:
            subscripts = [each for each in code.site.brackets if code.at(each.open) == "["]
            return [item for each in subscripts for item in each.items if item[1] <= len(code.tokens)]
        case Use.ITERATED:
            return [code.operand_from(at + 1) for at in code.find(*_ITERATING)] or [
                code.value(),
                *code.arguments(),
            ]
        case Use.ARGUMENT:
            return list(code.arguments(name))
        case Use.LEFT:
            return list(map(code.operand_before, code.find(name, f"{name}=")))
        case Use.RIGHT:
            return [code.operand_from(at + 1) for at in code.find(name, f"{name}=")]
        case _:
            return list(map(code.operand_before, code.find(".", "->", "[")))


def _last_name(code: Code, span: Span) -> str:
    """`b` of `a.b`, `a.b(c)` and `a.b[c]`."""
    end = span[1]
    while opening := next((each.open for each in code.site.brackets if each.close == end - 1), 0):
        end = opening
    return code.at(end - 1)


def _may_be_unfit(code: Code, span: Span) -> bool:
    """`this`, a literal, a class and a module are what they seem."""
    token = code.at(span[0])
    if span[1] - span[0] > 1:
        return token != "new"
    is_class = token[0].isupper() and not code.site.is_declared(token) and code.dialect != "csharp"
    is_fixed = token in code.language.self_names or token in code.site.outline.imports
    return not (is_literal(token) or is_class or is_fixed)
