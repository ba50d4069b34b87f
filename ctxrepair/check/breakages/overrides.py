"""Overrides that still have the name or the parameters that their base method had."""

import re
from collections.abc import Iterator

from ctxrepair.check.breakages.stakes import Removal, Reshaping
from ctxrepair.check.breakages.versions import Versions, is_of_every_object, things_for
from ctxrepair.check.breakages.warnings import renaming, warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.graph import find_overrides
from ctxrepair.index.index import Index
from ctxrepair.index.places import Place
from ctxrepair.store.arrays import hashed
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.outline import Method

HEADER_LINES = 4  # from a method's start, in which its annotations and its name are looked for

_MARKED = re.compile(r"\b[oO]verride\b")


class Overrides:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._before = find_overrides(versions.before, versions.lookups_before.ancestry)
        self._after = find_overrides(versions.after, versions.probe.lookups.ancestry)

    def of_removed(self, removal: Removal) -> Iterator[Result]:
        """Unless it says that it overrides, a method may well outlive its base."""
        versions, successor = self._versions, removal.successor
        if not isinstance(removal.old, Method) or is_of_every_object(removal.name):
            return
        is_renamed = bool(successor and successor.name != removal.name)
        for base, heir in self._unchanged_heirs(removal.file.path, removal.old):
            is_error = self._must_override(heir)
            if self._bases_of(heir) or not (is_error or is_renamed):
                continue
            place, target = versions.after.method(heir), versions.before.method(base)
            may_inherit = versions.has_library_base(versions.after.scope[heir])
            if successor and is_renamed and not self._has_sibling(heir, successor.name):
                edits = renaming(
                    versions.change, place.path, self._name_in(place), place.name, successor.name
                )
                certain = is_error or removal.old.is_abstract
                kind, names = ReasonKind.OVERRIDES_RENAMED, (successor.name,)
                yield warning(place, place.line, target, kind, certain=certain, names=names, edits=edits)
            elif is_error and not may_inherit:
                yield warning(place, place.line, target, ReasonKind.OVERRIDES_REMOVED, certain=True)

    def of_reshaped(self, reshaping: Reshaping) -> Iterator[Result]:
        versions, path = self._versions, reshaping.file.path
        after = versions.after
        bases = [thing.number for thing in things_for(after, path, reshaping.old[0]) if thing.is_method]
        if not bases or reshaping.language.family == "go":  # whose interfaces `implementers` sees to
            return
        for old_base, heir in self._unchanged_heirs(path, reshaping.old[0]):
            if after.methods.overloadable[heir]:
                is_stale = not self._bases_of(heir) and not _differs_only_in_nullness(after, heir, bases)
                is_stale &= not any(
                    self._has_heir_beside(base, heir) for base in bases
                ) or self._must_override(heir)
                certain = self._must_override(heir) and not versions.has_library_base(after.scope[heir])
                certain |= bool(after.methods.abstract[bases].all())
            else:
                language = reshaping.language
                fitted = _takes_calls_of(versions.before, old_base, after, heir, language.family)
                is_stale = fitted and not _takes_calls_of(after, bases[-1], after, heir, language.family)
                certain = language.family == "rust" or bool(
                    after.methods.fewest[bases[-1]] > after.methods.most[heir]
                )
            if is_stale:
                place = after.method(heir)
                yield warning(
                    place, place.line, after.method(bases[-1]), ReasonKind.OLD_PARAMETERS, certain=certain
                )

    def _unchanged_heirs(self, path: str, base: Method) -> Iterator[tuple[int, int]]:
        """A base method before the change, and after it each override that kept its name and signature."""
        before, after = self._versions.before, self._versions.after
        override, overridden = self._before
        for thing in things_for(before, path, base):
            for old_heir in override[overridden == thing.number].tolist() if thing.is_method else ():
                for heir in after.named(base.name):
                    is_same = after.path_of(heir) == before.path_of(old_heir) and after.label(
                        heir
                    ) == before.label(old_heir)
                    is_same &= bool(after.methods.most[heir] == before.methods.most[old_heir])
                    if (
                        is_same
                        and self._still_descends(heir, base)
                        and self._versions.is_warned_of(after.path_of(heir))
                    ):
                        yield thing.number, heir

    def _still_descends(self, heir: int, base: Method) -> bool:
        after, ancestry = self._versions.after, self._versions.probe.lookups.ancestry
        ancestors = ancestry.ancestor[(ancestry.scope == after.scope[heir]) & ~ancestry.guessed]
        return hashed(base.scope.name) in after.scopes.name[ancestors]

    def _bases_of(self, method: int) -> list[int]:
        override, overridden = self._after
        bases: list[int] = overridden[override == method].tolist()
        return bases

    def _has_heir_beside(self, base: int, method: int) -> bool:
        override, overridden = self._after
        scope = self._versions.after.scope
        return bool((scope[override[overridden == base]] == scope[method]).any())

    def _has_sibling(self, method: int, name: str) -> bool:
        after = self._versions.after
        return any(after.scope[other] == after.scope[method] for other in after.named(name))

    def _must_override(self, method: int) -> bool:
        place = self._versions.after.method(method)
        language = language_in(self._versions.change.new, place.path)
        heading = "\n".join(self._first_lines(place)).partition("{")[0]
        return bool(language and (language.family == "rust" or _MARKED.search(heading)))

    def _first_lines(self, place: Place) -> tuple[str, ...]:
        lines = self._versions.change.new_texts.lines(place.path) or ()
        return lines[place.line - 1 : min(place.end_line, place.line - 1 + HEADER_LINES)]

    def _name_in(self, place: Place) -> list[tuple[int, int]]:
        for number, line in enumerate(self._first_lines(place), place.line):
            if match := re.search(rf"\b{re.escape(place.name)}\s*[(<]", line):
                return [(number, len(line[: match.start()].encode(errors="surrogateescape")))]
        return []


def _differs_only_in_nullness(index: Index, heir: int, bases: list[int]) -> bool:
    signature = index.label(heir).signature.replace("?", "")
    return any(index.label(base).signature.replace("?", "") == signature for base in bases)


def _takes_calls_of(base_index: Index, base: int, index: Index, heir: int, family: str) -> bool:
    """In JavaScript an override may leave out the last parameters."""
    needs_no_more = index.methods.fewest[heir] <= base_index.methods.most[base]
    takes_all = base_index.methods.most[base] <= index.methods.most[heir]
    return bool(needs_no_more and (takes_all or family == "ecmascript"))
