"""From evidence to the places that may hold the fault, each with its chance."""

from typing import NamedTuple

import numpy as np

from ctxrepair.fix.failures.failure import Frame
from ctxrepair.fix.locate.suspects.evidence import Evidence
from ctxrepair.fix.locate.suspects.features import Candidates
from ctxrepair.fix.locate.suspects.lines import line_features
from ctxrepair.fix.locate.suspects.model import load_locator_model, scores
from ctxrepair.store.forest import shares

# The model learned from bugs that a new test brought to light. A test that used to pass is more often broken
# by the latest work, so these factors on the odds are choices.
UNCOMMITTED = 30
LAST_COMMIT = 5  # unless the test is newer still
UNCOMMITTED_LINE = 10  # within its method
# Few of those bugs were crashes. This is for where one was raised, unless the code throws there on purpose.
CRASH = 4  # for the method, and again for the line within it

# The model knows only methods. These are the odds, against all of them together, of code that is in none.
RAISES_OUTSIDE_METHODS = 2.0
CALLS_OUTSIDE_METHODS = 0.05
UNCOMMITTED_OUTSIDE_METHODS = 0.5


class Suspect(NamedTuple):
    """A method, or else a line that is in none."""

    chance: float
    method: int | None
    frame: Frame | None = None


def rank_suspects(evidence: Evidence, candidates: Candidates) -> list[Suspect]:
    """The likeliest first. Their chances add up to 1."""
    suspects = [Suspect(odds, None, frame) for frame, odds in _odds_outside_methods(evidence).items()]
    if len(candidates.methods):
        chances = shares(_method_scores(evidence, candidates))
        suspects += map(Suspect, chances.tolist(), candidates.methods.tolist())
    total = sum(suspect.chance for suspect in suspects)
    suspects.sort(key=lambda suspect: -suspect.chance)
    return [suspect._replace(chance=suspect.chance / total) for suspect in suspects]


def line_chances(evidence: Evidence, method: int, lines: list[int]) -> list[float]:
    """Of some lines of a method, given that the fault is on one of them."""
    features = line_features(evidence, method, lines)
    line_scores = scores(load_locator_model().lines, features)
    line_scores += np.log(UNCOMMITTED_LINE) * features["uncommitted"]
    innermost = [case.steps[0] for case in evidence.cases if case.steps]
    crashes = [step.frame.line for step in innermost if step.method == method and not step.throws]
    line_scores += np.log(CRASH) * np.isin(lines, crashes)
    chances: list[float] = shares(line_scores).tolist()
    return chances


def _method_scores(evidence: Evidence, candidates: Candidates) -> np.ndarray:
    features = candidates.features
    method_scores = scores(load_locator_model().methods, features)
    method_scores += np.log(UNCOMMITTED) * features["uncommitted"]
    method_scores += np.log(CRASH) * (features["innermost"] > features["throws"])
    if evidence.recent.edited_paths.isdisjoint(test.file.path for test in evidence.tests):
        method_scores += np.log(LAST_COMMIT) * features["changed_in_1"]
    return method_scores


def _odds_outside_methods(evidence: Evidence) -> dict[Frame, float]:
    def is_outside(frame: Frame) -> bool:
        return evidence.is_production(frame) and evidence.index.method_at(*frame) is None

    edited = [Frame(path, line) for path, lines in evidence.recent.uncommitted.items() for line in lines]
    edited = [frame for frame in sorted(edited) if is_outside(frame) and evidence.is_code(frame)]
    odds = {frame: UNCOMMITTED_OUTSIDE_METHODS / len(edited) for frame in edited}
    for case in evidence.cases:
        in_product = [frame for frame in case.failure.frames if evidence.is_production(frame)]
        for frame in filter(is_outside, in_product):
            worth = RAISES_OUTSIDE_METHODS if frame == in_product[0] else CALLS_OUTSIDE_METHODS
            odds[frame] = odds.get(frame, 0) + worth / len(evidence.cases)
    return odds
