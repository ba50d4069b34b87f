"""Omissions that need no statistics: callers and overrides that an edit breaks, and half-changed pairs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.index.bags import terms_of
from ctxrepair.index.changes import Edit
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import starts_of
from ctxrepair.syntax.compare import Version
from ctxrepair.syntax.lexer import is_word
from ctxrepair.syntax.outline import ANY_NUMBER, Method

MOST_LOOKED_AT = 20  # callers, and overrides, of one method; a choice, as only a few are ever shown

# Each of these methods must agree with its partner on which fields it reads.
PARTNERS = {
    "equals": "hashCode",
    "hashCode": "equals",
    "Equals": "GetHashCode",
    "GetHashCode": "Equals",
    "__eq__": "__hash__",
    "__hash__": "__eq__",
}


class Breakage(NamedTuple):
    method: int
    reason: Reason  # its location is from before the change


def breakages_of(
    index: Index, target: int, edit: Edit, all_edits: Sequence[Edit], changed: set[int]
) -> Iterator[Breakage]:
    """What one edit of a change breaks. `target` is the method that it modifies or removes."""
    assert edit.old
    successors = _successors(edit.old, all_edits)
    for caller in _broken_callers(index, target, successors, changed):
        call_site = Location(index.path_of(caller), index.call_line(caller, target) or 0)
        yield Breakage(caller, _why_call_fails(call_site, edit, all_edits))

    if edit.new:
        if not _keeps_parameters(edit.old, edit.new, successors):
            yield from _broken_overrides(index, target)
        yield from _unbalanced_partners(index, target, edit.old, edit.new)


def _successors(old: Version, edits: Sequence[Edit]) -> list[Method]:
    """What the change leaves under the same name. Any of it may take over the calls."""
    return [edit.new.method for edit in edits if edit.new and edit.new.method.name == old.method.name]


def _broken_callers(index: Index, target: int, successors: list[Method], changed: set[int]) -> Iterator[int]:
    """The untouched callers, if none of their calls finds a method any more."""
    untouched = [caller for caller in index.callers(target).tolist() if caller not in changed]
    for caller in untouched[:MOST_LOOKED_AT]:
        counts = _argument_counts(index, caller, target)
        if not any(_call_still_fits(index, target, count, successors, changed) for count in counts):
            yield caller


def _argument_counts(index: Index, caller: int, target: int) -> list[int]:
    """One for each call in the caller of something with the target's name."""
    file = index.file[caller]
    call_starts = starts_of(index.files.call_count)
    in_file = slice(call_starts[file], call_starts[file + 1])
    in_caller = index.calls.method[in_file] == caller - index.file_starts[file]
    names_target = index.calls.name[in_file] == index.methods.lookup[target]
    counts: list[int] = index.calls.arguments[in_file][in_caller & names_target].tolist()
    return counts


def _call_still_fits(
    index: Index, target: int, count: int, successors: list[Method], changed: set[int]
) -> bool:
    """Whether a call of the target with `count` arguments finds a method after the change."""
    methods = index.methods
    if count != ANY_NUMBER and not methods.fewest[target] <= count <= methods.most[target]:
        return True  # it did not fit before either, so the count tells nothing

    arities = [(method.fewest_arguments, method.most_arguments) for method in successors]
    overloads = np.flatnonzero(
        (methods.lookup == methods.lookup[target]) & (index.scope == index.scope[target])
    )
    for method in (*overloads, *index.overridden(target)):
        if method not in changed:
            arities.append((methods.fewest[method], methods.most[method]))

    if not arities and methods.constructor[target]:
        return count == 0 or not methods.overloadable[target]  # a default or inherited one remains
    return any(count == ANY_NUMBER or fewest <= count <= most for fewest, most in arities)


def _why_call_fails(call_site: Location, edit: Edit, all_edits: Sequence[Edit]) -> Reason:
    assert edit.old
    if edit.new:
        return Reason(ReasonKind.OLD_ARGUMENTS, call_site)
    for other in all_edits:
        if other.new and not other.old and _is_renamed(edit.old, other.new):
            return Reason(ReasonKind.CALLS_RENAMED, call_site, names=(other.new.method.name,))
    return Reason(ReasonKind.CALLS_REMOVED, call_site)


def _is_renamed(removed: Version, added: Version) -> bool:
    """Whether two methods differ only in their names."""
    old_name_for = {added.method.name: removed.method.name}
    return [old_name_for.get(token, token) for token in added.tokens] == removed.tokens


def _keeps_parameters(old: Version, new: Version, successors: list[Method]) -> bool:
    """Whether there is still a method that the old overrides would fit."""
    if not old.outline.parsed.language.overloads:
        return len(new.method.parameters) == len(old.method.parameters)
    for method in successors:
        if method.signature == old.method.signature and method.scope.name == old.method.scope.name:
            return True
    return False


def _broken_overrides(index: Index, target: int) -> Iterator[Breakage]:
    for method in index.overrides(target).tolist()[:MOST_LOOKED_AT]:
        takes_anything = index.methods.most[method] == ANY_NUMBER and not index.methods.overloadable[method]
        if not takes_anything:
            yield Breakage(method, Reason(ReasonKind.OLD_PARAMETERS))


def _unbalanced_partners(index: Index, target: int, old: Version, new: Version) -> Iterator[Breakage]:
    """As when `equals` gained or lost a field, and `hashCode` did not."""
    if old.method.name not in PARTNERS:
        return
    for partner in index.named(PARTNERS[old.method.name]):
        if index.scope[partner] == index.scope[target] and (
            reason := _disagreement(index, partner, old, new)
        ):
            yield Breakage(partner, reason)


def _disagreement(index: Index, partner: int, old: Version, new: Version) -> Reason | None:
    """The first field that the edit dropped and the partner uses, or that it added and the partner lacks."""
    fields_of_class = set()
    for member in np.flatnonzero(index.scope == index.scope[partner]).tolist():
        fields_of_class.update(index.bags["fields"].terms_in(member).tolist())
    used_by_partner = index.bags["names"].terms_in(partner)

    old_tokens = set(old.tokens)
    for name in filter(is_word, sorted(old_tokens ^ set(new.tokens))):
        # A field that this very change adds is known only by being read from the other object.
        is_field = terms_of("fields", [name])[0] in fields_of_class or _is_read_from_object(name, new.tokens)
        if not is_field:
            continue
        was_dropped = name in old_tokens
        partner_uses_it = terms_of("names", [name])[0] in used_by_partner
        if was_dropped and partner_uses_it:
            return Reason(ReasonKind.FIELD_STILL_USED, names=(name,))
        if not was_dropped and not partner_uses_it:
            return Reason(ReasonKind.FIELD_NOT_USED, names=(name,))
    return None


def _is_read_from_object(name: str, tokens: list[str]) -> bool:
    """As in `other.name`, but not in `other.name()`."""
    for position in range(1, len(tokens)):
        is_called = tokens[position + 1 : position + 2] == ["("]
        if tokens[position] == name and tokens[position - 1] == "." and not is_called:
            return True
    return False
