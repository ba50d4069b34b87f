"""`git ctx impact`."""

import click

from ctxrepair.api import Workspace
from ctxrepair.cli.commands.completion import complete_target
from ctxrepair.cli.options import encoder_option, format_option, no_history_option, rev_option, top_option
from ctxrepair.cli.output.impact import paths_for_runner, ranked_lists
from ctxrepair.cli.output.results import print_lines, quickfix
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.query import SCOPES, ImpactQuery, find_tests_to_run
from ctxrepair.impact.ranker import RankingOptions
from ctxrepair.index.places import PlaceKind
from ctxrepair.index.project import Project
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
    help="List from all files, the targets' own, or the others.",
)
@ranker_option
@encoder_option
@no_history_option
@click.option("--explain", is_flag=True, help="Show all the evidence, with call paths and commits.")
@format_option("quickfix", "mermaid", "tests")
@click.option("-z", "with_nul", is_flag=True, help="With --format tests: end each path with NUL.")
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
    with_nul: bool,
) -> None:
    """Rank the methods, declarations, tests and files likely to change with the targets.

    A TARGET is Foo#bar, Foo#bar(int), pkg.module.func, Foo, Foo#LIMIT, PATH#bar, PATH:LINE or PATH. With
    none, the targets are whatever changed in the working tree.

    `--format tests` prints only the test files. That is a ranking, not a safe selection.
    """
    if with_nul and output_format != "tests":
        raise CtxError("-z goes only with --format tests")
    workspace = Workspace()
    if output_format == "tests":
        options = RankingOptions(ranker, encoder, not no_history)
        query = ImpactQuery(targets, rev, staged, since, scope, top, explain, options)
        _print_tests(workspace.project, query, "\0" if with_nul else "\n")
        return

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
    if any(target.kind == PlaceKind.METHOD for target in report.targets) and not report.results:
        notice("there is no other method in this scope; ctx.include adds tests, generated and vendored code")
    elif report.targets and not (report.results or report.declarations or report.tests or report.files):
        notice("found nothing in this scope that uses it, mentions it or has changed with it")

    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "mermaid":
        from ctxrepair.cli.output.mermaid import mermaid

        print_lines(mermaid(report))
    elif output_format == "quickfix":
        print_lines(quickfix(report, workspace.project.repo))
    else:
        print_lines(ranked_lists(report, workspace.project.repo, explain))


def _print_tests(project: Project, query: ImpactQuery, end: str) -> None:
    listing = paths_for_runner(find_tests_to_run(project, query), project.repo, end)
    if not listing:
        notice("no test file was found; given no file, most runners run every test")
    click.echo(listing, nl=False)
