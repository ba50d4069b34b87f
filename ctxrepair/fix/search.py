"""Asking the ensemble about one place or many, and ranking its candidates across them."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

from ctxrepair.feedback import notice, plural, progress
from ctxrepair.fix.ensemble import Ensemble
from ctxrepair.fix.imports.adding import Importer
from ctxrepair.fix.locate.embedded import bug_at
from ctxrepair.fix.locate.places import Place
from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.merging import Candidate
from ctxrepair.fix.patch import Patch
from ctxrepair.fix.report import Suggestion, Vote
from ctxrepair.fix.symptoms.reading import read_symptoms
from ctxrepair.fix.symptoms.symptom import Kind
from ctxrepair.index.project import Project

MOST_CANDIDATES = 2000  # for `--top 0`, and for a test run
PLACES_FOR_SLOW_MEMBERS = 3  # they take seconds for each
IMPORT_CHANCE = 0.7  # that an unknown name lacks only its import, when one is known
EDITS = "edits"  # the member in whose name that is proposed

CandidatesByPlace = dict[Place, list[Candidate]]


class Complaint(NamedTuple):
    """What is known of a bug besides its place."""

    insert: bool
    hint: str
    project: Project | None = None  # in which a missing import is looked for

    def about(self, place: Place) -> Bug:
        bug = bug_at(place.file, place.line, place.end_line, self.insert)
        return replace(bug, error=place.error, fails_elsewhere=place.fails_elsewhere, hint=self.hint)


def search(
    ensemble: Ensemble, places: list[Place], complaint: Complaint, deadline: float = math.inf
) -> list[Suggestion]:
    """Best first. Places that are not reached by the deadline, a `time.monotonic`, are left out."""
    has_quick_member = any(member.quick for member in ensemble.members)
    if has_quick_member and len(places) > PLACES_FOR_SLOW_MEMBERS:
        candidates = _ask_quick_members_first(ensemble, places, complaint, deadline)
    else:
        candidates = _ask(ensemble, places, complaint, deadline, "Asking the models")

    if len(candidates) < len(places):
        searched = f"{len(candidates)} of {plural(len(places), 'line')}"
        notice(f"searched {searched}, to leave time for the tests; raise --budget, or name the line")
    if not has_quick_member and not any(candidates.values()):
        notice("these models proposed nothing, and some only judge; add edits to --models")

    suggestions = ranked_suggestions(candidates, complaint.project)
    if len(candidates) == 1:
        return suggestions
    return _without_duplicates(suggestions[:MOST_CANDIDATES])


def _ask_quick_members_first(
    ensemble: Ensemble, places: list[Place], complaint: Complaint, deadline: float
) -> CandidatesByPlace:
    """The quick members find the few places that deserve the slow ones."""
    candidates = _ask(ensemble.only_quick(), places, complaint, deadline, "Searching lines")
    slow_members = [member for member in ensemble.members if not member.quick]
    out_of_time = len(candidates) < len(places) or time.monotonic() > deadline
    if out_of_time:
        for member in slow_members:
            ensemble.leave_out(member.name, f"no time was left to ask {member.name}; raise --budget")
    elif slow_members:
        promising = sorted(candidates, key=lambda place: -_best_chance(place, candidates[place]))
        promising = promising[:PLACES_FOR_SLOW_MEMBERS]
        candidates |= _ask(ensemble, promising, complaint, deadline, "Asking the models")
    return candidates


def _ask(
    ensemble: Ensemble, places: list[Place], complaint: Complaint, deadline: float, label: str
) -> CandidatesByPlace:
    """The candidates for the first place, and for as many more as are likely to fit before the deadline."""
    candidates = {}
    for place in progress(places, label, len(places)):
        started = time.monotonic()
        candidates[place] = ensemble.candidates(complaint.about(place))
        finished = time.monotonic()
        next_would_finish = finished + (finished - started)
        if next_would_finish > deadline:
            break
    return candidates


def _best_chance(place: Place, candidates: list[Candidate]) -> float:
    if not candidates:
        return 0.0
    return place.weight * candidates[0].chance


def ranked_suggestions(by_place: CandidatesByPlace, project: Project | None) -> list[Suggestion]:
    suggestions = []
    importers = {place.file: Importer(place.file) for place in by_place}
    for place, candidates in by_place.items():
        importer = importers[place.file]
        weight = place.weight
        if import_alone := _import_alone(project, importer, place):
            suggestions.append(Suggestion(import_alone, weight * IMPORT_CHANCE, (Vote(EDITS, None),)))
            weight *= 1 - IMPORT_CHANCE
        for candidate in candidates:
            if place.file.can_hold(candidate.replacement):
                patch = Patch(place.file, place.line, place.end_line, candidate.replacement)
                chance = candidate.chance * weight
                suggestions.append(
                    Suggestion(importer.completed(patch), chance, candidate.votes, candidate.judges)
                )
    return sorted(suggestions, key=lambda suggestion: -suggestion.chance)


def _import_alone(project: Project | None, importer: Importer, place: Place) -> Patch | None:
    """Where the error is an unknown name, the line may be right as it stands."""
    if project is None or place.fails_elsewhere:
        return None
    unchanged = Patch(
        place.file, place.line, place.end_line, place.file.lines[place.line - 1 : place.end_line]
    )
    for symptom in read_symptoms(place.error):
        if symptom.kind in (Kind.UNKNOWN_NAME, Kind.UNKNOWN_MEMBER):
            return importer.for_unknown_name(unchanged, symptom.name, project)
    return None


def _without_duplicates(suggestions: list[Suggestion]) -> list[Suggestion]:
    """A line added after one place may be the same as a line added before the next."""
    distinct: dict[tuple[str, int], Suggestion] = {}
    for suggestion in suggestions:
        patch = suggestion.patch
        distinct.setdefault((patch.file.path, hash(patch.content)), suggestion)
    return list(distinct.values())
