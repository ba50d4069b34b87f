"""Overrides that still have the name or the parameters that their base method had."""

import re
from collections.abc import Iterator

from ctxrepair.check.breakages.stakes import Removal, Reshaping, says_override
from ctxrepair.check.breakages.versions import Versions, is_of_every_object, methods_for
from ctxrepair.check.breakages.warnings import renaming, warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.graph import find_overrides
from ctxrepair.index.index import Index
from ctxrepair.index.places import Place
from ctxrepair.store.arrays import hashed
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.outline import Method

HEADER_LINES = 4  # from a method's start, in which its annotations and its name are looked for


class Overrides:
    """An heir is a method, numbered as it is after the change, that overrode one before it."""

    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._before = versions.before
        self._after = versions.after
        self._old_links = find_overrides(versions.before, versions.lookups_before.ancestry)
        self._new_links = find_overrides(versions.after, versions.probe.lookups.ancestry)

    def of_removed(self, removal: Removal) -> Iterator[Result]:
        """Unless it says that it overrides, a method may well outlive its base."""
        if not isinstance(removal.old, Method) or is_of_every_object(removal.name):
            return
        for old_base, heir in self._unchanged_heirs(removal.file.path, removal.old):
            if self._overrides_something(heir):
                continue
            place, target = self._after.method(heir), self._before.method(old_base)
            is_error = self._must_override(heir, removal.language)
            if removal.new_name and not self._has_sibling(heir, removal.new_name):
                yield self._renamed(place, target, removal.new_name, is_error or removal.old.is_abstract)
            elif is_error and not self._may_override_library(heir):
                yield warning(place, place.line, target, ReasonKind.OVERRIDES_REMOVED, certain=True)

    def of_reshaped(self, reshaping: Reshaping) -> Iterator[Result]:
        path, language = reshaping.file.path, reshaping.language
        bases = methods_for(self._after, path, reshaping.old[0])
        if not bases or language.family == "go":  # which `go_interfaces` sees to
            return
        for old_base, heir in self._unchanged_heirs(path, reshaping.old[0]):
            if self._is_stale(heir, old_base, bases, language):
                place, target = self._after.method(heir), self._after.method(bases[-1])
                certain = self._cannot_work(heir, bases, language)
                yield warning(place, place.line, target, ReasonKind.OLD_PARAMETERS, certain=certain)

    def _is_stale(self, heir: int, old_base: int, bases: list[int], language: Language) -> bool:
        after = self._after
        if not language.overloads:
            fitted = _takes_calls_of(self._before, old_base, after, heir, language)
            return fitted and not _takes_calls_of(after, bases[-1], after, heir, language)
        signatures = {_without_nullness(after, base) for base in bases}
        is_same = signatures & {_without_nullness(after, heir), _without_nullness(self._before, old_base)}
        if is_same or self._overrides_something(heir):
            return False
        is_replaced = any(self._has_heir_beside(base, heir) for base in bases)
        return not is_replaced or self._must_override(heir, language)

    def _cannot_work(self, heir: int, bases: list[int], language: Language) -> bool:
        """For a stale one: whether it fails to compile, or to take any call of its base."""
        methods = self._after.methods
        if self._must_override(heir, language) and not self._may_override_library(heir):
            return True
        if language.overloads:
            return bool(methods.abstract[bases].all())
        return language.family == "rust" or bool(methods.fewest[bases[-1]] > methods.most[heir])

    def _renamed(self, place: Place, target: Place, new_name: str, certain: bool) -> Result:
        edits = renaming(self._versions.change, place.path, self._name_in(place), place.name, new_name)
        kind = ReasonKind.OVERRIDES_RENAMED
        return warning(place, place.line, target, kind, certain=certain, names=(new_name,), edits=edits)

    def _unchanged_heirs(self, path: str, base: Method) -> Iterator[tuple[int, int]]:
        """A base method before the change, with each override that kept its name and its signature."""
        override, overridden = self._old_links
        for old_base in methods_for(self._before, path, base):
            for old_heir in override[overridden == old_base].tolist():
                heir = self._same_method_after(old_heir)
                if heir is not None and self._still_descends(heir, base):
                    yield old_base, heir

    def _same_method_after(self, old: int) -> int | None:
        before, after = self._before, self._after
        path, label = before.path_of(old), before.label(old)
        for method in after.methods_in(path):
            has_same_count = after.methods.most[method] == before.methods.most[old]
            if has_same_count and after.label(method) == label and self._versions.is_warned_of(path):
                return method
        return None

    def _still_descends(self, heir: int, base: Method) -> bool:
        ancestry = self._versions.probe.lookups.ancestry
        ancestors = ancestry.ancestor[(ancestry.scope == self._after.scope[heir]) & ~ancestry.guessed]
        return hashed(base.scope.name) in self._after.scopes.name[ancestors]

    def _overrides_something(self, method: int) -> bool:
        override, _ = self._new_links
        return method in override

    def _may_override_library(self, method: int) -> bool:
        return self._versions.has_library_base(self._after.scope[method])

    def _has_heir_beside(self, base: int, method: int) -> bool:
        override, overridden = self._new_links
        scope = self._after.scope
        return scope[method] in scope[override[overridden == base]]

    def _has_sibling(self, method: int, name: str) -> bool:
        scope = self._after.scope
        return scope[method] in scope[self._after.named(name)]

    def _must_override(self, method: int, language: Language) -> bool:
        """In Rust, all that implements a trait must be the trait's."""
        heading = "\n".join(self._first_lines(self._after.method(method))).partition("{")[0]
        return language.family == "rust" or says_override(heading)

    def _first_lines(self, place: Place) -> tuple[str, ...]:
        lines = self._versions.change.new_texts.lines(place.path) or ()
        return lines[place.line - 1 : min(place.end_line, place.line - 1 + HEADER_LINES)]

    def _name_in(self, place: Place) -> list[tuple[int, int]]:
        """The line and the byte column of a method's name, if it is found."""
        for number, line in enumerate(self._first_lines(place), place.line):
            if match := re.search(rf"\b{re.escape(place.name)}\s*[(<]", line):
                return [(number, len(line[: match.start()].encode(errors="surrogateescape")))]
        return []


def _without_nullness(index: Index, method: int) -> str:
    return index.label(method).signature.replace("?", "")


def _takes_calls_of(base_index: Index, base: int, index: Index, heir: int, language: Language) -> bool:
    """In JavaScript an override may leave out the last parameters."""
    needs_no_more = index.methods.fewest[heir] <= base_index.methods.most[base]
    takes_all = base_index.methods.most[base] <= index.methods.most[heir]
    return bool(needs_no_more and (takes_all or language.family == "ecmascript"))
