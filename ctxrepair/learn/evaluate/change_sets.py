"""Sets of methods that changed together: from a task file, or from a repository's own history."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.evaluate.task_files import find_repository, read_rows
from ctxrepair.learn.mining.commits import SEVERAL_METHODS, small_changes
from ctxrepair.repo import log

COMMITS_SEARCHED = 30  # for each change set wanted


class MethodName(NamedTuple):
    """A method as a task file names it, or with `line` exactly one of those with that name."""

    path: str
    name: str
    line: int | None = None

    def find(self, index: Index) -> list[int]:
        span, lines = index.methods_in(self.path), index.methods.line
        return [each for each in index.named(self.name) if each in span and self.line in (None, lines[each])]


class ChangeSet(NamedTuple):
    parent: str
    commit: str  # empty if the task file has no such column
    members: list[MethodName]


@dataclass(frozen=True)
class Suite:
    """One repository's change sets."""

    name: str
    folder: Path
    change_sets: list[ChangeSet]
    from_file: bool

    def open(self) -> Project:
        return open_project(self.folder, replaying=True)


def read_suites(path: Path, repositories: Path, only: Sequence[str] = ()) -> list[Suite]:
    """The largest first, so that the cores finish together."""
    grouped: dict[str, dict[str, ChangeSet]] = {}
    for row in read_rows(path, ("repo", "parent_commit", "file_path", "method_name")):
        parent = row["parent_commit"].lower()
        empty = ChangeSet(parent, row.cells.get("commit", "").lower(), [])
        change_set = grouped.setdefault(row["repo"], {}).setdefault(parent, empty)
        change_set.members.append(MethodName(row["file_path"].replace("\\", "/"), row["method_name"]))
    for name in only:
        if not any(name in (each, each.rpartition("/")[2]) for each in grouped):
            raise CtxError(f"{path} has no project '{name}'; it has {', '.join(grouped)}")
    suites = [
        Suite(name, find_repository(repositories, name), list(change_sets.values()), from_file=True)
        for name, change_sets in grouped.items()
        if not only or name in only or name.rpartition("/")[2] in only
    ]
    return sorted(suites, key=lambda suite: -len(suite.change_sets))


def own_suite(project: Project, count: int) -> Suite:
    """The last commits that modify several methods."""
    commits = log.list_commits(project.repo, project.repo.commit("HEAD"), COMMITS_SEARCHED * count)
    change_sets = [
        ChangeSet(
            change.commit.parent,
            change.commit.id,
            [MethodName(e.old_path, e.old.method.name, e.old.method.line) for e in change.modified if e.old],
        )
        for change in islice(small_changes(project, commits, SEVERAL_METHODS), count)
    ]
    if not change_sets:
        raise CtxError("no commit here modifies two or more methods; try a repository with more history")
    return Suite(project.repo.cwd.name, project.repo.cwd, change_sets, from_file=False)


def in_order_of_time(project: Project, suite: Suite) -> list[ChangeSet]:
    """Neighbours in time share most of their files."""
    parents = [project.repo.commit(change_set.parent) for change_set in suite.change_sets]
    times = log.commit_times(project.repo, parents)
    named = [each._replace(parent=parent) for each, parent in zip(suite.change_sets, parents, strict=True)]
    return sorted(named, key=lambda change_set: times[change_set.parent])
