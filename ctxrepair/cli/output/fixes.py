"""Suggestions for people: each a heading and a small diff, with the changed tokens highlighted."""

import re
import textwrap
from collections.abc import Iterator, Sequence

import click

from ctxrepair.cli.output.results import percentage
from ctxrepair.cli.output.terminal import styled
from ctxrepair.feedback import plural, printable
from ctxrepair.fix.describe import Passage, Span, changed_spans
from ctxrepair.fix.members.member import Lines
from ctxrepair.fix.patch import Patch
from ctxrepair.fix.report import FixReport, Suggestion, TestRuns, Twin
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.language import Language

WIDTH = 80
INDENT = " " * 5  # as wide as a rank with its full stop
TAB_WIDTH = 4


def print_suggestions(report: FixReport, only: int | None = None) -> None:
    """All of them, or the one of a given rank."""
    if not report.results:
        click.echo(_nothing(report))
        return
    places = {(suggestion.patch.file.path, suggestion.patch.line) for suggestion in report.results}
    if len(places) == 1:
        lines = [f"Suggestions for {_styled_place(report.results[0].patch)}:"]
    else:
        lines = ["Suggestions:"]
    for rank, suggestion in enumerate(report.results, 1):
        if only in (None, rank):
            lines += ["", *_suggestion(report, rank, suggestion, with_place=len(places) > 1)]
    if report.tests:
        tried = plural(report.tests.tried, "candidate")
        lines += ["", f"Tried {tried}. One that passes tests may still be wrong."]
    elif report.long_shots:
        advice = "These are all long shots. Check the line, or try many more with --test CMD."
        lines += ["", styled(advice, fg="yellow")]
    click.echo("\n".join(lines))


def quickfix(report: FixReport) -> Iterator[str]:
    """`path:line:column: message` for each suggestion, at the first character that it changes."""
    for rank, suggestion in enumerate(report.results, 1):
        patch = suggestion.patch
        label = "passes tests" if report.tests else percentage(suggestion.chance)
        message = f"{rank}. {suggestion.description} ({label})"
        if patch.replacement and patch.replacement != patch.old:
            message += ": " + " ".join(line.strip() for line in patch.replacement)
        message = re.sub(r"(?<=\d): ", " : ", message)  # or Vim takes `"text" ... 1: ` for a file and a line
        line, column = _first_change(patch)
        yield printable(f"{patch.file.repo.shown_path(patch.file.path)}:{line}:{column}: {message}")


def _first_change(patch: Patch) -> tuple[int, int]:
    """The line and the column, which editors count in bytes from 1."""
    same_before, _ = common_ends(patch.old, patch.replacement)
    row = min(same_before, len(patch.old) - 1)
    old = patch.old[row]
    offset = _indent_width(old)
    if len(patch.replacement) == len(patch.old) and patch.replacement != patch.old:
        offset, _ = common_ends(old, patch.replacement[row])
    return patch.line + row, len(old[:offset].encode(errors="replace")) + 1


def print_twins(twins: Sequence[Twin]) -> None:
    lines = ["", f"The same code is in {plural(len(twins), 'other place')}:"]
    for twin in twins:
        lines += ["", INDENT + _styled_place(twin.patch), INDENT + styled(twin.symbol, dim=True)]
        lines += _diff(twin.patch)
    click.echo("\n".join(lines))


def place_of(patch: Patch) -> str:
    place = f"{patch.file.repo.shown_path(patch.file.path)}:{patch.line}"
    if patch.end_line != patch.line:
        place += f"-{patch.end_line}"
    return place


def _styled_place(patch: Patch) -> str:
    return styled(place_of(patch), fg="cyan")


def _nothing(report: FixReport) -> str:
    if not report.tests:
        return "No fix found. Try a neighbouring line, a range, or --insert if code is missing."
    lines = [_why_none_passed(report.tests)]
    if report.tests.output:
        lines += ["", "As the code stands, the command's output ends:"]
        lines += [f"  {printable(line)}" for line in report.tests.output]
    return "\n".join(lines)


def _why_none_passed(tests: TestRuns) -> str:
    if not tests.tried and tests.out_of_time:
        return "Time ran out before any candidate was tested. Raise --budget, or name only the failing test."
    if not tests.tried:
        return "No candidate was found to test. Try a neighbouring line, a range, or --insert."
    sentences = [f"The tests fail with each of the {plural(tests.tried, 'candidate')} tried."]
    if tests.hung:
        sentences.append(
            f"{tests.hung:,} ran past the limit of {tests.timeout:g} seconds; "
            "if the tests are that slow, raise --timeout."
        )
    if tests.out_of_time:
        sentences.append("Time ran out; raise --budget.")
    else:
        sentences.append("Try another line, or --insert.")
    return " ".join(sentences)


def _suggestion(report: FixReport, rank: int, suggestion: Suggestion, with_place: bool) -> Iterator[str]:
    if report.tests:
        label = styled("passes tests", fg="green")
    else:
        label = styled(percentage(suggestion.chance), fg="yellow")
    yield f"{rank:>3}. {styled(suggestion.description, bold=True)}  {label}"
    if with_place:
        yield INDENT + _styled_place(suggestion.patch)
    yield from _diff(suggestion.patch)
    members_used = [model for model in report.models if not model.reason]
    if len(members_used) > 1 or suggestion.votes[0].window:
        for line in textwrap.wrap(_credit(suggestion), WIDTH - len(INDENT)):
            yield INDENT + styled(line, dim=True)


def _credit(suggestion: Suggestion) -> str:
    sources = [" ".join([member, *suggestion.windows(member)]) for member in suggestion.sources]
    credit = f"from {', '.join(sources)}"
    if suggestion.judges:
        credit += f"; judged by {', '.join(suggestion.judges)}"
    return credit


def _diff(patch: Patch) -> Iterator[str]:
    """The edit at the bug, and then each further one under its line's number."""
    if patch.replacement != patch.old:
        yield from _diff_of_lines(patch.file.language, patch.old, patch.replacement)
    for edit in sorted(patch.further):
        yield INDENT + styled(f"line {edit.line}:", dim=True)
        yield from _diff_of_lines(patch.file.language, patch.lines_replaced_by(edit), edit.lines)


def _diff_of_lines(language: Language, old: Lines, new: Lines) -> Iterator[str]:
    """The changed lines and one that stays on each side, without the indentation that all share."""
    same_before, same_after = common_ends(old, new)
    margin = _shared_indent(old + new)
    removed, added = changed_spans(Passage.of(language, old), Passage.of(language, new))

    def unchanged(line: str) -> str:
        return f"{INDENT}  {styled(line[margin:].expandtabs(TAB_WIDTH))}"

    def changed(sign: str, colour: str, lines: Lines, spans: list[Span]) -> Iterator[str]:
        line_start = 0
        for number, line in enumerate(lines):
            line_start += 1  # in a `Passage`, each line is behind an LF
            if same_before <= number < len(lines) - same_after:
                offset = line_start + margin
                shifted = [Span(span.start - offset, span.end - offset) for span in spans]
                yield f"{INDENT}{styled(sign, fg=colour)} {_highlighted(line[margin:], shifted, colour)}"
            line_start += len(line)

    if same_before:
        yield unchanged(old[same_before - 1])
    yield from changed("-", "red", old, removed)
    yield from changed("+", "green", new, added)
    if same_after:
        yield unchanged(old[-same_after])


def _shared_indent(lines: Lines) -> int:
    return min((_indent_width(line) for line in lines if line.strip()), default=0)


def _indent_width(line: str) -> int:
    return len(line) - len(line.lstrip())


def _highlighted(line: str, spans: list[Span], colour: str) -> str:
    """The line in a colour, reversed within the spans. These may reach beyond it."""

    def piece(text: str, reverse: bool | None = None) -> str:
        if not text:
            return ""
        return styled(text.replace("\t", " " * TAB_WIDTH), fg=colour, reverse=reverse)

    pieces = []
    position = 0
    for span in spans:
        start = max(span.start, position, _indent_width(line))
        end = min(span.end, len(line))
        if start < end:
            pieces += [piece(line[position:start]), piece(line[start:end], reverse=True)]
            position = end
    return "".join([*pieces, piece(line[position:])])
