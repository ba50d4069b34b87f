import shutil

import pytest

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.feedback import quiet
from ctxrepair.fix.members import prompts
from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.members.neural import default_members, load_member
from ctxrepair.models.local import causal
from ctxrepair.models.local.device import in_batches
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.repo.settings import Settings

CPU = Settings(device="cpu")
JAVA = Bug("A.java", "java", ("int f(int x) {", "\treturn x + 1;", "}"), 2, 2)


def python_bug(text, line):
    return Bug("a.py", "python", tuple(text.split("\n")), line, line)


def recite(member, script):
    """Make a random decoder say these tokens, whatever it is asked."""
    network = next(iter(member.models.values())).network

    def boost(_, __, arguments, output):
        said = output.past_key_values.get_seq_length() - 1
        output.logits[:, -1, script[min(said, len(script) - 1)]] += 100

    return network.register_forward_hook(boost, with_kwargs=True)


@pytest.fixture
def with_markers(codet5_shaped, tmp_path):
    from transformers import T5ForConditionalGeneration

    network, backend = (
        T5ForConditionalGeneration.from_pretrained(codet5_shaped),
        Tokenizer(codet5_shaped).backend,
    )
    backend.add_special_tokens([prompts.BUG_START, prompts.BUG_END])
    network.resize_token_embeddings(backend.get_vocab_size(), mean_resizing=False)
    network.save_pretrained(tmp_path / "marked")
    backend.save(str(tmp_path / "marked" / "tokenizer.json"))
    return tmp_path / "marked"


@pytest.mark.parametrize(
    ("form", "opening", "ending"),
    [
        ("t5apr", [], "</s>"),
        ("infill", ["<extra_id_0>"], "<extra_id_1>"),
        ("marked", ["<CHANGES>"], "<CHANGEE>"),
    ],
)
def test_each_format_is_cut_at_its_end_and_indented(
    request, own_models, codet5_shaped, form, opening, ending
):
    folder = request.getfixturevalue("with_markers") if form == "marked" else codet5_shaped
    own_models(mine={"folder": folder, "format": form, "output_tokens": 12, "beams": 2})
    member = load_member("mine", CPU)
    tokenizer = Tokenizer(folder)
    script = [1, *map(tokenizer.id_of, opening), *tokenizer.encode(" y"), tokenizer.id_of(ending)]
    with recite(member, script + tokenizer.encode(" junk")):
        rankings = member.propose(JAVA)

    assert [ranking.window for ranking in rankings[:6]] == ["40/0", "32/8", "24/16", "16/24", "8/32", "0/40"]
    assert {ranking.proposals[0].replacement for ranking in rankings[:6]} == {("\ty",)}
    if form == "infill":
        assert {("\treturn y + 1;",), ("\treturn y;",)} <= {
            each.replacement for each in rankings[6].proposals
        }


def test_a_bug_too_long_for_the_model_is_not_cut(own_models, tiny_t5):
    own_models(mine={"folder": tiny_t5, "format": "t5apr", "input_tokens": 16})
    with quiet() as notices:
        assert load_member("mine", CPU).propose(python_bug("x = " + "1 + " * 50, 1)) == []
    assert "too long for mine" in notices[0]


@pytest.mark.parametrize("beams", [0, 2], ids=["own forward pass", "transformers"])
def test_the_prefix_tree_scores_as_if_each_text_ran_alone(own_models, tiny_llama, beams):
    import torch
    from transformers import AutoModelForCausalLM

    own_models(mine={"folder": tiny_llama, "format": "causal", "windows": "4/4", "beams": beams})
    (model,) = load_member("mine", CPU).models.values()
    prompt, texts = "if count:", ["\n  x = y\nstep", "\n  x = y + 1\nstep", "\nstep", "\n  x = y\nstep"]
    reference, expected = AutoModelForCausalLM.from_pretrained(tiny_llama), []
    for text in texts:
        ids = torch.tensor([1, *model.tokenizer.encode(prompt + text)])
        each = reference(ids[None]).logits[0, :-1].log_softmax(-1).gather(1, ids[1:, None])
        expected.append(each[len(model.tokenizer.encode(prompt)) - 1 :].sum().item())
    assert causal.log_probabilities(model, prompt, texts) == pytest.approx(expected, abs=1e-3)


def test_a_file_of_one_line_can_be_judged(own_models, tiny_llama):
    own_models(smollm={"folder": tiny_llama})
    scores = load_member("smollm", CPU).judge(python_bug("x = 1", 1), [(), ("x = 2",)])
    assert all(deleted > changed for deleted, changed in scores.values())


def test_smollm_reads_the_code_on_both_sides():
    member = load_member("smollm", CPU)
    for name, other in [("width", "height"), ("height", "width")]:
        above = python_bug(f"def double({name}):\n    return 2 * size", 2)
        below = python_bug(f"def area(box):\n    size = box.get()\n    return {name} * 2", 2)
        for bug, line in [(above, "    return 2 * {}"), (below, "    {} = box.get()")]:
            scores = member.judge(bug, [(line.format(name),), (line.format(other),)])
            assert len(scores) > 1
            assert all(right > wrong + 1 for right, wrong in scores.values())


def test_smollm_writes_a_line_when_given_beams(own_models):
    own_models(smollm={"beams": 3, "output_tokens": 10})
    (ranking,) = load_member("smollm", CPU).propose(python_bug("def add(a, b):\n    return a - b", 2))
    assert ("    return a + b",) in [proposal.replacement for proposal in ranking.proposals]


def test_the_default_members_can_be_changed(own_models):
    assert default_members() == ["codet5", "smollm"]
    own_models('[defaults]\nfix = ["smollm"]')
    assert default_members() == ["smollm"]


@pytest.mark.parametrize(("name", "complaint"), [("nope", "there is no model"), ("minilm", "is an encoder")])
def test_a_wrong_name_is_bad_input(name, complaint):
    with pytest.raises(CtxError, match=complaint) as raised:
        load_member(name, CPU)
    assert not isinstance(raised.value, ModelUnavailable)


@pytest.mark.parametrize("file", ["pytorch_model.bin", "vocab.json", "config.json"])
def test_a_damaged_file_is_named_until_it_is_replaced(own_models, tiny_t5, tmp_path, file):
    folder = shutil.copytree(tiny_t5, tmp_path / "copy")
    own_models(mine={"folder": folder, "format": "infill"})
    (folder / file).write_bytes((tiny_t5 / file).read_bytes()[:100])
    with pytest.raises(ModelUnavailable, match=r"^[^\n]*is damaged[^\n]*replace its files$"):
        load_member("mine", CPU)
    shutil.copy(tiny_t5 / file, folder)
    assert load_member("mine", CPU).name == "mine"


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_code_in_a_weights_file_is_not_run(own_models, tiny_t5, tmp_path):
    import torch

    folder = shutil.copytree(tiny_t5, tmp_path / "copy")
    torch.save({"shared.weight": Payload(tmp_path / "ran")}, folder / "pytorch_model.bin")
    own_models(mine={"folder": folder, "format": "infill"})
    with pytest.raises(ModelUnavailable, match="is damaged"):
        load_member("mine", CPU)
    assert not (tmp_path / "ran").exists()


def test_a_device_that_is_absent_is_named(own_models, tiny_t5):
    own_models(mine={"folder": tiny_t5, "format": "infill"})
    with pytest.raises(ModelUnavailable, match="cuda:99, which torch does not see"):
        load_member("mine", Settings(device="cuda:99"))


def test_batches_are_halved_until_they_fit():
    sizes = []

    def double(batch, room=2):
        sizes.append(len(batch))
        if len(batch) > room:
            raise RuntimeError("CUDA out of memory.")
        return [2 * number for number in batch]

    assert list(in_batches(range(9), 8, double)) == list(range(0, 18, 2))
    assert sizes == [8, 4, 2, 2, 2, 2, 1]
    with pytest.raises(ModelUnavailable, match="out of memory"):
        list(in_batches(range(9), 8, lambda batch: double(batch, room=0)))
