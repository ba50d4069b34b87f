from pathlib import Path

import click

from ctxrepair.cli.commands.train.options import announce, training_options
from ctxrepair.feedback import plural
from ctxrepair.learn.train.check import train_check
from ctxrepair.learn.train.leftovers import train_leftovers


@click.command()
@training_options("check.npz", commits=80)
@click.option(
    "--only",
    type=click.Choice(["methods", "leftovers"]),
    help="Train one of the two models, and use the shipped one for the other.",
)
def command(repositories: tuple[Path, ...], commits: int, output: Path, only: str | None) -> None:
    """Train the judgement of `check`, and set its sensitivities.

    It learns which methods go together and what text is left behind, from real commits in each REPO or else
    in this repository: whole, with a part put back, and as later commits completed them.
    """
    folders = repositories or [Path()]
    cases = 0
    if only != "leftovers":
        cases += train_check(folders, commits, output)
    if only != "methods":
        cases += train_leftovers(folders, commits, output, beside_methods=only is None)
    announce(plural(cases, "case"), "checkModel", output)
