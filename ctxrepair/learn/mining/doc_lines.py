"""The first line of a method's documentation, without its markup."""

import re
from bisect import bisect_left

from ctxrepair.syntax.language import NOTHING
from ctxrepair.syntax.outline import LONGEST_GAP, Method, Outline, Span

# What lies between a function's parameters and its docstring: a return type, the colon, and comments.
_BEFORE_DOCSTRING = re.compile(rb"\s*+(->[^:]*+)?:(\s|#[^\n]*+)*+")
_OPENING = re.compile(r"""^\s*+(/\*[*!]*+|//[/!]*+|\*++(?!/)|[ruRU]?("+|'+))""")
_CLOSING = re.compile(r"""(\*/|\"\"\"|''')$""")
_INLINE_TAG = re.compile(r"\{@\w++\s*+([^{}]*+)\}")  # {@code null}
_REFERENCE = re.compile(r"""<\w++ (?:cref|name|langword)="([^"]*+)"\s*+/>""")  # <see cref="Cart"/>
_MARKUP = re.compile(r"</?[a-z]++(\s[^<>]*+)?/?>|[@\\]brief\b")
LONGEST_LINE = 1000  # characters that are read of each


def doc_line_of(outline: Outline, method: Method) -> str:
    """Empty if the method has no documentation."""
    if outline.parsed.language.lexicon.docstrings == NOTHING:
        documentation = _comment_above(outline, method)
    else:
        documentation = _docstring(outline, method)
    return first_doc_line(documentation.decode(errors="replace"))


def first_doc_line(documentation: str) -> str:
    """The first that holds a word. Empty if that is a tag such as `@param`."""
    for line in documentation.splitlines():
        text = _OPENING.sub("", line[:LONGEST_LINE]).strip()
        text = _CLOSING.sub("", text)
        text = _INLINE_TAG.sub(r"\1", text)
        text = _REFERENCE.sub(r"\1", text)
        text = " ".join(_MARKUP.sub("", text).split())
        if text.startswith(("@", "\\")):
            return ""
        if any(map(str.isalpha, text)):
            return text
    return ""


def _docstring(outline: Outline, method: Method) -> bytes:
    code = outline.parsed.code
    for start, end in outline.comments_in(method):
        if not code.startswith(b"#", start):
            if _BEFORE_DOCSTRING.fullmatch(code, method.header_end, start):
                return code[start:end]
            break
    return b""


def _comment_above(outline: Outline, method: Method) -> bytes:
    """A block comment, or a run of line comments. A blank line parts any but a `/**` from the method."""
    parsed = outline.parsed
    comments: list[bytes] = []  # the nearest first
    below = parsed.line_starts[method.line - 1]  # where the line under the next comment starts
    for number in reversed(range(bisect_left(outline.comments, (method.start, 0)))):
        start, end = outline.comments[number]
        line_start = parsed.line_starts[parsed.line_at(start) - 1]
        if parsed.code[line_start:start].strip() or not _is_attached(parsed.code, (start, end), below):
            break
        comments.append(parsed.code[start:end])
        if parsed.code.startswith(b"/*", start):
            break
        below = line_start
    return b"\n".join(reversed(comments))


def _is_attached(code: bytes, comment: Span, below: int) -> bool:
    start, end = comment
    if below - end > LONGEST_GAP or code[end:below].strip():
        return False
    line_ends = code.count(b"\n", end - 1, below)  # Rust's line comments hold their own
    return line_ends <= 1 or code.startswith(b"/**", start)
