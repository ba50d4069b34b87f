"""Whether a space goes between two tokens that an edit has made neighbours."""

from itertools import pairwise

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.syntax.lexer import CLOSERS, OPENERS, Tokens, is_string, is_word

BRACKET_REACH = 200  # tokens above the bug in which a bracket may have been opened

_TIGHT_AFTER = ("(", "[", ".", "!", "~", "@", "::", "?.")
_TIGHT_BEFORE = (")", "]", ",", ";", ".", "::", "?.")
_INCREMENTS = ("++", "--")
_PREFIX_OPERATORS = ("-", "+", "*", "**", "&", *_INCREMENTS)
_VALUE_KEYWORDS = ("this", "super", "true", "false", "null", "None", "True", "False", "sizeof", "func")
_PRIMITIVES = ("int", "long", "short", "byte", "char", "float", "double", "boolean")


def space_before(site: BugSite, tokens: Tokens, at: int) -> str:
    """Two marks are spaced as the original spaces them, and anything else by the language's custom."""
    pair = (tokens[at - 1], tokens[at])
    if not any(map(is_word, pair)) and pair != (">", ">"):
        for original_pair, gap in zip(pairwise(site.tokens), site.gaps, strict=False):
            if original_pair == pair and not gap.strip():
                return gap
    return "" if _is_tight(site, tokens, at) else " "


def _is_tight(site: BugSite, tokens: Tokens, at: int) -> bool:
    before, token = tokens[at - 1], tokens[at]
    is_python = site.language.name == "python"
    if before in _TIGHT_AFTER or token in _TIGHT_BEFORE:
        return True
    if before in _PREFIX_OPERATORS:
        is_binary = _ends_value(site, tokens[at - 2]) or tokens[at - 2] in _INCREMENTS
        if not is_binary:
            return token not in _PREFIX_OPERATORS  # `- -x` must not become `--x`
    hugs_type_bracket = (before == "<" or token == "(") and _is_type_bracket(tokens, at - 1)
    if hugs_type_bracket or _is_type_bracket(tokens, at):
        return not is_python
    if token in ("(", "[", *_INCREMENTS):
        return _ends_value(site, before) or (token == "[" and before in _PRIMITIVES)
    if ":" in (before, token):
        if token == ":" and (is_python or "case" in tokens):
            return True
        return is_python and _enclosing_bracket(site, tokens, at) == "["  # a slice
    if "=" in (before, token):
        return is_python and _enclosing_bracket(site, tokens, at) == "("  # a named argument
    if before == token == ">":
        return True
    return is_python and (before == "{" or token == "}")


def _ends_value(site: BugSite, token: str) -> bool:
    if site.is_name(token) or token in _VALUE_KEYWORDS:
        return True
    return token[0].isdigit() or is_string(token) or token in CLOSERS


def _enclosing_bracket(site: BugSite, tokens: Tokens, at: int) -> str:
    """The innermost bracket that is open at a position; empty if there is none."""
    opened = []
    for token in site.method_above[-BRACKET_REACH:] + tokens[:at]:
        if token in OPENERS:
            opened.append(token)
        elif token in CLOSERS and opened:
            opened.pop()
    return opened[-1] if opened else ""


def _is_type_bracket(tokens: Tokens, at: int) -> bool:
    """Whether this is the `<` or the `>` of `List<String>`."""
    if tokens[at] == "<":
        name = tokens[at - 1]
        return name[0].isupper() and not name.isupper() and ">" in tokens[at:]
    if tokens[at] != ">":
        return False
    opened = 0
    for earlier in range(1, at):
        if tokens[earlier] == "<" and _is_type_bracket(tokens, earlier):
            opened += 1
    return opened > tokens[:at].count(">")
