"""Features from the names of two methods and of their classes, word by word."""

import numpy as np

from ctxrepair.index.bags import terms_of
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, among, owners_of, ranges
from ctxrepair.syntax.words import words

ACCESSOR_WORDS = ("get", "set", "is", "has")

Words = tuple[str, ...]


def naming_features(index: Index, target: int, methods: np.ndarray) -> Arrays:
    """Features with one value for each of `methods`."""
    target_name, target_owner = _name_and_owner(index, target)
    names = []
    owners = []
    for method in methods.tolist():
        name, owner = _name_and_owner(index, method)
        names.append(name)
        owners.append(owner)

    features = _compare("name", target_name, names) | _compare("owner", target_owner, owners)
    return features | {
        "name_in_target_comments": _shares_found(index, target, names, "comments"),
        "comments_have_target_name": _share_held(index, methods, target_name, "comments"),
        "accessor": np.array([_is_accessor(name) for name in names]),
        "target_accessor": np.full(len(methods), _is_accessor(target_name)),
        "name_in_target": _shares_found(index, target, names),
        "owner_in_target": _shares_found(index, target, owners),
        "has_target_name": _share_held(index, methods, target_name),
        "has_target_owner": _share_held(index, methods, target_owner),
    }


def _name_and_owner(index: Index, method: int) -> tuple[Words, Words]:
    """A function outside any class is owned by its file."""
    label = index.label(method)
    file_stem = index.path_of(method).rpartition("/")[2].partition(".")[0]
    return words(label.name), words(label.scope or file_stem)


def _compare(prefix: str, own: Words, others: list[Words]) -> Arrays:
    own_words = set(own)
    rows = []
    for other in others:
        shared = len(own_words.intersection(other))
        rows.append((own[:1] == other[:1], own[-1:] == other[-1:], own[1:] == other[1:], shared, len(other)))
    same_start, same_end, same_rest, shared_words, length = np.array(rows).T
    return {
        f"{prefix}_same_start": same_start,
        f"{prefix}_same_end": same_end,
        f"{prefix}_same_rest": same_rest * (length > 1),  # as with readHeader and writeHeader
        f"{prefix}_words_shared": shared_words,
        f"{prefix}_words_extra": length - shared_words,
        f"{prefix}_words_lacking": len(own) - shared_words,
    }


def _is_accessor(name: Words) -> bool:
    return len(name) > 1 and name[0] in ACCESSOR_WORDS


def _shares_found(index: Index, method: int, names: list[Words], bag_name: str = "words") -> np.ndarray:
    """For each name, the share of its words that one method has."""
    lengths = np.array([len(name) for name in names])
    all_words: list[str] = []
    for name in names:
        all_words += name
    found = among(terms_of(bag_name, all_words), index.bags[bag_name].terms_in(method))
    return np.asarray(np.bincount(owners_of(lengths), found, len(names)) / np.maximum(lengths, 1))


def _share_held(index: Index, methods: np.ndarray, name: Words, bag_name: str = "words") -> np.ndarray:
    """For each method, the share of one name's words that it has."""
    bag = index.bags[bag_name]
    terms = bag.terms[ranges(bag.starts[methods], bag.sizes[methods])]
    found = among(terms, terms_of(bag_name, name))
    return np.bincount(owners_of(bag.sizes[methods]), found, len(methods)) / max(len(name), 1)
