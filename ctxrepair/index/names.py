"""The methods and declarations that a name such as `a.Foo#bar(int)` may mean."""

import re
from typing import NamedTuple

from ctxrepair.index.index import Index
from ctxrepair.index.schema import Entry
from ctxrepair.syntax.language import dotted, plain_type
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.outline import DeclarationKind


class MemberName(NamedTuple):
    """`a.Foo#bar(int)` has the owners a and Foo, the name bar, and the parameters "int"."""

    owners: list[str]
    name: str
    parameters: str | None
    path: str | None = None  # the only file to look in


class Named(NamedTuple):
    """Numbers in an index."""

    exact: list[int]  # whose owner is the one given
    partial: list[int]  # whose owner only ends in it

    @property
    def best(self) -> list[int]:
        return self.exact or self.partial


def split_name(member: str, path: str | None = None) -> MemberName:
    head, bracket, parameters = member.partition("(")
    *owners, name = re.split(r"#|::|\.", head.strip())
    listed = parameters.rpartition(")")[0] if bracket else None
    return MemberName(list(filter(None, owners)), name, listed, path)


def methods_called(index: Index, wanted: MemberName) -> Named:
    candidates = index.named(wanted.name)
    if wanted.owners[-1:] == [wanted.name] and not candidates:  # a constructor with a name of its own
        candidates = index.methods.constructor.nonzero()[0].tolist()
    named = Named([], [])
    for method in candidates:
        label = index.label(method)
        if _takes(label.signature, wanted.parameters):
            _add_if_owned(named, method, index, index.entries[index.file[method]], label.scope, wanted)
    return named


def declarations_called(index: Index, wanted: MemberName) -> Named:
    named = Named([], [])
    for number in index.declarations_named(wanted.name) if wanted.parameters is None else ():
        entry = index.entries[index.declaration_file[number]]
        _add_if_owned(named, number, index, entry, index.declaration_label(number).scope, wanted)
    return named


def things_called(index: Index, wanted: MemberName) -> tuple[list[int], list[int]]:
    """Methods, and declarations. A method wins over a declaration elsewhere, unless it is its constructor."""
    methods, declarations = methods_called(index, wanted), declarations_called(index, wanted)
    kinds = index.declarations.kind[declarations.best]
    only_constructors = index.methods.constructor[methods.best].all()
    if only_constructors and (kinds == DeclarationKind.TYPE).any() and not methods.exact:
        return [], declarations.best
    if declarations.exact and not methods.exact:
        return [], declarations.exact
    if not methods.best:
        return [], declarations.best

    scopes = set(index.scope[methods.best].tolist())
    beside = []
    for number, kind in zip(declarations.best, kinds, strict=True):
        if index.declaration_scope[number] in scopes and kind != DeclarationKind.PROTOTYPE:
            beside.append(number)
    return methods.best, beside


def _add_if_owned(
    named: Named, number: int, index: Index, entry: Entry, scope: str, wanted: MemberName
) -> None:
    if wanted.path and entry.path != wanted.path:
        return
    owner = dotted(*wanted.owners)
    names = _owner_names(index, entry, scope, within_file=bool(wanted.path))
    if owner and names[0] == owner:
        named.exact.append(number)
    elif not owner or any(f".{name}".endswith(f".{owner}") for name in names):
        named.partial.append(number)


def _owner_names(index: Index, entry: Entry, scope: str, within_file: bool) -> list[str]:
    """The dotted names that a class or a module goes by, the most exact first."""
    modules = [entry.module]
    if within_file:
        modules.insert(0, "")
    if language := language_in(index.snapshot, entry.path):
        modules += language.modules(entry.path, entry.module)
    return [dotted(module, scope) for module in modules]


def _takes(signature: str, parameters: str | None) -> bool:
    """Parameters may be given as they are declared, with names, packages and type arguments."""
    if parameters is None or not signature or f"({parameters})" == signature:
        return True
    declared = signature[1:-1].replace("...", "[]").split(", ")
    given = plain_type(re.sub(r"\bfinal\b", "", parameters)).replace("...", "[]").split(",")
    return len(declared) == len(given) and all(map(_is_of_type, given, declared))


def _is_of_type(parameter: str, type_name: str) -> bool:
    """Whether it is that type, with or without a name after it."""
    return bool(re.fullmatch(rf"{re.escape(type_name)}((?:(?<=\W)| )\w+)?", parameter))
