"""What surrounds a node of a syntax tree: its statement, and the arguments of its call."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.syntax.language import text_of
from ctxrepair.syntax.outline import Span

DEEPEST = 200  # ancestors that are looked at; finding each one walks down from the root

_HOLDS_STATEMENTS = re.compile(
    r"(block|body|program|^module|source_file|_unit|(declaration|statement|enumerator|variant)_list|statements"
    r"|compound_statement|lambda_literal|_case|^case_statement|^object_type|^interface_type)$"
    r"|^switch_(section|default|block_statement_group)|^preproc_(if|el)|^enum_body"
)
_CLAUSES = ("if_statement", "elif_clause", "catch_clause")  # which may continue another statement
_ARGUMENT_LISTS = ("arguments", "argument_list", "value_arguments", "initializer_list")
_KEYWORD = re.compile(r"(\w+)\s*(=(?![=>])|:(?!:))")


class Keyword(NamedTuple):
    name: str
    offset: int


class Arguments(NamedTuple):
    positional: int
    keywords: tuple[Keyword, ...]
    first: str = ""  # the first one's text
    spread: bool = False  # there may be any number more

    @property
    def total(self) -> int:
        return self.positional + len(self.keywords)


def ancestors(node: Node) -> Iterator[Node]:
    """The innermost first."""
    for _ in range(DEEPEST):
        if not (parent := node.parent):
            return
        yield parent
        node = parent


def field_of(node: Node) -> str:
    """What its parent calls it."""
    parent = node.parent
    if not parent or parent.child_count > DEEPEST:  # a long list, whose items have no names
        return ""
    return parent.field_name_for_child(parent.children.index(node)) or ""


def statement_around(node: Node) -> Span:
    """Of one that has a body, such as an `if` or a class, only the heading."""
    statement = node
    for outer in ancestors(node):
        if _HOLDS_STATEMENTS.search(outer.type):
            break
        statement = outer
        if outer.type in _CLAUSES:
            break
    body = statement.child_by_field_name("body") or statement.child_by_field_name("consequence")
    if body and body.start_byte > node.start_byte and body.prev_sibling:
        return statement.start_byte, body.prev_sibling.end_byte
    return statement.start_byte, statement.end_byte


def arguments_of(call: Node, has_keywords: bool, trailing: tuple[str, ...]) -> Arguments | None:
    """None for a node that only refers to a method. `trailing` are the nodes that may follow the brackets."""
    brackets = call.child_by_field_name("arguments")
    for child in call.named_children:
        brackets = child if not brackets and child.type in _ARGUMENT_LISTS else brackets
    if not brackets or brackets.type not in _ARGUMENT_LISTS:
        return None

    given = [child for child in brackets.named_children if not child.is_extra]
    keywords, spread = [], brackets.has_error
    for argument in given:
        text = text_of(argument)
        spread |= "splat" in argument.type or text.startswith("...") or text.endswith("...")
        spread |= argument.type == "value_argument" and text.startswith("*")
        if has_keywords and (keyword := _KEYWORD.match(text)) and not text.startswith("lambda"):
            keywords.append(Keyword(keyword[1], argument.start_byte))
    has_trailing = bool(call.next_sibling and call.next_sibling.type in trailing)
    positional = len(given) - len(keywords) + int(has_trailing)
    return Arguments(positional, tuple(keywords), text_of(given[0]) if given else "", spread)
