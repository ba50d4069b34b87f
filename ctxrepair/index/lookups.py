"""Finding a name in a value's class, or in one that it inherits from, for whole columns at once.

Each value lists keys to try (see `receivers`). A key that names a class stands for its ancestors too. The
match of the lowest cost wins, unless two disagree.
"""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.schema import Tables
from ctxrepair.store.arrays import (
    JoinIndex,
    group_agrees,
    join,
    least_in_group,
    owners_of,
    paired,
    ranges,
    starts_of,
)

DEEPEST_HIERARCHY = 12
COST_OF_A_CHOICE = DEEPEST_HIERARCHY + 1  # so that any ancestor is tried before the next choice
# A key that fits more than this is no evidence, and matching it would take quadratic time.
MOST_NAMESAKES = 64


class Choices(NamedTuple):
    """Keys to try, each for one value and at some cost."""

    value: np.ndarray
    key: np.ndarray
    cost: np.ndarray

    def rows(self, positions: np.ndarray) -> "Choices":
        return Choices(self.value[positions], self.key[positions], self.cost[positions])


class Ancestry(NamedTuple):
    scope: np.ndarray
    ancestor: np.ndarray
    depth: np.ndarray


class Offers(NamedTuple):
    """Methods or members, by every key of their scope together with their name."""

    row: np.ndarray
    keys: JoinIndex


class Matches(NamedTuple):
    question: np.ndarray  # sorted
    row: np.ndarray  # of what is offered
    cost: np.ndarray

    def rows(self, positions: np.ndarray) -> "Matches":
        return Matches(self.question[positions], self.row[positions], self.cost[positions])


class Lookups:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._alias_scope = tables.project_wide(tables.aliases.scope, tables.aliases, tables.scopes)
        listed = _listed_choices(tables)
        choice, alias = join(listed.key, tables.aliases.key, MOST_NAMESAKES)
        types, type_scope = listed.rows(choice), self._alias_scope[alias]
        ancestry = _ancestry(tables, types, type_scope)
        self.ancestry = _with_continuations(tables, ancestry)
        self._choices = _merged(listed, _inherited(tables, types, type_scope, ancestry))
        self._counts = np.bincount(self._choices.value, minlength=len(tables.values.choices))
        self._starts = starts_of(self._counts)

    def offers(self, scopes: np.ndarray, names: np.ndarray) -> Offers:
        row, alias = join(scopes, self._alias_scope)
        return Offers(row, JoinIndex(paired(self.tables.aliases.key[alias], names[row])))

    def find(self, values: np.ndarray, names: np.ndarray, offers: Offers) -> Matches:
        """For each question, which is a value and a name, all that its keys find."""
        question = owners_of(self._counts[values])
        tried = self._choices.rows(ranges(self._starts[values], self._counts[values]))
        attempt, offer = offers.keys.join(paired(tried.key, names[question]), MOST_NAMESAKES)
        return Matches(question[attempt], offers.row[offer], tried.cost[attempt])


def winners(groups: np.ndarray, cost: np.ndarray, identity: np.ndarray) -> np.ndarray:
    """The cheapest matches of each group, unless they disagree: no edge is better than a wrong one."""
    best = np.flatnonzero(cost == least_in_group(groups, cost))
    return np.asarray(best[group_agrees(groups[best], identity[best])])


def first_of_each_pair(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Their positions, in order of the pairs."""
    return np.unique(paired(first, second), return_index=True)[1]


def _listed_choices(tables: Tables) -> Choices:
    """The keys that the values list themselves, where some scope answers to them."""
    sizes = tables.values.choices
    place_in_list = ranges(np.zeros(len(sizes), np.intp), sizes)
    listed = Choices(owners_of(sizes), tables.choices.key, place_in_list * COST_OF_A_CHOICE)
    return listed.rows(np.isin(tables.choices.key, tables.aliases.key))


def _inherited(tables: Tables, types: Choices, type_scope: np.ndarray, ancestry: Ancestry) -> Choices:
    """The ancestors of the classes that the values name, each a step dearer than its heir."""
    heir, descent = join(type_scope, ancestry.scope)
    keys = tables.scopes.key[ancestry.ancestor[descent]]
    return Choices(types.value[heir], keys, types.cost[heir] + ancestry.depth[descent])


def _merged(first: Choices, second: Choices) -> Choices:
    """In order of value."""
    both = Choices(*map(np.concatenate, zip(first, second, strict=True)))
    return both.rows(np.argsort(both.value, kind="stable"))


def _ancestry(tables: Tables, types: Choices, type_scope: np.ndarray) -> Ancestry:
    """Every class with each of its ancestors, at the least depth."""
    child, parent = _direct_superclasses(tables, types, type_scope)
    scopes, ancestors = [child], [parent]  # one array a depth
    while len(scopes) < DEEPEST_HIERARCHY and len(scopes[-1]):
        below, above = join(ancestors[-1], child)
        scope, ancestor = scopes[-1][below], parent[above]
        kept = first_of_each_pair(scope, ancestor)
        scopes.append(scope[kept])
        ancestors.append(ancestor[kept])
    scope, ancestor = np.concatenate(scopes), np.concatenate(ancestors)
    depth = 1 + owners_of(np.array(list(map(len, scopes))))
    nearest = first_of_each_pair(scope, ancestor)
    nearest = nearest[scope[nearest] != ancestor[nearest]]
    return Ancestry(scope[nearest], ancestor[nearest], depth[nearest])


def _direct_superclasses(
    tables: Tables, types: Choices, type_scope: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    supers = tables.supers
    clause, match = join(tables.project_wide(supers.value, supers, tables.values), types.value)
    child = tables.project_wide(supers.scope, supers, tables.scopes)[clause]
    parent = type_scope[match]
    possible = (child != parent) & tables.scopes.is_class[parent]
    clause, match, child, parent = clause[possible], match[possible], child[possible], parent[possible]
    certain = winners(clause, types.cost[match], tables.scopes.qualified[parent])
    return child[certain], parent[certain]


def _with_continuations(tables: Tables, ancestry: Ancestry) -> Ancestry:
    """A class may go on in files that name no bases, as a C++ class does in its source file."""
    full_names = tables.scopes.qualified
    continuation, descent = join(full_names, full_names[ancestry.scope], MOST_NAMESAKES * DEEPEST_HIERARCHY)
    ancestor = ancestry.ancestor[descent]
    kept = first_of_each_pair(continuation, ancestor)
    kept = kept[continuation[kept] != ancestor[kept]]
    return Ancestry(continuation[kept], ancestor[kept], ancestry.depth[descent[kept]])
