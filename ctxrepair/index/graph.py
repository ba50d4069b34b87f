"""Calls, overrides and inheritance, resolved for a whole snapshot by joining its tables."""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.identity import ANY_SIGNATURE
from ctxrepair.index.schema import Tables
from ctxrepair.store.arrays import join, least_in_group, owners_of, paired, ranges, starts_of
from ctxrepair.store.cache import Arrays
from ctxrepair.syntax.outline import ANY_NUMBER, TYPED_ARGUMENTS

DEEPEST_HIERARCHY = 12
# A key that fits more than this is no evidence, and matching it would take quadratic time.
MOST_NAMESAKES = 64


class Lookups(NamedTuple):
    """The keys to try for each receiver, in order of receiver. The lowest cost that finds anything wins."""

    receiver: np.ndarray
    key: np.ndarray
    cost: np.ndarray


class Ancestry(NamedTuple):
    scope: np.ndarray
    ancestor: np.ndarray
    depth: np.ndarray


def link(tables: Tables) -> Arrays:
    """The `graph.*` columns."""
    choices = _choices(tables)
    alias_scope = tables.project_wide(tables.aliases.scope, tables.aliases, tables.scopes)
    owner = tables.project_wide(tables.methods.scope, tables.methods, tables.scopes)
    chosen, alias = join(choices.key, tables.aliases.key, MOST_NAMESAKES)
    ancestry = _ancestry(tables, Lookups(*(column[chosen] for column in choices)), alias_scope[alias])

    # What a class inherits is tried after its own methods, and before the receiver's next choice.
    heir, line = join(alias_scope[alias], ancestry.scope)
    inherited = Lookups(
        choices.receiver[chosen[heir]],
        tables.scopes.key[ancestry.ancestor[line]],
        choices.cost[chosen[heir]] + ancestry.depth[line],
    )
    lookups = Lookups(*map(np.concatenate, zip(choices, inherited, strict=True)))
    order = np.argsort(lookups.receiver, kind="stable")
    graph = _calls(tables, Lookups(*(column[order] for column in lookups)), owner, alias_scope)
    graph |= _overrides(tables, ancestry, owner) | {
        "subclass": ancestry.scope,
        "superclass": ancestry.ancestor,
    }
    return {f"graph.{name}": column.astype(np.int32) for name, column in graph.items()}


def _choices(tables: Tables) -> Lookups:
    sizes = tables.receivers.choices
    priority = ranges(np.zeros(len(sizes), np.intp), sizes)
    exists = np.isin(tables.choices.key, tables.aliases.key)
    cost = priority * (DEEPEST_HIERARCHY + 1)
    return Lookups(owners_of(sizes)[exists], tables.choices.key[exists], cost[exists])


def _ancestry(tables: Tables, types: Lookups, type_scope: np.ndarray) -> Ancestry:
    clause, match = join(
        tables.project_wide(tables.supers.receiver, tables.supers, tables.receivers), types.receiver
    )
    child, parent = (
        tables.project_wide(tables.supers.scope, tables.supers, tables.scopes)[clause],
        type_scope[match],
    )
    possible = (child != parent) & tables.scopes.is_class[parent]
    clause, match, child, parent = clause[possible], match[possible], child[possible], parent[possible]
    certain = _winners(clause, types.cost[match], tables.scopes.qualified[parent])
    child, parent = child[certain], parent[certain]

    levels = [(child, parent)]
    while len(levels) < DEEPEST_HIERARCHY and len(levels[-1][0]):
        below, above = join(levels[-1][1], child)
        scope, ancestor = levels[-1][0][below], parent[above]
        distinct = np.unique(paired(scope, ancestor), return_index=True)[1]
        levels.append((scope[distinct], ancestor[distinct]))
    scope, ancestor = (np.concatenate(column) for column in zip(*levels, strict=True))
    depth = 1 + owners_of(np.array([len(level[0]) for level in levels]))
    nearest = np.unique(paired(scope, ancestor), return_index=True)[1]
    nearest = nearest[scope[nearest] != ancestor[nearest]]
    return Ancestry(scope[nearest], ancestor[nearest], depth[nearest])


def _calls(tables: Tables, lookups: Lookups, owner: np.ndarray, alias_scope: np.ndarray) -> Arrays:
    member, alias = join(owner, alias_scope)
    offered = paired(tables.aliases.key[alias], tables.methods.lookup[member])

    receiver = tables.project_wide(tables.calls.receiver, tables.calls, tables.receivers)
    sizes = np.bincount(lookups.receiver, minlength=len(tables.receivers.choices))
    call, tried = owners_of(sizes[receiver]), ranges(starts_of(sizes)[receiver], sizes[receiver])
    attempt, match = join(paired(lookups.key[tried], tables.calls.name[call]), offered, MOST_NAMESAKES)
    call, callee, cost = call[attempt], member[match], lookups.cost[tried[attempt]]

    count = tables.calls.arguments[call]
    fits = (tables.methods.fewest[callee] <= count) & (count <= tables.methods.most[callee])
    fits |= (count == ANY_NUMBER) | ~tables.methods.overloadable[callee]
    call, callee, cost = call[fits], callee[fits], cost[fits]
    # Two interfaces may both declare an inherited method; that is no doubt about the receiver.
    inherited = cost % (DEEPEST_HIERARCHY + 1) > 0
    certain = _winners(call, cost, np.where(inherited, 0, tables.scopes.qualified[owner[callee]]))
    call, callee = _best_overloads(tables, call[certain], callee[certain])

    caller = tables.project_wide(tables.calls.method, tables.calls, tables.methods)[call]
    first = np.unique(paired(caller, callee), return_index=True)[1]
    first = first[caller[first] != callee[first]]
    return {"caller": caller[first], "callee": callee[first], "line": tables.calls.line[call[first]]}


def _best_overloads(tables: Tables, call: np.ndarray, callee: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those that agree with the most argument types. A fixed number of parameters beats a variable one."""
    given = tables.calls.types[call].view(np.uint8).reshape(-1, TYPED_ARGUMENTS)
    taken = tables.methods.types[callee].view(np.uint8).reshape(-1, TYPED_ARGUMENTS)
    cost = (tables.methods.most[callee] == ANY_NUMBER) - 2 * ((given == taken) & (given > 0)).sum(axis=1)
    best = cost == least_in_group(call, cost)
    return call[best], callee[best]


def _overrides(tables: Tables, ancestry: Ancestry, owner: np.ndarray) -> Arrays:
    name, signature, most = tables.methods.lookup, tables.methods.signature, tables.methods.most
    heir, line = join(owner, ancestry.scope)
    attempt, base = join(paired(ancestry.ancestor[line], name[heir]), paired(owner, name), MOST_NAMESAKES)
    method = heir[attempt]
    alike = (signature[method] == signature[base]) | (signature[base] == ANY_SIGNATURE)
    fits = (alike & (most[method] == most[base])) | ~tables.methods.overloadable[method]
    fits &= ~tables.methods.constructor[method]
    return {"override": method[fits], "overridden": base[fits]}


def _winners(groups: np.ndarray, cost: np.ndarray, identity: np.ndarray) -> np.ndarray:
    """The cheapest matches of each group, unless they disagree: no edge is better than a wrong one."""
    best = np.flatnonzero(cost == least_in_group(groups, cost))
    named = identity[best].astype(np.int64)
    return np.asarray(best[least_in_group(groups[best], named) == -least_in_group(groups[best], -named)])
