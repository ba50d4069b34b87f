"""Compares the graph's calls between files with those that javac or TypeScript resolves.

    python -m benchmarks.calls REPO... [--misses]

A call is a pair of a calling and a called method of production code, in different files.
TypeScript needs `npm install typescript@5` somewhere, and that `node_modules` in NODE_PATH.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from benchmarks.tables import markdown_table
from ctxrepair.index.index import Index
from ctxrepair.index.project import open_project

Call = tuple[int, int]

_HERE = Path(__file__).absolute().parent
COMPILERS = {
    (".java",): ["java", str(_HERE / "JavaCalls.java")],
    (".ts", ".tsx"): ["node", str(_HERE / "typescript_calls.cjs")],
}


def calls_by_compiler(command: list[str], checkout: Path, index: Index) -> set[Call]:
    paths = [path for path in index.file_numbers if not path.endswith("module-info.java")]
    listing = subprocess.run(
        command, cwd=checkout, input="\n".join(paths), stdout=subprocess.PIPE, text=True, check=True
    )
    calls = set()
    for line in listing.stdout.splitlines():
        caller_path, caller_line, callee_path, callee_line = line.split("\t")
        caller = index.method_at(caller_path, int(caller_line))
        callee = index.method_at(callee_path, int(callee_line))
        if caller is not None and callee is not None and caller_path != callee_path:
            calls.add((caller, callee))
    return calls


def calls_in_graph(index: Index, only_certain: bool) -> set[Call]:
    caller, callee = index.graph.caller, index.graph.callee
    counted = index.file[caller] != index.file[callee]
    if only_certain:
        counted &= index.graph.certain
    return set(zip(caller[counted].tolist(), callee[counted].tolist(), strict=True))


def list_calls(heading: str, calls: set[Call], index: Index) -> None:
    for caller, callee in sorted(calls):
        source = index.method(caller)
        print(f"{heading} {source.path}:{source.line} {source.short} -> {index.method(callee).short}")


def measure(checkout: Path, with_misses: bool) -> list[str]:
    """In the language that the project has most files of."""
    project = open_project(checkout, replaying=True)
    snapshot = project.snapshot()
    shown = [path for path in snapshot.blobs if project.shows(path)]
    endings = max(COMPILERS, key=lambda endings: sum(path.endswith(endings) for path in shown))
    index = project.index_of(snapshot, [path for path in shown if path.endswith(endings)])
    true_calls = calls_by_compiler(COMPILERS[endings], checkout, index)

    certain = calls_in_graph(index, only_certain=True)
    if with_misses:
        list_calls("missed", true_calls - certain, index)
        list_calls("wrong", certain - true_calls, index)
    cells = [f"{len(true_calls):,}"]
    for found in (certain, calls_in_graph(index, only_certain=False)):
        right = len(true_calls & found)
        cells += [f"{right / len(true_calls):.1%}", f"{right / len(found):.1%}"]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="also list each missed and each wrong call")
    options = parser.parse_args()
    rows = []
    for repository in options.repositories:
        with tempfile.TemporaryDirectory() as checkout:
            subprocess.run(["git", "clone", "-q", "--shared", repository, checkout], check=True)
            rows.append([repository.name, *measure(Path(checkout), options.misses)])
    print(
        markdown_table(
            ["Project", "Calls", "Found as certain", "Precision", "With guesses", "Precision"], rows
        )
    )


if __name__ == "__main__":
    main()
