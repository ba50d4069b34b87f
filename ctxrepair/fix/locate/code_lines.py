"""Which lines of a file are worth searching for a bug."""

from ctxrepair.errors import CtxError
from ctxrepair.fix.locate.embedded import wrapped_lines
from ctxrepair.fix.patch import SourceFile
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.lexer import lex
from ctxrepair.syntax.outline import Outline
from ctxrepair.syntax.parse import parse
from ctxrepair.text import Unreadable


def searchable_lines(file: SourceFile) -> set[int]:
    """Not comments, docstrings, lone brackets or the headers of methods."""
    skipped = _prose_and_header_lines(_outline(file)) | wrapped_lines(file)
    code_lines = set()
    for number, text in enumerate(file.lines, 1):
        if number not in skipped and any(token[-1].isalnum() for token in lex(file.language, [text])):
            code_lines.add(number)
    return code_lines


def _prose_and_header_lines(outline: Outline) -> set[int]:
    line_at = outline.parsed.line_at
    lines: set[int] = set()
    for start, end in outline.comments:
        # A comment's first line may hold code too, and a docstring's does not.
        lines.update(range(line_at(start) + 1, line_at(end - 1) + 1))
        if outline.parsed.code.startswith((b'"', b"'"), start):
            lines.add(line_at(start))
    for method in outline.methods:
        header_end = line_at(method.header_end)
        if header_end < method.end_line:
            lines.update(range(method.line, header_end + 1))
    return lines


def _outline(file: SourceFile) -> Outline:
    try:
        return definitions(parse(file.language, file.source.text))
    except Unreadable as problem:
        raise CtxError(f"{file.repo.shown_path(file.path)} {problem}; name a place in another file") from None
