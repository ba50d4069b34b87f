"""The two volumes: the few warnings that a commit gets, and the likeliest places for a review."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ctxrepair.impact.reasons import Reason
from ctxrepair.impact.report import LineEdit, Result
from ctxrepair.index.places import Place, PlaceKind

MOST_DOUBTS = 3  # as many as someone reads in the middle of a commit


class Candidate(NamedTuple):
    result: Result
    thresholds: Mapping[str, float]  # of its source: for each sensitivity, the least score that warns

    def warns(self, sensitivity: str) -> bool:
        return self.result.certain or self.result.score >= self.thresholds[sensitivity]


class Choice(NamedTuple):
    warnings: list[Result]
    more_certain: int = 0
    more_doubts: int = 0  # that passed their threshold


def choose_warnings(candidates: Sequence[Candidate], sensitivity: str) -> Choice:
    """All that is certain, and the likeliest of the doubts that pass their threshold."""
    passing = [candidate for candidate in candidates if candidate.warns(sensitivity)]
    certain = _certain(passing)
    doubts = _distinct_doubts(passing, sensitivity)
    shown = [doubt.result for doubt in doubts[:MOST_DOUBTS]]
    return Choice(certain + shown, more_doubts=len(doubts) - len(shown))


def likeliest(candidates: Sequence[Candidate], top: int, sensitivity: str = "normal") -> Choice:
    """The first `top` places, however unsure. With 0, all warnings and all guesses."""
    certain = _certain(candidates)
    doubts = _distinct_doubts(candidates, sensitivity)
    if top == 0:
        return Choice(certain + [doubt.result for doubt in doubts])

    by_place: dict[Place, Result] = {}
    for result in certain:
        by_place.setdefault(result.method, result)
    shown_certain = list(by_place.values())[:top]
    room = top - len(shown_certain)
    shown_doubts = [doubt.result for doubt in doubts[:room]]
    more_doubts = sum(doubt.warns(sensitivity) for doubt in doubts[room:])
    return Choice(shown_certain + shown_doubts, len(certain) - len(shown_certain), more_doubts)


def _certain(candidates: Sequence[Candidate]) -> list[Result]:
    """The lines that one cause breaks in one place make one warning, whose patch mends them all."""
    groups: dict[tuple[Place, Place, bool], list[Result]] = {}
    for result, _ in candidates:
        if result.certain:
            groups.setdefault((result.method, result.target, bool(result.edits)), []).append(result)
    return [_joined(group) for group in groups.values()]


def _joined(results: list[Result]) -> Result:
    sentence_of: dict[Reason, str] = {}
    edits: set[LineEdit] = set()
    for result in results:
        sentence_of.update(zip(result.reason_details, result.reasons, strict=True))
        edits.update(result.edits)
    reasons = tuple(sentence_of.values())
    return replace(results[0], reasons=reasons, reason_details=tuple(sentence_of), edits=tuple(sorted(edits)))


def _distinct_doubts(candidates: Sequence[Candidate], sensitivity: str) -> list[Candidate]:
    """The likeliest first. Of those at one place the most exact is kept, with the best of their scores."""
    broken: dict[str, list[Place]] = {}
    for result, _ in candidates:
        if result.certain:
            broken.setdefault(result.method.path, []).append(result.method)

    kept: list[Candidate] = []
    for candidate in _most_exact_first(candidates, sensitivity):
        place = candidate.result.method
        if candidate.result.certain or _is_broken_already(place, broken.get(place.path, [])):
            continue
        for position, other in enumerate(kept):
            if _overlap(place, other.result.method):
                if other.warns(sensitivity) == candidate.warns(sensitivity):
                    score = max(other.result.score, candidate.result.score)
                    kept[position] = other._replace(result=replace(other.result, score=score))
                break
        else:
            kept.append(candidate)
    return sorted(kept, key=lambda candidate: -candidate.result.score)


def _most_exact_first(candidates: Sequence[Candidate], sensitivity: str) -> list[Candidate]:
    """Exactness counts only among warnings: an unlikely guess does not displace a likely one by its patch."""

    def precedence(numbered: tuple[int, Candidate]) -> tuple[int, float]:
        position, candidate = numbered
        if not candidate.warns(sensitivity):
            return 2, -candidate.result.score
        if not candidate.result.edits:
            return 1, -candidate.result.score
        return 0, position  # a method's whole edit comes before one for some of its lines

    return [candidate for _, candidate in sorted(enumerate(candidates), key=precedence)]


def _is_broken_already(place: Place, broken_in_file: list[Place]) -> bool:
    if place.kind is PlaceKind.FILE:
        return bool(broken_in_file)
    return any(_overlap(place, other) for other in broken_in_file)


def _overlap(first: Place, second: Place) -> bool:
    return first.path == second.path and first.line <= _last_line(second) and second.line <= _last_line(first)


def _last_line(place: Place) -> int:
    """A class holds many places that have nothing to do with it."""
    if place.kind is PlaceKind.DECLARATION:
        return place.line
    return place.end_line
