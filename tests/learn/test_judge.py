import tomllib

import numpy as np
import pytest

from ctxrepair.learn.train.judge import JudgeExample, fit_weights
from ctxrepair.models.catalog import load_catalog


def test_the_weights_that_chose_the_answers_are_found():
    random = np.random.default_rng(0)
    examples = []
    for _ in range(400):
        log_chances = random.normal(size=10)
        features = random.normal(scale=3, size=(10, 2))
        odds = np.exp(log_chances + features @ [0.5, -0.2])
        examples.append(JudgeExample(log_chances, features, random.choice(10, p=odds / odds.sum())))
    assert fit_weights(examples) == pytest.approx((0.5, -0.2), abs=0.06)


def test_the_printed_lines_can_be_pasted(repo, ctx, own_models, tiny_llama):
    names = ["width", "height", "length", "amount", "number", "weight"]
    repo.commit({f"{name}.py": f"def twice({name}):\n    return 2 * {name[:-1]}\n" for name in names})
    for name in names:
        repo.commit({f"{name}.py": f"def twice({name}):\n    return 2 * {name}\n"}, "Fix a typo")
    entry = {"folder": tiny_llama, "format": "causal", "beams": 0, "windows": "2/2"}
    own_models(**{'"my.judge"': entry})

    printed = ctx("train", "judge", "--model", "my.judge").stdout
    assert "the 6 of 6 fixes" in printed
    assert "unjudged 100.0%" in printed
    keys = tomllib.loads(printed)["models"]["my.judge"]
    own_models(**{'"my.judge"': entry | keys})
    assert load_catalog().find("my.judge").judge_weights == (keys["judge_weight"], keys["credit_per_token"])

    assert "raise --fixes" in ctx("train", "judge", "--model", "my.judge", "--fixes", 2, code=2).stderr


@pytest.mark.parametrize("name", ["codet5", "edits", "nonesuch"])
def test_a_model_that_cannot_judge_is_refused(ctx, name):
    assert "cannot judge; name smollm" in ctx("train", "judge", "--model", name, code=2).stderr
