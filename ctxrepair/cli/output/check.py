"""The warnings of `check` as text for people."""

from collections.abc import Iterator, Sequence
from textwrap import dedent

from ctxrepair.check.identities import names_to_dismiss
from ctxrepair.check.query import CheckQuery
from ctxrepair.check.report import CheckReport
from ctxrepair.cli.output.results import filled_reasons, where_to_look
from ctxrepair.cli.output.terminal import styled
from ctxrepair.feedback import percentage, plural, printable, shell_word, shortened
from ctxrepair.impact.report import Result
from ctxrepair.index.places import PlaceKind
from ctxrepair.repo.git import Repository

INDENT = " " * 4
COLOUR_OF_SIGN = {"-": "red", "+": "green"}
# These are choices, so that the warnings fit on a screen.
MOST_CERTAIN_SHOWN = 10
MOST_PATCH_LINES = 8


def command_for(query: CheckQuery) -> str:
    """One that judges the same change in the same way."""
    words = ["git ctx check"]
    if query.worktree:
        words.append("--worktree")
    if not query.history:
        words.append("--no-history")
    values = {"since": query.since, "commit": query.commit, "sensitivity": query.sensitivity}
    for option, value in values.items():
        if value is not None:
            words.append(f"--{option} {shell_word(value)}")
    return " ".join(words)


def warning_list(report: CheckReport, repo: Repository, again: str) -> Iterator[str]:
    """`again` is the command that judges the same change."""
    certain = [result for result in report.results if result.certain]
    doubts = [result for result in report.results if not result.certain]
    if certain:
        yield styled(f"git ctx: this change breaks {plural(len(certain), 'place')}", fg="red")
        for result in certain[:MOST_CERTAIN_SHOWN]:
            yield from warning_lines(report, result, repo)
        if folded := certain[MOST_CERTAIN_SHOWN:]:
            files = plural(len({result.method.path for result in folded}), "file")
            yield ""
            yield printable(f"  and {len(folded):,} more in {files}: {again} --format quickfix")
    if doubts:
        if certain:
            yield ""
        yield styled(f"git ctx: {_counted(doubts)} may need this change too", fg="yellow")
        for result in doubts:
            yield from warning_lines(report, result, repo)
        if report.more_doubts:
            enough = len(report.results) + report.more_doubts
            yield ""
            yield printable(f"  and {report.more_doubts:,} more: {again} --top {enough}")
    yield from _advice(report, repo, f"{again} --apply")


def review_list(report: CheckReport, repo: Repository, again: str) -> Iterator[str]:
    """For `--top`: every result, with how sure it is."""
    if not report.results:
        return
    yield styled("Most likely left out of this change:", bold=True)
    for result in report.results:
        label = styled(percentage(result.score), fg="yellow")
        if result.certain:
            label = styled("broken", fg="red")
        yield from warning_lines(report, result, repo, label)
    if report.not_listed:
        yield ""
        yield printable(f"  and {report.not_listed}: {again} --top 0")
    yield from _advice(report, repo, f"{again} --top {len(report.results)} -i")


def warning_lines(
    report: CheckReport, result: Result, repo: Repository, label: str = "", whole_patch: bool = False
) -> Iterator[str]:
    heading = [styled(where_to_look(result, repo), fg="cyan")]
    if result.method.is_named:
        heading.append(styled(result.method.short, bold=True))
    if label:
        heading.append(label)
    yield ""
    yield "  " + "  ".join(heading)

    lead = [f"you changed {result.target.short}:"]
    for line in filled_reasons(lead, result.reasons, margin=len(INDENT)):
        yield INDENT + printable(line)
    for line in code_lines(report, result, whole_patch):
        yield INDENT + styled(line, fg=COLOUR_OF_SIGN.get(line[0]))


def code_lines(report: CheckReport, result: Result, whole_patch: bool = False) -> list[str]:
    """A warning's patch, or else the line that it points at. Each line starts with a sign, as in a diff."""
    signs = []
    lines: list[str] = []
    for edit in result.edits:
        removed = report.lines(edit.path)[edit.line - 1 : edit.end_line]
        signs += ["-"] * len(removed) + ["+"] * len(edit.lines)
        lines += [*removed, *edit.lines]
    if not result.edits and (result.certain or result.method.kind is PlaceKind.LINE):
        lines = [report.code_at(result)]
        signs = ["|"]
    if not lines:
        return []

    # All lose the same indentation, so that they still line up.
    dedented = dedent("\n".join(lines)).split("\n")
    if whole_patch:
        return [f"{sign} {line}" for sign, line in zip(signs, dedented, strict=True)]
    del dedented[MOST_PATCH_LINES:]
    shown = [f"{sign} {shortened(line)}" for sign, line in zip(signs, dedented, strict=False)]
    if len(lines) > len(shown):
        shown.append(f"  and {plural(len(lines) - len(shown), 'more line')}")
    return shown


def dismiss_command(report: CheckReport, result: Result) -> str:
    arguments = list(names_to_dismiss(result, report.lines(result.method.path)))
    if any(argument.startswith("-") for argument in arguments):
        arguments.insert(0, "--")
    return f"git ctx dismiss {' '.join(map(shell_word, arguments))}"


def _counted(doubts: Sequence[Result]) -> str:
    all_methods = all(result.method.kind is PlaceKind.METHOD for result in doubts)
    return plural(len(doubts), "method" if all_methods else "place")


def _advice(report: CheckReport, repo: Repository, apply_command: str) -> Iterator[str]:
    if not report.results or report.applied is not None:
        return
    yield ""
    if repo.root and any(result.edits for result in report.results):
        yield styled("To make these edits in the working tree:", dim=True)
        yield styled(f"  {apply_command}", dim=True)
    # What is broken is to be mended, so a doubt makes the better example.
    example = min(report.results, key=lambda result: result.certain)
    yield styled("To silence a pair for good:", dim=True)
    yield styled(f"  {dismiss_command(report, example)}", dim=True)
