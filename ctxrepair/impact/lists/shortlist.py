"""The few files that are worth the model's time, with their features for some targets together."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ctxrepair.impact.lists.cases import start_of_inline_tests
from ctxrepair.impact.lists.catalog import FileCatalog
from ctxrepair.impact.lists.file_features import FileEvidence
from ctxrepair.impact.lists.target_file import TargetFile, words_in
from ctxrepair.store.arrays import Arrays, best_first

MOST_TARGET_FILES = 4  # that are judged together, as in the commits that the model learned from
SHORTLIST_SIZE = 40
# A file gets onto the shortlist by the plain sum of these, each as a share of the best file's.
ROUGH_FEATURES = (
    "same_name", "name_share", "path_share", "names_uses", "owners_uses", "words_uses", "alike",
    "file_lasting", "folder_lasting", "activity_lasting",
)  # fmt: skip
ACTIVITY_HALF_LIVES = {"latest": 3, "recent": 30, "lasting": 300}  # commits
FAINTEST_SHARE = 0.03  # of the best candidate's evidence: less is as good as none

_CHANGELOG = r"(^|/)(change|news|history|release|whatsnew)[^/]*$"
_DOCUMENT = r"\.(md|mdx|rst|txt|adoc|html|[1-9])$"
_INTERFACE = r"\.(h|hpp|hh|pyi|d\.ts|api)$"


class FileShortlist(NamedTuple):
    files: np.ndarray
    features: Arrays
    closest: list[FileEvidence]  # for each file, that of the targets which it has most to do with


def shortlist_tests(evidence: Sequence[FileEvidence]) -> FileShortlist:
    return _shortlist(evidence, _without_targets(evidence, evidence[0].catalog.is_test))


def shortlist_others(evidence: Sequence[FileEvidence]) -> FileShortlist:
    return _shortlist(evidence, _without_targets(evidence, evidence[0].catalog.is_other))


def shortlist_inline_tests(evidence: Sequence[FileEvidence]) -> FileShortlist:
    """Production files with tests inside. Among the test files, a target's own would outshine every one."""
    return _shortlist(evidence, np.flatnonzero(evidence[0].catalog.has_inline_tests))


def _without_targets(evidence: Sequence[FileEvidence], is_candidate: np.ndarray) -> np.ndarray:
    numbers = evidence[0].catalog.mentions.file_numbers
    is_kept = is_candidate.copy()
    for each in evidence:
        if each.target.path in numbers:
            is_kept[numbers[each.target.path]] = False
    return np.flatnonzero(is_kept)


def _shortlist(evidence: Sequence[FileEvidence], files: np.ndarray) -> FileShortlist:
    if not len(files):
        return FileShortlist(files, {}, [])
    catalog = evidence[0].catalog
    targets = [each.target for each in evidence]
    by_target = [each.features(files) for each in evidence]
    features = _pooled(by_target, targets) | _activity(catalog, files)
    rough = np.sum([features[f"{name}_relative"] for name in ROUGH_FEATURES], axis=0)
    features["rough_relative"] = _relative(rough)

    kept = best_first(rough, SHORTLIST_SIZE)
    features = {name: column[kept] for name, column in features.items()}
    features |= _of_files(catalog, files[kept], targets)
    for name, value in _of_targets(evidence, len(files)).items():
        features[name] = np.full(len(kept), value)
    closest = [evidence[number] for number in _closest_targets(by_target)[kept]]
    return FileShortlist(files[kept], model_inputs(features), closest)


def model_inputs(features: Arrays) -> Arrays:
    """Logarithms, since the model is linear and twice the evidence matters as much at any level."""
    inputs = {}
    for name, column in features.items():
        inputs[name] = np.log1p(column, dtype=np.float32)
        if name.endswith("_relative"):
            inputs[f"{name}_log"] = np.log(column + FAINTEST_SHARE, dtype=np.float32)
    return inputs


def _pooled(by_target: list[Arrays], targets: list[TargetFile]) -> Arrays:
    """Each feature's best over the targets' files, and its sum as a share of the best candidate's."""
    # A file with a large edit is likelier to be what the change is about.
    weights = np.sqrt([len(target.words) + 1 for target in targets], dtype=np.float32)
    features = {}
    for name in by_target[0]:
        values = np.array([each[name] for each in by_target], np.float32)
        features[name] = values.max(axis=0)
        features[f"{name}_relative"] = _relative(weights @ values)
    return features


def _closest_targets(by_target: list[Arrays]) -> np.ndarray:
    closeness = []
    for name in sorted(by_target[0].keys() & ROUGH_FEATURES):
        closeness.append(_relative(np.array([each[name] for each in by_target], np.float32)))
    return np.asarray(np.sum(closeness, axis=0).argmax(axis=0))


def _relative(values: np.ndarray) -> np.ndarray:
    """Each value as a share of the largest."""
    return np.asarray(values / max(values.max(), 1e-9))


def _activity(catalog: FileCatalog, files: np.ndarray) -> Arrays:
    """The share of commits that change a file, whatever else they change."""
    history = catalog.history
    features = {}
    for name, half_life in ACTIVITY_HALF_LIVES.items():
        freshness = 0.5 ** (np.arange(len(history)) / half_life)
        changes = np.bincount(catalog.file_of_change, freshness[history.changes.commit], len(catalog.paths))
        features[f"activity_{name}"] = changes[files] / (freshness.sum() + 1)
        features[f"activity_{name}_relative"] = _relative(changes[files])
    return features


def _of_files(catalog: FileCatalog, files: np.ndarray, targets: list[TargetFile]) -> Arrays:
    paths = [catalog.lowercase_paths[file] for file in files]
    own_tests = {}  # for a target's own file: 1, or 2 if the tests inside it name a target
    for target in targets:
        names_target = not target.names.isdisjoint(words_in(target.language, _inline_tests(target)))
        own_tests[target.path] = 1 + names_target
    return {
        "size": catalog.mentions.sizes[files],
        "size_relative": _relative(catalog.mentions.sizes[files]),
        "is_source": catalog.is_source[files],
        "in_test_folder": catalog.in_test_folder[files],
        "own_tests": np.array([own_tests.get(catalog.paths[file], 0) for file in files]),
        "named_as_test": _matching(r"(test|spec)[^/]*$", paths),
        "is_helper": _matching(r"(helper|conftest|fixture|mock|support|abstract|testdata|bench)", paths),
        "is_changelog": _matching(_CHANGELOG, paths) & catalog.is_other[files] & ~catalog.is_source[files],
        "is_document": _matching(_DOCUMENT, paths),
        "is_interface": _matching(_INTERFACE, paths),
    }


def _of_targets(evidence: Sequence[FileEvidence], candidates: int) -> dict[str, float]:
    features: dict[str, float] = defaultdict(float)
    features["candidates"] = candidates
    features["history"] = len(evidence[0].catalog.history)
    features["target_files"] = len(evidence)
    for each in evidence:
        target = each.target
        features["target_commits"] = max(features["target_commits"], each.commits.sum())
        features["target_is_source"] = max(features["target_is_source"], target.language is not None)
        features["target_is_edit"] = target.edit is not None
        features["target_words"] += len(target.words)
        features["target_added"] += len(target.added)
        features["target_removed"] += len(target.removed)
    return features


def _inline_tests(target: TargetFile) -> Sequence[str]:
    return target.old_lines[start_of_inline_tests(target.path, target.old_lines) :]


def _matching(pattern: str, paths: list[str]) -> np.ndarray:
    search = re.compile(pattern).search
    return np.array([search(path) is not None for path in paths])
