"""What the code around an occurrence says of it: that it defines a member, names code, or may be absent."""

import re

from tree_sitter import Node

from ctxrepair.syntax.language import text_of
from ctxrepair.syntax.nodes import ancestors, field_of
from ctxrepair.syntax.occurrences import Occurrence, Role

_EXPECTS_FAILURE = re.compile(
    r"(except\b|[rR]aises\w*\()[^:]*\b(Import|ModuleNotFound|Attribute|Name|Type)Error"
)


def is_defined_member(occurrence: Occurrence) -> bool:
    """As in `self.price = 1` and `int Cart::price() {`."""
    whole = occurrence.node.parent
    if occurrence.role != Role.MEMBER or not whole or not whole.parent:
        return False
    if whole.type == "qualified_identifier":
        return any(field_of(outer) == "declarator" for outer in (whole, whole.parent))
    is_assignment = whole.parent.type in ("assignment", "assignment_expression", "pattern_list")
    return is_assignment and field_of(whole) != "right"


def names_code(occurrence: Occurrence) -> bool:
    """C does so in the body of a macro, and Python in the strings of `__all__` and of annotations."""
    if occurrence.node.type == "preproc_arg":
        before = (occurrence.node.text or b"")[: occurrence.offset - occurrence.node.start_byte]
        return not before.rstrip().endswith((b".", b"->", b"#")) and before.count(b'"') % 2 == 0
    if occurrence.role != Role.TEXT or occurrence.node.type != "string_content":
        return False
    for outer in ancestors(occurrence.node):
        if outer.type == "type":
            is_alone = text_of(occurrence.node) == occurrence.name
            return is_alone and "Literal" not in text_of(outer.parent and outer.parent.parent)
        if outer.type in ("assignment", "augmented_assignment"):
            return text_of(outer).startswith("__all__") and text_of(occurrence.node) == occurrence.name
    return False


def is_optional(node: Node) -> bool:
    """Whether the code copes with the name's being absent."""
    for outer in ancestors(node):
        if outer.type in ("try_statement", "with_statement") and _EXPECTS_FAILURE.search(text_of(outer)):
            return True
        if outer.type == "unary_expression" and text_of(outer).startswith("typeof"):
            return True
    return False
