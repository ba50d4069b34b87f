"""Training examples for the trees of `impact`: each target's candidates, with all their features."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ctxrepair.impact.features.prefilter import PrefilterWeights
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.impact_tasks import COMMIT_SIZES, ImpactTask, impact_tasks
from ctxrepair.learn.mining.repositories import index_settings, join_examples
from ctxrepair.learn.mining.sampling import sample_changes
from ctxrepair.store.arrays import Arrays, best_first, starts_of

VERSION = 4  # raise it with any change to the features

# Wrong candidates in the tail of the prefilter's order are many and alike, so a sample stands for them.
HEAD_LENGTH = 30  # in the target's file, and as many again elsewhere
SHARE_OF_TAIL_KEPT = 0.12


class RankingExamples(NamedTuple):
    """A row is a method that might change with a target. Each target's rows lie together."""

    names: np.ndarray  # of the features
    matrix: np.ndarray
    labels: np.ndarray  # whether the method changed
    weights: np.ndarray  # how many methods the row stands for
    sizes: np.ndarray  # how many rows each target has

    def features(self, rows: slice) -> Arrays:
        return dict(zip(self.names.tolist(), self.matrix[rows].T, strict=True))

    def rows_by_target(self) -> Iterator[slice]:
        for start, size in zip(starts_of(self.sizes), self.sizes, strict=False):
            yield slice(start, start + size)

    def of_targets(self, start: int, stop: int) -> "RankingExamples":
        starts = starts_of(self.sizes)
        rows = slice(starts[start], starts[stop])
        return RankingExamples(
            self.names, self.matrix[rows], self.labels[rows], self.weights[rows], self.sizes[start:stop]
        )


@dataclass(frozen=True)
class ImpactMiner:
    commits: int
    prefilter: PrefilterWeights

    kind = f"impact-examples{VERSION}"

    def settings(self, project: Project) -> dict[str, Any]:
        return index_settings(project)

    def mine(self, project: Project) -> Arrays:
        """The arrays of `RankingExamples`."""
        parts = []
        changes = sample_changes(project, self.commits, COMMIT_SIZES)
        for task in impact_tasks(project, changes, self.prefilter):
            parts.append(self._examples_of(task)._asdict())
        return join_examples(parts)

    def _examples_of(self, task: ImpactTask) -> RankingExamples:
        evidence = task.extractor.gather(task.target, task.extractor.index.shown)
        labels = np.isin(evidence.candidates, task.changed)
        always_kept = labels | ~in_tail(evidence.features, self.prefilter)
        sampled = task.random.random(len(labels)) < SHARE_OF_TAIL_KEPT
        kept = always_kept | sampled
        matrix = np.column_stack(list(evidence.features.values()))
        weights = np.where(always_kept, 1, 1 / SHARE_OF_TAIL_KEPT)
        return RankingExamples(
            names=np.array(list(evidence.features)),
            matrix=matrix[kept].astype(np.float32),
            labels=labels[kept],
            weights=weights[kept].astype(np.float32),
            sizes=np.array([kept.sum()]),
        )


def in_tail(features: Arrays, prefilter: PrefilterWeights) -> np.ndarray:
    """Which of one target's candidates lie where the wrong ones are only sampled."""
    code_scores = features["rough"]
    scores = code_scores + prefilter.history_score(features)
    same_file = features["same_file"] > 0
    tail = np.ones(len(scores), bool)
    for group in (np.flatnonzero(same_file), np.flatnonzero(~same_file)):
        head = group[best_first(scores[group], HEAD_LENGTH)]
        tail[head] = False
    return tail
