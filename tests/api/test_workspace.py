"""The Python API."""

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
