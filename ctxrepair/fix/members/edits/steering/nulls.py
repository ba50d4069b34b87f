"""Cures for a null, a None or an undefined."""

import re
from collections.abc import Iterator

from ctxrepair.fix.members.edits.steering.code import Code, Cure
from ctxrepair.fix.members.edits.steering.guards import protections
from ctxrepair.fix.members.edits.steering.operands import used_operands
from ctxrepair.fix.symptoms.symptom import Symptom, Use
from ctxrepair.syntax.sequences import Span

_OR_ELSE = {"python": "or", "javascript": "??", "csharp": "??", "kotlin": "?:"}
_SAFE_ACCESS = {
    "javascript": {".": "?.", "[": "?.[", "(": "?.("},
    "csharp": {".": "?.", "[": "?["},
    "kotlin": {".": "?."},
}
_TESTS = {  # that a value is there, and that it is not
    "python": ("$ is not None", "$ is None"),
    "javascript": ("$", "!$"),
    "go": ("$ != nil", "$ == nil"),
    "rust": ("$.is_some()", "$.is_none()"),
    "c": ("$ != NULL", "$ == NULL"),
    "cpp": ("$ != nullptr", "$ == nullptr"),
}
_SIZES = ("length", "size", "Length", "Count")
_OF_TEXT = re.compile(r"(?i)strip|trim|lower|upper|split|replace|startswith|endswith|encode")
_OF_LISTS = ("map", "filter", "forEach", "reduce", "some", "every", "join", "includes", "slice", "len")
_OF_MAPS = ("get", "items", "keys", "values", "entries")


def null_cures(code: Code, symptom: Symptom) -> Iterator[Cure]:
    operands = used_operands(code, symptom)
    for span in operands:
        for cure in _for_value(code, symptom, span):
            yield cure._replace(strength=cure.strength / len(operands))


def _for_value(code: Code, symptom: Symptom, span: Span) -> Iterator[Cure]:
    value, end = code.text(*span), span[1]
    use = code.operand_from(span[0]) or span
    if use[1] <= end:  # the value is used by what is around it
        use = max(
            (each for each in code.site.expressions if each[0] <= span[0] and end <= each[1]),
            default=span,
            key=_size,
        )
    member = code.at(end + 1) if code.at(end) in (".", "->") else ""
    if code.dialect == "rust":
        yield from _instead_of_unwrap(code, end)
        return

    safe_access = _SAFE_ACCESS.get(code.dialect, {}).get(code.at(end))
    has_safe_access = safe_access is not None and not code.is_assigned(use[1])
    if safe_access and has_safe_access:
        yield from _safe_accesses(code, use, end, safe_access)
    if (operator := _OR_ELSE.get(code.dialect)) and (empty := _empty_value(code, symptom, member)):
        stands_alone = (
            span in code.arguments() or span == code.value() or code.at(span[0] - 1) in ("in", "of")
        )
        fallback = f"{value} {operator} {empty}"
        yield Cure(
            code.replaced(*span, fallback if stands_alone else f"({fallback})"), 0.4 if member else 1.2
        )

    null = "undefined" if code.dialect == "javascript" else code.language.idioms.null
    fit, unfit = (test.replace("$", value) for test in _TESTS.get(code.dialect, ("$ != null", "$ == null")))
    default = (
        "0" if member in _SIZES or symptom.name == "len" or symptom.use in (Use.LEFT, Use.RIGHT) else null
    )
    for cure in protections(code, use, fit, unfit, default):
        yield cure._replace(strength=cure.strength * (0.3 if has_safe_access else 1))


def _size(span: Span) -> int:
    return span[1] - span[0]


def _safe_accesses(code: Code, use: Span, access: int, mark: str) -> Iterator[Cure]:
    rest = code.text(access, use[1])
    if code.dialect == "kotlin":  # where a null does not skip the rest of the chain
        rest = re.sub(r"(?<=[\w)])\.(?=\w[^()]*(\(\))?$)", "?.", rest)
    chain = code.text(use[0], access) + mark + rest[1:]
    yield Cure(code.replaced(*use, chain), 1.5)
    if code.at(use[1] - 1) in _SIZES:
        with_default = f"{chain} {_OR_ELSE[code.dialect]} 0"
        yield Cure(code.replaced(*use, with_default if use == code.value() else f"({with_default})"), 0.7)


def _empty_value(code: Code, symptom: Symptom, member: str) -> str:
    """The one of the sort that the code takes the value for; nothing if that is not known."""
    has_literals = code.dialect in ("python", "javascript")
    name = member or symptom.name
    if _OF_TEXT.search(name) or (symptom.expected == "str"):
        return '""'
    if symptom.use in (Use.LEFT, Use.RIGHT):
        return "0"
    if has_literals and (symptom.use is Use.ITERATED or name in _OF_LISTS):
        return "[]"
    if has_literals and (name in _OF_MAPS or (code.dialect == "javascript" and not member)):
        return "{}"
    return ""


def _instead_of_unwrap(code: Code, dot: int) -> Iterator[Cure]:
    if code.at(dot + 1) != "unwrap":
        return
    yield Cure(code.replaced(dot + 1, dot + 2, "unwrap_or_default"), 0.7)
    if code.site.method and "Option" in code.site.method.returns:
        yield Cure(code.replaced(dot, dot + 4, "?"))
