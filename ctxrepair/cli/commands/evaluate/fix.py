from dataclasses import astuple
from pathlib import Path

import click

from ctxrepair.cli.commands.evaluate.options import clones_folder, commits_option, print_table, task_options
from ctxrepair.cli.commands.fix import models_option
from ctxrepair.cli.options import format_option
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.learn.evaluate import fix


@click.command()
@task_options
@models_option
@click.option(
    "--kind", "kinds", type=click.Choice(fix.KINDS), multiple=True, help="Score only this kind of case."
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
    cases = fix.read_cases(tasks, clones_folder(repos), only) if tasks else fix.own_cases(commits)
    outcomes = fix.evaluate(fix.choose(cases, kinds, sample), models)
    scores, bands = fix.scores(outcomes), fix.calibration(outcomes)
    if output_format == "json":
        figures = {name: vars(each) for name, each in scores.items()}
        print_json({"version": 1, "scores": figures, "calibration": list(map(vars, bands))})
        return
    print_table(
        ("", "cases", "top 1", "top 5", "top 20"), ((name, *astuple(each)) for name, each in scores.items())
    )
    if bands:
        click.echo()
        print_table(("chance", "suggestions", "mean chance %", "right %"), map(astuple, bands))
