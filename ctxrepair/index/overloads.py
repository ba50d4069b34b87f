"""Choosing among the overloads that a call's name and number of arguments allow."""

import numpy as np

from ctxrepair.index.lookups import Ancestry, Matches
from ctxrepair.index.schema import Tables
from ctxrepair.index.types import Conversions
from ctxrepair.store.arrays import join, least_in_group, paired
from ctxrepair.syntax.outline import ANY_NUMBER, TYPED_ARGUMENTS

VARIADIC = 100  # a fixed number of parameters wins wherever its types could fit


def best_overloads(tables: Tables, matches: Matches, resolved: np.ndarray, ancestry: Ancestry) -> Matches:
    """Those that suit the arguments' types best. Where the types are unknown, several remain."""
    contested = np.flatnonzero(np.bincount(matches.question)[matches.question] > 1)
    call, method = matches.question[contested], matches.row[contested]
    argument_types = _argument_types(tables, resolved)[call]
    match, position = np.nonzero(argument_types)  # the arguments whose types are known
    given = argument_types[match, position]

    whole, spread = _parameter_types(tables)
    conversions = Conversions(*_subtypes(tables, ancestry))
    as_one = conversions.costs(given, whole[method[match], position])
    as_one_of_many = conversions.costs(given, spread[method[match], position])

    costs = np.zeros(len(matches.row))
    costs[contested] = np.bincount(match, np.minimum(as_one, as_one_of_many), len(contested))
    costs[contested] += VARIADIC * (tables.methods.most[method] == ANY_NUMBER)
    return matches.rows(costs == least_in_group(matches.question, costs))


def _argument_types(tables: Tables, resolved: np.ndarray) -> np.ndarray:
    """A row for each call."""
    arguments = tables.arguments
    call = tables.project_wide(arguments.call, arguments, tables.calls)
    value = tables.project_wide(arguments.value, arguments, tables.values)
    types = np.zeros((len(tables.calls.name), TYPED_ARGUMENTS), np.uint32)
    types[call, arguments.position] = tables.values.type[resolved[value]]
    return types


def _parameter_types(tables: Tables) -> tuple[np.ndarray, np.ndarray]:
    """A row for each method, of its parameters' types and of what a variadic one gathers."""
    parameters = tables.parameters
    method = tables.project_wide(parameters.method, parameters, tables.methods)
    whole, spread = np.zeros((2, len(tables.methods.name), TYPED_ARGUMENTS), np.uint32)
    whole[method, parameters.position] = parameters.type
    spread[method, parameters.position] = parameters.spread
    return whole, spread


def _subtypes(tables: Tables, ancestry: Ancestry) -> tuple[np.ndarray, np.ndarray]:
    """Each class's type paired with each above it, a library's too, and how many steps apart they are."""
    supers = tables.supers
    scope = tables.project_wide(supers.scope, supers, tables.scopes)
    base_type = tables.values.type[tables.project_wide(supers.value, supers, tables.values)]
    descent, clause = join(ancestry.ancestor, scope)
    heir_type = tables.scopes.type[np.append(scope, ancestry.scope[descent])]
    steps = 1 + np.append(np.zeros(len(scope), np.intp), ancestry.depth[descent])
    return paired(heir_type, np.append(base_type, base_type[clause])), steps
