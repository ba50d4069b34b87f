"""Bugs of Defects4J and HumanEval-Java, with the candidates that Jiang et al. published for them.

Their models were fine-tuned for repair, and wrote ten candidates a bug. See lin-tan/clm.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.clones import Pin
from benchmarks.runner import CHECKOUT
from ctxrepair.fix.members.member import Lines
from ctxrepair.learn.evaluate.harness import find_clone
from ctxrepair.learn.evaluate.task_files import read_rows
from ctxrepair.repo.git import Repository, open_repository
from ctxrepair.text import decode, split_lines

CANDIDATES = Pin("lin-tan/clm", "662769e515cfd2a4980d7d4e98f4739ef6265b45")
DEFECTS4J = Pin("GumTreeDiff/datasets", "33024da8de4c519bb1c1146b19d91d6cb4c81ea6")
HUMANEVAL = Pin("ASSERT-KTH/human-eval-java", "e144989d7356a823bdd8a8c28e0a70df21dd0d56")
MODELS = ("codet5_small", "codet5_base", "codet5_large", "plbart_large", "codegen_2B", "incoder_6B")

_END_OF_ANSWER = re.compile(r"</s>|<\|endof")


class ReplayedBug(NamedTuple):
    name: str
    file_name: str
    content: bytes
    line: int
    end_line: int
    answer: Lines
    written: dict[str, list[str]]  # by model, best first


def paired_defects4j(clones: Path) -> Iterator[ReplayedBug]:
    """The bugs that replace one line, and that every published model was asked about."""
    files = _open(clones, DEFECTS4J)
    for row in read_rows(CHECKOUT / "benchmarks/tasks/defects4j.csv", ("bug", "path", "line", "paired")):
        if row["paired"] == "1":
            project, number = row["bug"].split("-")
            stored = f"{project}/{number}/{row['path'].replace('/', '_')}"
            before = _read(files, DEFECTS4J, f"defects4j/before/{stored}")
            after = _lines(_read(files, DEFECTS4J, f"defects4j/after/{stored}"))
            line = row.number("line")
            written = _written(clones, "defects4j", f"{project}_{number}_{row['path']}_{line}-{line + 1}")
            name = row["path"].rpartition("/")[2]
            yield ReplayedBug(row["bug"], name, before, line, line, (after[line - 1],), written)


def humaneval(clones: Path) -> Iterator[ReplayedBug]:
    """Those whose correct version differs just in the lines that the models were given."""
    files = _open(clones, HUMANEVAL)
    for name, entry in _published(clones, "humaneval", MODELS[0]).items():
        line, line_after = map(int, entry["loc"].split("-"))
        before = _read(files, HUMANEVAL, f"src/main/java/humaneval/buggy/{name}.java")
        after = _lines(_read(files, HUMANEVAL, f"src/main/java/humaneval/correct/{name}.java"))
        answer = _answer(_lines(before), after, line, line_after)
        if answer is not None:
            written = _written(clones, "humaneval", name)
            yield ReplayedBug(name, f"{name}.java", before, line, line_after - 1, answer, written)


def _answer(buggy: Lines, correct: Lines, line: int, line_after: int) -> Lines | None:
    """What the correct file has between the line before the bug and the lines after it."""
    above = _code(buggy[: line - 1])
    below = _code(buggy[line_after - 1 :])
    whole = _code(correct)
    start, end = len(above), len(whole) - len(below)
    if line < line_after and start <= end and whole[:start] == above and whole[end:] == below:
        return tuple(whole[start:end])
    return None


def _code(lines: Lines) -> list[str]:
    """Without what the two versions are free to differ in."""
    stripped = [line.strip() for line in lines]
    return [line for line in stripped if line and not line.startswith(("package ", "import ", "//"))]


def _written(clones: Path, benchmark: str, key: str) -> dict[str, list[str]]:
    written = {}
    for model in MODELS:
        outputs = _published(clones, benchmark, model).get(key, {}).get("output", [])
        written[model] = [_without_prompt(output) for output in outputs]
    return written


def _without_prompt(output: str) -> str:
    answer = output.rpartition("// fixed lines:")[2].removeprefix("<pad>").removeprefix("<s>")
    return _END_OF_ANSWER.split(answer)[0]


@cache
def _published(clones: Path, benchmark: str, model: str) -> dict[str, Any]:
    family = model.partition("_")[0]
    path = f"clm-apr/{benchmark}/{family}_finetune_result/{model}_output.json"
    entries = json.loads(_read(_open(clones, CANDIDATES), CANDIDATES, path))["data"]
    return {key.replace("_/", "_"): entry for key, entry in entries.items()}  # some paths start with a slash


def _open(clones: Path, pin: Pin) -> Repository:
    return open_repository(find_clone(clones, pin.repo))


def _read(repo: Repository, pin: Pin, path: str) -> bytes:
    return repo.git("cat-file", "blob", f"{pin.commit}:{path}")


def _lines(content: bytes) -> Lines:
    return split_lines(decode(content).text)
