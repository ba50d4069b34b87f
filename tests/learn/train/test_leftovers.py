import pytest

from ctxrepair.check.leftovers.model import load_leftovers_model
from ctxrepair.index.project import open_project
from ctxrepair.learn.mining.leftover_examples import LeftoverMiner, Origin
from ctxrepair.learn.train import leftovers
from ctxrepair.packaged import packaged
from ctxrepair.store.forest import load_model

BUILD = "name: {}\nimage: builder-{}\n"


@pytest.fixture
def builds(repo):
    """Two build files whose image always changes in both. Once, the second was forgotten."""
    for number in range(6):
        repo.commit({f"{system}.yml": BUILD.format(system, f"v{number}") for system in ("linux", "mac")})
    repo.commit({"linux.yml": BUILD.format("linux", "new")}, "Use the new image")
    repo.commit({"mac.yml": BUILD.format("mac", "new")}, "Forgot the Mac")
    return repo


def test_hidden_parts_and_follow_ups_mark_the_leftovers_that_were_right(builds):
    right = {origin: set() for origin in Origin}
    for case in LeftoverMiner(20).cases(open_project(builds.path, replaying=True)):
        for leftover, label in zip(case.leftovers, case.labels(), strict=True):
            if label and leftover.spot.row is not None:
                right[case.origin].add(leftover.spot)
    assert right == {
        Origin.WHOLE: set(),
        Origin.HIDDEN: {("linux.yml", 1), ("mac.yml", 1)},
        Origin.ADMITTED: {("mac.yml", 1)},
        Origin.HINTED: set(),
    }


def test_a_trained_model_is_used_and_a_file_without_one_leaves_the_shipped_one(builds, tmp_path, monkeypatch):
    monkeypatch.setattr(leftovers, "FEWEST_OMISSIONS", 5)
    monkeypatch.setitem(leftovers.PARAMETERS, "num_iterations", 3)
    monkeypatch.setitem(leftovers.PARAMETERS, "num_threads", 1)
    own = tmp_path / "check.npz"
    own.write_bytes(packaged("trained/check.npz").read_bytes())
    shipped = load_leftovers_model(None)
    assert load_leftovers_model(str(own)) is shipped

    leftovers.train_leftovers([builds.path], 20, own, beside_methods=True)
    about, _ = load_model(own, "check")
    assert about["thresholds"] == load_model(packaged("trained/check.npz"), "check")[0]["thresholds"]
    assert about["leftovers"]["follow_ups"] == 1
    assert load_leftovers_model(str(own)).thresholds == about["leftovers"]["thresholds"] != shipped.thresholds
