"""What the `edits` engine's trees are fitted to: the features of rival candidates, and which was right."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ctxrepair.fix.members.edits.generators.candidates import gather_candidates
from ctxrepair.fix.members.edits.generators.pool import Pool
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.features.batch import FeatureColumns
from ctxrepair.fix.members.edits.ranking.features.sieve import SieveFeatures
from ctxrepair.fix.members.edits.ranking.shortlist import shortlist
from ctxrepair.learn.train.edit_examples import HELD_OUT_FOLDS
from ctxrepair.learn.train.edit_replay import EditsExample
from ctxrepair.store.forest import Forest
from ctxrepair.syntax.lexer import Tokens, without_breaks
from ctxrepair.syntax.sequences import differences, with_edits

SIEVE_RIVALS = 80  # of the most offered candidates, and as many again at random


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
    candidates = pool.candidates()
    answer_row = _row_of(example.answer, candidates)
    if answer_row is None:
        return None
    votes = pool.origin_features(candidates)["votes"]

    rivals = np.delete(np.arange(len(pool)), answer_row)
    shuffled = np.random.default_rng(answer_row).permutation(rivals)
    most_offered = shuffled[np.argsort(-votes[shuffled], kind="stable")[:SIEVE_RIVALS]]
    others = shuffled[~np.isin(shuffled, most_offered)]
    rows = np.concatenate([[answer_row], most_offered, others[:SIEVE_RIVALS]])

    multiplicity = np.ones(len(rows))
    multiplicity[1 + len(most_offered) :] = max(len(others) / SIEVE_RIVALS, 1)
    features = SieveFeatures(example.context, statistics).of(pool, [candidates[row] for row in rows])
    return Contest(example.fold, list(features), _matrix(features), 0, multiplicity)


def ranker_contest(sieve: Forest, example: EditsExample, statistics: LanguageStatistics) -> Contest:
    """The shortlist, as a user's query would have it."""
    pool = gather_candidates(example.context, statistics.rules)
    # A lost contest teaches the trees nothing, but calibration must see those of the held-out folds.
    is_useless = example.fold >= HELD_OUT_FOLDS and not _may_be_made(example.answer, pool)
    if is_useless or len(pool) == 0:
        return Contest(example.fold, [], np.zeros((0, 0), np.float32), None, np.zeros(0))

    best = shortlist(example.context, pool, statistics, sieve)
    winner = _row_of(example.answer, best.candidates)
    multiplicity = np.ones(len(best.candidates))
    return Contest(example.fold, list(best.features), _matrix(best.features), winner, multiplicity)


def _row_of(answer: Tokens, candidates: list[Tokens]) -> int | None:
    """The very answer, or else one that is laid out otherwise."""
    if answer in candidates:
        return candidates.index(answer)
    wanted = without_breaks(answer)
    for row, candidate in enumerate(candidates):
        if len(candidate) >= len(wanted) and without_breaks(candidate) == wanted:
            return row
    return None


def _may_be_made(answer: Tokens, pool: Pool) -> bool:
    """Whether the pool has the answer, or the single edits that the shortlist could combine into it."""
    if _row_of(answer, pool.candidates()) is not None:
        return True
    edits = differences(pool.original, answer)
    if len(edits) == 1:  # perhaps an alternative to a test
        _, _, piece = edits[0]
        return len(set(piece).difference(pool.original)) <= 2 and len(piece) > 3
    return all(with_edits(pool.original, [edit]) in pool.numbers for edit in edits)


def _matrix(features: FeatureColumns) -> np.ndarray:
    return np.array(list(features.values()), np.float32).T
