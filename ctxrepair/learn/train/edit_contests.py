"""What the `edits` engine's trees are fitted to: the features of rival candidates, and which was right."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ctxrepair.fix.members.edits.generators.candidates import gather_candidates
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.features.batch import FeatureColumns
from ctxrepair.fix.members.edits.ranking.features.sieve import SieveFeatures
from ctxrepair.fix.members.edits.ranking.shortlist import shortlist
from ctxrepair.learn.train.edit_examples import HELD_OUT_FOLDS
from ctxrepair.learn.train.edit_replay import EditsExample
from ctxrepair.store.forest import Forest

SIEVE_RIVALS = 60  # of the most offered candidates, and as many again at random


@dataclass(frozen=True)
class Contest:
    """Some candidates for one bug."""

    fold: int
    names: list[str]  # of the features
    matrix: np.ndarray  # a row for each candidate, and a column for each feature
    winner: int | None  # the row of the real fix, if it is among them
    multiplicity: np.ndarray  # how many candidates each row was sampled from

    @property
    def size(self) -> int:
        return len(self.matrix)

    @property
    def labels(self) -> np.ndarray:
        return np.asarray(np.arange(self.size) == self.winner)

    def to_record(self) -> tuple[Any, ...]:
        # Column by column, since that compresses far better.
        return self.fold, self.names, self.matrix.T.tobytes(), self.winner, self.multiplicity.tolist()

    @classmethod
    def from_record(cls, record: tuple[Any, ...]) -> "Contest":
        fold, names, columns, winner, multiplicity = record
        matrix = np.frombuffer(columns, np.float32).reshape(len(names), len(multiplicity)).T
        return cls(fold, names, matrix, winner, np.array(multiplicity))


def sieve_contest(example: EditsExample, statistics: LanguageStatistics) -> Contest | None:
    """The real fix against a sample of the whole pool; None if no generator made it."""
    pool = gather_candidates(example.context, statistics.rules)
    number = pool.numbers.get(example.answer)
    if not number:
        return None
    features = SieveFeatures(example.context, statistics).of(pool)
    answer_row = number - 1  # the original has no row

    rivals = np.delete(np.arange(len(pool)), answer_row)
    shuffled = np.random.default_rng(number).permutation(rivals)
    most_offered = shuffled[np.argsort(-features["votes"][shuffled], kind="stable")[:SIEVE_RIVALS]]
    others = shuffled[~np.isin(shuffled, most_offered)]
    rows = np.concatenate([[answer_row], most_offered, others[:SIEVE_RIVALS]])

    multiplicity = np.ones(len(rows))
    multiplicity[1 + len(most_offered) :] = max(len(others) / SIEVE_RIVALS, 1)
    return Contest(example.fold, list(features), _matrix(features)[rows], 0, multiplicity)


def ranker_contest(sieve: Forest, example: EditsExample, statistics: LanguageStatistics) -> Contest:
    """The shortlist, as a user's query would have it."""
    pool = gather_candidates(example.context, statistics.rules)
    # A lost contest teaches the trees nothing, but calibration must see those of the held-out folds.
    is_useless = example.answer not in pool.numbers and example.fold >= HELD_OUT_FOLDS
    if is_useless or len(pool) == 0:
        return Contest(example.fold, [], np.zeros((0, 0), np.float32), None, np.zeros(0))

    best = shortlist(example.context, pool, statistics, sieve)
    winner = best.candidates.index(example.answer) if example.answer in best.candidates else None
    multiplicity = np.ones(len(best.candidates))
    return Contest(example.fold, list(best.features), _matrix(best.features), winner, multiplicity)


def _matrix(features: FeatureColumns) -> np.ndarray:
    return np.array(list(features.values()), np.float32).T
