"""The first pass: the sieve picks the few candidates that are worth the ranker's closer look."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators import combining
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.features.batch import FeatureColumns
from ctxrepair.fix.members.edits.ranking.features.coherence import coherence_features
from ctxrepair.fix.members.edits.ranking.features.copies import copy_features
from ctxrepair.fix.members.edits.ranking.features.sieve import SieveFeatures
from ctxrepair.fix.members.edits.ranking.features.standing import standing_features
from ctxrepair.store.forest import Forest, shares
from ctxrepair.syntax.lexer import Tokens

SHORTLIST = 64
# This many of the sieve's best are combined in each way.
PAIRED = 10
REPEATED = 40
MADE_ALTERNATIVES = 12
# And this many of the results join the shortlist.
COMBINED_KEPT = {Family.PAIR: 8, Family.THROUGHOUT: 8, Family.ALTERNATIVE: 3}
TWINS_KEPT = 2  # they are long, and the sieve is too small to see past that
OTHER_COMBINED_AFTER = 100  # candidates of the rest


@dataclass(frozen=True)
class Shortlist:
    candidates: list[Tokens]
    features: FeatureColumns  # all that the ranker reads
    rest: list[Tokens]  # in the sieve's order


def shortlist(
    context: BugContext,
    pool: Pool,
    statistics: LanguageStatistics,
    sieve: Forest,
    also: Sequence[Tokens] = (),
) -> Shortlist:
    """Combinations of the pool's best edits are added to it. It must not be empty, and must hold `also`."""
    sieve_features = SieveFeatures(context, statistics)
    singles = pool.candidates()
    single_features = sieve_features.of(pool, singles)
    scores = sieve.score(single_features)
    order = np.argsort(-scores, kind="stable").tolist()
    chances = shares(scores)
    best_singles = [(singles[row], float(chances[row])) for row in order[:SHORTLIST]]

    rows = order[:SHORTLIST]
    candidates = [singles[row] for row in rows]
    latecomers = [*_offer_combinations(context.site, pool, best_singles), *also]
    latecomers += pool.strongest(Family.TWIN, TWINS_KEPT)
    latecomers = [other for other in dict.fromkeys(latecomers) if other not in (pool.original, *candidates)]
    candidates += latecomers

    features = {name: values[rows] for name, values in single_features.items()}
    if latecomers:
        further = sieve_features.of(pool, latecomers)
        features = {name: np.append(values, further[name]) for name, values in features.items()}
    features |= pool.origin_features(candidates)  # a combination may be a single edit too
    features |= standing_features(single_features, scores, features, sieve.score(features))
    features |= coherence_features(context, candidates) | copy_features(context, candidates)

    rest = [singles[row] for row in order[SHORTLIST:]]
    rest[OTHER_COMBINED_AFTER:OTHER_COMBINED_AFTER] = pool.candidates()[len(singles) :]
    listed = set(candidates)
    return Shortlist(candidates, features, [other for other in rest if other not in listed])


def _offer_combinations(site: BugSite, pool: Pool, best_singles: list[combining.Scored]) -> list[Tokens]:
    """Returns the best of each kind."""
    combined = {
        Family.PAIR: combining.combine_in_pairs(pool.original, best_singles[:PAIRED]),
        Family.THROUGHOUT: combining.repeat_throughout(pool.original, best_singles[:REPEATED]),
        Family.ALTERNATIVE: combining.keep_as_alternative(site, best_singles[:MADE_ALTERNATIVES]),
    }
    kept = []
    for family, scored in combined.items():
        best_first = sorted(scored, key=lambda item: -item[1])
        for candidate, chance in best_first:
            pool.offer(candidate, family, chance)
        kept += list(dict.fromkeys(candidate for candidate, _ in best_first))[: COMBINED_KEPT[family]]
    return kept
