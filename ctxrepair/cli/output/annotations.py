"""Warnings for a pull request: GitHub's workflow commands, and SARIF."""

import os
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from ctxrepair import __version__
from ctxrepair.check.anchors import Anchor, place_of
from ctxrepair.cli.output.methods import sentence
from ctxrepair.feedback import printable
from ctxrepair.impact.report import Report, Result

RULE = "left-unchanged"
TITLE = "May need this change too"
DESCRIPTION = "This edit probably needs a matching change in a method that was left as it was."
HELP = (
    "Open the related location, and decide whether that method needs the change too. "
    "If the two are meant to differ, run `git ctx dismiss` with both names and commit `.ctx-dismissed`."
)


def github(report: Report) -> Iterator[str]:
    def escaped(text: str, special: str) -> str:
        return printable(re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", text))

    for result in report.results:
        method = result.method
        place = f"file={escaped(method.path, ':,')},line={method.line},endLine={method.end_line}"
        yield f"::warning {place},title={TITLE}::{escaped(sentence(result), '')}"


def sarif(report: Report, places: Sequence[Anchor]) -> dict[str, object]:
    """Each alert sits at its place in the diff, and points to the untouched method."""
    rule = {
        "id": RULE,
        "shortDescription": {"text": TITLE},
        "fullDescription": {"text": DESCRIPTION},
        "help": {"text": HELP, "markdown": HELP},
    }
    results = [_alert(result, place) for result, place in zip(report.results, places, strict=True)]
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


def _alert(result: Result, place: Anchor) -> dict[str, object]:
    method = result.method
    link = f"[{_literal(method.path)}:{method.line}](1)"  # to the related location with that id
    untouched = {"id": 1, **_location(place_of(method)), "message": {"text": _literal(method.short)}}
    return {
        "ruleId": RULE,
        "level": "warning",
        "message": {"text": f"{_literal(sentence(result))}. See {link}."},
        "locations": [_location(place)],
        "relatedLocations": [untouched],
        "rank": round(100 * result.score, 1),
    }


def _literal(text: str) -> str:
    """In a SARIF message, square brackets make a link and braces a placeholder."""
    escaped = re.sub(r"[\[\]\\]", r"\\\g<0>", printable(text))
    return escaped.replace("{", "{{").replace("}", "}}")


def _location(place: Anchor) -> dict[str, object]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(place.path))},
            "region": {"startLine": place.line, "endLine": place.end_line},
        }
    }
