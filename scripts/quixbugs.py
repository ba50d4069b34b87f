"""Scores `git ctx fix` on the 40 Python programs of a clone of jkoppel/QuixBugs, given the faulty line.

    python scripts/quixbugs.py CLONE [--models edits] [--search]

Each program gets a repository that holds only it and its tests, so no correct version can be borrowed from.
"""

import argparse
import ast
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

# pytest takes twenty times as long to start as these tests take to run, so the search uses this stand-in
# for the few features that they need. The real one confirms each pass.
RUNNER = """\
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


def code_of(path: Path) -> dict[int, str]:
    """Line number -> code, up to the notes that end each program."""
    lines = (line.partition("#")[0].rstrip() for line in path.read_text().partition('\n"""')[0].splitlines())
    return {number: line for number, line in enumerate(lines, 1) if line}


def faulty_place(path: str, buggy: dict[int, str], correct: dict[int, str]) -> list[str]:
    changes = SequenceMatcher(None, list(buggy.values()), list(correct.values())).get_opcodes()
    ((kind, start),) = ((kind, start) for kind, start, *_ in changes if kind != "equal")
    inserted = kind == "insert"
    return [f"{path}:{list(buggy)[start - inserted]}", *["--insert"] * inserted]


def tree_of(code: dict[int, str]) -> str:
    return ast.dump(ast.parse("\n".join(code.values())))


def measure(clone: Path, name: str, scratch: Path, models: str, search: bool) -> dict[str, bool]:
    def run(*command: str, given: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=scratch, input=given, capture_output=True, text=True)

    def suggestions(*options: str) -> list[str]:
        done = run("git", "ctx", "fix", *place, "--models", models, "--json", *options)
        if done.returncode > 1:
            raise SystemExit(done.stderr)
        return [each["patch"] for each in json.loads(done.stdout)["results"]]

    def verdicts(patch: str) -> tuple[bool, bool]:
        """Whether it is the reference fix, and whether the real pytest passes with it."""
        run("git", "apply", given=patch).check_returncode()
        same = tree_of(code_of(scratch / path)) == tree_of(correct)
        passes = not run(
            "sh", "-c", f"timeout 2 {command} && {sys.executable} -B -m pytest {tests}"
        ).returncode
        shutil.copy(clone / path, scratch / path)
        return same, passes

    path, tests = f"python_programs/{name}.py", f"python_testcases/test_{name}.py"
    shared = ("conftest.py", "python_testcases/load_testdata.py", "python_testcases/node.py")
    for each in (path, tests, f"json_testcases/{name}.json", *shared):
        if (clone / each).exists():
            (scratch / each).parent.mkdir(exist_ok=True)
            shutil.copy(clone / each, scratch / each)
    (scratch / "test_runner.py").write_text(RUNNER)
    run("sh", "-c", "git init && git add . && git -c user.name=Q -c user.email=q@example.com commit -m Add")
    correct = code_of(clone / f"correct_{path}")
    place = faulty_place(path, code_of(clone / path), correct)

    command = f"{sys.executable} -BS test_runner.py test_{name}"
    found = {"top five": suggestions()}
    if search:
        found["--test"] = suggestions("--test", command, "--top", "1", "--timeout", "1")
    judged = {way: list(map(verdicts, patches)) for way, patches in found.items()}
    return {
        f"{way} {verdict}": any(each[column] for each in judged[way])
        for way in judged
        for column, verdict in enumerate(("has the reference", "passes"))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--models", default="edits")
    parser.add_argument("--search", action="store_true", help="also search with --test")
    options, totals = parser.parse_args(), Counter[str]()
    for tests in sorted(options.clone.glob("python_testcases/test_*.py")):
        name = tests.stem.removeprefix("test_")
        with tempfile.TemporaryDirectory() as scratch:
            found = measure(options.clone, name, Path(scratch), options.models, options.search)
        totals.update({key: int(value) for key, value in found.items()})
        print(f"{name}: {', '.join(key for key in found if found[key])}", flush=True)
    print(*(f"{count:3} {key}" for key, count in totals.items()), sep="\n")


if __name__ == "__main__":
    main()
