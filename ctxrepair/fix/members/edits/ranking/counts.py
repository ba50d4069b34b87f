"""How often short runs of tokens, and kinds of edit, were seen. Only their hashes are kept.

Trained models hold these hashes, so the way in which they are computed must not change.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ctxrepair.store.arrays import Arrays
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import BREAK, is_string, is_word

LONGEST_NGRAM = 4
MIXER = np.uint32(0x9E3779B1)  # the multiplier of Fibonacci hashing


@dataclass(frozen=True)
class Counts:
    keys: np.ndarray  # sorted
    counts: np.ndarray

    @classmethod
    def of(cls, hashes: np.ndarray) -> "Counts":
        return cls(*np.unique(hashes, return_counts=True))

    @classmethod
    def empty(cls) -> "Counts":
        return cls.of(np.zeros(0, np.uint32))

    def look_up(self, hashes: np.ndarray) -> np.ndarray:
        """The count of each hash, in an array of the same shape."""
        if not len(self.keys):
            return np.zeros(hashes.shape, np.float32)
        places = np.minimum(np.searchsorted(self.keys, hashes), len(self.keys) - 1)
        return np.where(self.keys[places] == hashes, self.counts[places], 0).astype(np.float32)

    def to_arrays(self, prefix: str) -> Arrays:
        steps = np.diff(self.keys, prepend=np.uint32(0))  # these compress better than the keys
        return {f"{prefix}.steps": steps, f"{prefix}.counts": self.counts}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> "Counts":
        return cls(np.cumsum(arrays[f"{prefix}.steps"], dtype=np.uint32), arrays[f"{prefix}.counts"])


@lru_cache(maxsize=200_000)
def fingerprint(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(fingerprint, texts), np.uint32)


def shape_fingerprints(language: Language, tokens: Iterable[str]) -> np.ndarray:
    return fingerprints(shape(language, token) for token in tokens)


def extended(hashes: np.ndarray, next_parts: np.ndarray) -> np.ndarray:
    """The hashes of sequences that have each grown by one part."""
    return np.asarray((hashes ^ (hashes >> 15)) * MIXER + next_parts)


def ngrams(token_hashes: np.ndarray) -> np.ndarray:
    """Row k holds, for each position, the hash of the k + 1 tokens that end there."""
    rows = np.zeros((LONGEST_NGRAM, len(token_hashes)), np.uint32)
    rows[0] = token_hashes
    for order in range(1, LONGEST_NGRAM):
        rows[order, 1:] = extended(rows[order - 1, :-1], token_hashes[1:])
    return rows


@lru_cache(maxsize=200_000)
def shape(language: Language, token: str) -> str:
    """A token without what is peculiar to one project: names and literals give only their kind."""
    if is_string(token):
        return "§string"
    if is_word(token) and token not in language.keywords and token != language.idioms.this:
        if token.isupper():
            return "§CONSTANT"
        if token[0].isupper():
            return "§Type"
        return "§name"
    if token[0].isdigit() and token not in ("0", "1"):
        return "§number"
    return BREAK if token[0] == BREAK else token
