"""Whether a file still parses with a bug's lines replaced."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.syntax.form import Form, directives_in, form_of
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.parse import Parsed, parse
from ctxrepair.text import Unreadable

# The Java grammar takes any expression for a statement, and the compiler does not.
_JAVA_STATEMENTS = re.compile("assignment|update|invocation|creation|switch")
LARGEST_COMPILED = 300_000  # characters; Python's compiler takes up to 1,000 bytes for each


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
        self.bug, self.language = bug, language_named(bug.language)
        self._given = parsed

    @cached_property
    def parsed(self) -> Parsed:
        return self._given or parse(self.language, "\n".join(self.bug.lines) + "\n")

    def passes(self, replacement: Lines) -> bool:
        bug = self.bug
        lines = bug.lines[: bug.line - 1] + replacement + bug.lines[bug.end_line :]
        last = bug.line - 1 + len(replacement)
        if self.language.name == "python" and (rows := self._compilable_rows):
            return _python_error(lines[rows[0] : rows[1] + len(lines) - len(bug.lines)]) is None
        try:
            parsed = parse(self.language, "\n".join(lines) + "\n", self.parsed)
        except Unreadable:
            return False
        if _errors(parsed, bug.line - 1, last) - self._errors_elsewhere:
            return False
        if self.language.name == "python":
            return self._python_accepts(lines, last)
        return self.language.name != "java" or not any(_idle_expressions(parsed, bug.line - 1, last))

    def means_the_same(self, first: Lines, second: Lines) -> bool:
        """Whether two replacements with the same tokens also have the same syntax."""
        if first == second:
            return True
        try:
            return self._form(first).same_as(self._form(second))
        except Unreadable:
            return True

    def _form(self, replacement: Lines) -> Form:
        bug = self.bug
        lines = bug.lines[: bug.line - 1] + replacement + bug.lines[bug.end_line :]
        parsed = parse(self.language, "\n".join(lines) + "\n", self.parsed)
        start, end = (parsed.line_starts[bug.line - 1 + offset] for offset in (0, len(replacement)))
        form = form_of(parsed, (start, end))
        if self.language.preprocessed:
            form.leaves += directives_in("\n".join(replacement))
        return form

    @cached_property
    def _errors_elsewhere(self) -> Counter[bool]:
        return Counter({False: _errors(self.parsed, self.bug.line - 1, self.bug.end_line)[False]})

    @cached_property
    def _compilable_rows(self) -> tuple[int, int] | None:
        """The method or top-level statement around the bug, if Python's own, stricter parser accepts it."""
        starts, bug = self.parsed.line_starts, self.bug
        root, end = self.parsed.tree.root_node, starts[bug.end_line] - 1
        node = root.descendant_for_byte_range(starts[bug.line - 1], end)
        rows = 0, len(bug.lines)
        while node:
            if node.type == "function_definition" and node.start_point[0] < bug.line - 1:
                rows = node.start_point[0], max(node.end_point[0] + 1, bug.end_line)
            node = node.parent
        lines = bug.lines[slice(*rows)]
        return rows if _can_compile(lines) and _python_error(lines) is None else None

    def _python_accepts(self, lines: Lines, last: int) -> bool:
        """Where the file is broken already, or in another Python, only a new error at the bug counts."""
        error = _python_error(lines) if _can_compile(lines) else None
        if error is None or not self.bug.line <= error <= last + 1:
            return True
        return not self.parsed.tree.root_node.has_error and error == _python_error(self.bug.lines)


def _errors(parsed: Parsed, first: int, last: int) -> Counter[bool]:
    """How many errors touch the rows from `first` up to `last`, and how many do not."""
    return Counter(start < max(last, first + 1) and end >= first for start, end in error_rows(parsed))


def _can_compile(lines: Lines) -> bool:
    return sum(map(len, lines)) + len(lines) <= LARGEST_COMPILED


def _python_error(lines: Lines) -> int | None:
    """The line at which compiling fails. Nothing is run."""
    indented = bool(lines) and lines[0][:1].isspace() and bool(lines[0].strip())
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(ast.parse("\n".join(("if 1:",) * indented + lines) + "\n"), "", "exec", dont_inherit=True)
        except SyntaxError as error:
            return (error.lineno or 0) - indented
        except (ValueError, RecursionError, MemoryError):
            return 0
    return None


def _idle_expressions(parsed: Parsed, first: int, last: int) -> Iterator[Node]:
    start, end = parsed.line_starts[first], parsed.line_starts[last]
    waiting = [parsed.tree.root_node]
    while waiting:
        node = waiting.pop()
        if node.type == "expression_statement" and node.parent and node.parent.type != "switch_rule":
            yield from (each for each in node.named_children[:1] if not _JAVA_STATEMENTS.search(each.type))
        waiting += [
            child for child in node.named_children if child.end_byte > start and child.start_byte < end
        ]
