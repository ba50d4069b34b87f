"""The prefix tree, and our own Llama, against transformers on one text at a time."""

import json
import shutil

import pytest

from ctxrepair.errors import ModelUnavailable
from ctxrepair.models.catalog import load_catalog
from ctxrepair.models.local.causal import SCORED_AS_TREE, log_probabilities
from ctxrepair.models.local.llama import Llama
from ctxrepair.models.local.loading import load

PROMPT = "if count:"
TEXTS = ["\n  x = y\nstep", "\n  x = y + 1\nstep", "\nstep", "\n  x = y\nstep"]
ABSENT = object()

# Changes to config.json, and whether our own forward pass may then serve.
CONFIGURATIONS = {
    "as transformers 5 saves it": ({}, True),
    "as transformers 4 saves it": ({"rope_parameters": ABSENT, "rope_theta": 50, "rope_scaling": None}, True),
    "theta beside its parameters": ({"rope_parameters": {"rope_type": "default"}, "rope_theta": 50}, False),
    "scaled positions": (
        {"rope_parameters": {"rope_type": "linear", "rope_theta": 50, "factor": 4.0}},
        False,
    ),
    "defaults left out": ({"rms_norm_eps": ABSENT, "tie_word_embeddings": ABSENT}, False),
    "tied, yet with a head of its own": ({"tie_word_embeddings": True}, False),
    "another activation": ({"hidden_act": "gelu"}, False),
    "an unknown key": ({"novelty": 1}, False),
}

# Changes to a tiny configuration, for the architectures that a prefix tree would score wrongly.
NOT_AS_TREE = {
    "convolution": ("lfm2", {"layer_types": ["conv", "full_attention"]}),
    "recurrence": ("mamba", {}),
    "positions by ALiBi": ("bloom", {}),
    "sliding window": ("mistral", {"sliding_window": 3}),
}
ARCHITECTURES = NOT_AS_TREE | {name: (name, {}) for name in SCORED_AS_TREE}


@pytest.fixture
def random_judge(own_models, tiny_llama, tmp_path):
    def make(architecture, **changes):
        from transformers import AutoConfig, AutoModelForCausalLM, set_seed

        folder = shutil.copytree(tiny_llama, tmp_path / "judge")
        like = json.loads((folder / "config.json").read_text())
        keys = "vocab_size hidden_size intermediate_size num_hidden_layers num_attention_heads"
        keys += " num_key_value_heads head_dim initializer_range bos_token_id eos_token_id pad_token_id"
        config = AutoConfig.for_model(architecture, **{key: like[key] for key in keys.split()}, **changes)
        set_seed(0)
        AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        own_models(smollm={"folder": folder})
        spec = load_catalog().find("smollm")
        return folder, load(spec, spec.checkpoint, "cpu")

    return make


def scored_one_by_one(folder, tokenizer):
    import torch
    from transformers import AutoModelForCausalLM

    network = AutoModelForCausalLM.from_pretrained(folder)
    scores = []
    for text in TEXTS:
        ids = torch.tensor([1, *tokenizer.encode(PROMPT + text)])
        of_tokens = network(ids[None]).logits[0, :-1].log_softmax(-1).gather(1, ids[1:, None])
        scores.append(of_tokens[len(tokenizer.encode(PROMPT)) - 1 :].sum().item())
    return scores


@pytest.mark.parametrize(("changes", "is_plain"), CONFIGURATIONS.values(), ids=CONFIGURATIONS)
def test_scores_are_as_if_each_text_ran_alone(own_models, tiny_llama, tmp_path, changes, is_plain):
    folder = shutil.copytree(tiny_llama, tmp_path / "copy")
    config = json.loads((folder / "config.json").read_text()) | changes
    config = {key: value for key, value in config.items() if value is not ABSENT}
    (folder / "config.json").write_text(json.dumps(config))
    own_models(smollm={"folder": folder})
    spec = load_catalog().find("smollm")
    model = load(spec, spec.checkpoint, "cpu")
    assert isinstance(model.network, Llama) == is_plain
    expected = scored_one_by_one(folder, model.tokenizer)
    assert log_probabilities(model, PROMPT, TEXTS) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("architecture", "changes"), ARCHITECTURES.values(), ids=ARCHITECTURES)
def test_every_architecture_scores_as_if_each_text_ran_alone(random_judge, architecture, changes):
    folder, model = random_judge(architecture, **changes)
    expected = scored_one_by_one(folder, model.tokenizer)
    assert log_probabilities(model, PROMPT, TEXTS) == pytest.approx(expected, abs=1e-3)


def test_a_model_that_sees_what_it_predicts_is_refused(random_judge):
    with pytest.raises(ModelUnavailable, match="masked language model"):
        random_judge("bert")


def test_a_text_beyond_the_learned_positions_is_refused(random_judge):
    _, model = random_judge("gpt2", n_positions=4)
    with pytest.raises(ModelUnavailable, match="reads only 4 tokens"):
        log_probabilities(model, PROMPT, TEXTS)


def test_the_shipped_judge_needs_no_transformers():
    spec = load_catalog().find("smollm")
    assert isinstance(load(spec, spec.checkpoint, "cpu").network, Llama)
