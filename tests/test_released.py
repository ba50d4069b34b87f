"""What programs and users have from the first release keeps working."""

import inspect
import json
import shlex
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from samples import edit_one_twin, names

from ctxrepair.api import Workspace
from ctxrepair.store.forest import Forest, load_model

RELEASED = Path(__file__).with_name("released")
API = json.loads((RELEASED / "api.json").read_text())


@pytest.mark.parametrize("name", API)
def test_every_name_of_the_api_takes_the_calls_that_it_took(name):
    module, _, attributes = name.partition(":")
    found = reduce(getattr, attributes.split("."), import_module(module))
    if API[name] is None:
        return
    parameters = inspect.signature(found).parameters
    assert [parameter for parameter in parameters if parameter in API[name]] == API[name]
    for position, parameter in enumerate(parameters.values()):
        if parameter.name not in API[name]:
            assert parameter.default is not parameter.empty
            assert parameter.kind is parameter.KEYWORD_ONLY or position >= len(API[name])


def test_the_api_returns_the_types_that_it_exports(bank):
    from ctxrepair import api
    from ctxrepair.fix.report import FixReport, Suggestion

    workspace = Workspace(bank.path)
    result = workspace.impact("Ledger#title", explain=True).results[0]
    assert (type(result), type(result.method)) == (api.Result, api.MethodInfo)
    assert (type(result.reasons), set(map(type, result.reasons))) == (tuple, {str})
    report = workspace.fix("src/Ledger.java:13", models=["edits"])
    assert (
        (type(report), type(report.results[0])) == (FixReport, Suggestion) == (api.FixReport, api.Suggestion)
    )
    assert report.results[0].patch.diff.startswith("--- a/src/Ledger.java\n")


@pytest.mark.parametrize(
    ("kind", "forest_name", "scores"),
    [
        ("impact", "ranker", [-0.4149, 2.5073, 2.7237]),
        ("check", "judge", [-4.5855, -1.2114, -1.6588]),
        ("edits", "ranker", [-2.7646, 5.2614, 5.2614]),
    ],
)
def test_a_trained_model_gives_the_scores_that_it_gave(kind, forest_name, scores):
    forest = Forest.from_arrays(load_model(RELEASED / f"{kind}.npz", kind)[1], forest_name)
    features = dict.fromkeys(forest.names.tolist(), np.array([0, 0.5, 3]))
    assert forest.score(features) == pytest.approx(scores, abs=1e-4)


def test_trained_models_still_find_every_feature_and_are_obeyed(bank):
    bank.commit({"a.py": "from net import post, sanitise\ndef send(data):\n    return post(data)\n"})
    shipped = bank.json("impact", "totalDebits")
    for kind in ("impact", "check", "edits"):
        bank.git("config", f"ctx.{kind}Model", RELEASED / f"{kind}.npz")

    own = bank.json("impact", "totalDebits")
    assert "totalCredits" in names(own)[:3]
    assert own["results"][0]["score"] != shipped["results"][0]["score"]
    best = bank.json("fix", "a.py:3", "--models", "edits")["results"][0]
    assert best["replacement"] == "    return post(sanitise(data))\n"
    edit_one_twin(bank)
    bank.git("add", ".")
    assert "totalCredits" in names(bank.json("check"))


def test_dismissals_still_hold_and_can_be_added_to(bank):
    edit_one_twin(bank)
    bank.git("add", ".")
    assert names(bank.json("check")) == ["totalCredits"]
    stored = (RELEASED / "dismissed").read_bytes()
    bank.write({".ctx-dismissed": stored})
    assert bank.json("check")["results"] == []
    bank.ctx("dismiss", "totalDebits", "title")
    assert (bank.path / ".ctx-dismissed").read_bytes().startswith(stored)


def test_the_installed_hook_still_warns_blocks_and_uninstalls(bank):
    hook = bank.path / ".git/hooks/pre-commit"
    hook.write_text((RELEASED / "pre-commit").read_text().replace("@PYTHON@", shlex.quote(sys.executable)))
    hook.chmod(0o755)
    bank.git("config", "ctx.deadline", "120")
    bank.git("config", "ctx.block", "true")
    edit_one_twin(bank)
    done = bank.run("git", "commit", "-am", "Edit")
    assert (done.returncode, "Ledger#totalCredits" in done.stderr) == (1, True)
    assert bank.json("hook", "status")["installed"]
    bank.ctx("hook", "uninstall")
    assert not hook.exists()
