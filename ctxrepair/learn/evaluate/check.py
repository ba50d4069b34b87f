"""How often the check warns of real commits, and how often it catches a method that was left out.

A commit is checked whole, and then once for each of its methods with that one hidden: put back as it was.
Every source of warnings takes part, as for a user, but nothing is dismissed.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from ctxrepair.check.change import Change
from ctxrepair.check.choosing import choose_warnings
from ctxrepair.check.sides import own_edits
from ctxrepair.check.sources import find_candidates
from ctxrepair.errors import CtxError
from ctxrepair.feedback import progress, quiet
from ctxrepair.impact.report import Result
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.change_sets import ChangeSet, MethodName, commits_to_search
from ctxrepair.learn.evaluate.harness import Suite, run_suites
from ctxrepair.learn.evaluate.hiding import hide
from ctxrepair.learn.evaluate.metrics import percent
from ctxrepair.learn.mining.commits import SEVERAL_METHODS, changed_files, with_shown_files
from ctxrepair.repo.settings import SENSITIVITIES


class CheckTask(NamedTuple):
    commit: str
    parent: str
    to_hide: list[MethodName]  # each in turn


class Trial(NamedTuple):
    """The check of a commit with one method hidden."""

    caught: bool
    warnings: int
    alone: bool  # the rest of the commit leaves the method's file untouched


class CheckOutcome(NamedTuple):
    """Of one commit at one sensitivity."""

    commit: str
    sensitivity: str
    warned_of_whole: bool
    trials: list[Trial]


@dataclass(frozen=True)
class CheckSummary:
    """The fields are keys of the JSON. Apart from the counts, they are in per cent."""

    commits: int
    spoke: float
    commits_with_hidden: int
    caught: float
    precision: float


@dataclass(frozen=True)
class AloneSummary:
    """Of the hidden methods that were their file's only change. The fields are keys of the JSON."""

    commits: int
    caught: float  # per cent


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
    """Commits weigh the same, however many methods they have."""
    commits = 0
    with_hidden = 0
    caught = 0.0
    warnings = 0.0
    for outcome in outcomes:
        if outcome.sensitivity != sensitivity:
            continue
        commits += 1
        if outcome.trials:
            with_hidden += 1
            caught += fmean(trial.caught for trial in outcome.trials)
            warnings += fmean(trial.warnings for trial in outcome.trials)
    return CheckSummary(
        commits=commits,
        spoke=round(percent(len(commits_warned_of(outcomes, sensitivity)), commits), 2),
        commits_with_hidden=with_hidden,
        caught=round(percent(caught, with_hidden), 2),
        precision=round(percent(caught, warnings), 2),
    )


def summarise_alone(outcomes: Sequence[CheckOutcome], sensitivity: str) -> AloneSummary:
    shares_caught = []
    for outcome in outcomes:
        caught = [trial.caught for trial in outcome.trials if trial.alone]
        if caught and outcome.sensitivity == sensitivity:
            shares_caught.append(fmean(caught))
    return AloneSummary(len(shares_caught), round(percent(sum(shares_caught), len(shares_caught)), 2))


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
        edits = own_edits(project, before, after) or []
        modified = []
        for edit in edits:
            if edit.old and edit.new:
                modified.append(MethodName(edit.old_path, edit.old.method.name))
        if edits:
            yield CheckTask(commit.id, commit.parent, _methods_to_hide(modified))


def _change_set_tasks(change_sets: Iterable[ChangeSet]) -> Iterator[CheckTask]:
    for change_set in change_sets:
        if to_hide := _methods_to_hide(change_set.methods):
            yield CheckTask(change_set.commit, change_set.parent, to_hide)


def _methods_to_hide(modified: list[MethodName]) -> list[MethodName]:
    """Overloads are hidden together. None is, of a commit that modifies only one method or very many."""
    distinct = list(dict.fromkeys(modified))
    if len(distinct) not in SEVERAL_METHODS:
        return []
    return distinct


def _replay_change_sets(
    history: bool, project: Project, change_sets: Iterable[ChangeSet]
) -> Iterator[CheckOutcome]:
    return _replay(history, project, _change_set_tasks(change_sets))


def _replay(history: bool, project: Project, tasks: Iterable[CheckTask]) -> Iterator[CheckOutcome]:
    for task in tasks:
        whole = Change(project, project.at_commit(task.parent), project.snapshot(task.commit))
        warnings_of_whole = _warnings(whole, history)
        trials = [_trials(whole, name, history) for name in task.to_hide]
        for sensitivity in SENSITIVITIES:
            at_sensitivity = [by_sensitivity[sensitivity] for by_sensitivity in trials]
            yield CheckOutcome(task.commit, sensitivity, bool(warnings_of_whole[sensitivity]), at_sensitivity)


def _trials(whole: Change, name: MethodName, history: bool) -> dict[str, Trial]:
    """One for each sensitivity. A method that cannot be put back, such as a removed one, counts as missed."""
    hidden = hide(whole, name)
    if not hidden:
        return dict.fromkeys(SENSITIVITIES, Trial(caught=False, warnings=0, alone=False))
    trials = {}
    incomplete = Change(whole.project, whole.old, hidden.snapshot)
    for sensitivity, warnings in _warnings(incomplete, history).items():
        of_others = [warning for warning in warnings if not hidden.is_named_by(warning.method)]
        caught = len(of_others) < len(warnings)
        # Several warnings of the hidden method count as one.
        trials[sensitivity] = Trial(caught, len(of_others) + caught, hidden.alone)
    return trials


def _warnings(change: Change, history: bool) -> dict[str, list[Result]]:
    """At each sensitivity."""
    with quiet():  # or each trial would repeat what it passed over
        candidates = find_candidates(change, history, sensitivity="high")
    return {sensitivity: choose_warnings(candidates, sensitivity).warnings for sensitivity in SENSITIVITIES}
