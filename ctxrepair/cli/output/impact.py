"""The report of `impact` as text for people, and its tests as a list for a runner."""

import os
import re
from collections.abc import Iterator, Sequence

from ctxrepair.cli.output.results import filled, filled_reasons, place_of
from ctxrepair.cli.output.terminal import styled
from ctxrepair.feedback import notice, percentage, plural, printable
from ctxrepair.impact.explainer import LAST_RESORTS
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Report, Result
from ctxrepair.impact.wording import COMMIT_ID_LENGTH
from ctxrepair.index.places import Place, PlaceKind
from ctxrepair.repo.git import Repository

INDENT = " " * 5
LEAST_SHOWN = 0.05  # the chance below which the short lists are not worth a reader's time


def ranked_lists(report: Report, repo: Repository, explain: bool) -> Iterator[str]:
    """`explain` also shows the entries that are otherwise left out as filler."""
    methods = report.results if explain else _without_weak_tail(report.results)
    short_lists = _short_lists(report, explain)
    if not report.results and not any(short_lists.values()):
        if report.targets and (report.declarations or report.files):
            notice("nothing is likely to change with it; --explain shows the unlikely too")
        return

    yield f"Likely to change with {styled(_subject(report.targets), bold=True)}:"
    for rank, result in enumerate(methods, 1):
        score = percentage(result.score) if report.calibrated else f"{result.score:.2f}"
        yield ""
        yield f"{rank:>3}. {styled(result.method.short, bold=True)}  {styled(score, fg='yellow')}"
        yield INDENT + styled(place_of(result.method, repo), fg="cyan")
        yield from _reasons(result, report, explain)
        yield from _paths_and_commits(result)
    if report.results and not methods:
        yield ""
        yield f"{INDENT}No method has a direct link to it; --explain shows the nearest."

    for title, results in short_lists.items():
        if results:
            yield ""
            yield title
        for result in results:
            yield _short_entry(result, repo)
            yield from _reasons(result, report, explain)


def paths_for_runner(paths: Sequence[str], repo: Repository, end: str) -> bytes:
    """From the current folder, each followed by `end`, and in the bytes of the file's own name."""
    listed = []
    for path in map(repo.shown_path, paths):
        if end != "\0" and printable(path) != path:
            notice(f"left out {path}, whose name is not one line of text; -z lists it")
            continue
        if end != "\0" and re.search(r"""[\s'"\\]""", path):
            notice("some names have spaces or quotes; use -z, and `xargs -0`")
        if path.startswith(("-", "+", "@")):  # which a runner would take for an option
            path = f"./{path}"
        listed.append(path + end)
    return os.fsencode("".join(listed))


def _subject(targets: Sequence[Place]) -> str:
    if not targets:
        return "this change"
    if len(targets) == 1:
        return targets[0].short
    counts = []
    for kind in PlaceKind:
        if count := sum(target.kind == kind for target in targets):
            counts.append(plural(count, kind.value))
    return ", ".join(counts)


def _without_weak_tail(results: Sequence[Result]) -> Sequence[Result]:
    """The last results often have nothing for them but where they are."""
    kept = list(results)
    while kept and all(reason.kind in LAST_RESORTS for reason in kept[-1].reason_details):
        kept.pop()
    return kept


def _short_lists(report: Report, explain: bool) -> dict[str, Sequence[Result]]:
    """By their titles."""
    declarations, tests, files = report.declarations, report.tests, report.files
    if not explain:
        declarations, files = _likely(declarations), _likely(files)
        tests = tests[:1] + tuple(test for test in tests[1:] if test.score >= LEAST_SHOWN)
    return {"Declarations:": declarations, "Tests to update or run:": tests, "Other files:": files}


def _likely(results: Sequence[Result]) -> tuple[Result, ...]:
    """What uses a target, or is a document that names one, is worth knowing of whatever its chance."""
    kept = []
    for result in results:
        reason = result.reason_details[0]
        names_target = reason.kind == ReasonKind.MENTIONS and result.target.name in reason.names
        if result.score >= LEAST_SHOWN or reason.kind == ReasonKind.REFERS_TO_TARGET or names_target:
            kept.append(result)
    return tuple(kept)


def _short_entry(result: Result, repo: Repository) -> str:
    place = result.method
    score = styled(f"{percentage(result.score):>4}", fg="yellow")
    if place.kind == PlaceKind.FILE:
        return f"{score} {styled(repo.shown_path(place.path), fg='cyan')}"
    return f"{score} {styled(place.short, bold=True)}  {styled(place_of(place, repo), fg='cyan')}"


def _reasons(result: Result, report: Report, one_a_line: bool) -> Iterator[str]:
    lead = []
    if report.targets != (result.target,):  # a file from which code was only removed is no target
        lead.append(f"with {result.target.short}:")
    lines = [*lead, *result.reasons]
    if not one_a_line:
        lines = filled_reasons(lead, result.reasons, margin=len(INDENT))
    for line in lines:
        yield INDENT + printable(line)


def _paths_and_commits(result: Result) -> Iterator[str]:
    for link in result.call_path:
        call = f"{link.caller.short} calls {link.callee.short} at line {link.line}"
        yield f"{INDENT}{styled('path:', dim=True)} {printable(call)}"
    commits = [commit[:COMMIT_ID_LENGTH] for commit in result.commits]
    for line in filled(commits, margin=len(f"{INDENT}commits: ")):
        yield f"{INDENT}{styled('commits:', dim=True)} {line}"
