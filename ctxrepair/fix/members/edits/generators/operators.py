"""Edits of one operator, keyword or literal."""

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.templates import constants
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import is_string

INTERCHANGEABLE = (
    ("<", "<=", ">", ">=", "==", "!="),
    ("===", "!==", "==", "!="),
    ("+", "-", "*", "/", "%", "//"),
    ("=", "+=", "-=", "|="),
    ("*=", "/=", "//=", "+=", "-="),
    ("&", "|", "^", "<<", ">>"),
    ("&=", "|=", "^="),
    ("&&", "||", "&", "|"),
    ("and", "or"),
    ("++", "--"),
    ("break", "continue", "return", "pass"),
    ("if", "elif", "while"),
    ("return", "yield", "raise"),
    ("return", "throw"),
    ("int", "long", "float", "double"),
)
MOST_DIGITS = 19  # as many as a 64-bit integer has

# Strengths
ADJACENT_NUMBER = 2
OTHER_NUMBER = 1
STRING_PREFIX = 0.1


def change_operators(context: BugContext, pool: Pool) -> None:
    language = context.site.language
    for at, token in enumerate(pool.original):
        for other in _interchangeable_with(language, token):
            pool.edit(at, at + 1, (other,), Family.OPERATOR)
        if token in constants(language):
            for other in constants(language):
                pool.edit(at, at + 1, (other,), Family.CONSTANT)
        elif token.isascii() and token.isdigit() and len(token) <= MOST_DIGITS:
            _change_number(pool, at, int(token))
        elif is_string(token):
            _change_string(context, pool, at)


def _interchangeable_with(language: Language, token: str) -> list[str]:
    others = []
    for group in (*INTERCHANGEABLE, language.idioms.dots):
        if token not in group:
            continue
        for other in group:
            is_foreign_word = other.isalpha() and other not in language.keywords
            if not is_foreign_word and other != language.line_comment:
                others.append(other)
    return others


def _change_string(context: BugContext, pool: Pool, at: int) -> None:
    """A variable's name loses its quotes, and in Python a string gets another prefix."""
    string = pool.original[at]
    if string[1:-1] and context.site.is_declared(string[1:-1]):
        pool.edit(at, at + 1, (string[1:-1],), Family.VALUE)
    if context.site.language.name == "python":
        for prefix in ("", "b", "f"):
            pool.edit(at, at + 1, (prefix + string.lstrip("brfu"),), Family.CONSTANT, STRING_PREFIX)


def _change_number(pool: Pool, at: int, number: int) -> None:
    for value in (number + 1, number - 1, 0, 1, -1, 2, -number, number * 2, number // 2):
        new = ("-", str(-value)) if value < 0 else (str(value),)
        strength = ADJACENT_NUMBER if abs(value - number) == 1 else OTHER_NUMBER
        pool.edit(at, at + 1, new, Family.CONSTANT, strength)
