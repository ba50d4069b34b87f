from dataclasses import astuple
from pathlib import Path

import click

from ctxrepair.cli.commands.evaluate.options import (
    commits_option,
    print_summaries,
    print_table,
    task_file,
    task_options,
)
from ctxrepair.cli.commands.fix import models_option
from ctxrepair.cli.options import format_option
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.feedback import printable
from ctxrepair.index.project import open_project
from ctxrepair.learn.evaluate import fix
from ctxrepair.learn.evaluate.fix_cases import KINDS, read_cases, recent_cases, select_cases


@click.command()
@task_options
@models_option
@click.option(
    "--kind", "kinds", type=click.Choice(KINDS), multiple=True, help="Score only this kind of case."
)
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Score a fixed random sample.")
@commits_option(100)
@format_option()
def command(
    tasks: Path | None,
    repos: Path | None,
    only: tuple[str, ...],
    models: list[str],
    kinds: tuple[str, ...],
    sample: int | None,
    commits: int,
    output_format: str,
) -> None:
    """Measure `fix` on a task file or on this repository.

    Each case is a past fix of one hunk. A suggestion is right when it equals the commit's text, whitespace
    aside. TASKS has the columns repo, commit, parent, path, old_start, old_count, new_start and new_count.
    """
    cases = read_cases(task_file(tasks, repos, only)) if tasks else recent_cases(open_project(), commits)
    outcomes = fix.evaluate(select_cases(cases, kinds, sample), models)

    summaries = fix.summarise(outcomes)
    bands = fix.calibration(outcomes)
    weights = fix.supported_weights(outcomes)
    if output_format == "json":
        print_json({"version": 1, "scores": summaries, "calibration": bands, "weights": weights})
        return
    print_summaries(("", "cases", "top 1", "top 5", "top 20"), summaries)
    if bands:
        click.echo()
        print_table(("chance", "suggestions", "mean chance %", "right %"), map(astuple, bands))
    for name, weight in weights.items():
        click.echo(printable(f"\nThese cases support `weight = {weight:g}` for {name}, in models.toml."))
