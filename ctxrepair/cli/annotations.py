"""Warnings for a pull request: GitHub's workflow commands, and SARIF."""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote

from ctxrepair import __version__
from ctxrepair.cli.render import sentence
from ctxrepair.feedback import printable
from ctxrepair.impact.report import Report
from ctxrepair.index.index import MethodInfo

RULE = "left-unchanged"
TITLE = "May need this change too"


def github(report: Report) -> Iterator[str]:
    def escaped(text: str, special: str) -> str:
        return printable(re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", text))

    for result in report.results:
        method = result.method
        place = f"file={escaped(method.path, ':,')},line={method.line},endLine={method.end_line}"
        yield f"::warning {place},title={TITLE}::{escaped(sentence(result), '')}"


def sarif(report: Report) -> dict[str, object]:
    rule = {"id": RULE, "shortDescription": {"text": TITLE}}
    results = [
        {
            "ruleId": RULE,
            "level": "warning",
            # In a SARIF message, square brackets make a link.
            "message": {"text": re.sub(r"[\[\]\\]", r"\\\g<0>", printable(sentence(result)))},
            "locations": [_location(result.method)],
            "relatedLocations": [_location(result.target)],
            "rank": round(100 * result.score, 1),
        }
        for result in report.results
    ]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {
                "tool": {"driver": {"name": "git ctx", "version": __version__, "rules": [rule]}},
                "results": results,
            }
        ],
    }


def _location(method: MethodInfo) -> dict[str, object]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(method.path))},
            "region": {"startLine": method.line, "endLine": method.end_line},
        }
    }
