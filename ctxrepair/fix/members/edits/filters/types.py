"""Flaws of type, in the languages whose compilers are strict about them."""

from itertools import pairwise

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.type_fit import Fit
from ctxrepair.fix.members.edits.context.types import VOID
from ctxrepair.syntax.lexer import Tokens
from ctxrepair.syntax.sequences import lines_of, token_at

NUMBER_TYPES = ("int", "long", "short", "byte", "char", "float", "double")
_PRIMITIVES = (*NUMBER_TYPES, "boolean")
_STRICT_LANGUAGES = ("java", "csharp", "kotlin", "go", "rust")


def count_mistyped(context: BugContext, candidate: Tokens) -> int:
    """The values that cannot have the type that their place asks for."""
    if context.site.language.name not in _STRICT_LANGUAGES:
        return 0
    return context.type_fit.of(candidate)[Fit.WRONG]


def count_primitives_as_objects(context: BugContext, candidate: Tokens) -> int:
    """In Java, a primitive has no members and is never null."""
    site = context.site
    if site.language.name != "java":
        return 0
    count = 0
    for at, (before, token) in enumerate(pairwise(candidate), 1):
        declared = site.variables.get(token) or site.fields.get(token)
        if declared in _PRIMITIVES and before != ".":
            after = token_at(candidate, at + 1)
            if after == "." or (after in ("==", "!=", "=") and token_at(candidate, at + 2) == "null"):
                count += 1
    return count


def count_wrong_returns(context: BugContext, candidate: Tokens) -> int:
    """A value from a constructor or a `void` method, or none from a method that owes one."""
    site = context.site
    if not site.method or not context.type_fit.is_in_method_itself:
        return 0
    result = context.type_fit.result
    gives_nothing = result == VOID or (site.method.is_constructor and site.language.name != "rust")
    owes_value = (
        site.language.name in ("java", "c", "cpp") and bool(site.method.returns) and not gives_nothing
    )
    count = 0
    for line in lines_of(candidate):
        if token_at(line, 1) != "return":
            continue
        value = [token for token in line[2:] if token != ";"]
        may_be_nothing = value[-1:] == [")"] and site.language.name != "java"  # as in `return cleanUp();`
        if (gives_nothing and value and not may_be_nothing) or (owes_value and line[2:] == (";",)):
            count += 1
    return count
