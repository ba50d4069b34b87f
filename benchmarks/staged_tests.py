"""How well `impact --staged` finds the tests and other files of a past commit, given only its code.

A commit counts if it modifies 1 to 4 production files and 1 to 3 existing test files, in at most 10 files.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ctxrepair.api import Workspace
from ctxrepair.batches import batches
from ctxrepair.index.history import all_changes
from ctxrepair.index.project import Project, open_project
from ctxrepair.repo.log import Commit, FileChange, list_commits
from ctxrepair.syntax.languages import language_of

COMMITS_SEARCHED = 5000
COMMITS_PER_READ = 200


class Task(NamedTuple):
    commit: Commit
    code: list[FileChange]
    answers: dict[str, set[str]]  # for each list of the report, the paths that the commit modified


def find_tasks(project: Project) -> Iterator[Task]:
    """Newest first."""
    head = project.snapshot("HEAD")
    for commits in batches(list_commits(project.repo, "HEAD", COMMITS_SEARCHED), COMMITS_PER_READ):
        changes_of = all_changes(project, commits)
        for commit in commits:
            task = Task(commit, [], {"tests": set(), "files": set()})
            for change in changes_of[commit.id]:
                if not change.old_blob or not change.blob or change.old_path != change.path:
                    continue
                role = project.role(head, change.path)
                if language_of(change.path) and role is None:
                    task.code.append(change)
                elif language_of(change.path) and role == "tests":
                    task.answers["tests"].add(change.path)
                elif role is None:
                    task.answers["files"].add(change.path)
            if (
                1 <= len(task.code) <= 4
                and 1 <= len(task.answers["tests"]) <= 3
                and len(changes_of[commit.id]) <= 10
            ):
                yield task


def ranks_of(task: Task, scratch: Path, workspace: Workspace) -> dict[str, int]:
    """For each list that has an answer, the rank of the first right entry; 0 if there is none."""
    git(scratch, "update-ref", "--no-deref", "HEAD", task.commit.parent)
    git(scratch, "read-tree", "HEAD")
    for change in task.code:
        git(scratch, "update-index", "--cacheinfo", "100644", change.blob, change.path)
    # These lists are the same with either ranker, and this one spares reading the history of methods.
    report = workspace.impact(staged=True, ranker="athena", encoder="lexical")

    ranks = {}
    for name, results in (("tests", report.tests), ("files", report.files)):
        if task.answers[name]:
            is_right = [result.method.path in task.answers[name] for result in results]
            ranks[name] = is_right.index(True) + 1 if any(is_right) else 0
    return ranks


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=folder, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="which is only read")
    parser.add_argument("--commits", type=int, default=20)
    options = parser.parse_args()

    project = open_project(options.repository)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        git(scratch, "init", "--quiet")
        (scratch / ".git/objects/info/alternates").write_text(f"{project.repo.common_dir / 'objects'}\n")
        tasks = islice(find_tasks(project), options.commits)
        workspace = Workspace(scratch)
        print(json.dumps([ranks_of(task, scratch, workspace) for task in tasks]))


if __name__ == "__main__":
    main()
