"""The names that a module of JavaScript or TypeScript lets others import."""

import re
from typing import TYPE_CHECKING

from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.syntax.language import field_text
from ctxrepair.syntax.languages.javascript_modules import DEFAULT, imports_in
from ctxrepair.syntax.parse import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

# With these, a module may have exports that no statement names.
_HIDDEN_EXPORTS = re.compile(rb"Object\.(assign|defineProperty)\( *(module\.)?exports|exports\[|export *=")
_ASSIGNS_EXPORTS = re.compile(rb"(module\.)?exports\b")
_ASSIGNS_OTHER_THAN_LIST = re.compile(rb"exports *= *(?![ {])|exports *= *\{[^}]*\.\.\.")


def exports_are_plain(file: ChangedOutlines) -> bool:
    """A declaration file exports what it does not mark, and a component its properties."""
    parsed = file.new.parsed
    if parsed.language.family != "ecmascript" or parsed.language.embedded or ".d." in file.path:
        return False
    if parsed.tree.root_node.has_error or not parsed.code.strip():
        return False
    return not _HIDDEN_EXPORTS.search(parsed.code) and not _ASSIGNS_OTHER_THAN_LIST.search(parsed.code)


def exported_names(parsed: Parsed, path: str) -> set[str]:
    names: set[str] = set()
    for statement in parsed.tree.root_node.named_children:
        if statement.type == "export_statement":
            names.update(item.local for item in imports_in(statement, path))
            declaration = statement.child_by_field_name("declaration")
            if any(part.type == "default" for part in statement.children):
                names.add(DEFAULT)
            elif declaration:  # that of several variables has a part for each
                names.update(field_text(part, "name") for part in (declaration, *declaration.named_children))
        elif _ASSIGNS_EXPORTS.match(parsed.code, statement.start_byte):
            for assignment in statement.named_children:
                if assignment.type == "assignment_expression":
                    names.update(item.local for item in imports_in(assignment, path))
                    names.update(_keys_in(assignment))
    return names - {""}


def _keys_in(assignment: "Node") -> list[str]:
    """Of `exports.price = 1` and of `exports = {price() {}}`, whose values name nothing."""
    keys = [field_text(assignment, "left").rpartition(".")[2]]
    for entry in assignment.named_children[-1].named_children:
        keys.append(field_text(entry, "key") or field_text(entry, "name"))
    return keys
