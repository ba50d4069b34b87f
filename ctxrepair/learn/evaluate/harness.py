"""What every evaluation does: read tasks, find each project's clone, and replay the projects side by side."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from ctxrepair.errors import CtxError
from ctxrepair.feedback import progress
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.evaluate.task_files import Row, read_rows
from ctxrepair.parallel import map_in_processes

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Replays one project's tasks. It is sent to another process, so it must be a module's function or a
# `partial` of one.
Replay = Callable[[Project, Iterable[Task]], Iterable[Outcome]]

OWNER_SEPARATORS = ("/", "+", "__", "_", "-")  # what people put between the owner and the name of a clone


@dataclass(frozen=True)
class Suite(Generic[Task]):
    """One project's tasks."""

    name: str
    folder: Path
    tasks: list[Task]


@dataclass(frozen=True)
class TaskFile:
    """A CSV file with a `repo` column, and the folder that holds a clone of each project in it."""

    path: Path
    clones: Path
    only: Sequence[str] = ()  # the projects to keep, as `owner/name` or `name`; all if there are none

    def read(self, columns: Sequence[str]) -> tuple[list[Row], dict[str, Path]]:
        """The rows of the wanted projects, and the clone of each of those."""
        rows = read_rows(self.path, ("repo", *columns))
        projects = list(dict.fromkeys(row["repo"] for row in rows))
        folders = {}
        for project in self._wanted(projects):
            folders[project] = find_clone(self.clones, project)
        return [row for row in rows if row["repo"] in folders], folders

    def _wanted(self, projects: list[str]) -> list[str]:
        if not self.only:
            return projects
        wanted = set()
        for name in self.only:
            matches = [project for project in projects if name in (project, _without_owner(project))]
            if not matches:
                raise CtxError(f"{self.path} has no project '{name}'; it has {', '.join(projects)}")
            wanted.update(matches)
        return [project for project in projects if project in wanted]


def find_clone(clones: Path, project: str) -> Path:
    """Where the clone of `owner/name` is, under any of the usual spellings."""
    spellings = [project.replace("/", separator) for separator in OWNER_SEPARATORS]
    spellings.append(_without_owner(project))
    for spelling in spellings:
        for folder in (clones / spelling, clones / f"{spelling}.git"):
            if is_repository(folder):
                return folder
            subfolders = sorted(folder.glob("*/"))
            if subfolders and is_repository(subfolders[0]):  # an unpacked archive has one folder on top
                return subfolders[0]
    raise CtxError(f"there is no clone of {project} in {clones}; clone it to {clones / project}")


def run_suites(
    suites: Sequence[Suite[Task]], replay: Replay[Task, Outcome], in_parallel: bool = True
) -> list[Outcome]:
    """Every task's outcomes, in the order of the suites."""
    # The largest start first, so that the cores finish together.
    schedule = sorted(range(len(suites)), key=lambda position: -len(suites[position].tasks))
    jobs = [suites[position] for position in schedule]
    run_one = partial(_run_suite, replay)
    results = map_in_processes(run_one, jobs) if in_parallel else map(run_one, jobs)
    by_position = dict(zip(schedule, progress(results, "Scoring projects", len(jobs)), strict=True))

    outcomes: list[Outcome] = []
    for position in range(len(suites)):
        outcomes += by_position[position]
    return outcomes


def _run_suite(replay: Replay[Task, Outcome], suite: Suite[Task]) -> list[Outcome]:
    project = open_project(suite.folder, replaying=True)
    return list(replay(project, progress(suite.tasks, suite.name, len(suite.tasks))))


def _without_owner(project: str) -> str:
    return project.rpartition("/")[2]


def is_repository(folder: Path) -> bool:
    is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
    return is_bare or (folder / ".git").exists()
