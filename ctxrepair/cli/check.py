from functools import partial

import click

from ctxrepair.api import Workspace
from ctxrepair.cli import annotations, render
from ctxrepair.cli.check_hook import run_as_hook
from ctxrepair.cli.common import format_option, no_history_option, print_json
from ctxrepair.repo.settings import SENSITIVITIES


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
    workspace = Workspace()
    check = partial(
        workspace.check,
        since=since,
        commit=commit,
        history=not no_history,
        sensitivity=sensitivity,
        list_targets=output_format == "json",
    )
    if hook:
        return run_as_hook(workspace, check, strict)
    report = check()
    if output_format == "sarif":
        print_json(annotations.sarif(report))
    elif output_format == "github":
        click.echo("".join(f"{line}\n" for line in annotations.github(report)), nl=False)
    else:
        render.warnings(report, workspace.project.repo, output_format)
    return int(strict and bool(report.results))
