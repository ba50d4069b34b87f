"""What the failure talks about: the words and names that it shares with each method."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from ctxrepair.fix.failures.failure import Frame
from ctxrepair.fix.locate.suspects.evidence import Evidence
from ctxrepair.index.bags import terms_of
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays
from ctxrepair.syntax.lexer import is_literal, is_word, tokenize
from ctxrepair.syntax.words import words

SHORTEST_MESSAGE_PIECE = 10  # characters of a string that must recur in the message

_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`""")
_PLACEHOLDER = re.compile(r"%[\w.()#+-]*|\$?\{[^{}]*\}|\\.")
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|s|e|ion|er)$")

Weights = Mapping[str, float]


def talk_features(evidence: Evidence) -> Arrays:
    """With one value a method."""
    index = evidence.index
    title = with_inflections(title_words(evidence))
    message = dict.fromkeys(words(evidence.message), 1.0)
    feeding = {line for test in evidence.tests for line in test.feeding}
    own = own_words(evidence)
    return {
        "title_in_name": coverage(index, "title", title),
        "title_like_name": cosines(index, "title", title),
        "title_in_code": cosines(index, "words", title),
        "title_in_comments": cosines(index, "comments", title),
        "message_in_code": cosines(index, "words", message),
        "message_in_name": coverage(index, "title", message),
        "message_names": cosines(index, "names", dict.fromkeys(re.findall(r"\w+", evidence.message), 1.0)),
        "feeding_in_code": cosines(index, "words", dict.fromkeys(_words_on(evidence, feeding), 1.0)),
        "feeding_tokens": cosines(index, "names", dict.fromkeys(_tokens_on(evidence, feeding), 1.0)),
        "own_in_code": cosines(index, "words", own),
        "own_in_name": coverage(index, "title", own),
        "own_in_comments": cosines(index, "comments", own),
        "own_tokens": cosines(index, "names", _own_tokens(evidence)),
        "subject_in_code": cosines(index, "words", dict.fromkeys(words(" ".join(evidence.subjects)), 1.0)),
        "subject_in_name": coverage(index, "title", with_inflections(words(" ".join(evidence.subjects)))),
    }


def title_words(evidence: Evidence) -> list[str]:
    """A hint says what a test's name does: what all this is about."""
    return list(words(" ".join([*evidence.test_names, evidence.hint])))


def own_words(evidence: Evidence) -> dict[str, float]:
    """Those of the failing tests, each with the share of its uses in the file that is theirs."""
    shares: dict[str, float] = {}
    for test in evidence.tests:
        for word, count in Counter(_words_on(evidence, test.body | test.later)).items():
            shares[word] = shares.get(word, 0) + (count / max(test.file.word_counts[word], count)) ** 0.5
    return {word: min(share, 1) for word, share in shares.items()}


def with_inflections(given: Iterable[str]) -> dict[str, float]:
    """The index does not stem its words, so `parsing` asks for `parse` and `parser` too."""
    weights: dict[str, float] = {}
    for word in given:
        stem = _ENDING.sub("", word)
        for ending in ("", "e", "s", "es", "ed", "ing", "er", "ion"):
            weights.setdefault(stem + ending, 0.7)
        weights[word] = 1.0
    return weights


def line_with_message(evidence: Evidence, method: int) -> int | None:
    """The first of a method's lines that has a string of which the message was made."""
    index = evidence.index
    path = index.path_of(method)
    for line in range(index.methods.line[method], index.methods.end_line[method] + 1):
        for strings in _STRING.findall(evidence.text_at(Frame(path, line))):
            for piece in _PLACEHOLDER.split("".join(strings)):
                if len(piece.strip()) >= SHORTEST_MESSAGE_PIECE and piece.strip() in evidence.message:
                    return line
    return None


def cosines(index: Index, bag: str, weights: Weights) -> np.ndarray:
    """Of each method's bag with some weighted terms, up to a factor that all share."""
    return np.asarray(_products(index, bag, weights) / index.bags[bag].norms)


def coverage(index: Index, bag: str, weights: Weights) -> np.ndarray:
    """How much of each method's bag the terms cover, from 0 to 1."""
    return np.asarray(_products(index, bag, weights) / index.bags[bag].norms ** 2)


def _products(index: Index, bag: str, weights: Weights) -> np.ndarray:
    terms, first = np.unique(terms_of(bag, weights), return_index=True)
    overlap = index.bags[bag].overlap(terms)
    worth = np.array(list(weights.values()))[first] * overlap.rarity**2
    return np.bincount(overlap.rows, worth[overlap.terms], len(index))


def _words_on(evidence: Evidence, lines: Iterable[Frame]) -> list[str]:
    """Comments too, since those of a test say what it is for."""
    return [word for line in lines for word in words(evidence.text_at(line))]


def _tokens_on(evidence: Evidence, lines: Iterable[Frame]) -> list[str]:
    tokens = []
    for line in lines:
        tokens += tokenize(evidence.test_files[line.path].language, evidence.text_at(line))
    return [token for token in tokens if is_word(token) or is_literal(token)]


def _own_tokens(evidence: Evidence) -> dict[str, float]:
    shares = {}
    for test in evidence.tests:
        for token, count in Counter(_tokens_on(evidence, test.body | test.later)).items():
            shares[token] = (count / max(test.file.name_counts[token], count)) ** 0.5
    return shares
