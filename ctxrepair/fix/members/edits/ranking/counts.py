"""How often short runs of tokens, and kinds of edit, were seen. Only their hashes are kept."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, TokenEdit, Tokens, is_string, is_word

ORDERS = 4  # the longest run that is counted
MIXER = np.uint32(0x9E3779B1)
KEPT = "§"  # in place of the tokens that an edit wraps or unwraps

# What an edit is counted by: its old and new tokens (o, n), their neighbours on the left (k, l) and on the
# right (r, s), and the first token of the line (f). A capital letter means the shapes of those tokens.
EDIT_KEYS = "on lon onr klon ON LONR KLONRS LOnR On oN fON n ln nr o lo or LOR KLORS lOr".split()  # noqa: SIM905


@dataclass(frozen=True)
class Counts:
    keys: np.ndarray  # sorted
    counts: np.ndarray

    @classmethod
    def of(cls, hashes: np.ndarray) -> "Counts":
        return cls(*np.unique(hashes, return_counts=True))

    def __call__(self, hashes: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.zeros(hashes.shape, np.float32)
        places = np.minimum(np.searchsorted(self.keys, hashes), len(self.keys) - 1)
        return np.where(self.keys[places] == hashes, self.counts[places], 0).astype(np.float32)


@lru_cache(maxsize=200_000)
def fingerprint(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(fingerprint, texts), np.uint32)


@lru_cache(maxsize=200_000)
def shape(language: Language, token: str) -> str:
    """A token without what is peculiar to one project."""
    if is_string(token):
        return "§string"
    if is_word(token) and token not in language.keywords and token != language.idioms.this:
        return "§CONSTANT" if token.isupper() else "§Type" if token[0].isupper() else "§name"
    if token[0].isdigit() and token not in ("0", "1"):
        return "§number"
    return BREAK if token[0] == BREAK else token


def runs(hashes: np.ndarray) -> np.ndarray:
    """Row k holds, for each position, the hash of the k + 1 tokens that end there."""
    found = np.empty((ORDERS, len(hashes)), np.uint32)
    found[0] = hashes
    for order in range(1, ORDERS):
        found[order, :1] = 0
        found[order, 1:] = (found[order - 1, :-1] ^ (found[order - 1, :-1] >> 15)) * MIXER + hashes[1:]
    return found


def edit_keys(language: Language, edits: Iterable[tuple[Tokens, Iterable[TokenEdit]]]) -> np.ndarray:
    """A row for each of `EDIT_KEYS`, and a column for each edit of each line. Breaks come unindented."""

    @cache
    def summary(tokens: Tokens) -> tuple[str, int, int]:
        text = f" {' '.join(tokens)} "
        return text, fingerprint(text), fingerprint(" ".join([shape(language, token) for token in tokens]))

    rows = []
    for tokens, own_edits in edits:
        padded = (BREAK, BREAK, *tokens, BREAK, BREAK, BREAK)
        plain, shapes = [*map(fingerprint, padded)], [fingerprint(shape(language, token)) for token in padded]
        for start, end, new in own_edits:
            old = tokens[start:end]
            before, after = summary(old), summary(new)
            if old and new and (before[0] in after[0] or after[0] in before[0]):
                inner, outer = (old, new) if len(old) < len(new) else (new, old)
                at = next((at for at in range(len(outer)) if outer[at : at + len(inner)] == inner), 0)
                sides = summary((KEPT,)), summary((*outer[:at], KEPT, *outer[at + len(inner) :]))
                before, after = sides if inner is old else sides[::-1]
            left, right = slice(start, start + 2), slice(end + 2, end + 4)
            around = (*plain[left], *plain[right], *shapes[left], *shapes[right], shapes[3])
            rows.append((*before[1:], *after[1:], *around))
    parts = dict(zip("oOnNklrsKLRSf", np.array(rows, np.uint32).reshape(-1, 13).T, strict=True))
    keys = np.empty((len(EDIT_KEYS), len(rows)), np.uint32)
    for row, letters in zip(keys, EDIT_KEYS, strict=True):
        row[:] = fingerprint(letters)
        for letter in letters:
            row[:] = (row ^ (row >> 15)) * MIXER + parts[letter]
    return keys
