"""Statements that leave early, alone or when a value is absent."""

from collections.abc import Iterator
from itertools import pairwise

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.templates import fill, guarded, statement
from ctxrepair.syntax.lexer import BREAK, Tokens
from ctxrepair.syntax.sequences import is_balanced, lines_of, token_at

EXITS = ("return", "continue", "break", "throw", "raise")
COPIED_EXITS = 3  # from the method itself
NEAR_VALUES = 6
LOOP_EXITS = 2  # `continue` and `break`, which must not crowd out the returns


def early_exits(context: BugContext, protected: Tokens, count: int) -> Iterator[tuple[Tokens, float]]:
    """Guards for `count` of the values that some code uses, each with its strength."""
    site, language = context.site, context.site.language
    exits = exit_statements(site)[: count + LOOP_EXITS]
    for rank, value in enumerate(values_to_guard(context, protected)[:count], 1):
        for template in language.idioms.absent:
            is_absent = fill(language, template, value)
            for leave in [*exits, statement(language, "return", *value)]:
                yield guarded(site, is_absent, leave), 1 / rank


def values_to_guard(context: BugContext, protected: Tokens) -> list[Tokens]:
    """The variables and fields that some code uses, and then the nearest ones."""
    site = context.site
    dots = site.language.idioms.dots
    values = []
    for at, (before, token) in enumerate(pairwise(protected), 1):
        if token == site.language.idioms.this and token_at(protected, at + 1) in dots:
            if token_at(protected, at + 3) != "(":
                values.append(protected[at : at + 3])  # `this.field`
        elif before not in dots and site.is_declared(token):
            values.append((token,))
            if token_at(protected, at + 1) in dots and token_at(protected, at + 3) in dots:
                values.append(protected[at : at + 3])  # the `a.b` of `a.b.c`
    values += [(name,) for name in context.names.near_values[:NEAR_VALUES]]
    return list(dict.fromkeys(values))


def exit_statements(site: BugSite) -> list[Tokens]:
    """The usual ways to leave a method or a loop, and then this method's own."""
    language = site.language
    exits = [statement(language, "return")]
    if "for" in site.method_above or "while" in site.method_above or "for" in site.tokens:
        exits.append(statement(language, "continue"))
        exits.append(statement(language, "break"))
    exits.append(statement(language, "return", language.idioms.null))
    exits.append(statement(language, "return", language.idioms.false))

    copied = []
    for line in lines_of(site.method_above)[::-1] + lines_of(site.method_below):
        if token_at(line, 1) in EXITS and is_balanced(line):
            copied.append((BREAK, *line[1:]))
    return list(dict.fromkeys(exits + copied[:COPIED_EXITS]))
