"""Bugs in files that are only partly code. Members see the code alone, on the lines where the file has it."""

from dataclasses import replace

from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.patch import SourceFile
from ctxrepair.syntax.embedded import code_lines


def bug_at(file: SourceFile, line: int, end_line: int, insert: bool = False) -> Bug:
    language, lines = code_lines(file.language, file.lines)
    return replace(file.bug(line, end_line, insert), language=language.name, lines=lines)


def wrapped_lines(file: SourceFile) -> set[int]:
    """Those that hold markup or JSON, which a patch of code would destroy."""
    if file.language.embedded is None:
        return set()
    _, code = code_lines(file.language, file.lines)
    wrapped = set()
    is_code = False
    for number, (written, as_code) in enumerate(zip(file.lines, code, strict=True), 1):
        if written.strip():  # a blank line is in whatever the line before it is in
            is_code = written == as_code
        if not is_code:
            wrapped.add(number)
    return wrapped
