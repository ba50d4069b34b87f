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
from ctxrepair.cli.commands.impact import ranker_option
from ctxrepair.cli.options import encoder_option, format_option, no_history_option
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.impact.athena import HOPS
from ctxrepair.impact.ranker import RankingOptions
from ctxrepair.index.project import open_project
from ctxrepair.learn.evaluate import impact
from ctxrepair.learn.evaluate.change_sets import read_change_sets, recent_change_sets
from ctxrepair.learn.evaluate.impact_figures import (
    MEASURE_NAMES,
    ImpactFigures,
    read_rival_measures,
    summarise,
)


@click.command()
@task_options
@commits_option(100)
@ranker_option
@encoder_option
@no_history_option
@click.option(
    "--hops", type=click.IntRange(0, HOPS), default=HOPS, metavar="N", help="0 turns propagation off."
)
@click.option("--ablate", is_flag=True, help="Also score without each kind of evidence.")
@click.option(
    "--compare",
    metavar="RANKS.csv",
    type=click.Path(path_type=Path),
    help="Another system's rank on each task.",
)
@format_option()
def command(
    tasks: Path | None,
    repos: Path | None,
    only: tuple[str, ...],
    commits: int,
    ranker: str | None,
    encoder: str | None,
    no_history: bool,
    hops: int,
    ablate: bool,
    compare: Path | None,
    output_format: str,
) -> None:
    """Measure `impact` on a task file or on this repository.

    Each method of a past commit is the target in turn, and the commit's other methods are the answers.
    TASKS has the columns repo, parent_commit, file_path and method_name.
    """
    if tasks:
        suites = read_change_sets(task_file(tasks, repos, only))
    else:
        suites = [recent_change_sets(open_project(replaying=True), commits)]
    rival = read_rival_measures(compare) if compare else {}
    outcomes = impact.evaluate(suites, RankingOptions(ranker, encoder, not no_history, hops), ablate)

    figures = summarise(outcomes, rival)
    if output_format == "json":
        _print_as_json(figures)
    else:
        _print_as_tables(figures)


def _print_as_json(figures: ImpactFigures) -> None:
    document: dict[str, object] = {"version": 1, **figures.by_scope}
    if figures.ablation:
        document["ablation"] = figures.ablation
    if figures.calibration:
        document["calibration"] = figures.calibration
    if figures.gains:
        document["comparison"] = figures.gains
    print_json(document)


def _print_as_tables(figures: ImpactFigures) -> None:
    print_summaries(("", "tasks", *MEASURE_NAMES), figures.by_scope)
    if figures.ablation:
        rows = []
        for variant, by_scope in figures.ablation.items():
            whole = by_scope[impact.WHOLE]
            outer = by_scope[impact.OUTER]
            rows.append(
                (variant, whole.mrr, whole.map, whole.hit_at_10, outer.mrr, outer.map, outer.hit_at_10)
            )
        click.echo()
        print_table(("", *MEASURE_NAMES, "outer mRR", "mAP", "HIT@10"), rows)
    if figures.calibration:
        click.echo()
        print_table(("score", "results", "mean score %", "changed %"), map(astuple, figures.calibration))
    if figures.gains:
        click.echo()
        print_table(("", "tasks", "gain", "95% from", "to"), map(astuple, figures.gains))
