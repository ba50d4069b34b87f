"""Evidence from the text: how much each method resembles a target, and what they have in common."""

import numpy as np

from ctxrepair.index.bags import BITS, Overlap
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import among, best_first, ranges
from ctxrepair.store.cache import Arrays

RARE = 8  # a term that at most this many methods have
MOST_BLENDED = 40  # neighbours, and class members, that a propagated target takes in


def likeness(index: Index, target: int) -> Arrays:
    """Features with one value a method."""
    size, bags = len(index), index.bags
    overlaps = {name: bag.overlap(bag.terms_in(target)) for name, bag in bags.items()}
    found = {name: bags[name].cosines(target, overlap) for name, overlap in overlaps.items()}

    phrases = np.bincount(overlaps["phrases"].rows, minlength=size)
    names = overlaps["names"]
    rare_names = _scarcity(names, size)
    reads_written = bags["fields"].overlap(bags["writes"].terms_in(target))
    writes_read = bags["writes"].overlap(bags["fields"].terms_in(target))
    return found | {
        "phrases_of_target": phrases / (bags["phrases"].sizes[target] + 1),
        "phrases_of_candidate": phrases / (bags["phrases"].sizes + 1),
        "rare_phrases": _scarcity(overlaps["phrases"], size),
        "rare_names": rare_names,
        "rare_names_for_size": rare_names / np.sqrt(bags["names"].sizes + 1),
        "rare_words": _scarcity(overlaps["words"], size),
        "rare_fields": _scarcity(overlaps["fields"], size),
        "rare_callees": _scarcity(overlaps["callees"], size),
        "few_share_a_name": np.bincount(names.rows, (names.frequency <= RARE)[names.terms], size),
        "reads_its_writes": _scarcity(reads_written, size),
        "writes_its_reads": _scarcity(writes_read, size),
    }


def likeness_to_kin(index: Index, target: int) -> Arrays:
    """A change to a method is often one to its overloads or its file, so their names count too."""
    in_file = np.flatnonzero(index.file == index.file[target])
    overloads = in_file[index.methods.name[in_file] == index.methods.name[target]]
    of_file = votes(index, "names", in_file, np.full(len(in_file), len(in_file) ** -0.5))
    return {
        "names_of_overloads": votes(index, "names", overloads, np.ones(len(overloads))),
        "names_of_file": of_file,
        "names_between_files": np.bincount(index.file, of_file)[index.file]
        / np.sqrt(index.files.method_count[index.file]),
    }


def votes(index: Index, name: str, voters: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Each voter gives its share to every term of its bag, split among the other methods that have it."""
    bag = index.bags[name]
    terms, which = np.unique(bag.terms[ranges(bag.starts[voters], bag.sizes[voters])], return_inverse=True)
    overlap = bag.overlap(terms)
    given = np.bincount(which, np.repeat(shares, bag.sizes[voters]))[overlap.terms]
    from_others = np.maximum(given - np.bincount(voters, shares, len(index))[overlap.rows], 0)
    return np.bincount(
        overlap.rows, from_others / np.maximum(overlap.frequency - 1, 1)[overlap.terms], len(index)
    )


def _scarcity(overlap: Overlap, size: int) -> np.ndarray:
    """Each shared term is worth 1, split among the methods that have it."""
    return np.bincount(overlap.rows, (1 / np.maximum(overlap.frequency - 1, 1))[overlap.terms], size)


def blended_target(index: Index, target: int, neighbours: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Each method's likeness to the target's vector after one step of propagation."""
    members = np.flatnonzero(index.scope == index.scope[target])
    groups = [group[best_first(words[group], MOST_BLENDED)] for group in (neighbours, members)]
    shares = [np.full(len(group), 0.5 / max(len(group), 2) ** 0.75) for group in groups]
    blended = index.bags["words"].dot(np.concatenate([[target], *groups]), np.concatenate([[1], *shares]))
    return np.asarray(blended / max(blended[target], 1e-9))


def mentions(index: Index, target: int, bag: str, names: np.ndarray) -> np.ndarray:
    """Whether the target's bag holds each of these hashed names."""
    return among(names & np.uint32(2 ** BITS[bag] - 1), index.bags[bag].terms_in(target))


def mentioned_by(index: Index, bag: str, name: np.uint32) -> np.ndarray:
    """For each method: if its bag holds a hashed name, 1 split among all that do."""
    holders = index.bags[bag].overlap(np.array([name & np.uint32(2 ** BITS[bag] - 1)])).rows
    return np.bincount(holders, minlength=len(index)) / max(len(holders), 1)
