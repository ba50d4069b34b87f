"""`git ctx train encoder`"""

from pathlib import Path

import click

from ctxrepair.cli.commands.train.recipe import recipe_options, source_options
from ctxrepair.cli.options import format_option
from ctxrepair.cli.output.terminal import print_json, styled
from ctxrepair.feedback import plural, shell_word
from ctxrepair.models.local.recipe import CODE_SEARCH, Recipe
from ctxrepair.repo.settings import read_settings


@click.command(context_settings={"show_default": True})
@source_options(base="graphcodebert")
@recipe_options(CODE_SEARCH, smallest_batch=2)
@click.option(
    "--tokens", type=click.IntRange(16), metavar="N", help="Longest input.  [default: that of the base]"
)
@click.option(
    "--examples", type=click.IntRange(2), metavar="N", help="Most methods to learn from.  [default: all]"
)
@click.option(
    "--held-out", type=click.IntRange(0), default=1000, metavar="N", help="Most methods to measure on."
)
@format_option()
def command(
    sources: tuple[Path, ...],
    output: Path,
    base: str | None,
    epochs: float,
    learning_rate: float,
    batch_size: int,
    accumulation: int,
    tokens: int | None,
    examples: int | None,
    held_out: int,
    output_format: str,
) -> None:
    """Fine-tune an encoder of `impact` on code search.

    It learns to find a method from the first line of its documentation. A SOURCE is a repository, or
    CodeSearchNet's JSONL as a file or a folder. After an interruption, the same command resumes.
    """
    from ctxrepair.learn.train.encoder import EncoderPlan, train_encoder

    recipe = Recipe(epochs, learning_rate, batch_size, accumulation)
    plan = EncoderPlan(sources, output, base, tokens, examples, held_out, recipe)
    record = train_encoder(plan, read_settings())
    if record is None:  # another process of `torchrun` reports
        return
    if output_format == "json":
        print_json(record)
        return
    click.echo(f"Trained on {plural(record['examples'], 'method')}, with {record['held_out']:,} held out.")
    if scores := record["mrr"]:
        change = f"{scores['before']:.1%} before, {scores['after']:.1%} after"
        click.echo(f"  Mean reciprocal rank of those, sought by their doc lines: {change}")
    click.echo(styled(f"Use it with: git ctx impact --encoder {shell_word(str(output.absolute()))} TARGET"))
