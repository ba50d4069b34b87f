"""The options that `train fix` and `train encoder` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ctxrepair.cli.options import Command
from ctxrepair.models.local.recipe import Recipe

POSITIVE = click.FloatRange(min=0, max=1e6, min_open=True)


def source_options(base: str) -> Callable[[Command], Command]:
    """SOURCE..., --output and --base. That is None unless given: to name a model allows its download."""
    existing = click.Path(exists=True, path_type=Path)
    folder = click.Path(file_okay=False, path_type=Path)
    return _all_of(
        click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=existing),
        click.option("-o", "--output", required=True, type=folder, help="Where to write."),
        click.option("--base", metavar="MODEL", help=f"A model's name or folder.  [default: {base}]"),
    )


def recipe_options(usual: Recipe, smallest_batch: int = 1) -> Callable[[Command], Command]:
    """One for each field of a `Recipe`."""
    batch_sizes = click.IntRange(smallest_batch)
    counts = click.IntRange(1)
    return _all_of(
        click.option(
            "--epochs", type=POSITIVE, default=usual.epochs, metavar="N", help="Passes over the examples."
        ),
        click.option(
            "--learning-rate",
            type=POSITIVE,
            default=usual.learning_rate,
            metavar="RATE",
            help="At the start.",
        ),
        click.option(
            "--batch-size", type=batch_sizes, default=usual.batch_size, metavar="N", help="On each device."
        ),
        click.option(
            "--accumulation", type=counts, default=usual.accumulation, metavar="N", help="Batches a step."
        ),
    )


def _all_of(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def add_options(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options
