import pytest
from samples import names

from ctxrepair.impact.features.groups import FEATURE_GROUPS
from ctxrepair.impact.features.prefilter import VERSION_1_WEIGHTS, PrefilterWeights
from ctxrepair.impact.model import load_impact_model
from ctxrepair.impact.ranker import RankingOptions, open_ranker
from ctxrepair.index.project import open_project
from ctxrepair.packaged import packaged
from ctxrepair.store.forest import load_model, save_model


def test_the_shipped_model_puts_a_distant_caller_well_above_unrelated_code(bank):
    report = bank.json("impact", "Ledger#title", "--top", "0")
    scores = {result["name"]: result["score"] for result in report["results"]}
    assert set(names(report)[:2]) == {"rename", "print"}
    assert scores["print"] > 2 * scores["amount"]


@pytest.mark.parametrize(
    ("name", "calibrated", "ablations", "misses_history"),
    [("learned", True, list(FEATURE_GROUPS), True), ("athena", False, [], False)],
)
def test_each_ranker_answers_for_itself(bank, name, calibrated, ablations, misses_history):
    project = open_project(bank.path)
    index = project.index(project.snapshot())
    ranker = open_ranker(project, index, RankingOptions(name, "lexical"))
    (debits,), (credits,) = index.named("totalDebits"), index.named("totalCredits")
    ranking = ranker.rank(debits)

    assert ranking.scores[credits] > ranking.scores[index.named("title")[0]]
    assert (ranker.calibrated, bool(ranker.history_note())) == (calibrated, misses_history)
    assert list(ranking.ablations()) == ablations
    if ablations:
        assert ranking.ablations()["look-alike"][credits] < ranking.scores[credits]


def test_a_model_brings_its_own_prefilter_and_one_without_gets_the_first(bank, tmp_path):
    _, arrays = load_model(packaged("trained/impact.npz"), "impact")
    weights = PrefilterWeights(
        roots={"nearness": 9.0}, logarithms={"tokens": 0.1}, history={"file_heat": 0.1}
    )
    save_model(tmp_path / "own.npz", "impact", {"prefilter": weights.to_json()}, arrays)
    save_model(tmp_path / "old.npz", "impact", {}, arrays)
    assert load_impact_model(str(tmp_path / "own.npz")).prefilter == weights
    assert load_impact_model(str(tmp_path / "old.npz")).prefilter == VERSION_1_WEIGHTS

    def best_score(model):
        bank.git("config", "ctx.impactModel", tmp_path / model)
        return bank.json("impact", "totalDebits")["results"][0]["score"]

    assert best_score("own.npz") != best_score("old.npz")


def test_one_overload_speaks_for_the_others_unless_they_are_the_targets_own(repo):
    sends = "".join(f"  int send({kind} x) {{ return Codec.pack(1); }}\n" for kind in ("int", "long", "char"))
    repo.write(
        {
            "Codec.java": "class Codec {\n  static int pack(int x) { return x + 1; }\n}\n",
            "Port.java": f"class Port {{\n{sends}}}\n",
        }
    )
    repo.commit()
    first, *others = [
        result["score"] for result in repo.json("impact", "Codec#pack", "--top", "0")["results"]
    ]
    assert first > 1.5 * max(others)
    own = [
        result
        for result in repo.json("impact", "Port.java:2", "--top", "0")["results"]
        if result["name"] == "send"
    ]
    assert own[0]["score"] < 1.5 * own[1]["score"]
