"""Features from the text: how much each method resembles a target, and what they have in common."""

import numpy as np

from ctxrepair.index.bags import BITS, Overlap
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, among, best_first, ranges

RARE = 8  # a term is rare if at most this many methods have it
MOST_BLENDED = 40  # neighbours, and class members, that a blended target takes in; it bounds the cost


def text_features(index: Index, target: int) -> Arrays:
    """Features with one value a method. That of a bag's own name is the cosine in that bag."""
    size = len(index)
    bags = index.bags
    overlaps = {}
    cosines = {}
    for name, bag in bags.items():
        overlaps[name] = bag.overlap(bag.terms_in(target))
        cosines[name] = bag.cosines(target, overlaps[name])

    shared_phrases = np.bincount(overlaps["phrases"].rows, minlength=size)
    names = overlaps["names"]
    rare_names = scarcity(names, size)
    name_is_rare = names.frequency <= RARE
    reads_of_written = bags["fields"].overlap(bags["writes"].terms_in(target))
    writes_of_read = bags["writes"].overlap(bags["fields"].terms_in(target))
    return cosines | {
        "phrases_of_target": shared_phrases / (bags["phrases"].sizes[target] + 1),
        "phrases_of_candidate": shared_phrases / (bags["phrases"].sizes + 1),
        "rare_phrases": scarcity(overlaps["phrases"], size),
        "rare_names": rare_names,
        "rare_names_for_size": rare_names / np.sqrt(bags["names"].sizes + 1),
        "rare_words": scarcity(overlaps["words"], size),
        "rare_fields": scarcity(overlaps["fields"], size),
        "rare_callees": scarcity(overlaps["callees"], size),
        "few_share_a_name": np.bincount(names.rows, name_is_rare[names.terms], size),
        "reads_its_writes": scarcity(reads_of_written, size),
        "writes_its_reads": scarcity(writes_of_read, size),
    }


def file_text_features(index: Index, target: int) -> Arrays:
    """A change to a method is often one to its overloads or its file, so the names in those count too."""
    in_file = np.flatnonzero(index.file == index.file[target])
    overloads = in_file[index.methods.name[in_file] == index.methods.name[target]]
    votes_of_file = votes(index, "names", in_file, np.full(len(in_file), len(in_file) ** -0.5))
    votes_between_files = np.bincount(index.file, votes_of_file)[index.file]
    return {
        "names_of_overloads": votes(index, "names", overloads, np.ones(len(overloads))),
        "names_of_file": votes_of_file,
        "names_between_files": votes_between_files / np.sqrt(index.files.method_count[index.file]),
    }


def file_mention_features(index: Index, target: int, methods: np.ndarray) -> Arrays:
    """For each of a few methods: whether the target's file names it or its class, and the other way round."""
    bag = index.bags["names"]
    first, stop = index.file_starts[index.file[target] : index.file[target] + 2]
    names_in_file = bag.terms[bag.starts[first] : bag.starts[stop]]
    class_names = _as_terms("names", index.scopes.name[index.scope[methods]])
    names_target_class = mentioned_by(index, "names", index.scopes.name[index.scope[target]])
    return {
        "file_mentions_class": among(class_names, names_in_file),
        "file_mentions_name": among(_as_terms("names", index.methods.name[methods]), names_in_file),
        "file_names_class": np.bincount(index.file, names_target_class)[index.file[methods]],
    }


def votes(index: Index, bag_name: str, voters: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What each method gets when each voter gives its weight to every term, split among its other users."""
    bag = index.bags[bag_name]
    entries = ranges(bag.starts[voters], bag.sizes[voters])
    terms, term_of_entry = np.unique(bag.terms[entries], return_inverse=True)
    given_to_term = np.bincount(term_of_entry, np.repeat(weights, bag.sizes[voters]))

    overlap = bag.overlap(terms)
    given_by_method = np.bincount(voters, weights, len(index))
    given_by_others = np.maximum(given_to_term[overlap.terms] - given_by_method[overlap.rows], 0)
    other_users = np.maximum(overlap.frequency - 1, 1)
    return np.bincount(overlap.rows, given_by_others / other_users[overlap.terms], len(index))


def scarcity(overlap: Overlap, size: int) -> np.ndarray:
    """For each method, what its shared terms are worth when each is 1, split among its other users."""
    worth = 1 / np.maximum(overlap.frequency - 1, 1)
    return np.bincount(overlap.rows, worth[overlap.terms], size)


def blended_similarity(
    index: Index, target: int, neighbours: np.ndarray, word_cosines: np.ndarray
) -> np.ndarray:
    """Each method's similarity to the target, once that has taken in its neighbours and its class."""
    class_members = np.flatnonzero(index.scope == index.scope[target])
    methods = [np.array([target])]
    weights = [np.ones(1)]
    for group in (neighbours, class_members):
        closest = group[best_first(word_cosines[group], MOST_BLENDED)]
        weight = 0.5 / max(len(closest), 2) ** 0.75  # a large group counts for a little more than a small one
        methods.append(closest)
        weights.append(np.full(len(closest), weight))
    products = index.bags["words"].dot(np.concatenate(methods), np.concatenate(weights))
    return np.asarray(products / max(products[target], 1e-9))


def mentions(index: Index, target: int, bag_name: str, names: np.ndarray) -> np.ndarray:
    """Whether the target's bag holds each of these hashed names."""
    return among(_as_terms(bag_name, names), index.bags[bag_name].terms_in(target))


def mentioned_by(index: Index, bag_name: str, name: np.uint32) -> np.ndarray:
    """For each method: if its bag holds a hashed name, 1 split among all that do."""
    holders = index.bags[bag_name].overlap(_as_terms(bag_name, np.array([name]))).rows
    return np.bincount(holders, minlength=len(index)) / max(len(holders), 1)


def _as_terms(bag_name: str, hashes: np.ndarray) -> np.ndarray:
    """A bag keeps only the low bits of a hash."""
    return np.asarray(hashes & np.uint32(2 ** BITS[bag_name] - 1))
