"""What the `eval` commands share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

import click

from ctxrepair.cli.options import Command
from ctxrepair.errors import CtxError
from ctxrepair.feedback import printable
from ctxrepair.learn.evaluate.harness import TaskFile


def task_options(command: Command) -> Command:
    """TASKS.csv, --repos and --project."""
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


def task_file(tasks: Path, repos: Path | None, only: Sequence[str]) -> TaskFile:
    """From the values of `task_options`."""
    if repos is None:
        raise CtxError("a task file needs --repos DIR, a folder with a clone of each of its projects")
    return TaskFile(tasks, repos, only)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is text; the others are figures."""
    lines = [list(header)]
    for row in rows:
        lines.append([_cell_text(cell) for cell in row])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *figures in lines:
        cells = [name.ljust(widths[0])]
        for figure, width in zip(figures, widths[1:], strict=True):
            cells.append(figure.rjust(width))
        click.echo(printable("  ".join(cells)))


def print_summaries(header: Sequence[str], summaries: Mapping[str, Any]) -> None:
    """A row for each name, with the fields of its dataclass."""
    print_table(header, [(name, *astuple(summary)) for name, summary in summaries.items()])


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.1f}"
    return str(cell)
