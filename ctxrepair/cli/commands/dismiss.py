"""`git ctx dismiss`."""

import click

from ctxrepair.check import dismissals
from ctxrepair.cli.commands.completion import complete_target
from ctxrepair.errors import CtxError
from ctxrepair.feedback import printable
from ctxrepair.index.places import Place
from ctxrepair.index.project import Project, open_project
from ctxrepair.index.targets import resolve


@click.command()
@click.argument("first", metavar="METHOD", shell_complete=complete_target)
@click.argument("second", metavar="METHOD", shell_complete=complete_target)
def command(first: str, second: str) -> None:
    """Stop `check` from bringing up a pair of methods.

    The pair goes into .ctx-dismissed, which the team can commit. Delete its line to undo this.
    """
    project = open_project()
    pair = dismissals.pair_of(_one_method(project, first), _one_method(project, second))
    names = printable(dismissals.line_of(pair))
    if dismissals.dismiss(project.repo, pair):
        click.echo(f"Dismissed {names}. Commit {dismissals.FILE} to share this.")
    else:
        click.echo(f"{names} was dismissed already.")


def _one_method(project: Project, target: str) -> Place:
    try:
        index, methods = resolve(project, project.snapshot(), [target])
    except CtxError:  # the change may have removed it
        index, methods = resolve(project, project.snapshot("HEAD"), [target])
    by_name = {}  # overloads have one name, and so count as one method
    for method in map(index.method, methods):
        by_name[dismissals.name_of(method)] = method
    names = list(by_name)
    if len(names) > 1:
        raise CtxError(f"'{target}' is {len(names)} methods; name one, such as {names[0]}")
    return by_name[names[0]]
