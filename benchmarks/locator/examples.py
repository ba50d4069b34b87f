"""The features of each failure's candidates, with the right answers marked."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.locator.undoing import Fix, faulty_lines, fix_of, fixes_with_tests, supposed_failures, undone
from ctxrepair.fix.failures.failure import Failure, Frame
from ctxrepair.fix.locate.code_lines import searchable_lines
from ctxrepair.fix.locate.suspects.evidence import Evidence
from ctxrepair.fix.locate.suspects.features import gather_candidates
from ctxrepair.fix.locate.suspects.lines import line_features
from ctxrepair.fix.patch import read_source
from ctxrepair.index.history import all_changes
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Texts
from ctxrepair.repo.log import list_commits
from ctxrepair.store.arrays import Arrays

RECORDED = Path(__file__).parent.parent / "tasks/failures.jsonl"
MOST_FAULTY_METHODS = 2


class Contest(NamedTuple):
    """Some methods, or the lines of one, of which a few are right."""

    features: Arrays
    is_right: np.ndarray


class Example(NamedTuple):
    commit: str
    was_run: bool
    methods: Contest
    lines: list[Contest]


def recorded_examples(project: Project, repo: str) -> Iterator[Example]:
    """Of tests that were really run, and that failed without the fix and passed with it."""
    for row in map(json.loads, RECORDED.read_text(encoding="utf-8").splitlines()):
        if row["repo"] != repo:
            continue
        (commit,) = list_commits(project.repo, row["commit"], 1)
        fix = fix_of(project, commit.id, commit.parent, all_changes(project, [commit])[commit.id])
        failures = [_failure_from(fields) for fields in row["failures"]]
        if example := _example(project, fix, Texts(undone(project, fix)), failures, was_run=True):
            yield example


def supposed_examples(project: Project, tip: str, count: int) -> Iterator[Example]:
    """Of those among `count` fixes whose tests have a new check."""
    for fix in fixes_with_tests(project, tip, count):
        texts = Texts(undone(project, fix))
        failures = supposed_failures(project, fix, texts)
        if failures and (example := _example(project, fix, texts, failures, was_run=False)):
            yield example


def _failure_from(fields: dict) -> Failure:  # type: ignore[type-arg]
    frames = tuple(Frame(*frame) for frame in fields["frames"])
    definition = Frame(*fields["definition"]) if fields["definition"] else None
    return Failure(fields["message"], frames, fields["test"], fields["suite"], definition)


def _example(
    project: Project, fix: Fix, texts: Texts, failures: Sequence[Failure], was_run: bool
) -> Example | None:
    index = project.index(texts.snapshot)
    code = {
        change.path: searchable_lines(read_source(texts.snapshot, change.path, False))
        for change in fix.production
    }
    faulty = {frame for frame in faulty_lines(project, fix) if frame.line in code[frame.path]}
    methods = {index.method_at(*frame) for frame in faulty}
    right = sorted(method for method in methods if method is not None and index.shown[method])
    if not 0 < len(right) <= MOST_FAULTY_METHODS:
        return None

    evidence = Evidence(project, index, texts, failures)
    candidates = gather_candidates(evidence)
    contests = []
    for method in right:
        place = index.method(method)
        lines = sorted(code[place.path].intersection(range(place.line, place.end_line + 1)))
        is_faulty = np.array([Frame(place.path, line) in faulty for line in lines])
        contests.append(Contest(line_features(evidence, method, lines), is_faulty))
    return Example(
        fix.commit, was_run, Contest(candidates.features, np.isin(candidates.methods, right)), contests
    )
