"""Which fields a method reads and writes, judged from its tokens."""

import re

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.outline import Method
from ctxrepair.syntax.tokens import is_name

_ASSIGNMENTS = frozenset(("=", "+=", "-=", "*=", "/=", "|=", "&=", "^=", "%=", "++", "--"))
_MEMBER_ACCESS = (".", "->", "?.")


def fields_used(language: Language, method: Method, tokens: list[str]) -> tuple[list[str], list[str]]:
    """Each use of a field or a top-level variable, and those of them that assign it."""
    scopes = [scope for scope in method.scope.outwards() if language.implicit_self or not scope.is_class]
    local = {variable.name for variable in method.variables}
    bare = {name for name in set(tokens) - local if any(name in scope.fields for scope in scopes)}
    if language.field_names and method.scope.is_class:
        bare.update(filter(re.compile(language.field_names).fullmatch, set(tokens) - local))
    own = {*language.self_names, *(each.name for each in method.variables if each.type == method.scope.name)}

    used, written = [], []
    padded = [" ", " ", *tokens, " "]
    for receiver, before, token, after in zip(padded, padded[1:], tokens, padded[3:], strict=False):
        is_field = receiver in own and is_name(token) if before in _MEMBER_ACCESS else token in bare
        if is_field and after != "(":
            used.append(token)
            if after in _ASSIGNMENTS or before in ("++", "--"):
                written.append(token)
    return used, written
