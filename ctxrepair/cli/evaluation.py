"""What the `eval` commands share."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from ctxrepair.cli.common import Command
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
