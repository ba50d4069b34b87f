"""From a pool to its candidates in order, each with the chance that it is the very fix."""

from collections.abc import Iterator, Sequence

import numpy as np

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.generators.combining import combine_in_pairs
from ctxrepair.fix.members.edits.generators.pool import Pool
from ctxrepair.fix.members.edits.model import EditsModel
from ctxrepair.fix.members.edits.ranking.shortlist import shortlist
from ctxrepair.store.forest import shares, sigmoid
from ctxrepair.syntax.lexer import Tokens

PAIRED = 3  # this many of the ranker's best are also offered two at a time
HALVING_RANK = 50  # so far past the shortlist, a candidate gets half of the shortlist's lowest chance
LEAST_SHARE = 1e-12  # keeps a logarithm finite


def rank_candidates(
    context: BugContext, pool: Pool, model: EditsModel, also: Sequence[Tokens] = ()
) -> Iterator[tuple[Tokens, float]]:
    """Every candidate, best first. Past the shortlist only the order means anything.

    The candidates in `also` must be in the pool, and are put on the shortlist whatever the sieve says.
    """
    if len(pool) == 0:
        return
    best = shortlist(context, pool, model.statistics_for(context.site.bug.language), model.sieve, also)
    calibrated = _calibrated(model.ranker.score(best.features), model.calibration).tolist()
    chances = dict(zip(best.candidates, calibrated, strict=True))

    # Two faults in a line are too rare to learn from, so they count as independent.
    pairs = dict(combine_in_pairs(pool.original, _best_first(chances)[:PAIRED]))
    for pair, chance in pairs.items():
        chances[pair] = max(chance, chances.get(pair, 0))
    yield from _best_first(chances)

    lowest = min(calibrated)
    rest = [candidate for candidate in best.rest if candidate not in chances]
    for rank, candidate in enumerate(rest, 1):
        yield candidate, lowest / (1 + rank / HALVING_RANK)


def calibration_inputs(scores: np.ndarray) -> np.ndarray:
    """A score says how good a candidate looks, and its share how much better than its rivals."""
    return np.column_stack([scores, np.log(shares(scores) + LEAST_SHARE)])


def _calibrated(scores: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """Chances from the ranker's scores, by a logistic regression. They add up to 1 at most."""
    weights, intercept = calibration[:-1], calibration[-1]
    chances = sigmoid(calibration_inputs(scores) @ weights + intercept)
    return np.asarray(chances / max(chances.sum(), 1))


def _best_first(chances: dict[Tokens, float]) -> list[tuple[Tokens, float]]:
    return sorted(chances.items(), key=lambda item: -item[1])
