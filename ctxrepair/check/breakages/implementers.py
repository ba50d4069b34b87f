"""Classes that lack a method of their interface or their abstract base, and did not before the change."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ctxrepair.check.breakages.versions import Versions, classes_called, is_of_every_object
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.index import Index
from ctxrepair.index.lookups import Ancestry
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.places import Place
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.outline import DeclarationKind
from ctxrepair.syntax.recovery import readable

_GETS_METHODS_UNSEEN = re.compile(
    r"\bby \w|\b(declare|enum|partial)\b|@(Data|Value|Getter|Setter|Delegate)\b"
)


def lacking_methods(
    versions: Versions, file: ChangedOutlines, class_name: str, explained: set[tuple[str, str]]
) -> Iterator[Result]:
    """Of a class and of its heirs. `explained` are the paths and method names that have a warning already."""
    after, ancestry = versions.after, versions.probe.lookups.ancestry
    language = file.new.parsed.language
    for scope in _with_heirs(after, ancestry, classes_called(after, class_name, file.path)):
        path = after.entries[after.scope_file[scope]].path
        missing = _missing(after, ancestry, scope, language)
        missing = [method for method in missing if (path, after.label(method).name) not in explained]
        if language.name == "csharp":
            missing = [method for method in missing if not _has_generic_twin(versions, method)]
        if not missing or not _is_concrete(after, ancestry, scope, language):
            continue
        # Where the grammar fails, a prototype may seem to be a member. Asking parses the whole file.
        if language.family == "c" and readable(file.new.parsed).unread:
            return
        place = place_of_class(after, scope)
        if not place or not versions.is_warned_of(place.path) or not _was_complete(versions, scope, language):
            continue

        lines = versions.change.new_texts.lines(place.path) or ()
        if language.family == "rust":
            place = _block_for_trait(place, after.label(missing[0]).scope, lines)
        elif _gets_methods_unseen(place, lines):
            continue
        yield not_implemented(after, place, missing, certain=not versions.has_library_base(scope))


def _has_generic_twin(versions: Versions, method: int) -> bool:
    """The index takes `Converter` and `Converter<T>` for one class, and cannot tell whose method it is."""
    index = versions.after
    owner = index.label(method).scope.rpartition(".")[2]
    paths = {index.declaration(number).path for number in index.declarations_named(owner)}
    code = "\n".join(map(versions.change.new_texts.text, paths))
    return len(set(re.findall(rf"\b(?:class|interface) {re.escape(owner)}\b(<?)", code))) > 1


def _with_heirs(index: Index, ancestry: Ancestry, scopes: list[int]) -> list[int]:
    """One scope for each class, though a class may have parts in several files."""
    heirs = ancestry.scope[np.isin(ancestry.ancestor, scopes)].tolist()
    by_full_name: dict[int, int] = {}
    for scope in scopes + heirs:
        by_full_name.setdefault(index.scopes.qualified[scope], scope)
    return list(by_full_name.values())


def _missing(index: Index, ancestry: Ancestry, scope: int, language: Language) -> list[int]:
    """The abstract methods that a class inherits and that nothing in its family provides."""
    own = ancestry.rows(ancestry.scope == scope)
    # In Rust, each trait is implemented in a block of its own.
    asking = own.ancestor[~own.guessed & ((own.depth == 1) | (language.family != "rust"))]
    required = np.flatnonzero(index.methods.abstract & np.isin(index.scope, asking))
    return not_provided(index, np.append(own.ancestor, scope), required.tolist(), language)


def not_provided(index: Index, family: np.ndarray, required: list[int], language: Language) -> list[int]:
    """Those of some methods that no scope of a family provides. Go's embedded interfaces provide theirs."""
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


def place_of_class(index: Index, scope: int) -> Place | None:
    """Its declaration; for a block or an anonymous class, its first method."""
    is_part = index.scopes.qualified == index.scopes.qualified[scope]
    declares_it = index.declarations.name == index.scopes.name[scope]
    declares_it &= index.declarations.kind == DeclarationKind.TYPE
    declares_it &= np.isin(index.declaration_file, index.scope_file[is_part])
    if declares_it.sum() == 1:
        return index.declaration(int(declares_it.argmax()))
    methods = np.flatnonzero(is_part[index.scope])
    return index.method(methods[0]) if len(methods) else None


def _gets_methods_unseen(place: Place, lines: tuple[str, ...]) -> bool:
    """From a delegate, from Lombok, from a generated part of it, or in the bodies of an enum's members."""
    if place.path.endswith(".d.ts"):  # where no method has a body
        return True
    heading = "\n".join(lines[place.line - 1 : place.end_line]).partition("{")[0]
    return bool(_GETS_METHODS_UNSEEN.search(heading))


def _block_for_trait(place: Place, trait: str, lines: tuple[str, ...]) -> Place:
    """That is where Rust wants the method."""
    trait_name = trait.rpartition(".")[2]
    block = re.compile(rf"\bimpl\b.*\b{trait_name}\b.* for .*\b{place.name}\b")
    for number, line in enumerate(lines, 1):
        if block.search(line):
            return replace(place, line=number, end_line=number)
    return place


def not_implemented(index: Index, place: Place, missing: list[int], certain: bool) -> Result:
    names = tuple(dict.fromkeys(index.label(method).name for method in missing))
    target = index.method(missing[0])
    return warning(place, place.line, target, ReasonKind.NOT_IMPLEMENTED, certain=certain, names=names)
