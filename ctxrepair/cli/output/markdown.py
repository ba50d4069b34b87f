"""A branch summed up for its pull request, in GitHub's Markdown."""

import re
from collections.abc import Iterator, Sequence

from ctxrepair.check.report import ApiChange, BranchSummary, CheckReport
from ctxrepair.cli.output.check import code_lines
from ctxrepair.cli.output.results import percentage
from ctxrepair.feedback import plural, printable, shortened
from ctxrepair.impact.report import Result
from ctxrepair.index.places import Place

MOST_ENTRIES = 100  # of a section; GitHub drops a job's summary that is over 1 MiB


def branch_summary(report: CheckReport) -> Iterator[str]:
    summary = report.summary or BranchSummary((), ())
    certain = [result for result in report.results if result.certain]
    doubts = [result for result in report.results if not result.certain]

    yield "## git ctx"
    for text in report.notices:
        yield ""
        yield f"> **Note:** {_text(text)}"
    yield from _section("Changed API", [_api_change(change) for change in summary.api])
    yield from _section("Broken", [_warning(report, result) for result in certain])
    yield from _section("May be left out", [_warning(report, result) for result in doubts])
    if report.not_listed:
        yield ""
        yield f"Not listed: {report.not_listed}."
    untested = [f"- {_code(place.short)} in {_where(place)}" for place in summary.untested]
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
    entry = f"- **{change.kind.capitalize()}** {_code(place.short)} in {_code(place.path)}"
    if change.old and change.new:
        entry += f": from {_code(shortened(change.old))} to {_code(shortened(change.new))}"
    return entry


def _warning(report: CheckReport, result: Result) -> str:
    heading = _where(result.method)
    if result.method.is_named:
        heading += f" {_code(result.method.short)}"
    if not result.certain:
        heading += f" ({_text(percentage(result.score))})"
    lines = [f"- {heading}. You changed {_code(result.target.short)}: {_text('; '.join(result.reasons))}."]

    if code := [printable(line) for line in code_lines(report, result)]:
        fence = _more_backticks_than("".join(code), least=3)
        lines += [f"  {line}" for line in (f"{fence}diff", *code, fence)]
    return "\n".join(lines)


def _where(place: Place) -> str:
    return _code(f"{place.path}:{place.line}")


def _code(text: str) -> str:
    """A code span, which nothing in a user's text can end."""
    text = printable(text)
    ticks = _more_backticks_than(text, least=1)
    if "`" in text:
        return f"{ticks} {text} {ticks}"
    return f"{ticks}{text}{ticks}"


def _text(sentence: str) -> str:
    """One of our sentences. A word in it that is more than plain prose may be a user's, and is set as code.

    Escapes would not do, as GitHub makes links of addresses, mentions and issue numbers after it reads them.
    """
    words = []
    for word in printable(sentence).split(" "):
        bare = word.rstrip(",;:.")
        if not re.fullmatch(r"\(?([^\W_]+(['-][^\W_]+)*%?)?\)?", bare):
            word = _code(bare) + word[len(bare) :]
        words.append(word)
    return " ".join(words)


def _more_backticks_than(text: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(longest + 1, least)
