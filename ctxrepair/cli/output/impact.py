"""The report of `impact` as text for people."""

from collections.abc import Iterator

from ctxrepair.cli.output.results import filled, filled_reasons, place_of
from ctxrepair.cli.output.terminal import styled
from ctxrepair.feedback import plural, printable
from ctxrepair.impact.report import Report, Result
from ctxrepair.impact.wording import COMMIT_ID_LENGTH
from ctxrepair.repo.git import Repository

INDENT = " " * 5


def ranked_list(report: Report, repo: Repository, explain: bool) -> Iterator[str]:
    if not report.results:
        return
    several_targets = len(report.targets) > 1
    subject = plural(len(report.targets), "method") if several_targets else report.targets[0].short
    yield f"Likely to change with {styled(subject, bold=True)}:"

    for rank, result in enumerate(report.results, 1):
        score = _score(result.score, report.calibrated)
        yield ""
        yield f"{rank:>3}. {styled(result.method.short, bold=True)}  {styled(score, fg='yellow')}"
        yield INDENT + styled(place_of(result.method, repo), fg="cyan")
        for line in _reasons(result, name_target=several_targets, one_a_line=explain):
            yield INDENT + printable(line)
        for line in _paths_and_commits(result):
            yield INDENT + line


def _score(score: float, calibrated: bool) -> str:
    """A probability is never rounded to 0% or 100%, which would claim too much."""
    if not calibrated:
        return f"{score:.2f}"
    if score < 0.005:
        return "<1%"
    return f"{min(score, 0.99):.0%}"


def _reasons(result: Result, name_target: bool, one_a_line: bool) -> list[str]:
    lead = []
    if name_target:
        lead.append(f"with {result.target.short}:")
    if one_a_line:
        return [*lead, *result.reasons]
    return filled_reasons(lead, result.reasons, margin=len(INDENT))


def _paths_and_commits(result: Result) -> Iterator[str]:
    for link in result.call_path:
        call = f"{link.caller.short} calls {link.callee.short} at line {link.line}"
        yield f"{styled('path:', dim=True)} {printable(call)}"
    commits = [commit[:COMMIT_ID_LENGTH] for commit in result.commits]
    for line in filled(commits, margin=len(f"{INDENT}commits: ")):
        yield f"{styled('commits:', dim=True)} {line}"
