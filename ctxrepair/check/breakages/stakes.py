"""The names that a change took away, and the methods whose parameters it changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from ctxrepair.index.declaration_edits import declarations_by_name
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.language import EVERYTHING, Language
from ctxrepair.syntax.lexer import find_tokens_between_comments
from ctxrepair.syntax.outline import Declaration, Method, Outline, Scope

Definition = Method | Declaration

LIKENESS_OF_RENAMED = 0.8  # of the tokens; a method is often touched up as it is renamed
MOST_COMPARED = 30  # added things for one that was removed; more are a rewrite
MOST_TOKENS_COMPARED = 400


class Successor(NamedTuple):
    path: str
    name: str
    is_drop_in: bool  # it takes the same arguments, in the same place


@dataclass(frozen=True, eq=False)
class Removal:
    file: ChangedOutlines
    name: str
    old: Definition | None  # None if the file only passed the name on
    successor: Successor | None = None

    @property
    def language(self) -> Language:
        return self.file.old.parsed.language

    @property
    def new_name(self) -> str | None:
        return self.successor.name if self.successor and self.successor.name != self.name else None

    @property
    def owner(self) -> Scope | None:
        """The class that it was a member of."""
        return self.old.scope if self.old and self.old.scope.is_class else None


@dataclass(frozen=True, eq=False)
class Reshaping:
    """All the overloads of one name, before and after."""

    file: ChangedOutlines
    old: list[Method]
    new: list[Method]

    @property
    def language(self) -> Language:
        return self.file.old.parsed.language


def find_removals(files: Sequence[ChangedOutlines]) -> list[Removal]:
    additions = _Additions(files)
    removals = []
    for file in files:
        before, after = definitions_by_name(file.old), definitions_by_name(file.new)
        gone = before.keys() - after.keys()
        for local_name, old in before.items():
            # Whoever uses a member of a class that is gone is told of the class.
            went_with_owner = not gone.isdisjoint((old.scope.local_name, f"{old.scope.local_name}()"))
            is_constructor = isinstance(old, Method) and old.is_constructor
            if local_name in gone and not went_with_owner and not is_constructor:
                removals.append(Removal(file, old.name, old, additions.successor_of(file, old)))
        defined = {definition.local_name for definition in (*before.values(), *after.values())}
        for name in sorted(_exports(file.old) - _exports(file.new) - defined):
            removals.append(Removal(file, name, None))
    return removals


def find_reshapings(files: Sequence[ChangedOutlines]) -> list[Reshaping]:
    reshapings = []
    for file in files:
        after = _overloads(file.new)
        classes_left = {scope.local_name for scope in file.new.scopes}
        for local_name, old in _overloads(file.old).items():
            new = after.get(local_name, [])
            lost_constructors = old[0].is_constructor and old[0].scope.local_name in classes_left
            new_shapes = [method.parameters for method in new]
            kept_all = all(method.parameters in new_shapes for method in old)
            if (new or lost_constructors) and not kept_all:
                reshapings.append(Reshaping(file, old, new))
    return reshapings


def definitions_by_name(outline: Outline) -> dict[str, Definition]:
    """A method's key ends in brackets, since a field may have its name."""
    methods = {f"{method.local_name}()": method for method in outline.methods}
    return {**declarations_by_name(outline), **methods}


def header_of(outline: Outline, method: Method) -> str:
    return outline.parsed.code[method.start : method.header_end].decode(errors="replace")


def in_full(file: ChangedOutlines) -> ChangedOutlines:
    """Its outlines may hold only what stands near the edits."""
    old, new = (definitions(side.parsed, None, file.path) for side in (file.old, file.new))
    return ChangedOutlines(file.path, old, new)


def without_bodies(outline: Outline) -> bytes:
    code = outline.parsed.code
    pieces, position = [], 0
    for method in outline.methods:
        if method.header_end >= position:  # or else it lies in another's body
            pieces.append(code[position : method.header_end])
            position = method.end
    return b"".join(pieces) + code[position:]


def says_override(header: str) -> bool:
    return bool(re.search(r"\b[oO]verride\b", header))


def _exports(outline: Outline) -> set[str]:
    return {item.local for item in outline.imported if item.exports} - {"", EVERYTHING}


def _overloads(outline: Outline) -> dict[str, list[Method]]:
    overloads: dict[str, list[Method]] = {}
    for method in outline.methods:
        overloads.setdefault(method.local_name, []).append(method)
    return overloads


class _Additions:
    """What a change added, among which a removed thing may live on."""

    def __init__(self, files: Sequence[ChangedOutlines]) -> None:
        self._by_name: dict[str, ChangedOutlines] = {}
        self._by_place: dict[tuple[str, str], list[tuple[ChangedOutlines, Definition]]] = {}
        for file in files:
            before = definitions_by_name(file.old)
            for local_name, new in definitions_by_name(file.new).items():
                if local_name not in before:
                    self._by_name.setdefault(new.local_name, file)
                    self._by_place.setdefault(_place_of(file, new), []).append((file, new))

    def successor_of(self, file: ChangedOutlines, old: Definition) -> Successor | None:
        """The same name in another file, or else the one added thing with much the same code."""
        if (new_home := self._by_name.get(old.local_name)) and new_home is not file:
            return Successor(new_home.path, old.name, is_drop_in=False)
        candidates = self._by_place.get(_place_of(file, old), [])
        if not 0 < len(candidates) <= MOST_COMPARED:
            return None

        likeness = [_likeness(file, old, home, new) for home, new in candidates]
        best = max(likeness)
        if best < LIKENESS_OF_RENAMED or likeness.count(best) > 1:
            return None
        home, new = candidates[likeness.index(best)]
        is_same_module = home is file or not file.old.parsed.language.reexports  # where a file is none
        return Successor(home.path, new.name, is_same_module and old.parameters == new.parameters)


def _likeness(file: ChangedOutlines, old: Definition, home: ChangedOutlines, new: Definition) -> float:
    if type(new) is not type(old):
        return 0
    old_tokens, new_tokens = _tokens_without_name(file.old, old), _tokens_without_name(home.new, new)
    # An enum's member is nothing but its name, so only its place can tell.
    if len(old_tokens) == 1 and (home is not file or _position(file.old, old) != _position(file.new, new)):
        return 0
    return SequenceMatcher(None, old_tokens, new_tokens, autojunk=False).ratio()


def _place_of(file: ChangedOutlines, definition: Definition) -> tuple[str, str]:
    """A class may be renamed together with its file."""
    return file.path.rpartition("/")[0], definition.scope.local_name


def _position(outline: Outline, definition: Definition) -> tuple[int, int]:
    """How many declarations of its scope come before it, and how many after."""
    starts = [other.start for other in outline.declarations if other.scope is definition.scope]
    return sum(start < definition.start for start in starts), sum(
        start > definition.start for start in starts
    )


def _tokens_without_name(outline: Outline, definition: Definition) -> list[str]:
    code = outline.parsed.code[definition.start : definition.end].decode(errors="replace")
    matches = find_tokens_between_comments(outline.parsed.language, code)[:MOST_TOKENS_COMPARED]
    return ["" if match[1] == definition.name else match[1] for match in matches]
