"""Scores `git ctx fix` on the 40 Python programs of a clone of jkoppel/QuixBugs, given the faulty line.

    python -m benchmarks.quixbugs CLONE [--models edits] [--search]

Each program gets a repository that holds only it and its tests, so no correct version can be borrowed from.
"""

import argparse
import ast
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from benchmarks.tables import markdown_table

# pytest takes twenty times as long to start as these tests take to run, so the search uses this stand-in
# for the few features that they need. The real one confirms each pass. It lies in the repository that `fix`
# borrows code from, so an edit to it may move the figures.
PYTEST_STAND_IN = """\
import resource, sys

class Skipped(Exception): pass

class approx:
    def __init__(self, value, abs): self.value, self.tolerance = value, abs
    def __eq__(self, other): return abs(other - self.value) <= self.tolerance

class mark:
    def parametrize(names, cases): return lambda test: setattr(test, "cases", cases) or test

def skip(reason): raise Skipped

resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
use_correct = run_slow = False
sys.modules["pytest"] = sys.modules["__main__"]
sys.path.append("python_testcases")
for name, test in vars(__import__(sys.argv[1])).items():
    for case in getattr(test, "cases", [()]) if name.startswith("test") and callable(test) else []:
        try: test(*case)
        except Skipped: pass
"""
SHARED_FILES = ("conftest.py", "python_testcases/load_testdata.py", "python_testcases/node.py")
PYTHON = shlex.quote(sys.executable)

Code = dict[int, str]  # line number -> text, without comments or blank lines


class Success(NamedTuple):
    """Of any of one program's patches."""

    equals_reference: bool
    passes_tests: bool


class Program:
    """One buggy program, alone with its tests in a scratch repository."""

    def __init__(self, checkout: Path, name: str, scratch: Path) -> None:
        self.checkout = checkout
        self.scratch = scratch
        self.path = f"python_programs/{name}.py"
        self.tests = f"python_testcases/test_{name}.py"
        self.quick_tests = f"{PYTHON} -BS test_runner.py test_{name}"
        self.reference = code_of(checkout / f"correct_{self.path}")

        for path in (self.path, self.tests, f"json_testcases/{name}.json", *SHARED_FILES):
            if (checkout / path).exists():
                (scratch / path).parent.mkdir(exist_ok=True)
                shutil.copy(checkout / path, scratch / path)
        (scratch / "test_runner.py").write_text(PYTEST_STAND_IN)
        commit = "git init && git add . && git -c user.name=Q -c user.email=q@example.com commit -m Add"
        self._run("sh", "-c", commit).check_returncode()

    def try_to_fix(self, *options: str) -> Success:
        done = self._run("git", "ctx", "fix", *self._faulty_place(), "--json", *options)
        if done.returncode > 1:  # 1 says only that nothing passed the tests
            raise SystemExit(done.stderr)
        equals_reference = False
        passes_tests = False
        for result in json.loads(done.stdout)["results"]:
            self._run("git", "apply", stdin=result["patch"]).check_returncode()
            if syntax_tree(code_of(self.scratch / self.path)) == syntax_tree(self.reference):
                equals_reference = True
            if self._passes_tests():
                passes_tests = True
            shutil.copy(self.checkout / self.path, self.scratch / self.path)
        return Success(equals_reference, passes_tests)

    def _faulty_place(self) -> list[str]:
        """Arguments of `git ctx fix`: the one line that differs from the reference."""
        buggy = code_of(self.checkout / self.path)
        line_numbers = list(buggy)
        matcher = SequenceMatcher(None, list(buggy.values()), list(self.reference.values()))
        for kind, start, *_ in matcher.get_opcodes():
            if kind == "insert":
                return [f"{self.path}:{line_numbers[start - 1]}", "--insert"]
            if kind != "equal":
                return [f"{self.path}:{line_numbers[start]}"]
        raise SystemExit(f"{self.path} equals its reference")

    def _passes_tests(self) -> bool:
        command = f"timeout 2 {self.quick_tests} && {PYTHON} -B -m pytest {self.tests}"
        return self._run("sh", "-c", command).returncode == 0

    def _run(self, *command: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.scratch, input=stdin, capture_output=True, text=True)


def code_of(path: Path) -> Code:
    before_the_notes = path.read_text().partition('\n"""')[0]  # a docstring ends each program
    code = {}
    for number, line in enumerate(before_the_notes.splitlines(), 1):
        if text := line.partition("#")[0].rstrip():
            code[number] = text
    return code


def syntax_tree(code: Code) -> str:
    return ast.dump(ast.parse("\n".join(code.values())))


def measure(checkout: Path, models: str, search: bool) -> dict[str, list[Success]]:
    """For each way of asking, each program's success."""
    by_way: dict[str, list[Success]] = {}
    for tests in sorted(checkout.glob("python_testcases/test_*.py")):
        name = tests.stem.removeprefix("test_")
        with tempfile.TemporaryDirectory() as scratch:
            program = Program(checkout, name, Path(scratch))
            ways: dict[str, list[str]] = {f"Top five of `{models}`": []}
            if search:
                test_options = ["--test", program.quick_tests, "--top", "1", "--timeout", "1"]
                ways[f"The first survivor of `{models}` with `--test`"] = test_options
            for way, options in ways.items():
                success = program.try_to_fix("--models", models, *options)
                by_way.setdefault(way, []).append(success)
                print(f"{name}: {way}: {success}", file=sys.stderr, flush=True)
    return by_way


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--models", default="edits")
    parser.add_argument("--search", action="store_true", help="also search with --test")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as checkout:  # the clone may be bare
        subprocess.run(["git", "clone", "--quiet", "--shared", options.clone, checkout], check=True)
        by_way = measure(Path(checkout), options.models, options.search)

    rows = []
    for way, successes in by_way.items():
        equal = [success for success in successes if success.equals_reference]
        passing = [success for success in successes if success.passes_tests]
        rows.append([way, len(equal), len(passing)])
    print(markdown_table(["Programs with a patch that", "equals the reference", "passes the tests"], rows))


if __name__ == "__main__":
    main()
