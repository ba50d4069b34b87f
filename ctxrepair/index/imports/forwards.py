"""Following re-exports: what a module passes on is found under that module's names too."""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.schema import Tables
from ctxrepair.store.arrays import JoinIndex, paired

LONGEST_CHAIN = 8  # re-exports in a row
MOST_ROWS = 5_000_000  # that one step may add; each of many modules may pass on all of many others


class Names(NamedTuple):
    """Things by the key of a scope and a name within it."""

    key: np.ndarray
    name: np.ndarray
    row: np.ndarray

    def rows(self, positions: np.ndarray) -> "Names":
        return Names(self.key[positions], self.name[positions], self.row[positions])


class Forwards:
    def __init__(self, tables: Tables) -> None:
        self._table = tables.forwards
        self._named = np.flatnonzero(~self._table.everything)
        self._whole = np.flatnonzero(self._table.everything)
        self._by_name = JoinIndex(paired(self._table.from_key, self._table.from_name)[self._named])
        self._by_module = JoinIndex(self._table.from_key[self._whole])

    def follow(self, declared: Names) -> Names:
        """The further names of these things. A name that is already taken ends the chain, and any cycle."""
        found = [declared.rows(np.zeros(0, np.intp))]
        latest, taken = declared, paired(declared.key, declared.name)
        while len(self._table.key) and len(latest.row) and len(found) <= LONGEST_CHAIN:
            latest = self._one_step(latest)
            latest = latest.rows(~np.isin(paired(latest.key, latest.name), taken))
            taken = np.append(taken, paired(latest.key, latest.name))
            found.append(latest)
        return Names(*map(np.concatenate, zip(*found, strict=True)))

    def _one_step(self, names: Names) -> Names:
        table = self._table
        one_by_one, forward = self._by_name.join(paired(names.key, names.name))
        forward = self._named[forward]
        all_at_once, wildcard = self._by_module.join(names.key, MOST_ROWS // len(names.key) + 1)
        passed_on = Names(
            np.append(table.key[forward], table.key[self._whole[wildcard]]),
            np.append(table.name[forward], names.name[all_at_once]),
            names.row[np.append(one_by_one, all_at_once)],
        )
        # One thing may arrive by several ways.
        order = np.lexsort(passed_on)
        is_first = np.ones(len(order), bool)
        is_first[1:] = np.diff(np.array(passed_on, np.int64)[:, order]).any(axis=0)
        return passed_on.rows(order[is_first])
