"""The tests and the other files that go with a change."""

import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks.clones import pins_of_figure
from benchmarks.runner import StepRunner, side_by_side
from benchmarks.tables import markdown_table

COMMITS = 25  # of each project

Ranks = dict[str, int]  # of one commit, by list


def tests_and_files(runner: StepRunner) -> list[str]:
    def measure(folder: Path) -> list[Ranks]:
        ranks: list[Ranks] = json.loads(runner.script("staged_tests", folder, "--commits", str(COMMITS)))
        return ranks

    pins = pins_of_figure("lists")
    rows = []
    all_commits = []
    for pin, commits in zip(pins, side_by_side(measure, runner.pin("evaluation", pins)), strict=True):
        rows.append([pin.language, pin.label, *_cells(commits, "tests"), *_cells(commits, "files")])
        all_commits += commits
    rows.append(["All", "", *_cells(all_commits, "tests"), *_cells(all_commits, "files")])
    header = [
        "Language",
        "Project",
        "Commits",
        "A test, first / in three",
        "With another file",
        "That file, first / in three",
    ]
    return [markdown_table(header, rows)]


def _cells(commits: Sequence[Ranks], list_name: str) -> list[object]:
    ranks = [commit[list_name] for commit in commits if list_name in commit]
    if not ranks:
        return [0, ""]
    first = ranks.count(1) / len(ranks)
    in_three = sum(1 <= rank <= 3 for rank in ranks) / len(ranks)
    return [len(ranks), f"{first:.0%} / {in_three:.0%}"]
