"""Classes that lack a method of their interface or their abstract base, and did not before the change."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ctxrepair.check.breakages.versions import Versions, classes_called, is_of_every_object
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.graph import find_overrides
from ctxrepair.index.index import Index
from ctxrepair.index.lookups import Ancestry
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.places import Place
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.outline import DeclarationKind

_GETS_METHODS_UNSEEN = re.compile(r"\bby \w|\benum\b|@(Data|Value|Getter|Setter|Delegate)\b")


def lacking_methods(
    versions: Versions, file: ChangedOutlines, class_name: str, explained: set[tuple[str, str]]
) -> Iterator[Result]:
    """Of a class and of its heirs. `explained` are the paths and method names that have a warning already."""
    after, ancestry = versions.after, versions.probe.lookups.ancestry
    language = file.new.parsed.language
    scopes = classes_called(after, class_name, file.path)
    if language.family == "go":
        yield from _lost_go_interfaces(versions, scopes)
        return
    heirs = ancestry.scope[np.isin(ancestry.ancestor, scopes)]
    _, one_of_each = np.unique(after.scopes.qualified[[*scopes, *heirs]], return_index=True)
    for scope in np.append(scopes, heirs).astype(int)[one_of_each].tolist():
        path = after.entries[after.scope_file[scope]].path
        missing = _missing(after, ancestry, scope, language)
        missing = [method for method in missing if (path, after.label(method).name) not in explained]
        if (
            missing
            and _is_concrete(after, ancestry, scope, language)
            and _was_complete(versions, scope, language)
        ):
            yield from _warning(versions, scope, missing, certain=not versions.has_library_base(scope))


def _missing(index: Index, ancestry: Ancestry, scope: int, language: Language) -> list[int]:
    """The abstract methods that a class inherits and that nothing in its family provides."""
    own = ancestry.rows(ancestry.scope == scope)
    # In Rust, each trait is implemented in a block of its own.
    asking = own.ancestor[~own.guessed & ((own.depth == 1) | (language.family != "rust"))]
    required = np.flatnonzero(index.methods.abstract & np.isin(index.scope, asking))
    return _not_provided(index, np.append(own.ancestor, scope), required.tolist(), language)


def _not_provided(index: Index, family: np.ndarray, required: list[int], language: Language) -> list[int]:
    if not required:
        return []
    methods = index.methods
    in_family = np.isin(index.scopes.qualified, index.scopes.qualified[family])
    concrete = np.flatnonzero(in_family[index.scope] & (~methods.abstract | (language.family == "go")))
    declared = index.declarations.lookup[in_family[index.declaration_scope]]
    missing = []
    for method in required:
        namesakes = concrete[methods.lookup[concrete] == methods.lookup[method]]
        if language.overloads or language.family == "go":
            namesakes = namesakes[methods.most[namesakes] == methods.most[method]]
        is_there = len(namesakes) or methods.lookup[method] in declared
        if not is_there and not is_of_every_object(index.label(method).name):
            missing.append(method)
    return missing


def _is_concrete(index: Index, ancestry: Ancestry, scope: int, language: Language) -> bool:
    """Where a class need not say that it is abstract, having heirs or abstract methods says so."""
    parts = np.flatnonzero(index.scopes.qualified == index.scopes.qualified[scope])
    if index.scopes.abstract[parts].any() or index.methods.abstract[np.isin(index.scope, parts)].any():
        return False
    return language.family not in ("python", "c") or not np.isin(ancestry.ancestor, parts).any()


def _was_complete(versions: Versions, scope: int, language: Language) -> bool:
    """A class that seemed to lack something before is one that is not understood, or not meant to be made."""
    before = versions.before
    earlier = np.flatnonzero(before.scopes.qualified == versions.after.scopes.qualified[scope]).tolist()
    if not earlier:
        return language.family not in ("python", "c")
    return not _missing(before, versions.lookups_before.ancestry, earlier[0], language)


def _lost_go_interfaces(versions: Versions, scopes: list[int]) -> Iterator[Result]:
    """A type never says what it implements, so it is certain only where the code uses it as one."""
    before, after = versions.before, versions.after
    touched = after.scopes.qualified[scopes]
    override, overridden = find_overrides(before, versions.lookups_before.ancestry)
    of_interface = before.scopes.structural[before.scope[overridden]]
    pairs = before.scopes.qualified[before.scope[np.array([override, overridden])[:, of_interface]]]

    for type_name, interface_name in np.unique(pairs[:, np.isin(pairs, touched).any(axis=0)], axis=1).T:
        parts = np.flatnonzero(after.scopes.qualified == type_name)
        required = np.flatnonzero(after.scopes.qualified[after.scope] == interface_name).tolist()
        if not len(parts) or not required or after.scopes.structural[parts].any():
            continue
        ancestry = versions.probe.lookups.ancestry
        family = np.append(ancestry.ancestor[np.isin(ancestry.scope, parts)], parts)
        language = language_in(after.snapshot, after.path_of(required[0]))
        assert language
        missing = _not_provided(after, family, required, language)
        if missing and not versions.has_library_base(parts[0]):
            place = _place_of_class(after, parts[0])
            interface = after.label(missing[0]).scope
            is_used_so = bool(place and _is_used_as(versions, place.name, interface, language))
            is_beside = bool(place and _folder(place.path) == _folder(after.path_of(missing[0])))
            if is_used_so or is_beside:
                yield from _warning(versions, parts[0], missing, certain=is_used_so)


def _is_used_as(versions: Versions, type_name: str, interface: str, language: Language) -> bool:
    """As in `var _ Shape = &Box{}`, `[]Shape{Box{}}`, or a function that returns one as the other."""
    value = rf"[&(*]*(new\()?(\w+\.)?{type_name}[{{)]"
    pattern = re.compile(rf"\b{interface}( *= *|\{{\s*|(, error\))? \{{\n(\t.*\n|\n)*?\treturn ){value}")
    paths = set(versions.files_naming(type_name, language)).intersection(
        versions.files_naming(interface, language)
    )
    return any(pattern.search("\n".join(versions.change.new_texts.lines(path) or ())) for path in paths)


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _place_of_class(index: Index, scope: int) -> Place | None:
    """Its declaration; for a block or an anonymous class, its first method."""
    parts = index.scopes.qualified == index.scopes.qualified[scope]
    is_named_so = (index.declarations.name == index.scopes.name[scope]) & (
        index.declarations.kind == DeclarationKind.TYPE
    )
    declared = np.flatnonzero(is_named_so & np.isin(index.declaration_file, index.scope_file[parts]))
    methods = np.flatnonzero(parts[index.scope])
    if len(declared) == 1:
        return index.declaration(declared[0])
    return index.method(methods[0]) if len(methods) else None


def _warning(versions: Versions, scope: int, missing: list[int], certain: bool) -> Iterator[Result]:
    after = versions.after
    place = _place_of_class(after, scope)
    if not place or not versions.is_warned_of(place.path):
        return
    lines = versions.change.new_texts.lines(place.path) or ()
    heading = "\n".join(lines[place.line - 1 : place.end_line]).partition("{")[0]
    if _GETS_METHODS_UNSEEN.search(heading) and not place.path.endswith(".rs"):
        return
    if place.path.endswith(".rs"):  # the method belongs in the block for its trait
        block = re.compile(
            rf"\bimpl\b.*\b{after.label(missing[0]).scope.rpartition('.')[2]}\b.* for .*\b{place.name}\b"
        )
        for number, line in enumerate(lines, 1):
            place = replace(place, line=number, end_line=number) if block.search(line) else place
    names = tuple(dict.fromkeys(after.label(method).name for method in missing))
    yield warning(
        place, place.line, after.method(missing[0]), ReasonKind.NOT_IMPLEMENTED, certain=certain, names=names
    )
