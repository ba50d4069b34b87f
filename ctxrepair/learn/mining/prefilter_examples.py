"""Training examples for the prefilter of `impact`, which must rank all of a project's methods.

They have only the prefilter's own features, none of which depends on its weights. The starting weights
decide only which methods get a row each, and which are left to a sample.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ctxrepair.impact.features.extractor import Evidence
from ctxrepair.impact.features.prefilter import PrefilterWeights
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.impact_examples import VERSION, RankingExamples
from ctxrepair.learn.mining.impact_tasks import COMMIT_SIZES, ImpactTask, impact_tasks
from ctxrepair.learn.mining.repositories import index_settings, join_examples
from ctxrepair.learn.mining.sampling import sample_changes
from ctxrepair.store.arrays import Arrays

# Of the wrong methods that are no candidates. With a commit's answers, they are fewer than the candidates
# that the extractor takes from one file, so it drops none.
OTHERS_SAMPLED = 60


@dataclass(frozen=True)
class PrefilterMiner:
    commits: int
    start: PrefilterWeights

    kind = f"prefilter-examples{VERSION}"

    def settings(self, project: Project) -> dict[str, Any]:
        return index_settings(project)

    def mine(self, project: Project) -> Arrays:
        """The arrays of `RankingExamples`."""
        parts = []
        changes = sample_changes(project, self.commits, COMMIT_SIZES)
        for task in impact_tasks(project, changes, self.start):
            examples = self._examples_of(task)
            if examples.labels.any():  # a softmax needs an answer
                parts.append(examples._asdict())
        return join_examples(parts)

    def _examples_of(self, task: ImpactTask) -> RankingExamples:
        shown = task.extractor.index.shown
        likeliest = task.extractor.gather(task.target, shown)
        weight_by_method = np.zeros(len(shown))
        weight_by_method[likeliest.candidates] = 1
        weight_by_method[task.changed] = 1
        weight_by_method[task.target] = 1  # keeps it out of the sample; it gets no row

        wrong_others = np.flatnonzero(shown & (weight_by_method == 0))
        sample = task.random.permutation(wrong_others)[:OTHERS_SAMPLED]
        if len(sample):
            weight_by_method[sample] = len(wrong_others) / len(sample)
        still_wanted = weight_by_method > 0
        still_wanted[likeliest.candidates] = False
        still_wanted[task.target] = False

        parts = [likeliest]
        if still_wanted.any():
            parts.append(task.extractor.gather(task.target, still_wanted))
        methods = np.concatenate([part.candidates for part in parts])
        return RankingExamples(
            names=np.array(self._feature_names()),
            matrix=np.concatenate([self._matrix_of(part) for part in parts]),
            labels=np.isin(methods, task.changed),
            weights=weight_by_method[methods].astype(np.float32),
            sizes=np.array([len(methods)]),
        )

    def _feature_names(self) -> list[str]:
        return [*self.start.roots, *self.start.logarithms, *self.start.history]

    def _matrix_of(self, evidence: Evidence) -> np.ndarray:
        columns = [evidence.features[name] for name in self._feature_names()]
        return np.column_stack(columns).astype(np.float32)
