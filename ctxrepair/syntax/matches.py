"""Runs a language's query, and puts its matches in the order of the text."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from operator import itemgetter
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from ctxrepair import interrupts
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.limits import check_time, out_of_time
from ctxrepair.syntax.outline import Span
from ctxrepair.syntax.parse import Parsed, grammar
from ctxrepair.syntax.sections import roots_over
from ctxrepair.text import Unreadable

LONGEST_PREFIX = 2000  # bytes of decorators, past which a query has to reach for their method
# Each link of a chain such as `a.f().g()` holds a few matches open, and every step visits them all.
MOST_OPEN_MATCHES = 10_000
MOST_MATCHES = 200_000  # each takes a kilobyte; 50,000 lines of code have half as many
_TOO_MANY = f"has over {MOST_MATCHES:,} declarations, calls and comments"

# The capture that says what a match is. Of those that start together, the earlier ones enclose the later.
DEFINITIONS = ("test", "namespace", "class", "loose", "constructor", "method")
REFERENCES = ("package", "super", "extended", "result", "new", "call", "mention")
DECLARATIONS = ("prototype", "import", "field", "variable")
KINDS = (*DEFINITIONS, "comment", *DECLARATIONS, *REFERENCES)

Captures = dict[str, list[Node]]
Match = tuple[int, str, Node, Captures]  # its start, its kind, and the node of that kind
Order = tuple[int, int, int, int]


class Part(IntEnum):
    """Of a query file. Each is compiled only when it is needed, and once: C++ takes a fifth of a second."""

    DEFINITIONS = 0
    REFERENCES = 1


def find_matches(
    parsed: Parsed, with_references: bool, spans: Sequence[Span | None] = (None,)
) -> list[Match]:
    """None stands for the whole file."""
    keyed = []
    for span in spans:
        for root in roots_over(parsed, span):
            keyed += _keyed_matches(parsed.language, Part.DEFINITIONS, root, span)
            if with_references:
                keyed += _keyed_matches(parsed.language, Part.REFERENCES, root, span)
            if len(keyed) > MOST_MATCHES:
                raise Unreadable(_TOO_MANY)
    keyed.sort(key=itemgetter(0))
    return [match for _, match in keyed]


def _keyed_matches(
    language: Language, part: Part, root: Node, span: Span | None
) -> list[tuple[Order, Match]]:
    cursor = QueryCursor(compiled_query(language, part), match_limit=MOST_OPEN_MATCHES)
    if span:
        reach = LONGEST_PREFIX if language.prefixes else 0
        cursor.set_byte_range(span[0], span[1] + reach)
    kind_of_pattern: dict[int, int] = {}  # its position in KINDS
    keyed = []
    for pattern, captures in _run_within_limits(cursor, root):
        check_time()
        if pattern not in kind_of_pattern:
            kind_of_pattern[pattern] = KINDS.index(next(filter(captures.__contains__, KINDS)))
        kind = KINDS[kind_of_pattern[pattern]]
        node = captures[kind][0]
        start, precedence = node.start_byte, 0
        if kind in DEFINITIONS:
            node = _with_wrappers(language, node)
            start = start_of(language, node)
            precedence = pattern  # of several patterns for one definition, the first counts
        order = start, kind_of_pattern[pattern], -node.end_byte, precedence
        keyed.append((order, (start, kind, node, captures)))
    return keyed


def _run_within_limits(cursor: QueryCursor, root: Node) -> list[tuple[int, Captures]]:
    def should_stop(_offset: int) -> bool:
        return bool(signals) or cursor.did_exceed_match_limit or out_of_time()

    with interrupts.postponed() as signals:  # tree-sitter cannot take an exception from a callback
        matches = cursor.matches(root, progress_callback=should_stop)
    if signals:  # and the caller's handler let the program go on
        return _run_within_limits(cursor, root)
    if len(matches) > MOST_MATCHES:
        raise Unreadable(_TOO_MANY)
    if cursor.did_exceed_match_limit:
        raise Unreadable("has too long a chain of calls, operators or declarations")
    check_time()
    return matches


def start_of(language: Language, node: Node) -> int:
    """Of a definition, with the decorators or attributes before it."""
    start = node.start_byte
    if not language.prefixes:
        return start
    before = node.prev_sibling
    while before and (before.is_extra or before.type in language.prefixes):
        if not before.is_extra:  # a comment may stand between them, but is no start
            start = before.start_byte
        before = before.prev_sibling
    return start


def _with_wrappers(language: Language, node: Node) -> Node:
    while language.wrappers and (parent := node.parent) and parent.type in language.wrappers:
        node = parent
    return node


@cache
def compiled_query(language: Language, part: Part) -> Query:
    texts = []
    for name in (language.query, *language.more_queries):
        text = (Path(__file__).with_name("languages") / name).read_text(encoding="utf-8")
        texts.append(text.partition("\n; References\n")[::2][part])
    return Query(grammar(language), "\n".join(texts))
