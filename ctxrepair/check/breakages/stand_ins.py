"""Whether a name that is no longer declared is really gone, or is now provided in some unseen way."""

import re
from enum import Enum, auto

from ctxrepair.check.breakages.stakes import Removal, header_of
from ctxrepair.check.breakages.versions import Versions, is_of_every_object
from ctxrepair.check.change import Change
from ctxrepair.index.uses.references import Reference, Trait
from ctxrepair.repo.blobs import Hunk
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.occurrences import Role
from ctxrepair.syntax.outline import Method
from ctxrepair.syntax.recovery import readable

_PROSE = re.compile(
    r"\.(md|rst|adoc|html|[1-9])$|(^|/)(docs?/|CHANGE|NEWS|HISTORY|README|RELEASE)", re.IGNORECASE
)
_MAKES_NAMES = re.compile(rb"def __getattr__|globals\(\)|import lombok")
_OVERRIDES = re.compile(r"\b[oO]verride\b")
_NOT_INHERITED = re.compile(r"\b(private|static)\b")


class Absence(Enum):
    CERTAIN = auto()
    LIKELY = auto()
    UNLIKELY = auto()


def absence_of(versions: Versions, removal: Removal, namesakes: list[Reference]) -> Absence:
    """`namesakes` are all the references that were found under its name."""
    file = removal.file
    if len(readable(file.new.parsed).unread) > len(readable(file.old.parsed).unread):
        return Absence.UNLIKELY
    if _MAKES_NAMES.search(file.new.parsed.code) and not removal.successor:
        return Absence.UNLIKELY
    if any(_may_define(versions.change, removal, reference) for reference in namesakes):
        return Absence.UNLIKELY
    if removal.owner:
        return _absence_of_member(versions, removal, removal.owner.name)
    if _passes_on_a_library(versions, removal) or _is_left_to_the_build(versions.change, removal):
        return Absence.UNLIKELY
    return Absence.CERTAIN


def _may_define(change: Change, removal: Removal, reference: Reference) -> bool:
    """As with `cart.price = 1`, `setattr(cart, "price", 1)` or a macro that the change wrote."""
    if removal.language.dynamic and Trait.ASSIGNED in reference.traits:
        return True
    if reference.path != removal.file.path or Trait.PROTOTYPE in reference.traits:
        return False
    if removal.language.dynamic and reference.role is Role.TEXT and Trait.WHOLE_STRING in reference.traits:
        return True
    if Trait.LOOSE not in reference.traits or reference.role is Role.TEXT:
        return False
    return reference.role is Role.BINDING or _is_added(change.files[reference.path].hunks, reference.line)


def _is_added(hunks: list[Hunk], line: int) -> bool:
    return any(hunk.new_start <= line < hunk.new_start + hunk.new_count for hunk in hunks)


def _absence_of_member(versions: Versions, removal: Removal, owner: str) -> Absence:
    header = header_of(removal.file.old, removal.old) if isinstance(removal.old, Method) else ""
    if _OVERRIDES.search(header) or is_of_every_object(removal.name) or _became_property(versions, removal):
        return Absence.UNLIKELY
    if removal.language.dynamic and _is_added_to_another_class(versions.change, removal):  # such as a mixin
        return Absence.UNLIKELY
    if not versions.may_inherit(removal.name, owner, removal.file.path):
        return Absence.CERTAIN

    is_renamed = bool(removal.successor and removal.successor.name != removal.name)
    is_plain_field = not header and not removal.language.dynamic
    if is_renamed or is_plain_field or _NOT_INHERITED.search(header):
        return Absence.CERTAIN
    return Absence.UNLIKELY


def _became_property(versions: Versions, removal: Removal) -> bool:
    """Java reads Kotlin's `size` as `getSize()`, and Kotlin reads Java's `getSize()` as `size`."""
    if removal.language.name != "kotlin":
        return False
    bare = re.sub(r"^[gs]et", "", removal.name).lower()
    names = [definition.name for definition in removal.file.new.declarations]
    names += [definition.name for definition in removal.file.new.methods]
    return bare != removal.name.lower() and bare in map(str.lower, names)


def _is_added_to_another_class(change: Change, removal: Removal) -> bool:
    for file in change.outlines:
        before = {method.local_name for method in file.old.methods}
        for method in file.new.methods:
            if method.name == removal.name and method.scope.is_class and method.local_name not in before:
                return True
    return False


def _passes_on_a_library(versions: Versions, removal: Removal) -> bool:
    """The file now imports the name, or everything, from something that is out of sight."""
    known = {item.full_name for item in removal.file.old.imported}
    for item in removal.file.new.imported:
        is_new_wildcard = item.local == "*" and item.full_name not in known
        if item.exports and (item.local == removal.name or is_new_wildcard):
            return True
    return False


def _is_left_to_the_build(change: Change, removal: Removal) -> bool:
    """A macro may become a compiler's flag, and a file a dependency or the output of a step."""
    if removal.file.path not in change.new.blobs and is_provided_by_build(change, removal.file.path):
        return True
    return removal.language.family == "c" and _is_added_to_build(change, removal.name)


def is_provided_by_build(change: Change, removed_path: str) -> bool:
    folder, _, name = removed_path.rpartition("/")
    stem = name.partition(".")[0]
    without_extension = f"{folder}/{stem}.".lstrip("/")
    for path in change.paths:
        is_template = path.startswith(without_extension) and path not in change.old.blobs
        if is_template and not language_in(change.new, path):  # such as `config.h.in` or `fast.pyx`
            return True
    return _is_added_to_build(change, stem)


def _is_added_to_build(change: Change, word: str) -> bool:
    naming = re.compile(rf"(\b|-D){re.escape(word)}\b")
    for path, file in change.files.items():
        if language_in(change.side_with(path), path) or _PROSE.search(path):
            continue
        if sum(map(bool, map(naming.search, file.new_lines))) > sum(
            map(bool, map(naming.search, file.old_lines))
        ):
            return True
    return False
