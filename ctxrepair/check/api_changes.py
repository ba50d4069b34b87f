"""How a change alters what other code may use: the public methods and declarations, as they are written."""

import re

from ctxrepair.check.change import Change
from ctxrepair.check.changed import edited_declarations, edited_method
from ctxrepair.check.dismissals import without_parameters
from ctxrepair.check.report import ApiChange, ApiChangeKind
from ctxrepair.index.mentions import WORD
from ctxrepair.index.places import Place, PlaceKind
from ctxrepair.syntax.compare import Version
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.outline import Declaration, DeclarationKind, Outline, Scope

_PRIVATE_WORDS = frozenset(("private", "internal"))


def find_api_changes(change: Change) -> list[ApiChange]:
    """What breaks users comes first."""
    found = []
    for edit in change.method_edits or []:
        if place := edited_method(change, edit):
            found.append(_api_change(place, _method_header(edit.old), _method_header(edit.new)))
    for place, edited, outlines in edited_declarations(change):
        old = _declaration_header(outlines.old, edited.old)
        new = _declaration_header(outlines.new, edited.new)
        found.append(_api_change(place, old, new))

    changes = _without_members_of_listed_types(list(filter(None, found)))
    order = list(ApiChangeKind)
    return sorted(changes, key=lambda api_change: order.index(api_change.kind))


def _api_change(place: Place, old: str, new: str) -> ApiChange | None:
    """`old` and `new` are how it is declared, and are empty where it is private or does not exist."""
    if old.replace(" ", "") == new.replace(" ", ""):
        return None
    if not old:
        return ApiChange(ApiChangeKind.ADDED, place, new=new)
    if not new:
        return ApiChange(ApiChangeKind.REMOVED, place, old=old)
    return ApiChange(ApiChangeKind.CHANGED, place, old, new)


def _without_members_of_listed_types(changes: list[ApiChange]) -> list[ApiChange]:
    """That a class came or went says all about its members."""
    whole = set()
    for change in changes:
        if change.kind is not ApiChangeKind.CHANGED and change.place.kind is PlaceKind.DECLARATION:
            whole.add((change.kind, change.place.symbol))
    kept = []
    for change in changes:
        owner = re.sub(r"[#.]?[^#.]*$", "", without_parameters(change.place.symbol))
        if (change.kind, owner) not in whole:
            kept.append(change)
    return kept


def _method_header(version: Version | None) -> str:
    if version is None or version.method.is_test:
        return ""
    method = version.method
    header = _on_one_line(_text(version.outline, method.start, method.header_end))
    if not _is_public(version.language, method.name, method.scope, header):
        return ""
    if method.returns not in header.rpartition(f"{method.name}(")[0]:  # it is written after the parameters
        header += f" -> {method.returns}"
    return header


def _declaration_header(outline: Outline, declaration: Declaration | None) -> str:
    """Up to the end of the line with its name, where a type has its heading and a constant its value."""
    if declaration is None:
        return ""
    before, name, after = _text(outline, declaration.start, declaration.end).partition(declaration.name)
    after = after.partition("\n")[0]
    if declaration.kind == DeclarationKind.TYPE:
        after = after.partition("{")[0]
    header = _on_one_line(before + name + after)
    return header if _is_public(outline.parsed.language, declaration.name, declaration.scope, header) else ""


def _is_public(language: Language, name: str, scope: Scope, header: str) -> bool:
    """As far as its own declaration says. Where that cannot tell, as in JavaScript, it counts as public."""
    for outer in scope.outwards():
        if outer.method or outer.anonymous or _is_private_name(outer.name):
            return False
    modifiers = set(WORD.findall(header.partition(name)[0]))
    if _is_private_name(name) or modifiers & _PRIVATE_WORDS:
        return False
    if language.name == "go":
        return name[:1].isupper()
    if language.name == "rust":
        return "pub" in modifiers
    return not (language.preprocessed and "static" in modifiers and not scope.is_class)


def _is_private_name(name: str) -> bool:
    return name.startswith(("_", "#")) and not name.endswith("__")


def _text(outline: Outline, start: int, end: int) -> str:
    return outline.parsed.code[start:end].decode(errors="replace")


def _on_one_line(code: str) -> str:
    code = " ".join(code.split()).replace("( ", "(")
    return re.sub(r",? ?\)", ")", code)
