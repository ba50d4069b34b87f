"""Omissions that need no statistics: callers and overrides that an edit breaks, and half-changed pairs."""

from collections.abc import Iterator, Sequence

import numpy as np

from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.index.bags import terms_of
from ctxrepair.index.changes import Edit
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import starts_of
from ctxrepair.syntax.outline import ANY_NUMBER, Method
from ctxrepair.syntax.tokens import is_name

MOST_BROKEN = 20  # only a few are shown

# Methods that must agree on which fields they read.
_PAIRS = (("equals", "hashCode"), ("Equals", "GetHashCode"), ("__eq__", "__hash__"))
_PARTNER = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}

Breakage = tuple[int, str]  # a method, and what is wrong with it; `{line}` stands for its call of the target


def breakages_of(
    index: Index, target: int, reading: TokenDiff, edits: Sequence[Edit], changed: set[int]
) -> Iterator[Breakage]:
    old = reading.old.method
    # Whatever the change leaves under the same name may take over the calls.
    heirs = [edit.new.method for edit in edits if edit.new and edit.new.method.name == old.name]
    callers = [each for each in index.callers(target).tolist() if each not in changed][:MOST_BROKEN]
    for caller in callers:
        if not any(
            _served(index, target, heirs, count, changed) for count in _argument_counts(index, caller, target)
        ):
            yield caller, _call_complaint(reading, edits)

    if reading.new and not _takes_the_same(reading, heirs):
        for method in index.overrides(target).tolist()[:MOST_BROKEN]:
            if index.methods.most[method] != ANY_NUMBER or index.methods.overloadable[method]:
                yield method, "overrides it with the old parameters"
    yield from _unbalanced_pair(index, target, reading)


def _argument_counts(index: Index, caller: int, target: int) -> list[int]:
    file = index.file[caller]
    rows = slice(*starts_of(index.files.call_count)[file : file + 2])
    own = index.calls.method[rows] == caller - index.file_starts[file]
    counts: list[int] = index.calls.arguments[rows][
        own & (index.calls.name[rows] == index.methods.lookup[target])
    ].tolist()
    return counts


def _served(index: Index, target: int, heirs: list[Method], count: int, changed: set[int]) -> bool:
    """Whether a call of the target with so many arguments still finds a method."""
    fewest, most = index.methods.fewest, index.methods.most
    if count != ANY_NUMBER and not fewest[target] <= count <= most[target]:
        return True  # it did not fit before either, so the count tells nothing
    namesakes = np.flatnonzero(index.methods.lookup == index.methods.lookup[target])
    siblings = namesakes[index.scope[namesakes] == index.scope[target]]
    ranges = [(each.fewest_arguments, each.most_arguments) for each in heirs]
    ranges += [
        (fewest[each], most[each]) for each in (*siblings, *index.overridden(target)) if each not in changed
    ]
    if not ranges and index.methods.constructor[target]:
        return count == 0 or not index.methods.overloadable[target]  # a default or inherited one remains
    return any(count == ANY_NUMBER or low <= count <= high for low, high in ranges)


def _call_complaint(reading: TokenDiff, edits: Sequence[Edit]) -> str:
    if reading.new:
        return "still calls it with the old arguments, at line {line}"
    old = reading.old
    for added in (edit.new for edit in edits if edit.new and not edit.old):
        if [old.method.name if each == added.method.name else each for each in added.tokens] == old.tokens:
            return f"still calls it at line {{line}}, but it is now {added.method.name}"
    return "still calls it at line {line}, but it is gone"


def _takes_the_same(reading: TokenDiff, heirs: list[Method]) -> bool:
    old = reading.old.method
    if reading.old.outline.parsed.language.overloads:
        return any(each.signature == old.signature and each.scope.name == old.scope.name for each in heirs)
    return bool(reading.new and len(reading.new.method.parameters) == len(old.parameters))


def _unbalanced_pair(index: Index, target: int, reading: TokenDiff) -> Iterator[Breakage]:
    partners = index.named(_PARTNER.get(reading.old.method.name, ""))
    for partner in (each for each in partners if index.scope[each] == index.scope[target] and reading.new):
        uses, partner_uses = index.bags["fields"], index.bags["names"].terms_in(partner)
        in_class = np.concatenate(
            [uses.terms_in(each) for each in np.flatnonzero(index.scope == index.scope[target]).tolist()]
        )
        old, new = set(reading.old.tokens), set(reading.new_tokens)
        for name in filter(is_name, sorted(old ^ new)):
            # A field that this very change adds is known only by being read from both objects.
            is_field = terms_of("fields", [name])[0] in in_class or _read_from_another(
                reading.new_tokens, name
            )
            if is_field and (terms_of("names", [name])[0] in partner_uses) == (name in old):
                yield partner, f"still uses field {name}" if name in old else f"does not use field {name}"
                break


def _read_from_another(tokens: list[str], name: str) -> bool:
    following = zip(tokens, tokens[1:], [*tokens[2:], ""], strict=False)
    return any(before == "." and token == name and after != "(" for before, token, after in following)
