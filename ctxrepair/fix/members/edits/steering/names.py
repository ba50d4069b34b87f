"""Cures for a name, a member or a keyword argument that does not exist."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.steering.code import DOTS, Code, Cure
from ctxrepair.fix.symptoms.sorts import sort_of
from ctxrepair.fix.symptoms.symptom import Kind, Symptom

LEAST_LIKENESS = 0.6
MOST_RESPELLINGS = 3
SUGGESTED = 4  # the strength of what the message itself proposes

# What the languages call the same thing. People who write in several mix them up.
_SYNONYMS = (
    {
        "python": "append",
        "javascript": "push",
        "java": "add",
        "kotlin": "add",
        "csharp": "Add",
        "rust": "push",
    },
    {"python": "strip", "javascript": "trim", "java": "trim", "csharp": "Trim"},
    {"python": "lower", "javascript": "toLowerCase", "java": "toLowerCase", "csharp": "ToLower"},
    {"python": "upper", "javascript": "toUpperCase", "java": "toUpperCase", "csharp": "ToUpper"},
    {"javascript": "includes", "java": "contains", "csharp": "Contains", "rust": "contains"},
    {"javascript": "length", "java": "size", "csharp": "Count", "rust": "len"},
    {"python": "None", "javascript": "null", "java": "null", "csharp": "null", "go": "nil", "c": "NULL"},
    {"python": "True", "javascript": "true", "java": "true"},
    {"python": "False", "javascript": "false", "java": "false"},
    {"python": "self", "rust": "self", "javascript": "this", "java": "this"},
)
_PYTHON_TYPES = {"text": str, "bytes": bytes, "list": list, "map": dict, "set": set}


def name_cures(context: BugContext, code: Code, symptom: Symptom) -> Iterator[Cure]:
    positions = uses_of_name(code, symptom)
    if not positions:
        return
    choices = dict(respellings_of(context, code, symptom, positions[0]))
    for synonyms in _SYNONYMS:
        if symptom.name in synonyms.values() and synonyms.get(code.dialect, symptom.name) != symptom.name:
            choices[synonyms[code.dialect]] = 2
    if symptom.kind is Kind.UNKNOWN_NAME and not code.language.implicit_self:
        this = code.language.idioms.this
        if symptom.name in context.names.members_of(this):
            choices[f"{this}.{symptom.name}"] = 3
    if symptom.expected:
        choices[symptom.expected] = SUGGESTED
    for name, strength in choices.items():
        yield Cure(_renamed(code, positions, name), strength)
    if symptom.kind is Kind.UNKNOWN_KEYWORD:
        yield from _without_argument(code, positions[0])


def uses_of_name(code: Code, symptom: Symptom) -> list[int]:
    """The positions at which the line has the name in the way that the message says."""
    positions = code.find(symptom.name)
    if symptom.kind is Kind.UNKNOWN_KEYWORD:
        return [at for at in positions if code.at(at + 1) in ("=", ":")]
    is_member = symptom.kind is Kind.UNKNOWN_MEMBER
    return [at for at in positions if (code.at(at - 1) in DOTS) == is_member] or positions


def _known_names(context: BugContext, code: Code, symptom: Symptom, position: int) -> Iterable[str]:
    names = context.names
    if symptom.kind is Kind.UNKNOWN_KEYWORD:
        callees = [each.callee for each in code.site.brackets if each.open < position < each.close][:1]
        declarations = [each for callee in callees for each in names.declarations_of(callee)]
        parameters = [parameter.name for each in declarations for parameter in each.parameters or ()]
        return [
            name for name in parameters if name not in code.tokens or code.at(code.find(name)[0] + 1) != "="
        ]
    if code.at(position - 1) not in DOTS:
        return [*names.near_names, *code.language.builtins]
    if code.dialect == "python" and (built_in := _PYTHON_TYPES.get(sort_of(symptom.actual))):
        return dir(built_in)
    of_named_type = names.members.get(sort_of(symptom.actual)) if symptom.actual else None
    members = of_named_type or names.members_of(code.at(position - 2))
    return members or [*names.near_names, *names.declarations, *context.project.spellings]


def respellings_of(
    context: BugContext, code: Code, symptom: Symptom, position: int, least_likeness: float = LEAST_LIKENESS
) -> list[tuple[str, float]]:
    """The known names that are most like the unknown one at a position, with their strengths."""
    name, known = symptom.name, _known_names(context, code, symptom, position)
    matcher = SequenceMatcher(b=name.lower())
    alike = []
    for other in dict.fromkeys(known):
        matcher.set_seq1(other.lower())
        if other != name and matcher.quick_ratio() >= least_likeness and matcher.ratio() >= least_likeness:
            alike.append((other, 2 * matcher.ratio() ** 4))
    return sorted(alike, key=lambda pair: -pair[1])[:MOST_RESPELLINGS]


def _renamed(code: Code, positions: list[int], name: str) -> str:
    text = code.site.text
    for position in reversed(positions):
        start, end = code.site.offsets[position]
        text = text[:start] + name + text[end:]
    return text


def _without_argument(code: Code, position: int) -> Iterator[Cure]:
    for bracket in code.site.brackets:
        for start, end in bracket.items:
            if start == position and end <= len(code.tokens):
                if code.at(start - 1) == ",":
                    yield Cure(code.removed(start - 1, end), 0.4)
                else:
                    yield Cure(code.removed(start, end + (code.at(end) == ",")), 0.4)
