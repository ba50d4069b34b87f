"""The types, fields and constants that go with one file's targets, from the index's arrays alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ctxrepair.impact.lists.target_file import TargetFile, is_compound, lines_with
from ctxrepair.impact.lists.target_uses import TargetUse, are_certain
from ctxrepair.impact.lists.users import location_features
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.index.bags import BITS
from ctxrepair.index.companions import Companion
from ctxrepair.index.index import Index
from ctxrepair.index.places import Place, PlaceKind
from ctxrepair.index.texts import Texts
from ctxrepair.store.arrays import Arrays, among, hashed
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.outline import DeclarationKind

MOST_NAMESAKES = 2  # a name that more declarations have points to none in another file
MOST_TARGETS = 50  # of one file, whose members and surroundings are looked at


class DeclarationLinks:
    """`uses` has each declaration that uses a target, such as a subclass."""

    def __init__(self, index: Index, target: TargetFile, uses: Mapping[int, TargetUse]) -> None:
        self._index = index
        self._target = target
        self._uses = uses
        table = index.declarations
        self._in_file = np.zeros(len(table.name), bool)
        self._in_file[index.declarations_in(target.path)] = True
        is_member, self._is_around = self._nesting()
        self._is_prototype = _called(table.name, target.names) & (table.kind == DeclarationKind.PROTOTYPE)

        self._namesakes = np.zeros(len(table.name))
        named = np.flatnonzero(_called(table.name, target.words) & (table.kind != DeclarationKind.PROTOTYPE))
        named = self._in_reachable_languages(named)
        _, which, counts = np.unique(table.name[named], return_inverse=True, return_counts=True)
        self._namesakes[named] = counts[which]
        self._is_named = (self._namesakes > 0) & (self._in_file | self._may_be_meant_elsewhere(named))

        is_linked = self._is_named | self._is_prototype | self._is_around
        is_linked[list(uses)] = True
        is_linked &= ~is_member  # it is part of the target
        for place in target.targets:
            if place.kind == PlaceKind.DECLARATION:
                is_linked[self._in_file & (table.line == place.line) & (table.name == hashed(place.name))] = (
                    False
                )
        self.declarations = np.flatnonzero(is_linked)

    def features(self, companions: Mapping[str, Companion]) -> Arrays:
        index, target, rows = self._index, self._target, self.declarations
        names, is_type = index.declarations.name[rows], index.declarations.kind[rows] == DeclarationKind.TYPE
        paths = [index.entries[file].path for file in index.declaration_file[rows]]
        return {
            "named": self._is_named[rows],
            "named_by_edit": self._is_named[rows] * (target.edit is not None),
            "removed": _called(names, target.removed),
            "added": _called(names, target.added),
            "namesakes": np.log1p(self._namesakes[rows]),
            "users": np.log1p(self._user_counts(names)),
            "uses": among(rows, np.fromiter(self._uses, np.intp)),
            "uses_for_certain": are_certain(self._uses, rows),
            "prototype": self._is_prototype[rows],
            "around": self._is_around[rows],
            "type": is_type,
            "type_elsewhere": is_type & ~self._in_file[rows],
            "lines": np.log1p(index.declarations.end_line[rows] - index.declarations.line[rows]) * ~is_type,
            **location_features(target, paths, companions),
            "candidates": np.full(len(rows), np.log1p(len(rows))),
        }

    def is_chance_namesake(self, number: int) -> bool:
        """Whether it is some class's field, linked only by a word that more likely means another thing."""
        index, target = self._index, self._target
        is_field = index.declarations.kind[number] == DeclarationKind.FIELD
        if number in self._uses or not is_field or not index.scopes.is_class[index.declaration_scope[number]]:
            return False
        label = index.declaration_label(number)
        owner = label.scope.rpartition(".")[2]
        if owner in target.owners or owner in target.words:
            return False
        return not is_compound(label.name) or self._namesakes[number] > 1

    def reasons(self, number: int, texts: Texts) -> Iterator[tuple[Place, Reason]]:
        """Those besides its uses, each with the target that it speaks of."""
        target, place = self._target, self._index.declaration(number)
        if self._is_prototype[number]:
            yield target.target_named([place.name]), Reason(ReasonKind.DECLARES_TARGET)
        if self._is_named[number]:
            yield self._naming(place, texts.lines(target.path) or ())
        elif self._is_around[number]:
            yield (
                next(each for each in target.targets if _holds(place, each)),
                Reason(ReasonKind.HOLDS_TARGET),
            )

    def _naming(self, place: Place, lines: Sequence[str]) -> tuple[Place, Reason]:
        target = self._target
        for line in lines_with(place.name, lines):
            for each in target.targets[:MOST_TARGETS]:
                is_whole = each.kind == PlaceKind.FILE
                if (is_whole and not target.edit) or (not is_whole and each.line <= line <= each.end_line):
                    return each, Reason(ReasonKind.NAMED_BY_TARGET, Location(target.path, line))
        return target.targets[0], Reason(ReasonKind.NAMED_BY_EDIT)

    def _nesting(self) -> tuple[np.ndarray, np.ndarray]:
        """For each declaration, whether it is inside a target, and whether it is a type around one."""
        table = self._index.declarations
        rows = np.flatnonzero(self._in_file)
        first, last, is_type = (
            table.line[rows],
            table.end_line[rows],
            table.kind[rows] == DeclarationKind.TYPE,
        )
        is_member, is_around = np.zeros((2, len(table.name)), bool)
        for place in self._target.targets[:MOST_TARGETS]:
            if place.kind == PlaceKind.DECLARATION:
                is_member[rows] |= (place.line < first) & (last <= place.end_line)
            if place.kind != PlaceKind.FILE:
                is_around[rows] |= is_type & (first <= place.line) & (place.end_line <= last)
        return is_member, is_around

    def _in_reachable_languages(self, declarations: np.ndarray) -> np.ndarray:
        """Go's `Options` is not TypeScript's. A text that is not code can name either."""
        index, own = self._index, self._target.language
        if own is None:
            return declarations
        is_reachable = []
        for file in index.declaration_file[declarations].tolist():
            language = language_in(index.snapshot, index.entries[file].path)
            is_reachable.append(language is not None and language.family == own.family)
        return np.asarray(declarations[np.array(is_reachable, bool)])

    def _may_be_meant_elsewhere(self, named: np.ndarray) -> np.ndarray:
        """A plain word such as `size` is usually a local variable, and not another file's field."""
        index, target = self._index, self._target
        telling = {word for word in target.words if is_compound(word) or word[0].isupper()}
        if target.language is None:
            telling = set(filter(is_compound, telling))
        names = index.declarations.name
        is_own = among(names, names[named[self._in_file[named]]])
        return np.asarray(_called(names, telling) & (self._namesakes <= MOST_NAMESAKES) & ~is_own)

    def _user_counts(self, names: np.ndarray) -> np.ndarray:
        terms, which = np.unique(names & np.uint32(2 ** BITS["names"] - 1), return_inverse=True)
        return np.asarray(self._index.bags["names"].overlap(terms).frequency[which])


def _called(names: np.ndarray, words: Iterable[str]) -> np.ndarray:
    return among(names, np.fromiter(map(hashed, words), np.uint32))


def _holds(outer: Place, inner: Place) -> bool:
    return outer.line <= inner.line and inner.end_line <= outer.end_line
