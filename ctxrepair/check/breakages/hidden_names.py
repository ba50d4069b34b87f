"""Uses of what is still defined, but is no longer exported or has become private."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxrepair.check.breakages.exports import exported_names, exports_are_plain
from ctxrepair.check.breakages.stakes import Definition, in_full
from ctxrepair.check.breakages.unbound_names import is_compiled_alone
from ctxrepair.check.breakages.versions import Answer, Versions, things_for
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.mentions import WORD
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.uses.probe import Thing
from ctxrepair.index.uses.reference import Trait
from ctxrepair.syntax.languages.javascript_modules import DEFAULT
from ctxrepair.syntax.occurrences import Role
from ctxrepair.syntax.outline import DeclarationKind, Method, Outline

_CRATE_ROOTS = ("lib.rs", "main.rs")  # all of the crate sees their private names
_GOES_ON_IN_OTHER_FILES = re.compile(rb"\bpartial\s+(class|struct|record)\b")


class HiddenName(NamedTuple):
    file: ChangedOutlines
    definition: Definition


def find_hidden_names(files: Sequence[ChangedOutlines]) -> list[HiddenName]:
    hidden = []
    for file in files:
        unexported = _no_longer_exported(file)
        if unexported or _hidden_in(file, unexported):
            hidden += _hidden_in(in_full(file), unexported)
    return hidden


def _hidden_in(file: ChangedOutlines, unexported: set[str]) -> list[HiddenName]:
    before, after = _by_name(file.old), _by_name(file.new)
    hidden = []
    for name in sorted(before.keys() & after.keys()):
        if name in unexported or _became_private(file, before[name], after[name]):
            hidden.append(HiddenName(file, after[name][0]))
    return hidden


def _by_name(outline: Outline) -> dict[str, list[Definition]]:
    definitions: list[Definition] = [*outline.methods]
    definitions += [each for each in outline.declarations if each.kind != DeclarationKind.PROTOTYPE]
    by_name: dict[str, list[Definition]] = {}
    for definition in definitions:
        is_constructor = isinstance(definition, Method) and definition.is_constructor
        if not is_constructor and not any(scope.method for scope in definition.scope.outwards()):
            by_name.setdefault(definition.local_name, []).append(definition)
    return by_name


def _no_longer_exported(file: ChangedOutlines) -> set[str]:
    if not exports_are_plain(file):
        return set()
    return exported_names(file.old.parsed, file.path) - exported_names(file.new.parsed, file.path)


def _became_private(file: ChangedOutlines, old: list[Definition], new: list[Definition]) -> bool:
    """With all its overloads."""
    if not all(_is_private(file.new, definition) for definition in new):
        return False
    if all(_is_private(file.old, definition) for definition in old):
        return False
    if file.new.parsed.language.family == "c":
        return is_compiled_alone(file.path)  # a header lends its static functions
    return not _GOES_ON_IN_OTHER_FILES.search(file.new.parsed.code)


def _is_private(outline: Outline, definition: Definition) -> bool:
    language = outline.parsed.language
    text = outline.parsed.code[definition.start : definition.end].decode(errors="replace")
    modifiers = WORD.findall(re.split(rf"\b{re.escape(definition.name)}\b", text, maxsplit=1)[0])
    if language.name == "rust":  # a method without `pub` may be that of a trait
        is_method = isinstance(definition, Method) and definition.scope.is_class
        return "pub" not in modifiers and not is_method
    if language.family == "c":
        return "static" in modifiers and not definition.scope.is_class
    return "private" in modifiers and "protected" not in modifiers and not language.dynamic


def seek_hidden(versions: Versions, hidden: HiddenName) -> None:
    name, scope = hidden.definition.name, hidden.definition.scope
    language = hidden.file.new.parsed.language
    if scope.is_class:
        versions.seek_member(name, scope.name, hidden.file.path, language)
    else:
        versions.seek(name, versions.files_naming(name, language))


def uses_of_hidden(versions: Versions, hidden: HiddenName) -> Iterator[Result]:
    """One warning for each place."""
    definition, path = hidden.definition, hidden.file.path
    is_overloadable = isinstance(definition, Method) and hidden.file.new.parsed.language.overloads
    if is_overloadable and versions.may_inherit(definition.name, definition.scope.name, path):
        return  # the calls may be of a library's overload
    things = set(things_for(versions.after, path, definition))
    warned = set()
    for answer in versions.answers.get(definition.name, []):
        if _still_means(versions, answer, things) and _is_shut_out(versions, hidden, answer):
            place = versions.place_of(answer.reference)
            if place not in warned:
                warned.add(place)
                target = min(things).place(versions.after)
                yield warning(place, answer.reference.line, target, ReasonKind.USES_HIDDEN, certain=True)


def _still_means(versions: Versions, answer: Answer, things: set[Thing]) -> bool:
    """For certain, and with no other thing that it could fall back on."""
    defined = [meaning for meaning in answer.after if not meaning.thing.is_prototype(versions.after)]
    if not defined:  # the index does not offer a static function to other files
        return bool(things) and versions.meant_for_certain(answer, min(things).place(versions.after))
    return not defined[0].guessed and all(meaning.thing in things for meaning in defined)


def _is_shut_out(versions: Versions, hidden: HiddenName, answer: Answer) -> bool:
    reference, home = answer.reference, hidden.file.path
    if reference.path == home or not versions.is_warned_of(reference.path) or reference.role is Role.TEXT:
        return False
    if reference.traits & (Trait.OPTIONAL | Trait.PROTOTYPE | Trait.ASSIGNED):
        return False
    language = hidden.file.new.parsed.language
    if language.name == "rust":  # a module's children see all of it
        module = home.removesuffix(".rs").removesuffix("/mod")
        return posixpath.basename(home) not in _CRATE_ROOTS and not reference.path.startswith(f"{module}/")
    if language.family == "c":
        return posixpath.basename(home) not in versions.change.new_texts.text(reference.path)
    if language.family == "ecmascript" and not hidden.definition.scope.is_class:
        # A member of the default export is none of the module.
        has_default = DEFAULT in exported_names(hidden.file.new.parsed, home)
        return reference.role is Role.IMPORT or (reference.role is Role.MEMBER and not has_default)
    return True
