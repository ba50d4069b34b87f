"""The project before and after a change, with the references to the names that are at stake."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ctxrepair.check.breakages.stakes import Definition
from ctxrepair.check.change import Change
from ctxrepair.index.index import Index
from ctxrepair.index.lookups import Lookups
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.places import Place
from ctxrepair.index.types import type_code
from ctxrepair.index.uses.probe import Meaning, Probe, Thing, unlinked_index
from ctxrepair.index.uses.reference import Reference
from ctxrepair.index.uses.search import files_naming, heirs_of
from ctxrepair.store.arrays import hashed
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.outline import Method

MOST_FILES_UNFILTERED = 20  # that mention a member's name; of more, only those near its class are parsed

# Every object has these, whatever its class declares.
_OF_EVERY_OBJECT = re.compile(
    r"__\w+__|~.*|[tT]oString|[eE]quals|hashCode|GetHashCode|clone|finalize|valueOf|copy|component\d|default"
)
# Libraries' base classes that bring next to no members.
_BARE_BASES = """
    object Object Any ABC Generic Protocol Enum IntEnum StrEnum Serializable Cloneable Comparable Runnable
    Closeable AutoCloseable IDisposable IEquatable IComparable Debug Display Default Clone Drop From Send Sync
"""


class Answer(NamedTuple):
    """A reference in the code after the change, with what it would have meant before, and means now."""

    reference: Reference
    before: list[Meaning]  # only the nearest
    after: list[Meaning]  # all, the nearest first


class Versions:
    """Say what to look for first. The files are read when something is asked."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self._sought: dict[str, set[str]] = {file.path: set() for file in change.outlines}
        self._mentions = read_mentions(change.project, change.new)

    def files_naming(self, name: str, language: Language) -> list[str]:
        return files_naming(self.change.project, self.change.new, self._mentions, name, language.family)

    def include(self, paths: list[str]) -> None:
        """For their classes alone."""
        for path in paths:
            self._sought.setdefault(path, set())

    def seek(self, name: str, paths: list[str]) -> None:
        for path in paths:
            self._sought.setdefault(path, set()).add(name)

    def seek_with_aliases(self, name: str, language: Language) -> None:
        """A module may pass a function on under another name."""
        paths = self.files_naming(name, language)
        self.seek(name, paths)
        if not language.reexports:
            return
        self.change.new_texts.prepare(paths)
        renaming = re.compile(rf"\b{re.escape(name)} as (\w+)")
        for path in paths:
            for alias in renaming.findall(self.change.new_texts.text(path)):
                self.seek(alias, self.files_naming(alias, language))

    def seek_member(self, name: str, owner: str, path: str, language: Language) -> None:
        """A common name is sought only where its class or an heir is named, or where it was called."""
        paths = self.files_naming(name, language)
        if len(paths) > MOST_FILES_UNFILTERED:
            old = self.change.old_index
            near = {path}
            for class_name in self.family_of(owner):
                near.update(self.files_naming(class_name, language))
            for method in old.named(name):
                if old.path_of(method) == path:
                    near.update(map(old.path_of, old.callers(method)))
            paths = [other for other in paths if other in near]
        self.seek(name, paths)

    def family_of(self, class_name: str) -> set[str]:
        """Its own name, and those of its heirs."""
        old = self.change.old_index
        names = {class_name}
        for scope in np.flatnonzero(old.scopes.name == hashed(class_name)).tolist():
            names |= heirs_of(old, scope)
        return names

    @cached_property
    def before(self) -> Index:
        """The same files as after the change, so that the tests' classes are known on both sides."""
        changed = [file.path for file in self.change.outlines]
        return unlinked_index(self.change.project, self.change.old, self.after, changed)

    @cached_property
    def lookups_before(self) -> Lookups:
        return Lookups(self.before)

    @cached_property
    def probe(self) -> Probe:
        return Probe(self.change.project, self.change.new, self.change.old_index, self._sought)

    @property
    def after(self) -> Index:
        return self.probe.index

    @cached_property
    def answers(self) -> dict[str, list[Answer]]:
        """By the name as it is written."""
        probe = self.probe
        answers: dict[str, list[Answer]] = {}
        for reference, before, after in zip(
            probe.references, probe.meanings(self.before), probe.meanings(), strict=True
        ):
            defined = [meaning for meaning in before if not meaning.thing.is_prototype(self.before)]
            nearest = [meaning for meaning in defined if meaning.cost == defined[0].cost]
            answers.setdefault(reference.name, []).append(Answer(reference, nearest, after))
        return answers

    def answers_that_meant(self, things: set[Thing]) -> list[Answer]:
        """Under any name."""
        answers = [answer for thing in sorted(things) for answer in self._by_meaning.get(thing, ())]
        return list({answer.reference: answer for answer in answers}.values())

    @cached_property
    def _by_meaning(self) -> dict[Thing, list[Answer]]:
        by_meaning: dict[Thing, list[Answer]] = {}
        for answers in self.answers.values():
            for answer in answers:
                for meaning in answer.before:
                    by_meaning.setdefault(meaning.thing, []).append(answer)
        return by_meaning

    def meant_for_certain(self, answer: Answer, place: Place) -> bool:
        """Whether a reference meant, before the change, what is now at a place."""
        if not answer.before or answer.before[0].guessed:
            return False
        old_place = answer.before[0].thing.place(self.before)
        return (old_place.path, old_place.name) == (place.path, place.name)

    def is_still_defined(self, old_place: Place) -> bool:
        places = [*map(self.after.method, self.after.named(old_place.name))]
        places += map(self.after.declaration, self.after.declarations_named(old_place.name))
        return any((place.path, place.short) == (old_place.path, old_place.short) for place in places)

    def is_warned_of(self, path: str) -> bool:
        """Generated and vendored code is mended by other means."""
        number = self.after.file_numbers[path]
        role = self.change.project.role(self.change.new, path)
        return role in (None, "tests") and not self.after.files.generated[number]

    def place_of(self, reference: Reference) -> Place:
        return self.after.place_at(reference.path, reference.line)

    def has_library_base(self, scope: int) -> bool:
        """Whether a class, as it is after the change, inherits members that are out of sight."""
        ancestry, full_names = self.probe.lookups.ancestry, self.after.scopes.qualified
        family = np.append(ancestry.ancestor[ancestry.scope == scope], scope)
        return bool(np.isin(full_names[family], full_names[self._with_library_base]).any())

    @cached_property
    def _with_library_base(self) -> np.ndarray:
        index, supers = self.after, self.after.supers
        values = index.project_wide(supers.value, supers, index.values)
        clause, tried = self.probe.lookups.choices(values)
        is_known = np.isin(index.values.type[values], [type_code(name) for name in _BARE_BASES.split()])
        is_known[clause[np.isin(tried.key, self.probe.lookups.aliases.key) & ~tried.guessed]] = True
        return np.asarray(index.project_wide(supers.scope, supers, index.scopes)[~is_known])

    def may_inherit(self, name: str, owner: str, path: str) -> bool:
        """Whether a class could still have a member that it no longer declares."""
        scopes = classes_called(self.after, owner, path)
        return is_of_every_object(name) or any(map(self.has_library_base, scopes))


def is_of_every_object(name: str) -> bool:
    return bool(_OF_EVERY_OBJECT.fullmatch(name))


def classes_called(index: Index, name: str, path: str) -> list[int]:
    if path not in index.file_numbers:
        return []
    in_file = index.scope_file == index.file_numbers[path]
    scopes: list[int] = np.flatnonzero(in_file & (index.scopes.name == hashed(name))).tolist()
    return scopes


def methods_for(index: Index, path: str, method: Method) -> list[int]:
    """The overloads that a file has of a method, which may come from another version of it."""
    scope_name = hashed(method.scope.name)
    in_file = [number for number in index.named(method.name) if number in index.methods_in(path)]
    return [number for number in in_file if index.scopes.name[index.scope[number]] == scope_name]


def things_for(index: Index, path: str, definition: Definition) -> list[Thing]:
    if isinstance(definition, Method):
        return [Thing(True, number) for number in methods_for(index, path, definition)]
    things = []
    for number in index.declarations_named(definition.name):
        scope_name = index.scopes.name[index.declaration_scope[number]]
        if number in index.declarations_in(path) and scope_name == hashed(definition.scope.name):
            things.append(Thing(False, number))
    return things
