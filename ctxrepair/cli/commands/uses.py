"""`git ctx uses`."""

import click

from ctxrepair.api import Workspace
from ctxrepair.cli.commands.completion import complete_target
from ctxrepair.cli.options import format_option, rev_option
from ctxrepair.cli.output.results import print_lines
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.cli.output.uses import use_list


@click.command()
@click.argument("target", shell_complete=complete_target)
@rev_option
@format_option()
def command(target: str, rev: str | None, output_format: str) -> None:
    """List every place that refers to the target, tests included.

    TARGET is a method, a type, a field, a constant or a file, named as for `impact`. A use of which only the
    name matches is marked.
    """
    workspace = Workspace()
    report = workspace.uses(target, rev=rev)
    if output_format == "json":
        print_json(report.to_json())
    else:
        print_lines(use_list(report, workspace.project.repo))
