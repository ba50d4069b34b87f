"""`eval` and `train`, for `impact` and for `check`."""

import json

import lightgbm
import numpy as np
import pytest
from samples import edit_one_twin, names

from ctxrepair.learn.train.boosting import REPEATABLE, fit_forest
from ctxrepair.packaged import packaged
from ctxrepair.store.forest import load_model

HEADER = "repo,commit,parent_commit,file_path,method_name\n"


def test_a_forest_scores_as_lightgbm_does():
    matrix = np.random.default_rng(0).normal(size=(600, 4)).round(1).astype(np.float32)
    labels = matrix[:, 0] * matrix[:, 1] > matrix[:, 2]
    parameters = {"objective": "binary", "num_iterations": 20, "num_threads": 1}
    booster = lightgbm.train(REPEATABLE | parameters, lightgbm.Dataset(matrix, labels))
    ours = fit_forest(matrix, labels, list("abcd"), parameters).score_matrix(matrix)
    np.testing.assert_allclose(ours, booster.predict(matrix, raw_score=True), atol=1e-5)


def test_scores_worked_out_by_hand(repo):
    # With no propagation, the only cosines above zero are between methods that share a word.
    files = {
        "A.java": "class A { int apple(){} long pear(){} char pear(char c){} }",
        "B.java": "class B { int apple(){} byte fig(){} }",
        "src/test/T.java": "class T { int apple(){} }",
    }
    parent = repo.commit(files)
    members = ("A.java,apple", "A.java,pear", "B.java,apple")
    repo.write({"../tasks.csv": HEADER + "".join(f"me/repo,,{parent},{each}\n" for each in members)})
    repo.write({"../ranks.csv": f"parent_commit,method,rank,ap\n{parent},A.java/apple,2,0.5\n"})
    options = ["--repos", "..", "--ranker", "athena", "--hops", "0", "--compare", "../ranks.csv"]
    scores = repo.json("eval", "impact", "../tasks.csv", *options)

    # Each apple finds the other first and pear last of four; pear ties its three candidates, all last.
    apple, pear = (1 / 1 + 2 / 4) / 2, (1 / 3 + 2 / 3) / 2
    expected = {
        "tasks": 3,
        "mrr": 100 * (1 + 1 + 1 / 3) / 3,
        "map": 100 * (2 * apple + pear) / 3,
        "hit_at_10": 100,
    }
    assert scores["whole"] == pytest.approx(expected, abs=0.01)
    assert (scores["inner"]["tasks"], scores["inner"]["mrr"]) == (2, 75)
    assert (scores["outer"]["tasks"], scores["outer"]["mrr"]) == (3, pytest.approx(83.33))
    assert [each["gain"] for each in scores["comparison"]] == [50, 25, 0]


@pytest.fixture
def twins(repo):
    """Pairs of look-alikes that always change together."""
    words = ["price", "weight", "volume", "speed", "height", "count"]
    template = """
        def {0}_{1}(items):
            {1}s = [item.{1} * 10 for item in items if item.{0}]
            return sum({1}s)
    """
    repo.commit({f"{word}.py": template.format("old", word) + template.format("new", word) for word in words})
    for number in range(24):
        path = repo.path / f"{words[number % 6]}.py"
        path.write_text(path.read_text().replace("* 10", f"* 10{number}"))
        repo.commit(message="Fix the scale")
    return repo


def test_a_repository_is_measured_on_its_own_history(twins):
    scores = twins.json("eval", "impact", "--commits", "5", "--ablate")
    assert scores["whole"] == {"tasks": 10, "mrr": 100, "map": 100, "hit_at_10": 100}
    assert {"no history", "athena", "no look-alike"} <= scores["ablation"].keys()
    assert sum(band["results"] for band in scores["calibration"]) == 100

    twins.edit("price.py", "* 10", "* 20")
    incomplete = twins.commit()
    report = twins.json("eval", "check", "--commits", "5")
    assert report["normal"] == {
        "commits": 5,
        "spoke": 20,
        "commits_with_hidden": 4,
        "caught": 100,
        "precision": 100,
    }
    assert report["warned"] == [incomplete]


def test_task_files_as_people_save_them(twins):
    commit, parent = twins.git("rev-parse", "HEAD", "HEAD~").split()
    plain = HEADER + "".join(
        f"repo,{commit},{parent},count.py,{name}\n" for name in ("old_count", "new_count")
    )
    excel = f"My tasks\n\n{plain.replace('_commit', ' Commit').replace(',', '; ')};;;;\n".replace(
        "\n", "\r\n"
    )
    twins.write({"../plain.csv": plain, "../excel.csv": excel.encode("utf-16")})
    for measure, key in (("impact", "whole"), ("check", "normal")):
        expected = twins.json("eval", measure, "../plain.csv", "--repos", "..")
        assert 100 in expected[key].values()
        assert twins.json("eval", measure, "../excel.csv", "--repos", "..") == expected

    for content, cause in [
        ("a,b\n1,2\n", "lacks a header row or a column"),
        (plain.replace("count.py", "", 1), "bad.csv:2: file_path is empty"),
        (plain.replace("\nrepo,", "\nother,"), "no clone of other"),
        (plain.replace(parent, "f" * 40), "is not a commit"),
    ]:
        twins.write({"../bad.csv": content})
        assert cause in twins.refusal("eval", "impact", "../bad.csv", "--repos", "..")


def test_a_user_trains_models_on_their_own_history_and_selects_them(twins):
    shipped = twins.json("impact", "old_price")
    for kind in ("impact", "check"):
        select = twins.ctx("train", kind, "-o", f"../my {kind}.npz", env={"OMP_NUM_THREADS": "1"}).stdout
        assert twins.run("sh", "-c", select.splitlines()[-1]).returncode == 0
        about, _ = load_model(twins.path / f"../my {kind}.npz", kind)
        assert [each["commit"] for each in about["sources"]] == [twins.git("rev-parse", "HEAD")]
    own = twins.json("impact", "old_price")
    assert names(own)[0] == "new_price"
    assert own["results"][0]["score"] != shipped["results"][0]["score"]
    twins.edit("price.py", "* 10", "* 20")
    twins.git("add", ".")
    assert names(twins.json("check")) == ["new_price"]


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
