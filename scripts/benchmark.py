"""Times whole processes of git ctx, code-review-graph and universal-ctags on one repository, in one run.

    python scripts/benchmark.py REPO PATH Class#method [--runs 7] [--alone]

PATH is the Java file that holds the method, which the benchmark edits in a scratch clone.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float  # of the largest process


class Bench:
    """A fresh clone, with a home and a cache of its own."""

    def __init__(self, scratch: Path, source: str, path: str, method: str) -> None:
        self.clone, self.cache, self.path, self.method = scratch / "clone", scratch / "cache", path, method
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHON"))},
            "HOME": str(scratch),
            "CTXREPAIR_CACHE": str(self.cache),
            "DO_NOT_TRACK": "1",
        }
        self.edits = 0
        subprocess.run(["git", "clone", "-q", source, self.clone], check=True)
        time.sleep(1)  # Git rereads files that are as young as its index
        self.run(
            "git status --short && git config user.name Bench && git config user.email bench@example.com"
        )

    def run(self, command: str) -> Cost:
        started = time.monotonic()
        with tempfile.TemporaryFile() as log:
            shell = subprocess.Popen(
                command, shell=True, cwd=self.clone, env=self.environment, stdout=log, stderr=log
            )
            _, status, usage = os.wait4(shell.pid, 0)
            log.seek(0)
            said = log.read().decode(errors="replace")
            if status or "is not checked" in said:
                raise SystemExit(f"`{command}` failed:\n{said}")
        return Cost(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def edit(self) -> None:
        """Commits the last edit, as a user would, and stages one more line in the method."""
        self.edits += 1
        self.run("git commit -q --no-verify --allow-empty -m Probe")
        file = self.clone / self.path
        start = re.search(rf"\w\s+{self.method}\([^;{{]*\{{".encode(), content := file.read_bytes())
        assert start, f"{self.path} does not define {self.method}"
        file.write_bytes(content[: start.end()] + b"\nint probe%d = 1;" % self.edits + content[start.end() :])
        self.run(f"git add '{self.path}'")


class Tool(NamedTuple):
    cold: str
    warm: str
    hook: str
    store: str


def measure(benches: dict[Tool, Bench], runs: int) -> dict[Tool, str]:
    """The tools take turns, so that a change in the machine's speed hits them alike."""

    def medians(once: Callable[[Tool], Cost], times: int) -> list[Cost]:
        rounds = [[once(tool) for tool in benches] for _ in range(times)]
        by_tool = zip(*rounds, strict=True)
        return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in by_tool]

    def after_an_edit(tool: Tool) -> Cost:
        benches[tool].edit()
        return benches[tool].run(tool.hook)

    cold = medians(lambda tool: benches[tool].run(tool.cold), 1)
    warm = medians(lambda tool: benches[tool].run(tool.warm), runs)
    rows = {}
    for tool, *costs in zip(benches, cold, warm, medians(after_an_edit, runs), strict=True):
        store = benches[tool].clone / tool.store
        size = sum(each.stat().st_size for each in (store, *store.rglob("*")) if each.is_file())
        cells = [f"{cost.wall:.2f} / {cost.cpu:.2f} / {cost.peak_mb:.0f}" for cost in costs]
        rows[tool] = " | ".join([*cells, f"{size / 2**20:.1f}"])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("repository", "path", "target"):
        parser.add_argument(name)
    parser.add_argument("--runs", type=int, default=7, help="of the warm query and of the hook")
    parser.add_argument("--alone", action="store_true", help="leave out the other tools")
    options = parser.parse_args()
    path, (owner, method) = options.path, options.target.split("#")

    impact = f"git ctx impact '{path}#{method}' --encoder lexical"
    callers = f'code-review-graph query callers_of "$PWD/{path}::{owner}.{method}"'
    ctags = "ctags --options=NONE --languages=Java --fields=+neS"
    tools = {
        "git-ctx": Tool(impact, impact, "git -c ctx.deadline=600 ctx check --hook", "../cache"),
        "code-review-graph": Tool(
            f"CRG_SERIAL_PARSE=1 code-review-graph build && {callers}",
            callers,
            "code-review-graph update && code-review-graph detect-changes --brief",
            ".code-review-graph",
        ),
        "ctags": Tool(
            f"git ls-files '*.java' | {ctags} -L - -f ../tags",
            f"readtags -t ../tags {method}",
            f"{ctags} -f - '{path}'",
            "../tags",
        ),
    }
    names = list(tools)[: 1 if options.alone else None]
    if missing := [name for name in names if not shutil.which(name)]:
        raise SystemExit(f"install {' and '.join(missing)}, or pass --alone")
    with tempfile.TemporaryDirectory() as scratch:
        benches = {
            tools[name]: Bench(Path(scratch, name), options.repository, path, method) for name in names
        }
        rows = measure(benches, options.runs)
    print("Wall s / CPU s / peak MB\n\n| Tool | First answer | Warm query | Hook | On disk, MB |")
    print("| --- " * 5 + "|", *(f"| {name} | {rows[tools[name]]} |" for name in names), sep="\n")


if __name__ == "__main__":
    main()
