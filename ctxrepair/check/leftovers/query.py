"""From a change to what it has probably left behind."""

from ctxrepair.check.change import Change
from ctxrepair.check.choosing import Candidate
from ctxrepair.check.leftovers.candidates import generate_leftovers
from ctxrepair.check.leftovers.leftover import Leftover
from ctxrepair.check.leftovers.merging import discount_repeats, merge_leftovers
from ctxrepair.check.leftovers.model import LeftoversModel, load_leftovers_model
from ctxrepair.check.leftovers.reading.diff import TextDiff
from ctxrepair.check.leftovers.reading.search import WordIndex
from ctxrepair.check.leftovers.rules import TINY_PROJECT, is_plain_case
from ctxrepair.index.history import read_history

MOST_RESULTS = 40


def find_leftovers(change: Change, history: bool, sensitivity: str | None) -> list[Candidate]:
    """The likeliest first. Given a sensitivity, only those that warn."""
    diff = TextDiff(change)
    if not diff.blocks and not diff.deleted and not diff.created:
        return []
    commits = read_history(change.project, change.old.commit if history else None, every_file=True)
    leftovers = generate_leftovers(diff, WordIndex(change), commits)

    model = load_leftovers_model(change.project.settings.check_model)
    _score(leftovers, model, is_tiny=len(change.old.blobs) <= TINY_PROJECT)
    merged = merge_leftovers(leftovers, model.thresholds["normal"])
    least = model.thresholds[sensitivity] if sensitivity else 0
    shown = [leftover for leftover in merged[:MOST_RESULTS] if leftover.score >= least]
    if not shown:
        return []

    # Most commits have no warning, so the hook imports this step only when it gets here.
    from ctxrepair.check.leftovers.results import to_result

    return [Candidate(to_result(leftover, change), model.thresholds) for leftover in shown]


def _score(leftovers: list[Leftover], model: LeftoversModel, is_tiny: bool) -> None:
    for leftover, probability in zip(leftovers, model.probabilities(leftovers).tolist(), strict=True):
        leftover.score = probability
    discount_repeats(leftovers)
    if not is_tiny:
        return
    for leftover in leftovers:
        if is_plain_case(leftover.features):
            leftover.score = max(leftover.score, model.thresholds["normal"])
        else:  # the model still orders them, but never warns
            leftover.score *= model.thresholds["high"]
