"""The classes for which a change may alter what they, or their heirs, must implement."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxrepair.index.declaration_edits import declaration_edits_in
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.syntax.outline import DeclarationKind, Outline

_NAMES_A_BASE = re.compile(
    rb"\b(class|object|enum|struct|record|interface) \w+[^{\n]*?(:[ \w]|\(\w|\bextends\b|\bimplements\b)"
)


class TouchedClass(NamedTuple):
    file: ChangedOutlines
    name: str
    asks_more: bool  # of its heirs: it has a new abstract method


class _Member(NamedTuple):
    owner: str
    name: str
    parameter_count: int
    is_abstract: bool


def touched_classes(files: Sequence[ChangedOutlines]) -> list[TouchedClass]:
    touched = []
    for file in files:
        before, after = _members(file.old), _members(file.new)
        known_before = {scope.name for scope in file.old.scopes}
        asking_more = {member.owner for member in after - before if member.is_abstract} & known_before
        lost_members = {member.owner for member in before - after}
        for name in sorted(asking_more | lost_members | _with_new_bases(file)):
            touched.append(TouchedClass(file, name, name in asking_more))
    return touched


def _with_new_bases(file: ChangedOutlines) -> set[str]:
    """The classes that name a base in a heading that is new or edited."""
    names = set()
    for edit in declaration_edits_in(file):
        new = edit.new
        if (
            new
            and new.kind == DeclarationKind.TYPE
            and _NAMES_A_BASE.search(file.new.parsed.code, new.start, new.end)
        ):
            names.add(new.name)
    return names


def _members(outline: Outline) -> set[_Member]:
    members = set()
    for method in outline.methods:
        if method.scope.is_class:
            members.add(_Member(method.scope.name, method.name, len(method.parameters), method.is_abstract))
    return members
