"""The warnings of `check` as text for people."""

from collections.abc import Iterator
from textwrap import dedent

from ctxrepair.check.dismissals import without_parameters
from ctxrepair.cli.output.results import filled_reasons, place_of
from ctxrepair.cli.output.terminal import styled
from ctxrepair.feedback import plural, printable, shell_word
from ctxrepair.impact.report import Report, Result
from ctxrepair.repo.git import Repository

INDENT = " " * 4


def warning_list(report: Report, repo: Repository) -> Iterator[str]:
    if not report.results:
        return
    yield styled(f"git ctx: {plural(len(report.results), 'method')} may need this change too", fg="yellow")
    for result in report.results:
        place = styled(place_of(result.method, repo), fg="cyan")
        yield ""
        yield f"  {place}  {styled(result.method.short, bold=True)}"
        lead = f"you changed {result.target.short}:"
        for line in filled_reasons([lead], result.reasons, margin=len(INDENT)):
            yield INDENT + printable(line)
        if result.same_edit:
            for line in _diff(*result.same_edit):
                yield INDENT + line
    yield ""
    yield styled("To silence a pair for good:", dim=True)
    yield styled(f"  {_dismiss_command(report.results[0])}", dim=True)


def _diff(old: str, new: str) -> Iterator[str]:
    """Both sides lose the same indentation, so that they still line up."""
    old_lines = _lines(old)
    all_lines = old_lines + _lines(new)
    if not all_lines:
        return
    dedented = dedent("\n".join(all_lines)).split("\n")
    for line in dedented[: len(old_lines)]:
        yield styled(f"- {line}", fg="red")
    for line in dedented[len(old_lines) :]:
        yield styled(f"+ {line}", fg="green")


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


def _dismiss_command(result: Result) -> str:
    target = without_parameters(result.target.symbol)
    method = without_parameters(result.method.symbol)
    arguments = [target, method]
    if target.startswith("-") or method.startswith("-"):
        arguments.insert(0, "--")
    return f"git ctx dismiss {' '.join(map(shell_word, arguments))}"
