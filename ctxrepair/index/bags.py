"""Methods as bags of hashed terms, compared by the cosine of their TF-IDF vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from ctxrepair.store.arrays import Arrays, hashed, look_up, owners_of, paired, ranges, starts_of

# Bag -> the bits kept of a term's hash. Plain arrays of that size then replace dictionaries.
BITS = {
    "words": 18,  # the split identifiers and strings of the code: the `lexical` encoder
    "names": 19,  # whole identifiers and literals
    "phrases": 21,  # runs of tokens
    "title": 17,  # the split name of the method
    "comments": 17,
    "fields": 18,  # that it uses
    "writes": 18,  # the fields that it assigns
    "callees": 18,  # by name alone
}
PHRASE_TOKENS = 4
SIEVE_BITS = 18  # of a term, for a table that rules out most entries and fits the processor's cache

_WEIGHT_OF_COUNT = np.append(0, 1 + np.log(np.arange(1, 256))).astype(np.float32)


def terms_of(bag: str, texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(hashed, texts), np.uint32) & np.uint32(2 ** BITS[bag] - 1)


def phrases_of(tokens: Iterable[str]) -> np.ndarray:
    """A term for each run of tokens, at the position of its first."""
    hashes = np.fromiter(map(hashed, tokens), np.uint32)
    count = max(len(hashes) - PHRASE_TOKENS + 1, 0)
    mixed = np.zeros(count, np.uint32)
    for shift in range(PHRASE_TOKENS):
        mixed = (mixed + hashes[shift : shift + count]) * np.uint32(0x9E3779B1)
    return mixed >> np.uint32(32 - BITS["phrases"])


def bag_columns(bag: str, texts: Sequence[Sequence[str]]) -> Arrays:
    """The columns that hold one bag for each of a file's methods."""
    rows = owners_of(np.array(list(map(len, texts)), np.intp))
    if bag == "phrases":
        terms = phrases_of(chain.from_iterable(texts))
        within_one_method = rows[: len(terms)] == rows[PHRASE_TOKENS - 1 :]
        rows, terms = rows[: len(terms)][within_one_method], terms[within_one_method]
    else:
        terms = terms_of(bag, chain.from_iterable(texts))
    cells, counts = np.unique(paired(rows, terms), return_counts=True)
    sizes = np.bincount((cells >> np.uint64(32)).astype(np.intp), minlength=len(texts))
    return {
        f"method.{bag}": sizes.astype(np.int32),
        f"{bag}.term": cells.astype(np.uint32),
        f"{bag}.count": np.minimum(counts, 255).astype(np.uint8),
    }


@dataclass(frozen=True)
class Overlap:
    """What each method has in common with a set of terms."""

    rows: np.ndarray  # for each shared term, the method that has it
    terms: np.ndarray  # which of the given terms it is
    entries: np.ndarray  # where it is in the bag
    frequency: np.ndarray  # for each given term, how many methods have it
    rarity: np.ndarray


@dataclass(frozen=True)
class Bag:
    name: str
    arrays: Arrays

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.arrays[f"method.{self.name}"]

    @cached_property
    def starts(self) -> np.ndarray:
        return starts_of(self.sizes)

    @cached_property
    def terms(self) -> np.ndarray:
        return self.arrays[f"{self.name}.term"]

    @cached_property
    def norms(self) -> np.ndarray:
        return self.arrays[f"norm.{self.name}"]

    def weights(self) -> np.ndarray:
        """The TF-IDF weight of every entry."""
        terms = self.terms.astype(np.intp)
        small = np.min_scalar_type(len(self.sizes))  # `bincount` would fill 16 MB for the phrases
        frequency = np.zeros(2 ** BITS[self.name], small)
        np.add.at(frequency, terms, small.type(1))
        rarity = self._rarity(np.arange(len(self.sizes) + 1))
        return np.asarray(self._counted(slice(None)) * rarity[frequency.take(terms)])

    def compute_norms(self) -> np.ndarray:
        """The length of each method's vector, or 1 if it is empty. The index stores these."""
        squares = np.add.reduceat(np.append(self.weights() ** 2, np.float32(0)), self.starts[:-1])
        return np.sqrt(np.where(self.sizes > 0, squares, np.float32(1)))

    def overlap(self, terms: np.ndarray) -> Overlap:
        """`terms` must be sorted and distinct."""
        entries, which = self._entries_with(terms)
        rows = owners_of(np.diff(np.searchsorted(entries, self.starts)))
        frequency = np.bincount(which, minlength=len(terms))
        return Overlap(rows, which, entries, frequency, self._rarity(frequency))

    def _entries_with(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the bag has one of these terms, and which."""
        if not len(terms):
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        sieve = np.zeros(2**SIEVE_BITS, bool)
        sieve[terms & (2**SIEVE_BITS - 1)] = True
        entries = np.flatnonzero(look_up(sieve, self.terms))
        found = self.terms.take(entries)

        positions = np.zeros(2 ** BITS[self.name], np.min_scalar_type(len(terms)))
        positions[terms] = np.arange(len(terms))
        which = positions.take(found).astype(np.intp)
        is_given = terms.take(which) == found
        return entries[is_given], which[is_given]

    def terms_in(self, method: int) -> np.ndarray:
        return self.terms[self.starts[method] : self.starts[method + 1]]

    def cosines(self, method: int, overlap: Overlap) -> np.ndarray:
        """Of every method with one, given the overlap with that one's terms."""
        own = self._counted(slice(*self.starts[method : method + 2])) / self.norms[method]
        return self._products(own, overlap)

    def dot(self, methods: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Each method's unit vector times a weighted sum of some methods' unit vectors."""
        entries = ranges(self.starts[methods], self.sizes[methods])
        scale = np.repeat(shares / self.norms[methods], self.sizes[methods])
        terms, which = np.unique(self.terms[entries], return_inverse=True)
        return self._products(np.bincount(which, scale * self._counted(entries)), self.overlap(terms))

    def _products(self, counted: np.ndarray, overlap: Overlap) -> np.ndarray:
        products = (counted * overlap.rarity**2)[overlap.terms] * self._counted(overlap.entries)
        return np.asarray(np.bincount(overlap.rows, products, len(self.sizes)) / self.norms)

    def _counted(self, entries: slice | np.ndarray) -> np.ndarray:
        return _WEIGHT_OF_COUNT.take(self.arrays[f"{self.name}.count"][entries])

    def _rarity(self, frequency: np.ndarray) -> np.ndarray:
        return np.asarray(np.log((len(self.sizes) + 1) / (frequency + 0.5)), np.float32)
