"""The keys under which single tokens are counted: as added by an edit, as removed, and as in the edited line.

A pair of a word in the line and a word that is added says, for example, that `open` draws `encoding`.
"""

import numpy as np

from ctxrepair.fix.members.edits.ranking.counts import extended, fingerprint, fingerprints
from ctxrepair.syntax.lexer import Tokens, is_word

ADDED = "§added"
REMOVED = "§removed"
IN_LINE = "§in line"


def keys_as(role: str, token_hashes: np.ndarray) -> np.ndarray:
    return extended(token_hashes, np.full(1, fingerprint(role), np.uint32))


def pair_keys(line_hashes: np.ndarray, added_hashes: np.ndarray) -> np.ndarray:
    """A row for each word of the line, and a column for each added token."""
    return extended(keys_as(IN_LINE, line_hashes)[:, None], added_hashes)


def word_hashes(tokens: Tokens) -> np.ndarray:
    return fingerprints(set(filter(is_word, tokens)))


def token_keys(old: Tokens, new: Tokens) -> np.ndarray:
    """All the keys of one changed line."""
    added = tuple(set(new) - set(old))
    line_words = word_hashes(old)
    keys = [
        keys_as(ADDED, fingerprints(added)),
        keys_as(REMOVED, fingerprints(set(old) - set(new))),
        keys_as(IN_LINE, line_words),
        pair_keys(line_words, word_hashes(added)).ravel(),
    ]
    return np.concatenate(keys)
