"""Following chains of members across files, to the declared type of each value."""

import numpy as np

from ctxrepair.index.lookups import Lookups, ValueTypes, winners
from ctxrepair.index.schema import Tables
from ctxrepair.index.values import LONGEST_CHAIN, Fallback
from ctxrepair.syntax.outline import ANY_NUMBER

NOT_FOUND = -1
MOST_ROUNDS = 2 * LONGEST_CHAIN  # a result may be another chain; what is left after these is recursive


def resolve_values(tables: Tables, lookups: Lookups) -> ValueTypes:
    """In rounds: a member is looked up once its owner is settled, and is settled once what it found is."""
    members = _Members(tables, lookups)
    owner = tables.project_wide(tables.values.owner, tables.values, tables.values)
    resolved, guessed = np.arange(len(owner)), np.zeros(len(owner), bool)
    settled = tables.values.depth == 0
    found = np.full(len(owner), NOT_FOUND)

    unasked, waiting = np.flatnonzero(~settled), np.zeros(0, np.intp)
    for _ in range(MOST_ROUNDS):
        can_ask = settled[owner[unasked]]
        asking, unasked = unasked[can_ask], unasked[~can_ask]
        found[asking], guessed[asking] = members.look_up(asking, resolved[owner[asking]])
        guessed[asking] |= guessed[owner[asking]]
        settled[asking[found[asking] == NOT_FOUND]] = True

        waiting = np.append(waiting, asking[~settled[asking]])
        is_ready = settled[found[waiting]]
        ready, waiting = waiting[is_ready], waiting[~is_ready]
        resolved[ready] = resolved[found[ready]]
        guessed[ready] |= guessed[found[ready]]
        settled[ready] = True
        if not len(asking) and not len(ready):
            break
    return ValueTypes(resolved, guessed & (found != NOT_FOUND))


class _Members:
    def __init__(self, tables: Tables, lookups: Lookups) -> None:
        values, members = tables.values, tables.members
        self._tables = tables
        self._lookups = lookups
        element = tables.project_wide(values.element, values, values)
        self._element = np.where(values.element > 0, element, NOT_FOUND)
        self._value = tables.project_wide(members.value, members, values)
        scopes = tables.project_wide(members.scope, members, tables.scopes)
        self._offers = lookups.aliases.offers(scopes, members.name)

    def look_up(self, asking: np.ndarray, owner_type: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each of these values, what its owner's type declares it to be, and whether that is a guess."""
        values, members = self._tables.values, self._tables.members
        matches = self._lookups.find(owner_type, values.member[asking], self._offers)
        asker = asking[matches.question]
        count = values.arguments[asker]
        in_range = (members.fewest[matches.row] <= count) & (count <= members.most[matches.row])
        same_kind = members.called[matches.row] == values.called[asker]
        matches = matches.rows(same_kind & (in_range | (count == ANY_NUMBER)))
        matches = matches.rows(winners(matches.question, matches.cost, values.type[self._value[matches.row]]))

        found = _fallbacks(values.fallback[asking], owner_type, self._element[owner_type])
        # Whatever a class's type variable is called, it is taken for the one argument that is followed.
        held = self._element[owner_type[matches.question]]
        found[matches.question] = np.where(members.generic[matches.row], held, self._value[matches.row])
        guessed = np.zeros(len(asking), bool)
        guessed[matches.question] = matches.guessed
        return found, guessed


def _fallbacks(fallback: np.ndarray, owner: np.ndarray, element: np.ndarray) -> np.ndarray:
    found = np.where(fallback == Fallback.NOTHING, NOT_FOUND, element)
    found = np.where((fallback == Fallback.ELEMENT_OR_OWNER) & (element == NOT_FOUND), owner, found)
    return np.where((fallback == Fallback.OWNER) & (element != NOT_FOUND), owner, found)
