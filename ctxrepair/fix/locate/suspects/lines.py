"""The numbers that the model sees of each line of a suspect method."""

import re
from collections.abc import Sequence

import numpy as np

from ctxrepair.fix.failures.failure import Frame
from ctxrepair.fix.locate.suspects.evidence import Evidence
from ctxrepair.fix.locate.suspects.features import SPANS_IN_COMMITS
from ctxrepair.fix.locate.suspects.talk import own_words, title_words, with_inflections
from ctxrepair.store.arrays import Arrays
from ctxrepair.syntax.words import words

_SHAPES = {
    "condition": re.compile(r"\b(if|elif|while)\b|^(&&|\|\||and |or )"),
    "loop": re.compile(r"\b(for|foreach|while)\b"),
    "returns": re.compile(r"^return\b"),
    "throws": re.compile(r"^(throw|raise|panic)\b"),
    "assigns": re.compile(r"[^=!<>]=[^=]"),
    "compares": re.compile(r"[=!<>]=| [<>] "),
    "computes": re.compile(r" [-+*/%] "),
    "has_number": re.compile(r"\b\d"),
    "has_string": re.compile(r"[\"']"),
    "calls": re.compile(r"\w\("),
    "logs": re.compile(r"(?i)^(\w+\.)?(log\w*|console|warnings|print\w*)\b"),
    "only_keywords": re.compile(r"^\W*(else|try|finally|break|continue|default|do|pass)\W*$"),
}
_NAME = re.compile(r"[^\W\d]\w*")
_ASSIGNED = re.compile(r"(\w+)(?:: *[\w.<>\[\]]+)? *[-+:]?=[^=]")


def line_features(evidence: Evidence, method: int, lines: Sequence[int]) -> Arrays:
    """With one value for each of `lines`, which are the method's lines of code in order."""
    path = evidence.index.path_of(method)
    written = [evidence.text_at(Frame(path, line)) for line in lines]
    texts = [text.strip() for text in written]
    features: dict[str, Sequence[float]] = {}
    for name, pattern in _SHAPES.items():
        features[name] = [bool(pattern.search(text)) for text in texts]
    features["length"] = [np.log1p(len(_NAME.findall(text))) for text in texts]
    features["first"] = [line == lines[0] for line in lines]
    features["last"] = [line == lines[-1] for line in lines]
    features["continues"] = [False, *(text.endswith((",", "(", "+")) for text in texts[:-1])]

    features["title_words"] = _shared(texts, with_inflections(title_words(evidence)))
    features["own_words"] = _shared(texts, own_words(evidence))
    features["message_words"] = _shared(texts, dict.fromkeys(words(evidence.message), 1.0))
    for count in SPANS_IN_COMMITS:
        changed = evidence.recent.in_last_commits(count, [path]).get(path, set())
        features[f"changed_in_{count}"] = [line in changed for line in lines]
    features["uncommitted"] = [line in evidence.recent.uncommitted.get(path, ()) for line in lines]

    arrays = {name: np.array(values, np.float32) for name, values in features.items()}
    return arrays | _trace_features(evidence, method, np.array(lines), written)


def _shared(texts: list[str], weights: dict[str, float]) -> list[float]:
    """Of each line: the worth of the words that it has, each split among the lines that have it."""
    found = [weights.keys() & words(text) for text in texts]
    users = {word: sum(word in each for each in found) for word in set().union(*found)}
    return [np.log1p(sum(weights[word] / users[word] for word in each)) for each in found]


def _trace_features(evidence: Evidence, method: int, lines: np.ndarray, written: list[str]) -> Arrays:
    names = ("in_trace", "near_trace", "after_trace", "guards_trace", "feeds_trace")
    features = {name: np.zeros(len(lines), np.float32) for name in names}
    frames = [step.frame for case in evidence.cases for step in case.steps if step.method == method]
    if not frames:
        return features
    line = frames[0].line
    text = evidence.text_at(frames[0])
    features["in_trace"][np.isin(lines, [frame.line for frame in frames])] = 1
    features["near_trace"] += 1 / (1 + np.abs(lines - line)) ** 0.5
    features["after_trace"] += lines > line

    used = set(_NAME.findall(text))
    for row in reversed(np.flatnonzero(lines < line)):
        if not features["guards_trace"].any() and _indent(written[row]) < _indent(text):
            features["guards_trace"][row] = 1
        if assigned := used.intersection(_ASSIGNED.findall(written[row])):
            features["feeds_trace"][row] = 1
            used -= assigned
    return features


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
