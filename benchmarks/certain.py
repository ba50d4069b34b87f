"""Lists the `certain` warnings on a project's last commits, to be read one by one.

    python -m benchmarks.certain REPO... [--commits N] [--doubts]

A commit may really have been broken, so no script can tell which of them are wrong.
"""

import argparse
from pathlib import Path

from ctxrepair.check.breakages.query import find_breakages
from ctxrepair.check.change import Change
from ctxrepair.feedback import quiet
from ctxrepair.impact.report import Result
from ctxrepair.index.project import open_project

MOST_LISTED = 3  # for one commit


def warnings_by_commit(repository: Path, tip: str, count: int) -> dict[str, list[Result]]:
    project = open_project(repository, replaying=True)
    commits = project.repo.git("rev-list", "--no-merges", f"--max-count={count}", tip).decode().split()
    found = {}
    for commit in commits:
        if parent := project.repo.parent(commit):
            with quiet():
                found[commit] = find_breakages(
                    Change(project, project.at_commit(parent), project.at_commit(commit))
                )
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
    parser.add_argument("--doubts", action="store_true", help="also list the doubts of the same search")
    options = parser.parse_args()
    for repository in options.repositories:
        found = warnings_by_commit(repository, "HEAD", options.commits)
        warned = 0
        for commit, results in found.items():
            warned += any(result.certain for result in results)
            for line in describe(commit, [result for result in results if result.certain or options.doubts]):
                print(line)
        print(f"{repository.name}: a certain warning on {warned} of {len(found)} commits", flush=True)


if __name__ == "__main__":
    main()
