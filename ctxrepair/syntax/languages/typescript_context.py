"""The type that TypeScript gives a function's parameter by where the function stands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxrepair.syntax.language import PARAMETER, field_text

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")


def expected_type(function: Node, parameter: Node) -> tuple[str, str]:
    """A type as it is written, and the member of it that stands for the parameter. Empty if there is none."""
    parameters = function.child_by_field_name("parameters")
    earlier = (
        [other for other in parameters.named_children if other.end_byte < parameter.end_byte]
        if parameters
        else []
    )
    member = f"{PARAMETER}{len(earlier)}"

    holder = function.parent
    if function.type == "method_definition" and holder:
        return _type_of_value(holder), field_text(function, "name") + member
    if holder and holder.type == "pair" and holder.parent:
        return _type_of_value(holder.parent), field_text(holder, "key") + member
    return _type_of_value(function), member


def _type_of_value(value: Node) -> str:
    """Of a function or an object: that of the variable that it is given to, or of the result that it is."""
    holder = value.parent
    if not holder:
        return ""
    if holder.type in ("variable_declarator", "public_field_definition"):
        return field_text(holder, "type").lstrip(": ")
    if holder.type != "return_statement" and holder.type != "arrow_function":
        return ""
    while holder and holder.type not in _FUNCTIONS:
        holder = holder.parent
    return field_text(holder, "return_type").lstrip(": ") if holder else ""
