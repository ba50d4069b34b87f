"""Training examples for `check`: real commits, whole and with one method put back as it was."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ctxrepair.check.decide import find_breakages
from ctxrepair.check.methods import open_suspect_finder
from ctxrepair.check.suspects import SuspectFinder
from ctxrepair.index.changes import Edit, is_indexed
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.commits import MOST_METHODS, SEVERAL_METHODS, PastCommit, small_changes
from ctxrepair.learn.mining.repositories import index_settings
from ctxrepair.learn.mining.reranker_examples import impact_model_checksum
from ctxrepair.learn.mining.sampling import one_stretch, purposeful_changes
from ctxrepair.store.arrays import Arrays

VERSION = 4  # raise it with any change to the suspects' features
HIDDEN_PER_COMMIT = 5
SHARE_CONSECUTIVE = 0.4  # of the commits


class CheckExamples(NamedTuple):
    """A row is a suspect. Each case's rows lie together."""

    names: np.ndarray  # of the features
    matrix: np.ndarray
    labels: np.ndarray  # whether the suspect is the hidden method
    # The rest have one value a case.
    sizes: np.ndarray  # how many rows it has
    weights: np.ndarray
    ordinary: np.ndarray  # whether it is one of the consecutive commits, taken whole
    broken: np.ndarray  # whether it has a breakage, which warns whatever the model says


class _Case(NamedTuple):
    """One change, as the check sees it."""

    features: list[dict[str, float]]  # of each suspect
    labels: list[bool]
    weight: float
    ordinary: bool
    broken: bool


@dataclass(frozen=True)
class CheckMiner:
    commits: int

    kind = f"check-examples{VERSION}"

    def settings(self, project: Project) -> dict[str, Any]:
        """The chances that the project's `impact` model gives are features here."""
        return index_settings(project) | {
            "impact_model_sha256": impact_model_checksum(project.settings.impact_model)
        }

    def mine(self, project: Project) -> Arrays:
        """The arrays of `CheckExamples`.

        The first commits are whatever came next, where false alarms annoy. The rest modify several methods,
        so that one can be hidden.
        """
        commits = one_stretch(project)
        ordinary = small_changes(project, commits, range(1, MOST_METHODS + 1))
        cases: list[_Case] = []
        taken = 0
        unread = commits
        for change in islice(ordinary, ceil(self.commits * SHARE_CONSECUTIVE)):
            cases += _cases_of(project, change, consecutive=True)
            taken += 1
            unread = commits[commits.index(change.commit) + 1 :]
        for change in purposeful_changes(project, unread, self.commits - taken, SEVERAL_METHODS):
            cases += _cases_of(project, change, consecutive=False)
        return _to_arrays(cases)


def _cases_of(project: Project, change: PastCommit, consecutive: bool) -> Iterator[_Case]:
    suspect_finder = open_suspect_finder(project, project.at_commit(change.commit.parent))
    if not _could_be_results(suspect_finder, change):
        return
    yield _case(suspect_finder, change, hidden=None, weight=1, ordinary=consecutive)
    to_hide = _edits_to_hide(change.modified)
    for hidden in to_hide:  # together they weigh as much as the whole commit
        yield _case(suspect_finder, change, hidden, weight=1 / len(to_hide), ordinary=False)


def _could_be_results(suspect_finder: SuspectFinder, change: PastCommit) -> bool:
    """Whether the check could warn of each method that the commit modifies."""
    index = suspect_finder.index
    for edit in change.edits:
        if edit.old and not is_indexed(index, edit.old_path):
            return False
    return all(index.shown[suspect_finder.number_of(edit)] for edit in change.modified)


def _edits_to_hide(modified: list[Edit]) -> list[Edit]:
    """A few, evenly spread."""
    if len(modified) < 2:
        return []
    step = ceil(len(modified) / HIDDEN_PER_COMMIT)
    return modified[::step]


def _case(
    suspect_finder: SuspectFinder, change: PastCommit, hidden: Edit | None, weight: float, ordinary: bool
) -> _Case:
    edits = [edit for edit in change.edits if edit is not hidden]
    changed = {suspect_finder.number_of(edit) for edit in edits if edit.old}
    answer = suspect_finder.number_of(hidden) if hidden else None
    features = []
    labels = []
    for suspect in suspect_finder.suspects(edits, changed):
        features.append(suspect.features)
        labels.append(suspect.method == answer)
    broken = bool(find_breakages(suspect_finder, edits, changed))
    return _Case(features, labels, weight, ordinary, broken)


def _to_arrays(cases: list[_Case]) -> Arrays:
    suspects: list[dict[str, float]] = []
    labels: list[bool] = []
    for case in cases:
        suspects += case.features
        labels += case.labels
    if not suspects:
        return {}
    names = list(suspects[0])
    matrix = np.zeros((len(suspects), len(names)), np.float32)
    for row, features in enumerate(suspects):
        matrix[row] = [features[name] for name in names]
    examples = CheckExamples(
        names=np.array(names),
        matrix=matrix,
        labels=np.array(labels, bool),
        sizes=np.array([len(case.labels) for case in cases]),
        weights=np.array([case.weight for case in cases], float),
        ordinary=np.array([case.ordinary for case in cases]),
        broken=np.array([case.broken for case in cases]),
    )
    return examples._asdict()
