"""One `fix` query, from a place to its report. Nothing here prints or writes."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from ctxrepair.errors import CtxError
from ctxrepair.fix.ensemble import Ensemble, open_ensemble
from ctxrepair.fix.judging import JUDGED
from ctxrepair.fix.locate.places import Locator, Place
from ctxrepair.fix.report import FixReport, Suggestion, TestRuns
from ctxrepair.fix.search import MOST_CANDIDATES, search
from ctxrepair.fix.testing.diagnosis import failure_without_place
from ctxrepair.fix.testing.selection import select_passing
from ctxrepair.fix.testing.trials import Limits, Trials, open_trials
from ctxrepair.index.project import Project
from ctxrepair.text import Unreadable

SEARCH_SHARE = 0.5  # of the time that is left after the first runs; the rest is for trying candidates


@dataclass(frozen=True)
class FixQuery:
    place: str | None = None  # `PATH:LINE[-END]` or a method; with `test`, it may be left out
    insert: bool = False
    rev: str | None = None
    models: Sequence[str] = ()  # none: those of the settings, or the default ensemble
    top: int = 5  # 0 for all
    test: str | None = None  # a shell command that fails because of the bug
    limits: Limits = field(default_factory=Limits)
    share: Sequence[str] = ()  # folders that the scratch copy links to


def suggest(project: Project, query: FixQuery) -> FixReport:
    _check(query)
    locator = Locator(project, project.snapshot(query.rev), on_disk=query.rev is None)
    try:
        places = [] if query.place is None else locator.named(query.place)
        ensemble = open_ensemble(query.models, project, _proposals_wanted(query))
        if query.test is None:
            suggestions = search(ensemble, places, query.insert)
            return _report(ensemble, places, suggestions[: query.top or None])
        return _suggest_with_tests(query, query.test, locator, ensemble, places)
    except Unreadable as problem:
        raise CtxError(f"the file of {query.place or 'the failure'} {problem}; name another") from None


def _check(query: FixQuery) -> None:
    if query.place is None and query.test is None:
        raise CtxError("name the faulty place, as in src/Foo.java:42 or Foo#bar, or give --test CMD")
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
    query: FixQuery, command: str, locator: Locator, ensemble: Ensemble, places: list[Place]
) -> FixReport:
    """Without places, the command's failure gives them."""
    project = locator.project
    with open_trials(project.repo, command, query.limits, query.share, project.settings.share) as trials:
        places = places or _places_of_failure(locator, trials)
        trials.check_reads_any(list(dict.fromkeys(place.file.path for place in places)))
        deadline = time.monotonic() + SEARCH_SHARE * trials.seconds_left()
        suggestions = search(ensemble, places, query.insert, deadline)
        passing, runs = select_passing(trials, suggestions, query.top)
    return _report(ensemble, places, passing, runs)


def _places_of_failure(locator: Locator, trials: Trials) -> list[Place]:
    try:
        return locator.from_failure(trials.baseline.output)
    except Unreadable:
        raise
    except CtxError as problem:
        raise failure_without_place(trials.command, trials.baseline, problem) from None


def _report(
    ensemble: Ensemble, places: list[Place], results: list[Suggestion], runs: TestRuns | None = None
) -> FixReport:
    best = results[0].patch if results else places[0]
    return FixReport(best.file.path, best.line, best.end_line, ensemble.uses, tuple(results), runs)
