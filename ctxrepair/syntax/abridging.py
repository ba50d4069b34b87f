"""Two versions of a file without the code that they share, so that comparing them costs only the edit.

A paragraph is what stands between blank lines. A run of them can go if the paragraph after it starts at the
same nesting as its first: what is left then parses as it did, inside the same classes.
"""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from ctxrepair.syntax.hunks import line_hunks, new_slice, old_slice

_BLANK_LINE = "\n\n"
_INDENT = re.compile(r"\n([ \t]*+)[^\s#]")  # a directive stands at the margin at any depth
_BRACKET = re.compile(r"\{|\}|\n[ \t]*+#[ \t]*+(?:if|endif)")
_CONTINUATION = re.compile(r"\s*+(?:else|elif|except|catch|finally)\b")
_NO_CODE = 10_000  # the indentation of a paragraph without a line of code, which ends no block


class _Shape(NamedTuple):
    """What a paragraph does to the nesting. Depths count from that at its start."""

    can_start: bool  # a run may start here, or end before it
    indent: int  # of its first line
    least_indent: int
    least_depth: int
    depth: int  # at its end, in braces and `#if`
    comments: int  # that it opens and does not close
    quotes: int  # a bit for each kind of long string that it opens or closes


class _Nesting(NamedTuple):
    indent: int
    depth: int
    comments: int
    quotes: int


def abridged(old: str, new: str) -> tuple[str, str]:
    """The same methods differ between these as between the whole versions, though on other lines."""
    old_paragraphs = old.replace("\r\n", "\n").split(_BLANK_LINE)
    new_paragraphs = new.replace("\r\n", "\n").split(_BLANK_LINE)
    old_kept: list[str] = []
    new_kept: list[str] = []
    position = 0
    for hunk in line_hunks(old_paragraphs, new_paragraphs):
        shared = _skeleton(old_paragraphs[position : old_slice(hunk).start])
        old_kept += shared + old_paragraphs[old_slice(hunk)]
        new_kept += shared + new_paragraphs[new_slice(hunk)]
        position = old_slice(hunk).stop
    shared = _skeleton(old_paragraphs[position:])
    return _BLANK_LINE.join(old_kept + shared), _BLANK_LINE.join(new_kept + shared)


def _skeleton(paragraphs: list[str]) -> list[str]:
    """Without each run that ends at the nesting where it began, and never rises above it."""
    kept: list[str] = []
    starts: list[tuple[_Nesting, int]] = []  # of the runs that are open, each with its place in `kept`
    depth = comments = quotes = 0
    for paragraph in paragraphs:
        shape = _shape_of(paragraph)
        while starts and starts[-1][0].indent > shape.indent:
            starts.pop()
        if shape.can_start:
            nesting = _Nesting(shape.indent, depth, comments, quotes)
            if starts and starts[-1][0] == nesting:
                del kept[starts[-1][1] :]
            else:
                starts.append((nesting, len(kept)))
        kept.append(paragraph)

        while starts and (
            starts[-1][0].indent > shape.least_indent or starts[-1][0].depth > depth + shape.least_depth
        ):
            starts.pop()
        depth += shape.depth
        comments += shape.comments
        quotes ^= shape.quotes
    return kept


@lru_cache(maxsize=10_000)  # the versions of a file share nearly all of them
def _shape_of(paragraph: str) -> _Shape:
    lines = f"\n{paragraph}"  # a search for a line end is much quicker than one for a line's start
    indents = list(map(len, _INDENT.findall(lines))) or [_NO_CODE]
    depths = list(accumulate(map(_step, _BRACKET.findall(lines)), initial=0))
    return _Shape(
        can_start=indents[0] != _NO_CODE and not _CONTINUATION.match(paragraph),
        indent=indents[0],
        least_indent=min(indents),
        least_depth=min(depths),
        depth=depths[-1],
        comments=paragraph.count("/*") - paragraph.count("*/"),
        quotes=paragraph.count('"""') % 2 + paragraph.count("'''") % 2 * 2,
    )


def _step(bracket: str) -> int:
    return -1 if bracket.endswith(("}", "endif")) else 1
