"""How many real omissions the check catches, and how often it warns of the ordinary commits near them.

A task is a commit, with the places that a later commit changed because the first had left them out.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ctxrepair.check.change import Change
from ctxrepair.check.choosing import choose_warnings, likeliest
from ctxrepair.check.sides import find_sides
from ctxrepair.check.sources import find_candidates
from ctxrepair.errors import CtxError
from ctxrepair.feedback import quiet
from ctxrepair.impact.report import Result
from ctxrepair.index.places import PlaceKind
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.harness import Suite, TaskFile, run_suites
from ctxrepair.learn.evaluate.metrics import percent
from ctxrepair.learn.evaluate.task_files import Row, read_rows
from ctxrepair.packaged import packaged
from ctxrepair.repo import log
from ctxrepair.repo.git import open_repository
from ctxrepair.repo.settings import SENSITIVITIES
from ctxrepair.store.cache import digest
from ctxrepair.syntax.languages import language_of

COLUMNS = ("commit", "path", "line", "end_line")
NEAR = 3  # lines; a result so near a place leads its reader there
HOOK_WARNINGS = 3
LISTED = 10
ORDINARY_COMMITS = (7, 14)  # these, counted from a task's commit, stand for the commits that are complete

# A result's path, first and last line, and kind. It is a plain tuple, so that the cache can hold it.
Shown = tuple[str, int, int, str]


class OmittedPlace(NamedTuple):
    path: str
    line: int
    end_line: int
    place: str  # "method", "declaration", "test", "docs", "changelog" or "config"; it may be empty
    kind: str  # of omission, in the task file's own words


class OmissionTask(NamedTuple):
    commit: str
    places: list[OmittedPlace]


class OmissionOutcome(NamedTuple):
    commit: str
    language: str  # of most of the project's source files
    kind: str  # that of the task's first place
    caught: dict[str, bool]  # by the hook, at each sensitivity
    listed: bool
    warned: dict[str, dict[str, bool]]  # for each ordinary commit, whether it warns at each sensitivity


@dataclass(frozen=True)
class OmissionSummary:
    """The fields are keys of the JSON. Apart from the counts, they are in per cent."""

    omissions: int
    caught: float
    listed: float
    ordinary_commits: int
    false_alarms: float


def holds_omissions(path: Path) -> bool:
    """The other kind of task file, that of change sets, has a `parent_commit` column."""
    try:
        columns = read_rows(path, ("repo",))[0].cells
    except CtxError:
        return False
    return "parent_commit" not in columns and bool({"end_line", "follow_up"} & columns.keys())


def read_omissions(task_file: TaskFile) -> list[Suite[OmissionTask]]:
    """The rows with one commit and one follow-up are one task."""
    rows, folders = task_file.read(COLUMNS)
    suites = []
    for project, folder in folders.items():
        repo = open_repository(folder)
        tasks: dict[tuple[str, str], OmissionTask] = {}
        for row in rows:
            if row["repo"] == project:
                commit = repo.find_commit(row["commit"])
                if not commit:
                    raise CtxError(f"{row.place}: {folder} has no commit {row['commit']}; fetch it there")
                task = tasks.setdefault((commit, row.optional("follow_up")), OmissionTask(commit, []))
                task.places.append(_omitted_place(row))
        # Neighbours in time share most of their parses.
        times = log.commit_times(repo, [task.commit for task in tasks.values()])
        suites.append(Suite(project, folder, sorted(tasks.values(), key=lambda task: times[task.commit])))
    return suites


def _omitted_place(row: Row) -> OmittedPlace:
    line, end_line = row.number("line"), row.number("end_line")
    return OmittedPlace(row.path("path"), line, end_line, row.optional("place").lower(), row.optional("kind"))


def evaluate_omissions(suites: Sequence[Suite[OmissionTask]], history: bool) -> list[OmissionOutcome]:
    return run_suites(suites, partial(_replay, history))


def summarise_omissions(outcomes: Sequence[OmissionOutcome], sensitivity: str) -> OmissionSummary:
    warned = {}
    for outcome in outcomes:
        for commit, warns in outcome.warned.items():
            warned[commit] = warns[sensitivity]
    return OmissionSummary(
        omissions=len(outcomes),
        caught=round(percent(sum(outcome.caught[sensitivity] for outcome in outcomes), len(outcomes)), 2),
        listed=round(percent(sum(outcome.listed for outcome in outcomes), len(outcomes)), 2),
        ordinary_commits=len(warned),
        false_alarms=round(percent(sum(warned.values()), len(warned)), 2),
    )


def summarise_by(
    field: str, outcomes: Sequence[OmissionOutcome], sensitivity: str
) -> dict[str, OmissionSummary]:
    """For each "kind" or "language" that is known, the commonest first."""
    groups: dict[str, list[OmissionOutcome]] = {}
    for outcome in outcomes:
        groups.setdefault(getattr(outcome, field), []).append(outcome)
    names = sorted(filter(None, groups), key=lambda name: (-len(groups[name]), name))
    return {name: summarise_omissions(groups[name], sensitivity) for name in names}


def _replay(history: bool, project: Project, tasks: Iterable[OmissionTask]) -> Iterator[OmissionOutcome]:
    """Each commit's answer is cached, so an interrupted run resumes."""
    program = digest(_checksum_of_program(project), project.settings, history)

    def check(commit: str, listing: bool) -> dict[str, list[Shown]]:
        compute = partial(_check_commit, project, commit, history, listing)
        return project.cache.remember("checked", digest(program, commit, listing), compute)

    for task in tasks:
        earlier = log.list_commits(project.repo, task.commit, max(ORDINARY_COMMITS))
        warned = {}
        for number, commit in reversed(list(enumerate(earlier, 1))):
            if number in ORDINARY_COMMITS:
                shown = check(commit.id, listing=False)
                warned[commit.id] = {name: bool(shown[name]) for name in SENSITIVITIES}

        shown = check(task.commit, listing=True)
        change = _change_of(project, task.commit)
        caught = {name: _catches(shown[name][:HOOK_WARNINGS], task, change) for name in SENSITIVITIES}
        listed = _catches(shown["listed"], task, change)
        yield OmissionOutcome(
            task.commit, _main_language(change), task.places[0].kind, caught, listed, warned
        )


def _change_of(project: Project, commit: str) -> Change:
    sides = find_sides(project, None, commit)
    return Change(project, sides.old, sides.new)


def _check_commit(project: Project, commit: str, history: bool, listing: bool) -> dict[str, list[Shown]]:
    """The warnings at each sensitivity, and if asked those "listed"."""
    with quiet():
        candidates = find_candidates(_change_of(project, commit), history, None if listing else "high")
    shown = {name: _places(choose_warnings(candidates, name).warnings) for name in SENSITIVITIES}
    if listing:
        shown["listed"] = _places(likeliest(candidates, LISTED).warnings)
    return shown


def _places(results: list[Result]) -> list[Shown]:
    places = [result.method for result in results]
    return [(place.path, place.line, place.end_line, place.kind.value) for place in places]


def _catches(shown: list[Shown], task: OmissionTask, change: Change) -> bool:
    for path, line, end_line, kind in shown:
        for place in task.places:
            if place.path != path:
                continue
            if kind == PlaceKind.FILE:
                if _file_is_enough(place, change):
                    return True
            elif line - NEAR <= place.end_line and place.line <= end_line + NEAR:
                return True
    return False


def _file_is_enough(place: OmittedPlace, change: Change) -> bool:
    """Naming a whole file helps only if it is not production code, and the commit left it alone."""
    if place.path in change.paths:
        return False
    if place.place:
        return place.place not in ("method", "declaration")
    return not change.project.shows_in(change.new, place.path)


def _main_language(change: Change) -> str:
    counts: Counter[str] = Counter()
    for path in change.new.blobs:
        if language := language_of(path):
            counts[language.name.replace("tsx", "typescript")] += 1
    return max(counts, key=counts.__getitem__, default="")


def _checksum_of_program(project: Project) -> str:
    """Of the code and the models, so that no answer outlives them."""
    files = sorted(path for path in packaged("").rglob("*") if path.suffix in (".py", ".scm", ".npz"))
    files += map(Path, filter(None, (project.settings.check_model, project.settings.impact_model)))
    checksum = hashlib.sha256()
    for path in files:
        if path.is_file():
            checksum.update(path.read_bytes())
    return checksum.hexdigest()
