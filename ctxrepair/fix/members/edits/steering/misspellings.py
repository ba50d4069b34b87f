"""The misspelt names that the bug's lines show by themselves, with no error to say so.

The ranker learned from commits, which had mostly been compiled or run, so it takes a typo to be rare. In a
working tree it is common.
"""

from collections.abc import Iterator

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.search import lone_names
from ctxrepair.fix.members.edits.steering.code import DOTS, Code
from ctxrepair.fix.members.edits.steering.names import respellings_of
from ctxrepair.fix.symptoms.symptom import Kind, Symptom
from ctxrepair.syntax.lexer import BREAK

LEAST_LIKENESS = 0.8  # one slip in five letters


def misspellings(context: BugContext) -> Iterator[Symptom]:
    """Names that no other code has, though it has one much like them."""
    site = context.site
    code = Code(site)
    # A name that was not sought in the project may well be there.
    unused = [name for name in dict.fromkeys(site.tokens) if context.project.uses.get(name) == 0]
    for name in lone_names(site, list(filter(site.is_name, unused))):
        position = code.find(name)[0]
        if code.at(position - 1) in DOTS:
            symptom = Symptom(Kind.UNKNOWN_MEMBER, name, guessed=True)  # a library may have it
        elif _is_unbound(context, name):
            symptom = Symptom(Kind.UNKNOWN_NAME, name)
        else:
            continue
        if respellings_of(context, code, symptom, position, LEAST_LIKENESS):
            yield symptom


def _is_unbound(context: BugContext, name: str) -> bool:
    """Whether the lines read it without declaring it: without it, they would read fewer unbound names."""
    tokens = context.site.tokens
    without_it = tuple(BREAK if token == name else token for token in tokens)
    return context.names.count_unbound(without_it) < context.names.count_unbound(tokens)
