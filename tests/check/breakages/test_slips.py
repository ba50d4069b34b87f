"""Each sample is a small repository and a half-finished change to it, in one text.

`=== PATH` starts a file, and `(removed)` or `(added)` may follow. `«old|new»` is an edit. A comment with
`BROKEN` marks a line that must get a certain warning, and one with `DOUBT` a doubt; `MENDED` is the same as
`BROKEN` for a warning whose patch must finish the job. No other line may get one.
"""

import re
from pathlib import Path

import pytest

from ctxrepair.check.breakages.query import find_breakages
from ctxrepair.check.change import Change
from ctxrepair.index.project import open_project
from ctxrepair.syntax.editing import edited_text, written_lines

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.txt"))


def sides_of(sample):
    _, *parts = re.split(r"^=== (\S+)(?: \((\w+)\))?\n", sample.read_text("utf-8"), flags=re.MULTILINE)
    before, after = {}, {}
    for path, fate, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if fate != "added":
            before[path] = re.sub(r"«([^|]*)\|[^»]*»", r"\1", text)
        if fate != "removed":
            after[path] = re.sub(r"«[^|]*\|([^»]*)»", r"\1", text)
    return before, after


def marked(files, *marks):
    found = set()
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if any(mark in line for mark in marks):
                found.add((path, number))
    return found


def breakages_in(repo):
    repo.git("add", "-A")
    project = open_project(repo.path)
    return find_breakages(Change(project, project.snapshot("HEAD"), project.staged()))


def lines_of(results):
    return {tuple(result.reason_details[0].location) for result in results}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_what_is_broken_is_said_and_nothing_else(repo, sample):
    before, after = sides_of(sample)
    repo.commit(before)
    for path in before.keys() - after.keys():
        (repo.path / path).unlink()
    repo.write(after)

    results = breakages_in(repo)
    assert lines_of(result for result in results if result.certain) == marked(after, "BROKEN", "MENDED")
    assert lines_of(result for result in results if not result.certain) == marked(after, "DOUBT")
    assert lines_of(result for result in results if result.edits) == marked(after, "MENDED")

    edits = {edit for result in results for edit in result.edits}
    for path in {edit.path for edit in edits}:
        own = [edit for edit in edits if edit.path == path]
        after[path] = edited_text(written_lines(after[path]), own)
    repo.write(after)
    assert lines_of(breakages_in(repo)) == marked(after, "BROKEN", "DOUBT")
