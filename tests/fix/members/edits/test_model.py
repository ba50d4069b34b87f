"""The trained model: its file, and that the engine's answers depend on each of its stages."""

from dataclasses import replace

import numpy as np
import pytest

from ctxrepair.fix.members.edits.model import Ranker, load_edits_model
from ctxrepair.store.forest import load_model, save_model

# The last line gets hundreds of candidates, and its fix is offered long after the first shortlist's worth.
INVOICE = """
    def invoice(customer, items, currency, address):
        lines = describe(items, currency)
        return render(customer, lines, total(items, currency), addr)
"""
FIXED = "    return render(customer, lines, total(items, currency), address)\n"


@pytest.fixture
def chance_of_fix(repo, ask):
    repo.commit({"invoice.py": INVOICE})

    def chance_of_fix():
        chances = {result.patch.text: result.chance for result in ask("invoice.py:3").results}
        return chances.get(FIXED, 0)

    return chance_of_fix


def test_the_shipped_model_is_confident_of_a_fix_among_many_candidates(chance_of_fix):
    assert chance_of_fix() > 0.3


def without_leaves(forest):
    return replace(forest, value=np.zeros_like(forest.value))


@pytest.mark.parametrize("part", ["sieve", "ranker"])
def test_each_stage_is_needed_and_a_rewritten_file_is_read_again(repo, chance_of_fix, tmp_path, part):
    path = tmp_path / "edits.npz"
    shipped = load_edits_model()
    shipped.save(path)
    repo.git("config", "ctx.editsModel", path)
    assert chance_of_fix() > 0.3

    blanks = {
        "sieve": without_leaves(shipped.sieve),
        "ranker": Ranker(without_leaves(shipped.ranker.trees), None),
    }
    replace(shipped, **{part: blanks[part]}).save(path)
    assert chance_of_fix() < 0.05


def test_the_shipped_model_says_how_it_was_made():
    model = load_edits_model()
    assert len(model.sources) >= 40
    assert all(name.count("/") == 1 and len(commit) == 40 for name, commit in model.sources.items())
    assert model.options == {"commits": 12_000, "ranked": None}


def test_a_file_that_records_no_options_still_opens(tmp_path):
    path = tmp_path / "edits.npz"
    load_edits_model().save(path)
    about, arrays = load_model(path, "edits")
    del about["options"]
    save_model(path, "edits", about, arrays)
    assert load_edits_model(str(path)).options == {}
