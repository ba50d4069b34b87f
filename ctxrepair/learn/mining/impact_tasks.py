"""What `impact` learns from: one changed method is the target, and the commit's others are the answers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ctxrepair.impact.features.extractor import FeatureExtractor
from ctxrepair.impact.features.prefilter import PrefilterWeights
from ctxrepair.index.changes import is_indexed, locate
from ctxrepair.index.history import read_history
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.commits import PastCommit
from ctxrepair.store.arrays import hashed

COMMIT_SIZES = range(2, 31)  # methods modified
TARGETS_PER_COMMIT = 8
# Someone who names a method may land on another overload than the one that has to change.
SHARE_BY_FIRST_OVERLOAD = 0.5


class ImpactTask(NamedTuple):
    extractor: FeatureExtractor  # of the parent commit
    target: int
    changed: list[int]
    random: np.random.Generator  # seeded by the commit, so that every run samples alike


def impact_tasks(
    project: Project,
    changes: Iterable[PastCommit],
    prefilter: PrefilterWeights,
    share_without_history: float = 0,
) -> Iterator[ImpactTask]:
    for change in changes:
        parent = change.commit.parent
        index = project.index(project.at_commit(parent))
        changed = _modified_methods(index, change)
        if len(changed) < 2:
            continue
        seed = hashed(change.commit.id)
        hides_history = seed % 100 < 100 * share_without_history
        history = read_history(project, None if hides_history else parent)
        extractor = FeatureExtractor(index, history, prefilter=prefilter)
        random = np.random.default_rng(seed)
        for target in random.permutation(changed)[:TARGETS_PER_COMMIT].tolist():
            if random.random() < SHARE_BY_FIRST_OVERLOAD:
                target = _first_overload(index, target)
            yield ImpactTask(extractor, target, changed, random)


def _modified_methods(index: Index, change: PastCommit) -> list[int]:
    """Those that could be results."""
    methods = []
    for edit in change.modified:
        if edit.old and is_indexed(index, edit.old_path):
            method = locate(index, edit.old_path, edit.old)
            if index.shown[method]:
                methods.append(method)
    return methods


def _first_overload(index: Index, method: int) -> int:
    for namesake in index.named(index.label(method).name):
        if index.scope[namesake] == index.scope[method]:
            return namesake
    return method
