"""The keys under which an edit is counted, from its exact tokens to the bare shape of its place.

A key is spelt with a letter for each part that it hashes:

    k l [o -> n] r s

`o` is the old tokens and `n` the new. `k` and `l` are the two tokens on their left, and `r` and `s` the two
on their right. A capital letter means the shapes of those tokens, and `f` that of the line's first token.
`c` is the name before the innermost open bracket, and `w` the words that differ where a name becomes another.
"""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ctxrepair.fix.members.edits.ranking.counts import extended, fingerprint, shape
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, TokenEdit, Tokens
from ctxrepair.syntax.sequences import positions_of
from ctxrepair.syntax.words import words

EDIT_KEYS = (
    *("on", "lon", "onr", "klon", "ON", "LONR", "KLONRS", "LOnR", "On", "oN", "fON"),  # the edit
    *("n", "ln", "nr"),  # what it brings in
    *("o", "lo", "or", "LOR", "KLORS", "lOr"),  # what it changes, into anything
    *("con", "cn", "co", "fOn", "w"),
)
ANYWHERE_KEYS = ("on", "lon", "onr", "ON", "LONR", "LOnR", "n", "o", "lo", "LOR", "w")  # for all languages
_PARTS = "oOnNklrsKLRSfcw"  # in the order of `_hash_parts`
KEPT = "§"  # in place of the tokens that an edit wraps or unwraps


class _HashedTokens(NamedTuple):
    text: str  # with a space on either side of each token
    exact: int
    shapes: int


def edit_keys(language: Language, edited: Iterable[tuple[Tokens, Iterable[TokenEdit]]]) -> np.ndarray:
    """A row for each of `EDIT_KEYS`, and a column for each edit of each line. Breaks come unindented."""
    table = np.array(_hash_parts(language, edited), np.uint32).reshape(-1, len(_PARTS))
    parts = dict(zip(_PARTS, table.T, strict=True))
    keys = np.empty((len(EDIT_KEYS), len(table)), np.uint32)
    for row, letters in enumerate(EDIT_KEYS):
        keys[row] = fingerprint(letters)
        for letter in letters:
            keys[row] = extended(keys[row], parts[letter])
    return keys


def _hash_parts(
    language: Language, edited: Iterable[tuple[Tokens, Iterable[TokenEdit]]]
) -> list[tuple[int, ...]]:
    """For each edit, the hash of each of `_PARTS`."""

    @cache
    def hashed(tokens: Tokens) -> _HashedTokens:
        text = f" {' '.join(tokens)} "
        shapes = " ".join([shape(language, token) for token in tokens])
        return _HashedTokens(text, fingerprint(text), fingerprint(shapes))

    rows: list[tuple[int, ...]] = []
    for tokens, edits in edited:
        padded = (BREAK, BREAK, *tokens, BREAK, BREAK, BREAK)  # a token's position here is 2 higher
        exact = list(map(fingerprint, padded))
        shapes = [fingerprint(shape(language, token)) for token in padded]
        first_shape = shapes[3]  # after the line's own break
        callees = list(map(fingerprint, _callees(tokens)))
        for start, end, new_tokens in edits:
            old_tokens = tokens[start:end]
            old, new = hashed(old_tokens), hashed(new_tokens)
            if old_tokens and new_tokens and (old.text in new.text or new.text in old.text):
                old, new = map(hashed, _with_kept_part_hidden(old_tokens, new_tokens))
            left = slice(start, start + 2)
            right = slice(end + 2, end + 4)
            neighbours = (*exact[left], *exact[right], *shapes[left], *shapes[right])
            setting = (first_shape, callees[start], _rewording(old_tokens, new_tokens))
            rows.append((old.exact, old.shapes, new.exact, new.shapes, *neighbours, *setting))
    return rows


def _callees(tokens: Tokens) -> list[str]:
    """For each position, and for the end, the token before the innermost bracket that is open there."""
    callees = [""]
    unclosed = [""]
    for before, token in pairwise(("", *tokens)):
        if token in OPENERS:
            unclosed.append(before)
        elif token in CLOSERS and len(unclosed) > 1:
            unclosed.pop()
        callees.append(unclosed[-1])
    return callees


def _rewording(old: Tokens, new: Tokens) -> int:
    """`getMinX` -> `getMaxX` and `min_size` -> `max_size` have the same hash."""
    if len(old) != 1 or len(new) != 1:
        return 0
    old_words, new_words = set(words(old[0])), set(words(new[0]))
    return fingerprint(" ".join([*sorted(old_words - new_words), KEPT, *sorted(new_words - old_words)]))


def _with_kept_part_hidden(old: Tokens, new: Tokens) -> tuple[Tokens, Tokens]:
    """`a.b` -> `len(a.b)` gives `§` -> `len(§)`, so that one wrapping counts the same around anything."""
    if len(old) < len(new):
        return (KEPT,), _hide(old, new)
    return _hide(new, old), (KEPT,)


def _hide(inner: Tokens, outer: Tokens) -> Tokens:
    at = min(positions_of(inner, outer), default=0)  # it may be found only in the text of a string
    return (*outer[:at], KEPT, *outer[at + len(inner) :])
