"""What the `train` commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from ctxrepair.cli.options import Command
from ctxrepair.feedback import shell_word


def training_options(output: str, commits: int) -> Callable[[Command], Command]:
    def in_a_folder(_context: click.Context, _parameter: click.Parameter, path: Path) -> Path:
        if not path.absolute().parent.is_dir():
            raise click.BadParameter(f"there is no folder {path.parent}.")
        return path

    repositories = click.argument(
        "repositories", metavar="[REPO]...", nargs=-1, type=click.Path(path_type=Path)
    )
    how_many = click.option(
        "--commits",
        type=click.IntRange(min=1),
        default=commits,
        metavar="N",
        help=f"The most to take from each repository.  [default: {commits}]",
    )
    where = click.option(
        "--output",
        "-o",
        type=click.Path(dir_okay=False, path_type=Path),
        default=output,
        callback=in_a_folder,
        help=f"Where to write the model.  [default: {output}]",
    )
    return lambda command: repositories(how_many(where(command)))


def announce(examples: str, setting: str, output: Path) -> None:
    click.echo(f"Trained on {examples}. To use the model:")
    click.echo(f"  git config ctx.{setting} {shell_word(str(output.absolute()))}")
