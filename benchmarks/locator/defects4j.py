"""From the failure alone to the place, on Defects4J. It is for reporting, never for tuning.

Each bug is its `buggy_commit` with the test files that `fixed_commit` changed, and the text of its
`trigger_tests`.
"""

import argparse
import csv
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.clones import Pin
from benchmarks.locator.undoing import fix_of, undone
from benchmarks.runner import CHECKOUT, plain_exits
from benchmarks.tables import markdown_table
from ctxrepair.errors import CtxError
from ctxrepair.feedback import quiet
from ctxrepair.fix.locate.from_failure import FailureSearch
from ctxrepair.fix.locate.places import Locator
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.evaluate.harness import find_clone
from ctxrepair.repo.log import Commit, file_changes
from ctxrepair.repo.snapshot import Snapshot

TASKS = CHECKOUT / "benchmarks/tasks/defects4j.csv"
TRIGGERS = Pin("rjust/defects4j", "ca4a0ef98686bcd375336b1066acd6a54e875e34")
LARGE = ("Closure", "JacksonDatabind")

Row = dict[str, str]


class Outcome(NamedTuple):
    bug: str
    rank: float  # of the faulty method
    rank_in_trace: float  # among the methods of the trace alone


def usable_rows() -> list[Row]:
    with TASKS.open(encoding="utf-8", newline="") as stream:
        return [row for row in csv.DictReader(stream) if row["repo"] and row["method_name"]]


def sample_of(rows: list[Row]) -> list[Row]:
    """Every second bug, outside the two largest projects."""
    return [row for row in rows if not row["bug"].startswith(LARGE)][::2]


def trigger_text(clones: Path, row: Row) -> str:
    name, number = row["bug"].split("-")
    path = f"{TRIGGERS.commit}:framework/projects/{name}/trigger_tests/{number}"
    return open_project(find_clone(clones, TRIGGERS.repo)).repo.git("show", path).decode(errors="replace")


def buggy_snapshot(project: Project, row: Row) -> Snapshot:
    commit = Commit(row["fixed_commit"], row["buggy_commit"], 0)
    changes = file_changes(project.repo, [commit])[commit.id]
    return undone(project, fix_of(project, commit.id, commit.parent, changes))


def with_projects(clones: Path, rows: list[Row]) -> Iterator[tuple[Project, Row]]:
    """In the order of each project's history, in which neighbours share the most files."""
    for repo in dict.fromkeys(row["repo"] for row in rows):
        project = open_project(find_clone(clones, repo), replaying=True)
        own = [row for row in rows if row["repo"] == repo]
        for row in sorted(
            own, key=lambda row: project.repo.git("show", "-s", "--format=%ct", row["buggy_commit"])
        ):
            yield project, row


def is_faulty_file(path: str, row: Row) -> bool:
    """Defects4J's paths start at the module, which in some commits is a folder of the repository."""
    return f"/{path}".endswith(f"/{row['path']}")


def locate(clones: Path, project: Project, row: Row) -> Outcome:
    locator = Locator(project, buggy_snapshot(project, row), on_disk=False)
    search = FailureSearch(locator, trigger_text(clones, row))
    try:
        ranked = [result.method for result in search.report(top=10).results]
    except CtxError:
        ranked = []
    index = project.index(locator.snapshot)
    in_trace = [index.method_at(*frame) for failure in search.failures for frame in failure.frames]
    traced = [index.method(method) for method in dict.fromkeys(in_trace) if method is not None]

    ranks = []
    for places in (ranked, traced):
        found = []
        for rank, place in enumerate(places, 1):
            if is_faulty_file(place.path, row) and place.name == row["method_name"]:
                found.append(rank)
        ranks.append(min(found, default=float("inf")))
    return Outcome(row["bug"], *ranks)


def place_table(outcomes: list[Outcome]) -> str:
    sample = {row["bug"] for row in sample_of(usable_rows())}
    groups = {
        "The sample": [each for each in outcomes if each.bug in sample],
        "Closure and JacksonDatabind": [each for each in outcomes if each.bug.startswith(LARGE)],
        "All": outcomes,
    }
    rows = []
    for name, group in groups.items():
        if group:
            shares = [100 * statistics.mean(each.rank <= top for each in group) for top in (1, 5, 10)]
            shares += [100 * statistics.mean(each.rank_in_trace <= top for each in group) for top in (1, 5)]
            rows.append([name, len(group), *shares])
    return markdown_table(["Per cent", "Bugs", "First", "In 5", "In 10", "Trace: first", "Trace: in 5"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds each project as owner/name")
    clones = parser.parse_args().clones
    with plain_exits(), quiet():
        outcomes = [locate(clones, project, row) for project, row in with_projects(clones, usable_rows())]
    print(place_table(outcomes))


if __name__ == "__main__":
    main()
