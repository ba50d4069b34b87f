"""Finding a name in a value's class, or in one that it inherits from, for whole columns at once.

Each value lists keys to try (see `receivers`). A key that names a class stands for its ancestors too. The
match of the lowest cost wins, unless two disagree.
"""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.imports.forwards import Forwards, Names
from ctxrepair.index.keys import keys_within
from ctxrepair.index.schema import Tables
from ctxrepair.store.arrays import (
    JoinIndex,
    among,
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
    guessed: np.ndarray

    def rows(self, positions: np.ndarray) -> "Choices":
        return Choices(*(column[positions] for column in self))


class Ancestry(NamedTuple):
    scope: np.ndarray
    ancestor: np.ndarray
    depth: np.ndarray
    guessed: np.ndarray

    def rows(self, positions: np.ndarray) -> "Ancestry":
        return Ancestry(*(column[positions] for column in self))


class Offers(NamedTuple):
    """Methods or members, by every key of their scope together with their name."""

    row: np.ndarray
    keys: JoinIndex


class Matches(NamedTuple):
    question: np.ndarray  # sorted
    row: np.ndarray  # of what is offered
    cost: np.ndarray
    guessed: np.ndarray

    def rows(self, positions: np.ndarray) -> "Matches":
        return Matches(*(column[positions] for column in self))


class ValueTypes(NamedTuple):
    """For each value, the value that stands for its declared type; itself if there is no other."""

    value: np.ndarray
    guessed: np.ndarray


class Aliases:
    """The keys under which each scope can be found, those that re-exports give it included."""

    def __init__(self, tables: Tables) -> None:
        aliases = tables.aliases
        scope = tables.project_wide(aliases.scope, aliases, tables.scopes)
        self._forwards = Forwards(tables)
        # A module often has the name of the class that its package takes from it, and does not hide it.
        passed_on = self._forwards.follow(
            Names(aliases.parent, aliases.name, np.arange(len(scope))), own_first=False
        )
        new_keys = keys_within(passed_on.key, passed_on.name)
        self.key = np.append(aliases.key, new_keys)
        self.scope = np.append(scope, scope[passed_on.row])

        # Under its new name, a module still has what it only passes on itself.
        is_barrel = among(aliases.key[passed_on.row], tables.forwards.key)
        self._forwards.pass_on_everything(new_keys[is_barrel], aliases.key[passed_on.row[is_barrel]])

    def offers(self, scopes: np.ndarray, names: np.ndarray) -> Offers:
        """For things with these names in these scopes."""
        row, alias = join(scopes, self.scope)
        declared = Names(self.key[alias], names[row], row)
        passed_on = self._forwards.follow(declared, own_first=True)
        keys = np.append(paired(declared.key, declared.name), paired(passed_on.key, passed_on.name))
        return Offers(np.append(row, passed_on.row), JoinIndex(keys))


class Lookups:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.aliases = Aliases(tables)
        listed = _listed_choices(tables)
        choice, alias = join(listed.key, self.aliases.key, MOST_NAMESAKES)
        types, type_scope = listed.rows(choice), self.aliases.scope[alias]
        self.bases = _direct_superclasses(tables, types, type_scope)
        ancestry = _ancestry(self.bases)
        self.ancestry = _with_continuations(tables, ancestry)
        self._choices = _merged(listed, _inherited(tables, types, type_scope, ancestry))
        self._counts = np.bincount(self._choices.value, minlength=len(tables.values.choices))
        self._starts = starts_of(self._counts)

    def choices(self, values: np.ndarray) -> tuple[np.ndarray, Choices]:
        """All the keys to try for some values, after the position of the value that each belongs to."""
        counts = self._counts[values]
        return owners_of(counts), self._choices.rows(ranges(self._starts[values], counts))

    def find(self, values: np.ndarray, names: np.ndarray, offers: Offers) -> Matches:
        """For each question, which is a value and a name, all that its keys find."""
        question, tried = self.choices(values)
        attempt, offer = offers.keys.join(paired(tried.key, names[question]), MOST_NAMESAKES)
        return Matches(question[attempt], offers.row[offer], tried.cost[attempt], tried.guessed[attempt])

    def find_in_receivers(
        self, receivers: np.ndarray, names: np.ndarray, offers: Offers, types: ValueTypes
    ) -> Matches:
        """Like `find`: in each receiver's declared type, or else under its own keys."""
        matches = self.find(types.value[receivers], names, offers)
        matches = matches._replace(guessed=matches.guessed | types.guessed[receivers[matches.question]])

        unanswered = np.bincount(matches.question, minlength=len(receivers)) == 0
        retried = np.flatnonzero(unanswered & (types.value[receivers] != receivers))
        more = self.find(receivers[retried], names[retried], offers)
        more = more._replace(question=retried[more.question])
        matches = Matches(*map(np.concatenate, zip(matches, more, strict=True)))
        return matches.rows(np.argsort(matches.question, kind="stable"))


def winners(groups: np.ndarray, cost: np.ndarray, identity: np.ndarray) -> np.ndarray:
    """The cheapest matches of each group, unless they disagree: no edge is better than a wrong one."""
    best = np.flatnonzero(cost == least_in_group(groups, cost))
    return np.asarray(best[group_agrees(groups[best], identity[best])])


def first_of_each_pair(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Their positions, in order of the pairs."""
    return np.unique(paired(first, second), return_index=True)[1]


def _listed_choices(tables: Tables) -> Choices:
    """The keys that the values list themselves."""
    sizes = tables.values.choices
    place_in_list = ranges(np.zeros(len(sizes), np.intp), sizes)
    costs = place_in_list * COST_OF_A_CHOICE
    return Choices(owners_of(sizes), tables.choices.key, costs, tables.choices.guess)


def _inherited(tables: Tables, types: Choices, type_scope: np.ndarray, ancestry: Ancestry) -> Choices:
    """The ancestors of the classes that the values name, each a step dearer than its heir."""
    heir, descent = join(type_scope, ancestry.scope)
    heirs, descents = types.rows(heir), ancestry.rows(descent)
    keys = tables.scopes.key[descents.ancestor]
    return Choices(heirs.value, keys, heirs.cost + descents.depth, heirs.guessed | descents.guessed)


def _merged(first: Choices, second: Choices) -> Choices:
    """In order of value."""
    both = Choices(*map(np.concatenate, zip(first, second, strict=True)))
    return both.rows(np.argsort(both.value, kind="stable"))


def _ancestry(bases: Ancestry) -> Ancestry:
    """Every class with each of its ancestors, at the least depth."""
    generations = [bases]
    while len(generations) < DEEPEST_HIERARCHY and len(generations[-1].scope):
        below, above = join(generations[-1].ancestor, bases.scope)
        heirs, parents = generations[-1].rows(below), bases.rows(above)
        older = Ancestry(heirs.scope, parents.ancestor, heirs.depth + 1, heirs.guessed | parents.guessed)
        generations.append(older.rows(first_of_each_pair(older.scope, older.ancestor)))
    return _nearest(Ancestry(*map(np.concatenate, zip(*generations, strict=True))))


def _nearest(ancestry: Ancestry) -> Ancestry:
    """The first row of each pair, and no class as its own ancestor."""
    ancestry = ancestry.rows(first_of_each_pair(ancestry.scope, ancestry.ancestor))
    return ancestry.rows(ancestry.scope != ancestry.ancestor)


def _direct_superclasses(tables: Tables, types: Choices, type_scope: np.ndarray) -> Ancestry:
    supers = tables.supers
    clause, match = join(tables.project_wide(supers.value, supers, tables.values), types.value)
    child = tables.project_wide(supers.scope, supers, tables.scopes)[clause]
    bases = Ancestry(child, type_scope[match], np.ones(len(child), np.intp), types.guessed[match])
    possible = np.flatnonzero((child != bases.ancestor) & tables.scopes.is_class[bases.ancestor])
    full_names = tables.scopes.qualified[bases.ancestor[possible]]
    return bases.rows(possible[winners(clause[possible], types.cost[match[possible]], full_names)])


def _with_continuations(tables: Tables, ancestry: Ancestry) -> Ancestry:
    """A class may go on in files that name no bases, as a C++ class does in its source file."""
    full_names = tables.scopes.qualified
    continuation, descent = join(full_names, full_names[ancestry.scope], MOST_NAMESAKES * DEEPEST_HIERARCHY)
    return _nearest(ancestry.rows(descent)._replace(scope=continuation))
