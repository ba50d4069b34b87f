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
    ValueTypes,
    first_of_each_pair,
    winners,
)
from ctxrepair.index.overloads import best_overloads
from ctxrepair.index.schema import Tables
from ctxrepair.index.value_types import resolve_values
from ctxrepair.store.arrays import Arrays, group_agrees, join, least_in_group, owners_of, paired
from ctxrepair.syntax.outline import ANY_NUMBER


def link(tables: Tables) -> Arrays:
    """The columns of the graph table."""
    lookups = Lookups(tables)
    graph = _calls(tables, lookups)
    graph["override"], graph["overridden"] = find_overrides(tables, lookups.ancestry)
    graph["subclass"], graph["superclass"] = lookups.ancestry.scope, lookups.ancestry.ancestor
    certain = graph.pop("certain")
    columns = {f"graph.{name}": column.astype(np.int32) for name, column in graph.items()}
    return columns | {"graph.certain": certain}


def _calls(tables: Tables, lookups: Lookups) -> Arrays:
    """One link for each pair of methods, at the line of the first call that is certain, or else of any."""
    matches = resolve_calls(tables, lookups, resolve_values(tables, lookups))
    matches = matches.rows(np.argsort(matches.guessed, kind="stable"))
    caller = tables.project_wide(tables.calls.method, tables.calls, tables.methods)[matches.question]
    first = first_of_each_pair(caller, matches.row)
    first = first[caller[first] != matches.row[first]]
    links = matches.rows(first)
    lines = tables.calls.line[links.question]
    return {"caller": caller[first], "callee": links.row, "line": lines, "certain": ~links.guessed}


def resolve_calls(tables: Tables, lookups: Lookups, types: ValueTypes) -> Matches:
    """The methods that each row of the call table may mean."""
    calls = tables.calls
    method_scope = tables.project_wide(tables.methods.scope, tables.methods, tables.scopes)
    offers = lookups.aliases.offers(method_scope, tables.methods.lookup)
    receivers = tables.project_wide(calls.receiver, calls, tables.values)
    matches = lookups.find_in_receivers(receivers, calls.name, offers, types)
    matches = _preferring_those_that_fit(tables, matches)

    # A class's overloads compete with those that it inherits, but not with those of a later choice.
    # Constructors are inherited only by a class that has none.
    depth = np.where(tables.methods.constructor[matches.row], 0, matches.cost % COST_OF_A_CHOICE)
    choice = matches.cost - depth
    matches = matches.rows(choice == least_in_group(matches.question, choice))
    matches = best_overloads(tables, matches, types.value, lookups.ancestry)

    # Two interfaces may both declare an inherited method; that is no doubt about the receiver.
    is_inherited = matches.cost % COST_OF_A_CHOICE > 0
    declaring_class = np.where(is_inherited, 0, tables.scopes.qualified[method_scope[matches.row]])
    matches = matches.rows(winners(matches.question, matches.cost, declaring_class))

    # Without overloads, one file's definitions of a name are versions of one thing.
    file = owners_of(tables.files.method_count)
    identity = np.where(tables.methods.overloadable[matches.row], matches.row, file[matches.row])
    return matches._replace(guessed=matches.guessed | ~group_agrees(matches.question, identity))


def _preferring_those_that_fit(tables: Tables, matches: Matches) -> Matches:
    """A call that fits no method of its name keeps a guessed link, as when a parameter was just added."""
    fits = _takes(tables, matches.row, tables.calls.arguments[matches.question])
    none_fits = least_in_group(matches.question, ~fits)
    is_stale = none_fits & ~matches.guessed & (matches.cost % COST_OF_A_CHOICE == 0)
    is_stale &= group_agrees(matches.question, matches.row)
    return matches._replace(guessed=matches.guessed | ~fits).rows(fits | is_stale)


def _takes(tables: Tables, method: np.ndarray, argument_count: np.ndarray) -> np.ndarray:
    """Without overloads, a name alone decides."""
    methods = tables.methods
    in_range = (methods.fewest[method] <= argument_count) & (argument_count <= methods.most[method])
    return np.asarray(in_range | (argument_count == ANY_NUMBER) | ~methods.overloadable[method])


def find_overrides(tables: Tables, ancestry: Ancestry) -> np.ndarray:
    """Two rows: methods, and those that they override."""
    method_scope = tables.project_wide(tables.methods.scope, tables.methods, tables.scopes)
    declared = _declared_overrides(tables, ancestry, method_scope)
    return np.concatenate([declared, _implicit_overrides(tables, method_scope)], axis=1)


def _declared_overrides(tables: Tables, ancestry: Ancestry, method_scope: np.ndarray) -> np.ndarray:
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
    """For interfaces such as Go's, which a type implements by having all of their methods."""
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
