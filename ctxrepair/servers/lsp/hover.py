"""What usually changes with a method, and its tests."""

from collections.abc import Sequence

from lsprotocol import types

from ctxrepair.api import PlaceKind, Report, Result
from ctxrepair.feedback import percentage, printable
from ctxrepair.impact.explainer import LAST_RESORTS
from ctxrepair.markdown import code_span, prose
from ctxrepair.servers.lsp.documents import Files

# These are choices, so that it fits in a small window.
MOST_METHODS = 5
MOST_TESTS = 3


def hover_of(report: Report, line: int, files: Files, markdown: bool) -> types.Hover | None:
    """None outside methods and the first lines of declarations."""
    if len(report.targets) != 1:
        return None
    (target,) = report.targets
    last_line = {PlaceKind.METHOD: target.end_line, PlaceKind.DECLARATION: target.line}.get(target.kind, 0)
    if not target.line <= line <= last_line:
        return None

    methods = list(filter(_has_direct_link, report.results))
    lines = [
        *_section("Usually changes with", target.short, methods[:MOST_METHODS], files, markdown),
        "",
        *_section("Tests of", target.short, report.tests[:MOST_TESTS], files, markdown),
    ]
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, "\n".join(lines)))


def _has_direct_link(result: Result) -> bool:
    return any(reason.kind not in LAST_RESORTS for reason in result.reason_details)


def _section(title: str, subject: str, results: Sequence[Result], files: Files, markdown: bool) -> list[str]:
    heading = f"**{title}** {code_span(subject)}:" if markdown else f"{title} {printable(subject)}:"
    if not results:
        return [f"{heading} none found"]
    lines = [heading]
    for result in results:
        name, chance, reason = result.method.short, percentage(result.score), "".join(result.reasons[:1])
        if markdown:
            link = f"[{code_span(name)}](<{_address_of(result, files)}>)"
            lines.append(f"- {link} {prose(chance)}: {prose(reason)}")
        else:
            lines.append(printable(f"- {name} ({result.method.path}:{result.line}) {chance}: {reason}"))
    return lines


def _address_of(result: Result, files: Files) -> str:
    return f"{files.uri_of(result.method.path)}#L{result.line}"
