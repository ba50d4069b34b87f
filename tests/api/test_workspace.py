"""The Python API."""

import gc

import psutil
import pytest
from samples import LOOP, edit_one_twin

from ctxrepair.api import CtxError, Workspace, quiet


def test_the_api_gives_what_the_command_prints(bank):
    bank.commit({"loop.py": LOOP})
    edit_one_twin(bank)
    bank.git("add", ".")
    workspace = Workspace(bank.path)
    assert workspace.impact("Ledger#title", top=3).to_json() == bank.json(
        "impact", "Ledger#title", "--top", "3"
    )
    assert workspace.check().to_json() == bank.json("check")
    assert workspace.fix("loop.py:3", models=["edits"]).to_json() == bank.json(
        "fix", "loop.py:3", "--models", "edits"
    )


def test_a_workspace_follows_the_files_and_the_settings(bank, capsys):
    workspace = Workspace(bank.path)
    with pytest.raises(CtxError, match="no method or declaration 'later'"):
        workspace.impact("later")
    bank.write({"new.py": "def later(): pass\ndef sooner(): later()\n"})
    with quiet() as notices:
        assert workspace.impact("later").results[0].method.name == "sooner"
    assert (len(notices), capsys.readouterr().err) == (1, "")
    bank.git("config", "ctx.exclude", "*.java")
    assert len(workspace.impact("later").results) == 1


def test_calls_leave_no_files_open(bank):
    workspace = Workspace(bank.path)
    counts = []
    gc.disable()  # a server seldom runs the cycle collector
    try:
        for number in range(5):
            workspace.unsaved = {"loop.py": f"def turn_{number}():\n    pass\n"}
            workspace.check(worktree=True)
            counts.append(len(psutil.Process().open_files()))
    finally:
        gc.enable()
    assert counts[-1] == counts[1]
