"""Features from the rhythm of history: where work has gone on lately, and what was worked on in one sitting.

A commit's number is its age, so the newest is 0. A change is one file in one commit.
"""

from typing import NamedTuple

import numpy as np

from ctxrepair.impact.method_history import MethodEdits
from ctxrepair.index.index import Index
from ctxrepair.store.arrays import Arrays, paired

NEVER = 10_000  # the age of what has not happened, in commits or in days
# These are choices. The model weighs each span for themselves.
HALF_LIVES_IN_COMMITS = (5, 25)
HALF_LIVES_IN_DAYS = (3, 60)
SITTING_IN_COMMITS = 2  # one piece of work is often spread over so many commits before and after
MOST_FILES_IN_SMALL_COMMIT = 3
SITTING_HALF_LIFE = 100  # commits


class FileChanges(NamedTuple):
    """Columns with a row for each change to a file of the index."""

    file: np.ndarray
    commit: np.ndarray
    days: np.ndarray  # before the newest commit
    creates_file: np.ndarray
    files_in_commit: np.ndarray


def file_activity_features(index: Index, changes: FileChanges, target: int, chances: np.ndarray) -> Arrays:
    """Features with one value a file. `chances` are those of each file to change with the target."""
    size = len(index.entries)
    file, commit, days, creates_file, files_in_commit = changes
    features = {
        "file_days": least_by_owner(file, days, size),
        "file_created": least_by_owner(file[creates_file], commit[creates_file], size),
        "file_edits_alone": np.bincount(file, files_in_commit == 1, size),
        "file_churn_per_method": np.bincount(file, minlength=size) / (index.files.method_count + 2),
    }
    for half_life in HALF_LIVES_IN_COMMITS:
        heat = 0.5 ** (commit / half_life) / files_in_commit
        features[f"file_heat_{half_life}_commits"] = np.bincount(file, heat, size)
    for half_life in HALF_LIVES_IN_DAYS:
        heat = 0.5 ** (days / half_life) / files_in_commit
        features[f"file_heat_{half_life}_days"] = np.bincount(file, heat, size)
    return features | _partner_features(changes, index.file[target], chances)


def _partner_features(changes: FileChanges, target_file: int, chances: np.ndarray) -> Arrays:
    size = len(chances)
    file, commit, days, _, files_in_commit = changes
    commit_count = commit.max(initial=0) + 1
    weight = 0.5 ** (commit / SITTING_HALF_LIFE) / files_in_commit
    of_target_file = file == target_file

    has_target_file = np.bincount(commit, of_target_file, commit_count)
    with_target_file = has_target_file[commit] > 0
    sitting = np.ones(2 * SITTING_IN_COMMITS + 1)
    nearby = np.convolve(has_target_file, sitting)[commit + SITTING_IN_COMMITS]
    is_small = files_in_commit <= MOST_FILES_IN_SMALL_COMMIT
    chance_of_others = np.bincount(commit, chances[file], commit_count)[commit] - chances[file]

    together = np.bincount(file, weight * with_target_file, size)
    activity = np.bincount(file, weight, size)
    return {
        "file_in_sitting": np.bincount(file, weight * nearby, size),
        "file_in_small_commits": np.bincount(file, with_target_file & is_small, size),
        "file_together_lately": together,
        "file_together_cosine": together / np.sqrt((activity + 0.1) * (activity[target_file] + 0.1)),
        "file_together_days": least_by_owner(file[with_target_file], days[with_target_file], size),
        "file_with_leaders": np.bincount(file, weight * chance_of_others, size),
    }


def method_activity_features(index: Index, edits: MethodEdits, methods: np.ndarray) -> Arrays:
    """Features with one value for each of `methods`.

    Only some of a file's changes were read, so a method's edits mean most beside the number of those.
    """
    file_count = len(index.entries)
    files = index.file[methods]
    file_of_edit = index.file[edits.method]
    _, first_of_change = np.unique(paired(file_of_edit, edits.commit), return_index=True)
    changes_read = np.bincount(file_of_edit[first_of_change], minlength=file_count)[files]
    edits_in_file = np.bincount(file_of_edit, minlength=file_count)[files]
    own_edits = np.bincount(edits.method, minlength=len(index))[methods]
    added_in = least_by_owner(edits.method[edits.added], edits.commit[edits.added], len(index))
    return {
        "changes_read": changes_read,
        "share_of_changes": own_edits / (changes_read + 1),
        "share_of_edits": own_edits / (edits_in_file + 1),
        "added_age": added_in[methods],
    }


def least_by_owner(owners: np.ndarray, ages: np.ndarray, size: int) -> np.ndarray:
    """For each method or file, the least of its ages; `NEVER` if it has none."""
    least = np.full(size, NEVER, ages.dtype)
    np.minimum.at(least, owners, ages)
    return least
