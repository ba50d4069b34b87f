from pathlib import Path

import click

from ctxrepair.cli.commands.train.options import announce, training_options
from ctxrepair.feedback import plural
from ctxrepair.index.project import open_project
from ctxrepair.learn.train.impact import train_impact
from ctxrepair.learn.train.reranker import train_reranker


@click.command()
@training_options("impact.npz", commits=80)
@click.option(
    "--reranker",
    is_flag=True,
    help="Keep the trees of the model in use, and train only the network that reranks their best results.",
)
def command(repositories: tuple[Path, ...], commits: int, output: Path, reranker: bool) -> None:
    """Train the ranker of `impact`.

    It learns from commits that modify several methods, in each REPO or else in this repository. An
    interrupted run resumes.
    """
    folders = repositories or [Path()]
    if reranker:
        base = open_project(folders[0]).settings.impact_model
        targets = train_reranker(folders, commits, base, output)
    else:
        targets = train_impact(folders, commits, output)
    announce(plural(targets, "target"), "impactModel", output)
