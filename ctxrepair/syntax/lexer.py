"""Tokens for editing. Comments are dropped, and a line starts with a break: LF and its indentation."""

import re
from collections.abc import Iterable
from functools import cache

from ctxrepair.syntax.language import Language
from ctxrepair.syntax.tokens import with_comment_closed

Tokens = tuple[str, ...]
TokenEdit = tuple[int, int, Tokens]  # a span of tokens, and what it becomes

BREAK = "\n"
LONGEST_LINE = 4000  # characters that are read; unclosed quotes take quadratic time
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")

_QUOTED = r""" "(?:[^"\\\n]|\\.)*+" """
_PYTHON_ONLY = rf"""
    [rbufRBUF]{{0,2}} (?: \"\"\"[\s\S]*?\"\"\" | '''[\s\S]*?''' | {_QUOTED} | '(?:[^'\\\n]|\\.)*+' )
    | \*\*=? | //=? | >>=?
"""
# `>>` stays two tokens, as it may close two lists of type arguments. A lone `'` starts a Rust lifetime.
_OTHERS_ONLY = rf"""
    \"\"\"[\s\S]*?\"\"\" | {_QUOTED} | `[^`]*` | '(?:[^'\\\n]|\\.)*+'(?!\w)
    | [=!]== | && | \|\| | \+\+ | -- | => | :: | \?\. | \?\?
"""
_COMMON = r"(?:[^\W\d]|\$)[\w$]* | \d\w*(?:\.\d*\w*)? | <<=? | -> | [-+*/%&|^=!<>:]= | \S"


@cache
def _pattern(comment: str) -> re.Pattern[str]:
    skipped, own = (r"\#.*", _PYTHON_ONLY) if comment == "#" else (r"//.* | /\*[\s\S]*?\*/", _OTHERS_ONLY)
    start = r"\#" if comment == "#" else r"// | /\*(?!.*\*/[ \t]*\S)"
    # The first alternative merely answers the commonest case soonest.
    quick = r"[(),.;\[\]{}] | [a-zA-Z_][\w$]*+(?![\"'])"
    return re.compile(rf"{skipped} | ({quick} | \n[ \t]*+(?!\s|\Z|{start}) | {own} | {_COMMON})", re.VERBOSE)


def lex(language: Language, lines: Iterable[str]) -> Tokens:
    text = BREAK + BREAK.join([line[:LONGEST_LINE] for line in lines])
    tokens = lex_fragment(language, text if language.line_comment == "#" else with_comment_closed(text))
    # Code may start where a comment of several lines ends.
    return (BREAK, *tokens) if tokens and not is_break(tokens[0]) else tokens


def lex_fragment(language: Language, text: str) -> Tokens:
    return tuple(filter(None, _pattern(language.line_comment).findall(text)))


def token_spans(language: Language, text: str) -> list[tuple[int, int]]:
    """Where the tokens of `lex_fragment` lie in the text."""
    return [found.span() for found in _pattern(language.line_comment).finditer(text) if found[1]]


def is_break(token: str) -> bool:
    return token[0] == BREAK


def is_string(token: str) -> bool:
    return len(token) > 1 and token[-1] in "\"'`"


def is_word(token: str) -> bool:
    """A name or a keyword."""
    return (token[0].isalpha() or token[0] in "_$") and token[-1] not in "\"'"


def unindented(tokens: Iterable[str]) -> Tokens:
    return tuple([BREAK if token[0] == BREAK else token for token in tokens])


def without_breaks(tokens: Iterable[str]) -> Tokens:
    return tuple([token for token in tokens if token[0] != BREAK])


def nesting(tokens: Iterable[str]) -> tuple[int, int]:
    """How many brackets the tokens close that they did not open, and how many they leave open."""
    closed = opened = 0
    for token in tokens:
        if token in OPENERS:
            opened += 1
        elif token in CLOSERS:
            closed, opened = (closed, opened - 1) if opened else (closed + 1, 0)
    return closed, opened
