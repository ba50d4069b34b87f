"""Edits that put one name, literal or expression in the place of another, or add an argument."""

from collections.abc import Iterable
from heapq import nlargest
from itertools import islice, pairwise
from typing import TypeVar

from ctxrepair.fix.members.edits.context.corpus import Corpus, spelling_likeness
from ctxrepair.fix.members.edits.context.site import Bracket
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.syntax.lexer import Tokens, is_string, is_word
from ctxrepair.syntax.tokens import words

T = TypeVar("T")

NEAR_VALUES = 18
NEAR_MEMBERS = 14
RESPELLINGS = 10
DONORS = 30
DONOR_EDITS = 330  # in all, so that long lines stay cheap
LONGEST_DONOR = 12  # tokens
ARGUMENTS = 14


def swap_names(clues: Corpus, pool: Pool) -> None:
    site, tokens = clues.site, pool.original
    known = dict.fromkeys([*clues.near_names, *clues.declared, *filter(site.is_name, clues.vocabulary)])
    by_start: dict[str, list[str]] = {}
    for name in known:
        for key in _spelling_keys(name):
            by_start.setdefault(key, []).append(name)
    for at, token in enumerate(tokens):
        if not site.is_name(token):
            continue
        alike = dict.fromkeys(name for key in _spelling_keys(token) for name in by_start.get(key, ())[:60])
        scored = nlargest(RESPELLINGS + 1, ((spelling_likeness(token, name), name) for name in alike))
        choices = [(name, Family.RESPELLING, score + 0.01) for score, name in scored]
        choices += [(name, Family.RESPELLING, 0.005) for name in (f"_{token}", token.lstrip("_")) if name]
        if tokens[at - 1] == "." or tokens[at + 1 : at + 2] == ("(",):
            choices += _by_rank(_other_members(clues, at), Family.MEMBER)
        if tokens[at - 1] != "." and tokens[at + 1 : at + 2] != ("(",):
            choices += _by_rank(clues.near_values[:NEAR_VALUES], Family.VALUE)
        if tokens[at + 1 : at + 2] != ("(",):  # a field becomes a call of its getter
            for score, name in scored[:4]:
                if clues.following(name)["("] or any(
                    each.parameters == () for each in clues.declared.get(name, ())
                ):
                    pool.edit(at, at + 1, (name, "(", ")"), Family.RESPELLING, score + 0.01)
        repeated = tokens.count(token) > 1 and tokens.index(token) == at
        for name, family, strength in choices:
            pool.edit(at, at + 1, (name,), family, strength)
            if repeated and strength > 0.1:
                pool.offer(
                    tuple(name if each == token else each for each in tokens), Family.EVERYWHERE, strength
                )


def swap_expressions(clues: Corpus, pool: Pool) -> None:
    site, language = clues.site, clues.site.language
    count = min(DONORS, DONOR_EDITS // max(len(site.expressions), 1))
    donors = [each.tokens for each in site.donors if len(each.tokens) <= LONGEST_DONOR]
    compound = [donor for donor in donors if len(donor) > 1 or not is_word(donor[0])][:count]
    plain = [(name,) for name in clues.near_values[: count // 3]]
    for start, end in site.expressions:
        for donor, family, strength in _by_rank(compound, Family.EXPRESSION):
            pool.edit(start, end, donor, family, strength)
        for donor, family, strength in _by_rank(plain, Family.VALUE):
            pool.edit(start, end, donor, family, strength)
        for constant in (language.idioms.null, language.idioms.true, language.idioms.false, "0", "1"):
            pool.edit(start, end, (constant,), Family.CONSTANT, 0.5)


def qualify_names(clues: Corpus, pool: Pool) -> None:
    """`x` becomes `self.x`, `x.y` or `x()`."""
    site, tokens = clues.site, pool.original
    owners: dict[str, list[str]] = {}
    for at in clues.positions_after((".",)):
        if clues.stream[at] in tokens and is_word(clues.stream[at - 2]):
            owners.setdefault(clues.stream[at], []).append(clues.stream[at - 2])
    attributes = [name for name in _near_members(clues) if name not in tokens][:5]
    for at, token in enumerate(tokens):
        if not site.is_name(token):
            continue
        if tokens[at - 1] != ".":
            imported = site.outline.imports.get(token, "").split(".")[-2:-1]
            candidates = dict.fromkeys([site.language.idioms.this, *owners.get(token, ()), *imported])
            for owner in islice(filter(None, candidates), 4):
                pool.edit(at, at, (owner, "."), Family.QUALIFIER)
        if tokens[at + 1 : at + 2] == ("(",):
            continue
        pool.edit(at + 1, at + 1, ("(", ")"), Family.QUALIFIER)
        seen = [name for name, _ in clues.following(token, ".").most_common(8)]
        for name, _, strength in _by_rank(
            [*seen, *islice(clues.members_of(token), 8), *attributes], Family.MEMBER
        ):
            after = clues.following(".", name)
            called = after["("] * 2 > after.total() or any(
                each.parameters is not None for each in clues.declared.get(name, ())
            )
            new = (".", name, "(", ")") if called else (".", name)
            pool.edit(at + 1, at + 1, new, Family.QUALIFIER, strength)


def add_arguments(clues: Corpus, pool: Pool) -> None:
    site, language = clues.site, clues.site.language
    values: list[Tokens] = [(name,) for name in clues.near_values[:ARGUMENTS]]
    values += [each.tokens for each in site.donors if 1 < len(each.tokens) <= 5 or is_string(each.tokens[0])][
        :8
    ]
    constants: list[Tokens] = [
        (language.idioms.null,),
        (language.idioms.true,),
        (language.idioms.false,),
        ("0",),
    ]
    for bracket in site.brackets[:8]:
        for value, family, strength in _by_rank(values + constants, Family.ARGUMENT):
            for place in {0, max(len(bracket.items) - 1, 0), len(bracket.items)}:
                if place == len(bracket.items) or (bracket.callee and strength > 0.08):
                    _add_item(pool, bracket, place, value, family, strength)
        if not bracket.callee:
            continue
        sign, last = language.idioms.named_argument, len(bracket.items)
        for name in islice(site.variables, 10 if sign else 0):
            _add_item(pool, bracket, last, (name, sign, name), Family.ARGUMENT, 0.01)
        for declaration in clues.declared.get(bracket.callee, ())[:4]:
            for place, parameter in enumerate((declaration.parameters or ())[:12]):
                name = parameter.name
                own: list[Tokens] = [(name,)] if name in site.variables or name in site.fields else []
                own += [
                    (language.idioms.this, ".", each) for each in (name, f"_{name}") if each in site.fields
                ]
                for value in own if language.idioms.this else own[:1]:
                    _add_item(pool, bracket, min(place, last), value, Family.SIGNATURE, 1)
                for value in own + constants[:3] if sign and not parameter.variadic else ():
                    _add_item(
                        pool, bracket, last, (name, sign, *value), Family.SIGNATURE, 0.5 + (value in own)
                    )
                if sign and place < last and bracket.items[place][0] in range(len(pool.original)):
                    at = bracket.items[place][0]
                    named = pool.original[at + 1 : at + 2] == (sign,)
                    pool.edit(at, at + 2 * named, (name, sign), Family.SIGNATURE, 0.25)


def _add_item(
    pool: Pool, bracket: Bracket, place: int, value: Tokens, family: Family, strength: float
) -> None:
    if place < len(bracket.items):
        at, new = bracket.items[place][0], (*value, ",")
    else:
        at, new = (bracket.items[-1][1], (",", *value)) if bracket.items else (bracket.open + 1, value)
    if 0 < at <= len(pool.original):
        pool.edit(at, at, new, family, strength)


def _other_members(clues: Corpus, at: int) -> list[str]:
    """Names that could stand where the method or field at this position does."""
    tokens = clues.site.tokens
    name, dotted = tokens[at], tokens[at - 1] == "."
    receiver = tokens[at - 2] if dotted else clues.site.language.idioms.this
    typed = [*clues.members_of(receiver)]
    typed += [other for each in clues.declared.get(name, ())[:2] for other in clues.members[each.owner]]
    seen = clues.following(receiver, ".") if dotted else clues.following(tokens[at - 1])
    found = [other for other, _ in seen.most_common(40) if clues.site.is_name(other)][:12]
    found += nlargest(12, dict.fromkeys(typed), key=lambda other: spelling_likeness(name, other))
    near = _near_members(clues) if dotted else _near_callees(clues)
    return list(dict.fromkeys([*found, *near[:NEAR_MEMBERS], *clues.near_values[: 4 * dotted]]))


def _near_members(clues: Corpus) -> list[str]:
    tokens = clues.site.above[-400:] + clues.site.below[:200]
    members = {token for before, token in pairwise(tokens) if before == "."}
    return [name for name in clues.near_names[:150] if name in members]


def _near_callees(clues: Corpus) -> list[str]:
    tokens = clues.site.above[-600:] + clues.site.below[:300]
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    called = {token for before, token, after in triples if after == "(" and before != "."}
    return [name for name in clues.near_names[:200] if name in called]


def _spelling_keys(name: str) -> tuple[str, ...]:
    """A misspelt name still shares a word, its start or its end with the right one."""
    bare = name.strip("_").lower()
    return (*words(name), f"{bare[:3]}-", f"-{bare[-3:]}")


def _by_rank(items: Iterable[T], family: Family) -> list[tuple[T, Family, float]]:
    return [(item, family, 1 / rank) for rank, item in enumerate(items, 1)]
