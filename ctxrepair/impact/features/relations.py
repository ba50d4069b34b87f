"""How a few methods relate to each other. Each relation is a square matrix, with zeros on its diagonal."""

import numpy as np

from ctxrepair.impact.method_history import MethodEdits
from ctxrepair.index.bags import Bag
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, owners_of, ranges

COMPARED_BAGS = ("words", "names", "phrases", "title", "fields", "callees")


def likenesses(index: Index, methods: np.ndarray) -> Arrays:
    """For each bag, the cosines. A term weighs by how rare it is among these methods, not in the project."""
    matrices = {}
    for name in COMPARED_BAGS:
        matrices[name] = _without_diagonal(_cosines(index.bags[name], methods))
    return matrices


def links(index: Index, methods: np.ndarray, edits: MethodEdits) -> Arrays:
    position = np.full(len(index), -1)
    position[methods] = np.arange(len(methods))
    calls = _edges(position[index.graph.caller], position[index.graph.callee], len(methods))
    overrides = _edges(position[index.graph.override], position[index.graph.overridden], len(methods))
    same_name = _equal(index.methods.name[methods])
    same_scope = _equal(index.scope[methods])
    matrices = {
        "callee": calls,
        "caller": calls.T,
        "override": overrides + overrides.T,
        "overload": same_name & same_scope,
        "namesake": same_name & ~same_scope,
        "filemate": _equal(index.file[methods]),
        "signature": _equal(index.methods.signature[methods]) & _equal(index.methods.returns[methods]),
        "cochange": _cochanges(position[edits.method], edits.commit, len(methods)),
    }
    return {name: _without_diagonal(matrix) for name, matrix in matrices.items()}


def _cosines(bag: Bag, methods: np.ndarray) -> np.ndarray:
    sizes = bag.sizes[methods]
    rows = owners_of(sizes)
    terms = bag.terms[ranges(bag.starts[methods], sizes)]
    _, term_of_entry, holders = np.unique(terms, return_inverse=True, return_counts=True)
    weights = np.log((len(methods) + 1) / holders)[term_of_entry]
    norms = np.sqrt(np.bincount(rows, weights**2, len(methods)))

    # Most terms belong to one method, and need no column.
    is_shared = holders > 1
    column_of_term = np.cumsum(is_shared) - 1
    kept = is_shared[term_of_entry]
    vectors = np.zeros((len(methods), np.count_nonzero(is_shared)), np.float32)
    vectors[rows[kept], column_of_term[term_of_entry[kept]]] = weights[kept] / norms[rows[kept]]
    return np.asarray(vectors @ vectors.T)


def _edges(starts: np.ndarray, ends: np.ndarray, size: int) -> np.ndarray:
    """A negative position is that of a method which is not among the few."""
    inside = (starts >= 0) & (ends >= 0)
    matrix = np.zeros((size, size))
    matrix[starts[inside], ends[inside]] = 1
    return matrix


def _cochanges(positions: np.ndarray, commits: np.ndarray, size: int) -> np.ndarray:
    """The commits that each two share. One counts for less the more methods it edited."""
    _, column, methods_in_commit = np.unique(commits, return_inverse=True, return_counts=True)
    inside = positions >= 0
    edited = np.zeros((size, len(methods_in_commit)))
    edited[positions[inside], column[inside]] = 1
    return np.asarray((edited / methods_in_commit) @ edited.T)


def _equal(values: np.ndarray) -> np.ndarray:
    return np.asarray(values[:, None] == values[None, :])


def _without_diagonal(matrix: np.ndarray) -> np.ndarray:
    copy = matrix.astype(np.float32)
    np.fill_diagonal(copy, 0)
    return copy
