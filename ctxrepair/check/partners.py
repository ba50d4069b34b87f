"""The rule about pairs such as `equals` and `hashCode`, of which a change edited only one."""

from collections.abc import Iterator

import numpy as np

from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.index.bags import terms_of
from ctxrepair.index.index import Index
from ctxrepair.syntax.compare import Version
from ctxrepair.syntax.lexer import is_word

# Each of these methods must agree with its partner on which fields it reads.
PARTNERS = {
    "equals": "hashCode",
    "hashCode": "equals",
    "Equals": "GetHashCode",
    "GetHashCode": "Equals",
    "__eq__": "__hash__",
    "__hash__": "__eq__",
}


def unbalanced_partners(
    index: Index, target: int, old: Version, new: Version
) -> Iterator[tuple[int, Reason]]:
    """As when `equals` gained or lost a field, and `hashCode` did not. `index` is from before the change."""
    if old.method.name not in PARTNERS:
        return
    for partner in index.named(PARTNERS[old.method.name]):
        if index.scope[partner] != index.scope[target]:
            continue
        if reason := _disagreement(index, partner, old, new):
            yield partner, reason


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
