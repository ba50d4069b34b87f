"""What the `eval` commands share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import click

from ctxrepair.cli.options import Command
from ctxrepair.errors import CtxError
from ctxrepair.feedback import printable


def task_options(command: Command) -> Command:
    tasks = click.argument("tasks", metavar="[TASKS.csv]", type=click.Path(path_type=Path), required=False)
    repos = click.option(
        "--repos",
        metavar="DIR",
        type=click.Path(path_type=Path),
        help="Holds a clone of each project in TASKS.",
    )
    only = click.option("--project", "only", metavar="NAME", multiple=True, help="Score only this project.")
    return tasks(repos(only(command)))


def commits_option(default: int) -> Callable[[Command], Command]:
    help_text = f"How many to replay when there is no TASKS.  [default: {default}]"
    return click.option("--commits", type=click.IntRange(min=1), default=default, metavar="N", help=help_text)


def clones_folder(repos: Path | None) -> Path:
    if repos is None:
        raise CtxError("a task file needs --repos DIR, a folder with a clone of each of its projects")
    return repos


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is text; the others are figures."""
    cells = [
        header,
        *([f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for name, *figures in cells:
        aligned = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=True))
        click.echo(printable("  ".join([name.ljust(widths[0]), *aligned])))
