"""One `fix` query, from a place to its report. Nothing here prints or writes."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.feedback import notice, plural, progress
from ctxrepair.fix.ensemble import JUDGED, Candidate, Ensemble, open_ensemble
from ctxrepair.fix.locate.places import Locator, Place
from ctxrepair.fix.patch import Patch
from ctxrepair.fix.report import FixReport, Suggestion, TestRuns
from ctxrepair.fix.testing.diagnosis import broken_command, looks_broken, slow_suite
from ctxrepair.fix.testing.trials import Limits, Trials, open_trials
from ctxrepair.index.project import Project
from ctxrepair.text import Unreadable

MOST_CANDIDATES = 2000  # for `--top 0`, and for a test run
TRIED_AFTER_A_PASS = 25  # a second fix that passes is worth a short search only
PLACES_FOR_NEURAL_MODELS = 3  # they take seconds for each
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
    finder = Locator(project, project.snapshot(query.rev), on_disk=query.rev is None)
    try:
        return _answer(finder, query)
    except Unreadable as problem:
        raise CtxError(f"the file of {query.place or 'the failure'} {problem}; name another") from None


def _answer(finder: Locator, query: FixQuery) -> FixReport:
    named = finder.named_lines(query.place) if query.place else None
    places = [named] if named else finder.in_methods(query.place) if query.place is not None else []
    depth = max(query.top, JUDGED) if query.top and query.test is None else MOST_CANDIDATES
    settings = finder.project.settings

    ensemble, runs = open_ensemble(query.models, finder.project, depth), None
    if query.test is None:
        results = _suggestions(ensemble, places, query.insert)[: query.top or None]
    else:
        repo = finder.project.repo
        with open_trials(repo, query.test, query.limits, query.share, settings.share) as trials:
            places = places or _places_of_failure(finder, query.test, trials)
            trials.check_reads_any(list(dict.fromkeys(place.file.path for place in places)))
            deadline = time.monotonic() + SEARCH_SHARE * trials.seconds_left()
            results, runs = _survivors(trials, _suggestions(ensemble, places, query.insert, deadline), query)
    first = results[0].patch if results else places[0]
    return FixReport(first.file.path, first.line, first.end_line, ensemble.uses, tuple(results), runs)


def _places_of_failure(finder: Locator, command: str, trials: Trials) -> list[Place]:
    try:
        return finder.from_failure(trials.baseline.output)
    except Unreadable:
        raise
    except CtxError as error:
        if trials.baseline.hung:
            raise slow_suite(command, trials.baseline) from None
        if looks_broken(trials.baseline):
            raise broken_command(command, trials.baseline) from None
        raise CtxError(error.lines[0], details=trials.baseline.tail()) from None


def _ask(
    members: Ensemble, places: list[Place], insert: bool, label: str, deadline: float
) -> dict[Place, list[Candidate]]:
    """The candidates for the first place, and for as many more as are likely to fit before the deadline."""
    found = {}
    for place in progress(places, label, len(places)):
        started = time.monotonic()
        found[place] = members.candidates(place.file.bug(place.line, place.end_line, insert))
        now = time.monotonic()
        if now + (now - started) > deadline:
            break
    return found


def _leave_out_slow_members(ensemble: Ensemble) -> None:
    for member in ensemble.members:
        if not member.quick:
            reason = ModelUnavailable(f"no time was left to ask {member.name}; raise --budget")
            ensemble.leave_out(member.name, reason)


def _suggestions(
    ensemble: Ensemble, places: list[Place], insert: bool, deadline: float = math.inf
) -> list[Suggestion]:
    # In a search, the quick built-in member finds the lines that deserve the slow ones.
    quick = replace(ensemble, members=[each for each in ensemble.members if each.quick])
    found: dict[Place, list[Candidate]] = {}
    closer_look = places
    if len(places) > PLACES_FOR_NEURAL_MODELS and quick.members:
        found = _ask(quick, places, insert, "Searching lines", deadline)
        promise = {place: place.weight * sum(each.chance for each in found[place][:1]) for place in found}
        closer_look = sorted(found, key=lambda place: -promise[place])[:PLACES_FOR_NEURAL_MODELS]
        if len(ensemble.members) == 1 or len(found) < len(places) or time.monotonic() > deadline:
            closer_look = []
            _leave_out_slow_members(ensemble)
    found |= _ask(ensemble, closer_look, insert, "Asking the models", deadline)
    if len(found) < len(places):
        searched = f"{len(found)} of {plural(len(places), 'line')}"
        notice(f"searched {searched}, to leave time for the tests; raise --budget, or name the line")
    if not quick.members and not any(found.values()):
        notice("these models proposed nothing, and some only judge; add edits to --models")

    suggestions = [
        Suggestion(Patch(*place[:3], each.replacement), each.chance * place.weight, each.votes, each.judges)
        for place, candidates in found.items()
        for each in candidates
        if place.file.can_hold(each.replacement)
    ]
    suggestions.sort(key=lambda suggestion: -suggestion.chance)
    if len(found) == 1:
        return suggestions
    # A line added after one place may be the same as a line added before the next.
    distinct: dict[tuple[str, int], Suggestion] = {}
    for each in suggestions[:MOST_CANDIDATES]:
        distinct.setdefault((each.patch.file.path, hash(each.patch.content)), each)
    return list(distinct.values())


@dataclass(frozen=True)
class _PatchedFiles:
    """Made one at a time, though their number is known."""

    suggestions: list[Suggestion]

    def __len__(self) -> int:
        return len(self.suggestions)

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        return ((each.patch.file.path, each.patch.content) for each in self.suggestions)


def _survivors(
    trials: Trials, suggestions: list[Suggestion], query: FixQuery
) -> tuple[list[Suggestion], TestRuns]:
    outcomes = [trials.search(_PatchedFiles(suggestions), wanted=min(query.top, 1))]
    passed = [suggestions[position] for position in outcomes[0].survivors]
    if passed and query.top > 1:
        later = suggestions[outcomes[0].survivors[0] + 1 :][: max(TRIED_AFTER_A_PASS, query.top)]
        # Those in other files would be probed anew, and might be refused for all that has been found.
        later = [each for each in later if each.patch.file is passed[0].patch.file]
        outcomes.append(trials.search(_PatchedFiles(later), wanted=query.top - 1))
        passed += [later[position] for position in outcomes[1].survivors]
    tried, hung = sum(each.tried for each in outcomes), sum(each.hung for each in outcomes)
    out_of_time = any(each.out_of_time for each in outcomes)
    output = () if passed else trials.baseline.tail()
    return passed, TestRuns(query.test or "", tried, hung, out_of_time, round(trials.timeout, 3), output)
