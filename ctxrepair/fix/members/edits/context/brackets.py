"""Pairs of brackets in tokens, and the items between them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ctxrepair.syntax.lexer import CLOSERS, OPENERS, Tokens, is_break, is_word
from ctxrepair.syntax.sequences import Span

_CALLED_KEYWORDS = ("this", "super")


class Bracket(NamedTuple):
    """A pair of brackets and the comma-separated items between them. It may open or close on another line."""

    open: int
    close: int
    items: list[Span]
    callee: str  # empty unless these are a call's arguments

    def shifted(self, by: int) -> "Bracket":
        items = [(start + by, end + by) for start, end in self.items]
        return Bracket(self.open + by, self.close + by, items, self.callee)

    def item_tokens(self, tokens: Tokens) -> list[Tokens]:
        return [tokens[start:end] for start, end in self.items]


def brackets_in(tokens: Tokens, keywords: frozenset[str]) -> Iterator[Bracket]:
    """In the order in which they close."""
    unclosed: list[list[int]] = []  # for each open bracket, its position and those of its commas
    for position, token in enumerate(tokens):
        if token in OPENERS:
            unclosed.append([position])
        elif token == "," and unclosed:
            unclosed[-1].append(position)
        elif token in CLOSERS and unclosed:
            separators = [*unclosed.pop(), position]
            opening = separators[0]
            callee = _callee(tokens, opening, keywords) if token == ")" else ""
            yield Bracket(opening, position, _items_between(tokens, separators), callee)


def _items_between(tokens: Tokens, separators: list[int]) -> list[Span]:
    items = []
    for left, right in pairwise(separators):
        start, end = left + 1, right
        if is_break(tokens[start]):
            start += 1
        if is_break(tokens[end - 1]):
            end -= 1
        if start < end:
            items.append((start, end))
    return items


def _callee(tokens: Tokens, opening: int, keywords: frozenset[str]) -> str:
    if opening == 0:
        return ""
    name = tokens[opening - 1]
    can_be_called = is_word(name) and (name not in keywords or name in _CALLED_KEYWORDS)
    return name if can_be_called else ""
