"""From a change to what it has probably left behind."""

from ctxrepair.check.change import Change
from ctxrepair.check.choosing import Candidate
from ctxrepair.check.leftovers.candidates import generate_leftovers
from ctxrepair.check.leftovers.leftover import Leftover
from ctxrepair.check.leftovers.merging import discount_repeats, merge_leftovers
from ctxrepair.check.leftovers.model import LeftoversModel, load_leftovers_model
from ctxrepair.check.leftovers.reading.diff import TextDiff
from ctxrepair.check.leftovers.reading.search import WordIndex
from ctxrepair.check.leftovers.rules import holds_anywhere
from ctxrepair.check.leftovers.tiny_rules import TINY_PROJECT, holds_if_tiny
from ctxrepair.index.history import read_history

MOST_RESULTS = 40
TIE_BREAK = 0.005  # lets the model order the warnings of rules, and keeps them below the `low` threshold


def find_leftovers(change: Change, history: bool, sensitivity: str | None) -> list[Candidate]:
    """The likeliest first. Given a sensitivity, only those that warn."""
    diff = TextDiff(change)
    if not diff.blocks and not diff.deleted and not diff.created:
        return []
    commits = read_history(change.project, change.old.commit if history else None, every_file=True)
    words = WordIndex(change)
    leftovers = generate_leftovers(diff, words, commits)

    model = load_leftovers_model(change.project.settings.check_model)
    _score(leftovers, model, is_tiny=words.vocabulary_sizes.sum() <= TINY_PROJECT)
    merged = merge_leftovers(leftovers, model.thresholds["normal"])
    least = model.thresholds[sensitivity] if sensitivity else 0
    shown = [leftover for leftover in merged[:MOST_RESULTS] if leftover.score >= least]
    if not shown:
        return []

    # Most commits have no warning, so the hook imports this step only when it gets here.
    from ctxrepair.check.leftovers.results import to_result

    return [Candidate(to_result(leftover, change), model.thresholds) for leftover in shown]


def _score(leftovers: list[Leftover], model: LeftoversModel, is_tiny: bool) -> None:
    """The model's probabilities, raised to the `normal` threshold where a rule holds."""
    for leftover, probability in zip(leftovers, model.probabilities(leftovers).tolist(), strict=True):
        leftover.score = probability
    discount_repeats(leftovers)
    normal = model.thresholds["normal"]
    for leftover in leftovers:
        if holds_anywhere(leftover.features) or (is_tiny and holds_if_tiny(leftover.features)):
            leftover.score = max(leftover.score, normal + TIE_BREAK * leftover.score)
        elif is_tiny:  # the model still orders them, but never warns
            leftover.score *= model.thresholds["high"]
