"""`git ctx train fix`"""

from pathlib import Path

import click

from ctxrepair.cli.commands.train.recipe import recipe_options, source_options
from ctxrepair.cli.options import format_option
from ctxrepair.cli.output.terminal import print_json, styled
from ctxrepair.feedback import plural, shell_word
from ctxrepair.models.local.recipe import REPAIR, Recipe
from ctxrepair.models.schema import read_windows
from ctxrepair.models.spec import PAPER_WINDOWS, Window
from ctxrepair.repo.settings import read_settings


def _windows(_: click.Context, __: click.Parameter, text: str) -> tuple[Window, ...]:
    try:
        return read_windows(text)
    except ValueError as expected:
        raise click.BadParameter(f"it takes {expected}, with commas between.") from None


@click.command(context_settings={"show_default": True})
@source_options(base="codet5-small")
@click.option(
    "--windows",
    default=",".join(map(str, PAPER_WINDOWS)),
    callback=_windows,
    metavar="B/A,...",
    help="Lines before/after the bug.",
)
@click.option("--shared", is_flag=True, help="Train one checkpoint for all windows, not one each.")
@recipe_options(REPAIR)
@click.option("--tokens", type=click.IntRange(16), default=1024, metavar="N", help="Longest input or answer.")
@click.option(
    "--held-out", type=click.IntRange(0), default=200, metavar="N", help="Most fixes to measure on."
)
@format_option()
def command(
    sources: tuple[Path, ...],
    output: Path,
    base: str | None,
    windows: tuple[Window, ...],
    shared: bool,
    epochs: float,
    learning_rate: float,
    batch_size: int,
    accumulation: int,
    tokens: int,
    held_out: int,
    output_format: str,
) -> None:
    """Fine-tune CodeT5 on past fixes, one checkpoint a window.

    A SOURCE is a repository, or JSONL as a file or a folder. After an interruption, the same command resumes.
    """
    from ctxrepair.learn.train.finetune import FinetunePlan, finetune

    recipe = Recipe(epochs, learning_rate, batch_size, accumulation)
    plan = FinetunePlan(sources, output, base, windows, shared, tokens, held_out, recipe)
    record = finetune(plan, read_settings())
    if record is None:  # another process of `torchrun` reports
        return
    if output_format == "json":
        print_json(record)
        return
    click.echo(f"Trained on {plural(record['examples'], 'example')}, with {record['held_out']} held out.")
    for voter, share in record["top5"].items():
        click.echo(f"  {voter:<10} {share:6.1%} fixed in the top 5")
    members = shell_word(f"edits,{output.absolute()}")
    click.echo(styled(f"Use it with: git ctx fix --models {members} PATH:LINE"))
