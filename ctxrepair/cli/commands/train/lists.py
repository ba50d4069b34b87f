from pathlib import Path

import click

from ctxrepair.cli.commands.train.options import announce, training_options
from ctxrepair.feedback import plural
from ctxrepair.learn.train.lists import train_lists


@click.command()
@training_options("lists.npz", commits=36)
def command(repositories: tuple[Path, ...], commits: int, output: Path) -> None:
    """Train the lists of tests, declarations and files of `impact`.

    It learns from small commits, in each REPO or else in this repository. A list with too few examples
    stays as it was shipped. An interrupted run resumes.
    """
    queries = train_lists(repositories or [Path()], commits, output)
    announce(plural(queries, "ranking"), "listsModel", output)
