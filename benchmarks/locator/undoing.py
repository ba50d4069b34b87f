"""Failures made by undoing real fixes: a commit's tests are kept, and its production code goes back."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ctxrepair.fix.failures.failure import Failure, Frame
from ctxrepair.fix.locate.suspects.failing_test import TestFile
from ctxrepair.impact.lists.cases import case_around
from ctxrepair.index.history import all_changes
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Texts
from ctxrepair.repo.blobs import Hunk, hunks, read_blobs
from ctxrepair.repo.log import FileChange, list_commits, messages
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import hashed
from ctxrepair.syntax.languages import language_of

COMMITS_SEARCHED = 4000
MOST_FILES = 2  # of production code, and as many of tests
MOST_HUNKS = 4
MOST_LINES = 30
MOST_TESTS = 3

_ABOUT_A_BUG = re.compile(r"(?i)fix|bug|correct|wrong|error|crash|regression|npe|fail|handle|#\d|[A-Z]+-\d")
_ABOUT_A_FEATURE = re.compile(r"(?i)\W*(add|feat|implement|support|refactor|remove|deprecat|rename|chore)")
_CHECK = re.compile(r"(?i)assert|expect|should|verify|check|\bt\.(error|fatal|equal|same)|require\.|raises")


class Fix(NamedTuple):
    commit: str
    parent: str
    production: list[FileChange]
    tests: list[FileChange]


def fix_of(project: Project, commit: str, parent: str, changes: list[FileChange]) -> Fix:
    sources = [change for change in changes if language_of(change.path) and change.blob]
    production = [change for change in sources if project.shows(change.path)]
    return Fix(commit, parent, production, [change for change in sources if change not in production])


def fixes_with_tests(project: Project, tip: str, count: int) -> Iterator[Fix]:
    """Small commits that speak of a bug and change both code and tests.

    They start where `count` of them have the fewest changes between them, since each of those must be parsed.
    """
    commits = list_commits(project.repo, tip, COMMITS_SEARCHED)
    changes_of = all_changes(project, commits)
    changes_since: dict[str, int] = {}
    fixes = []
    total = 0
    for commit in commits:
        fix = fix_of(project, commit.id, commit.parent, changes_of[commit.id])
        total += len(fix.production)
        changes_since[commit.id] = total
        is_small = 0 < len(fix.production) <= MOST_FILES and 0 < len(fix.tests) <= MOST_FILES
        if is_small and all(change.old_blob and change.old_path == change.path for change in fix.production):
            fixes.append(fix)
    message_of = messages(project.repo, [fix.commit for fix in fixes])
    fixes = [fix for fix in fixes if _speaks_of_a_bug(message_of[fix.commit])]

    def cost(start: int) -> int:
        return changes_since[fixes[start + count - 1].commit] - changes_since[fixes[start].commit]

    start = min(range(len(fixes) - count + 1), key=cost, default=0)
    for fix in fixes[start : start + count]:
        changed = [hunk for change in fix.production for hunk in hunks_of(project, change)]
        size = sum(hunk.old_count + hunk.new_count for hunk in changed)
        if len(changed) <= MOST_HUNKS and size <= MOST_LINES:
            yield fix


def _speaks_of_a_bug(message: str) -> bool:
    return bool(_ABOUT_A_BUG.search(message)) and not _ABOUT_A_FEATURE.match(message)


def undone(project: Project, fix: Fix) -> Snapshot:
    """The parent, with the fix's tests as uncommitted files. Its history ends before the fix."""
    parent = project.at_commit(fix.parent)
    return replace(parent, blobs=parent.blobs | {change.path: change.blob for change in fix.tests})


def faulty_lines(project: Project, fix: Fix) -> set[Frame]:
    """Where code was missing, the lines on both sides of the gap."""
    lines = set()
    for change in fix.production:
        for hunk in hunks_of(project, change):
            for line in range(hunk.old_start, hunk.old_start + (hunk.old_count or 2)):
                lines.add(Frame(change.path, line))
    return lines


def supposed_failures(project: Project, fix: Fix, texts: Texts) -> list[Failure]:
    """Without a run: each test that the fix changed is taken to fail at one of its new checks."""
    failures = []
    for change in fix.tests:
        lines, language = texts.lines(change.path), language_of(change.path)
        if not lines or not language:
            continue
        file = TestFile(change.path, language, lines)
        checks_by_test: dict[range, list[int]] = {}
        for hunk in hunks_of(project, change):
            for line in range(hunk.new_start, min(hunk.new_start + hunk.new_count, len(lines) + 1)):
                is_check = _CHECK.search(".".join(file.names_at(line)[:2]))
                if is_check and len(checks_by_test) <= MOST_TESTS:
                    function = file.function_at(line)
                    if line > function.start:
                        checks_by_test.setdefault(function, []).append(line)
        for checks in checks_by_test.values():
            line = checks[hashed(fix.commit) % len(checks)]
            if name := case_around(lines, line):
                failures.append(Failure("", (Frame(change.path, line),), name))
    return failures if len(failures) <= MOST_TESTS else []


def hunks_of(project: Project, change: FileChange) -> list[Hunk]:
    contents = read_blobs(project.repo, {change.old_blob, change.blob} - {""})
    return hunks(contents.get(change.old_blob) or b"", contents.get(change.blob) or b"")
