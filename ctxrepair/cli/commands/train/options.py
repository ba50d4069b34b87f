"""What the `train` commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from ctxrepair.cli.options import Command
from ctxrepair.feedback import shell_word


def training_options(output: str, commits: int) -> Callable[[Command], Command]:
    """REPO..., --commits and --output, with the defaults given."""
    repositories_argument = click.argument(
        "repositories", metavar="[REPO]...", nargs=-1, type=click.Path(path_type=Path)
    )
    commits_option = click.option(
        "--commits",
        type=click.IntRange(min=1),
        default=commits,
        metavar="N",
        help=f"The most to take from each repository.  [default: {commits}]",
    )
    output_option = click.option(
        "--output",
        "-o",
        type=click.Path(dir_okay=False, path_type=Path),
        default=output,
        callback=_require_folder,
        help=f"Where to write the model.  [default: {output}]",
    )

    def add_options(command: Command) -> Command:
        return repositories_argument(commits_option(output_option(command)))

    return add_options


def announce(examples: str, setting: str, output: Path) -> None:
    """Say what was learned from, and how to select the model."""
    click.echo(f"Trained on {examples}. To use the model:")
    click.echo(f"  git config ctx.{setting} {shell_word(str(output.absolute()))}")


def _require_folder(_context: click.Context, _parameter: click.Parameter, path: Path) -> Path:
    """Refuse an output that cannot be written, before the hours of training."""
    if not path.absolute().parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}.")
    return path
