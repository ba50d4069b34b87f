"""A branch summed up for its pull request, in GitHub's Markdown."""

from collections.abc import Iterator, Sequence

from ctxrepair.check.report import ApiChange, BranchSummary, CheckReport
from ctxrepair.cli.output.check import code_lines
from ctxrepair.feedback import percentage, plural, printable, shortened
from ctxrepair.impact.report import Result
from ctxrepair.index.places import Place
from ctxrepair.markdown import code_span, more_backticks_than, prose

MOST_ENTRIES = 100  # of a section; GitHub drops a job's summary that is over 1 MiB


def branch_summary(report: CheckReport) -> Iterator[str]:
    summary = report.summary or BranchSummary((), ())
    certain = [result for result in report.results if result.certain]
    doubts = [result for result in report.results if not result.certain]

    yield "## git ctx"
    for text in report.notices:
        yield ""
        yield f"> **Note:** {prose(text)}"
    yield from _section("Changed API", [_api_change(change) for change in summary.api])
    yield from _section("Broken", [_warning(report, result) for result in certain])
    yield from _section("May be left out", [_warning(report, result) for result in doubts])
    if report.not_listed:
        yield ""
        yield f"Not listed: {report.not_listed}."
    untested = [f"- {code_span(place.short)} in {_where(place)}" for place in summary.untested]
    yield from _section("Changed code with no changed test", untested)


def _section(title: str, entries: Sequence[str]) -> Iterator[str]:
    yield ""
    yield f"### {title} ({len(entries):,})"
    yield ""
    yield from entries[:MOST_ENTRIES] or ["None found."]
    if len(entries) > MOST_ENTRIES:
        yield f"- and {plural(len(entries) - MOST_ENTRIES, 'other')}"


def _api_change(change: ApiChange) -> str:
    place = change.place
    entry = f"- **{change.kind.capitalize()}** {code_span(place.short)} in {code_span(place.path)}"
    if change.old and change.new:
        entry += f": from {code_span(shortened(change.old))} to {code_span(shortened(change.new))}"
    return entry


def _warning(report: CheckReport, result: Result) -> str:
    heading = _where(result.method)
    if result.method.is_named:
        heading += f" {code_span(result.method.short)}"
    if not result.certain:
        heading += f" ({prose(percentage(result.score))})"
    lines = [
        f"- {heading}. You changed {code_span(result.target.short)}: {prose('; '.join(result.reasons))}."
    ]

    if code := [printable(line) for line in code_lines(report, result)]:
        fence = more_backticks_than("".join(code), least=3)
        lines += [f"  {line}" for line in (f"{fence}diff", *code, fence)]
    return "\n".join(lines)


def _where(place: Place) -> str:
    return code_span(f"{place.path}:{place.line}")
