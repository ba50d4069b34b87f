"""From the failure to the right patch, on the sample of Defects4J, with the real command in a checkout."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.locator.defects4j import (
    Row,
    buggy_snapshot,
    is_faulty_file,
    sample_of,
    trigger_text,
    usable_rows,
    with_projects,
)
from benchmarks.replayed import DEFECTS4J
from benchmarks.runner import plain_exits
from benchmarks.tables import markdown_table
from benchmarks.timing import timed_run
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.evaluate.harness import find_clone
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import Tokens, lex, without_breaks
from ctxrepair.text import decode, split_lines

CONTEXT = 6  # tokens on each side of an edit that say where it is


class Outcome(NamedTuple):
    bug: str
    is_one_line: bool
    rank: float  # of the right patch
    cpu_seconds: float


def suggest(clones: Path, project: Project, row: Row, checkouts: Path) -> Outcome:
    checkout = _check_out(project, row, checkouts / row["repo"])
    error = checkouts / "error.txt"
    error.write_text(trigger_text(clones, row), encoding="utf-8")
    command = ["git", "ctx", "fix", "--error", str(error)]
    timed_run([*command, "--locate"], checkout, os.environ)  # fills the cache
    run = timed_run([*command, "--models", "edits", "--json"], checkout, os.environ)
    results = json.loads(run.output)["results"] if run.exit_code == 0 else []

    wanted = _edit_between(*(_version(clones, row, side) for side in ("before", "after")))
    ranks = []
    for result in results:
        if is_faulty_file(result["path"], row):
            buggy = split_lines(decode((checkout / result["path"]).read_bytes()).text)
            if _edit_between(buggy, _patched(buggy, result)) == wanted:
                ranks.append(result["rank"])
    return Outcome(row["bug"], row["one_line"] == "1", min(ranks, default=float("inf")), run.cost.cpu_seconds)


def _check_out(project: Project, row: Row, folder: Path) -> Path:
    def git(*arguments: str | Path) -> None:
        subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)

    if not folder.exists():
        folder.mkdir(parents=True)
        git("clone", "--shared", "--no-checkout", project.repo.common_dir, ".")
        git("sparse-checkout", "set", "--no-cone", "*.java")  # some projects' test data is huge
    git("checkout", "--force", "--detach", row["buggy_commit"])
    if tests := buggy_snapshot(project, row).changed_paths(project.at_commit(row["buggy_commit"])):
        git("checkout", row["fixed_commit"], "--", *tests)
    return folder


def _version(clones: Path, row: Row, side: str) -> tuple[str, ...]:
    """The file before or after the fix, as Defects4J isolated that."""
    repo = open_project(find_clone(clones, DEFECTS4J.repo)).repo
    folder = f"defects4j/{side}/{row['bug'].replace('-', '/')}/"
    (path,) = repo.git("ls-tree", "--name-only", DEFECTS4J.commit, folder).decode().splitlines()
    return split_lines(decode(repo.git("show", f"{DEFECTS4J.commit}:{path}")).text)


def _patched(lines: tuple[str, ...], result: dict[str, Any]) -> tuple[str, ...]:
    return lines[: result["line"] - 1] + split_lines(result["replacement"]) + lines[result["end_line"] :]


def _edit_between(old_lines: tuple[str, ...], new_lines: tuple[str, ...]) -> tuple[Tokens, Tokens]:
    """Spacing and comments do not count."""
    old, new = (without_breaks(lex(language_named("java"), lines)) for lines in (old_lines, new_lines))
    before, after = (max(same - CONTEXT, 0) for same in common_ends(old, new))
    return old[before : len(old) - after], new[before : len(new) - after]


def table(outcomes: list[Outcome]) -> str:
    rows = []
    for name, group in {
        "The sample": outcomes,
        "Its one-line fixes": [o for o in outcomes if o.is_one_line],
    }.items():
        seconds = [each.cpu_seconds for each in group]
        right = [sum(each.rank <= top for each in group) for top in (1, 5)]
        rows.append([name, len(group), *right, statistics.median(seconds), max(seconds)])
    return markdown_table(["", "Bugs", "Right first", "Right in 5", "Median CPU seconds", "Slowest"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds each project as owner/name")
    clones = parser.parse_args().clones
    with plain_exits(), tempfile.TemporaryDirectory() as checkouts:
        cases = with_projects(clones, sample_of(usable_rows()))
        print(table([suggest(clones, project, row, Path(checkouts)) for project, row in cases]))


if __name__ == "__main__":
    main()
