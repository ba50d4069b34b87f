from pathlib import Path

import click

from ctxrepair.cli.commands.train.options import announce, training_options
from ctxrepair.feedback import plural
from ctxrepair.learn.train.check import train_check


@click.command()
@training_options("check.npz", commits=80)
def command(repositories: tuple[Path, ...], commits: int, output: Path) -> None:
    """Train the judgement of `check`, and set its sensitivities.

    It learns from real commits, whole and with one method put back, in each REPO or else in this repository.
    """
    cases = train_check(repositories or [Path()], commits, output)
    announce(plural(cases, "case"), "checkModel", output)
