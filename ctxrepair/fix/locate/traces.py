"""The lines that a Java or Python stack trace points to.

Those of test files are among them, so a caller that wants production code filters them.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
# at app//com.acme.Cart$1.add(Cart.java:12), where a module or class loader may precede the class.
_JAVA_FRAME = re.compile(
    r"(?:^|[\s/])(?P<method>(?:[\w$]+\.)+[\w$<>-]+) ?\((?P<file>[^():/]+\.\w+):(?P<line>\d{1,9})\)"
)
_PYTHON_FRAME = re.compile(r'File "(?P<file>.+?)", line (?P<line>\d{1,9})')
_PYTEST_FRAME = re.compile(r"(?P<file>\S.*?\.pyw?):(?P<line>\d{1,9}):(?: |$)")
# What starts the next failure: Python's own heading, pytest's `___ test_name ___` or unittest's rule.
_PYTHON_HEADING = re.compile(r"Traceback \(most recent call last\)|^_{2,} .* _{2,}$|^={5,}")
_PYTHON_CHAINED = re.compile(r"The above exception was|During handling of the above")
_INSTALLED = re.compile(r"/(site|dist)-packages/|/lib/python\d[\d.]*/|/Lib/")

LONGEST_LINE = 1000  # characters; a frame is shorter


class Frame(NamedTuple):
    path: str
    line: int


def frames_in(output: str, paths: Iterable[str]) -> list[Frame]:
    """The frames that lie in `paths`, each once: failures in order, each from where it was first raised."""
    by_file_name: dict[str, list[str]] = {}
    for path in paths:
        by_file_name.setdefault(PurePosixPath(path).name, []).append(path)
    lines = [line.rstrip() for line in _COLOUR.sub("", output).splitlines() if len(line) <= LONGEST_LINE]
    frames = []
    for printed in [*_java_frames(lines), *_python_frames(lines)]:
        namesakes = by_file_name.get(PurePosixPath(printed.path).name, [])
        for path in _matching(printed.path, namesakes):
            frames.append(Frame(path, printed.line))
    return list(dict.fromkeys(frames))


def _java_frames(lines: list[str]) -> list[Frame]:
    """Java prints the innermost frame first, but the root cause last."""
    frames: list[Frame] = []
    failure_start = position = 0
    for line in lines:
        if frame := _JAVA_FRAME.search(line):
            package = frame["method"].split(".")[:-2]
            frames.insert(position, Frame("/".join([*package, frame["file"]]), int(frame["line"])))
            position += 1
        elif "Caused by: " in line:
            position = failure_start
        elif line.strip() and not line.lstrip().startswith(("at ", "...", "Suppressed: ")):
            failure_start = position = len(frames)
    return frames


def _python_frames(lines: list[str]) -> Iterator[Frame]:
    """Python prints the root cause first, but the innermost frame last."""
    trace: list[Frame] = []
    for line in lines:
        if frame := _PYTHON_FRAME.search(line) or _PYTEST_FRAME.match(line):
            trace.append(Frame(frame["file"].replace("\\", "/"), int(frame["line"])))
        elif _PYTHON_HEADING.search(line) or _PYTHON_CHAINED.search(line):
            yield from reversed(trace)
            trace = []
    yield from reversed(trace)


def _matching(printed: str, namesakes: list[str]) -> list[str]:
    """A trace's path may start higher than the repository's root, or lower, as a Java package does."""
    if _INSTALLED.search(printed):
        return []
    printed = re.sub(r"^(\.\.?/)+", "", printed)
    if endings := [path for path in namesakes if f"/{printed}".endswith(f"/{path}")]:
        return [max(endings, key=len)]
    return [path for path in namesakes if path.endswith(f"/{printed}")]
