"""The faulty lines as tokens, with what the rest of their file says about them."""

from functools import cached_property
from itertools import pairwise

from ctxrepair.fix.members.edits.context.brackets import Bracket, brackets_in
from ctxrepair.fix.members.edits.context.tree import Donor, expression_nodes, find_donors
from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.validity import error_rows
from ctxrepair.syntax.extract import outline
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import BREAK, Tokens, is_break, is_word, lex, token_spans
from ctxrepair.syntax.outline import Method, Outline, Scope
from ctxrepair.syntax.parse import parse
from ctxrepair.syntax.sequences import Span
from ctxrepair.syntax.spelling import type_name

# How many lines are read on either side of the bug.
FILE_REACH = 1500
METHOD_REACH = 120
TOP_LEVEL_REACH = 20  # these stand in for the method of code that is in none
DONOR_REACH = 25
TOKENS_PER_LINE = 40  # on average, at most: longer lines shorten the reach

# And how many tokens.
INDENTATION_REACH = 400
BRACKET_REACH = 80


class BugSite:
    def __init__(self, bug: Bug, known: Outline | None = None) -> None:
        """`known` is the outline of the bug's file, for a caller that has it already."""
        self.bug = bug
        self.language = language_named(bug.language)
        self.outline = known or outline(parse(self.language, "\n".join(bug.lines) + "\n"), bug.path)
        self.method = self.outline.method_at(bug.line)
        self.text = BREAK + BREAK.join(bug.text)
        self.offsets = token_spans(self.language, self.text)  # where each token lies in `text`
        self.tokens = tuple(self.text[start:end] for start, end in self.offsets)

    def is_name(self, token: str) -> bool:
        return is_word(token) and token not in self.language.keywords

    # The code around the bug

    @cached_property
    def method_rows(self) -> range:
        """The indexes in `bug.lines` of the enclosing method, as far as it is within reach."""
        bug = self.bug
        if self.method:
            first_line, last_line = self.method.line, self.method.end_line
        else:
            first_line, last_line = bug.line - TOP_LEVEL_REACH, bug.end_line + TOP_LEVEL_REACH
        start = max(first_line - 1, bug.line - METHOD_REACH, 0)
        stop = min(last_line, bug.end_line + METHOD_REACH)
        return range(start, max(stop, bug.end_line))

    @cached_property
    def method_above(self) -> Tokens:
        tokens = lex(self.language, self.bug.lines[self.method_rows.start : self.bug.line - 1])
        return _last_tokens(tokens, METHOD_REACH * TOKENS_PER_LINE)

    @cached_property
    def method_below(self) -> Tokens:
        tokens = lex(self.language, self.bug.lines[self.bug.end_line : self.method_rows.stop])
        return tokens[: METHOD_REACH * TOKENS_PER_LINE]

    @cached_property
    def above(self) -> Tokens:
        """The file above the bug. It ends with `method_above`."""
        start = self.method_rows.start
        tokens = lex(self.language, self.bug.lines[max(start - FILE_REACH, 0) : start])
        return _last_tokens(tokens, FILE_REACH * TOKENS_PER_LINE) + self.method_above

    @cached_property
    def below(self) -> Tokens:
        """The file below the bug. It starts with `method_below`."""
        stop = self.method_rows.stop
        tokens = lex(self.language, self.bug.lines[stop : stop + FILE_REACH])
        return self.method_below + tokens[: FILE_REACH * TOKENS_PER_LINE]

    # What is declared around it

    @cached_property
    def scopes(self) -> list[Scope]:
        """From the innermost to the top level."""
        if not self.method:
            return self.outline.scopes[:1]
        return self.method.scope.outwards()

    @cached_property
    def enclosing_methods(self) -> list[Method]:
        """The innermost first."""
        if not self.method:
            return []
        methods = [self.method]
        for scope in self.scopes:
            if scope.method:
                methods.append(scope.method)
        return methods

    @cached_property
    def siblings(self) -> list[Method]:
        """The methods of the enclosing classes and of the top level."""
        return [method for method in self.outline.methods if method.scope in self.scopes]

    @cached_property
    def variables(self) -> dict[str, str]:
        """The parameters and the locals declared so far, with their types as written."""
        line_starts = self.outline.parsed.line_starts
        bug_end = line_starts[min(self.bug.end_line, len(line_starts) - 1)]
        types = {}
        for method in reversed(self.enclosing_methods):
            for variable in method.variables:
                if variable.offset < bug_end:
                    types[variable.name] = variable.type
        return types

    @cached_property
    def fields(self) -> dict[str, str]:
        """Those of the enclosing scopes, with their types as written."""
        types = {}
        for scope in reversed(self.scopes):
            for name, field in scope.fields.items():
                types[name] = field.type
        return types

    def is_declared(self, name: str) -> bool:
        return name in self.variables or name in self.fields

    def type_of(self, name: str) -> str:
        """The simple name of a variable's or a field's type; empty if it is not known."""
        written = self.variables.get(name) or self.fields.get(name, "")
        return type_name(self.language, written).rpartition(".")[2]

    # Its layout

    @cached_property
    def gaps(self) -> list[str]:
        """The spaces and comments that follow each token, up to the next one."""
        end_of_text = (len(self.text), len(self.text))
        return [self.text[end:start] for (_, end), (start, _) in pairwise([*self.offsets, end_of_text])]

    @cached_property
    def indent(self) -> str:
        """The break that starts the first line."""
        return self.tokens[0] if self.tokens and is_break(self.tokens[0]) else BREAK

    @cached_property
    def indent_step(self) -> str:
        """One level of indentation, as this file writes it."""
        nearby = self.above[-INDENTATION_REACH:] + self.tokens + self.below[:INDENTATION_REACH]
        steps = []
        for outer, inner in pairwise(filter(is_break, nearby)):
            if inner != outer and inner.startswith(outer):
                steps.append(inner.removeprefix(outer))
        return max(steps, key=steps.count, default="    ")

    # Its syntax

    @cached_property
    def is_broken(self) -> bool:
        """Whether the parser stumbles at the bug or just after it."""
        first_row = self.bug.line - 1
        row_after = self.bug.end_line
        return any(start <= row_after and end >= first_row for start, end in error_rows(self.outline.parsed))

    @cached_property
    def brackets(self) -> list[Bracket]:
        """Positions are those of `tokens`, and lie outside it where a call spans more lines than the bug."""
        lead = self.method_above[-BRACKET_REACH:]
        tokens = lead + self.tokens + self.method_below[:BRACKET_REACH]
        start = len(lead)
        end = start + len(self.tokens)
        brackets = []
        for bracket in brackets_in(tokens, self.language.keywords):
            touches_bug = bracket.open < end and bracket.close >= start
            is_enclosing_block = tokens[bracket.open] == "{" and bracket.open < start
            if touches_bug and not is_enclosing_block:
                brackets.append(bracket.shifted(-start))
        return brackets

    @cached_property
    def expressions(self) -> list[Span]:
        """The spans of the bug's tokens that the syntax tree takes for expressions."""
        starting_at = {}  # a byte of the file -> the position in `tokens`
        ending_at = {}
        for position, (start, end) in enumerate(self.offsets):
            starting_at[self._byte_in_file(start)] = position
            ending_at[self._byte_in_file(end)] = position + 1

        spans = set()
        for node, _ in expression_nodes(self.outline.parsed, self.bug.line - 1, self.bug.end_line):
            if node.start_byte in starting_at and node.end_byte in ending_at:
                start, end = starting_at[node.start_byte], ending_at[node.end_byte]
                if start < end and self.tokens[start - 1] != ".":
                    spans.add((start, end))
        return sorted(spans)

    @cached_property
    def donors(self) -> list[Donor]:
        """The expressions of the nearby lines of the method, nearest first."""
        row = self.bug.line - 1
        start = max(self.method_rows.start, row - DONOR_REACH)
        stop = min(self.method_rows.stop, row + DONOR_REACH)
        return find_donors(self.language, self.outline.parsed, range(start, stop), row)

    def _byte_in_file(self, offset: int) -> int:
        text_start = self.outline.parsed.line_starts[self.bug.line - 1] - len(BREAK)
        return text_start + len(self.text[:offset].encode(errors="replace"))


def _last_tokens(tokens: Tokens, most: int) -> Tokens:
    """Even when cut short, they start with a break."""
    if len(tokens) <= most:
        return tokens
    return (BREAK, *tokens[-most:])
