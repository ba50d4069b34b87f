from pathlib import Path

import click

from ctxrepair.cli.commands.train.options import announce, training_options
from ctxrepair.feedback import plural
from ctxrepair.learn.evaluate.fix import summarise_ranks
from ctxrepair.learn.train.edits import train_edits


@click.command()
@training_options("edits.npz", commits=12_000)
@click.option(
    "--ranked", type=click.IntRange(min=1), metavar="N", help="Save time: fit the ranker to the first N only."
)
def command(repositories: tuple[Path, ...], commits: int, output: Path, ranked: int | None) -> None:
    """Train the built-in `edits` member of `fix`.

    It learns rewrite rules and a ranker from the small changes in each REPO, or else in this repository.
    The more projects, the better it does on a new one.
    """
    trained = train_edits(repositories or [Path()], commits, ranked)
    trained.model.save(output)
    held_out = summarise_ranks(trained.held_out_ranks)
    click.echo(
        f"On {held_out.cases:,} held-out fixes: top 1 {held_out.top_1:.1f}%, top 5 {held_out.top_5:.1f}%."
    )
    examples = f"{plural(trained.changes, 'change')}, ranking {trained.examples:,} of them"
    announce(examples, "editsModel", output)
