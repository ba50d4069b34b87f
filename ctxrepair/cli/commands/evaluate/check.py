from pathlib import Path

import click

from ctxrepair.cli.commands.evaluate.options import commits_option, print_summaries, task_file, task_options
from ctxrepair.cli.options import format_option, no_history_option
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.index.project import open_project
from ctxrepair.learn.evaluate import check, omissions
from ctxrepair.learn.evaluate.change_sets import read_change_sets
from ctxrepair.learn.evaluate.harness import TaskFile
from ctxrepair.repo.settings import SENSITIVITIES, Settings

COMMITS_LISTED = 10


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

    TASKS may list real omissions, in the columns repo, commit, path, line and end_line. Otherwise each commit
    is judged whole, and then with each of its methods put back as it was. Without TASKS, the commits are this
    repository's last that change a method.
    """
    history = not no_history
    if tasks and omissions.holds_omissions(tasks):
        _score_omissions(task_file(tasks, repos, only), history, output_format)
        return
    if tasks:
        sensitivity = Settings().sensitivity
        outcomes = check.evaluate_change_sets(read_change_sets(task_file(tasks, repos, only)), history)
    else:
        project = open_project(replaying=True)
        sensitivity = project.settings.sensitivity
        outcomes = check.evaluate_recent_commits(project, commits, history)

    summaries = {name: check.summarise(outcomes, name) for name in SENSITIVITIES}
    alone = {name: check.summarise_alone(outcomes, name) for name in SENSITIVITIES}
    warned = check.commits_warned_of(outcomes, sensitivity)
    if output_format == "json":
        print_json({"version": 1, **summaries, "alone": alone, "warned": warned})
        return
    header = ("sensitivity", "commits", "spoke %", "with one hidden", "caught %", "precision %")
    print_summaries(header, summaries)
    click.echo("\nOf hidden methods whose file the commit then leaves untouched:")
    print_summaries(("sensitivity", "commits", "caught %"), alone)
    if warned and not tasks:
        click.echo(f"\nTo see what it said at `{sensitivity}`:")
        for commit in warned[:COMMITS_LISTED]:
            click.echo(f"  git ctx check --commit {commit[:10]}")


def _score_omissions(tasks: TaskFile, history: bool, output_format: str) -> None:
    outcomes = omissions.evaluate_omissions(omissions.read_omissions(tasks), history)
    summaries = {name: omissions.summarise_omissions(outcomes, name) for name in SENSITIVITIES}
    kinds = omissions.summarise_by("kind", outcomes, Settings().sensitivity)
    languages = omissions.summarise_by("language", outcomes, Settings().sensitivity)
    if output_format == "json":
        print_json({"version": 1, **summaries, "kinds": kinds, "languages": languages})
        return
    header = ("omissions", "caught %", "in ten listed %", "ordinary commits", "false alarms %")
    print_summaries(("sensitivity", *header), summaries)
    for title, group in (("kind", kinds), ("language", languages)):
        if group:
            click.echo()
            print_summaries((title, *header), group)
