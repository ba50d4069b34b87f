"""Uses of members that a class inherited from a base which the change took from it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ctxrepair.check.breakages.stakes import definitions_by_name, header_of, in_full, says_override
from ctxrepair.check.breakages.stand_ins import MAKES_NAMES
from ctxrepair.check.breakages.versions import Versions, classes_called, is_of_every_object
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.check.change import Change
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.declaration_edits import declarations_by_name
from ctxrepair.index.index import Index
from ctxrepair.index.mentions import WORD
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.places import Place
from ctxrepair.index.uses.reference import Reference, Trait
from ctxrepair.store.arrays import hashed
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.occurrences import Role
from ctxrepair.syntax.outline import Declaration, DeclarationKind, Outline

_MAY_BE_ANOTHERS = Trait.OPTIONAL | Trait.ASSIGNED | Trait.IMPORTED | Trait.WILDCARD | Trait.CONSTRUCTS


class LostBase(NamedTuple):
    file: ChangedOutlines
    heir: str
    base: str
    members: dict[str, Place]  # of the base and its own bases, by name


def find_lost_bases(change: Change, files: Sequence[ChangedOutlines]) -> list[LostBase]:
    lost = []
    for file in files:
        after = declarations_by_name(file.new)
        for local_name, old in declarations_by_name(file.old).items():
            if old.kind != DeclarationKind.TYPE or local_name not in after:
                continue
            for word in sorted(_heading_words(file.old, old) - _heading_words(file.new, after[local_name])):
                members = _inherited_members(change.old_index, file.path, old.name, word)
                if members and not MAKES_NAMES.search(file.new.parsed.code):
                    lost.append(LostBase(file, old.name, word, members))
    return lost


def _heading_words(outline: Outline, declaration: Declaration) -> set[str]:
    """Go names its embedded types among its fields."""
    language = outline.parsed.language
    text = outline.parsed.code[declaration.start : declaration.end].decode(errors="replace")
    if language.family != "go":
        text = text.partition(":\n" if language.indented else "{")[0]
    return set(WORD.findall(text))


def _inherited_members(index: Index, path: str, heir: str, base: str) -> dict[str, Place]:
    """Empty unless the one was a base of the other."""
    subclass, superclass = index.graph.subclass, index.graph.superclass
    ancestors = superclass[np.isin(subclass, classes_called(index, heir, path))]
    ancestors = ancestors[index.scopes.name[ancestors] == hashed(base)]
    while len(further := np.setdiff1d(superclass[np.isin(subclass, ancestors)], ancestors)):
        ancestors = np.append(ancestors, further)

    methods = np.flatnonzero(np.isin(index.scope, ancestors) & ~index.methods.constructor)
    places = [*map(index.method, methods.tolist())]
    places += map(index.declaration, np.flatnonzero(np.isin(index.declaration_scope, ancestors)).tolist())
    return {place.name: place for place in places if not is_of_every_object(place.name)}


def seek_lost_base(versions: Versions, lost: LostBase) -> None:
    for class_name in versions.family_of(lost.heir):
        paths = versions.files_naming(class_name, lost.file.new.parsed.language)
        for name in lost.members:
            versions.seek(name, paths)


def uses_of_lost_base(versions: Versions, lost: LostBase) -> Iterator[Result]:
    scopes = classes_called(versions.after, lost.heir, lost.file.path)
    ancestry = versions.probe.lookups.ancestry
    family = scopes + ancestry.scope[np.isin(ancestry.ancestor, scopes)].tolist()
    if not scopes or any(map(versions.has_library_base, family)):
        return
    ancestors = ancestry.ancestor[np.isin(ancestry.scope, scopes)]
    if hashed(lost.base) in versions.after.scopes.name[ancestors]:  # by way of a new base
        return
    members = {name: place for name, place in lost.members.items() if _is_lost(versions, place, family)}
    for reference in _unanswered_in(versions, family):
        if reference.name in members and versions.is_warned_of(reference.path):
            yield _warning(lost, versions.place_of(reference), reference.line, members[reference.name])

    for method in in_full(lost.file).new.methods:
        if method.scope.name == lost.heir and method.name in members:
            is_override = says_override(header_of(lost.file.new, method))
            if is_override and not _is_in_a_base(versions, method.name, ancestors):
                place = versions.after.place_at(lost.file.path, method.line)
                yield _warning(lost, place, method.line, members[method.name])


def _is_lost(versions: Versions, member: Place, family: list[int]) -> bool:
    """One that left the base too is told of as removed. A new namesake may be an extension or a mixin's."""
    for file in versions.change.outlines:
        before = definitions_by_name(file.old)
        if any(
            new.name == member.name and key not in before
            for key, new in definitions_by_name(file.new).items()
        ):
            return False
    is_assigned = any(
        Trait.ASSIGNED in answer.reference.traits for answer in versions.answers.get(member.name, [])
    )
    language = language_of(member.path)
    is_dynamic = not language or language.dynamic
    in_family = np.isin(versions.after.scope[versions.after.named(member.name)], family).any()
    return versions.is_still_defined(member) and not (is_dynamic and (is_assigned or in_family))


def _is_in_a_base(versions: Versions, name: str, ancestors: np.ndarray) -> bool:
    return bool(np.isin(versions.after.scope[versions.after.named(name)], ancestors).any())


def _unanswered_in(versions: Versions, family: list[int]) -> Iterator[Reference]:
    """The references that surely look into one of some classes, and find nothing for certain."""
    probe = versions.probe
    looks_there = probe.looks_into(family)
    for reference, looks, meanings in zip(probe.references, looks_there, probe.meanings(), strict=True):
        is_use = reference.role in (Role.BARE, Role.MEMBER) and not reference.traits & _MAY_BE_ANOTHERS
        if looks and is_use and all(meaning.guessed for meaning in meanings):
            yield reference


def _warning(lost: LostBase, place: Place, line: int, member: Place) -> Result:
    return warning(place, line, member, ReasonKind.NOT_INHERITED, certain=True, names=(lost.heir, lost.base))
