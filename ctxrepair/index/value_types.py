"""Following chains of members across files, to the declared type of each value."""

import numpy as np

from ctxrepair.index.lookups import Lookups, winners
from ctxrepair.index.schema import Tables
from ctxrepair.index.values import Fallback
from ctxrepair.syntax.outline import ANY_NUMBER

NOT_FOUND = -1


def resolve_values(tables: Tables, lookups: Lookups) -> np.ndarray:
    """For each value, the value that stands for its declared type; itself if there is no other."""
    values, members = tables.values, tables.members
    owner = tables.project_wide(values.owner, values, values)
    element = np.where(values.element > 0, tables.project_wide(values.element, values, values), NOT_FOUND)
    member_value = tables.project_wide(members.value, members, values)
    offers = lookups.offers(tables.project_wide(members.scope, members, tables.scopes), members.name)

    resolved = np.arange(len(owner))
    for depth in range(1, int(values.depth.max(initial=0)) + 1):  # owners come a round before their members
        asking = np.flatnonzero(values.depth == depth)
        owner_type = resolved[owner[asking]]
        matches = lookups.find(owner_type, values.member[asking], offers)
        count = values.arguments[asking[matches.question]]
        in_range = (members.fewest[matches.row] <= count) & (count <= members.most[matches.row])
        matches = matches.rows(in_range | (count == ANY_NUMBER))
        matches = matches.rows(
            winners(matches.question, matches.cost, values.type[member_value[matches.row]])
        )

        found = _fallbacks(values.fallback[asking], owner_type, element[owner_type])
        # Whatever a class's type variable is called, it is taken for the one argument that is followed.
        held = element[owner_type[matches.question]]
        found[matches.question] = np.where(members.generic[matches.row], held, member_value[matches.row])
        resolved[asking] = np.where(found == NOT_FOUND, asking, found)
    return resolved


def _fallbacks(fallback: np.ndarray, owner: np.ndarray, element: np.ndarray) -> np.ndarray:
    found = np.where(fallback == Fallback.NOTHING, NOT_FOUND, element)
    return np.where((fallback == Fallback.ELEMENT_OR_OWNER) & (element == NOT_FOUND), owner, found)
