"""What one line gives away in any language or format, without a parser. These are guesses, for a model."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ctxrepair.check.leftovers.leftover import Features
from ctxrepair.syntax.lexer import Tokens
from ctxrepair.syntax.sequences import DEPTH_CHANGE, positions_of

LONGEST_LINE = 1000  # characters that are read; a longer line is data
LONGEST_CONDITIONAL = 120  # lines; a longer one is mostly a header's guard
MOST_FALSE_STARTS = 300  # places where a piece is only part of a word, before a search for it gives up

# A version such as 1.2.3 is one token, and so is a name such as dry-run.
TOKEN = re.compile(r"v(?=\d+\.\d)|\d+(?:\.\d+)+|\w+(?:-[^\W\d]\w*)*|\S")

_COMMENT_LINE = re.compile(
    r"""\s*(//|/\*|\*(\s|/|$)|<!--|--\s|dnl |"{3}"""
    r"""|#(?!\s*(include|define|if|el|endif|undef|pragma)|[\[!]))"""
)
_DIRECTIVE = re.compile(r"\s*#\s*(if|endif)")
_TRAILING_COMMENT = re.compile(r"\s(//|/\*|# )")
_IMPORT = re.compile(
    r"""\s*(import\b|from \S+ import\b|(pub )?use \S+;|use \w+::|using [\w. =]+;|#\s*include\b"""
    r"""|(const|var|let) .*= require\(|(\w+ )?"[\w./-]+"$)"""
)
_DEFINING_WORD = re.compile(
    r"(\b(def|class|function|func|fn|fun|struct|enum|interface|trait|type|object|record|mod|const|let|var|val"
    r"|static|define)\*?|macro_rules!|^func \(.*\))\s+$"
)
_TYPE_BEFORE = re.compile(
    r"\s*(?!(return|new|else|throw|await|case|if|goto|delete|yield|raise|assert|not|go|defer|for|in)\b)"
    r"(?=[\w\[])(?!.*&& )[\w<>\[\],.:?*& ]*[\w>\]?*&][ *&]$"
)
_AFTER_DECLARED_NAME = re.compile(r"\s*([(;\[{]|=(?!=))")
_ASSIGNED_AT_START = re.compile(r"\s*(self\.|this\.|export |[\"'<])?")
_AFTER_KEY = re.compile(r"[\"']?(\s*[:?+]?=(?!=)|\??:(?!:)|>|,?$|\s+[\w*\[\].]+$)")

NO_DEFINITION, WEAK_DEFINITION, CLEAR_DEFINITION = range(3)


@lru_cache(maxsize=20_000)
def tokens_of(line: str) -> Tokens:
    return tuple(TOKEN.findall(line, 0, LONGEST_LINE))


@lru_cache(maxsize=20_000)
def names_in(line: str) -> Tokens:
    """Its distinct words, numbers and versions, in order."""
    return tuple(dict.fromkeys(filter(is_name, tokens_of(line))))


def spans_of_tokens(line: str) -> list[tuple[int, int]]:
    return [match.span() for match in TOKEN.finditer(line, 0, LONGEST_LINE)]


def is_name(token: str) -> bool:
    return token[:1].isalnum() or token[:1] == "_"


def is_version(token: str) -> bool:
    return token[:1].isdigit() and token[-1].isdigit() and "." in token


def is_compound(name: str) -> bool:
    """Whether it is written as no word of prose is: load_all, loadAll, LoadAll or load-all."""
    has_inner_capital = name[1:] != name[1:].lower() and name != name.upper()
    return has_inner_capital or "_" in name or "-" in name


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def likeness(first: str, second: str) -> float:
    """The share of two lines' distinct tokens that both have."""
    own, other = set(tokens_of(first)), set(tokens_of(second))
    return len(own & other) / max(len(own | other), 1)


def find_whole(text: str, piece: str, start: int = 0) -> int:
    """Like `str.find`, but never inside a longer word or version."""
    for _ in range(MOST_FALSE_STARTS):
        start = text.find(piece, start)
        if start < 0 or _stands_alone(text, start, start + len(piece)):
            return start
        start += 1
    return -1


def replace_whole(line: str, old: str, new: str) -> str:
    start = find_whole(line, old)
    while start >= 0:
        line = line[:start] + new + line[start + len(old) :]
        start = find_whole(line, old, start + len(new))
    return line


def _stands_alone(text: str, start: int, end: int) -> bool:
    before = text[max(start - 1, 0) : start]
    after = text[end : end + 1]
    if is_version(text[start:end]):
        goes_on = after == "." and text[end + 1 : end + 2].isdigit()
        return not (before.isdigit() or before == "." or after.isdigit() or goes_on)
    return not is_name(before) and not is_name(after)


def is_comment(line: str, column: int = 0) -> bool:
    return bool(_COMMENT_LINE.match(line) or _TRAILING_COMMENT.search(line, 0, max(column, 0)))


def is_quoted(line: str, column: int) -> bool:
    return any(line.count(quote, 0, column) % 2 for quote in "\"'`")


def is_import(line: str) -> bool:
    return bool(_IMPORT.match(line, 0, LONGEST_LINE))


def is_conditional(lines: Sequence[str], row: int) -> bool:
    """Whether a line stands under an `#if`, so that its author's compiler may never have seen it."""
    closed = 0
    for line in reversed(lines[max(row + 1 - LONGEST_CONDITIONAL, 0) : row]):
        if "#" in line and (directive := _DIRECTIVE.match(line)):
            closed += 1 if directive[1] == "endif" else -1
            if closed < 0:
                return True
    return False


def definition_level(line: str, name: str) -> int:
    """How sure it is that the line defines the name. A key or an assignment is a weak sign."""
    column = find_whole(line, name)
    if not 0 <= column < LONGEST_LINE or is_comment(line, column):
        return NO_DEFINITION
    before, after = line[:column], line[column + len(name) :]
    if _DEFINING_WORD.search(before):
        return CLEAR_DEFINITION
    if _AFTER_DECLARED_NAME.match(after) and _TYPE_BEFORE.match(before):
        return CLEAR_DEFINITION
    if _ASSIGNED_AT_START.fullmatch(before) and _AFTER_KEY.match(after):
        return WEAK_DEFINITION
    return NO_DEFINITION


def argument_count(line: str, callee: str) -> int | None:
    """None if the line does not call it, or the call goes on in the next line."""
    tokens = tokens_of(line)
    starts = positions_of((callee, "("), tokens)
    if not starts:
        return None
    arguments = tokens[starts[0] + 2 :]
    depth = commas = 0
    for position, token in enumerate(arguments):
        depth += DEPTH_CHANGE.get(token, 0)
        if depth < 0:
            return commas + (position > 0)
        commas += token == "," and depth == 0
    return None


def line_features(prefix: str, line: str, name: str) -> Features:
    """Of a line, and of the place where it has a name."""
    column = find_whole(line, name)
    tokens = tokens_of(line)
    return {
        f"{prefix}_comment": is_comment(line, column),
        f"{prefix}_quoted": is_quoted(line, max(column, 0)),
        f"{prefix}_import": is_import(line),
        f"{prefix}_defines": definition_level(line, name),
        f"{prefix}_tokens": len(tokens),
        f"{prefix}_prose": len(line.split()) / max(len(tokens), 1),
        f"{prefix}_indentation": len(indentation(line).expandtabs(4)),
    }
