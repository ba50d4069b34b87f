"""Small operations on sequences of tokens."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from ctxrepair.syntax.alignment import difference, matching_blocks
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, TokenEdit, Tokens, nesting

Span = tuple[int, int]  # of tokens; the end is not included

DEPTH_CHANGE = dict.fromkeys(OPENERS, 1) | dict.fromkeys(CLOSERS, -1)


def token_at(tokens: Tokens, position: int) -> str:
    """The token at a position, or the empty string past the end."""
    return tokens[position] if position < len(tokens) else ""


def positions_of(piece: Tokens, tokens: Tokens) -> list[int]:
    """Every position at which `piece` starts in `tokens`."""
    return [at for at in range(len(tokens)) if tokens[at : at + len(piece)] == piece]


def triples(tokens: Tokens) -> Iterable[tuple[str, str, str]]:
    """Each token but the first and the last, between its neighbours."""
    return zip(tokens, tokens[1:], tokens[2:], strict=False)


def unqualified(tokens: Tokens, dots: tuple[str, ...] = (".",)) -> list[str]:
    """The tokens that do not follow a dot. The first, which is a break, is left out."""
    return [token for before, token in pairwise(tokens) if before not in dots]


def is_balanced(tokens: Iterable[str]) -> bool:
    return nesting(tokens) == (0, 0)


def lines_of(tokens: Tokens) -> list[Tokens]:
    """Each line starts with its break, so `line[0]` is its indentation and `line[1:]` its code."""
    starts = [position for position, token in enumerate(tokens) if token[0] == BREAK]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def first_line(tokens: Tokens) -> Tokens:
    """The code of the first line, without its break."""
    lines = lines_of(tokens)
    return lines[0][1:] if lines else ()


def joined(lines: Iterable[Tokens]) -> Tokens:
    return tuple(chain.from_iterable(lines))


def closest_line(tokens: Tokens, lines: list[Tokens]) -> Tokens:
    """The line whose set of tokens is most like that of `tokens`; empty if there are no lines."""
    wanted = set(tokens)

    def jaccard(line: Tokens) -> float:
        return len(wanted.intersection(line)) / len(wanted.union(line))

    return max(lines, key=jaccard, default=())


def reindented(tokens: Tokens, old_break: str, new_break: str) -> Tokens:
    """Shift the lines that are indented at least as far as `old_break`, so that it becomes `new_break`."""
    shifted = list(tokens)
    for position, token in enumerate(tokens):
        if token.startswith(old_break):
            shifted[position] = new_break + token.removeprefix(old_break)
    return tuple(shifted)


def differences(old: Tokens, new: Tokens) -> list[TokenEdit]:
    """The separate edits that turn `old` into `new`, from left to right."""
    start, end, new_middle = difference(old, new)
    old_middle = old[start:end]
    if not old_middle and not new_middle:
        return []
    if set(new_middle).isdisjoint(old_middle):  # the commonest case needs no alignment
        return [(start, end, new_middle)]

    edits = []
    old_done = new_done = 0
    past_the_end = (len(old_middle), len(new_middle), 0)
    for old_start, new_start, size in [*matching_blocks(old_middle, new_middle), past_the_end]:
        if old_done < old_start or new_done < new_start:
            edits.append((start + old_done, start + old_start, new_middle[new_done:new_start]))
        old_done = old_start + size
        new_done = new_start + size
    return edits


def with_edits(tokens: Tokens, edits: Sequence[TokenEdit]) -> Tokens:
    """The edits must be in order, and must not overlap."""
    for start, end, new in reversed(edits):
        tokens = tokens[:start] + new + tokens[end:]
    return tokens
