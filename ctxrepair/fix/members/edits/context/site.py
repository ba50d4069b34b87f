"""The faulty lines as tokens and tree shapes, with what the rest of their file says about them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.validity import error_rows
from ctxrepair.syntax.extract import outline
from ctxrepair.syntax.language import text_of
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import (
    BREAK,
    CLOSERS,
    OPENERS,
    Tokens,
    is_break,
    is_word,
    lex,
    lex_fragment,
    token_spans,
)
from ctxrepair.syntax.outline import Method, Outline, Scope
from ctxrepair.syntax.parse import parse
from ctxrepair.syntax.spelling import type_name

Span = tuple[int, int]  # of tokens; the end is not included

FILE_REACH = 1500  # lines read on either side of the bug
METHOD_REACH = 120
TOKENS_PER_LINE = 40  # on average, at most: longer lines shorten the reach
DONOR_REACH = 25
MOST_NODES = 20_000  # visited in those lines
LONGEST_DONOR = 90  # bytes

# The grammars agree on these words in the names of their nodes.
_EXPRESSION = re.compile(
    r"(?!type_|.*_(statement|list|clause|splat|content|start|end|fragment)$).*"
    r"(expression|call|invocation|identifier|attribute|subscript|_access|_operator|literal|comprehension)"
    r"|(string|integer|float|number|list|tuple|dictionary|set|true|false|none|null|nil|this|self|lambda|await)$"
)
_TEST = re.compile(r"comparison_operator|not_operator|instanceof_expression")


class Bracket(NamedTuple):
    """A pair of brackets and the comma-separated items between them. It may open or close on another line."""

    open: int
    close: int
    items: list[Span]
    callee: str  # empty unless these are a call's arguments


@dataclass(frozen=True)
class Donor:
    """An expression near the bug."""

    tokens: Tokens
    distance: int  # in lines; negative above the bug
    is_condition: bool


class BugSite:
    def __init__(self, bug: Bug, known: Outline | None = None) -> None:
        self.bug, self.language = bug, language_named(bug.language)
        self.outline = known or outline(parse(self.language, "\n".join(bug.lines) + "\n"), bug.path)
        self.method = self.outline.method_at(bug.line)
        self.text = BREAK + BREAK.join(bug.text)
        self.offsets = token_spans(self.language, self.text)
        self.tokens = tuple(self.text[start:end] for start, end in self.offsets)

    def is_name(self, token: str) -> bool:
        return is_word(token) and token not in self.language.keywords

    @cached_property
    def method_lines(self) -> Span:
        """Indexes of the lines of the enclosing method, or of a stretch around code that is in none."""
        first, last = self.bug.line, self.bug.end_line
        start, end = (self.method.line, self.method.end_line) if self.method else (first - 20, last + 20)
        return max(start - 1, first - METHOD_REACH, 0), max(min(end, last + METHOD_REACH), last)

    @cached_property
    def method_above(self) -> Tokens:
        tokens = lex(self.language, self.bug.lines[self.method_lines[0] : self.bug.line - 1])
        return _last_lines(tokens, METHOD_REACH)

    @cached_property
    def method_below(self) -> Tokens:
        tokens = lex(self.language, self.bug.lines[self.bug.end_line : self.method_lines[1]])
        return tokens[: METHOD_REACH * TOKENS_PER_LINE]

    @cached_property
    def above(self) -> Tokens:
        start = self.method_lines[0]
        tokens = lex(self.language, self.bug.lines[max(start - FILE_REACH, 0) : start])
        return _last_lines(tokens, FILE_REACH) + self.method_above

    @cached_property
    def below(self) -> Tokens:
        end = self.method_lines[1]
        tokens = lex(self.language, self.bug.lines[end : end + FILE_REACH])
        return self.method_below + tokens[: FILE_REACH * TOKENS_PER_LINE]

    @cached_property
    def scopes(self) -> list[Scope]:
        """From the innermost to the top level."""
        return self.method.scope.outwards() if self.method else self.outline.scopes[:1]

    @cached_property
    def enclosing_methods(self) -> list[Method]:
        return [method for method in (self.method, *(scope.method for scope in self.scopes)) if method]

    @cached_property
    def variables(self) -> dict[str, str]:
        """The parameters and the locals declared so far, with their types as written."""
        starts = self.outline.parsed.line_starts
        end = starts[min(self.bug.end_line, len(starts) - 1)]
        declared = (each for method in reversed(self.enclosing_methods) for each in method.variables)
        return {each.name: each.type for each in declared if each.offset < end}

    @cached_property
    def fields(self) -> dict[str, str]:
        return {name: each.type for scope in reversed(self.scopes) for name, each in scope.fields.items()}

    @cached_property
    def siblings(self) -> list[Method]:
        """The methods of the enclosing classes and of the top level."""
        return [method for method in self.outline.methods if method.scope in self.scopes]

    def type_of(self, name: str) -> str:
        written = self.variables.get(name) or self.fields.get(name, "")
        return type_name(self.language, written).rpartition(".")[2]

    @cached_property
    def is_broken(self) -> bool:
        """Whether the parser stumbles at the bug or just after it."""
        first, last = self.bug.line - 1, self.bug.end_line
        return any(start <= last and end >= first for start, end in error_rows(self.outline.parsed))

    @cached_property
    def indent(self) -> str:
        """The break that starts the first line."""
        return self.tokens[0] if self.tokens and is_break(self.tokens[0]) else BREAK

    @cached_property
    def indent_step(self) -> str:
        """One level of indentation, as this file writes it."""
        breaks = [token for token in self.above[-400:] + self.tokens + self.below[:400] if is_break(token)]
        steps = [
            inner[len(outer) :]
            for outer, inner in pairwise(breaks)
            if inner != outer and inner.startswith(outer)
        ]
        return max(steps, key=steps.count, default="    ")

    @cached_property
    def brackets(self) -> list[Bracket]:
        """Positions are those of `tokens`, and lie outside it where a call spans more lines than the bug."""
        lead = self.method_above[-80:]
        tokens, shift = lead + self.tokens + self.method_below[:80], len(lead)
        return [
            Bracket(start - shift, end - shift, [(a - shift, b - shift) for a, b in items], callee)
            for start, end, items, callee in brackets_in(tokens, self.language.keywords)
            if start - shift < len(self.tokens) and end >= shift and (tokens[start] != "{" or start >= shift)
        ]

    @cached_property
    def expressions(self) -> list[Span]:
        """The spans of the bug's tokens that the syntax tree takes for expressions."""
        origin = self.outline.parsed.line_starts[self.bug.line - 1] - len(BREAK)
        in_bytes = [
            [len(self.text[:at].encode(errors="replace")) + origin for at in span] for span in self.offsets
        ]
        starts = {start: index for index, (start, _) in enumerate(in_bytes)}
        ends = {end: index + 1 for index, (_, end) in enumerate(in_bytes)}
        spans = {
            (starts[node.start_byte], ends[node.end_byte])
            for node, _ in self._expression_nodes(self.bug.line - 1, self.bug.end_line)
            if node.start_byte in starts and node.end_byte in ends
        }
        return sorted((start, end) for start, end in spans if start < end and self.tokens[start - 1] != ".")

    @cached_property
    def donors(self) -> list[Donor]:
        """Nearest first, and each expression once."""
        row, (start, end) = self.bug.line - 1, self.method_lines
        nodes = self._expression_nodes(max(start, row - DONOR_REACH), min(end, row + DONOR_REACH))
        code, conditions = self.outline.parsed.code, set()
        found: dict[str, int] = {}
        for node, is_condition in sorted(nodes, key=lambda each: remoteness(each[0].start_point[0] - row)):
            if node.end_byte - node.start_byte <= LONGEST_DONOR and code[node.start_byte - 1] != ord("."):
                text = text_of(node)
                found.setdefault(text, node.start_point[0] - row)
                if is_condition or _TEST.match(node.type) or re.search("[=!]=", text):
                    conditions.add(text)
        return [
            Donor(tokens, distance, text in conditions)
            for text, distance in found.items()
            if BREAK not in text and (tokens := lex_fragment(self.language, text))
        ]

    def _expression_nodes(self, first_row: int, end_row: int) -> Iterator[tuple[Node, bool]]:
        """Those that touch the rows, and whether each is a condition."""
        starts = self.outline.parsed.line_starts
        start, end = starts[first_row], starts[min(end_row, len(starts) - 1)]
        waiting = [(self.outline.parsed.tree.root_node, False)]
        for _ in range(MOST_NODES):
            if not waiting:
                break
            node, is_condition = waiting.pop()
            if _EXPRESSION.match(node.type):
                yield node, is_condition and node.type != "parenthesized_expression"
            if "string" in node.type or not node.named_child_count:
                continue
            condition, label = node.child_by_field_name("condition"), node.child_by_field_name("name")
            passes_on = is_condition and node.type in ("parenthesized_expression", "boolean_operator")
            waiting += [
                (child, passes_on or child == condition)
                for child in node.named_children
                if child.end_byte > start and child.start_byte < end and child != label
            ]


def _last_lines(tokens: Tokens, reach: int) -> Tokens:
    most = reach * TOKENS_PER_LINE
    return tokens if len(tokens) <= most else (BREAK, *tokens[-most:])


def remoteness(distance: int) -> int:
    """What comes before the bug is more often wanted than what comes after."""
    return -distance if distance <= 0 else 2 * distance


def brackets_in(tokens: Tokens, keywords: frozenset[str]) -> Iterator[Bracket]:
    opened: list[list[int]] = []  # for each open bracket, its position and those of its commas
    for position, token in enumerate(tokens):
        if token in OPENERS:
            opened.append([position])
        elif token == "," and opened:
            opened[-1].append(position)
        elif token in CLOSERS and opened:
            marks = [*opened.pop(), position]
            items = [
                (left + 1 + is_break(tokens[left + 1]), right - is_break(tokens[right - 1]))
                for left, right in pairwise(marks)
            ]
            name = tokens[marks[0] - 1] if marks[0] and token == ")" else "("
            is_call = is_word(name) and (name not in keywords or name in ("this", "super"))
            yield Bracket(marks[0], position, [(a, b) for a, b in items if a < b], name if is_call else "")
