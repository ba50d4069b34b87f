"""How often the check warns of real commits, and how often it catches a method that was left out.

A commit is checked whole, and then once for each of its methods with that one hidden: put back as it was.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

from ctxrepair.check.decide import Finding, choose_warnings, score_findings
from ctxrepair.check.model import CheckModel, load_check_model
from ctxrepair.check.query import open_suspect_finder
from ctxrepair.check.sides import is_bulk, own_edits
from ctxrepair.errors import CtxError
from ctxrepair.feedback import progress
from ctxrepair.index.changes import Edit
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.change_sets import ChangeSet, MethodName, commits_to_search
from ctxrepair.learn.evaluate.harness import Suite, run_suites
from ctxrepair.learn.evaluate.metrics import percent
from ctxrepair.learn.mining.commits import SEVERAL_METHODS, changed_files, with_shown_files
from ctxrepair.repo.settings import SENSITIVITIES


class CheckTask(NamedTuple):
    commit: str
    parent: str
    edits: list[Edit]
    to_hide: list[MethodName]  # each in turn


class CheckOutcome(NamedTuple):
    """Of one commit at one sensitivity. The means are over its hidden methods, so commits weigh the same."""

    commit: str
    sensitivity: str
    warned_of_whole: bool
    has_hidden: bool
    mean_caught: float
    mean_warnings: float


@dataclass(frozen=True)
class CheckSummary:
    """The fields are keys of the JSON. Apart from the counts, they are in per cent."""

    commits: int
    spoke: float
    commits_with_hidden: int
    caught: float
    precision: float


def evaluate_change_sets(suites: Sequence[Suite[ChangeSet]], history: bool) -> list[CheckOutcome]:
    for suite in suites:
        if not all(change_set.commit for change_set in suite.tasks):
            raise CtxError("the check reads each edit, so the task file needs a `commit` column too")
    return run_suites(suites, partial(_replay_change_sets, history))


def evaluate_recent_commits(project: Project, count: int, history: bool) -> list[CheckOutcome]:
    """The last commits that change a method's code, merges aside."""
    tasks = list(progress(islice(_recent_tasks(project, count), count), "Reading commits", count))
    if not tasks:
        raise CtxError("no commit here changes a method; try a repository with more history")
    folder = project.repo.cwd
    return run_suites([Suite(folder.name, folder, tasks)], partial(_replay, history))


def summarise(outcomes: Sequence[CheckOutcome], sensitivity: str) -> CheckSummary:
    commits = 0
    with_hidden = 0
    caught = 0.0
    warnings = 0.0
    for outcome in outcomes:
        if outcome.sensitivity != sensitivity:
            continue
        commits += 1
        if outcome.has_hidden:
            with_hidden += 1
        caught += outcome.mean_caught
        warnings += outcome.mean_warnings
    return CheckSummary(
        commits=commits,
        spoke=round(percent(len(commits_warned_of(outcomes, sensitivity)), commits), 2),
        commits_with_hidden=with_hidden,
        caught=round(percent(caught, with_hidden), 2),
        precision=round(percent(caught, warnings), 2),
    )


def commits_warned_of(outcomes: Sequence[CheckOutcome], sensitivity: str) -> list[str]:
    """Those that drew a warning though nothing was hidden."""
    commits = []
    for outcome in outcomes:
        if outcome.sensitivity == sensitivity and outcome.warned_of_whole:
            commits.append(outcome.commit)
    return commits


def _recent_tasks(project: Project, count: int) -> Iterator[CheckTask]:
    for commit, files in with_shown_files(project, commits_to_search(project, count)):
        if not files:
            continue
        before, after = changed_files(project, files)
        edits = own_edits(project, before, after)
        if edits:
            modified = [_name_of(edit) for edit in edits if edit.modifies]
            yield CheckTask(commit.id, commit.parent, edits, _methods_to_hide(modified))


def _change_set_tasks(project: Project, change_sets: Iterable[ChangeSet]) -> Iterator[CheckTask]:
    for change_set in change_sets:
        if to_hide := _methods_to_hide(change_set.methods):
            before = project.at_commit(change_set.parent)
            edits = own_edits(project, before, project.snapshot(change_set.commit)) or []
            yield CheckTask(change_set.commit, change_set.parent, edits, to_hide)


def _methods_to_hide(modified: list[MethodName]) -> list[MethodName]:
    """Overloads are hidden together. None is, of a commit that modifies only one method or very many."""
    distinct = list(dict.fromkeys(modified))
    if len(distinct) not in SEVERAL_METHODS:
        return []
    return distinct


def _replay_change_sets(
    history: bool, project: Project, change_sets: Iterable[ChangeSet]
) -> Iterator[CheckOutcome]:
    return _replay(history, project, _change_set_tasks(project, change_sets))


def _replay(history: bool, project: Project, tasks: Iterable[CheckTask]) -> Iterator[CheckOutcome]:
    model = load_check_model(project.settings.check_model)
    for task in tasks:
        yield from _check_commit(project, model, history, task)


def _check_commit(project: Project, model: CheckModel, history: bool, task: CheckTask) -> list[CheckOutcome]:
    """An outcome for each sensitivity."""
    incomplete_changes = {name: _without(task.edits, name) for name in task.to_hide}
    if not any(map(_is_checked, [task.edits, *incomplete_changes.values()])):  # spares building the index
        return [_outcome(task, sensitivity, set(), {}) for sensitivity in SENSITIVITIES]

    suspect_finder = open_suspect_finder(project, project.at_commit(task.parent), history)
    findings_of_whole = score_findings(suspect_finder, model, task.edits)
    findings_by_hidden = {}
    for name, edits in incomplete_changes.items():
        findings_by_hidden[name] = score_findings(suspect_finder, model, edits)

    outcomes = []
    for sensitivity in SENSITIVITIES:
        threshold = model.thresholds[sensitivity]
        warnings_of_whole = _warned_methods(suspect_finder.index, findings_of_whole, threshold)
        warnings_by_hidden = {}
        for name, findings in findings_by_hidden.items():
            warnings_by_hidden[name] = _warned_methods(suspect_finder.index, findings, threshold)
        outcomes.append(_outcome(task, sensitivity, warnings_of_whole, warnings_by_hidden))
    return outcomes


def _outcome(
    task: CheckTask,
    sensitivity: str,
    warnings_of_whole: set[MethodName],
    warnings_by_hidden: dict[MethodName, set[MethodName]],
) -> CheckOutcome:
    caught = 0
    warnings = 0
    for hidden, warned in warnings_by_hidden.items():
        warnings += len(warned)
        if hidden in warned:
            caught += 1
    trials = max(len(task.to_hide), 1)
    return CheckOutcome(
        commit=task.commit,
        sensitivity=sensitivity,
        warned_of_whole=bool(warnings_of_whole),
        has_hidden=bool(task.to_hide),
        mean_caught=caught / trials,
        mean_warnings=warnings / trials,
    )


def _without(edits: list[Edit], hidden: MethodName) -> list[Edit]:
    """The change with one method put back. A new overload of it stays."""
    return [edit for edit in edits if not edit.old or _name_of(edit) != hidden]


def _is_checked(edits: list[Edit]) -> bool:
    """The check passes over bulk changes, and those that only add methods."""
    return not is_bulk(edits) and any(edit.old for edit in edits)


def _warned_methods(index: Index, findings: list[Finding], threshold: float) -> set[MethodName]:
    names = set()
    for warning in choose_warnings(findings, threshold):
        names.add(MethodName(index.path_of(warning.method), index.label(warning.method).name))
    return names


def _name_of(edit: Edit) -> MethodName:
    assert edit.old
    return MethodName(edit.old_path, edit.old.method.name)
