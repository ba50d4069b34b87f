import re
import sys
from dataclasses import replace

import click

from ctxrepair.api import Workspace
from ctxrepair.cli.options import format_option, rev_option, top_option
from ctxrepair.cli.output.fixes import place_of, print_suggestions, print_twins
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural, printable
from ctxrepair.fix.patch import apply
from ctxrepair.fix.report import FixReport, Twin
from ctxrepair.index.project import Project

EXIT_NO_FIX_PASSES = 1

_SECONDS = click.FloatRange(min=0, max=10**6, min_open=True)

models_option = click.option(
    "--models",
    metavar="A,B",
    multiple=True,
    callback=lambda _context, _parameter, given: re.findall(r"[^,]+", ",".join(given).replace(", ", ",")),
    help="Members of the ensemble: edits, or models from models.toml.",
)


@click.command()
@click.argument("place", required=False)
@click.option("--insert", is_flag=True, help="The lines are right, but code is missing after them.")
@models_option
@top_option(5)
@click.option(
    "--apply",
    "chosen",
    metavar="[N]",
    is_flag=False,
    flag_value="1",
    help="Apply suggestion N, or the first.",
)
@click.option("--interactive", "-i", is_flag=True, help="Pick a suggestion to apply.")
@click.option("--everywhere", is_flag=True, help="Also make the applied edit wherever the same code is.")
@click.option("--test", metavar="CMD", help="Keep only fixes with which this failing command passes.")
@click.option("--timeout", type=_SECONDS, metavar="SECONDS", help="The limit for one run of CMD.")
@click.option(
    "--budget", type=_SECONDS, default=600, metavar="SECONDS", help="For all of --test.  [default: 600]"
)
@click.option("--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="The most runs of CMD at once.")
@click.option(
    "--share",
    metavar="PATH",
    multiple=True,
    help="Link this folder into the scratch copy, where CMD can change it. Repeatable.",
)
@rev_option
@format_option("patch")
def command(
    place: str | None,
    insert: bool,
    models: list[str],
    top: int,
    chosen: str | None,
    interactive: bool,
    everywhere: bool,
    test: str | None,
    timeout: float | None,
    budget: float,
    jobs: int | None,
    share: tuple[str, ...],
    rev: str | None,
    output_format: str,
) -> int:
    """Suggest fixes for faulty lines.

    PLACE is PATH:LINE, PATH:LINE-END, or a method to search, such as Foo#bar. With --test it can be left
    out: the failure's stack trace and the uncommitted change then say where to look. Nothing is written
    without --apply or -i.
    """
    if chosen is not None and place is None and not chosen.isdecimal():
        place, chosen = chosen, "1"  # as in `--apply Foo.java:42`
    rank = _rank(chosen)
    if rev is not None and (rank or interactive):
        raise CtxError("--rev only reads; check the revision out to apply a fix")
    if interactive and (rank or output_format != "text" or not (sys.stdin.isatty() and sys.stdout.isatty())):
        raise CtxError("-i asks in a terminal, without --apply or --format; in a script, use --apply N")
    if everywhere and not (rank or interactive):
        raise CtxError("--everywhere repeats an applied fix; add --apply")

    workspace = Workspace()
    report = workspace.fix(
        place,
        insert=insert,
        rev=rev,
        models=models,
        top=top and max(top, rank),
        test=test,
        timeout=timeout,
        budget=budget,
        jobs=jobs or 0,
        share=share,
    )
    if interactive:
        print_suggestions(report)
        rank = _ask_for_rank(report)
    if rank and (report.results or not report.tests):
        report = _apply(workspace.project, report, rank, everywhere)

    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "patch":
        for suggestion in report.results[max(rank - 1, 0) :][:1]:
            sys.stdout.buffer.write(suggestion.patch.diff.encode())
    elif not interactive:
        print_suggestions(report, report.applied)
    if report.applied:
        _follow_up(report, everywhere, interactive, output_format == "text")
    return EXIT_NO_FIX_PASSES if report.tests and not report.results else 0


def _rank(chosen: str | None) -> int:
    if chosen is not None and not re.fullmatch(r"0*[1-9][0-9]{0,8}", chosen):
        raise CtxError(f"--apply takes a suggestion's number, from 1, not '{chosen}'")
    return int(chosen or 0)


def _ask_for_rank(report: FixReport) -> int:
    if not report.results:
        return 0
    numbers = click.IntRange(0, len(report.results))
    return int(click.prompt("\nApply which? (0 for none)", type=numbers, default=0, show_default=False))


def _apply(project: Project, report: FixReport, rank: int, everywhere: bool) -> FixReport:
    from ctxrepair.fix.twins import find_twins

    if rank > len(report.results):
        found = plural(len(report.results), "suggestion")
        raise CtxError(
            f"there is no suggestion {rank} among {found}, so nothing was applied; leave out --apply"
        )
    patch = report.results[rank - 1].patch
    twins: tuple[Twin, ...] = ()
    try:
        twins = find_twins(project, patch)
    except CtxError as error:
        notice(f"could not look for the same bug elsewhere: {error}")
    apply([patch, *(twin.patch for twin in twins if everywhere)])
    return replace(report, applied=rank, elsewhere=twins)


def _follow_up(report: FixReport, everywhere: bool, interactive: bool, as_text: bool) -> None:
    """Say what was written, and offer the same edit elsewhere."""
    patch, twins = report.results[(report.applied or 1) - 1].patch, report.elsewhere or ()
    others = f" and {plural(len(twins), 'other place')}" if twins and everywhere else ""
    notice(f"applied suggestion {report.applied} to {place_of(patch)}{others}")
    if twins and as_text:
        print_twins(twins)
    if not twins or everywhere:
        return
    if interactive:
        wanted = [
            each.patch for each in twins if click.confirm(f"Fix {printable(place_of(each.patch))} too?")
        ]
        apply(wanted, after=patch)
    elif as_text:
        click.echo("\nThese were left as they are. With --everywhere or -i they are fixed too.")
