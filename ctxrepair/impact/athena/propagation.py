"""Athena's embedding propagation, and its ranking with the built-in lexical encoder.

Each vector gains half of its neighbours' (calls and class members) and half of those two calls away:
P = I + w N(calls + members) + w N(two-hop calls), where N divides by the roots of both degrees.
"""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ctxrepair.index.bags import BITS
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import join, owners_of, paired
from ctxrepair.store.cache import Arrays, Cache, digest

VERSION = 1
WEIGHT = 0.5
HOPS = 2
# Sharing a helper with this many others says nothing, and the pairs it would link grow quadratically.
BUSIEST_RELAY = 100
ROWS_PER_PRODUCT = 4000  # bounds the memory that propagated sparse vectors take


@dataclass(frozen=True)
class Propagation:
    """P = S + M M', with S sparse and M holding `share[i]` in row i, column `group[i]`.

    A class's members are all linked to each other, which M expresses in linear space.
    """

    rows: np.ndarray  # S, in coordinates; repeated cells add up
    columns: np.ndarray
    values: np.ndarray
    group: np.ndarray
    share: np.ndarray

    def apply(self, vector: np.ndarray) -> np.ndarray:
        """P times a vector that has one number a method."""
        sparse_part = np.bincount(self.rows, self.values * vector[self.columns], len(vector))
        return np.asarray(sparse_part + self.share * np.bincount(self.group, self.share * vector)[self.group])

    def matrices(self) -> tuple[Any, Any]:
        """S and M for scipy: P X is `S @ X + M @ (M.T @ X)`."""
        from scipy.sparse import csr_array

        size = len(self.group)
        members = csr_array(
            (self.share, (np.arange(size), self.group)), (size, self.group.max(initial=0) + 1)
        )
        return csr_array((self.values, (self.rows, self.columns)), (size, size)), members


def call_links(index: Index) -> tuple[np.ndarray, np.ndarray]:
    """Every call, in both directions."""
    caller, callee = index.graph.caller, index.graph.callee
    return np.concatenate([caller, callee]), np.concatenate([callee, caller])


def build_propagation(index: Index, hops: int = HOPS) -> Propagation:
    size, group = len(index), index.scope
    near = _distinct(*call_links(index))
    degree = np.bincount(near[0], minlength=size) + np.bincount(group)[group] - 1
    share = np.sqrt(WEIGHT / np.maximum(degree, 1)) * (hops > 0)
    # The diagonal takes back what M M' gives each method of itself.
    cells = [(np.arange(size), np.arange(size), 1 - share**2), (*near, share[near[0]] * share[near[1]])]
    if hops > 1:
        first, second = join(near[1], near[0], BUSIEST_RELAY)
        rows, columns = _distinct(near[0][first], near[1][second])
        far = (rows != columns) & ~np.isin(paired(rows, columns), paired(*near))
        rows, columns = rows[far], columns[far]
        far_degree = np.bincount(rows, minlength=size)
        cells.append((rows, columns, WEIGHT / np.sqrt(far_degree[rows] * far_degree[columns])))
    rows, columns, values = map(np.concatenate, zip(*cells, strict=True))
    return Propagation(
        rows.astype("i4"), columns.astype("i4"), values.astype("f4"), group, share.astype("f4")
    )


@dataclass(frozen=True)
class PropagatedWords:
    """The propagated TF-IDF vectors. They are nearly dense, so only P and their lengths are kept."""

    index: Index
    propagation: Propagation
    norms: np.ndarray

    def cosines(self, method: int) -> np.ndarray:
        row = self.propagation.apply((np.arange(len(self.index)) == method).astype(float))
        sources = np.flatnonzero(row)
        products = self.propagation.apply(self.index.bags["words"].dot(sources, row[sources]))
        return np.asarray(products / (self.norms * self.norms[method]))


def propagated_words(index: Index, cache: Cache | None, hops: int = HOPS) -> PropagatedWords:
    kind, key = f"athena{VERSION}", digest(index.key, hops)
    arrays: Arrays | None = cache.load_arrays(kind, key) if cache else None
    if arrays is None:
        propagation = build_propagation(index, hops)
        arrays = asdict(propagation) | {"norms": _propagated_norms(index, propagation)}
        if cache:
            cache.save_arrays(kind, key, arrays)
    norms = arrays.pop("norms")
    return PropagatedWords(index, Propagation(**arrays), norms)


def _propagated_norms(index: Index, propagation: Propagation) -> np.ndarray:
    """|u + share * c| for u a row of S X and c its class's row of M' X, without ever adding the two."""
    from scipy.sparse import csr_array

    bag, group, share = index.bags["words"], propagation.group, propagation.share
    unit_weights = bag.weights() / bag.norms[owners_of(bag.sizes)]
    vectors = csr_array((unit_weights, bag.terms.astype("i4"), bag.starts), (len(index), 2 ** BITS["words"]))
    sparse, members = propagation.matrices()
    class_sums = csr_array(members.T @ vectors).sorted_indices()
    squares = share**2 * class_sums.power(2).sum(axis=1)[group]
    class_cells = paired(owners_of(np.diff(class_sums.indptr)), class_sums.indices)
    class_cells, class_values = np.append(class_cells, np.uint64(2**64 - 1)), np.append(class_sums.data, 0)
    for start in range(0, len(index), ROWS_PER_PRODUCT):
        block = sparse[start : start + ROWS_PER_PRODUCT] @ vectors
        rows = start + owners_of(np.diff(block.indptr))
        cells = paired(group[rows], block.indices)
        place = np.searchsorted(class_cells, cells)
        in_class = np.where(class_cells[place] == cells, class_values[place], 0)
        squares += np.bincount(rows, block.data * (block.data + 2 * share[rows] * in_class), len(index))
    return np.asarray(np.sqrt(np.maximum(squares, 1e-12)))


def _distinct(rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cells = np.sort(paired(rows, columns))
    cells = cells[np.append(True, cells[1:] != cells[:-1])[: len(cells)]]
    return (cells >> np.uint64(32)).astype(np.intp), cells.astype(np.uint32).astype(np.intp)
