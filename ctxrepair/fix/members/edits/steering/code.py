"""The faulty lines, for cutting and splicing as text. Positions are those of their tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, is_break, is_literal, is_word
from ctxrepair.syntax.sequences import Span

HOLE = "$"  # stands for an expression in a template
DOTS = (".", "->", "?.", "::")
ASSIGNMENTS = ("=", ":=", "+=", "-=", "*=", "/=", "|=", "&=")

_STATEMENT_ENDS = (";", "{", "}", ":")
_CONTINUES = (",", "(", "[", "\\", "+", "-", "*", "&&", "||", "and", "or", "=", ".", "?")
_HEADERS = ("if", "for", "while", "foreach", "switch", "match", "when", "with")
_CLAUSES = ("else", "elif", "except", "catch", "finally", "case", "}", ".", ")", "def", "fn", "func", "fun")


class Cure(NamedTuple):
    text: str  # all of the lines, each behind a line break
    strength: float = 1  # beside the 1 of the usual cure for its symptom


class Code:
    def __init__(self, site: BugSite) -> None:
        self.site = site
        self.tokens = site.tokens
        self.language = site.language
        self.dialect = "javascript" if site.language.family == "ecmascript" else site.language.name

    def at(self, position: int) -> str:
        return self.tokens[position] if 0 <= position < len(self.tokens) else ""

    def find(self, *wanted: str) -> list[int]:
        return [position for position, token in enumerate(self.tokens) if token in wanted]

    def text(self, start: int, end: int) -> str:
        return self.site.text[self.site.offsets[start][0] : self.site.offsets[end - 1][1]]

    # Edits, each of which gives the whole new text

    def replaced(self, start: int, end: int, new: str) -> str:
        text, offsets = self.site.text, self.site.offsets
        return text[: offsets[start][0]] + new + text[offsets[end - 1][1] :]

    def removed(self, start: int, end: int) -> str:
        """With the space before it, or at the start of a line or a bracket with that after it."""
        text, offsets = self.site.text, self.site.offsets
        if (is_break(self.at(start - 1)) or self.at(start - 1) in OPENERS) and end < len(offsets):
            return text[: offsets[start][0]] + text[offsets[end][0] :]
        return text[: offsets[start - 1][1]] + text[offsets[end - 1][1] :]

    def wrapped(self, span: Span, template: str) -> str:
        """The value gets brackets where the template binds more tightly than it does."""
        value = self.text(*span)
        before, _, after = template.partition(HOLE)
        stands_alone = before.endswith(("(", "[", ", ")) and after.startswith((")", "]", ","))
        if not stands_alone and self.operand_from(span[0]) != span:
            value = f"({value})"
        return self.replaced(*span, template.replace(HOLE, value))

    def guarded(self, condition: str, leave: str) -> str:
        """With an `if` above, whose body is the statement `leave`."""
        site, idioms = self.site, self.language.idioms
        header, footer = idioms.guard
        lines = [header.replace(HOLE, condition), site.indent_step + leave + idioms.terminator, footer]
        return "".join(site.indent + line for line in lines if line) + site.text

    def only_if(self, condition: str) -> str:
        site = self.site
        header, footer = self.language.idioms.guard
        body = site.text.replace(site.indent, site.indent + site.indent_step)
        return site.indent + header.replace(HOLE, condition) + body + (footer and site.indent + footer)

    # Its parts

    def closing(self, opening: int) -> int | None:
        return next((each.close for each in self.site.brackets if each.open == opening), None)

    def operand_before(self, end: int) -> Span | None:
        """The chain of names, calls and subscripts that ends there."""
        starts = range(1, end)
        return next(((start, end) for start in starts if end in self._ends_of_chain(start)), None)

    def operand_from(self, start: int) -> Span | None:
        ends = list(self._ends_of_chain(start))
        return (start, ends[-1]) if ends else None

    def value(self) -> Span | None:
        """What the statement returns or assigns."""
        end = len(self.tokens) - (self.at(len(self.tokens) - 1) == ";")
        starts = [position + 1 for position in self.find("return", "yield", *ASSIGNMENTS)]
        if not starts and self.dialect == "rust" and end == len(self.tokens):  # a block's last expression
            starts = [1]
        return (starts[0], end) if starts and (starts[0], end) in self.site.expressions else None

    def arguments(self, callee: str = "") -> list[Span]:
        """Those within the lines; with `callee`, only of calls to it."""
        calls = [each for each in self.site.brackets if each.callee and callee in ("", each.callee)]
        spans = [item for call in calls for item in call.items]
        return [(start, end) for start, end in spans if start > 0 and end <= len(self.tokens)]

    def is_assigned(self, end: int) -> bool:
        """Whether the operand that ends there is written to."""
        return self.at(end) in (*ASSIGNMENTS, "++", "--")

    def starts_statement(self) -> bool:
        """So that another can go before it."""
        above = [token for token in self.site.method_above[-4:] if not is_break(token)]
        if self.at(1) in _CLAUSES or not self.site.method or self.site.bug.line == self.site.method.line:
            return False
        if self.language.idioms.terminator and self.dialect != "javascript":
            return not above or above[-1] in _STATEMENT_ENDS
        return not above or above[-1] not in _CONTINUES

    def is_plain_statement(self) -> bool:
        """A whole one that declares nothing and leaves nothing, so that it can go under an `if`."""
        first_operand = self.operand_from(1)
        if not self.starts_statement() or not first_operand or self.at(1) in _HEADERS:
            return False
        declares = first_operand == (1, 2) and self.at(2) in ("=", ":=") and not self.language.overloads
        return (
            not declares
            and not is_word(self.at(first_operand[1]) or ";")
            and self.at(len(self.tokens) - 1) != "{"
        )

    def _ends_of_chain(self, start: int) -> Iterator[int]:
        token = self.at(start)
        if not token or self.at(start - 1) in DOTS or token.startswith(BREAK):
            return
        position = start + (token == "new")
        is_self = token in self.language.self_names or token in ("new", "super")
        if token in OPENERS:
            before = self.at(start - 1)
            if self.site.is_name(before) or before in CLOSERS:
                return
        elif self.site.is_name(token) or is_literal(token) or is_self:
            position += 1
            yield position
        else:
            return
        while True:
            if self.at(position) in DOTS and is_word(self.at(position + 1) or " "):
                position += 2
            elif self.at(position) in ("(", "[") and (close := self.closing(position)) is not None:
                if close >= len(self.tokens):
                    return
                position = close + 1
            else:
                return
            yield position
