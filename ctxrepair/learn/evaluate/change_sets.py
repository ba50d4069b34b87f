"""The tasks of `impact` and `check`: sets of methods that changed together."""

from itertools import islice
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.harness import Suite, TaskFile
from ctxrepair.learn.evaluate.task_files import Row
from ctxrepair.learn.mining.commits import SEVERAL_METHODS, small_changes
from ctxrepair.repo import log
from ctxrepair.repo.git import Repository, open_repository
from ctxrepair.repo.log import Commit

COLUMNS = ("parent_commit", "file_path", "method_name")
COMMITS_SEARCHED_PER_TASK = 30  # most commits are of no use, and a search must end


class MethodName(NamedTuple):
    """A method as a task file names it, or with `line` exactly one of those with that name."""

    path: str
    name: str
    line: int | None = None

    def find(self, index: Index) -> list[int]:
        """The numbers of its overloads."""
        in_file = index.methods_in(self.path)
        overloads = []
        for method in index.named(self.name):
            if method in in_file and self.line in (None, index.methods.line[method]):
                overloads.append(method)
        return overloads


class ChangeSet(NamedTuple):
    parent: str
    commit: str  # empty if the task file has no such column
    methods: list[MethodName]
    from_task_file: bool


def read_change_sets(task_file: TaskFile) -> list[Suite[ChangeSet]]:
    """A suite for each project, the largest first."""
    rows, folders = task_file.read(COLUMNS)
    suites = []
    for project, folder in folders.items():
        change_sets = _group_by_parent([row for row in rows if row["repo"] == project])
        suites.append(Suite(project, folder, _in_order_of_time(open_repository(folder), change_sets)))
    return sorted(suites, key=lambda suite: -len(suite.tasks))


def recent_change_sets(project: Project, count: int) -> Suite[ChangeSet]:
    """The last commits that modify several methods."""
    changes = small_changes(project, commits_to_search(project, count), SEVERAL_METHODS)
    change_sets = []
    for change in islice(changes, count):
        methods = []
        for edit in change.modified:
            assert edit.old
            methods.append(MethodName(edit.old_path, edit.old.method.name, edit.old.method.line))
        change_sets.append(ChangeSet(change.commit.parent, change.commit.id, methods, from_task_file=False))
    if not change_sets:
        raise CtxError("no commit here modifies two or more methods; try a repository with more history")
    folder = project.repo.cwd
    return Suite(folder.name, folder, _in_order_of_time(project.repo, change_sets))


def commits_to_search(project: Project, tasks_wanted: int) -> list[Commit]:
    """The newest first."""
    head = project.repo.commit("HEAD")
    return log.list_commits(project.repo, head, COMMITS_SEARCHED_PER_TASK * tasks_wanted)


def _group_by_parent(rows: list[Row]) -> list[ChangeSet]:
    by_parent: dict[str, ChangeSet] = {}
    for row in rows:
        parent = row["parent_commit"].lower()
        if parent not in by_parent:
            by_parent[parent] = ChangeSet(parent, row.optional("commit").lower(), [], from_task_file=True)
        by_parent[parent].methods.append(MethodName(row.path("file_path"), row["method_name"]))
    return list(by_parent.values())


def _in_order_of_time(repo: Repository, change_sets: list[ChangeSet]) -> list[ChangeSet]:
    """With each parent's full id. Neighbours in time share most of their files, which saves indexing."""
    resolved = []
    for change_set in change_sets:
        resolved.append(change_set._replace(parent=repo.commit(change_set.parent)))
    times = log.commit_times(repo, [change_set.parent for change_set in resolved])
    return sorted(resolved, key=lambda change_set: times[change_set.parent])
