"""The one lexer. It splits code that need not parse, by the few rules that a language's `Lexicon` gives.

`lex` is for editing: it drops comments, and starts each line with a break, which is LF and the indentation.
`tokenize` is for comparing: it has no breaks, and looks inside template strings, since those hold code.
"""

import re
from collections.abc import Iterable
from functools import cache

from ctxrepair.syntax.language import Language, Lexicon

Tokens = tuple[str, ...]
TokenEdit = tuple[int, int, Tokens]  # a span of tokens, and what it becomes

BREAK = "\n"
OPENERS = ("(", "[", "{")
CLOSERS = (")", "]", "}")

# A pattern seeks the end of each unclosed quote or comment through all the rest, which is quadratic.
LONGEST_LINE = 4000  # characters that `lex` reads
MOST_UNCLOSED_COMMENTS = 100

_COMMONEST = r"""[(),.;\[\]{}] | [a-zA-Z_][\w$]*+(?!["'])"""  # tried first, only for speed
_NAME = r"(?:[^\W\d]|\$)[\w$]*"
_NUMBER = r"\d\w* (?: \.\d\w* | \.(?![\w.]) )?"
_SHARED_OPERATORS = r"<<=? | -> | [-+*/%&|^=!<>:]="


def lex(language: Language, lines: Iterable[str]) -> Tokens:
    text = BREAK + BREAK.join([line[:LONGEST_LINE] for line in lines])
    tokens = lex_fragment(language, _with_comment_closed(language, text))
    if tokens and not is_break(tokens[0]):  # the code starts where a comment of several lines ends
        return BREAK, *tokens
    return tokens


def lex_fragment(language: Language, text: str) -> Tokens:
    """Like `lex`, for a piece of a line."""
    return tuple(filter(None, _editing_pattern(language.lexicon).findall(text)))


def token_spans(language: Language, text: str) -> list[tuple[int, int]]:
    """Where the tokens of `lex_fragment` lie in the text."""
    return [match.span() for match in _editing_pattern(language.lexicon).finditer(text) if match[1]]


def tokenize(language: Language, code: str) -> list[str]:
    """Comments are not recognised; `Outline.code_of` has left them out."""
    return _comparing_pattern(language.lexicon).findall(code)


def find_tokens(language: Language, code: str) -> list[re.Match[str]]:
    """The tokens of `tokenize`, each with its place."""
    return list(_comparing_pattern(language.lexicon).finditer(code))


def find_tokens_between_comments(language: Language, code: str) -> list[re.Match[str]]:
    """Like `find_tokens`, for code that has not been parsed."""
    matches = _commented_pattern(language.lexicon).finditer(_with_comment_closed(language, code))
    return [match for match in matches if match[1]]


def is_break(token: str) -> bool:
    return token[0] == BREAK


def is_string(token: str) -> bool:
    return len(token) > 1 and token[-1] in "\"'`"


def is_literal(token: str) -> bool:
    return token[0].isdigit() or is_string(token)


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
        elif token in CLOSERS and opened:
            opened -= 1
        elif token in CLOSERS:
            closed += 1
    return closed, opened


def _token(lexicon: Lexicon) -> str:
    """The first alternative that fits wins."""
    return " | ".join(
        [_COMMONEST, lexicon.strings, lexicon.operators, _NAME, _NUMBER, _SHARED_OPERATORS, r"\S"]
    )


@cache
def _editing_pattern(lexicon: Lexicon) -> re.Pattern[str]:
    """A comment matches with an empty group."""
    line_start = rf"\n[ \t]*+(?!\s|\Z|{lexicon.comment_to_line_end})"  # of a line that holds code
    return re.compile(
        rf"{lexicon.comments} | ({lexicon.templates} | {line_start} | {_token(lexicon)})", re.VERBOSE
    )


@cache
def _comparing_pattern(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(_token(lexicon), re.VERBOSE)


@cache
def _commented_pattern(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(
        f"{lexicon.comments} | {lexicon.docstrings} | ({_token(lexicon)})", re.VERBOSE | re.MULTILINE
    )


def _with_comment_closed(language: Language, code: str) -> str:
    unclosed = code.count("/*", code.rfind("*/") + 1)
    if language.line_comment == "//" and unclosed > MOST_UNCLOSED_COMMENTS:
        return f"{code} */"
    return code
