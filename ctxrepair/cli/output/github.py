"""The warnings of `check` as GitHub's workflow commands, which annotate a pull request."""

import re
from collections.abc import Iterator

from ctxrepair.cli.output.results import in_one_line
from ctxrepair.feedback import printable
from ctxrepair.impact.report import Report

TITLE = "May need this change too"
SPECIAL_IN_MESSAGE = "[%\r\n]"
SPECIAL_IN_PROPERTY = "[%\r\n:,]"


def workflow_commands(report: Report) -> Iterator[str]:
    for result in report.results:
        method = result.method
        file = _escaped(method.path, SPECIAL_IN_PROPERTY)
        message = _escaped(in_one_line(result), SPECIAL_IN_MESSAGE)
        yield f"::warning file={file},line={method.line},endLine={method.end_line},title={TITLE}::{message}"


def _escaped(text: str, special: str) -> str:
    return printable(re.sub(special, lambda match: f"%{ord(match[0]):02X}", text))
