"""After a commit the log's tables grow from the earlier ones, and must equal those read afresh."""

import numpy as np
import pytest

from ctxrepair.index.history import read_history
from ctxrepair.index.project import open_project
from ctxrepair.repo import log


def tables(project, every_file):
    history = read_history(project, project.repo.head(), every_file)
    commits, changes = history.commits, history.changes
    columns = (commits.id, commits.time, changes.commit, changes.path, changes.path_then, changes.blob)
    return history.paths, [np.asarray(column).tolist() for column in columns]


@pytest.mark.parametrize("every_file", [False, True])
def test_tables_that_grow_commit_by_commit_equal_fresh_ones(repo, every_file):
    repo.git("config", "ctx.history", "4")
    repo.commit({"old.py": "a = 0\n" * 9, "tool": "x = 0\n"})

    def merge():
        repo.git("checkout", "-qb", "side", "HEAD~")
        repo.commit({"side.py": "a = 1\n"})
        repo.git("checkout", "-q", "-")
        repo.git("merge", "-q", "--no-edit", "side")

    steps = [
        lambda: repo.commit({"old.py": "a = 0\n" * 10, "tool": "x = 1\n"}),
        lambda: repo.commit({"notes.md": "No source.\n"}),
        lambda: (
            repo.commit({"b.py": "b = 1\n"}),
            repo.commit({"b.py": "b = 2\n", "old.py": "a = 0\n" * 11}),
        ),
        lambda: repo.commit({"tool": "#!/usr/bin/python\nx = 1\n"}),
        lambda: (repo.git("mv", "old.py", "new.py"), repo.commit()),
        lambda: repo.commit({f"sweep{number}.py": "c = 1\n" for number in range(30)}),
        merge,
        lambda: repo.commit({"new.py": "a = 3\n"}),
    ]
    for step in steps:
        step()
        fresh = tables(open_project(repo.path, replaying=True), every_file)
        assert tables(open_project(repo.path), every_file) == fresh


def test_one_more_commit_does_not_read_the_whole_log(repo, monkeypatch):
    for number in range(3):
        repo.commit({"a.py": f"a = {number}\n"})
    tables(open_project(repo.path), False)
    repo.commit({"a.py": "a = 9\n"})
    limits = []
    list_commits = log.list_commits
    monkeypatch.setattr(log, "list_commits", lambda *asked: limits.append(asked[2]) or list_commits(*asked))

    _, (commit_ids, *_) = tables(open_project(repo.path), False)

    assert len(commit_ids) == 3
    assert max(limits) < 100
