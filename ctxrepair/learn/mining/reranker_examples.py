"""Training examples for the reranker of `impact`: each target's shortlist, as an existing ranker makes it."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from ctxrepair.impact.model import ImpactModel, calibrated, impact_model_file, load_impact_model
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.impact_examples import RankingExamples
from ctxrepair.learn.mining.impact_tasks import COMMIT_SIZES, ImpactTask, impact_tasks
from ctxrepair.learn.mining.repositories import index_settings, join_examples
from ctxrepair.learn.mining.sampling import one_stretch, purposeful_changes
from ctxrepair.store.arrays import Arrays

VERSION = 1  # raise it with any change to the features
SHARE_WITHOUT_HISTORY = 0.12  # of commits, so that one model also serves new and shallow repositories
RANKER_SCORE = "ranker_score"  # the last column: no feature, but what the reranker's scores are added to


@dataclass(frozen=True)
class RerankerMiner:
    commits: int
    base: str | None  # the file of the model whose ranker makes the shortlists; None for the shipped one

    kind = f"reranker-examples{VERSION}"

    def settings(self, project: Project) -> dict[str, Any]:
        return index_settings(project) | {"impact_model_sha256": impact_model_checksum(self.base)}

    def mine(self, project: Project) -> Arrays:
        """The arrays of `RankingExamples`."""
        model = load_impact_model(self.base)
        changes = purposeful_changes(project, one_stretch(project), self.commits, COMMIT_SIZES)
        parts = []
        for task in impact_tasks(project, changes, model.prefilter, SHARE_WITHOUT_HISTORY):
            parts.append(_examples_of(task, model))
        return join_examples(parts)


def impact_model_checksum(path: str | None) -> str:
    load_impact_model(path)  # says what is wrong with a file that cannot be used
    return hashlib.sha256(impact_model_file(path).read_bytes()).hexdigest()


def _examples_of(task: ImpactTask, model: ImpactModel) -> Arrays:
    evidence = task.extractor.gather(task.target, task.extractor.index.shown)
    scores = model.forest.score(evidence.features)
    rows, features = task.extractor.shortlist(evidence, calibrated(scores, model.calibration))
    columns = features | {RANKER_SCORE: scores[rows]}
    examples = RankingExamples(
        names=np.array(list(columns)),
        matrix=np.column_stack(list(columns.values())).astype(np.float32),
        labels=np.isin(evidence.candidates[rows], task.changed),
        weights=np.ones(len(rows), np.float32),
        sizes=np.array([len(rows)]),
    )
    return examples._asdict()
