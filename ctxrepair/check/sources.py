"""Where warnings come from. Each source gives `Result`s in the files after the change."""

from contextlib import nullcontext

from ctxrepair.check.breakages.query import find_breakages
from ctxrepair.check.breakages.warnings import THRESHOLDS
from ctxrepair.check.change import Change
from ctxrepair.check.choosing import Candidate
from ctxrepair.check.leftovers.query import find_leftovers
from ctxrepair.check.methods import find_methods
from ctxrepair.feedback import quiet


def find_candidates(change: Change, history: bool = True, sensitivity: str | None = None) -> list[Candidate]:
    return find_certain(change) + find_doubts(change, history, sensitivity)


def find_certain(change: Change) -> list[Candidate]:
    """With the few doubts that come of the same search."""
    return [Candidate(result, THRESHOLDS) for result in find_breakages(change)]


def find_doubts(
    change: Change, history: bool, sensitivity: str | None, unasked: bool = False
) -> list[Candidate]:
    """Given a sensitivity, a source need not describe what would not warn. That saves the hook time."""
    doubts = find_methods(change, history, sensitivity)
    # Ordinary commits meet some limit of this search, and a hook that remarks on each would be ignored.
    with quiet() if unasked else nullcontext():
        doubts += find_leftovers(change, history, sensitivity)
    return doubts
