"""How often the check speaks on real commits, and how often it catches a method that was left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from ctxrepair.check.decide import CheckModel, is_bulk, judge, load_check_model, worth_saying
from ctxrepair.check.query import open_suspect_finder
from ctxrepair.check.sides import own_edits
from ctxrepair.errors import CtxError
from ctxrepair.feedback import progress
from ctxrepair.index.changes import Edit
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.change_sets import COMMITS_SEARCHED, Suite, in_order_of_time
from ctxrepair.learn.mining.commits import MOST_METHODS, changed_files, with_shown_files
from ctxrepair.parallel import map_in_processes
from ctxrepair.repo import log
from ctxrepair.repo.settings import SENSITIVITIES
from ctxrepair.repo.snapshot import Snapshot

Name = tuple[str, str]  # a method is its file and its name


class Trial(NamedTuple):
    """One commit at one sensitivity. Apart from `spoke`, means over its hidden methods."""

    commit: str
    sensitivity: str
    spoke: bool
    hidden: bool  # whether any method could be hidden
    caught: float
    warnings: float


@dataclass(frozen=True)
class Summary:
    """In per cent, apart from the counts."""

    commits: int
    spoke: float
    commits_with_hidden: int
    caught: float
    precision: float


def replay(project: Project, count: int, history: bool) -> list[Trial]:
    """The last commits that change a method's code, merges aside."""
    model = load_check_model(project.settings.check_model)
    trials = []
    for commit, old, edits in progress(
        islice(_method_changes(project, count), count), "Replaying commits", count
    ):
        names = _modified_names(edits)
        trials += _try(
            project, model, history, commit, old, edits, names if len(names) <= MOST_METHODS else []
        )
    if not trials:
        raise CtxError("no commit here changes a method; try a repository with more history")
    return trials


def evaluate(suites: Sequence[Suite], history: bool) -> list[Trial]:
    if not all(change_set.commit for suite in suites for change_set in suite.change_sets):
        raise CtxError("the check reads each edit, so the task file needs a `commit` column too")
    results = map_in_processes(partial(_evaluate_suite, history), suites)
    return [trial for each in progress(results, "Scoring projects", len(suites)) for trial in each]


def summarise(trials: Sequence[Trial], sensitivity: str) -> Summary:
    own = [trial for trial in trials if trial.sensitivity == sensitivity]
    spoke, hidden, caught, warnings = np.array([trial[2:] for trial in own], float).reshape(-1, 4).sum(axis=0)

    def percent(part: float, whole: float) -> float:
        return round(float(100 * part / whole), 2) if whole else 0.0

    return Summary(
        len(own), percent(spoke, len(own)), int(hidden), percent(caught, hidden), percent(caught, warnings)
    )


def _method_changes(project: Project, count: int) -> Iterator[tuple[str, Snapshot, list[Edit]]]:
    commits = log.list_commits(project.repo, project.repo.commit("HEAD"), COMMITS_SEARCHED * count)
    for commit, files in with_shown_files(project, commits):
        if files and (edits := own_edits(project, *changed_files(project, files))):
            yield commit.id, project.at_commit(commit.parent), edits


def _evaluate_suite(history: bool, suite: Suite) -> list[Trial]:
    project = suite.open()
    model, trials = load_check_model(project.settings.check_model), []
    for parent, commit, members in progress(
        in_order_of_time(project, suite), suite.name, len(suite.change_sets)
    ):
        names = list(dict.fromkeys((member.path, member.name) for member in members))
        if 2 <= len(names) <= MOST_METHODS:
            old = project.at_commit(parent)
            edits = own_edits(project, old, project.snapshot(commit)) or []
            trials += _try(project, model, history, commit, old, edits, names)
    return trials


def _try(
    project: Project,
    model: CheckModel,
    history: bool,
    commit: str,
    old: Snapshot,
    edits: list[Edit],
    names: list[Name],
) -> list[Trial]:
    hidden = names if len(names) > 1 else []
    variants = [[edit for edit in edits if _name(edit) != name or not edit.old] for name in (None, *hidden)]
    if all(is_bulk(each) or not any(edit.old for edit in each) for each in variants):
        return [Trial(commit, sensitivity, False, bool(hidden), 0, 0) for sensitivity in SENSITIVITIES]
    investigator = open_suspect_finder(project, old, history)
    index, verdicts = investigator.index, [judge(investigator, model, variant) for variant in variants]

    trials = []
    for sensitivity in SENSITIVITIES:
        whole, *partial_changes = (
            [(index.path_of(each.method), index.label(each.method).name) for each in warnings]
            for warnings in (worth_saying(doubts, model.thresholds[sensitivity]) for doubts in verdicts)
        )
        caught = sum(name in warned for name, warned in zip(hidden, partial_changes, strict=True))
        said = sum(len(set(warned)) for warned in partial_changes)
        count = max(len(hidden), 1)
        trials.append(Trial(commit, sensitivity, bool(whole), bool(hidden), caught / count, said / count))
    return trials


def _name(edit: Edit) -> Name:
    version = edit.old or edit.new
    return edit.old_path, version.method.name if version else ""


def _modified_names(edits: list[Edit]) -> list[Name]:
    return list(dict.fromkeys(_name(edit) for edit in edits if edit.modifies))
