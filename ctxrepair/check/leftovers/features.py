"""The features that every kind of leftover has: of the change, of its two files, and of their history."""

from collections import Counter, defaultdict

import numpy as np

from ctxrepair.check.leftovers.leftover import Features, Leftover
from ctxrepair.check.leftovers.reading.habits import Habits
from ctxrepair.check.leftovers.reading.lines import is_comment, is_conditional
from ctxrepair.check.leftovers.reading.paths import (
    folder_likeness,
    folder_of,
    name_likeness,
    name_of,
    suffix_of,
)
from ctxrepair.check.leftovers.reading.search import TextSearch

FAR = 10_000  # the distance of a line in another file
STRETCH = 6  # lines; clues in the same or the next stretch count as near each other
LONGEST_BRANCH = 60  # lines of one branch of an #if


def add_shared_features(leftovers: list[Leftover], search: TextSearch, habits: Habits) -> None:
    of_change = _change_features(search)
    by_pair: dict[tuple[str, str], Features] = {}
    in_file = Counter(leftover.spot.path for leftover in leftovers)
    on_line = Counter(leftover.spot for leftover in leftovers)
    for leftover in leftovers:
        pair = (leftover.spot.path, leftover.cause.path)
        if pair not in by_pair:
            by_pair[pair] = of_change | _file_features(*pair, search) | habits.features(*pair)
        leftover.features |= by_pair[pair] | _distance_features(leftover, search)
        leftover.features["leftovers"] = len(leftovers)
        leftover.features["leftovers_in_file"] = in_file[leftover.spot.path]
        leftover.features["leftovers_on_line"] = on_line[leftover.spot]
        leftover.features["has_edit"] = bool(leftover.edits)
    _add_agreement_features(leftovers)


def _add_agreement_features(leftovers: list[Leftover]) -> None:
    """Many of the change's clues lead to a forgotten twin of the edited code, and one to a coincidence."""
    clues = len({leftover.clue for leftover in leftovers if leftover.spot.row is not None})
    clues_by_stretch: dict[tuple[str, int], set[str]] = defaultdict(set)
    clues_by_file: dict[str, set[str]] = defaultdict(set)
    for leftover in leftovers:
        path, row = leftover.spot
        if row is not None and _is_exact(leftover):
            clues_by_stretch[path, row // STRETCH].add(leftover.clue)
            clues_by_file[path].add(leftover.clue)

    for leftover in leftovers:
        path, row = leftover.spot
        leftover.features["clues_in_file"] = len(clues_by_file[path])
        leftover.features["share_of_clues_in_file"] = len(clues_by_file[path]) / max(clues, 1)
        if row is not None:
            near = set().union(*(clues_by_stretch[path, row // STRETCH + step] for step in (-1, 0, 1)))
            leftover.features["clues_near"] = len(near)
            leftover.features["share_of_clues_near"] = len(near) / clues


def _is_exact(leftover: Leftover) -> bool:
    return bool(leftover.features.get("has_old_text") or leftover.features.get("stale_name"))


def feature_matrix(leftovers: list[Leftover], names: list[str]) -> np.ndarray:
    columns = {name: column for column, name in enumerate(names)}
    rows = []
    for leftover in leftovers:
        row = [0.0] * len(names)
        for name, value in leftover.features.items():
            if name in columns:
                row[columns[name]] = value
        rows.append(row)
    return np.array(rows, np.float32).reshape(len(leftovers), len(names))


def _change_features(search: TextSearch) -> Features:
    diff = search.diff
    added: list[str] = []
    removed: list[str] = []
    for block in diff.blocks:
        added += block.added
        removed += block.removed
    return {
        "change_files": len(diff.touched),
        "change_blocks": len(diff.blocks),
        "change_added": len(added),
        "change_removed": len(removed),
        "change_created": len(diff.created),
        "change_deleted": len(diff.deleted),
        "change_comments": sum(map(is_comment, added + removed)) / max(len(added + removed), 1),
        "change_new_names": list(map(search.words.count, diff.added_names)).count(0),
    }


def _file_features(path: str, cause: str, search: TextSearch) -> Features:
    diff, words = search.diff, search.words
    kind = diff.kind_of(path)
    features: Features = {
        "spot_kind": kind or 0,
        "cause_kind": diff.kind_of(cause) or 0,
        "same_file": path == cause,
        "same_folder": folder_of(path) == folder_of(cause),
        "same_file_name": name_of(path) == name_of(cause),
        "same_suffix": suffix_of(path) == suffix_of(cause),
        "name_likeness": name_likeness(path, cause),
        "folder_likeness": folder_likeness(path, cause),
        "spot_depth": path.count("/"),
        "file_blocks": len(diff.blocks_by_path.get(path, ())),
        "touched_of_kind": sum(diff.kind_of(touched) == kind for touched in diff.blocks_by_path),
    }
    if path in words.file_numbers:
        features["file_words"] = words.vocabulary_sizes[words.file_numbers[path]]
    if path != cause:
        features["file_likeness"] = words.file_likeness(path, cause)
    return features


def _distance_features(leftover: Leftover, search: TextSearch) -> Features:
    path, row = leftover.spot
    features: Features = {"distance": FAR, "distance_to_block": FAR}
    if row is not None:
        features["spot_conditional"] = is_conditional(search.lines(path), row)
    if row is None or path not in search.diff.blocks_by_path:
        return features
    for block in search.diff.blocks_by_path[path]:
        distance = max(block.rows.start - row, row - block.rows.stop + 1)
        features["distance_to_block"] = min(features["distance_to_block"], distance)
    if path == leftover.cause.path and leftover.cause.row is not None:
        first, last = sorted((row, leftover.cause.row))
        features["distance"] = last - first
        if last - first < LONGEST_BRANCH:
            between = search.lines(path)[first:last]
            features["other_branch"] = any(line.lstrip("# \t").startswith("el") for line in between)
    return features
