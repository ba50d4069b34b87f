"""The methods that are worth scoring for some failures, and the numbers that the model sees of each."""

from typing import NamedTuple

import numpy as np

from ctxrepair.fix.locate.suspects.evidence import Evidence, stem_of
from ctxrepair.fix.locate.suspects.reach import Reach
from ctxrepair.fix.locate.suspects.recent import LinesByPath
from ctxrepair.fix.locate.suspects.talk import line_with_message, talk_features, title_words
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, best_first
from ctxrepair.syntax.words import words

SHORTLIST = 150
MOST_UNCOMMITTED = 100  # methods that join it for that reason alone
SEARCHED_FOR_MESSAGE = 20  # the methods with the most of its words
SPANS_IN_COMMITS = (1, 10, 100)
HALF_LIVES_IN_COMMITS = (5, 200)

# These vary in size from one failure to the next, so each is given as a share of its largest value.
_SCALED = (
    *("walk", "guided_walk", "path", "path_from_all", "path_from_failing", "path_from_feeding"),
    *("path_from_only_here", "path_from_trace", "nearness", "class_walk", "file_words", "caller_words"),
    *("title_like_name", "title_in_code", "title_in_comments", "message_in_code", "message_names"),
    *("feeding_in_code", "feeding_tokens", "own_in_code", "own_in_comments", "own_tokens", "subject_in_code"),
)
# The shortlist is the best by the plain sum of these.
_SHORTLISTING = (
    *("walk", "guided_walk", "path", "path_from_trace", "nearness", "title_like_name", "title_in_code"),
    *("own_in_code", "own_tokens", "message_in_code", "in_subject", "file_words", "class_walk", "in_trace"),
)


class Candidates(NamedTuple):
    methods: np.ndarray  # in the order of the index
    features: Arrays  # with one value for each of them

    def only(self, kept: np.ndarray) -> "Candidates":
        return Candidates(self.methods[kept], {name: values[kept] for name, values in self.features.items()})


def gather_candidates(evidence: Evidence) -> Candidates:
    index = evidence.index
    features = _features_of_all(evidence)
    for name in _SCALED:
        features[name] = features[name] / max(features[name][index.shown].max(initial=0), 1e-12)
    methods = _shortlist(evidence, features)
    features = {name: values[methods] for name, values in features.items()}
    features |= _size_features(index, methods) | _naming_features(evidence, methods)
    features |= _history_features(evidence, methods)

    features["holds_message"] = np.zeros(len(methods))
    for row in best_first(features["message_in_code"], SEARCHED_FOR_MESSAGE):
        features["holds_message"][row] = line_with_message(evidence, methods[row]) is not None
    return Candidates(methods, {name: np.asarray(values, np.float32) for name, values in features.items()})


def changed_share(index: Index, methods: np.ndarray, changed: LinesByPath) -> np.ndarray:
    """Of each method: how many of its lines are among the changed ones, from 0 to 1."""
    shares = np.zeros(len(methods))
    for row, method in enumerate(methods):
        if lines := changed.get(index.path_of(method)):
            own = range(index.methods.line[method], index.methods.end_line[method] + 1)
            shares[row] = len(lines.intersection(own)) / len(own)
    return shares


def _features_of_all(evidence: Evidence) -> Arrays:
    index = evidence.index
    features = talk_features(evidence) | _mention_features(evidence)
    speech = sum(_relative(features[name]) for name in ("title_like_name", "title_in_code", "own_in_code"))
    mentioned = features["in_subject"] | features["class_in_body"] | features["class_in_helpers"]
    reach = Reach(evidence, mentioned | evidence.inherited_by(mentioned))
    features |= reach.of_tests(affinity=0.2 + speech + features["in_subject"]) | reach.of_traces()

    methods_in_file = np.maximum(index.files.method_count, 1)
    caller_words = np.zeros(len(index))
    np.maximum.at(caller_words, index.graph.callee, (speech * features["nearness"])[index.graph.caller])
    return features | {
        "class_walk": np.bincount(index.scope, features["guided_walk"])[index.scope],
        "file_words": (np.bincount(index.file, speech**2, len(methods_in_file)) / methods_in_file**0.5)[
            index.file
        ],
        "file_in_trace": np.minimum(np.bincount(index.file, features["trace_depth"])[index.file], 1),
        "caller_words": caller_words,
        "fan_in": np.log1p(reach.fan_in),
        "fan_out": np.log1p(reach.fan_out),
    }


def _mention_features(evidence: Evidence) -> Arrays:
    """Whether the tests name each method, or its class."""
    in_subject = evidence.classes_named(evidence.subjects)
    features = {"in_subject": in_subject, "subject_inherits": evidence.inherited_by(in_subject)}
    for part in ("feeding", "body", "helpers"):
        names = evidence.names_on({line for test in evidence.tests for line in test.parts[part]})
        features[f"class_in_{part}"] = evidence.classes_named(names)
        features[f"name_in_{part}"] = evidence.methods_named(names)
    features["body_inherits"] = evidence.inherited_by(features["class_in_body"])
    said = f"{evidence.message} {evidence.hint}".replace(".", " ").replace("'", " ").split()
    features["class_in_message"] = evidence.classes_named(said)
    return features


def _shortlist(evidence: Evidence, features: Arrays) -> np.ndarray:
    index = evidence.index
    rough = np.sum([np.sqrt(features[name], dtype=float) for name in _SHORTLISTING], axis=0)
    eligible = np.flatnonzero(index.shown & ~index.methods.abstract & (rough > 0))
    # A fault needs room, so larger methods go first.
    best = eligible[best_first(rough[eligible] * np.log1p(index.methods.tokens[eligible]), SHORTLIST)]

    in_edited_files = [method for path in evidence.recent.uncommitted for method in index.methods_in(path)]
    edited = np.array(in_edited_files, np.intp)
    edited = edited[index.shown[edited] & (changed_share(index, edited, evidence.recent.uncommitted) > 0)]
    edited = edited[best_first(rough[edited], MOST_UNCOMMITTED)]
    return np.unique(np.concatenate([best, edited, np.flatnonzero(features["in_trace"])]))


def _size_features(index: Index, methods: np.ndarray) -> Arrays:
    table = index.methods
    return {
        "tokens": np.log1p(table.tokens[methods]),
        "branches": np.log1p(table.branches[methods]),
        "logic": np.log1p(table.logic[methods]),
        "straight": table.branches[methods] + table.logic[methods] == 0,
        "constructor": table.constructor[methods],
        "hidden": table.hidden[methods],
        "static": table.static[methods],
        "writes": np.log1p(index.bags["writes"].sizes[methods]),
        "comments": np.log1p(index.bags["comments"].sizes[methods]),
        "file_methods": np.log1p(index.files.method_count[index.file[methods]]),
    }


def _naming_features(evidence: Evidence, methods: np.ndarray) -> Arrays:
    """How far the tests' names and folders agree with those of each method."""
    index = evidence.index
    title, subject = set(title_words(evidence)), set(words(" ".join(evidence.subjects)))
    joined_titles = ["".join(words(name)) for name in [*evidence.test_names, evidence.hint]]
    folders = {word for test in evidence.tests for word in test.file.path.split("/")[:-1]}
    rows = []
    for method in methods:
        label, path = index.label(method), index.path_of(method)
        name = "".join(words(label.name))
        owner = set(words(label.scope.partition(".")[0] or stem_of(path)))
        file = set(words(stem_of(path)))
        own_folders = set(path.split("/")[:-1]) - {"src", "main", "lib"}
        rows.append(
            (
                bool(name) and name in joined_titles,
                len(name) > 2 and any(each.startswith(name) for each in joined_titles),
                max(_likeness(owner, subject), _likeness(file, subject)),
                len(owner & title) / max(len(owner), 1),
                len(own_folders & folders) / max(len(own_folders), 1),
            )
        )
    names = ("is_title", "starts_title", "like_subject", "class_in_title", "same_folders")
    return dict(zip(names, np.array(rows, float).reshape(-1, len(names)).T, strict=True))


def _history_features(evidence: Evidence, methods: np.ndarray) -> Arrays:
    index, recent = evidence.index, evidence.recent
    paths = [index.path_of(method) for method in methods]
    features = {"uncommitted": changed_share(index, methods, recent.uncommitted) > 0}
    for count in SPANS_IN_COMMITS:
        share = changed_share(index, methods, recent.in_last_commits(count, set(paths)))
        features[f"changed_in_{count}"] = share > 0
        features[f"share_changed_in_{count}"] = share
    for half_life in HALF_LIVES_IN_COMMITS:
        features[f"file_heat_{half_life}"] = np.log1p(recent.heat(paths, half_life))
    return features


def _relative(values: np.ndarray) -> np.ndarray:
    return np.asarray(values / max(values.max(initial=0), 1e-12))


def _likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
