"""Training examples for `impact`: one changed method is the target, and the others are the answers."""

import numpy as np

from ctxrepair.impact.features.extractor import Evidence, FeatureExtractor
from ctxrepair.impact.features.prefilter import HISTORY_WEIGHTS, weighed
from ctxrepair.index.changes import is_indexed, locate
from ctxrepair.index.history import read_history
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.sampling import sample_changes
from ctxrepair.store.arrays import best_first, hashed
from ctxrepair.store.cache import Arrays

VERSION = 2  # raise it with any change to the evidence
COMMIT_SIZES = range(2, 31)  # methods modified
TARGETS_PER_COMMIT = 6
# Wrong candidates far down the rough order are many and alike, so a sample stands for them.
ALWAYS_KEPT = 30
SAMPLED = 0.12


def mine_examples(commits: int, project: Project) -> Arrays:
    """Rows are candidates, in runs of `size` for each target. A row stands for `weight` candidates."""
    rows: list[Arrays] = []
    for change in sample_changes(project, commits, COMMIT_SIZES):
        parent = change.commit.parent
        index = project.index(project.at_commit(parent))
        edits = [edit for edit in change.modified if is_indexed(index, edit.old_path)]
        changed = [locate(index, edit.old_path, edit.old) for edit in edits if edit.old]
        changed = [method for method in changed if index.shown[method]]
        if len(changed) < 2:
            continue
        gatherer = FeatureExtractor(index, read_history(project, parent))
        random = np.random.default_rng(hashed(change.commit.id))
        for target in random.permutation(changed)[:TARGETS_PER_COMMIT].tolist():
            # Someone who names a method may land on another overload than the one that has to change.
            asked = _first_overload(index, target) if random.random() < 0.5 else target
            rows.append(_examples(gatherer.gather(asked, index.shown), changed, random))
    joined = {name: np.concatenate([each[name] for each in rows]) for name in (rows[0] if rows else ())}
    return joined | {"names": rows[0]["names"]} if rows else {}


def in_tail(features: Arrays) -> np.ndarray:
    """Which of one target's candidates lie where the wrong ones are only sampled."""
    rough, same_file = features["rough"] + weighed(HISTORY_WEIGHTS, features), features["same_file"] > 0
    tail = np.ones(len(rough), bool)
    for group in (same_file, ~same_file):
        tail[np.flatnonzero(group)[best_first(rough[group], ALWAYS_KEPT)]] = False
    return tail


def _first_overload(index: Index, method: int) -> int:
    return next(
        each for each in index.named(index.label(method).name) if index.scope[each] == index.scope[method]
    )


def _examples(evidence: Evidence, changed: list[int], random: np.random.Generator) -> Arrays:
    label = np.isin(evidence.candidates, changed)
    certain = label | ~in_tail(evidence.features)
    kept = certain | (random.random(len(label)) < SAMPLED)
    return {
        "names": np.array(list(evidence.features)),
        "matrix": np.column_stack([values[kept] for values in evidence.features.values()]).astype(np.float32),
        "label": label[kept],
        "weight": np.where(certain, 1, 1 / SAMPLED)[kept].astype(np.float32),
        "size": np.array([kept.sum()]),
        "answers": np.array([len(set(changed) - {evidence.target})]),
    }
