"""Compares the graph's calls between files with those that javac resolves.

    python -m benchmarks.calls REPO... [--misses]

A call is a pair of a calling and a called method of production code, in different files.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from benchmarks.tables import markdown_table
from ctxrepair.index.index import Index
from ctxrepair.index.project import open_project

Call = tuple[int, int]


def calls_by_javac(checkout: Path, index: Index) -> set[Call]:
    paths = [path for path in index.file_numbers if not path.endswith("module-info.java")]
    command = ["java", str(Path(__file__).absolute().with_name("JavaCalls.java"))]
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


def calls_in_graph(index: Index) -> set[Call]:
    caller, callee = index.graph.caller, index.graph.callee
    crosses = index.file[caller] != index.file[callee]
    return set(zip(caller[crosses].tolist(), callee[crosses].tolist(), strict=True))


def list_calls(heading: str, calls: set[Call], index: Index) -> None:
    for caller, callee in sorted(calls):
        source = index.method(caller)
        print(f"{heading} {source.path}:{source.line} {source.short} -> {index.method(callee).short}")


def measure(checkout: Path, with_misses: bool) -> list[str]:
    project = open_project(checkout, replaying=True)
    snapshot = project.snapshot()
    paths = [path for path in snapshot.blobs if path.endswith(".java") and project.shows(path)]
    index = project.index_of(snapshot, paths)
    true_calls, found = calls_by_javac(checkout, index), calls_in_graph(index)
    if with_misses:
        list_calls("missed", true_calls - found, index)
        list_calls("wrong", found - true_calls, index)
    right = len(true_calls & found)
    return [f"{len(true_calls):,}", f"{right / len(true_calls):.1%}", f"{right / len(found):.1%}"]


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
    print(markdown_table(["Project", "Calls", "Found", "Precision"], rows))


if __name__ == "__main__":
    main()
