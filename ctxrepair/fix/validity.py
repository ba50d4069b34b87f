"""Whether a file still parses with a bug's lines replaced."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.syntax.form import Form, directives_in, form_of
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.parse import Parsed, parse
from ctxrepair.text import Unreadable

# The Java grammar takes any expression for a statement, and the compiler does not.
_JAVA_STATEMENTS = re.compile("assignment|update|invocation|creation|switch")
LARGEST_COMPILED = 300_000  # characters; Python's compiler takes up to 1,000 bytes for each


class ErrorCounts(NamedTuple):
    at_bug: int
    elsewhere: int


def error_rows(parsed: Parsed) -> Iterator[tuple[int, int]]:
    """The first and last row, from 0, of each stretch that does not parse."""
    waiting = [parsed.tree.root_node]
    while waiting:
        node = waiting.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or (node.has_error and not inner):
            yield node.start_point[0], node.end_point[0]
        waiting += inner


class SyntaxCheck:
    """A file with errors elsewhere can still be fixed: a replacement must only add none of its own."""

    def __init__(self, bug: Bug, parsed: Parsed | None = None) -> None:
        """`parsed` is the bug's file, from a caller that has parsed it already."""
        self.bug = bug
        self.language = language_named(bug.language)
        self._given_parse = parsed

    @cached_property
    def parsed(self) -> Parsed:
        return self._given_parse or parse(self.language, "\n".join(self.bug.lines) + "\n")

    def passes(self, replacement: Lines) -> bool:
        lines = self.bug.lines_with(replacement)
        if self.language.name == "python" and (around := self._compilable_rows) is not None:
            growth = len(lines) - len(self.bug.lines)
            return _python_error(lines[around.start : around.stop + growth]) is None
        try:
            parsed = self._reparse(lines)
        except Unreadable:
            return False
        rows = self._rows_of(replacement)
        errors = _count_errors(parsed, rows)
        if errors.at_bug or errors.elsewhere > self._errors_elsewhere:
            return False
        if self.language.name == "python":
            return self._python_accepts(lines, rows)
        if self.language.name == "java":
            return not _has_idle_expression(parsed, rows)
        return True

    def means_the_same(self, first: Lines, second: Lines) -> bool:
        """Whether two replacements with the same tokens also have the same syntax."""
        if first == second:
            return True
        try:
            return self._form(first).same_as(self._form(second))
        except Unreadable:
            return True

    def _form(self, replacement: Lines) -> Form:
        parsed = self._reparse(self.bug.lines_with(replacement))
        rows = self._rows_of(replacement)
        form = form_of(parsed, (parsed.line_starts[rows.start], parsed.line_starts[rows.stop]))
        if self.language.preprocessed:
            form.leaves += directives_in(self.language, "\n".join(replacement))
        return form

    def _reparse(self, lines: Lines) -> Parsed:
        return parse(self.language, "\n".join(lines) + "\n", self.parsed)

    def _rows_of(self, replacement: Lines) -> range:
        """Where a replacement lies in the changed file. Rows count from 0, and lines from 1."""
        first = self.bug.line - 1
        return range(first, first + len(replacement))

    @cached_property
    def _errors_elsewhere(self) -> int:
        return _count_errors(self.parsed, self._rows_of(self.bug.text)).elsewhere

    @cached_property
    def _compilable_rows(self) -> range | None:
        """The outermost function around the bug, or else the file, if Python's stricter parser accepts it."""
        bug = self.bug
        start = self.parsed.line_starts[bug.line - 1]
        end = self.parsed.line_starts[bug.end_line] - 1
        node = self.parsed.tree.root_node.descendant_for_byte_range(start, end)
        rows = range(len(bug.lines))
        while node:
            if node.type == "function_definition" and node.start_point[0] < bug.line - 1:
                rows = range(node.start_point[0], max(node.end_point[0] + 1, bug.end_line))
            node = node.parent
        lines = bug.lines[rows.start : rows.stop]
        if _too_long_to_compile(lines) or _python_error(lines) is not None:
            return None
        return rows

    def _python_accepts(self, lines: Lines, rows: range) -> bool:
        """Where the file is broken already, or in another Python, only a new error at the bug counts."""
        if _too_long_to_compile(lines):
            return True
        error_line = _python_error(lines)
        line_after = rows.stop + 1
        if error_line is None or not self.bug.line <= error_line <= line_after:
            return True
        return not self.parsed.tree.root_node.has_error and error_line == _python_error(self.bug.lines)


def _count_errors(parsed: Parsed, rows: range) -> ErrorCounts:
    stop = max(rows.stop, rows.start + 1)  # after a deletion, the row that has moved up
    at_bug = elsewhere = 0
    for first, last in error_rows(parsed):
        if first < stop and last >= rows.start:
            at_bug += 1
        else:
            elsewhere += 1
    return ErrorCounts(at_bug, elsewhere)


def _too_long_to_compile(lines: Lines) -> bool:
    return sum(map(len, lines)) + len(lines) > LARGEST_COMPILED


def _python_error(lines: Lines) -> int | None:
    """The line at which compiling fails, or 0 if Python names none. Nothing is run."""
    heading: Lines = ()
    if lines and lines[0][:1].isspace() and lines[0].strip():
        heading = ("if 1:",)  # lets a method stand alone at its own indentation
    source = "\n".join(heading + lines) + "\n"
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(ast.parse(source), "", "exec", dont_inherit=True)
        except SyntaxError as error:
            return (error.lineno or 0) - len(heading)
        except (ValueError, RecursionError, MemoryError):
            return 0
    return None


def _has_idle_expression(parsed: Parsed, rows: range) -> bool:
    """Whether the rows hold a Java expression, such as `a + b;`, that may not stand as a statement."""
    start = parsed.line_starts[rows.start]
    end = parsed.line_starts[rows.stop]
    waiting = [parsed.tree.root_node]
    while waiting:
        node = waiting.pop()
        children = node.named_children
        is_statement = (
            node.type == "expression_statement" and node.parent and node.parent.type != "switch_rule"
        )
        if is_statement and children and not _JAVA_STATEMENTS.search(children[0].type):
            return True
        for child in children:
            if child.end_byte > start and child.start_byte < end:
                waiting.append(child)
    return False
