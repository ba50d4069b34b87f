"""Calls `impact`, `fix` and `check` at random in real repositories, and reports whatever goes wrong.

    python -m benchmarks.sweep CALLS REPO... [--record FILE]
    python -m benchmarks.sweep --compare FILE

A call fails if it crashes, prints broken JSON, or suggests a patch that `git apply --check` refuses. To hold
a refactoring to identical answers, record the calls before it and compare after it: a call then fails too if
its answer differs, new JSON keys aside. The commands run in this process, since starting Python would take
most of the time.
"""

import argparse
import difflib
import io
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from math import ceil
from pathlib import Path
from typing import Any, TypedDict

from ctxrepair.cli import main as program
from ctxrepair.syntax.languages import language_of

RECENT_COMMITS = 30  # that `check` is called on
DIFFERENCE_LINES_SHOWN = 20


class Answer(TypedDict):
    exit_code: int
    output: Any  # its JSON, or else why it was refused


class RecordedCall(TypedDict):
    arguments: list[str]
    answer: Answer


class Recording(TypedDict):
    """The calls made in one repository."""

    repository: str
    commit: str
    calls: list[RecordedCall]


class Sweep:
    """Makes calls in the current folder, counts them, and prints each failure."""

    def __init__(self) -> None:
        self.tally = Counter({"failures": 0})

    def call(self, repository: str, arguments: list[str], expected: Answer | None = None) -> Answer:
        answer = _answer_to(arguments)
        self.tally["calls"] += 1
        self.tally[f"{arguments[0]}, exit {answer['exit_code']}"] += 1
        problem = self._problem_with(answer)
        if not problem and expected and not covers(answer, expected):
            problem = _difference(expected, answer)
        if problem:
            self.tally["failures"] += 1
            print(f"{repository}: git ctx {shlex.join(arguments)}\n{problem}", flush=True)
        return answer

    def _problem_with(self, answer: Answer) -> str | None:
        if answer["exit_code"] == program.EXIT_BAD_INPUT:  # as when a random line lies in no method
            return None
        if answer["exit_code"]:
            return str(answer["output"])
        if isinstance(answer["output"], str):
            return f"This is not JSON:\n{answer['output']}"
        for result in answer["output"]["results"]:
            if "patch" in result:
                self.tally["patches"] += 1
                patch = os.fsencode(result["patch"])
                done = subprocess.run(["git", "apply", "--check"], input=patch, capture_output=True)
                if done.returncode:
                    return os.fsdecode(done.stderr)
        return None


def covers(new: Any, old: Any) -> bool:
    """Whether two JSON values are equal, but for keys that only the new one has."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and covers(new[key], old[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(covers, new, old))
    return bool(new == old)


def call_at_random(sweep: Sweep, calls: int, repositories: list[Path]) -> list[Recording]:
    chance = random.Random(0)
    recordings = []
    for repository in repositories:
        source = str(repository.absolute())
        commit = _git("-C", source, "rev-parse", "HEAD")[0]
        recording = Recording(repository=source, commit=commit, calls=[])
        with _in_scratch_clone(source, commit):
            paths = [path for path in _git("ls-files") if language_of(path) and Path(path).is_file()]
            commits = _git("rev-list", "--no-merges", f"--max-count={RECENT_COMMITS}", "HEAD")
            for _ in range(ceil(calls / len(repositories))):
                arguments = _random_arguments(chance, paths, commits)
                answer = sweep.call(source, arguments)
                recording["calls"].append(RecordedCall(arguments=arguments, answer=answer))
        recordings.append(recording)
    return recordings


def call_again(sweep: Sweep, recordings: list[Recording]) -> None:
    for recording in recordings:
        with _in_scratch_clone(recording["repository"], recording["commit"]):
            for call in recording["calls"]:
                sweep.call(recording["repository"], call["arguments"], expected=call["answer"])


def _random_arguments(chance: random.Random, paths: list[str], commits: list[str]) -> list[str]:
    path = chance.choice(paths)
    line = chance.randint(1, Path(path).read_bytes().count(b"\n") + 1)
    scope = chance.choice(["all", "file", "other"])
    last_line = line + chance.randint(1, 3)
    commit = chance.choice(commits)

    impact = ["impact", "--encoder", "lexical", "--explain", "--scope", scope]
    fix = ["fix", "--models", "edits"]
    weight_by_call = {
        (*impact, f"{path}:{line}"): 6,
        (*impact, f"{path}:{line}", "--ranker", "athena"): 1,
        (*impact, path): 1,
        (*fix, f"{path}:{line}"): 4,
        (*fix, f"{path}:{line}-{last_line}"): 1,
        (*fix, f"{path}:{line}", "--insert"): 1,
        ("check", "--commit", commit, "--sensitivity", "high"): 4,
    }
    (call,) = chance.choices(list(weight_by_call), list(weight_by_call.values()))
    return [*call, "--json"]


def _answer_to(arguments: list[str]) -> Answer:
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        exit_code = program.main(arguments)
    if exit_code:
        # Notices come before the refusal, and depend on what earlier calls have said.
        refusal = errors.getvalue().rpartition("git ctx: ")[2]
        return Answer(exit_code=exit_code, output=refusal.replace(str(Path.cwd()), "."))
    try:
        return Answer(exit_code=0, output=json.loads(output.getvalue()))
    except ValueError:
        return Answer(exit_code=0, output=output.getvalue())


def _difference(old: Answer, new: Answer) -> str:
    old_lines = json.dumps(old, indent=1).splitlines()
    new_lines = json.dumps(new, indent=1).splitlines()
    lines = list(difflib.unified_diff(old_lines, new_lines, "recorded", "now", n=1, lineterm=""))
    return "\n".join(lines[:DIFFERENCE_LINES_SHOWN])


@contextmanager
def _in_scratch_clone(repository: str, commit: str) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as clone, chdir(clone):
        _git("clone", "--quiet", "--shared", "--no-checkout", repository, ".")
        _git("checkout", "--quiet", "--detach", commit)
        yield


def _git(*arguments: str) -> list[str]:
    done = subprocess.run(["git", *arguments], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"git {shlex.join(arguments)} failed")
    return done.stdout.splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("calls", type=int, nargs="?")
    parser.add_argument("repositories", type=Path, nargs="*")
    parser.add_argument("--record", type=Path, metavar="FILE", help="save the calls and their answers")
    parser.add_argument("--compare", type=Path, metavar="FILE", help="make the saved calls again")
    options = parser.parse_args()

    sweep = Sweep()
    if options.compare and not options.repositories and not options.record:
        call_again(sweep, json.loads(options.compare.read_text()))
    elif options.repositories and not options.compare:
        recordings = call_at_random(sweep, options.calls, options.repositories)
        if options.record:
            options.record.write_text(json.dumps(recordings))
    else:
        parser.error("give CALLS and REPO..., or only --compare FILE")
    for name, count in sorted(sweep.tally.items()):
        print(f"{name}: {count}")
    return 1 if sweep.tally["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
