"""The warnings of `check` in SARIF, for code scanning."""

import os
import re
from urllib.parse import quote

from ctxrepair import __version__
from ctxrepair.check.report import CheckReport
from ctxrepair.cli.output.kinds import KINDS, WarningKind, kind_of
from ctxrepair.cli.output.results import in_one_line
from ctxrepair.feedback import printable
from ctxrepair.impact.report import Result

HELP = (
    "Open the related location, and decide whether it needs to change too. `git ctx check --apply` makes the "
    "edit where it is known. If it is meant to stay, run the `git ctx dismiss` command that `git ctx check` "
    "prints, and commit `.ctx-dismissed`."
)
RELATED_ID = 1  # of an alert's one related location, by which its message links to it


def sarif_log(report: CheckReport) -> dict[str, object]:
    notices = [{"level": "warning", "message": {"text": _literal(text)}} for text in report.notices]
    run = {
        "tool": {"driver": {"name": "git ctx", "version": __version__, "rules": list(map(_rule, KINDS))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_alert(result) for result in report.results],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(kind: WarningKind) -> dict[str, object]:
    return {
        "id": kind.id,
        "shortDescription": {"text": kind.title},
        "fullDescription": {"text": kind.description},
        "help": {"text": f"{kind.description} {HELP}", "markdown": f"{kind.description} {HELP}"},
    }


def _alert(result: Result) -> dict[str, object]:
    """It sits at the warning's anchor in the diff, if there is one, and points to the untouched place."""
    method = result.method
    at_method = _location(method.path, method.line, method.end_line)
    at_alert = at_method
    if result.anchor:
        at_alert = _location(result.anchor.path, result.anchor.line, result.anchor.line)
    link = f"[{_literal(method.path)}:{method.line}]({RELATED_ID})"
    return {
        "ruleId": kind_of(result).id,
        "level": "error" if result.certain else "warning",
        "message": {"text": f"{_literal(in_one_line(result))}. See {link}."},
        "locations": [at_alert],
        "relatedLocations": [{"id": RELATED_ID, **at_method, "message": {"text": _literal(method.short)}}],
        "rank": round(100 * result.score, 1),
    }


def _location(path: str, line: int, end_line: int) -> dict[str, object]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(path))},
            "region": {"startLine": line, "endLine": end_line},
        }
    }


def _literal(text: str) -> str:
    """In a SARIF message, square brackets make a link and braces a placeholder."""
    escaped = re.sub(r"[\[\]\\]", r"\\\g<0>", printable(text))
    return escaped.replace("{", "{{").replace("}", "}}")
