"""The answer to `fix --locate`."""

from collections.abc import Iterator

from ctxrepair.cli.output.results import filled_reasons, place_of, print_lines
from ctxrepair.cli.output.terminal import print_json, styled
from ctxrepair.feedback import percentage, printable
from ctxrepair.impact.report import Report
from ctxrepair.repo.git import Repository

INDENT = " " * 5


def print_suspects(report: Report, repo: Repository, output_format: str) -> None:
    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "quickfix":
        print_lines(_quickfix(report, repo))
    else:
        print_lines(_text(report, repo))


def _text(report: Report, repo: Repository) -> Iterator[str]:
    yield "Likely to hold the fault:"
    for rank, result in enumerate(report.results, 1):
        chance = styled(percentage(result.score), fg="yellow")
        yield ""
        yield f"{rank:>3}. {styled(result.method.short, bold=True)}  {chance}"
        yield INDENT + styled(place_of(result.method, repo), fg="cyan")
        for line in filled_reasons([], result.reasons, margin=len(INDENT)):
            yield INDENT + printable(line)


def _quickfix(report: Report, repo: Repository) -> Iterator[str]:
    for result in report.results:
        message = f"{result.method.short} ({percentage(result.score)}) {'; '.join(result.reasons)}"
        yield printable(f"{repo.shown_path(result.method.path)}:{result.line}:1: {message}")
