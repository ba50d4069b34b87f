"""The tasks of `fix`: past fixes of one hunk, from a task file or from a repository's own history."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.fix.patch import read_source
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.harness import Suite, TaskFile
from ctxrepair.learn.evaluate.task_files import Row
from ctxrepair.learn.mining.fixes import mine_fixes
from ctxrepair.repo.blobs import Hunk
from ctxrepair.text import decode, split_lines

LINE = "line"  # one line of code
STRING = "string"  # one line, of which only a string changes
HUNK = "hunk"  # anything longer
KINDS = (LINE, STRING, HUNK)

COLUMNS = ("commit", "parent", "path", "old_start", "old_count", "new_start", "new_count")
WAYS_TO_SAY_YES = ("1", "1.0", "true", "yes")


class FixCase(NamedTuple):
    project: str
    folder: Path
    commit: str
    parent: str
    path: str
    hunk: Hunk
    kind: str
    origin: str  # for messages: its row in a task file, or else its commit


def read_cases(task_file: TaskFile) -> list[FixCase]:
    rows, folders = task_file.read(COLUMNS)
    return [_case_of(row, folders[row["repo"]]) for row in rows]


def recent_cases(project: Project, count: int) -> list[FixCase]:
    """The newest fixes inside a method."""
    folder = project.repo.cwd
    cases = []
    for fix in mine_fixes(project.repo):
        if not BugSite(fix.bug(project.repo)).method:
            continue
        kind = _kind(fix.one_line, fix.string_only)
        cases.append(
            FixCase(folder.name, folder, fix.commit, fix.parent, fix.path, fix.hunk, kind, fix.commit)
        )
        if len(cases) == count:
            break
    if not cases:
        raise CtxError("no commit here is called a fix and changes one small hunk; give a task file")
    return cases


def select_cases(cases: Sequence[FixCase], kinds: Sequence[str], sample: int | None) -> list[FixCase]:
    """Those of some kinds, or of all if none is given. A sample is the same in every run."""
    selected = [case for case in cases if not kinds or case.kind in kinds]
    if not selected:
        raise CtxError(f"no case is of the kind {' or '.join(kinds)}; leave out --kind")
    if sample is None or sample >= len(selected):
        return selected
    positions = random.Random(0).sample(range(len(selected)), sample)
    return [selected[position] for position in sorted(positions)]


def group_by_clone(cases: Sequence[FixCase]) -> list[Suite[FixCase]]:
    suites: dict[Path, Suite[FixCase]] = {}
    for case in sorted(cases, key=lambda case: case.folder):
        if case.folder not in suites:
            suites[case.folder] = Suite(case.project, case.folder, [])
        suites[case.folder].tasks.append(case)
    return list(suites.values())


def load_case(project: Project, case: FixCase) -> tuple[Bug, Lines]:
    """The bug as `fix` is given it, and the text that the commit put in its place."""
    hunk = case.hunk
    before = project.snapshot(case.parent)
    if case.path not in before.blobs:
        raise CtxError(f"{case.path} is not a source file of the parent commit; correct the path")
    old_file = read_source(before, case.path, on_disk=False)
    last_line = hunk.old_start + max(hunk.old_count - 1, 0)
    bug = old_file.bug(hunk.old_start, last_line, insert=hunk.old_count == 0)

    commit = project.repo.commit(case.commit)
    new_content = project.repo.git("cat-file", "blob", f"{commit}:{case.path}")
    from_the_hunk_on = split_lines(decode(new_content).text)[hunk.new_start - 1 :]
    added = from_the_hunk_on[: hunk.new_count]

    old_lines_exist = 1 <= bug.line <= bug.end_line <= len(old_file.lines)
    if not old_lines_exist or len(added) != hunk.new_count:
        raise CtxError(f"{case.path} has no such lines; number them as `git diff -U0` does")
    if bug.insert:  # the line before an insertion is part of the bug, and stays
        return bug, bug.text + added
    return bug, added


def _case_of(row: Row, folder: Path) -> FixCase:
    hunk = Hunk(
        old_start=row.number("old_start"),
        old_count=row.number("old_count"),
        new_start=row.number("new_start"),
        new_count=row.number("new_count"),
    )
    one_line = hunk.old_count == 1 and hunk.new_count == 1
    string_only = row.optional("string_only").lower() in WAYS_TO_SAY_YES
    kind = _kind(one_line, string_only)
    return FixCase(row["repo"], folder, row["commit"], row["parent"], row.path("path"), hunk, kind, row.place)


def _kind(one_line: bool, string_only: bool) -> str:
    if not one_line:
        return HUNK
    if string_only:
        return STRING
    return LINE
