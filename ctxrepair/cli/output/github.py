"""The warnings of `check` as GitHub's workflow commands, which annotate a pull request."""

import re
from collections.abc import Iterator

from ctxrepair.cli.output.kinds import kind_of
from ctxrepair.cli.output.results import in_one_line
from ctxrepair.feedback import printable
from ctxrepair.impact.report import Report, Result

SPECIAL_IN_MESSAGE = "[%\r\n]"
SPECIAL_IN_PROPERTY = "[%\r\n:,]"


def workflow_commands(report: Report) -> Iterator[str]:
    """A warning at each place. Reviewers read the diff, so a notice on a changed line points there."""
    for result in report.results:
        place, anchor = result.method, result.anchor
        yield _annotation("warning", place.path, place.line, place.end_line, result)
        if anchor and not (anchor.path == place.path and place.line <= anchor.line <= place.end_line):
            pointer = f". See {place.path}:{result.line}."
            yield _annotation("notice", anchor.path, anchor.line, anchor.line, result, pointer)


def _annotation(level: str, path: str, line: int, end_line: int, result: Result, ending: str = "") -> str:
    file = _escaped(path, SPECIAL_IN_PROPERTY)
    message = _escaped(in_one_line(result) + ending, SPECIAL_IN_MESSAGE)
    return f"::{level} file={file},line={line},endLine={end_line},title={kind_of(result).title}::{message}"


def _escaped(text: str, special: str) -> str:
    return printable(re.sub(special, lambda match: f"%{ord(match[0]):02X}", text))
