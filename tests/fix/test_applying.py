"""Applying a fix through the API."""

import pytest

from ctxrepair.api import CtxError, Workspace

METHOD = """
    def {name}(self, items, {index}):
        if {index} <= len(items):
            return items[{index}].{name}
        return None
"""
INDEXES = {"first": "index", "second": "position", "third": "place"}
SHAPES = "class Shapes:" + "".join(METHOD.format(name=name, index=index) for name, index in INDEXES.items())


@pytest.fixture
def workspace(repo):
    repo.commit({"a.py": SHAPES})
    return Workspace(repo.path)


@pytest.fixture
def report(workspace):
    return workspace.fix("a.py:3", models=["edits"])


@pytest.fixture
def rank(report):
    return [result.patch.text.strip() for result in report.results].index("if index < len(items):") + 1


def test_one_suggestion_is_written_and_then_a_chosen_twin(repo, workspace, report, rank):
    applied = workspace.apply(report, rank)
    assert (report.applied, applied.applied) == (None, rank)
    once = SHAPES.replace("index <=", "index <")
    assert (repo.path / "a.py").read_text() == once

    twins = {twin.patch.line: twin for twin in applied.elsewhere}
    assert sorted(twins) == [8, 13]
    workspace.apply_twins(applied, [twins[13]])
    assert (repo.path / "a.py").read_text() == once.replace("place <=", "place <")


def test_everywhere(repo, workspace, report, rank):
    workspace.apply(report, rank, everywhere=True)
    assert (repo.path / "a.py").read_text() == SHAPES.replace("<=", "<")


def test_what_cannot_be_applied_writes_nothing(repo, new_repo, workspace, report):
    for rank in (0, -1, 6):
        with pytest.raises(CtxError, match=f"no suggestion {rank} among 5"):
            workspace.apply(report, rank)
    with pytest.raises(CtxError, match="no suggestion of this report was applied"):
        workspace.apply_twins(report, [])
    with pytest.raises(CtxError, match="another repository"):
        Workspace(new_repo("other").path).apply(report)
    assert repo.git("status", "--porcelain") == ""

    repo.edit("a.py", "Shapes", "Forms")
    with pytest.raises(CtxError, match="changed since it was read"):
        workspace.apply(report, everywhere=True)
    assert (repo.path / "a.py").read_text() == SHAPES.replace("Shapes", "Forms")
