"""What a file of JavaScript or TypeScript imports and re-exports, with ES modules or CommonJS."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxrepair.syntax.language import EVERYTHING, OWN_MODULE, Import, dotted, field_text, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# These start the names of modules, so that no package passes for a file of the repository.
ROOT = "~"
PACKAGE = ":"
DEFAULT = "default"  # the member that a default import or a plain `require` takes

_ENDING = re.compile(r"(/index)?((\.d)?\.[cm]?[jt]sx?)?$")
_QUOTED = re.compile(r"""['"`](.*?)['"`]""")
_REQUIRED_MEMBER = re.compile(r"\)\.([\w$]+)$")
_NAMES = ("identifier", "shorthand_property_identifier_pattern")


def modules_of(path: str, _package: str) -> tuple[str, ...]:
    return _dotted_path(re.sub(r"\.(vue|svelte)$", "", path)) or "index", module_of_path(path)


def module_of_path(path: str) -> str:
    return dotted(ROOT, _dotted_path(path))


def module_of_package(specifier: str) -> str:
    """For an import that is not relative."""
    return PACKAGE + _dotted_path(specifier)


def imports_in(node: Node, path: str) -> Iterator[Import]:
    if node.type == "import_statement":
        return _import_statement(node, path)
    if node.type == "export_statement":
        return _export_statement(node, path)
    if node.type == "variable_declarator":
        return _require(node, path)
    return _assignment_to_exports(node, path)


def _dotted_path(path: str) -> str:
    return _ENDING.sub("", f"/{path}", count=1).strip("/.").replace("/", ".")


def _module_named_in(text: str, path: str) -> str:
    quoted = _QUOTED.search(text)
    specifier = quoted[1] if quoted else ""
    if specifier.startswith("."):
        return module_of_path(posixpath.normpath(posixpath.join(path, "..", specifier)))
    return module_of_package(specifier)


def _import_statement(node: Node, path: str) -> Iterator[Import]:
    module = _module_named_in(field_text(node, "source") or text_of(node), path)
    clause = node.named_children[0]
    if clause.type == "string":
        yield Import("", module)
        return
    for part in clause.named_children:
        if part.type == "identifier":
            yield Import(text_of(part), module, DEFAULT)
        elif part.type == "namespace_import":
            yield Import(text_of(part.named_children[-1]), module)
        elif part.type == "named_imports":
            for local, member in _specifiers(part):
                yield Import(local, module, member)


def _specifiers(braces: Node) -> Iterator[tuple[str, str]]:
    """The new and the old name of each entry in `{a, b as c}`."""
    for specifier in braces.named_children:
        if name := field_text(specifier, "name"):
            yield field_text(specifier, "alias") or name, name


def _export_statement(node: Node, path: str) -> Iterator[Import]:
    source = field_text(node, "source")
    module = _module_named_in(source, path) if source else OWN_MODULE
    for part in node.children:
        if part.type == "*":
            yield _export(EVERYTHING, module)
        elif part.type == "namespace_export":
            yield _export(text_of(part.children[-1]), module)
        elif part.type == "export_clause":
            for local, member in _specifiers(part):
                yield _export(local, module, member)
        elif part.type in (DEFAULT, "=") and (value := part.next_named_sibling):
            yield from _export_of_value(DEFAULT, value, path)


def _require(declarator: Node, path: str) -> Iterator[Import]:
    value = field_text(declarator, "value")
    module = _module_named_in(value, path)
    pattern = declarator.named_children[0]
    if not value.endswith(")"):
        if (member := _REQUIRED_MEMBER.search(value)) and pattern.type == "identifier":
            yield Import(text_of(pattern), module, member[1])
        return
    if pattern.type == "identifier":
        yield Import(text_of(pattern), module, DEFAULT)
    for entry in pattern.named_children:
        if entry.type in _NAMES:
            yield Import(text_of(entry), module, text_of(entry))
        elif entry.type == "pair_pattern":
            yield Import(field_text(entry, "value"), module, field_text(entry, "key"))


def _assignment_to_exports(assignment: Node, path: str) -> Iterator[Import]:
    name = field_text(assignment, "left").removeprefix("module.").removeprefix("exports").lstrip(".")
    value = assignment.named_children[-1]
    if name:
        yield from _export_of_value(name, value, path)
    elif value.type == "object":
        yield from _exports_of_object(value, path)
    elif value.type in ("arrow_function", "function_expression", "class") and not field_text(value, "name"):
        yield _export(DEFAULT, OWN_MODULE, "exports")  # as the outline calls it
    else:
        yield from _export_of_value(DEFAULT, value, path)
        if text_of(value).startswith("require("):
            yield _export(EVERYTHING, _module_named_in(text_of(value), path))


def _exports_of_object(literal: Node, path: str) -> Iterator[Import]:
    for entry in literal.named_children:
        if entry.type == "shorthand_property_identifier":
            yield _export(text_of(entry), OWN_MODULE, text_of(entry))
        elif entry.type == "pair":
            yield from _export_of_value(field_text(entry, "key"), entry.named_children[-1], path)
        elif entry.type == "spread_element" and text_of(entry).startswith("...require("):
            yield _export(EVERYTHING, _module_named_in(text_of(entry), path))


def _export_of_value(name: str, value: Node, path: str) -> Iterator[Import]:
    """A value stands for what it names, or wraps as in `memo(Row)`, or is an instance of."""
    while value.type == "assignment_expression":  # `exports = module.exports = f`
        value = value.named_children[-1]
    if value.type == "call_expression" and field_text(value, "function") == "require":
        yield _export(name, _module_named_in(text_of(value), path), DEFAULT)
        return
    if value.type == "call_expression" and name == DEFAULT:
        value = next(iter(value.named_children[-1].named_children), value)
    if value.type == "identifier":
        yield _export(name, OWN_MODULE, text_of(value))
    elif own_name := field_text(value, "name") or field_text(value, "constructor"):
        yield _export(name, OWN_MODULE, own_name)


def _export(name: str, module: str, member: str = "") -> Import:
    return Import(name, module, member, binds=False, exports=True)
