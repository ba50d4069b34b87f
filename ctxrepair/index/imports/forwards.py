"""Following re-exports: what a module passes on is found under that module's names too."""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.keys import keys_within
from ctxrepair.index.schema import Tables
from ctxrepair.store.arrays import JoinIndex, among, paired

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
        table = tables.forwards
        named = ~table.everything
        self._key, self._name = table.key[named], table.name[named]
        self._by_name = JoinIndex(paired(table.from_key[named], table.from_name[named]))
        self._taker = self._giver = np.zeros(0, np.uint32)
        self.pass_on_everything(table.key[~named], table.from_key[~named])

    def pass_on_everything(self, takers: np.ndarray, givers: np.ndarray) -> None:
        """Whatever is found under a giver's key is now found under its taker's too."""
        self._taker, self._giver = np.append(self._taker, takers), np.append(self._giver, givers)
        self._by_giver = JoinIndex(self._giver)

    def follow(self, declared: Names, own_first: bool) -> Names:
        """The further names of these things. With `own_first`, a module's own hide those it passes on."""
        found = [declared.rows(np.zeros(0, np.intp))]
        own_names = paired(declared.key, declared.name)
        latest, seen = declared, _identities(declared)
        has_forwards = len(self._key) or len(self._taker)
        while has_forwards and len(latest.row) and len(found) <= LONGEST_CHAIN:
            latest = self._one_step(latest)
            # One thing may arrive by several ways, and in a cycle it comes back.
            identities, first = np.unique(_identities(latest), return_index=True)
            latest = latest.rows(first[~among(identities, seen)])
            if own_first:
                latest = latest.rows(~among(paired(latest.key, latest.name), own_names))
            seen = np.append(seen, identities)
            found.append(latest)
        return Names(*map(np.concatenate, zip(*found, strict=True)))

    def _one_step(self, names: Names) -> Names:
        one_by_one, forward = self._by_name.join(paired(names.key, names.name))
        all_at_once, wildcard = self._by_giver.join(names.key, MOST_ROWS // len(names.key) + 1)
        return Names(
            np.append(self._key[forward], self._taker[wildcard]),
            np.append(self._name[forward], names.name[all_at_once]),
            names.row[np.append(one_by_one, all_at_once)],
        )


def _identities(names: Names) -> np.ndarray:
    return paired(keys_within(names.key, names.name), names.row)
