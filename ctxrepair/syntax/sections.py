"""A long file of C or C++ in sections, each parsed alone and only when it is asked about.

Macros leave errors in most such files, and a tree with an error cannot be reused for the next version. So an
edit would cost the whole file twice. Any other file is one section. All offsets are those of the whole file.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from weakref import WeakKeyDictionary

from tree_sitter import Node

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages.preprocessor import NOT_CODE, without_conditionals
from ctxrepair.syntax.limits import check_time, time_limit
from ctxrepair.syntax.outline import Span
from ctxrepair.syntax.parse import Parsed, parse_fragment, parse_span
from ctxrepair.syntax.recovery import Readable, harmful_errors, mended, readable

SHORTEST_DIVIDED = 20_000  # bytes; a shorter file is parsed in about the time that dividing it takes
SHORTEST_SECTION = 500

# A section may end with a statement that a blank line follows, unless what comes next completes it.
_END_OF_STATEMENT = rb"\n(?=[ \t]*+\n(?!\s*+(?:[{;,]|\w++\s*+[;,=\[])))"
_RAW_STRING = rb'"(?<=R")(?P<delimiter>[^\s()\\"]{0,16})\((?s:.*?)(?:\)(?P=delimiter)"|\Z)'
_MARK = re.compile(b"|".join([_RAW_STRING, NOT_CODE, rb"\{|\}(?:%b)?|;%b" % ((_END_OF_STATEMENT,) * 2)]))


class _Sections:
    def __init__(self, language: Language, code: bytes, starts: list[int]) -> None:
        self.language = language
        self.code = code  # without conditionals
        self.starts = starts
        self.spans = list(pairwise([*starts, len(code)]))
        self._mended_code = bytearray(code)  # every section's tree reads its text from this
        self._read: dict[Span, tuple[Node, list[Span]]] = {}

    def over(self, span: Span) -> list[Span]:
        first, last = (bisect_right(self.starts, offset) for offset in (span[0], max(span[0], span[1] - 1)))
        return self.spans[first - 1 : last]

    def read(self, section: Span) -> tuple[Node, list[Span]]:
        """Its root, and where the grammar failed in it."""
        if section not in self._read:
            self._read[section] = self._parse(*section)
        return self._read[section]

    @time_limit()
    def _parse(self, start: int, end: int) -> tuple[Node, list[Span]]:
        assert self.language.simplify
        code = self._mended_code[start:end] = self.language.simplify(self.code[start:end])
        root = parse_span(self.language, self._mended_code, start, end).root_node
        if not harmful_errors(self.language, self._mended_code, root):
            return root, []

        alone: Readable = mended(parse_fragment(self.language, code), share=len(code) / SHORTEST_DIVIDED)
        if alone.parsed.code != code:
            self._mended_code[start:end] = alone.parsed.code
            root = parse_span(self.language, self._mended_code, start, end).root_node
        return root, [(start + first, start + last) for first, last in alone.unread]


_divided: WeakKeyDictionary[Parsed, _Sections | None] = WeakKeyDictionary()


def root_at(parsed: Parsed, offset: int) -> Node:
    """Of the tree from which outlines are read, or of its section at an offset."""
    return roots_over(parsed, (offset, offset))[0]


def roots_over(parsed: Parsed, span: Span | None = None) -> list[Node]:
    if not (sections := _sections_of(parsed)):
        return [readable(parsed).parsed.tree.root_node]
    return [sections.read(section)[0] for section in (sections.over(span) if span else sections.spans)]


def unread_near(parsed: Parsed, span: Span | None = None) -> list[Span]:
    """Where the grammar failed, in order. With `span`, perhaps only in the sections that it touches."""
    if not (sections := _sections_of(parsed)):
        return readable(parsed).unread
    wanted = sections.over(span) if span else sections.spans
    return [unread for section in wanted for unread in sections.read(section)[1]]


def first_unread_line(parsed: Parsed) -> int:
    """0 if the grammar could read it all."""
    unread = unread_near(parsed)
    return parsed.line_at(unread[0][0]) if unread else 0


def is_divided(parsed: Parsed) -> bool:
    return _sections_of(parsed) is not None


def differing_sections(
    old: Parsed, new: Parsed, naming: Collection[str] = ()
) -> tuple[list[Span], list[Span]] | None:
    """Of each version, those that the other lacks and those `naming` a word. None unless both are divided."""
    if not is_divided(old) or not is_divided(new):
        return None
    before, after = dict(_contents(old)), dict(_contents(new))
    old_counts, new_counts = Counter(before.values()), Counter(after.values())
    words = [word.encode() for word in naming]

    def is_wanted(content: tuple[bytes, bytes]) -> bool:
        return old_counts[content] != new_counts[content] or any(word in content[1] for word in words)

    return (
        [span for span, content in before.items() if is_wanted(content)],
        [span for span, content in after.items() if is_wanted(content)],
    )


def _contents(parsed: Parsed) -> Iterator[tuple[Span, tuple[bytes, bytes]]]:
    """As written and as read, since an `#if 0` elsewhere changes only the second."""
    sections = _sections_of(parsed)
    assert sections
    for start, end in sections.spans:
        yield (start, end), (parsed.code[start:end], sections.code[start:end])


def _sections_of(parsed: Parsed) -> _Sections | None:
    if parsed.language.family != "c" or len(parsed.code) < SHORTEST_DIVIDED:
        return None
    if parsed not in _divided:
        with time_limit():
            code = without_conditionals(parsed.code)
            starts = _starts_of_sections(code)
        _divided[parsed] = _Sections(parsed.language, code, starts) if len(starts) > 1 else None
    return _divided[parsed]


def _starts_of_sections(code: bytes) -> list[int]:
    """Only outside all braces, so a namespace stays whole. So does a file whose braces do not pair."""
    starts, depth = [0], 0
    for mark in _MARK.finditer(code):
        text = mark[0]
        if text == b"{":
            depth += 1
        elif text in (b"}", b"}\n"):
            depth -= 1
        if depth < 0:
            break
        if not depth and text in (b";\n", b"}\n") and mark.end() - starts[-1] >= SHORTEST_SECTION:
            check_time()
            starts.append(mark.end())
    return [0] if depth else starts
