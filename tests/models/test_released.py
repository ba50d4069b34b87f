"""What the first release, 1b7d6bb, stored still opens. `released/` holds files exactly as it wrote them."""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from tiny_models import recite, with_markers

from ctxrepair.fix.members.registry import load_member
from ctxrepair.models.catalog import load_catalog
from ctxrepair.repo.settings import Settings

RELEASED = Path(__file__).parent.parent / "released"


@pytest.fixture
def trained(tiny_t5, tmp_path):
    """The output of `train fix --windows 2/0,0/2 --tokens 32`, around networks of random weights."""
    folder = shutil.copytree(RELEASED / "train-fix", tmp_path / "trained")
    for window in ("2-0", "0-2"):
        with_markers(tiny_t5, folder / window)
    return folder


def test_a_folder_from_train_fix_answers(repo, ctx, trained):
    repo.commit({"a.py": "def f(y):\n    x\n"})
    with ExitStack() as reciting:
        for model in load_member(str(trained), Settings()).models.values():
            start, end = map(model.tokenizer.id_of, ("<CHANGES>", "<CHANGEE>"))
            reciting.enter_context(recite(model.network, [1, start, *model.tokenizer.encode(" y"), end]))
        best = ctx("fix", "a.py:2", "--models", trained, "--json").json["results"][0]
    assert best["replacement"] == "    y\n"
    assert best["windows"] == {str(trained): ["2/0", "0/2"]}


def test_its_record_is_still_known_as_another_runs(ctx, trained, tiny_t5, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"old": "<CHANGES>a<CHANGEE>", "new": "b"}))
    refused = ctx("train", "fix", tmp_path / "a.jsonl", "--base", tiny_t5, "-o", trained, code=2)
    assert "holds a run with other examples" in refused.stderr


def test_a_copy_of_its_models_file_serves_as_the_users_own(own_models, trained):
    own_models((RELEASED / "models.toml").read_text(), mine={"folder": trained})
    catalog = load_catalog()
    assert catalog.default_members == ["codet5", "smollm"]
    assert len(catalog.specs()) == 9
    smollm = catalog.find("smollm")
    assert (smollm.input_tokens, smollm.beams, smollm.judge_weights) == (320, 0, (0.12, 0.2))
    mine = catalog.find("mine")
    assert (mine.format, mine.input_tokens) == ("marked", 32)
    assert [checkpoint.folder for checkpoint in mine.all_checkpoints()] == [trained / "2-0", trained / "0-2"]
