"""`git ctx check`.

It calls `run_check` as `Workspace.check` does, and not through that. The hook needs the project before the
check starts, for its deadline and the state of its cache, and `Workspace` would read the settings a second
time. The query also has options that only the command line uses.
"""

import click

from ctxrepair.check.query import CheckQuery, run_check
from ctxrepair.cli.commands.check_hook import run_as_hook
from ctxrepair.cli.options import format_option, no_history_option
from ctxrepair.cli.output.check import warning_list
from ctxrepair.cli.output.results import print_lines, quickfix
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.impact.report import Report
from ctxrepair.index.project import open_project
from ctxrepair.repo.git import Repository
from ctxrepair.repo.settings import SENSITIVITIES

EXIT_WARNED = 1


@click.command()
@click.option("--since", metavar="REV", help="Judge the commits since the merge base with REV.")
@click.option("--commit", metavar="REV", help="Judge one past commit, with only the history before it.")
@click.option("--strict", is_flag=True, help="Exit 1 when there is a warning.")
@click.option(
    "--sensitivity", type=click.Choice(SENSITIVITIES), help="How readily to warn.  [default: normal]"
)
@no_history_option
@click.option("--hook", is_flag=True, help="Keep to a deadline, and fail only to block (exit 4).")
@format_option("quickfix", "github", "sarif")
def command(
    since: str | None,
    commit: str | None,
    strict: bool,
    sensitivity: str | None,
    no_history: bool,
    hook: bool,
    output_format: str,
) -> int:
    """Warn of methods that the staged change has left out.

    It names at most three, and prints nothing when it has no doubt worth your time.
    """
    query = CheckQuery(
        since=since,
        commit=commit,
        history=not no_history,
        sensitivity=sensitivity,
        list_targets=output_format == "json",
        anchors=output_format == "sarif",
    )
    if hook:
        return run_as_hook(query, strict)
    project = open_project()
    report = run_check(project, query)
    _print_report(report, project.repo, output_format)
    if strict and report.results:
        return EXIT_WARNED
    return 0


def _print_report(report: Report, repo: Repository, output_format: str) -> None:
    """The formats for pull requests are imported late, so that the hook does not pay for them."""
    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "sarif":
        from ctxrepair.cli.output.sarif import sarif_log

        print_json(sarif_log(report))
    elif output_format == "github":
        from ctxrepair.cli.output.github import workflow_commands

        print_lines(workflow_commands(report))
    elif output_format == "quickfix":
        print_lines(quickfix(report, repo))
    else:
        print_lines(warning_list(report, repo))
