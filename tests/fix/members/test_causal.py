from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.members.registry import load_member
from ctxrepair.repo.settings import Settings

CPU = Settings(device="cpu")


def python_bug(text, line):
    return Bug("a.py", "python", tuple(text.split("\n")), line, line)


def judged(member, bug, replacements):
    """The log-probabilities, for each window."""
    return [judgement.log_probabilities for judgement in member.judge(bug, replacements).values()]


def test_a_file_of_one_line_can_be_judged(own_models, tiny_llama):
    own_models(smollm={"folder": tiny_llama})
    scores = judged(load_member("smollm", CPU), python_bug("x = 1", 1), [(), ("x = 2",)])
    assert scores
    assert all(deleted > changed for deleted, changed in scores)


def test_smollm_reads_the_code_on_both_sides():
    member = load_member("smollm", CPU)
    for name, other in [("width", "height"), ("height", "width")]:
        above = python_bug(f"def double({name}):\n    return 2 * size", 2)
        below = python_bug(f"def area(box):\n    size = box.get()\n    return {name} * 2", 2)
        for bug, line in [(above, "    return 2 * {}"), (below, "    {} = box.get()")]:
            scores = judged(member, bug, [(line.format(name),), (line.format(other),)])
            assert len(scores) > 1
            assert all(right > wrong + 1 for right, wrong in scores)


def test_smollm_writes_a_line_when_given_beams(own_models):
    own_models(smollm={"beams": 3, "output_tokens": 10})
    (ballot,) = load_member("smollm", CPU).propose(python_bug("def add(a, b):\n    return a - b", 2))
    assert ("    return a + b",) in [proposal.replacement for proposal in ballot.proposals]


def test_a_judge_carries_the_weights_of_its_entry(own_models, tiny_llama):
    own_models(
        plain={"folder": tiny_llama, "format": "causal", "beams": 0},
        fitted={
            "folder": tiny_llama,
            "format": "causal",
            "beams": 0,
            "judge_weight": 1,
            "credit_per_token": -0.5,
        },
    )
    for name, weights in [("plain", (0.12, 0.2)), ("fitted", (1, -0.5))]:
        judgements = load_member(name, CPU).judge(python_bug("x = 1", 1), [(), ("x = 2",)])
        assert {judgement.weights for judgement in judgements.values()} == {weights}
