"""Calls `impact`, `fix` and `check` at random in real repositories, and reports whatever goes wrong.

    python scripts/sweep.py CALLS REPO...

A call fails if it crashes, prints broken JSON, or suggests a patch that `git apply --check` refuses. The
commands run through `main` in this process, since starting Python would take most of the time.
"""

import io
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

from ctxrepair.cli.main import EXIT_BAD_INPUT, main
from ctxrepair.syntax.languages import language_of


def git(*arguments: str) -> list[str]:
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout.splitlines()


def random_call(chance: random.Random, paths: list[str], commits: list[str]) -> list[str]:
    path = chance.choice(paths)
    line = chance.randint(1, Path(path).read_bytes().count(b"\n") + 1)
    fix = ["fix", "--models", "edits"]
    impact = [
        "impact",
        "--encoder",
        "lexical",
        "--explain",
        "--scope",
        chance.choice(["all", "file", "other"]),
    ]
    calls = {
        (*impact, f"{path}:{line}"): 6,
        (*impact, f"{path}:{line}", "--ranker", "athena"): 1,
        (*impact, path): 1,
        (*fix, f"{path}:{line}"): 4,
        (*fix, f"{path}:{line}-{line + chance.randint(1, 3)}"): 1,
        (*fix, f"{path}:{line}", "--insert"): 1,
        ("check", "--commit", chance.choice(commits), "--sensitivity", "high"): 4,
    }
    return [*chance.choices(list(calls), list(calls.values()))[0], "--json"]


def outcome(arguments: list[str], tally: Counter[str]) -> str | None:
    """What went wrong, if anything did."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        code = main(arguments)
    tally[f"{arguments[0]}, exit {code}"] += 1
    if code:
        return None if code == EXIT_BAD_INPUT else errors.getvalue()
    for patch in (each["patch"] for each in json.loads(output.getvalue())["results"] if "patch" in each):
        tally["patches"] += 1
        done = subprocess.run(["git", "apply", "--check"], input=os.fsencode(patch), capture_output=True)
        if done.returncode:
            return os.fsdecode(done.stderr)
    return None


def sweep(calls: int, repositories: list[str]) -> int:
    chance, tally = random.Random(0), Counter[str]()
    for repository in repositories:
        with tempfile.TemporaryDirectory() as clone:
            git("clone", "-q", "--shared", repository, clone)
            with chdir(clone):
                paths = [path for path in git("ls-files") if language_of(path) and Path(path).is_file()]
                commits = git("rev-list", "--no-merges", "--max-count=30", "HEAD")
                for _ in range(-(-calls // len(repositories))):
                    arguments = random_call(chance, paths, commits)
                    if problem := outcome(arguments, tally):
                        tally["failures"] += 1
                        print(f"{repository}: git ctx {' '.join(arguments)}\n{problem}", flush=True)
    print(*(f"{count:6} {name}" for name, count in sorted(tally.items())), sep="\n")
    return int(bool(tally["failures"]))


if __name__ == "__main__":
    sys.exit(sweep(int(sys.argv[1]), sys.argv[2:]))
