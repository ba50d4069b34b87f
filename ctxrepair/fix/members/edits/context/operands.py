"""Taking an expression's tokens apart at its operators. Candidates are too many to parse."""

from collections.abc import Container

from ctxrepair.syntax.lexer import Tokens
from ctxrepair.syntax.sequences import DEPTH_CHANGE


def split_at(tokens: Tokens, separators: Container[str]) -> list[Tokens]:
    """The parts between the separators that stand outside all brackets."""
    parts = []
    start = depth = 0
    for at, token in enumerate(tokens):
        depth += DEPTH_CHANGE.get(token, 0)
        if depth == 0 and token in separators:
            parts.append(tokens[start:at])
            start = at + 1
    parts.append(tokens[start:])
    return parts


def closing(tokens: Tokens, opening: int) -> int:
    """The position of the bracket that closes the one at `opening`; past the end if none does."""
    depth = 0
    for at in range(opening, len(tokens)):
        depth += DEPTH_CHANGE.get(tokens[at], 0)
        if depth == 0:
            return at
    return len(tokens)


def without_parentheses(tokens: Tokens) -> Tokens:
    while tokens[:1] == ("(",) and closing(tokens, 0) == len(tokens) - 1:
        tokens = tokens[1:-1]
    return tokens
