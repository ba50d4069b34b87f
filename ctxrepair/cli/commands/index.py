"""`git ctx index`."""

import click

from ctxrepair.check.preparing import prepare
from ctxrepair.cli.options import encoder_option, format_option, rev_option
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.errors import CtxError
from ctxrepair.feedback import plural, printable
from ctxrepair.files import locked
from ctxrepair.impact.ranker import RankingOptions, open_ranker
from ctxrepair.index.project import Project, open_project, report_skipped


@click.command()
@click.option("--status", is_flag=True, help="Describe the cache, and build nothing.")
@click.option("--clear", is_flag=True, help="Delete this repository's cache.")
@click.option("--background", is_flag=True, hidden=True, help="Give way to another such run.")
@rev_option
@encoder_option
@format_option()
def command(
    status: bool, clear: bool, background: bool, rev: str | None, encoder: str | None, output_format: str
) -> None:
    """Build or refresh the cache ahead of time.

    This is never required: every query brings the cache up to date.
    """
    if status and clear:
        raise CtxError("--status cannot go with --clear; give only one of them")
    project = open_project()
    if clear:
        project.cache.clear()
    elif background:
        _build_unless_another_does(project, rev, encoder)
        return
    elif not status:
        _build(project, rev, encoder)
    _print_status(project, output_format)


def _build(project: Project, rev: str | None, encoder: str | None) -> None:
    snapshot = project.snapshot(rev)
    index = prepare(project, snapshot)
    report_skipped(index)
    if len(index):  # one ranking reads what all of them share: embeddings and recent history
        open_ranker(project, index, RankingOptions(encoder=encoder)).rank(0)


def _build_unless_another_does(project: Project, rev: str | None, encoder: str | None) -> None:
    project.cache.folder.mkdir(parents=True, exist_ok=True)
    with locked(project.cache.folder, wait=False) as alone:
        if alone:
            _build(project, rev, encoder)


def _print_status(project: Project, output_format: str) -> None:
    files = methods = calls = 0
    contents = "nothing"
    if index := project.last_index():
        files = len(index.entries)
        methods = len(index)
        calls = len(index.graph.caller)
        contents = f"{plural(methods, 'method')} and {plural(calls, 'call')} in {plural(files, 'file')}"
    folder = str(project.cache.folder)
    size = project.cache.size()

    if output_format == "json":
        print_json(
            {"version": 1, "files": files, "methods": methods, "calls": calls, "cache": folder, "bytes": size}
        )
    else:
        click.echo(f"Indexed: {contents}")
        click.echo(f"Cache:   {size / 2**20:.1f} MB in {printable(folder)}")
