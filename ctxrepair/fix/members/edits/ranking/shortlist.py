"""From a bug's clues to its candidates in order: a sieve over all of them, and a closer look at the best."""

from dataclasses import dataclass

import numpy as np

from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.generators.candidates import pairs
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.pool_features import Features, PoolFeatures
from ctxrepair.fix.members.edits.ranking.shortlist_features import ShortlistFeatures
from ctxrepair.store.forest import Forest, shares, sigmoid
from ctxrepair.syntax.lexer import Tokens

SHORTLIST = 64
PAIRED = 10  # this many of the best edits are also tried two at a time
PAIRS_KEPT = 8


@dataclass(frozen=True)
class Shortlist:
    candidates: list[Tokens]
    features: Features
    rest: list[Tokens]  # in the sieve's order


def pool_features(evidence: PoolFeatures, pool: Pool, first: int = 1) -> Features:
    """The features of the pool's candidates, from a number on."""
    strengths, votes = (part[first:] for part in pool.tally())
    return evidence.of(list(pool.numbers)[first:]) | {
        **{f"by_{family.name.lower()}": strengths[:, family] for family in Family},
        "votes": votes,
        "families": (strengths > 0).sum(axis=1),
    }


def shortlist(clues: Corpus, pool: Pool, experience: LanguageStatistics, sieve: Forest) -> Shortlist:
    """The pool must hold more than the original."""
    evidence = PoolFeatures(clues, experience)
    singles, features = list(pool.numbers)[1:], pool_features(evidence, pool)
    scores = sieve.score(features)
    order = np.argsort(-scores, kind="stable")
    kept, rest = order[:SHORTLIST], [singles[at] for at in order[SHORTLIST:]]
    candidates, features = [singles[at] for at in kept], _rows(features, kept)

    best = zip(candidates[:PAIRED], shares(scores)[order[:PAIRED]].tolist(), strict=True)
    for both, chance in pairs(pool.original, best):
        pool.offer(both, Family.PAIR, chance)
    if doubles := list(pool.numbers)[len(singles) + 1 :]:
        more = pool_features(evidence, pool, len(singles) + 1)
        order = np.argsort(-more["by_pair"], kind="stable")
        candidates += [doubles[at] for at in order[:PAIRS_KEPT]]
        rest[100:100] = [doubles[at] for at in order[PAIRS_KEPT:]]
        features = {
            name: np.append(values, more[name][order[:PAIRS_KEPT]]) for name, values in features.items()
        }
    return Shortlist(candidates, features | ShortlistFeatures(clues).of(candidates), rest)


def calibration_inputs(scores: np.ndarray) -> np.ndarray:
    """A score says how good a candidate looks, and its share how much better than its rivals."""
    return np.column_stack([scores, np.log(shares(scores) + 1e-12)])


def chances(scores: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """How likely each candidate is to be the very fix that a person would commit."""
    found = sigmoid(calibration_inputs(scores) @ calibration[:-1] + calibration[-1])
    return np.asarray(found / max(found.sum(), 1))


def with_pairs(original: Tokens, likely: dict[Tokens, float]) -> dict[Tokens, float]:
    """Best first. Two faults in a line are too rare to learn from, so they count as independent."""

    def best_first(found: dict[Tokens, float]) -> list[tuple[Tokens, float]]:
        return sorted(found.items(), key=lambda item: -item[1])

    doubles = dict(pairs(original, best_first(likely)[:3]))
    return dict(
        best_first(likely | {each: max(chance, likely.get(each, 0)) for each, chance in doubles.items()})
    )


def _rows(features: Features, rows: np.ndarray) -> Features:
    return {name: values[rows] for name, values in features.items()}
