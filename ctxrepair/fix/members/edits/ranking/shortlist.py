"""The first pass: the sieve picks the few candidates that are worth the ranker's closer look."""

from dataclasses import dataclass

import numpy as np

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.generators.pairs import combine_in_pairs
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.features.batch import FeatureColumns
from ctxrepair.fix.members.edits.ranking.features.coherence import coherence_features
from ctxrepair.fix.members.edits.ranking.features.copies import copy_features
from ctxrepair.fix.members.edits.ranking.features.sieve import SieveFeatures
from ctxrepair.store.forest import Forest, shares
from ctxrepair.syntax.lexer import Tokens

SHORTLIST = 64
PAIRED = 10  # this many of the sieve's best are also tried two at a time
PAIRS_KEPT = 8  # on the shortlist
OTHER_PAIRS_AFTER = 100  # candidates of the rest


@dataclass(frozen=True)
class Shortlist:
    candidates: list[Tokens]
    features: FeatureColumns  # all that the ranker reads
    rest: list[Tokens]  # in the sieve's order


def shortlist(context: BugContext, pool: Pool, statistics: LanguageStatistics, sieve: Forest) -> Shortlist:
    """The pool must not be empty. Pairs of its best edits are added to it."""
    sieve_features = SieveFeatures(context, statistics)
    singles = list(pool.numbers)[1:]
    features = sieve_features.of(pool)
    scores = sieve.score(features)
    best = _keep_best(singles, features, scores, SHORTLIST)

    first_pair = len(pool.numbers)
    best_shares = np.sort(shares(scores))[::-1][:PAIRED].tolist()
    best_singles = zip(best.candidates[:PAIRED], best_shares, strict=True)
    for pair, chance in combine_in_pairs(pool.original, best_singles):
        pool.offer(pair, Family.PAIR, chance)
    if pairs := list(pool.numbers)[first_pair:]:
        pair_features = sieve_features.of(pool, first_pair)
        best = _merged(best, _keep_best(pairs, pair_features, pair_features["by_pair"], PAIRS_KEPT))

    closer_look = coherence_features(context, best.candidates) | copy_features(context, best.candidates)
    return Shortlist(best.candidates, best.features | closer_look, best.rest)


def _keep_best(
    candidates: list[Tokens], features: FeatureColumns, scores: np.ndarray, count: int
) -> Shortlist:
    order = np.argsort(-scores, kind="stable")
    in_order = [candidates[row] for row in order.tolist()]
    kept_features = {name: values[order[:count]] for name, values in features.items()}
    return Shortlist(in_order[:count], kept_features, in_order[count:])


def _merged(singles: Shortlist, pairs: Shortlist) -> Shortlist:
    features = {name: np.append(values, pairs.features[name]) for name, values in singles.features.items()}
    rest = singles.rest[:OTHER_PAIRS_AFTER] + pairs.rest + singles.rest[OTHER_PAIRS_AFTER:]
    return Shortlist(singles.candidates + pairs.candidates, features, rest)
