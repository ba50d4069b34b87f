"""Calls, overrides and inheritance, resolved for a whole snapshot by joining its tables.

All of this is done on whole columns: `join` gives the positions of the matching rows on each side, which
then index the columns. `lookups` finds names in classes, and `value_types` the class of each receiver.
"""

import numpy as np

from ctxrepair.index.identity import ANY_SIGNATURE
from ctxrepair.index.lookups import (
    COST_OF_A_CHOICE,
    MOST_NAMESAKES,
    Ancestry,
    Lookups,
    Matches,
    first_of_each_pair,
    winners,
)
from ctxrepair.index.overloads import best_overloads
from ctxrepair.index.schema import Tables
from ctxrepair.index.value_types import resolve_values
from ctxrepair.store.arrays import Arrays, join, least_in_group, paired
from ctxrepair.syntax.outline import ANY_NUMBER


def link(tables: Tables) -> Arrays:
    """The columns of the graph table."""
    lookups = Lookups(tables)
    method_scope = tables.project_wide(tables.methods.scope, tables.methods, tables.scopes)
    graph = _calls(tables, lookups, method_scope)
    declared = _overrides(tables, lookups.ancestry, method_scope)
    implicit = _implicit_overrides(tables, method_scope)
    graph["override"], graph["overridden"] = np.concatenate([declared, implicit], axis=1)
    graph["subclass"], graph["superclass"] = lookups.ancestry.scope, lookups.ancestry.ancestor
    return {f"graph.{name}": column.astype(np.int32) for name, column in graph.items()}


def _calls(tables: Tables, lookups: Lookups, method_scope: np.ndarray) -> Arrays:
    resolved = resolve_values(tables, lookups)
    matches = _methods_that_fit(tables, lookups, method_scope, resolved)
    # A class's overloads compete with those that it inherits, but not with those of a later choice.
    # Constructors are inherited only by a class that has none.
    depth = np.where(tables.methods.constructor[matches.row], 0, matches.cost % COST_OF_A_CHOICE)
    choice = matches.cost - depth
    matches = matches.rows(choice == least_in_group(matches.question, choice))
    matches = best_overloads(tables, matches, resolved, lookups.ancestry)

    # Two interfaces may both declare an inherited method; that is no doubt about the receiver.
    is_inherited = matches.cost % COST_OF_A_CHOICE > 0
    declaring_class = np.where(is_inherited, 0, tables.scopes.qualified[method_scope[matches.row]])
    call, callee, _ = matches.rows(winners(matches.question, matches.cost, declaring_class))

    caller = tables.project_wide(tables.calls.method, tables.calls, tables.methods)[call]
    first = first_of_each_pair(caller, callee)
    first = first[caller[first] != callee[first]]
    return {"caller": caller[first], "callee": callee[first], "line": tables.calls.line[call[first]]}


def _methods_that_fit(
    tables: Tables, lookups: Lookups, method_scope: np.ndarray, resolved: np.ndarray
) -> Matches:
    """By name and number of arguments: in the receiver's declared type, or else under its own keys."""
    calls = tables.calls
    offers = lookups.offers(method_scope, tables.methods.lookup)
    receiver = tables.project_wide(calls.receiver, calls, tables.values)
    matches = lookups.find(resolved[receiver], calls.name, offers)

    unanswered = np.bincount(matches.question, minlength=len(receiver)) == 0
    retried = np.flatnonzero(unanswered & (resolved[receiver] != receiver))
    more = lookups.find(receiver[retried], calls.name[retried], offers)
    more = more._replace(question=retried[more.question])
    matches = Matches(*map(np.concatenate, zip(matches, more, strict=True)))
    matches = matches.rows(np.argsort(matches.question, kind="stable"))
    return matches.rows(_takes(tables, matches.row, calls.arguments[matches.question]))


def _takes(tables: Tables, method: np.ndarray, argument_count: np.ndarray) -> np.ndarray:
    """Without overloads, a name alone decides."""
    methods = tables.methods
    in_range = (methods.fewest[method] <= argument_count) & (argument_count <= methods.most[method])
    return np.asarray(in_range | (argument_count == ANY_NUMBER) | ~methods.overloadable[method])


def _overrides(tables: Tables, ancestry: Ancestry, method_scope: np.ndarray) -> np.ndarray:
    """Two rows: methods, and those that they override."""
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
    return np.array([method[fits], base[fits]])


def _implicit_overrides(tables: Tables, method_scope: np.ndarray) -> np.ndarray:
    """Likewise for interfaces such as Go's, which a type implements by having all of their methods."""
    in_interface = tables.scopes.structural[method_scope]
    required = np.flatnonzero(in_interface)
    concrete = np.flatnonzero(~in_interface & tables.scopes.is_class[method_scope])
    shapes = paired(tables.methods.lookup, tables.methods.signature)
    requirement, match = join(shapes[required], shapes[concrete], MOST_NAMESAKES)
    base, method = required[requirement], concrete[match]

    # A type's methods may lie in several files, so it goes by its full name.
    pairs = paired(method_scope[base], tables.scopes.qualified[method_scope[method]])
    _, pair, met = np.unique(pairs, return_inverse=True, return_counts=True)
    complete = met[pair] >= np.bincount(method_scope, minlength=len(tables.scopes.key))[method_scope[base]]
    return np.array([method[complete], base[complete]])
