"""Code that lives inside another format, such as a notebook, with the line numbers of its file."""

from collections.abc import Iterable
from typing import NamedTuple

from ctxrepair.syntax.language import Language
from ctxrepair.text import split_lines

# It ends a line for the parser but not for Git, so several lines of code can share one line of their file.
INNER_LINE_END = "\r"


class Code(NamedTuple):
    language: Language  # never one that embeds another
    text: str


class Fragment(NamedTuple):
    offset: int  # in the file's text
    code: str


def code_in(language: Language, text: str) -> Code:
    """Most files are all code. Raises `Unreadable` if the format around the code is damaged."""
    if language.embedded is None:
        return Code(language, text)
    return Code(*language.embedded(text))


def code_lines(language: Language, lines: tuple[str, ...]) -> tuple[Language, tuple[str, ...]]:
    """`code_in` for a file's lines. Only a line that comes back the same can be edited as code."""
    if language.embedded is None:
        return language, lines
    code = code_in(language, "\n".join(lines) + "\n")
    return code.language, split_lines(code.text)


def lay_out(text: str, fragments: Iterable[Fragment]) -> str:
    """The fragments, which come in order, each on the line where the file has it."""
    parts = []
    position = 0
    lines_behind = 0
    for offset, code in fragments:
        lines_behind += text.count("\n", position, offset)
        position = offset
        parts += ["\n" * lines_behind, code]
        lines_behind = min(lines_behind, 0) - code.count("\n")
    parts.append("\n" * (lines_behind + text.count("\n", position)))
    return "".join(parts)
