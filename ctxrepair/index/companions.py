"""How often other files changed together with some given files."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ctxrepair.index.history import History

HALF_LIFE = 200  # commits, after which one counts half: habits change, and files are split


class Companion(NamedTuple):
    """One file's record beside the given files."""

    together: int  # commits that changed it with one of them
    total: int  # commits that changed one of them
    own_total: int  # commits that changed it
    recent_share: float  # as `together / (total + 1)`, but old commits count less
    newest: int  # the age of the newest commit that they share


def companions_of(history: History, paths: Iterable[str]) -> dict[str, Companion]:
    """Each other file that ever changed with one of these. It may have been deleted since."""
    given = set(paths)
    commit, path = history.changes.commit, history.changes.path
    changed_given = history.commits_changing(given)

    freshness = 0.5 ** (np.arange(len(history)) / HALF_LIFE)
    shared = np.flatnonzero(changed_given[commit])
    others, firsts, counts = np.unique(path[shared], return_index=True, return_counts=True)
    shares = np.bincount(path[shared], freshness[commit[shared]]) / (freshness[changed_given].sum() + 1)
    own_totals = np.bincount(path)

    total = int(changed_given.sum())
    companions = {}
    for other, first, count in zip(others.tolist(), shared[firsts], counts.tolist(), strict=True):
        if history.paths[other] not in given:
            companions[history.paths[other]] = Companion(
                count, total, int(own_totals[other]), float(shares[other]), int(commit[first])
            )
    return companions
