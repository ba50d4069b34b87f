import click

from ctxrepair.check.anchors import changed_places
from ctxrepair.check.query import CheckQuery, run_check
from ctxrepair.check.sides import find_sides
from ctxrepair.cli.commands.check_hook import run_as_hook
from ctxrepair.cli.options import format_option, no_history_option
from ctxrepair.cli.output import annotations, methods
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.index.project import open_project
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
    check = CheckQuery(since, commit, not no_history, sensitivity, list_targets=output_format == "json")
    if hook:
        return run_as_hook(check, strict)
    project = open_project()
    report = run_check(project, check)
    if output_format == "sarif":
        places = changed_places(project, find_sides(project, since, commit), report) if report.results else []
        print_json(annotations.sarif(report, places))
    elif output_format == "github":
        click.echo("".join(f"{line}\n" for line in annotations.github(report)), nl=False)
    else:
        methods.warnings(report, project.repo, output_format)
    return int(strict and bool(report.results))
