"""Uses and imports of a function, type, constant or member that the change removed, renamed or moved."""

import re
from collections.abc import Iterator

from ctxrepair.check.breakages.stakes import Removal, header_of
from ctxrepair.check.breakages.stand_ins import is_really_gone
from ctxrepair.check.breakages.versions import Answer, Versions, things_for
from ctxrepair.check.breakages.warnings import renaming, warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.index import Index
from ctxrepair.index.places import Place
from ctxrepair.index.uses.probe import Meaning
from ctxrepair.index.uses.reference import Reference, Trait
from ctxrepair.syntax.occurrences import Role
from ctxrepair.syntax.outline import Method

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp")
_PACKAGE_FILES = ("__init__", "index", "mod", "lib")


def seek_removed(versions: Versions, removal: Removal) -> None:
    path, language = removal.file.path, removal.language
    if _is_private_to_file(removal):
        versions.seek(removal.name, [path])
    elif removal.owner:
        versions.seek_member(removal.name, removal.owner.name, path, language)
    elif removal.old:
        versions.seek(removal.name, versions.files_naming(removal.name, language))
    elif _may_be_projects_own(versions.change.old_index, removal):
        *_, folder, file = f"/{path}".split("/")
        stem = file.partition(".")[0]
        importers = versions.files_naming(removal.name, language)
        if stem not in _PACKAGE_FILES or not folder:
            importers = sorted(set(importers).intersection(versions.files_naming(stem, language)))
        versions.seek(removal.name, importers)


def _is_private_to_file(removal: Removal) -> bool:
    old = removal.old
    if not old or any(scope.method for scope in old.scope.outwards()):
        return bool(old)
    if removal.language.family != "c" or removal.file.path.endswith(_HEADERS) or removal.owner:
        return False
    return not isinstance(old, Method) or "static" in header_of(removal.file.old, old).split()


def _may_be_projects_own(index: Index, removal: Removal) -> bool:
    """Most imports that go are of a library, and nobody took them from this file."""
    for item in removal.file.old.imported:
        if item.local == removal.name and (index.named(item.member) or index.declarations_named(item.member)):
            return True
    return False


def uses_of_removed(versions: Versions, removal: Removal) -> Iterator[Result]:
    """One warning for each place. A guessed link makes a doubt, if nothing of the name is left anywhere."""
    answers = versions.answers.get(removal.name, [])
    things = set(things_for(versions.before, removal.file.path, removal.old)) if removal.old else set()
    by_place: dict[Place, list[Answer]] = {}
    for answer in answers:
        if not answer.before or not _is_stranded(versions, removal, answer):
            continue
        meant_it = not removal.old or any(meaning.thing in things for meaning in answer.before)
        if meant_it and (not answer.before[0].guessed or _is_nowhere(versions.after, removal)):
            by_place.setdefault(versions.place_of(answer.reference), []).append(answer)
    if not by_place or not is_really_gone(versions, removal, [answer.reference for answer in answers]):
        return

    for place, stranded in by_place.items():
        certain = any(not answer.before[0].guessed for answer in stranded)
        target = stranded[0].before[0].thing.place(versions.before)
        yield _warning(versions, removal, place, target, [answer.reference for answer in stranded], certain)


def _is_nowhere(index: Index, removal: Removal) -> bool:
    return bool(removal.old) and not index.named(removal.name) and not index.declarations_named(removal.name)


def _is_stranded(versions: Versions, removal: Removal, answer: Answer) -> bool:
    reference = answer.reference
    if reference.traits & (Trait.OPTIONAL | Trait.PROTOTYPE | Trait.CONSTRUCTS | Trait.MACRO_BODY):
        return False
    if reference.role is Role.BARE and Trait.IMPORTED not in reference.traits:
        may_come_from_library = Trait.WILDCARD in reference.traits and not removal.successor
        if reference.name in removal.language.builtins or may_come_from_library:
            return False
    if reference.role is Role.KEY and _is_parameter_of_constructor(removal):
        return False
    if removal.language.family == "c" and _names_a_suite(versions, reference):
        return False
    if any(_stands_in(versions, removal, reference, meaning) for meaning in answer.after):
        return False
    return versions.is_warned_of(reference.path)


def _names_a_suite(versions: Versions, reference: Reference) -> bool:
    """GoogleTest's `TEST(Suite, Case)` needs no class of that name."""
    lines = versions.change.new_texts.lines(reference.path) or ()
    return any(
        line.startswith(f"TEST({reference.name},") for line in lines[reference.line - 1 : reference.line]
    )


def _is_parameter_of_constructor(removal: Removal) -> bool:
    """A record's field that became one still takes its keyword."""
    for method in removal.file.new.methods:
        if method.is_constructor and removal.name in (parameter.name for parameter in method.parameters):
            return True
    return False


def _stands_in(versions: Versions, removal: Removal, reference: Reference, meaning: Meaning) -> bool:
    """A guess may find a member in another part of its class. For anything else it finds what has moved."""
    if meaning.guessed and not removal.owner and removal.language.reexports:
        return False
    if removal.language.name == "java" and removal.old and removal.owner:  # two namespaces
        is_record = re.search(rb"\brecord\s+\w+\s*[(<]", removal.file.new.parsed.code)
        return bool(is_record) or meaning.thing.is_method == (Trait.CALL in reference.traits)
    return not meaning.thing.is_prototype(versions.after)


def _warning(
    versions: Versions,
    removal: Removal,
    place: Place,
    target: Place,
    references: list[Reference],
    certain: bool,
) -> Result:
    line, successor = references[0].line, removal.successor
    is_call = Trait.CALL in references[0].traits
    if not successor:
        kind = ReasonKind.CALLS_REMOVED if is_call else ReasonKind.USES_REMOVED
        return warning(place, line, target, kind, certain=certain)
    if successor.name == removal.name:
        return warning(place, line, target, ReasonKind.USES_MOVED, certain=certain, names=(successor.path,))

    edits = []
    if successor.is_drop_in and not any(Trait.SHORTHAND in reference.traits for reference in references):
        places = [(reference.line, reference.column) for reference in references]
        edits = renaming(versions.change, place.path, places, removal.name, successor.name)
    kind = ReasonKind.CALLS_RENAMED if is_call else ReasonKind.USES_RENAMED
    return warning(place, line, target, kind, certain=certain, names=(successor.name,), edits=edits)
