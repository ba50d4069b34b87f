"""Which fields a method reads and writes, judged from its tokens."""

import re

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import is_word
from ctxrepair.syntax.outline import Method

_ASSIGNMENTS = frozenset(("=", "+=", "-=", "*=", "/=", "|=", "&=", "^=", "%=", "++", "--"))
_MEMBER_ACCESS = (".", "->", "?.")


def fields_used(language: Language, method: Method, tokens: list[str]) -> tuple[list[str], list[str]]:
    """Each use of a field or a top-level variable, and those of them that assign it."""
    bare_fields = _bare_fields(language, method, tokens)
    own_objects = set(language.self_names)
    own_objects.update(variable.name for variable in method.variables if variable.type == method.scope.name)

    used, written = [], []
    padded = [" ", " ", *tokens, " "]
    for receiver, before, token, after in zip(padded, padded[1:], tokens, padded[3:], strict=False):
        if before in _MEMBER_ACCESS:
            is_field = receiver in own_objects and is_word(token)
        else:
            is_field = token in bare_fields
        if is_field and after != "(":
            used.append(token)
            if after in _ASSIGNMENTS or before in ("++", "--"):
                written.append(token)
    return used, written


def _bare_fields(language: Language, method: Method, tokens: list[str]) -> set[str]:
    """The tokens that mean a field even with no receiver before them."""
    not_local = set(tokens).difference(variable.name for variable in method.variables)
    fields: set[str] = set()
    for scope in method.scope.outwards():
        if language.implicit_self or not scope.is_class:
            fields.update(filter(scope.fields.__contains__, not_local))
    if language.field_names and method.scope.is_class:
        fields.update(filter(re.compile(language.field_names).fullmatch, not_local))
    return fields
