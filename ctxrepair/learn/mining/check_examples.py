"""Training examples for `check`: real commits, whole and with one method put back as it was."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ctxrepair.check.decide import find_breakages
from ctxrepair.check.query import open_suspect_finder
from ctxrepair.check.suspects import SuspectFinder
from ctxrepair.index.changes import is_indexed
from ctxrepair.index.project import Project
from ctxrepair.learn.mining.commits import MOST_METHODS, SEVERAL_METHODS, PastCommit, small_changes
from ctxrepair.learn.mining.sampling import sample_changes, stretches
from ctxrepair.store.cache import Arrays

VERSION = 1  # raise it with any change to the suspects' features
HIDDEN_PER_COMMIT = 5


def mine_examples(commits: int, project: Project) -> Arrays:
    """Rows are suspects, in runs of `size` for each case. `whole` marks ordinary commits, taken whole."""
    cases: list[Arrays] = []
    names: list[str] = []
    for change, ordinary in _changes(project, commits):
        investigator = open_suspect_finder(project, project.at_commit(change.commit.parent))
        if not all(is_indexed(investigator.index, edit.old_path) for edit in change.edits if edit.old):
            continue
        if all(investigator.index.shown[investigator.number_of(edit)] for edit in change.modified):
            cases += _cases(investigator, change, ordinary, names)
    if not names:
        return {}
    joined = {key: np.concatenate([case[key] for case in cases]) for key in cases[0]}
    return joined | {"matrix": joined["matrix"].reshape(-1, len(names)), "names": np.array(names)}


def _changes(project: Project, count: int) -> Iterator[tuple[PastCommit, bool]]:
    """Half are fixes, where omissions hurt; half are whatever came next, where false alarms annoy."""
    seen, parts = set(), stretches(project)
    for commits in parts:
        for change in islice(
            small_changes(project, commits, range(1, MOST_METHODS + 1)), -(-count // (2 * len(parts)))
        ):
            seen.add(change.commit)
            yield change, True
    yield from (
        (each, False)
        for each in sample_changes(project, count // 2, SEVERAL_METHODS)
        if each.commit not in seen
    )


def _cases(
    investigator: SuspectFinder, change: PastCommit, ordinary: bool, names: list[str]
) -> Iterator[Arrays]:
    modified = change.modified
    hidden = modified[:: -(-len(modified) // HIDDEN_PER_COMMIT)] if len(modified) > 1 else []
    for left_out in (None, *hidden):
        edits = [edit for edit in change.edits if edit is not left_out]
        changed = {investigator.number_of(edit) for edit in edits if edit.old}
        suspects = investigator.suspects(edits, changed)
        if suspects and not names:
            names += suspects[0].features
        answer = investigator.number_of(left_out) if left_out else None
        breaches = find_breakages(investigator, edits, changed)
        yield {
            "matrix": np.array([[each.features[name] for name in names] for each in suspects], "f4").ravel(),
            "label": np.array([each.method == answer for each in suspects], bool),
            "method": np.array([each.method for each in suspects], np.int32),
            "size": np.array([len(suspects)]),
            "weight": np.array([1 / len(hidden) if left_out else 1.0]),
            "hidden": np.array([left_out is not None]),
            "whole": np.array([ordinary and left_out is None]),
            "breached": np.array([bool(breaches)]),
            "breach_right": np.array([any(each.method == answer for each in breaches)]),
        }
