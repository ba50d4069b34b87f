from dataclasses import astuple
from pathlib import Path

import click

from ctxrepair.cli.commands.evaluate.options import clones_folder, commits_option, print_table, task_options
from ctxrepair.cli.options import format_option, no_history_option
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.index.project import open_project
from ctxrepair.learn.evaluate import check
from ctxrepair.learn.evaluate.change_sets import read_suites
from ctxrepair.repo.settings import SENSITIVITIES, Settings


@click.command()
@task_options
@commits_option(200)
@no_history_option
@format_option()
def command(
    tasks: Path | None,
    repos: Path | None,
    only: tuple[str, ...],
    commits: int,
    no_history: bool,
    output_format: str,
) -> None:
    """Measure how often `check` speaks, and what it catches.

    Each commit is judged whole, and then with each of its methods put back as it was. Without TASKS, the
    commits are this repository's last that change a method.
    """
    if tasks:
        chosen = Settings().sensitivity
        trials = check.evaluate(read_suites(tasks, clones_folder(repos), only), not no_history)
    else:
        project = open_project(replaying=True)
        chosen = project.settings.sensitivity
        trials = check.replay(project, commits, not no_history)
    summaries = {sensitivity: check.summarise(trials, sensitivity) for sensitivity in SENSITIVITIES}
    warned = [trial.commit for trial in trials if trial.spoke and trial.sensitivity == chosen]
    if output_format == "json":
        print_json({"version": 1, **summaries, "warned": warned})
        return
    header = ("sensitivity", "commits", "spoke %", "with one hidden", "caught %", "precision %")
    print_table(header, ((name, *astuple(summary)) for name, summary in summaries.items()))
    if warned and not tasks:
        click.echo(f"\nTo see what it said at `{chosen}`:")
        click.echo("\n".join(f"  git ctx check --commit {commit[:10]}" for commit in warned[:10]))
