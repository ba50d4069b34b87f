"""Keeps syntax that a grammar lacks from costing more than the statement that it is in.

Left to itself, the parser may give up on the rest of a class. So each statement near an error is parsed
alone, inside the headers of its blocks, and a few tokens that derail the parser are blanked.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import CLOSERS, LONGEST_LINE, is_break
from ctxrepair.syntax.limits import check_time, time_limit
from ctxrepair.syntax.outline import Span
from ctxrepair.syntax.parse import Parsed, parse_fragment
from ctxrepair.syntax.statements import TokenizedCode

# The work is counted, not timed, so that a file always gives the same result.
LARGEST_MENDED = 500_000  # bytes
MOST_BYTES_TRIED = 1_000_000  # in all trial parses of a file; most are of sound code, and quick
# The search for a culprit parses broken code, which is ten times as slow. Later statements are blanked whole.
MOST_BYTES_SEARCHED = 60_000
LARGEST_BLANKED = 5000  # bytes; a larger statement is likely to be a class
MOST_BLANKINGS_PER_STATEMENT = 200
LONGEST_BLANKING = 8  # tokens, where brackets with their content count as one
DEEPEST_BLOCK = 30


class Readable(NamedTuple):
    parsed: Parsed  # as many bytes as the original, and each line where it was
    unread: list[Span]  # where the grammar failed, in order


class _Context(NamedTuple):
    """The headers of the blocks around a statement, and what closes them."""

    before: bytes = b""
    after: bytes = b""
    depth: int = 0


def readable(parsed: Parsed) -> Readable:
    """The version of a file from which outlines are read."""
    if parsed.unread is None:
        version, unread = _recover(parsed)
        if version is not parsed:
            parsed.mended = version
        parsed.unread = unread
    return Readable(parsed.mended or parsed, parsed.unread)


@time_limit()
def _recover(parsed: Parsed) -> Readable:
    if parsed.language.simplify:
        parsed = _with_code(parsed, parsed.language.simplify(parsed.code))
    return mended(parsed)


def mended(parsed: Parsed, share: float = 1) -> Readable:
    """A part of a file gets only its `share` of the work."""
    blanked = []
    if _harmful_errors(parsed) and _can_be_mended(parsed):
        mender = _Mender(parsed, min(share, 1))
        blanked = mender.mend()
        parsed = _with_code(parsed, bytes(mender.code))
    return Readable(parsed, sorted([*blanked, *map(_place_of, _harmful_errors(parsed))]))


def _with_code(parsed: Parsed, code: bytes) -> Parsed:
    if code == parsed.code:
        return parsed
    return parse_fragment(parsed.language, code.removesuffix(parsed.language.ending))


def _harmful_errors(parsed: Parsed) -> list[Node]:
    return harmful_errors(parsed.language, parsed.code, parsed.tree.root_node)


def harmful_errors(language: Language, code: bytes | bytearray, root: Node) -> list[Node]:
    errors = syntax_errors(root)
    if language.family == "c":  # macros cause small errors everywhere, which cost no method
        return [error for error in errors if _may_spread(code, error)]
    return errors


def syntax_errors(root: Node) -> list[Node]:
    """The outermost ones. A line end that the parser had to imagine has no node, and does no harm."""
    errors = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            errors.append(node)
        elif node.has_error:
            check_time()
            waiting += [child for child in node.children if child.has_error]
    return errors


def _place_of(error: Node) -> Span:
    """A long error starts with sound code that the parser had to give up, and ends about where it failed."""
    for child in error.children:
        if child.has_error:
            return child.byte_range
    return error.children[-1].byte_range if error.children else error.byte_range


def _may_spread(code: bytes | bytearray, error: Node) -> bool:
    """Once the parser has skipped a brace or made one up, it puts what follows in the wrong block."""
    if error.is_missing:
        return error.type in ("{", "}")
    text = code[error.start_byte : error.end_byte]
    return error.parent is None or b"{" in text or b"}" in text


def _has_node_at(parsed: Parsed, span: Span) -> bool:
    """Whether the parser has found where a statement starts and ends, whatever it made of the inside."""
    node = parsed.tree.root_node.descendant_for_byte_range(*span)
    return node is not None and node.byte_range == span and not node.is_error


def _can_be_mended(parsed: Parsed) -> bool:
    """Where indentation makes the blocks, the parser finds its way back by itself."""
    if parsed.language.indented or len(parsed.code) > LARGEST_MENDED:
        return False
    return max(map(len, parsed.code.split(b"\n"))) <= LONGEST_LINE


class _Mender:
    def __init__(self, parsed: Parsed, share: float) -> None:
        self.parsed = parsed
        self.tokenized = TokenizedCode(parsed.language, parsed.code)
        self.code = bytearray(parsed.code)
        self.blanked: list[Span] = []
        self.bytes_left = share * MOST_BYTES_TRIED
        self.search_bytes_left = share * MOST_BYTES_SEARCHED

    def mend(self) -> list[Span]:
        """Blanks parts of `code`, and says which."""
        if self.tokenized.has_paired_braces:
            self._mend_block(range(len(self.tokenized.tokens)), _Context())
        return self.blanked

    def _mend_block(self, block: range, context: _Context) -> None:
        for statement in self.tokenized.statements_in(block):
            if self.bytes_left < 0 or context.depth > DEEPEST_BLOCK:
                return
            span = self.tokenized.span_of(statement)
            around = self.parsed.tree.root_node.descendant_for_byte_range(*span)
            if around and around.has_error and not self._parses(context, self._text(span, [])):
                self._mend_statement(statement, context)

    def _mend_statement(self, statement: range, context: _Context) -> None:
        """First with its blocks empty, and then each block."""
        start, end = span = self.tokenized.span_of(statement)
        blocks = self.tokenized.blocks_in(statement)
        holes = list(map(self.tokenized.span_inside, blocks))
        shell = self._text(span, holes)
        if not self._parses(context, shell):
            if _has_node_at(self.parsed, span) or not self._derails(context, self._text(span, [])):
                return
            culprit = self._find_culprit(statement, blocks, context)
            if culprit is None:
                # What derails C is mostly a macro, and its block may be a whole class or namespace.
                if end - start <= LARGEST_BLANKED and not (blocks and self.parsed.language.family == "c"):
                    self._blank(span)
                return
            self._blank(culprit)
        for number, block in enumerate(blocks):
            if self.bytes_left < 0:
                return
            before = self._text((start, holes[number][0]), holes[:number])
            after = self._text((holes[number][1], end), holes[number + 1 :])
            self.bytes_left -= len(shell)
            inside = _Context(
                context.before + before + b"\n", b"\n" + after + context.after, context.depth + 1
            )
            self._mend_block(block, inside)

    def _find_culprit(self, statement: range, blocks: list[range], context: _Context) -> Span | None:
        """A short run of tokens without which the statement parses. Its blocks stay."""
        if self.search_bytes_left < 0:
            return None
        span = self.tokenized.span_of(statement)
        holes = list(map(self.tokenized.span_inside, blocks))
        runs = list(self._runs_outside(statement, blocks))
        runs.sort(key=lambda run: (not self._is_like_a_clause(run, statement), len(run), -run.start))
        for run in runs[:MOST_BLANKINGS_PER_STATEMENT]:
            culprit = self.tokenized.span_of(run)
            rest = self._text(span, sorted([*holes, culprit]))
            if self._parses(context, rest):
                return culprit
            self.search_bytes_left -= len(context.before) + len(rest)
            if self.search_bytes_left < 0:
                break
        return None

    def _is_like_a_clause(self, run: range, statement: range) -> bool:
        """New syntax often comes before a declaration, as `word(...)`, or on a later line of it."""
        tokens = self.tokenized.tokens
        if run.start > statement.start:
            return is_break(tokens[run.start - 1])
        is_new_word = tokens[run.start] not in self.parsed.language.keywords
        return is_new_word and self.tokenized.closer_of.get(run.start + 1) == run[-1]

    def _runs_outside(self, statement: range, blocks: list[range]) -> Iterator[range]:
        tokens = self.tokenized.tokens
        starts = [statement.start] + [block.stop + 1 for block in blocks]
        stops = [block.start - 1 for block in blocks] + [statement.stop]
        for start, stop in zip(starts, stops, strict=True):
            check_time()
            for first in range(start, stop):
                if is_break(tokens[first]):
                    continue
                for item in islice(self.tokenized.items(range(first, stop)), LONGEST_BLANKING):
                    if item.stop > stop or tokens[item.start] in CLOSERS:
                        break
                    yield range(first, item.stop)

    def _text(self, span: Span, holes: list[Span]) -> bytes:
        pieces = []
        position, end = span
        for hole_start, hole_end in holes:
            pieces.append(self.code[position:hole_start])
            position = hole_end
        pieces.append(self.code[position:end])
        return b" ".join(pieces)

    def _blank(self, span: Span) -> None:
        start, end = span
        self.code[start:end] = re.sub(rb"[^\n]", b" ", self.code[start:end])
        self.blanked.append(span)

    def _parses(self, context: _Context, text: bytes) -> bool:
        return not syntax_errors(self._trial(context, text).tree.root_node)

    def _derails(self, context: _Context, text: bytes) -> bool:
        """Where the parser keeps an error inside the statement, its guess is better than a blank."""
        trial = self._trial(context, text)
        if not _has_node_at(trial, (len(context.before), len(context.before) + len(text))):
            return True
        if not text.endswith((b";", b"}")):  # nothing stops the error from taking in the next statement
            return True
        return any(_may_spread(trial.code, error) for error in syntax_errors(trial.tree.root_node))

    def _trial(self, context: _Context, text: bytes) -> Parsed:
        code = context.before + text + context.after + b"\n"
        self.bytes_left -= len(code)
        return parse_fragment(self.parsed.language, code)
