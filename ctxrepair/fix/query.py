"""One `fix` query, from a place to its report. Nothing here prints or writes."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from ctxrepair.errors import CtxError
from ctxrepair.fix.ensemble import Ensemble, open_ensemble
from ctxrepair.fix.judging import JUDGED
from ctxrepair.fix.locate.places import MOST_SEARCHED, Locator, Place, at_most
from ctxrepair.fix.report import FixReport, Suggestion, TestRuns
from ctxrepair.fix.search import MOST_CANDIDATES, Complaint, search
from ctxrepair.fix.second_try import ask_again
from ctxrepair.fix.testing.diagnosis import failure_without_place
from ctxrepair.fix.testing.selection import select_passing
from ctxrepair.fix.testing.trials import Limits, Trials, open_trials
from ctxrepair.impact.report import Report
from ctxrepair.index.project import Project
from ctxrepair.repo.blobs import blob_id
from ctxrepair.text import Unreadable

if TYPE_CHECKING:
    from ctxrepair.fix.locate.from_failure import FailureSearch

LINES_OF_A_FAILURE = 16  # that are searched when no test can choose; later ones seldom reach the best five
SEARCH_SHARE = 0.5  # of the time that is left after the first runs; the rest is for trying candidates


@dataclass(frozen=True)
class FixQuery:
    place: str | None = None  # `PATH:LINE[-END]` or a method; with `error` or `test`, it may be left out
    insert: bool = False
    rev: str | None = None
    models: Sequence[str] = ()  # none: those of the settings, or the default ensemble
    top: int = 5  # 0 for all
    test: str | None = None  # a shell command that fails because of the bug
    limits: Limits = field(default_factory=Limits)
    share: Sequence[str] = ()  # folders that the scratch copy links to
    error: str | None = None  # all that a failed test, a compiler or a linter printed
    hint: str = ""  # what is wrong, in the user's words
    files: Mapping[str, bytes] = field(default_factory=dict)  # stand-ins for working files, by path


def suggest(project: Project, query: FixQuery) -> FixReport:
    _check(query)
    locator = _locator(project, query)
    try:
        named = [] if query.place is None else locator.named(query.place)
        ensemble = open_ensemble(query.models, project, _proposals_wanted(query))
        if query.test is None:
            places = _places(query, locator, named, query.error)
            suggestions = search(ensemble, places, Complaint(query.insert, query.hint, project))
            return _report(ensemble, places, suggestions[: query.top or None])
        return _suggest_with_tests(query, query.test, locator, ensemble, named)
    except Unreadable as problem:
        raise CtxError(f"the file of {query.place or 'the failure'} {problem}; name another") from None


def locate(project: Project, query: FixQuery) -> Report:
    """The methods that the failure of `error` or `test` points to, the likeliest first."""
    if query.place is not None or (query.error is None and query.test is None):
        raise CtxError(
            "--locate finds the place from a failure; give --error FILE or --test CMD, and no place"
        )
    _check(query)
    locator = _locator(project, query)
    if query.error is not None:
        return _failure_search(query, locator, query.error).report(query.top)
    with (
        open_trials(
            project.repo, query.test or "", query.limits, query.share, project.settings.share
        ) as trials,
        _blaming_the_command(trials),
    ):
        return _failure_search(query, locator, trials.baseline.output).report(query.top)


def _places(query: FixQuery, locator: Locator, named: list[Place], output: str | None) -> list[Place]:
    """Those that the user named, or else those that the output points to."""
    if output is None:
        return at_most(MOST_SEARCHED, named)
    failure_search = _failure_search(query, locator, output)
    if named:
        return at_most(MOST_SEARCHED, failure_search.weighed(named))
    return failure_search.places(MOST_SEARCHED if query.test or not query.top else LINES_OF_A_FAILURE)


def _failure_search(query: FixQuery, locator: Locator, output: str) -> "FailureSearch":
    from ctxrepair.fix.locate.from_failure import FailureSearch  # a plain query need not load it

    return FailureSearch(locator, output, query.hint)


def _locator(project: Project, query: FixQuery) -> Locator:
    snapshot = project.snapshot(query.rev)
    ids = {path: blob_id(project.repo, content) for path, content in query.files.items()}
    contents = {ids[path]: content for path, content in query.files.items()}
    snapshot = replace(snapshot, blobs=snapshot.blobs | ids, unstored=snapshot.unstored | contents)
    return Locator(project, snapshot, on_disk=query.rev is None, unsaved=query.files.keys())


def _check(query: FixQuery) -> None:
    if query.place is None and query.test is None and query.error is None:
        raise CtxError(
            "name the faulty place, as in src/Foo.java:42 or Foo#bar, or give --error FILE or --test CMD"
        )
    if query.place is None and query.test is None and not (query.error or "").strip():
        raise CtxError("the error is empty; many tools write to stderr, so pipe with 2>&1")
    if query.test is not None and query.rev is not None:
        raise CtxError(
            "--test runs on the working tree and cannot go with --rev; check the revision out first"
        )
    if query.share and query.test is None:
        raise CtxError("--share names folders for the scratch copy of --test; add --test CMD")
    if query.top < 0:
        raise CtxError("the number of results must be 0 or more")


def _proposals_wanted(query: FixQuery) -> int:
    if query.top == 0 or query.test is not None:
        return MOST_CANDIDATES
    return max(query.top, JUDGED)


def _suggest_with_tests(
    query: FixQuery, command: str, locator: Locator, ensemble: Ensemble, named: list[Place]
) -> FixReport:
    """Without named places, the command's failure gives them."""
    project = locator.project
    with open_trials(project.repo, command, query.limits, query.share, project.settings.share) as trials:
        with _blaming_the_command(trials):
            places = _places(query, locator, named, query.error or trials.baseline.output)
        trials.check_reads_any(list(dict.fromkeys(place.file.path for place in places)))
        deadline = time.monotonic() + SEARCH_SHARE * trials.seconds_left()
        complaint = Complaint(query.insert, query.hint, project)
        suggestions = search(ensemble, places, complaint, deadline)
        second_try = None
        if ensemble.only_learners().members:
            second_try = partial(ask_again, ensemble, trials, complaint, places, suggestions)
        passing, runs = select_passing(trials, suggestions, query.top, second_try)
    return _report(ensemble, places, passing, runs)


@contextmanager
def _blaming_the_command(trials: Trials) -> Iterator[None]:
    """Output that leads to no place may be that of a command which never ran a test."""
    try:
        yield
    except Unreadable:
        raise
    except CtxError as problem:
        raise failure_without_place(trials.command, trials.baseline, problem) from None


def _report(
    ensemble: Ensemble, places: list[Place], results: list[Suggestion], runs: TestRuns | None = None
) -> FixReport:
    best = results[0].patch if results else places[0]
    return FixReport(best.file.path, best.line, best.end_line, ensemble.uses, tuple(results), runs)
