"""`git ctx impact`."""

import click

from ctxrepair.api import Workspace
from ctxrepair.cli.commands.completion import complete_target
from ctxrepair.cli.options import encoder_option, format_option, no_history_option, rev_option, top_option
from ctxrepair.cli.output.impact import ranked_list
from ctxrepair.cli.output.results import print_lines, quickfix
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.feedback import notice
from ctxrepair.impact.query import SCOPES
from ctxrepair.repo.settings import RANKERS

ranker_option = click.option(
    "--ranker", type=click.Choice(RANKERS), help="The trained ranker, or the paper's.  [default: learned]"
)


@click.command()
@click.argument("targets", metavar="[TARGET]...", nargs=-1, shell_complete=complete_target)
@click.option("--staged", is_flag=True, help="The targets are the staged change.")
@click.option("--since", metavar="REV", help="The targets are all changes since the merge base with REV.")
@rev_option
@top_option(10)
@click.option(
    "--scope",
    type=click.Choice(SCOPES),
    default="all",
    help="Rank all methods, the target's file, or others.",
)
@ranker_option
@encoder_option
@no_history_option
@click.option("--explain", is_flag=True, help="Show all the evidence, with call paths and commits.")
@format_option("quickfix", "mermaid")
def command(
    targets: tuple[str, ...],
    staged: bool,
    since: str | None,
    rev: str | None,
    top: int,
    scope: str,
    ranker: str | None,
    encoder: str | None,
    no_history: bool,
    explain: bool,
    output_format: str,
) -> None:
    """Rank the methods likely to change with the targets.

    A TARGET is Foo#bar, Foo#bar(int), pkg.module.func, PATH#bar, PATH:LINE or PATH. With none, the targets
    are the methods changed in the working tree.
    """
    workspace = Workspace()
    report = workspace.impact(
        *targets,
        rev=rev,
        staged=staged,
        since=since,
        scope=scope,
        top=top,
        ranker=ranker,
        encoder=encoder,
        history=not no_history,
        explain=explain,
    )
    if report.targets and not report.results:
        notice("there is no other method in this scope; ctx.include adds tests, generated and vendored code")

    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "mermaid":
        from ctxrepair.cli.output.mermaid import mermaid

        print_lines(mermaid(report))
    elif output_format == "quickfix":
        print_lines(quickfix(report, workspace.project.repo))
    else:
        print_lines(ranked_list(report, workspace.project.repo, explain))
