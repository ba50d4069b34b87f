"""Athena's embedding propagation, and its ranking with the built-in lexical encoder.

Each vector gains half of its neighbours' (calls and class members) and half of those two calls away:
P = I + w N(calls + members) + w N(two-hop calls), where N divides by the roots of both degrees.
"""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ctxrepair.impact.athena import HOPS
from ctxrepair.index.bags import BITS
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import distinct, join, owners_of, paired
from ctxrepair.store.cache import Cache, digest

VERSION = 1  # of what is cached
WEIGHT = 0.5  # the paper's w
# Sharing a helper with this many others says nothing, and the pairs it would link grow quadratically.
BUSIEST_RELAY = 100
ROWS_PER_PRODUCT = 4000  # bounds the memory that propagated sparse vectors take


class Cells(NamedTuple):
    """Part of a sparse matrix, in coordinates."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray


@dataclass(frozen=True)
class Propagation:
    """P = S + M M', with S sparse and M holding `share[i]` in row i, column `group[i]`.

    A class's members are all linked to each other, which M expresses in linear space.
    """

    rows: np.ndarray  # S, in coordinates; repeated cells add up
    columns: np.ndarray
    values: np.ndarray
    group: np.ndarray  # each method's class
    share: np.ndarray

    def apply(self, vector: np.ndarray) -> np.ndarray:
        """P times a vector that has one number a method."""
        sparse_part = np.bincount(self.rows, self.values * vector[self.columns], len(vector))
        class_sums = np.bincount(self.group, self.share * vector)
        return np.asarray(sparse_part + self.share * class_sums[self.group])

    def matrices(self) -> tuple[Any, Any]:
        """S and M for scipy: P X is `S @ X + M @ (M.T @ X)`."""
        from scipy.sparse import csr_array

        size = len(self.group)
        class_count = self.group.max(initial=0) + 1
        sparse = csr_array((self.values, (self.rows, self.columns)), (size, size))
        members = csr_array((self.share, (np.arange(size), self.group)), (size, class_count))
        return sparse, members


def build_propagation(index: Index, hops: int = HOPS) -> Propagation:
    size = len(index)
    starts, ends = _distinct_pairs(*index.call_links())
    classmates = np.bincount(index.scope)[index.scope] - 1
    degree = np.bincount(starts, minlength=size) + classmates
    share = np.zeros(size)
    if hops > 0:
        share = np.sqrt(WEIGHT / np.maximum(degree, 1))

    # The diagonal takes back what M M' gives each method of itself.
    diagonal = Cells(np.arange(size), np.arange(size), 1 - share**2)
    parts = [diagonal, Cells(starts, ends, share[starts] * share[ends])]
    if hops > 1:
        parts.append(_two_hop_cells(starts, ends, size))
    return Propagation(
        rows=np.concatenate([part.rows for part in parts]).astype(np.int32),
        columns=np.concatenate([part.columns for part in parts]).astype(np.int32),
        values=np.concatenate([part.values for part in parts]).astype(np.float32),
        group=index.scope,
        share=share.astype(np.float32),
    )


def _two_hop_cells(starts: np.ndarray, ends: np.ndarray, size: int) -> Cells:
    """For the pairs of methods that two links join, and no single one."""
    first_link, second_link = join(ends, starts, BUSIEST_RELAY)
    rows, columns = _distinct_pairs(starts[first_link], ends[second_link])
    linked_directly = np.isin(paired(rows, columns), paired(starts, ends))
    kept = (rows != columns) & ~linked_directly
    rows, columns = rows[kept], columns[kept]
    degree = np.bincount(rows, minlength=size)
    return Cells(rows, columns, WEIGHT / np.sqrt(degree[rows] * degree[columns]))


@dataclass(frozen=True)
class PropagatedWords:
    """The propagated TF-IDF vectors. They are nearly dense, so only P and their lengths are kept."""

    index: Index
    propagation: Propagation
    norms: np.ndarray

    def cosines(self, method: int) -> np.ndarray:
        """With X the TF-IDF vectors, a column of P X X' P, worked out from the right."""
        indicator = np.zeros(len(self.index))
        indicator[method] = 1
        weights = self.propagation.apply(indicator)
        sources = np.flatnonzero(weights)
        products = self.propagation.apply(self.index.bags["words"].dot(sources, weights[sources]))
        return np.asarray(products / (self.norms * self.norms[method]))


def propagated_words(index: Index, cache: Cache | None, hops: int = HOPS) -> PropagatedWords:
    kind = f"athena{VERSION}"
    key = digest(index.key, hops)
    if cache and (stored := cache.load_arrays(kind, key)):
        norms = stored.pop("norms")
        return PropagatedWords(index, Propagation(**stored), norms)

    propagation = build_propagation(index, hops)
    norms = _propagated_norms(index, propagation)
    if cache:
        cache.save_arrays(kind, key, asdict(propagation) | {"norms": norms})
    return PropagatedWords(index, propagation, norms)


def _propagated_norms(index: Index, propagation: Propagation) -> np.ndarray:
    """The length of each u + s c: a row of S X, and a share of its class's row of M' X.

    Adding the two would make every row dense, so this sums the three terms of |u|^2 + 2 s u.c + s^2 |c|^2.
    """
    from scipy.sparse import csr_array

    bag = index.bags["words"]
    unit_weights = bag.weights() / bag.norms[owners_of(bag.sizes)]
    vectors = csr_array(
        (unit_weights, bag.terms.astype(np.int32), bag.starts), (len(index), 2 ** BITS["words"])
    )
    sparse, members = propagation.matrices()
    class_vectors = csr_array(members.T @ vectors).sorted_indices()
    squares = propagation.share**2 * class_vectors.power(2).sum(axis=1)[propagation.group]

    # The cells of the class vectors as a sorted table. Its last row is there for a search that finds nothing.
    class_keys = paired(owners_of(np.diff(class_vectors.indptr)), class_vectors.indices)
    class_keys = np.append(class_keys, np.uint64(2**64 - 1))
    class_values = np.append(class_vectors.data, 0)

    for start in range(0, len(index), ROWS_PER_PRODUCT):
        block = sparse[start : start + ROWS_PER_PRODUCT] @ vectors
        rows = start + owners_of(np.diff(block.indptr))
        keys = paired(propagation.group[rows], block.indices)
        positions = np.searchsorted(class_keys, keys)
        in_class = np.where(class_keys[positions] == keys, class_values[positions], 0)
        terms = block.data * (block.data + 2 * propagation.share[rows] * in_class)
        squares += np.bincount(rows, terms, len(index))
    return np.asarray(np.sqrt(np.maximum(squares, 1e-12)))


def _distinct_pairs(rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    keys = distinct(paired(rows, columns))
    high_half = keys >> np.uint64(32)
    low_half = keys.astype(np.uint32)
    return high_half.astype(np.intp), low_half.astype(np.intp)
