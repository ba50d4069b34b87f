import click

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
        project.cache.folder.mkdir(parents=True, exist_ok=True)
        with locked(project.cache.folder, wait=False) as alone:
            if alone:
                _build(project, rev, encoder)
        return
    elif not status:
        _build(project, rev, encoder)

    index = project.last_index()
    files, methods, calls = (len(index.entries), len(index), len(index.graph.caller)) if index else (0, 0, 0)
    folder, size = str(project.cache.folder), project.cache.size()
    if output_format == "json":
        print_json(
            {"version": 1, "files": files, "methods": methods, "calls": calls, "cache": folder, "bytes": size}
        )
        return
    counts = f"{plural(methods, 'method')} and {plural(calls, 'call')} in {plural(files, 'file')}"
    click.echo(f"Indexed: {counts if index else 'nothing'}")
    click.echo(f"Cache:   {size / 2**20:.1f} MB in {printable(folder)}")


def _build(project: Project, rev: str | None, encoder: str | None) -> None:
    built = project.index(project.snapshot(rev))
    report_skipped(built)
    if len(built):  # one ranking reads what all of them share: embeddings and recent history
        open_ranker(project, built, RankingOptions(encoder=encoder)).rank(0)
