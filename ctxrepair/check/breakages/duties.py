"""The classes for which a change may alter what they, or their heirs, must implement."""

import re

from ctxrepair.index.declaration_edits import declaration_edits_in
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.syntax.outline import DeclarationKind, Outline

_NAMES_A_BASE = re.compile(
    rb"\b(class|object|enum|struct|record|interface) \w+[^{\n]*?(:[ \w]|\(\w|\bextends\b|\bimplements\b)"
)


def touched_classes(file: ChangedOutlines) -> dict[str, bool]:
    """The classes whose duties may have changed, each with whether it now asks more of its heirs."""
    touched = {}
    before, after = _members(file.old), _members(file.new)
    for owner, _name, _count, _is_abstract in before - after:
        touched[owner] = False
    for edit in declaration_edits_in(file):
        new = edit.new
        if (
            new
            and new.kind == DeclarationKind.TYPE
            and _NAMES_A_BASE.search(file.new.parsed.code, new.start, new.end)
        ):
            touched[new.name] = False
    known_before = {scope.name for scope in file.old.scopes}
    for owner, _name, _count, is_abstract in after - before:
        if is_abstract and owner in known_before:
            touched[owner] = True
    return touched


def _members(outline: Outline) -> set[tuple[str, str, int, bool]]:
    members = set()
    for method in outline.methods:
        if method.scope.is_class:
            members.add((method.scope.name, method.name, len(method.parameters), method.is_abstract))
    return members
