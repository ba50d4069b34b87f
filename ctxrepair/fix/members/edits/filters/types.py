"""Flaws of type. Only Java is checked, whose declared types say what a variable can be used as."""

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.syntax.lexer import Tokens

NUMBER_TYPES = ("int", "long", "short", "byte", "char", "float", "double")
_PRIMITIVES = (*NUMBER_TYPES, "boolean")
_NUMBERS_IN_LOWER_CASE = (*NUMBER_TYPES, "integer", "character")  # with the boxed ones
_ARITHMETIC = ("<", "<=", ">=", "-", "*", "/", "%")  # `>` also ends a type, and `+` joins strings


def count_mistyped(site: BugSite, candidate: Tokens) -> int:
    """How often a variable is used as a truth value, an object or a number, against its declared type."""
    if site.language.name != "java":
        return 0
    declared_types = site.fields | site.variables
    tokens = ("", *candidate, "", "")  # so that every token has neighbours
    count = 0
    for at, token in enumerate(candidate, 1):
        declared = declared_types.get(token)
        if not declared or declared == "var" or tokens[at - 1] == ".":
            continue
        if _is_used_as_truth(tokens, at) and declared.lower() != "boolean":
            count += 1
        if _is_used_as_object(tokens, at) and declared in _PRIMITIVES:
            count += 1
        if _is_used_as_number(tokens, at) and declared.lower() not in _NUMBERS_IN_LOWER_CASE:
            count += 1
    return count


def _is_used_as_truth(tokens: Tokens, at: int) -> bool:
    before, after = tokens[at - 1], tokens[at + 1]
    starts_condition = before == "(" and tokens[at - 2] in ("if", "while")
    return (starts_condition or before in ("&&", "||", "!")) and after in ("&&", "||", ")")


def _is_used_as_object(tokens: Tokens, at: int) -> bool:
    after = tokens[at + 1]
    return after == "." or (after in ("==", "!=") and tokens[at + 2] == "null")


def _is_used_as_number(tokens: Tokens, at: int) -> bool:
    before, after = tokens[at - 1], tokens[at + 1]
    return after in _ARITHMETIC or (before in _ARITHMETIC and after not in (".", "[", "("))
