"""Splits code into statements and declarations without a grammar, by braces, line ends and indentation."""

import re
from collections.abc import Iterator

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import CLOSERS, OPENERS, is_break, is_word, token_spans
from ctxrepair.syntax.outline import Span

_CONTINUATIONS = frozenset(("else", "catch", "finally", "where", "extends", "implements", "as"))
_STARTING_SIGNS = frozenset("@#[~*")  # annotations, attributes, destructors and generators
_DIRECTIVE = re.compile(r"^[ \t]*+#(?:.*\\\n)*+.*", re.MULTILINE)
# The lexer does not know these literals, and this is only a guess at them.
_REGULAR_EXPRESSION = re.compile(r"(?<=[\s(=!])/(?![\s/*=>])(?:\\.|\[(?:\\.|[^\]\n])*+\]|[^/\[\n])++/")
_TO_ASCII = bytes(range(128)) + b"x" * 128  # so that offsets in the text are those of the bytes


class TokenizedCode:
    """A stretch of code is a range of the numbers of its tokens. Line breaks are tokens, and comments not."""

    def __init__(self, language: Language, code: bytes) -> None:
        self.language = language
        text = code.translate(_TO_ASCII).decode()
        if language.preprocessed:
            text = _DIRECTIVE.sub(lambda directive: " " * len(directive[0]), text)
        self._read(text)
        if not self.has_paired_braces:
            self._read(_REGULAR_EXPRESSION.sub(lambda literal: "x" * len(literal[0]), text))

    def _read(self, text: str) -> None:
        self.spans = token_spans(self.language, f"{text}\n/**/")  # which ends any comment that is left open
        self.tokens = [text[start:end] or "\n" for start, end in self.spans]
        self.closer_of: dict[int, int] = {}
        self.has_paired_braces = self._pair_brackets()

    def _pair_brackets(self) -> bool:
        """Other brackets may be unpaired, as in a regular expression, but only within their braces."""
        blocks: list[list[int]] = [[]]  # for each open brace, itself and the brackets that are open in it
        for number, token in enumerate(self.tokens):
            if token == "{":
                blocks.append([number])
            elif token == "}" and len(blocks) == 1:
                return False
            elif token == "}":
                self.closer_of[blocks.pop()[0]] = number
            elif token in OPENERS:
                blocks[-1].append(number)
            elif token in CLOSERS and blocks[-1] and self.tokens[blocks[-1][-1]] != "{":
                self.closer_of[blocks[-1].pop()] = number
        return len(blocks) == 1

    def span_of(self, stretch: range) -> Span:
        return self.spans[stretch.start][0], self.spans[stretch.stop - 1][1]

    def span_inside(self, block: range) -> Span:
        """From brace to brace, with any comments beside them."""
        return self.spans[block.start - 1][1], self.spans[block.stop][0]

    def items(self, stretch: range) -> Iterator[range]:
        """Single tokens, and brackets with all that they hold."""
        number = stretch.start
        while number < stretch.stop:
            stop = self.closer_of.get(number, number) + 1
            yield range(number, stop)
            number = stop

    def blocks_in(self, stretch: range) -> list[range]:
        """What each outermost pair of braces holds, if anything."""
        blocks = []
        number = stretch.start
        while number < stretch.stop:
            if self.tokens[number] == "{" and self.closer_of.get(number, number) > number + 1:
                blocks.append(range(number + 1, self.closer_of[number]))
                number = self.closer_of[number]
            number += 1
        return blocks

    def statements_in(self, block: range) -> Iterator[range]:
        """In doubt, two statements stay together."""
        start = line_start = stop = block.start
        indent = ""
        for item in self.items(block):
            token = self.tokens[item.start]
            if not is_break(token):
                stop = item.stop
                continue
            if start < stop and self._ends_statement(range(line_start, stop), item.start, indent):
                yield range(start, stop)
                start = stop
            if start >= stop:
                start, indent = item.stop, token
            line_start = item.stop
        if start < stop:
            yield range(start, stop)

    def _ends_statement(self, line: range, line_break: int, indent: str) -> bool:
        if not line or line_break + 1 == len(self.tokens):
            return False
        first, last, following = self.tokens[line.start], self.tokens[line[-1]], self.tokens[line_break + 1]
        if following in _CONTINUATIONS or not (is_word(following) or following in _STARTING_SIGNS):
            return False
        if last in (";", "}"):
            return True
        if len(self.tokens[line_break]) > max(len(indent), 1):  # it is indented further
            return False
        return last == "," or (self.language.line_ends_matter and first != "@")
