"""Writing small pieces of code in a language's own idioms."""

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, Tokens, lex_fragment
from ctxrepair.syntax.sequences import reindented

HOLE = "$"  # stands for an expression in a template

_LOOSER_THAN_BANG = ("==", "!=", "<", ">", "<=", ">=", "instanceof")


def fill(language: Language, template: str, value: Tokens) -> Tokens:
    before, _, after = template.partition(HOLE)
    return lex_fragment(language, before) + value + lex_fragment(language, after)


def constants(language: Language) -> tuple[str, str, str]:
    return language.idioms.null, language.idioms.true, language.idioms.false


def connectives(language: Language) -> tuple[str, str]:
    """Its `and` and its `or`."""
    return language.idioms.conjunction, language.idioms.disjunction


def negated(language: Language, condition: Tokens) -> Tokens:
    negation = language.idioms.negation
    if condition[0] == negation:
        return condition[1:]
    needs_brackets = set(connectives(language))
    if negation == "!":
        needs_brackets.update(_LOOSER_THAN_BANG)
    if needs_brackets.isdisjoint(condition):
        return (negation, *condition)
    return (negation, "(", *condition, ")")


def statement(language: Language, *code: str) -> Tokens:
    """A line of its own, not indented, with the language's terminator."""
    if language.idioms.terminator:
        return (BREAK, *code, language.idioms.terminator)
    return (BREAK, *code)


def guarded(site: BugSite, condition: Tokens, body: Tokens) -> Tokens:
    """An `if` around a body. The first line of neither is indented."""
    header, footer = site.language.idioms.guard
    block = (BREAK, *fill(site.language, header, condition), *indented(body, BREAK + site.indent_step))
    return (*block, BREAK, footer) if footer else block


def indented(lines: Tokens, indent: str) -> Tokens:
    """Lines whose first is not indented, moved so that it starts with the break `indent`."""
    return reindented(lines, BREAK, indent)
