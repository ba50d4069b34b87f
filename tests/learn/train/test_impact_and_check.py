"""`train impact` and `train check`, and the files that they write."""

import json

import lightgbm
import numpy as np
from samples import edit_one_twin, names

from ctxrepair.impact.features.prefilter import VERSION_1_WEIGHTS
from ctxrepair.learn.mining.check_examples import CheckMiner
from ctxrepair.learn.mining.repositories import mine_repositories
from ctxrepair.learn.train.boosting import REPEATABLE, fit_forest
from ctxrepair.packaged import packaged
from ctxrepair.store.forest import load_model, save_model

ONE_THREAD = {"OMP_NUM_THREADS": "1"}


def test_a_forest_scores_as_lightgbm_does():
    matrix = np.random.default_rng(0).normal(size=(600, 4)).round(1).astype(np.float32)
    labels = matrix[:, 0] * matrix[:, 1] > matrix[:, 2]
    parameters = {"objective": "binary", "num_iterations": 20, "num_threads": 1}
    booster = lightgbm.train(REPEATABLE | parameters, lightgbm.Dataset(matrix, labels))
    ours = fit_forest(matrix, labels, list("abcd"), parameters).score_matrix(matrix)
    np.testing.assert_allclose(ours, booster.predict(matrix, raw_score=True), atol=1e-5)


def test_a_user_trains_models_on_their_own_history_and_selects_them(twins):
    shipped = twins.json("impact", "old_price")
    for kind in ("impact", "check"):
        select = twins.ctx("train", kind, "-o", f"../my {kind}.npz", env=ONE_THREAD).stdout
        assert twins.run("sh", "-c", select.splitlines()[-1]).returncode == 0
        about, _ = load_model(twins.path / f"../my {kind}.npz", kind)
        assert [each["commit"] for each in about["sources"]] == [twins.git("rev-parse", "HEAD")]
        assert about["options"]["commits"] == 80
    about, _ = load_model(twins.path / "../my impact.npz", "impact")
    assert about["version"] == 2  # or the first release would rank with its own prefilter weights
    assert about["prefilter"] != VERSION_1_WEIGHTS.to_json()
    own = twins.json("impact", "old_price")
    assert names(own)[0] == "new_price"
    assert own["results"][0]["score"] != shipped["results"][0]["score"]
    twins.edit("price.py", "* 10", "* 20")
    twins.git("add", ".")
    assert names(twins.json("check")) == ["new_price"]


def test_a_user_fits_a_reranker_on_top_of_the_shipped_trees(twins):
    twins.ctx("train", "impact", "--reranker", "-o", "../own.npz", env=ONE_THREAD)
    about, own = load_model(twins.path / "../own.npz", "impact")
    _, shipped = load_model(packaged("trained/impact.npz"), "impact")
    assert about["version"] == 3
    assert about["sources"][:-1] == about["ranker_sources"]
    assert about["sources"][-1]["commit"] == twins.git("rev-parse", "HEAD")
    assert np.array_equal(own["ranker.value"], shipped["ranker.value"])
    assert not np.array_equal(own["reranker.output_weights"], shipped["reranker.output_weights"])
    twins.git("config", "ctx.impactModel", twins.path / "../own.npz")
    assert names(twins.json("impact", "old_price"))[0] == "new_price"


def test_the_check_is_mined_again_when_the_ranker_changes(twins):
    def suspects_chances():
        twins.ctx("train", "check", "--only", "methods", "-o", "../check.npz", env=ONE_THREAD)
        about, _ = load_model(twins.path / "../check.npz", "check")
        mined = mine_repositories([twins.path], CheckMiner(80), "Mining")[0]
        assert about["options"]["settings"][0]["impact_model_sha256"] == mined.settings["impact_model_sha256"]
        return mined.examples["matrix"][:, mined.examples["names"] == "chance"]

    assert suspects_chances().max() > 0.1
    about, arrays = load_model(packaged("trained/impact.npz"), "impact")
    arrays["calibration"][-1] -= 20  # a ranker that gives nothing a chance
    save_model(twins.path / "../timid.npz", "impact", about, arrays)
    twins.git("config", "ctx.impactModel", twins.path / "../timid.npz")
    assert suspects_chances().max() < 0.001


def test_too_little_history_is_explained(bank):
    assert "too few commits" in bank.refusal("train", "impact")
    assert "more history" in bank.refusal("eval", "impact")


def test_a_model_file_that_cannot_be_used_is_named(bank, tmp_path):
    newer = np.frombuffer(json.dumps({"version": 99, "kind": "check"}).encode(), np.uint8)
    np.savez(tmp_path / "newer.npz", about=newer)
    (tmp_path / "cut.npz").write_bytes(packaged("trained/check.npz").read_bytes()[:900])
    edit_one_twin(bank)
    bank.git("add", ".")
    causes = {
        "newer.npz": "upgrade",
        "cut.npz": "damaged",
        "absent": "cannot read",
        packaged("trained/impact.npz"): "not `check`",
    }
    for name, cause in causes.items():
        bank.git("config", "ctx.checkModel", tmp_path / name)
        assert cause in bank.refusal("check")
