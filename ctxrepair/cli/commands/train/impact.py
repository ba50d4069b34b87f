from pathlib import Path

import click

from ctxrepair.cli.commands.train.options import announce, training_options
from ctxrepair.feedback import plural
from ctxrepair.learn.train.impact import train_impact


@click.command()
@training_options("impact.npz", commits=80)
def command(repositories: tuple[Path, ...], commits: int, output: Path) -> None:
    """Train the ranker of `impact`.

    It learns from commits that modify several methods, in each REPO or else in this repository. An
    interrupted run resumes.
    """
    targets = train_impact(repositories or [Path()], commits, output)
    announce(plural(targets, "target"), "impactModel", output)
