"""Choosing the commits of a project that `impact` and `check` learn from."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

from ctxrepair.index.project import Project
from ctxrepair.learn.mining.commits import PastCommit, small_changes, without_tidying
from ctxrepair.repo import log
from ctxrepair.repo.log import Commit

LONGEST_HISTORY = 20_000  # commits
# These two are for each commit that is wanted of a stretch.
FIXES_TO_CHOOSE_FROM = 5  # with so many, only fixes are taken
COMMITS_SEARCHED = 20


def stretches(project: Project) -> list[list[Commit]]:
    """The newer half of history and the older half, each with its newest commit first.

    Neighbouring commits share most of their parses, so commits are taken in runs and not at random.
    """
    commits = _history(project)
    middle = len(commits) // 2
    return [commits[:middle], commits[middle:]]


def sample_changes(project: Project, count: int, sizes: range) -> Iterator[PastCommit]:
    """About `count` commits that modify so many methods: fixes if there are plenty, and never tidying."""
    parts = stretches(project)
    wanted = ceil(count / len(parts))
    for commits in parts:
        eligible = without_tidying(project, commits, fixes_only=True)
        if len(eligible) < FIXES_TO_CHOOSE_FROM * wanted:
            eligible = without_tidying(project, commits, fixes_only=False)
        searched = eligible[: COMMITS_SEARCHED * wanted]
        yield from islice(small_changes(project, searched, sizes), wanted)


def one_stretch(project: Project) -> list[Commit]:
    """All of history, backwards from a third of the way in, and then the newest third.

    One run of commits costs one cold index. It starts where neither of `stretches` does, since a ranker is
    too sure of the commits that it learned from.
    """
    commits = _history(project)
    start = len(commits) // 3
    return commits[start:] + commits[:start]


def purposeful_changes(
    project: Project, commits: list[Commit], count: int, sizes: range
) -> Iterator[PastCommit]:
    """The first `count` of some commits that modify so many methods, and are not for tidying."""
    eligible = without_tidying(project, commits[: COMMITS_SEARCHED * count], fixes_only=False)
    return islice(small_changes(project, eligible, sizes), count)


def _history(project: Project) -> list[Commit]:
    return log.list_commits(project.repo, project.repo.commit("HEAD"), LONGEST_HISTORY)
