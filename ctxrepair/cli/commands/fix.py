"""`git ctx fix`"""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from ctxrepair.api import FixReport, Twin, Workspace
from ctxrepair.cli.options import format_option, rev_option, top_option
from ctxrepair.cli.output.fixes import place_of, print_suggestions, print_twins, quickfix
from ctxrepair.cli.output.results import print_lines
from ctxrepair.cli.output.suspects import print_suspects
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural, printable
from ctxrepair.fix.query import FixQuery, locate, suggest
from ctxrepair.fix.testing.trials import Limits
from ctxrepair.text import Unreadable, decode

EXIT_NO_FIX_PASSES = 1

_SECONDS = click.FloatRange(min=0, max=10**6, min_open=True)


def _model_names(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """The option may be repeated, and each value may be a list with commas."""
    joined = ",".join(given).replace(", ", ",")
    return [name for name in joined.split(",") if name]


models_option = click.option(
    "--models",
    metavar="A,B",
    multiple=True,
    callback=_model_names,
    help="Members of the ensemble: edits, or models from models.toml.",
)


@click.command()
@click.argument("place", required=False)
@click.option(
    "--error",
    "error_file",
    metavar="FILE",
    help="The output of a failed test, compiler or linter; - for stdin.",
)
@click.option("--hint", default="", metavar="TEXT", help="What is wrong, in your words.")
@click.option(
    "--locate", "only_locate", is_flag=True, help="With --error or --test: only rank the suspect methods."
)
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
@format_option("patch", "quickfix")
def command(
    place: str | None,
    error_file: str | None,
    hint: str,
    only_locate: bool,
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
    """Suggest fixes for a failure, or for faulty lines.

    PLACE is PATH:LINE, PATH:LINE-END, or a method to search, such as Foo#bar. With --error or --test it can
    be left out, and is found from the failure: `pytest 2>&1 | git ctx fix --error -`. Nothing is written
    without --apply or -i.
    """
    if chosen is not None and place is None and not chosen.isdecimal():  # as in `--apply Foo.java:42`
        place = chosen
        chosen = "1"
    rank = _rank(chosen)
    will_apply = bool(rank) or interactive
    if rev is not None and will_apply:
        raise CtxError("--rev only reads; check the revision out to apply a fix")
    if interactive and (rank or output_format != "text" or not (sys.stdin.isatty() and sys.stdout.isatty())):
        raise CtxError("-i asks in a terminal, without --apply or --format; in a script, use --apply N")
    if everywhere and not will_apply:
        raise CtxError("--everywhere repeats an applied fix; add --apply")
    if only_locate and (will_apply or insert or output_format == "patch"):
        raise CtxError("--locate only ranks methods; leave it out to get patches")
    if 0 < top < rank:
        top = rank

    workspace = Workspace()
    error = None if error_file is None else _read_error(error_file)
    query = FixQuery(
        place, insert, rev, models, top, test, Limits(timeout, budget, jobs or 0), share, error, hint
    )
    if only_locate:
        print_suspects(locate(workspace.project, query), workspace.project.repo, output_format)
        return 0
    report = suggest(workspace.project, query)
    none_passed = report.tests is not None and not report.results
    if interactive:
        print_suggestions(report)
        rank = _ask_for_rank(report)
    if rank and not none_passed:
        report = workspace.apply(report, rank, everywhere=everywhere)
    if not interactive:
        _print_report(report, output_format)
    _say_what_was_applied(report, everywhere)

    if report.elsewhere and output_format == "text":
        print_twins(report.elsewhere)
        if interactive and not everywhere:
            workspace.apply_twins(report, _ask_for_twins(report.elsewhere))
        elif not everywhere:
            click.echo("\nThese were left as they are. With --everywhere or -i they are fixed too.")
    return EXIT_NO_FIX_PASSES if none_passed else 0


def _read_error(name: str) -> str:
    cure = "give --error a file with the tool's output, or - for a pipe"
    try:
        return decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()).text
    except OSError as problem:
        raise CtxError(f"cannot read {name}: {problem.strerror}; {cure}") from None
    except Unreadable as problem:
        raise CtxError(f"{'the input' if name == '-' else name} {problem}; {cure}") from None


def _rank(chosen: str | None) -> int:
    """The number that `--apply` was given, or 0 without it."""
    if chosen is None:
        return 0
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", chosen):
        raise CtxError(f"--apply takes a suggestion's number, from 1, not '{chosen}'")
    return int(chosen)


def _ask_for_rank(report: FixReport) -> int:
    if not report.results:
        return 0
    numbers = click.IntRange(0, len(report.results))
    return int(click.prompt("\nApply which? (0 for none)", type=numbers, default=0, show_default=False))


def _ask_for_twins(twins: Sequence[Twin]) -> list[Twin]:
    wanted = []
    for twin in twins:
        if click.confirm(f"Fix {printable(place_of(twin.patch))} too?"):
            wanted.append(twin)
    return wanted


def _print_report(report: FixReport, output_format: str) -> None:
    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "text":
        print_suggestions(report, only=report.applied)
    elif output_format == "quickfix":
        print_lines(quickfix(report))
    elif report.results:
        rank = report.applied or 1
        sys.stdout.buffer.write(report.results[rank - 1].patch.diff.encode())


def _say_what_was_applied(report: FixReport, everywhere: bool) -> None:
    if report.applied is None:
        return
    places = place_of(report.results[report.applied - 1].patch)
    if everywhere and report.elsewhere:
        places += f" and {plural(len(report.elsewhere), 'other place')}"
    notice(f"applied suggestion {report.applied} to {places}")
