"""Edits that add an argument to a call, or an item to a list."""

from itertools import islice

from ctxrepair.fix.members.edits.context.brackets import Bracket
from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.templates import constants
from ctxrepair.syntax.language import Parameter
from ctxrepair.syntax.lexer import Tokens, is_string
from ctxrepair.syntax.sequences import token_at

MOST_BRACKETS = 8
NEAR_VALUES = 14
NEAR_EXPRESSIONS = 8
LONGEST_EXPRESSION = 5  # tokens
TRIED_IN_FRONT = 12  # this many of the best values are tried before a call's other arguments too
VARIABLES_BY_NAME = 10
MOST_SIGNATURES = 4  # of one callee
MOST_PARAMETERS = 12

# Strengths
UNDER_OWN_NAME = 0.01
BY_POSITION = 1
NAMED_NAMESAKE = 1.5
NAMED_CONSTANT = 0.5
RELABELLED = 0.25


def add_arguments(context: BugContext, pool: Pool) -> None:
    site = context.site
    values = _likely_values(context)
    for bracket in site.brackets[:MOST_BRACKETS]:
        last = len(bracket.items)
        for rank, value in enumerate(values, 1):
            places = {last}
            if bracket.callee and rank <= TRIED_IN_FRONT:
                places = {0, max(last - 1, 0), last}
            for place in places:
                _add_item(pool, bracket, place, value, Family.ARGUMENT, 1 / rank)
        if not bracket.callee:
            continue

        if sign := site.language.idioms.named_argument:
            for name in islice(site.variables, VARIABLES_BY_NAME):
                _add_item(pool, bracket, last, (name, sign, name), Family.ARGUMENT, UNDER_OWN_NAME)
        for declaration in context.names.declarations_of(bracket.callee)[:MOST_SIGNATURES]:
            parameters = declaration.parameters or ()
            for place, parameter in enumerate(parameters[:MOST_PARAMETERS]):
                _pass_parameter(site, pool, bracket, place, parameter)


def _likely_values(context: BugContext) -> list[Tokens]:
    """Nearby variables, then nearby strings and short expressions, and then constants."""
    values: list[Tokens] = [(name,) for name in context.names.near_values[:NEAR_VALUES]]
    expressions = []
    for donor in context.site.donors:
        if 1 < len(donor.tokens) <= LONGEST_EXPRESSION or is_string(donor.tokens[0]):
            expressions.append(donor.tokens)
    values += expressions[:NEAR_EXPRESSIONS]
    for constant in (*constants(context.site.language), "0"):
        values.append((constant,))
    return values


def _pass_parameter(site: BugSite, pool: Pool, call: Bracket, place: int, parameter: Parameter) -> None:
    """Give a value to one of the callee's parameters, which is at `place` in its signature."""
    idioms = site.language.idioms
    last = len(call.items)
    namesakes = _namesakes(site, parameter.name)
    by_position = namesakes
    if not idioms.this:  # then `this.field` cannot be written
        by_position = namesakes[:1]
    for value in by_position:
        _add_item(pool, call, min(place, last), value, Family.SIGNATURE, BY_POSITION)
    if not idioms.named_argument:
        return

    label = (parameter.name, idioms.named_argument)
    if not parameter.variadic:
        for value in namesakes:
            _add_item(pool, call, last, (*label, *value), Family.SIGNATURE, NAMED_NAMESAKE)
        for constant in constants(site.language):
            _add_item(pool, call, last, (*label, constant), Family.SIGNATURE, NAMED_CONSTANT)
    if place < last:  # the argument that stands there may lack this label, or have another
        start, _ = call.items[place]
        if 0 <= start < len(pool.original):
            has_label = token_at(pool.original, start + 1) == idioms.named_argument
            end = start + len(label) if has_label else start
            pool.edit(start, end, label, Family.SIGNATURE, RELABELLED)


def _namesakes(site: BugSite, name: str) -> list[Tokens]:
    """The variables and fields at hand that are named like a parameter."""
    values: list[Tokens] = []
    if site.is_declared(name):
        values.append((name,))
    for field in (name, f"_{name}"):
        if field in site.fields:
            values.append((site.language.idioms.this, ".", field))
    return values


def _add_item(
    pool: Pool, bracket: Bracket, place: int, value: Tokens, family: Family, strength: float
) -> None:
    if place < len(bracket.items):
        at, _ = bracket.items[place]
        new = (*value, ",")
    elif bracket.items:
        _, at = bracket.items[-1]
        new = (",", *value)
    else:
        at = bracket.open + 1
        new = value
    if 0 < at <= len(pool.original):  # the place may be on another line than the bug's
        pool.edit(at, at, new, family, strength)
