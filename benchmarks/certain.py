"""Checks a project's last commits: counts those that draw a warning, and lists the `certain` ones.

    python -m benchmarks.certain REPO... [--commits N] [--doubts]

A commit may really have been broken, so no script can tell which of them are wrong.
"""

import argparse
from pathlib import Path

from ctxrepair.check.change import Change
from ctxrepair.check.query import CheckQuery, judge
from ctxrepair.feedback import quiet
from ctxrepair.impact.report import Result
from ctxrepair.index.project import open_project

MOST_LISTED = 3  # for one commit
AS_THE_HOOK = CheckQuery(sensitivity="normal", list_targets=False, unasked=True)


def warnings_by_commit(repository: Path, tip: str, count: int) -> dict[str, list[Result]]:
    project = open_project(repository, replaying=True)
    commits = project.repo.git("rev-list", "--no-merges", f"--max-count={count}", tip).decode().split()
    found = {}
    for commit in reversed(commits):
        if parent := project.repo.parent(commit):
            with quiet():
                change = Change(project, project.at_commit(parent), project.at_commit(commit))
                found[commit] = list(judge(change, AS_THE_HOOK).results)
    return found


def describe(commit: str, results: list[Result]) -> list[str]:
    lines = []
    for result in results[:MOST_LISTED]:
        kind = "certain" if result.certain else "doubt"
        place = f"{result.method.path}:{result.method.line}"
        lines.append(
            f"{commit[:9]} {kind} ({len(results)}) {place} [{result.target.short}] {result.reasons[0]}"
        )
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--doubts", action="store_true", help="list the doubts too")
    options = parser.parse_args()
    for repository in options.repositories:
        found = warnings_by_commit(repository, "HEAD", options.commits)
        warned = 0
        for commit, results in found.items():
            warned += any(result.certain for result in results)
            for line in describe(commit, [result for result in results if result.certain or options.doubts]):
                print(line)
        spoke = sum(map(bool, found.values()))
        print(f"{repository.name}: of {len(found)} commits, {spoke} warn, {warned} for certain", flush=True)


if __name__ == "__main__":
    main()
