"""What the formats of `impact` and `check` share, and quickfix, which is the same for both."""

from collections.abc import Iterable, Iterator, Sequence

import click

from ctxrepair.feedback import percentage as percentage
from ctxrepair.feedback import printable
from ctxrepair.impact.report import Report, Result
from ctxrepair.index.places import Place
from ctxrepair.repo.git import Repository

WIDTH = 80


def print_lines(lines: Iterable[str]) -> None:
    """All at once; with no lines, nothing at all."""
    if text := "\n".join(lines):
        click.echo(text)


def quickfix(report: Report, repo: Repository) -> Iterator[str]:
    for result in report.results:
        yield printable(f"{where_to_look(result, repo)}:1: {in_one_line(result)}")


def in_one_line(result: Result) -> str:
    """For tools that show the place themselves."""
    reasons = "; ".join(result.reasons)
    if result.certain:
        return f"{result.method.short} is broken by the change to {result.target.short}: {reasons}"
    return f"{result.method.short} may need to change with {result.target.short}: {reasons}"


def place_of(method: Place, repo: Repository) -> str:
    return f"{repo.shown_path(method.path)}:{method.line}"


def where_to_look(result: Result, repo: Repository) -> str:
    """Broken code has its very line. A doubt is about its place as a whole."""
    if result.certain:
        return f"{repo.shown_path(result.method.path)}:{result.line}"
    return place_of(result.method, repo)


def filled_reasons(lead: list[str], reasons: Sequence[str], margin: int) -> list[str]:
    with_semicolons = [f"{reason};" for reason in reasons[:-1]]
    return filled([*lead, *with_semicolons, *reasons[-1:]], margin)


def filled(phrases: list[str], margin: int) -> list[str]:
    """Lines that fit beside a margin of so many columns, and break only between phrases."""
    lines: list[str] = []
    for phrase in phrases:
        if lines and margin + len(f"{lines[-1]} {phrase}") <= WIDTH:
            lines[-1] += f" {phrase}"
        else:
            lines.append(phrase)
    return lines
