"""Merging the members' rankings, and going on without one that cannot be had."""

import json
from dataclasses import dataclass

import pytest
from chat_servers import fenced

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.feedback import quiet
from ctxrepair.fix.describe import describe
from ctxrepair.fix.ensemble import Ensemble
from ctxrepair.fix.members.member import Ballot, Bug, Judgement, Member, Proposal
from ctxrepair.models.spec import JudgeWeights
from ctxrepair.syntax.languages import language_named

BUG = Bug("a.py", "python", ("def f(x):", "    return x"), 2, 2)
USUAL_WEIGHTS = JudgeWeights(0.12, 0.2)


@dataclass
class Scripted(Member):
    name: str
    windows: dict  # window -> the values that it proposes to return
    favourite: str = ""
    calibrated: bool = False
    weights: JudgeWeights = USUAL_WEIGHTS

    def propose(self, bug):
        if not self.windows and not self.favourite:
            raise ModelUnavailable(f"{self.name} is damaged")
        return [
            Ballot(
                self.name,
                [Proposal((f"    return {value}",), 0.1 / rank) for rank, value in enumerate(values, 1)],
                window,
                self.calibrated,
            )
            for window, values in self.windows.items()
        ]

    def judge(self, bug, replacements):
        scores = [0 if self.favourite in lines[0] else -30 for lines in replacements]
        return {"5/5": Judgement(scores, self.weights)} if self.favourite else {}


def ensemble_of(*members):
    return Ensemble([member.name for member in members], list(members))


def values(candidates):
    return [each.replacement[0].removeprefix("    return ") for each in candidates]


def test_a_high_rank_and_agreement_between_windows_both_count():
    model = Scripted("t5", {"4/0": ["1", "9"], "2/2": ["2"], "0/4": ["2"]})
    found = ensemble_of(model).candidates(BUG)
    assert values(found) == ["2", "1", "9"]
    assert found[0].votes == (("t5", "2/2"), ("t5", "0/4"))


def test_members_that_agree_lift_a_suggestion():
    edits = Scripted("edits", {None: ["1", "x + 2"]}, calibrated=True)
    models = [Scripted(name, {"2/2": ["x+2"]}) for name in ("t5", "chat")]
    found = ensemble_of(edits, *models).candidates(BUG)
    assert values(found) == ["x + 2", "1"]
    assert found[0].votes == (("edits", None), ("t5", "2/2"), ("chat", "2/2"))


def test_the_original_and_what_does_not_parse_are_dropped():
    assert values(ensemble_of(Scripted("t5", {"2/2": ["x  # same", "(x", "x +", "-x"]})).candidates(BUG)) == [
        "-x"
    ]


def test_a_judge_reorders_without_inflating_the_chances():
    edits = Scripted("edits", {None: ["1", "2", "3"]}, calibrated=True)
    before, after = (
        ensemble_of(edits).candidates(BUG),
        ensemble_of(edits, Scripted("lm", {}, "3")).candidates(BUG),
    )
    assert values(after) == ["3", "1", "2"]
    assert after[0].judges == ("lm",)
    assert sum(each.chance for each in after) == pytest.approx(sum(each.chance for each in before))


def test_each_judge_counts_by_its_own_weights():
    proposer = Scripted("any", {None: ["1", "2", "3"]}, calibrated=True)
    trusted = Scripted("trusted", {}, "3", weights=JudgeWeights(0.3, 0))
    ignored = Scripted("ignored", {}, "2", weights=JudgeWeights(0, 0))
    assert values(ensemble_of(proposer, ignored).candidates(BUG)) == ["1", "2", "3"]
    assert values(ensemble_of(proposer, ignored, trusted).candidates(BUG)) == ["3", "1", "2"]


@pytest.mark.parametrize("name", ["edits", "other"])
def test_a_calibrated_chance_stays_as_it_is_whoever_gives_it(name):
    (candidate,) = ensemble_of(Scripted(name, {None: ["1"]}, calibrated=True)).candidates(BUG)
    assert candidate.chance == pytest.approx(0.1)


def test_chances_add_up_to_less_than_one_however_many_propose():
    windows = {f"{before}/0": [str(10 * before + rank) for rank in range(10)] for before in range(6)}
    models = [Scripted(name, windows) for name in "abcdefgh"]
    found = ensemble_of(Scripted("edits", {None: ["-1"]}, calibrated=True), *models).candidates(BUG)
    assert len(found) == 61
    assert sum(each.chance for each in found) < 1


def test_a_models_nonsense_does_not_push_out_a_good_fix(repo, ctx, chat_server):
    answers = iter(
        ["return depth * span", "return 0", "return width", "return None", "return 1", "return -width"]
    )
    chat_server(lambda _: fenced(next(answers)))
    filler = "".join(f"    log({number})\n" for number in range(45))
    repo.commit({"a.py": f"def area(width, height):\n{filler}    return width * heigth\n{filler}"})
    results = ctx("fix", "a.py:47", "--models", "edits,local", "--top", "0", "--json").json["results"]
    assert results[0]["replacement"] == "    return width * height\n"
    of_model = [result["replacement"].strip() for result in results if "local" in result["sources"]]
    assert of_model[-1] == "return depth * span"  # more names that are not in scope than the bug has


def test_a_member_that_fails_is_named_and_the_rest_answer():
    ensemble = ensemble_of(Scripted("edits", {None: ["1"]}), Scripted("t5", {}))
    with quiet() as notices:
        assert values(ensemble.candidates(BUG)) == ["1"]
    assert notices == ["t5 is damaged"]
    assert ensemble.uses[1].to_json() == {"name": "t5", "used": False, "reason": "t5 is damaged"}
    with pytest.raises(CtxError, match="--models edits"):
        ensemble_of(Scripted("t5", {})).candidates(BUG)


def test_plain_fix_neither_downloads_a_model_nor_speaks_of_one(repo, tmp_path):
    repo.commit({"a.py": "def area(width, height):\n    return width * heigth\n"})
    done = repo.ctx("fix", "a.py:2", "--json", env={"HF_HOME": str(tmp_path / "empty")})
    report = json.loads(done.stdout)
    assert report["models"] == [{"name": "edits", "used": True}]
    assert done.stderr == ""
    assert not (tmp_path / "empty").exists()
    assert report["results"][0]["replacement"] == "    return width * height\n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("if a < b:", "if a <= b:", "replaces `<` with `<=`"),
        ("if ready:", "if not ready:", "negates the condition"),
        ("f(a)", "f(a, b=1)", "adds `b=1`"),
        ("f(a, b)", "f(b, a)", "reorders `a, b`"),
        ("return f(a)", "return list(f(a))", "wraps `f(a)` in `list(...)`"),
        ("a = a + 1", "b = b + 1", "replaces `a` with `b` throughout"),
        ("f(a)", "if a:\n  f(a)", "adds the guard `if a`"),
        ("f(a)", "", "deletes the line"),
    ],
)
def test_descriptions(old, new, words):
    assert describe(language_named("python"), (old,), tuple(filter(None, new.split("\n")))) == words
