"""Features from an edit itself: what kind of edit it is, and who else has the code that it touched."""

from collections.abc import Iterable

import numpy as np

from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.impact.features.text import scarcity
from ctxrepair.index.bags import PHRASE_TOKENS, phrases_of, terms_of
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, among, distinct
from ctxrepair.syntax.lexer import find_tokens, is_literal, is_word

THROWING_KEYWORDS = frozenset(("throw", "throws", "raise"))
NEARLY_ALL = 0.9  # of some code: a method with more counts as holding it


def edit_features(diff: TokenDiff, overlaps: Arrays) -> dict[str, float]:
    """The features that are the same for all suspects of one edit. `overlaps` are its `overlap_features`."""
    old = diff.old.method
    new = diff.new.method if diff.new else old  # removing a method changes nothing in its header
    touched = diff.removed + diff.added
    header_length = _header_length(diff)
    features: dict[str, float] = {
        "edit_splices": len(diff.splices),
        "edit_removed": len(diff.removed),
        "edit_added": len(diff.added),
        "edit_share": len(touched) / (len(diff.old.tokens) + len(diff.new_tokens) + 1),
        "edit_only_literals": all(map(is_literal, touched)),
        "edit_only_keywords": all(map(_looks_like_keyword, touched)),
        "edit_adds_branch": diff.added.count("if") - diff.removed.count("if"),
        "edit_removes_method": diff.new is None,
        "edit_parameters": len(new.parameters) - len(old.parameters),
        "edit_signature": new.signature != old.signature,
        "edit_returns": new.returns != old.returns,
        "edit_in_header": any(splice.start <= header_length for splice in diff.splices),
        "edit_returned_value": "return" in touched,
        "edit_throws": not THROWING_KEYWORDS.isdisjoint(touched),
    }
    for code in ("removed", "added", "context"):
        features[f"{code}_holders"] = int(np.count_nonzero(overlaps[f"{code}_share"] > NEARLY_ALL))
    return features


def overlap_features(diff: TokenDiff, index: Index) -> Arrays:
    """With one value a method: how much it has of what the edit removed, added and was surrounded by."""
    old_phrases = phrases_of(diff.old.tokens)
    new_phrases = phrases_of(diff.new_tokens)
    old_names = _names_and_literals(diff.old.tokens)
    new_names = _names_and_literals(diff.new_tokens)
    touched_names = terms_of("names", filter(is_word, diff.removed + diff.added))
    return {
        **_overlap(index, "removed", "phrases", _only_in(old_phrases, new_phrases)),
        **_overlap(index, "added", "phrases", _only_in(new_phrases, old_phrases)),
        **_overlap(index, "context", "phrases", _phrases_around_splices(diff, old_phrases)),
        **_overlap(index, "dropped_names", "names", _only_in(old_names, new_names)),
        **_overlap(index, "new_names", "names", _only_in(new_names, old_names)),
        **_overlap(index, "touched_names", "names", distinct(touched_names)),
    }


def unknown_names(diff: TokenDiff, index: Index) -> list[str]:
    """The names that an edit brings in and no method had, its own variables aside."""
    own_variables = {variable.name for variable in diff.new.method.variables} if diff.new else set()
    names = sorted(set(filter(is_word, diff.added)) - set(diff.old.tokens) - own_variables)
    terms, term_of_name = np.unique(terms_of("names", names), return_inverse=True)
    users = index.bags["names"].overlap(terms).frequency[term_of_name]
    return [names[position] for position in np.flatnonzero(users == 0)]


def _overlap(index: Index, prefix: str, bag: str, terms: np.ndarray) -> Arrays:
    overlap = index.bags[bag].overlap(terms)
    rarity_held = np.bincount(overlap.rows, overlap.rarity[overlap.terms], len(index))
    return {
        f"{prefix}_share": rarity_held / (overlap.rarity.sum() + 1e-6),
        f"{prefix}_scarcity": scarcity(overlap, len(index)),
    }


def _only_in(terms: np.ndarray, others: np.ndarray) -> np.ndarray:
    return distinct(terms[~among(terms, others)])


def _phrases_around_splices(diff: TokenDiff, old_phrases: np.ndarray) -> np.ndarray:
    is_near = np.zeros(len(old_phrases), bool)
    for splice in diff.splices:
        first = max(splice.start - 2 * PHRASE_TOKENS, 0)  # a phrase stands at its first token
        is_near[first : splice.stop + PHRASE_TOKENS] = True
    return distinct(old_phrases[is_near])


def _names_and_literals(tokens: Iterable[str]) -> np.ndarray:
    return terms_of("names", [token for token in tokens if is_word(token) or is_literal(token)])


def _looks_like_keyword(token: str) -> bool:
    return token.islower() and not is_literal(token)


def _header_length(diff: TokenDiff) -> int:
    """How many tokens of the old version come before its body."""
    method = diff.old.method
    header = diff.old.written[: method.header_end - method.start]
    return len(find_tokens(diff.old.language, header.decode(errors="replace")))
