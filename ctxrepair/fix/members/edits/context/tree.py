"""The expressions that the syntax tree finds in and near a bug."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.syntax.language import Language, text_of
from ctxrepair.syntax.lexer import BREAK, Tokens, lex_fragment
from ctxrepair.syntax.parse import Parsed

MOST_NODES = 20_000  # visited in one walk
LONGEST_DONOR = 90  # bytes

# The grammars agree on these words in the names of their nodes.
_EXPRESSION = re.compile(
    r"(?!type_|.*_(statement|list|clause|splat|content|start|end|fragment)$).*"
    r"(expression|call|invocation|identifier|attribute|subscript|_access|_operator|literal|comprehension)"
    r"|(string|integer|float|number|list|tuple|dictionary|set|true|false|none|null|nil|this|self|lambda|await)$"
)
_TEST = re.compile(r"comparison_operator|not_operator|instanceof_expression")
_HOLDS_CONDITIONS = ("parenthesized_expression", "boolean_operator")


class ExpressionNode(NamedTuple):
    node: Node
    is_condition: bool


@dataclass(frozen=True)
class Donor:
    """An expression near the bug, which an edit may copy into it."""

    tokens: Tokens
    is_condition: bool


def remoteness(distance: int) -> int:
    """A negative distance is above the bug. What is above is more often wanted, so it counts as nearer."""
    return -distance if distance <= 0 else 2 * distance


def expression_nodes(
    parsed: Parsed, first_row: int, end_row: int, in_strings: bool = False
) -> Iterator[ExpressionNode]:
    """The expressions that touch some rows, which count from 0. With `in_strings`, interpolated ones too."""
    line_starts = parsed.line_starts
    start = line_starts[first_row]
    end = line_starts[min(end_row, len(line_starts) - 1)]
    waiting = [(parsed.tree.root_node, False)]
    for _ in range(MOST_NODES):
        if not waiting:
            break
        node, is_condition = waiting.pop()
        if _EXPRESSION.match(node.type):
            yield ExpressionNode(node, is_condition and node.type != "parenthesized_expression")
        if ("string" in node.type and not in_strings) or not node.named_child_count:
            continue
        condition = node.child_by_field_name("condition")
        name = node.child_by_field_name("name")
        children_are_conditions = is_condition and node.type in _HOLDS_CONDITIONS
        for child in node.named_children:
            if child.end_byte > start and child.start_byte < end and child != name:
                waiting.append((child, children_are_conditions or child == condition))


def find_donors(language: Language, parsed: Parsed, rows: range, bug_row: int) -> list[Donor]:
    """The short expressions of some rows, each once, the nearest to the bug first."""
    expressions = list(expression_nodes(parsed, rows.start, rows.stop))
    expressions.sort(key=lambda expression: remoteness(expression.node.start_point[0] - bug_row))

    is_ever_condition: dict[str, bool] = {}  # by an expression's text
    for node, is_condition in expressions:
        is_member = parsed.code[node.start_byte - 1] == ord(".")
        if is_member or node.end_byte - node.start_byte > LONGEST_DONOR:
            continue
        text = text_of(node)
        is_ever_condition.setdefault(text, False)
        if is_condition or _TEST.match(node.type) or "==" in text or "!=" in text:
            is_ever_condition[text] = True

    donors = []
    for text, is_condition in is_ever_condition.items():
        if BREAK not in text and (tokens := lex_fragment(language, text)):
            donors.append(Donor(tokens, is_condition))
    return donors
