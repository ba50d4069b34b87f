from dataclasses import astuple
from pathlib import Path

import click

from ctxrepair.cli.commands.evaluate.options import clones_folder, commits_option, print_table, task_options
from ctxrepair.cli.commands.impact import ranker_option
from ctxrepair.cli.options import encoder_option, format_option, no_history_option
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.impact.athena.propagation import HOPS
from ctxrepair.impact.ranker import RankingOptions
from ctxrepair.index.project import open_project
from ctxrepair.learn.evaluate import impact
from ctxrepair.learn.evaluate.change_sets import own_suite, read_suites
from ctxrepair.learn.evaluate.impact import MAIN, MEASURES, SETTINGS, summarise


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
    suites = (
        read_suites(tasks, clones_folder(repos), only)
        if tasks
        else [own_suite(open_project(replaying=True), commits)]
    )
    theirs = impact.read_ranks(compare) if compare else None
    outcomes = impact.evaluate(suites, RankingOptions(ranker, encoder, not no_history, hops), ablate)

    summaries = {setting: summarise(outcomes, setting) for setting in SETTINGS}
    variants = dict.fromkeys(outcome.variant for outcome in outcomes if outcome.variant != MAIN)
    ablation = {
        name: {setting: summarise(outcomes, setting, name) for setting in SETTINGS} for name in variants
    }
    bands = impact.calibration(outcomes)
    gains = impact.paired_gains(outcomes, theirs) if theirs else []
    if output_format == "json":
        extras = {"ablation": ablation, "calibration": bands, "comparison": gains}
        print_json({"version": 1, **summaries, **{name: value for name, value in extras.items() if value}})
        return

    print_table(("", "tasks", *MEASURES), ((name, *astuple(each)) for name, each in summaries.items()))
    if ablation:
        click.echo()
        rows = (
            (name, *astuple(each["whole"])[1:], *astuple(each["outer"])[1:])
            for name, each in ablation.items()
        )
        print_table(("", *MEASURES, "outer mRR", *MEASURES[1:]), rows)
    if bands:
        click.echo()
        print_table(("score", "results", "mean score %", "changed %"), map(astuple, bands))
    if gains:
        click.echo()
        print_table(("", "tasks", "gain", "95% from", "to"), map(astuple, gains))
