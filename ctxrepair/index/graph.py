"""Calls, overrides and inheritance, resolved for a whole snapshot by joining its tables."""

from typing import NamedTuple

import numpy as np

from ctxrepair.index.arrays import join, least_in_group, owners_of, paired, ranges, starts_of
from ctxrepair.index.cache import Arrays
from ctxrepair.index.identity import ANY_SIGNATURE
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


def link(tables: Arrays) -> Arrays:
    """The `graph.*` columns."""
    choices = _choices(tables)
    alias_scope = project_wide(tables, "alias", "scope")
    owner = project_wide(tables, "method", "scope")
    chosen, alias = join(choices.key, tables["alias.key"], MOST_NAMESAKES)
    ancestry = _ancestry(tables, Lookups(*(column[chosen] for column in choices)), alias_scope[alias])

    # What a class inherits is tried after its own methods, and before the receiver's next choice.
    heir, line = join(alias_scope[alias], ancestry.scope)
    inherited = Lookups(
        choices.receiver[chosen[heir]],
        tables["scope.key"][ancestry.ancestor[line]],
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


def project_wide(tables: Arrays, table: str, column: str) -> np.ndarray:
    """A column that names rows of the table of its own name, renumbered from each file to the whole."""
    first_row = starts_of(tables[f"file.{column}"])[:-1]
    return np.asarray(tables[f"{table}.{column}"] + np.repeat(first_row, tables[f"file.{table}"]))


def _choices(tables: Arrays) -> Lookups:
    sizes = tables["receiver.choices"]
    priority = ranges(np.zeros(len(sizes), np.intp), sizes)
    exists = np.isin(tables["choice.key"], tables["alias.key"])
    cost = priority * (DEEPEST_HIERARCHY + 1)
    return Lookups(owners_of(sizes)[exists], tables["choice.key"][exists], cost[exists])


def _ancestry(tables: Arrays, types: Lookups, type_scope: np.ndarray) -> Ancestry:
    clause, match = join(project_wide(tables, "super", "receiver"), types.receiver)
    child, parent = project_wide(tables, "super", "scope")[clause], type_scope[match]
    possible = (child != parent) & tables["scope.is_class"][parent]
    clause, match, child, parent = clause[possible], match[possible], child[possible], parent[possible]
    certain = _winners(clause, types.cost[match], tables["scope.qualified"][parent])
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


def _calls(tables: Arrays, lookups: Lookups, owner: np.ndarray, alias_scope: np.ndarray) -> Arrays:
    member, alias = join(owner, alias_scope)
    offered = paired(tables["alias.key"][alias], tables["method.lookup"][member])

    receiver = project_wide(tables, "call", "receiver")
    sizes = np.bincount(lookups.receiver, minlength=len(tables["receiver.choices"]))
    call, tried = owners_of(sizes[receiver]), ranges(starts_of(sizes)[receiver], sizes[receiver])
    attempt, match = join(paired(lookups.key[tried], tables["call.name"][call]), offered, MOST_NAMESAKES)
    call, callee, cost = call[attempt], member[match], lookups.cost[tried[attempt]]

    count = tables["call.arguments"][call]
    fits = (tables["method.fewest"][callee] <= count) & (count <= tables["method.most"][callee])
    fits |= (count == ANY_NUMBER) | ~tables["method.overloadable"][callee]
    call, callee, cost = call[fits], callee[fits], cost[fits]
    # Two interfaces may both declare an inherited method; that is no doubt about the receiver.
    inherited = cost % (DEEPEST_HIERARCHY + 1) > 0
    certain = _winners(call, cost, np.where(inherited, 0, tables["scope.qualified"][owner[callee]]))
    call, callee = _best_overloads(tables, call[certain], callee[certain])

    caller = project_wide(tables, "call", "method")[call]
    first = np.unique(paired(caller, callee), return_index=True)[1]
    first = first[caller[first] != callee[first]]
    return {"caller": caller[first], "callee": callee[first], "line": tables["call.line"][call[first]]}


def _best_overloads(tables: Arrays, call: np.ndarray, callee: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those that agree with the most argument types. A fixed number of parameters beats a variable one."""
    given = tables["call.types"][call].view(np.uint8).reshape(-1, TYPED_ARGUMENTS)
    taken = tables["method.types"][callee].view(np.uint8).reshape(-1, TYPED_ARGUMENTS)
    cost = (tables["method.most"][callee] == ANY_NUMBER) - 2 * ((given == taken) & (given > 0)).sum(axis=1)
    best = cost == least_in_group(call, cost)
    return call[best], callee[best]


def _overrides(tables: Arrays, ancestry: Ancestry, owner: np.ndarray) -> Arrays:
    name, signature, most = (tables[f"method.{column}"] for column in ("lookup", "signature", "most"))
    heir, line = join(owner, ancestry.scope)
    attempt, base = join(paired(ancestry.ancestor[line], name[heir]), paired(owner, name), MOST_NAMESAKES)
    method = heir[attempt]
    alike = (signature[method] == signature[base]) | (signature[base] == ANY_SIGNATURE)
    fits = (alike & (most[method] == most[base])) | ~tables["method.overloadable"][method]
    fits &= ~tables["method.constructor"][method]
    return {"override": method[fits], "overridden": base[fits]}


def _winners(groups: np.ndarray, cost: np.ndarray, identity: np.ndarray) -> np.ndarray:
    """The cheapest matches of each group, unless they disagree: no edge is better than a wrong one."""
    best = np.flatnonzero(cost == least_in_group(groups, cost))
    named = identity[best].astype(np.int64)
    return np.asarray(best[least_in_group(groups[best], named) == -least_in_group(groups[best], -named)])
