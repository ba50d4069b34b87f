"""Suggestions for people: each a heading and a small diff, with the changed tokens highlighted."""

import textwrap
from collections.abc import Iterator, Sequence

import click

from ctxrepair.cli.output.terminal import styled
from ctxrepair.feedback import plural, printable
from ctxrepair.fix.describe import Passage, Span, changed_spans
from ctxrepair.fix.patch import Patch
from ctxrepair.fix.report import FixReport, Suggestion, TestRuns, Twin, language_of_patch
from ctxrepair.syntax.alignment import common_ends

WIDTH = 80


def print_suggestions(report: FixReport, only: int | None = None) -> None:
    """All of them, or the one of a given rank."""
    if not report.results:
        click.echo(_nothing(report))
        return
    places = {(each.patch.file.path, each.patch.line) for each in report.results}
    where = styled(place_of(report.results[0].patch), fg="cyan")
    lines = [f"Suggestions for {where}:" if len(places) == 1 else "Suggestions:"]
    for rank, suggestion in enumerate(report.results, 1):
        if only in (None, rank):
            lines += ["", *_suggestion(report, rank, suggestion, with_place=len(places) > 1)]
    if report.tests:
        lines += [
            "",
            f"Tried {plural(report.tests.tried, 'candidate')}. One that passes tests may still be wrong.",
        ]
    elif report.long_shots:
        advice = "These are all long shots. Check the line, or try many more with --test CMD."
        lines += ["", styled(advice, fg="yellow")]
    click.echo("\n".join(lines))


def print_twins(twins: Sequence[Twin]) -> None:
    lines = ["", f"The same code is in {plural(len(twins), 'other place')}:"]
    for twin in twins:
        lines += [
            "",
            f"     {styled(place_of(twin.patch), fg='cyan')}",
            f"     {styled(twin.symbol, dim=True)}",
        ]
        lines += _diff(twin.patch)
    click.echo("\n".join(lines))


def place_of(patch: Patch) -> str:
    end = f"-{patch.end_line}" if patch.end_line != patch.line else ""
    return f"{patch.file.repo.shown_path(patch.file.path)}:{patch.line}{end}"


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
    sentences.append(
        "Time ran out; raise --budget." if tests.out_of_time else "Try another line, or --insert."
    )
    return " ".join(sentences)


def _suggestion(report: FixReport, rank: int, suggestion: Suggestion, with_place: bool) -> Iterator[str]:
    chance = "<1%" if suggestion.chance < 0.005 else f"{min(suggestion.chance, 0.99):.0%}"
    label = styled("passes tests", fg="green") if report.tests else styled(chance, fg="yellow")
    yield f"{rank:>3}. {styled(suggestion.description, bold=True)}  {label}"
    if with_place:
        yield f"     {styled(place_of(suggestion.patch), fg='cyan')}"
    yield from _diff(suggestion.patch)
    if sum(not model.reason for model in report.models) > 1 or suggestion.votes[0][1]:
        sources = (" ".join([member, *suggestion.windows(member)]) for member in suggestion.sources)
        judges = f"; judged by {', '.join(suggestion.judges)}" if suggestion.judges else ""
        credit = textwrap.wrap(f"from {', '.join(sources)}{judges}", WIDTH - 5)
        yield from (f"     {styled(line, dim=True)}" for line in credit)


def _diff(patch: Patch) -> Iterator[str]:
    """Without the indentation that all its lines share."""
    language, lines = language_of_patch(patch), (patch.old, patch.replacement)
    old, new = (Passage.of(language, each) for each in lines)
    first, last = common_ends(*lines)
    margin = min(
        (len(line) - len(line.lstrip()) for each in lines for line in each if line.strip()), default=0
    )
    above = patch.old[max(first - 1, 0) : first]
    yield from (f"       {styled(line[margin:].expandtabs(4))}" for line in above)
    for sign, colour, passage, spans in zip(
        "-+", ("red", "green"), (old, new), changed_spans(old, new), strict=True
    ):
        position, texts = 1, passage.text.split("\n")[1:]
        for number, text in enumerate(texts):
            if first <= number < len(texts) - last:
                shifted = [(start - position - margin, end - position - margin) for start, end in spans]
                yield f"     {styled(sign, fg=colour)} {_highlighted(text[margin:], shifted, colour)}"
            position += len(text) + 1
    below = patch.old[len(patch.old) - last :][:1]
    yield from (f"       {styled(line[margin:].expandtabs(4))}" for line in below)


def _highlighted(text: str, spans: list[Span], colour: str) -> str:
    pieces, position = [], 0
    for start, end in spans:
        start, end = max(start, position, len(text) - len(text.lstrip())), min(end, len(text))
        if start < end:
            pieces += [(text[position:start], False), (text[start:end], True)]
            position = end
    pieces.append((text[position:], False))
    return "".join(
        styled(piece.replace("\t", "    "), fg=colour, reverse=changed or None)
        for piece, changed in pieces
        if piece
    )
