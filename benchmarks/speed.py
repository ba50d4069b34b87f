"""Times whole processes of git ctx and of other tools on one repository, in one run.

    python -m benchmarks.speed REPO PATH Class#method [--runs 7] [--rivals [NAME ...]] [--beside REPO PATH]

PATH is the Java file that holds the method, which the benchmark edits in a scratch clone.
"""

import argparse
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.tables import markdown_table
from benchmarks.timing import Cost, timed_run

RIVALS = ("code-review-graph", "codegraph", "ctags")


class Tool(NamedTuple):
    """Shell commands, run in a clone."""

    first_answer: str
    warm_query: str
    hook: str
    store: str  # the file or folder that it keeps, from the clone


class ScratchClone:
    """A fresh clone, with a home and a cache of its own."""

    def __init__(self, scratch: Path, source: Path) -> None:
        self.folder = scratch / "clone"
        self.edits = 0
        self.environment = {}
        for name, value in os.environ.items():
            if not name.startswith(("GIT_", "PYTHON")):
                self.environment[name] = value
        self.environment |= {
            "HOME": str(scratch),
            "CTXREPAIR_CACHE": str(scratch / "cache"),
            "DO_NOT_TRACK": "1",
        }
        subprocess.run(["git", "clone", "-q", source, self.folder], check=True)
        time.sleep(1)  # Git rereads files that are as young as its index
        self.run("git status --short")
        self.run("git config user.name Bench && git config user.email bench@example.com")

    def run(self, command: str, may_pass_over: bool = False) -> Cost:
        done = timed_run(["sh", "-c", f"exec 2>&1; {command}"], self.folder, self.environment)
        stood_aside = "is not checked" in done.output  # such a check would look fast
        if done.exit_code or (stood_aside and not may_pass_over):
            raise SystemExit(f"`{command}` failed:\n{done.output}")
        return done.cost

    def stage_an_edit(self, path: str, method: str) -> None:
        """Commits the last edit, as a user would, and stages one more line in the method."""
        self.edits += 1
        self.run("git commit -q --no-verify --allow-empty -m Probe")
        file = self.folder / path
        content = file.read_bytes()
        header = re.search(rf"\w\s+{method}\([^;{{]*\{{".encode(), content)
        if not header:
            raise SystemExit(f"{path} does not define {method}")
        statement = f"\nint probe{self.edits} = 1;".encode()
        file.write_bytes(content[: header.end()] + statement + content[header.end() :])
        self.run(f"git add {shlex.quote(path)}")

    def megabytes_of(self, path: str) -> float:
        store = self.folder / path
        size = 0
        for file in (store, *store.rglob("*")):
            if file.is_file():
                size += file.stat().st_size
        return size / 2**20


@dataclass
class Contestant:
    name: str
    tool: Tool
    clone: ScratchClone
    path: str  # of the edited file
    first_answers: list[Cost] = field(default_factory=list)
    warm_queries: list[Cost] = field(default_factory=list)
    hooks: list[Cost] = field(default_factory=list)

    def table_row(self) -> list[object]:
        cells = map(_median_cell, (self.first_answers, self.warm_queries, self.hooks))
        return [self.name, *cells, self.clone.megabytes_of(self.tool.store)]


def tools_for(path: str, class_name: str, method: str) -> dict[str, Tool]:
    impact = f"git ctx impact '{path}#{method}' --encoder lexical"
    callers = f'code-review-graph query callers_of "$PWD/{path}::{class_name}.{method}"'
    ctags = "ctags --options=NONE --languages=Java --fields=+neS"
    return {
        "git-ctx": Tool(
            first_answer=impact,
            warm_query=impact,
            hook="git -c ctx.deadline=600 ctx check --hook",
            store="../cache",
        ),
        "code-review-graph": Tool(
            first_answer=f"CRG_SERIAL_PARSE=1 code-review-graph build && {callers}",
            warm_query=callers,
            hook="code-review-graph update && code-review-graph detect-changes --brief",
            store=".code-review-graph",
        ),
        "codegraph": Tool(
            first_answer=f"codegraph init && codegraph impact {method}",
            warm_query=f"codegraph impact {method}",
            hook=f"codegraph sync && codegraph affected '{path}'",
            store=".codegraph",
        ),
        "ctags": Tool(
            first_answer=f"git ls-files '*.java' | {ctags} -L - -f ../tags",
            warm_query=f"readtags -t ../tags {method}",
            hook=f"{ctags} -f - '{path}'",
            store="../tags",
        ),
    }


def measure(contestants: list[Contestant], method: str, runs: int) -> None:
    """The tools take turns, so that a change in the machine's speed hits them alike."""
    for contestant in contestants:
        contestant.first_answers.append(contestant.clone.run(contestant.tool.first_answer))
    for _ in range(runs):
        for contestant in contestants:
            contestant.warm_queries.append(contestant.clone.run(contestant.tool.warm_query))
    for _ in range(runs):
        for contestant in contestants:
            contestant.clone.stage_an_edit(contestant.path, method)
            contestant.hooks.append(contestant.clone.run(contestant.tool.hook))


def _median_cell(costs: list[Cost]) -> str:
    wall_seconds, cpu_seconds, peak_mb = map(statistics.median, zip(*costs, strict=True))
    return f"{wall_seconds:.2f} / {cpu_seconds:.2f} / {peak_mb:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("path")
    parser.add_argument("target")
    parser.add_argument("--runs", type=int, default=7, help="of the warm query and of the hook")
    parser.add_argument("--rivals", nargs="*", choices=RIVALS, default=RIVALS, help="all, unless given")
    parser.add_argument("--beside", nargs=2, metavar=("REPO", "PATH"), help="time git ctx there too")
    options = parser.parse_args()
    class_name, _, method = options.target.partition("#")
    tools = tools_for(options.path, class_name, method)
    names = ["git-ctx", *options.rivals]
    for name in names:
        if not shutil.which(name):
            raise SystemExit(f"install {name}, or name the other tools after --rivals")

    with tempfile.TemporaryDirectory() as scratch:
        contestants = []
        for name in names:
            clone = ScratchClone(Path(scratch, name), options.repository)
            contestants.append(Contestant(name, tools[name], clone, options.path))
        if options.beside:
            repository, path = options.beside
            tool = tools_for(path, class_name, method)["git-ctx"]
            clone = ScratchClone(Path(scratch, "beside"), Path(repository))
            contestants.append(Contestant(f"git-ctx on {Path(repository).name}", tool, clone, path))
        measure(contestants, method, options.runs)
        rows = [contestant.table_row() for contestant in contestants]
    print("Wall s / CPU s / peak MB\n")
    print(markdown_table(["Tool", "First answer", "Warm query", "Hook", "On disk, MB"], rows))


if __name__ == "__main__":
    main()
