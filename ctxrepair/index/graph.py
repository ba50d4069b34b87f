"""Calls, overrides and inheritance, resolved for a whole snapshot by joining its tables.

Each receiver lists keys to try (see `receivers`). A key that names a class stands for its ancestors too.
A call goes to the method that it finds at the lowest cost, unless two classes tie. All of this is done on
whole columns: `join` gives the positions of the matching rows on each side, which then index the columns.
"""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.identity import ANY_SIGNATURE
from ctxrepair.index.schema import Tables
from ctxrepair.store.arrays import (
    Arrays,
    group_agrees,
    join,
    least_in_group,
    owners_of,
    paired,
    ranges,
    starts_of,
)
from ctxrepair.syntax.outline import ANY_NUMBER, TYPED_ARGUMENTS

DEEPEST_HIERARCHY = 12
COST_OF_A_CHOICE = DEEPEST_HIERARCHY + 1  # so that any ancestor is tried before the next choice
# A key that fits more than this is no evidence, and matching it would take quadratic time.
MOST_NAMESAKES = 64


class Lookups(NamedTuple):
    """The keys to try for each receiver. The lowest cost that finds anything wins."""

    receiver: np.ndarray
    key: np.ndarray
    cost: np.ndarray

    def rows(self, positions: np.ndarray) -> "Lookups":
        return Lookups(self.receiver[positions], self.key[positions], self.cost[positions])


class Ancestry(NamedTuple):
    scope: np.ndarray
    ancestor: np.ndarray
    depth: np.ndarray


def link(tables: Tables) -> Arrays:
    """The columns of the graph table."""
    alias_scope = tables.project_wide(tables.aliases.scope, tables.aliases, tables.scopes)
    method_scope = tables.project_wide(tables.methods.scope, tables.methods, tables.scopes)
    choices = _choices(tables)
    choice, alias = join(choices.key, tables.aliases.key, MOST_NAMESAKES)
    types, type_scope = choices.rows(choice), alias_scope[alias]

    ancestry = _ancestry(tables, types, type_scope)
    lookups = _merged(choices, _inherited(tables, types, type_scope, ancestry))
    graph = _calls(tables, lookups, method_scope, alias_scope) | _overrides(tables, ancestry, method_scope)
    graph |= {"subclass": ancestry.scope, "superclass": ancestry.ancestor}
    return {f"graph.{name}": column.astype(np.int32) for name, column in graph.items()}


def _choices(tables: Tables) -> Lookups:
    """The keys that the receivers list themselves, where some scope answers to them."""
    sizes = tables.receivers.choices
    place_in_list = ranges(np.zeros(len(sizes), np.intp), sizes)
    listed = Lookups(owners_of(sizes), tables.choices.key, place_in_list * COST_OF_A_CHOICE)
    return listed.rows(np.isin(tables.choices.key, tables.aliases.key))


def _inherited(tables: Tables, types: Lookups, type_scope: np.ndarray, ancestry: Ancestry) -> Lookups:
    """The ancestors of the classes that the receivers name, each a step dearer than its heir."""
    heir, descent = join(type_scope, ancestry.scope)
    keys = tables.scopes.key[ancestry.ancestor[descent]]
    return Lookups(types.receiver[heir], keys, types.cost[heir] + ancestry.depth[descent])


def _merged(first: Lookups, second: Lookups) -> Lookups:
    """In order of receiver."""
    both = Lookups(*map(np.concatenate, zip(first, second, strict=True)))
    return both.rows(np.argsort(both.receiver, kind="stable"))


def _ancestry(tables: Tables, types: Lookups, type_scope: np.ndarray) -> Ancestry:
    """Every class with each of its ancestors, at the least depth."""
    child, parent = _direct_superclasses(tables, types, type_scope)
    scopes, ancestors = [child], [parent]  # one array a depth
    while len(scopes) < DEEPEST_HIERARCHY and len(scopes[-1]):
        below, above = join(ancestors[-1], child)
        scope, ancestor = scopes[-1][below], parent[above]
        kept = _first_of_each_pair(scope, ancestor)
        scopes.append(scope[kept])
        ancestors.append(ancestor[kept])
    scope, ancestor = np.concatenate(scopes), np.concatenate(ancestors)
    depth = 1 + owners_of(np.array(list(map(len, scopes))))
    nearest = _first_of_each_pair(scope, ancestor)
    nearest = nearest[scope[nearest] != ancestor[nearest]]
    return Ancestry(scope[nearest], ancestor[nearest], depth[nearest])


def _direct_superclasses(
    tables: Tables, types: Lookups, type_scope: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    supers = tables.supers
    clause, match = join(tables.project_wide(supers.receiver, supers, tables.receivers), types.receiver)
    child = tables.project_wide(supers.scope, supers, tables.scopes)[clause]
    parent = type_scope[match]
    possible = (child != parent) & tables.scopes.is_class[parent]
    clause, match, child, parent = clause[possible], match[possible], child[possible], parent[possible]
    certain = _winners(clause, types.cost[match], tables.scopes.qualified[parent])
    return child[certain], parent[certain]


def _calls(tables: Tables, lookups: Lookups, method_scope: np.ndarray, alias_scope: np.ndarray) -> Arrays:
    call, callee, cost = _namesakes_of_calls(tables, lookups, method_scope, alias_scope)
    fits = _takes(tables, callee, tables.calls.arguments[call])
    call, callee, cost = call[fits], callee[fits], cost[fits]

    # Two interfaces may both declare an inherited method; that is no doubt about the receiver.
    is_inherited = cost % COST_OF_A_CHOICE > 0
    declaring_class = np.where(is_inherited, 0, tables.scopes.qualified[method_scope[callee]])
    certain = _winners(call, cost, declaring_class)
    call, callee = _best_overloads(tables, call[certain], callee[certain])

    caller = tables.project_wide(tables.calls.method, tables.calls, tables.methods)[call]
    first = _first_of_each_pair(caller, callee)
    first = first[caller[first] != callee[first]]
    return {"caller": caller[first], "callee": callee[first], "line": tables.calls.line[call[first]]}


def _namesakes_of_calls(
    tables: Tables, lookups: Lookups, method_scope: np.ndarray, alias_scope: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each call with every method of its name that one of its receiver's keys finds, and that key's cost."""
    method, alias = join(method_scope, alias_scope)
    offered = paired(tables.aliases.key[alias], tables.methods.lookup[method])

    receiver = tables.project_wide(tables.calls.receiver, tables.calls, tables.receivers)
    lookup_counts = np.bincount(lookups.receiver, minlength=len(tables.receivers.choices))
    call = owners_of(lookup_counts[receiver])
    lookup = ranges(starts_of(lookup_counts)[receiver], lookup_counts[receiver])
    wanted = paired(lookups.key[lookup], tables.calls.name[call])

    attempt, offer = join(wanted, offered, MOST_NAMESAKES)
    return call[attempt], method[offer], lookups.cost[lookup[attempt]]


def _takes(tables: Tables, method: np.ndarray, argument_count: np.ndarray) -> np.ndarray:
    """Without overloads, a name alone decides."""
    methods = tables.methods
    in_range = (methods.fewest[method] <= argument_count) & (argument_count <= methods.most[method])
    return np.asarray(in_range | (argument_count == ANY_NUMBER) | ~methods.overloadable[method])


def _best_overloads(tables: Tables, call: np.ndarray, callee: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those that agree with the most argument types. A fixed number of parameters beats a variable one."""
    given = tables.calls.types[call].view(np.uint8).reshape(-1, TYPED_ARGUMENTS)
    taken = tables.methods.types[callee].view(np.uint8).reshape(-1, TYPED_ARGUMENTS)
    agreeing = ((given == taken) & (given > 0)).sum(axis=1)
    is_variadic = tables.methods.most[callee] == ANY_NUMBER
    cost = is_variadic - 2 * agreeing
    best = cost == least_in_group(call, cost)
    return call[best], callee[best]


def _overrides(tables: Tables, ancestry: Ancestry, method_scope: np.ndarray) -> Arrays:
    methods = tables.methods
    heir, descent = join(method_scope, ancestry.scope)
    wanted = paired(ancestry.ancestor[descent], methods.lookup[heir])
    attempt, base = join(wanted, paired(method_scope, methods.lookup), MOST_NAMESAKES)
    method = heir[attempt]

    same_types = (methods.signature[method] == methods.signature[base]) | (
        methods.signature[base] == ANY_SIGNATURE
    )
    same_parameters = same_types & (methods.most[method] == methods.most[base])
    fits = (same_parameters | ~methods.overloadable[method]) & ~methods.constructor[method]
    return {"override": method[fits], "overridden": base[fits]}


def _winners(groups: np.ndarray, cost: np.ndarray, identity: np.ndarray) -> np.ndarray:
    """The cheapest matches of each group, unless they disagree: no edge is better than a wrong one."""
    best = np.flatnonzero(cost == least_in_group(groups, cost))
    return np.asarray(best[group_agrees(groups[best], identity[best])])


def _first_of_each_pair(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Their positions, in order of the pairs."""
    return np.unique(paired(first, second), return_index=True)[1]
