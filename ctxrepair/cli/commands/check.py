"""`git ctx check`.

It calls `run_check` as `Workspace.check` does, and not through that. The hook needs the project before the
check starts, for its deadline and the state of its cache, and `Workspace` would read the settings a second
time. The query also has options that only the command line uses.
"""

import sys

import click

from ctxrepair.check.query import CheckQuery, run_check
from ctxrepair.check.report import CheckReport
from ctxrepair.cli.commands.check_hook import run_as_hook
from ctxrepair.cli.options import format_option, no_history_option
from ctxrepair.cli.output.check import command_for, review_list, warning_lines, warning_list
from ctxrepair.cli.output.results import print_lines, quickfix
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural
from ctxrepair.impact.report import Result
from ctxrepair.index.project import open_project
from ctxrepair.repo.git import Repository
from ctxrepair.repo.settings import SENSITIVITIES

EXIT_WARNED = 1


@click.command()
@click.option("--worktree", is_flag=True, help="Judge all that is uncommitted, staged or not.")
@click.option("--since", metavar="REV", help="Judge the commits since the merge base with REV.")
@click.option("--commit", metavar="REV", help="Judge one past commit, with only the history before it.")
@click.option(
    "--top",
    type=click.IntRange(min=0),
    metavar="N",
    help="List the N likeliest omissions, however unsure; 0 for all.",
)
@click.option("--apply", is_flag=True, help="Write the warnings' patches to the working tree.")
@click.option("--interactive", "-i", is_flag=True, help="Pick the patches to write.")
@click.option("--strict", is_flag=True, help="Exit 1 when there is a warning.")
@click.option(
    "--sensitivity", type=click.Choice(SENSITIVITIES), help="How readily to warn.  [default: normal]"
)
@no_history_option
@click.option("--hook", is_flag=True, help="Keep to a deadline, and fail only to block (exit 4).")
@format_option("quickfix", "patch", "markdown", "github", "sarif")
def command(
    worktree: bool,
    since: str | None,
    commit: str | None,
    top: int | None,
    apply: bool,
    interactive: bool,
    strict: bool,
    sensitivity: str | None,
    no_history: bool,
    hook: bool,
    output_format: str,
) -> int:
    """Warn of what the staged change has broken or left out.

    It names all that is plainly broken and at most three doubts, and prints nothing when it has neither.
    Nothing is written without --apply or -i, and nothing is ever staged.
    """
    if hook and (apply or interactive or top is not None):
        raise CtxError("--hook only warns; leave it out to use --top, --apply or -i")
    if interactive and (apply or output_format != "text" or not (sys.stdin.isatty() and sys.stdout.isatty())):
        raise CtxError("-i asks in a terminal, without --apply or --format; in a script, use --apply")
    query = CheckQuery(
        since=since,
        commit=commit,
        worktree=worktree,
        top=top,
        history=not no_history,
        sensitivity=sensitivity,
        list_targets=output_format == "json" and not hook,
        anchors=output_format in ("sarif", "github"),
        summary=output_format == "markdown",
    )
    if hook:
        return run_as_hook(query, strict)

    project = open_project()
    repo = project.repo
    report = run_check(project, query)
    if apply or interactive:
        from ctxrepair.check.applying import apply_warnings

        chosen = _ask_for_patches(report, repo) if interactive else report.results
        report = apply_warnings(repo, report, chosen)
    if not interactive:
        _print_report(report, repo, query, output_format)
    if report.applied is not None and report.results:
        _say_what_was_applied(report)
    if strict and report.warned:
        return EXIT_WARNED
    return 0


def _ask_for_patches(report: CheckReport, repo: Repository) -> list[Result]:
    """Nothing is written until the last answer, so Ctrl-C leaves every file as it was."""
    chosen = []
    for result in report.results:
        print_lines(warning_lines(report, result, repo, whole_patch=True))
        if result.edits and click.confirm("  Apply this?"):
            chosen.append(result)
    _note_unlisted(report)
    return chosen


def _say_what_was_applied(report: CheckReport) -> None:
    assert report.applied is not None
    if report.applied:
        mended = f"{len(report.applied):,} of {plural(len(report.results), 'warning')}"
        notice(f"patched {mended} in the working tree; look at `git diff`, then stage it")
    elif any(result.edits for result in report.results):
        notice("nothing was written")
    else:
        notice("nothing was written, as no warning has a patch")


def _print_report(report: CheckReport, repo: Repository, query: CheckQuery, output_format: str) -> None:
    """The formats for pull requests are imported late, so that the hook does not pay for them."""
    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "text":
        as_text = warning_list if query.top is None else review_list
        print_lines(as_text(report, repo, command_for(query)))
    elif output_format == "markdown":
        from ctxrepair.cli.output.markdown import branch_summary

        print_lines(branch_summary(report))
    elif output_format == "sarif":
        from ctxrepair.cli.output.sarif import sarif_log

        print_json(sarif_log(report))
    elif output_format == "github":
        from ctxrepair.cli.output.github import workflow_commands

        print_lines(workflow_commands(report))
    elif output_format == "patch":
        _print_patch(report, repo)
    else:
        print_lines(quickfix(report, repo))
    if output_format not in ("json", "text", "markdown"):  # which say so themselves
        _note_unlisted(report)


def _print_patch(report: CheckReport, repo: Repository) -> None:
    from ctxrepair.check.patches import combined_patch

    patch, left_out = combined_patch(report)
    sys.stdout.buffer.write(patch.encode())
    for result in left_out:
        notice(f"the patch does not mend {repo.shown_path(result.method.path)}:{result.line}")


def _note_unlisted(report: CheckReport) -> None:
    if report.not_listed:
        notice(f"not listed: {report.not_listed}; --top 0 lists all")
