"""Edits that put one name or expression in the place of another, or qualify a name."""

from collections import Counter
from heapq import nlargest
from itertools import islice, pairwise
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.likeness import spelling_likeness
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.respelling import SpellingIndex
from ctxrepair.fix.members.edits.generators.templates import constants
from ctxrepair.syntax.lexer import is_word
from ctxrepair.syntax.sequences import token_at, triples

# How many names are tried in the place of one.
NEAR_VALUES = 18
NEAR_MEMBERS = 14
VALUES_AS_MEMBERS = 4
RELATED_MEMBERS = 12  # of those seen in such a place, and as many again of those declared beside it
FOLLOWERS_READ = 40  # the commonest tokens in such a place, among which the former are sought
OWNERS_READ = 2  # the classes that declare the name, in which the latter are sought
GETTERS = 4

# How many expressions are tried in the place of one.
DONORS = 30
DONOR_EDITS = 330  # in all, so that long lines stay cheap
LONGEST_DONOR = 12  # tokens

# How many are tried before or after a name.
RECEIVERS = 4
KNOWN_ATTRIBUTES = 8  # of those seen after it, and as many again of its type's
NEAR_ATTRIBUTES = 5

# Strengths
OTHER_UNDERSCORES = 0.005
CONSTANT_FOR_EXPRESSION = 0.5
STRONG_CHOICE = 0.1  # a stronger replacement is also made at all of a name's places at once


class _NameChoice(NamedTuple):
    name: str
    family: Family
    strength: float


class _Reach(NamedTuple):
    tokens_above: int
    tokens_below: int
    nearest_names: int


MEMBER_REACH = _Reach(tokens_above=400, tokens_below=200, nearest_names=150)
CALLEE_REACH = _Reach(tokens_above=600, tokens_below=300, nearest_names=200)


def replace_names(context: BugContext, pool: Pool) -> None:
    tokens = pool.original
    spellings = SpellingIndex(context)
    for at, token in enumerate(tokens):
        if not context.site.is_name(token):
            continue
        choices = []
        for name, likeness in spellings.nearest(token):
            choices.append(_NameChoice(name, Family.RESPELLING, likeness))
        if token_at(tokens, at + 1) != "(":
            _call_getters(context, pool, at, choices[:GETTERS])
        for name in filter(None, (f"_{token}", token.lstrip("_"))):
            choices.append(_NameChoice(name, Family.RESPELLING, OTHER_UNDERSCORES))
        choices += _names_that_fit(context, at)

        is_first_of_several = tokens.count(token) > 1 and tokens.index(token) == at
        for name, family, strength in choices:
            pool.edit(at, at + 1, (name,), family, strength)
            if is_first_of_several and strength > STRONG_CHOICE:
                renamed = tuple(name if other == token else other for other in tokens)
                pool.offer(renamed, Family.EVERYWHERE, strength)


def _call_getters(context: BugContext, pool: Pool, at: int, respellings: list[_NameChoice]) -> None:
    """A field becomes a call of a method that is spelt like it."""
    for name, family, strength in respellings:
        declarations = context.names.declarations_of(name)
        takes_nothing = any(declaration.parameters == () for declaration in declarations)
        if takes_nothing or "(" in context.corpus.following(name):
            pool.edit(at, at + 1, (name, "(", ")"), family, strength)


def _names_that_fit(context: BugContext, at: int) -> list[_NameChoice]:
    """Other members in the place of a method or a field, and other values in that of a variable."""
    tokens = context.site.tokens
    if tokens[at - 1] in context.site.language.idioms.dots or token_at(tokens, at + 1) == "(":
        family = Family.MEMBER
        names = _other_members(context, at)
    else:
        family = Family.VALUE
        names = context.names.near_values[:NEAR_VALUES]
    return [_NameChoice(name, family, 1 / rank) for rank, name in enumerate(names, 1)]


def _other_members(context: BugContext, at: int) -> list[str]:
    """Names that could stand where the method or field at this position does."""
    site, names = context.site, context.names
    name = site.tokens[at]
    before = site.tokens[at - 1]
    if before in site.language.idioms.dots:
        receiver = site.tokens[at - 2]
        followers = context.corpus.following(receiver, before)
        nearby = _near_members(context)[:NEAR_MEMBERS] + names.near_values[:VALUES_AS_MEMBERS]
    else:
        receiver = site.language.idioms.this
        followers = context.corpus.following(before)
        nearby = _near_callees(context)[:NEAR_MEMBERS]
    seen_here = list(filter(site.is_name, _commonest(followers, FOLLOWERS_READ)))

    declared_beside = names.members_of(receiver) or _members_of_chain(context, at - 1)
    for declaration in names.declarations_of(name)[:OWNERS_READ]:
        declared_beside |= names.members[declaration.owner]
    most_alike = nlargest(RELATED_MEMBERS, declared_beside, key=lambda other: spelling_likeness(name, other))
    return list(dict.fromkeys([*seen_here[:RELATED_MEMBERS], *most_alike, *nearby]))


def _members_of_chain(context: BugContext, dot: int) -> dict[str, None]:
    """Those of a receiver such as `a.b()`, which ends before a dot."""
    site, names = context.site, context.names
    starts = [start for start, end in site.expressions if end == dot]
    receiver_type = context.types.of(site.tokens[starts[0] : dot]) if starts else ""
    return names.members_of(receiver_type) if receiver_type else {}


def _near_members(context: BugContext) -> list[str]:
    """The names that follow a dot near the bug, the nearest first."""
    site, reach = context.site, MEMBER_REACH
    tokens = site.above[-reach.tokens_above :] + site.below[: reach.tokens_below]
    members = {token for before, token in pairwise(tokens) if before in site.language.idioms.dots}
    return [name for name in context.names.near_names[: reach.nearest_names] if name in members]


def _near_callees(context: BugContext) -> list[str]:
    """The names that are called without a receiver near the bug, the nearest first."""
    site, reach = context.site, CALLEE_REACH
    tokens = site.above[-reach.tokens_above :] + site.below[: reach.tokens_below]
    callees = {token for before, token, after in triples(tokens) if after == "(" and before != "."}
    return [name for name in context.names.near_names[: reach.nearest_names] if name in callees]


def replace_expressions(context: BugContext, pool: Pool) -> None:
    """Put a nearby expression, a nearby variable or a constant in the place of each expression."""
    site = context.site
    count = min(DONORS, DONOR_EDITS // max(len(site.expressions), 1))
    donors = []
    for donor in site.donors:
        is_lone_word = len(donor.tokens) == 1 and is_word(donor.tokens[0])
        if not is_lone_word and len(donor.tokens) <= LONGEST_DONOR:
            donors.append(donor.tokens)
    variables = context.names.near_values[: count // 3]

    for start, end in site.expressions:
        for rank, expression in enumerate(donors[:count], 1):
            pool.edit(start, end, expression, Family.EXPRESSION, 1 / rank)
        for rank, name in enumerate(variables, 1):
            pool.edit(start, end, (name,), Family.VALUE, 1 / rank)
        for constant in (*constants(site.language), "0", "1"):
            pool.edit(start, end, (constant,), Family.CONSTANT, CONSTANT_FOR_EXPRESSION)


def qualify_names(context: BugContext, pool: Pool) -> None:
    """`x` becomes `self.x`, `x()` or `x.y`."""
    site, tokens = context.site, pool.original
    seen_receivers = _seen_receivers(context)
    near_attributes = [name for name in _near_members(context) if name not in tokens][:NEAR_ATTRIBUTES]
    for at, token in enumerate(tokens):
        if not site.is_name(token):
            continue
        if tokens[at - 1] not in site.language.idioms.dots:
            its_module = site.outline.imports.get(token, "").split(".")[-2:-1]
            receivers = [site.language.idioms.this, *seen_receivers.get(token, ()), *its_module]
            for receiver in islice(dict.fromkeys(filter(None, receivers)), RECEIVERS):
                pool.edit(at, at, (receiver, "."), Family.QUALIFIER)
        if token_at(tokens, at + 1) != "(":
            pool.edit(at + 1, at + 1, ("(", ")"), Family.QUALIFIER)
            _add_attributes(context, pool, at, near_attributes)


def _seen_receivers(context: BugContext) -> dict[str, list[str]]:
    """For each of the bug's tokens, the words that stand before it and a dot elsewhere."""
    stream = context.corpus.stream
    in_bug = set(context.site.tokens)
    receivers: dict[str, list[str]] = {}
    for at in context.corpus.positions_after((".",)):
        if stream[at] in in_bug and is_word(stream[at - 2]):
            receivers.setdefault(stream[at], []).append(stream[at - 2])
    return receivers


def _add_attributes(context: BugContext, pool: Pool, at: int, near_attributes: list[str]) -> None:
    receiver = pool.original[at]
    seen = _commonest(context.corpus.following(receiver, "."), KNOWN_ATTRIBUTES)
    declared = islice(context.names.members_of(receiver), KNOWN_ATTRIBUTES)
    for rank, name in enumerate([*seen, *declared, *near_attributes], 1):
        new = (".", name, "(", ")") if _is_method(context, name) else (".", name)
        pool.edit(at + 1, at + 1, new, Family.QUALIFIER, 1 / rank)


def _is_method(context: BugContext, member: str) -> bool:
    """Whether it is declared as one, or is called at most of its uses."""
    if any(declaration.parameters is not None for declaration in context.names.declarations_of(member)):
        return True
    followers = context.corpus.following(".", member)
    return followers["("] > followers.total() / 2


def _commonest(tokens: Counter[str], count: int) -> list[str]:
    return [token for token, _ in tokens.most_common(count)]
