"""Training examples for `impact`: one changed method is the target, and the others are the answers."""

import numpy as np

from ctxrepair.impact.changes import locate
from ctxrepair.impact.evidence import Evidence, Gatherer
from ctxrepair.index.arrays import best_first, hashed
from ctxrepair.index.cache import Arrays
from ctxrepair.index.history import read_history
from ctxrepair.index.project import Project
from ctxrepair.learn.sampling import sample_changes

VERSION = 1  # raise it with any change to the evidence
TARGETS_PER_COMMIT = 4
# Wrong candidates far down the rough order are many and alike, so a sample stands for them.
ALWAYS_KEPT = 30
SAMPLED = 0.12


def mine_examples(commits: int, project: Project) -> Arrays:
    """Rows are candidates, in runs of `size` for each target. A row stands for `weight` candidates."""
    rows: list[Arrays] = []
    for change in sample_changes(project, commits, fewest_methods=2):
        parent = change.commit.parent
        index = project.index(project.at_commit(parent))
        changed = [locate(index, edit.old_path, edit.old) for edit in change.modified if edit.old]
        changed = [method for method in changed if index.shown[method]]
        if len(changed) < 2:
            continue
        gatherer = Gatherer(index, read_history(project, parent))
        random = np.random.default_rng(hashed(change.commit.id))
        for target in random.permutation(changed)[:TARGETS_PER_COMMIT].tolist():
            rows.append(_examples(gatherer.gather(target, index.shown), changed, random))
    joined = {name: np.concatenate([each[name] for each in rows]) for name in (rows[0] if rows else ())}
    return joined | {"names": rows[0]["names"]} if rows else {}


def _examples(evidence: Evidence, changed: list[int], random: np.random.Generator) -> Arrays:
    label = np.isin(evidence.candidates, changed)
    certain, rough = label.copy(), evidence.rough[evidence.candidates]
    for group in (evidence.features["same_file"], ~evidence.features["same_file"]):
        certain[np.flatnonzero(group)[best_first(rough[group], ALWAYS_KEPT)]] = True
    kept = certain | (random.random(len(label)) < SAMPLED)
    return {
        "names": np.array(list(evidence.features)),
        "matrix": np.column_stack([values[kept] for values in evidence.features.values()]).astype(np.float32),
        "label": label[kept],
        "weight": np.where(certain, 1, 1 / SAMPLED)[kept].astype(np.float32),
        "size": np.array([kept.sum()]),
        "answers": np.array([len(changed) - 1]),
    }
