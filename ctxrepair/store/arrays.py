"""Relational operations on numpy arrays, and the hash that stands for a name in them."""

import zlib
from functools import lru_cache

import numpy as np

Arrays = dict[str, np.ndarray]

KEYS_PER_PASS = 2**15


@lru_cache(maxsize=100_000)
def hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def starts_of(sizes: np.ndarray) -> np.ndarray:
    """Where each of a series of runs starts, and then where the last ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def owners_of(sizes: np.ndarray) -> np.ndarray:
    """For each element of a series of runs, the number of its run."""
    return np.repeat(np.arange(len(sizes)), sizes)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """`range(start, start + size)` for each pair, end to end."""
    offsets = starts_of(sizes)
    return np.asarray(np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes))


def paired(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """One sortable key from two 32-bit columns."""
    return np.asarray(high.astype(np.uint64) << np.uint64(32) | low.astype(np.uint64))


def distinct(*parts: np.ndarray) -> np.ndarray:
    """Sorted. Unlike numpy's set functions, this and `among` spare a warm query the import of `numpy.ma`."""
    return np.unique(np.concatenate(parts), return_counts=True)[0]


def among(values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    ordered = np.sort(wanted)
    return np.asarray(np.searchsorted(ordered, values, "right") > np.searchsorted(ordered, values))


def look_up(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """By the keys' low bits, in a table whose size is a power of two. In passes, which stay in the cache."""
    found = np.empty(len(keys), table.dtype)
    for start in range(0, len(keys), KEYS_PER_PASS):
        part = slice(start, start + KEYS_PER_PASS)
        table.take(keys[part] & (len(table) - 1), out=found[part], mode="clip")
    return found


class JoinIndex:
    """The right side of a join, sorted once for any number of left sides."""

    def __init__(self, right: np.ndarray) -> None:
        self._order = np.argsort(right, kind="stable")
        ordered = right[self._order]
        self._first = _group_starts(ordered)
        self._keys = ordered[self._first]
        self._counts = np.diff(self._first, append=len(ordered))

    def join(self, left: np.ndarray, limit: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        if not len(left) or not len(self._keys):
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        place = np.minimum(np.searchsorted(self._keys, left), len(self._keys) - 1)
        sizes = np.where(self._keys[place] == left, self._counts[place], 0)
        if limit:
            sizes[sizes > limit] = 0
        return owners_of(sizes), self._order[ranges(self._first[place], sizes)]


def join(left: np.ndarray, right: np.ndarray, limit: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """All pairs of positions with equal keys, in left order. A key with over `limit` matches gets none."""
    return JoinIndex(right).join(left, limit)


def least_in_group(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each element, the least value of its group. Groups are runs of equal numbers."""
    if not len(groups):
        return values
    firsts = _group_starts(groups)
    return np.repeat(np.minimum.reduceat(values, firsts), np.diff(np.append(firsts, len(groups))))


def group_agrees(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each element, whether its whole group has one value."""
    values = values.astype(np.int64)
    return np.asarray(least_in_group(groups, values) == -least_in_group(groups, -values))


def best_first(scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of the highest scores. Of equal ones, the earlier comes first."""
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    kept = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return kept[np.argsort(-scores[kept], kind="stable")[:count]]


def _group_starts(groups: np.ndarray) -> np.ndarray:
    is_first = np.ones(len(groups), bool)
    is_first[1:] = groups[1:] != groups[:-1]
    return np.flatnonzero(is_first)
