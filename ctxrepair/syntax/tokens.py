"""A lexer that is good enough for comparing code in any of the languages."""

import re
from functools import lru_cache

TOKEN = re.compile(
    r"""
      (?:[^\W\d]|\$)[\w$]*
    | \d\w*(?:\.\d\w*)?
    | \"\"\"[\s\S]*?\"\"\" | '''[\s\S]*?'''
    | (?<!\\)"(?:[^"\\\n]|\\.)*+" | (?<!\\)'(?:[^'\\\n]|\\.)*+'
    | [=!]== | [-+*/%&|^=!<>:]= | && | \|\| | \+\+ | -- | -> | => | :: | \?\.
    | \S
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\dA-Za-z_]+")
MOST_UNCLOSED_COMMENTS = 100


def with_comment_closed(code: str) -> str:
    """A pattern seeks the end of each unclosed `/*` through all the rest, so very many are given one."""
    unclosed = code.count("/*", code.rfind("*/") + 1)
    return f"{code} */" if unclosed > MOST_UNCLOSED_COMMENTS else code


def tokenize(code: str) -> list[str]:
    """Comments are not recognised; `Outline.code_of` leaves them out."""
    return TOKEN.findall(code)


def tokens_between_comments(code: str, hash_comments: bool) -> list[re.Match[str]]:
    """For code that has not been parsed. Comments are C's, or else Python's with its docstrings."""
    comment = (
        r"\#.*|^[ \t]*[ru]?(?:\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3})"
        if hash_comments
        else r"//.*|/\*[\s\S]*?\*/"
    )
    pattern = re.compile(f"(?P<comment>{comment})|{TOKEN.pattern}", re.VERBOSE | re.MULTILINE)
    code = code if hash_comments else with_comment_closed(code)
    return [match for match in pattern.finditer(code) if not match["comment"]]


def is_name(token: str) -> bool:
    return token[0].isalpha() or token[0] in "_$"


def is_literal(token: str) -> bool:
    return token[0].isdigit() or (token[0] in "\"'" and len(token) > 1)


@lru_cache(maxsize=50_000)
def words(text: str) -> tuple[str, ...]:
    """`parseHTTPHeader_v2` gives parse, http and header."""
    return tuple(word.lower() for word in _WORD.findall(text) if len(word) > 1)
