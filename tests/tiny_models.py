"""Tiny models of the real architectures, saved the way the real ones are."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from ctxrepair import feedback
from ctxrepair.cli.main import main

SHARED_TOKENIZER = Path(__file__).parents[2] / "shared" / "data" / "codet5-tokenizer"
CONTROL_TOKENS = ["<pad>", "<s>", "</s>", "<unk>", "<mask>"]
SENTINELS = [f"<extra_id_{number}>" for number in reversed(range(100))]
CORPUS = """
def total(self, items):
    return limit value count size width north south east west above below step
    if (count < limit) { int x = y + 1; }
"""


def write_byte_level_files(folder, control_tokens, last_tokens=()):
    """`vocab.json` and `merges.txt`, with no `tokenizer.json`."""
    from tokenizers import ByteLevelBPETokenizer

    trained = ByteLevelBPETokenizer()
    trained.train_from_iterator([CORPUS], min_frequency=1, special_tokens=control_tokens, show_progress=False)
    trained.save_model(str(folder))
    vocabulary = trained.get_vocab()
    vocabulary |= {token: len(vocabulary) + number for number, token in enumerate(last_tokens)}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    special = {f"token{number}": token for number, token in enumerate(control_tokens)}
    # CodeT5 stores its sentinels as tables, which transformers 5 refuses.
    special["additional_special_tokens"] = [{"content": token, "lstrip": True} for token in last_tokens]
    (folder / "special_tokens_map.json").write_text(json.dumps(special))
    return len(vocabulary)


def write_t5(folder, vocabulary_size):
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    torch.manual_seed(0)
    shape = {"d_model": 48, "d_kv": 12, "d_ff": 96, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.0}
    ids = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 0}
    network = T5ForConditionalGeneration(T5Config(vocab_size=vocabulary_size, **shape, **ids))
    network.config.save_pretrained(folder)
    torch.save(network.state_dict(), folder / "pytorch_model.bin")
    return folder


def with_markers(base, folder):
    """A copy of a T5 that knows the markers of `train fix`, in the files that this saves."""
    from transformers import T5ForConditionalGeneration

    from ctxrepair.models.local.tokenizer import Tokenizer

    backend = Tokenizer(base).backend
    backend.add_special_tokens(["<CHANGES>", "<CHANGEE>"])
    network = T5ForConditionalGeneration.from_pretrained(base)
    network.resize_token_embeddings(backend.get_vocab_size(), mean_resizing=False)
    network.save_pretrained(folder)
    backend.save(str(folder / "tokenizer.json"))
    return folder


def recite(network, script):
    """Within this context, a random decoder says these tokens, whatever it is asked."""

    def boost(_, __, arguments, output):
        said = output.past_key_values.get_seq_length() - 1
        output.logits[:, -1, script[min(said, len(script) - 1)]] += 100

    return network.register_forward_hook(boost, with_kwargs=True)


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t5")
    return write_t5(folder, write_byte_level_files(folder, CONTROL_TOKENS, SENTINELS))


@pytest.fixture(scope="session")
def codet5_tokenizer():
    if not SHARED_TOKENIZER.is_dir():
        pytest.skip("CodeT5's own tokenizer files are not beside the checkout")
    return SHARED_TOKENIZER


@pytest.fixture(scope="session")
def codet5_shaped(tmp_path_factory, tiny_t5):
    """With CodeT5's own tokenizer where its files are at hand."""
    if not SHARED_TOKENIZER.is_dir():
        return tiny_t5
    folder = tmp_path_factory.mktemp("codet5")
    for file in SHARED_TOKENIZER.iterdir():
        if file.name != "config.json":
            (folder / file.name).symlink_to(file)
    return write_t5(folder, 32100)


@pytest.fixture(scope="session")
def tiny_roberta(tmp_path_factory):
    import torch
    from transformers import RobertaConfig, RobertaForMaskedLM

    folder = tmp_path_factory.mktemp("roberta")
    size = write_byte_level_files(folder, ["<s>", "<pad>", "</s>", "<unk>", "<encoder-only>"])
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
    torch.manual_seed(0)
    # Large weights, so that a wrong mask moves the result.
    config = RobertaConfig(vocab_size=size, max_position_embeddings=514, initializer_range=0.3, **shape)
    config.save_pretrained(folder)
    torch.save(RobertaForMaskedLM(config).state_dict(), folder / "pytorch_model.bin")
    return folder


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory):
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    folder = tmp_path_factory.mktemp("llama")
    size = write_byte_level_files(folder, ["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 2}
    torch.manual_seed(0)
    config = LlamaConfig(vocab_size=size, intermediate_size=64, initializer_range=0.3, **shape)
    LlamaForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture
def own_models():
    """Writes the user's `models.toml`: text or bytes, or else a table of keys for each model."""
    from ctxrepair.models.catalog import user_file

    def write(content="", **models):
        for name, keys in models.items():
            lines = [f"{key} = {json.dumps(value, default=str)}" for key, value in keys.items()]
            content += "\n".join(["", f"[models.{name}]", *lines, ""])
        user_file().parent.mkdir(parents=True, exist_ok=True)
        user_file().write_bytes(content if isinstance(content, bytes) else content.encode())
        return user_file()

    return write


@pytest.fixture
def ctx(repo, monkeypatch, capsys):
    """The real command in this process, since a new one would spend seconds on importing torch."""
    monkeypatch.chdir(repo.path)

    def run(*args, code=0):
        capsys.readouterr()
        monkeypatch.setattr(feedback, "_said", set())
        actual = main([os.fspath(arg) if isinstance(arg, Path) else str(arg) for arg in args])
        stdout, stderr = capsys.readouterr()
        assert actual == code, stdout + stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr, json="--json" in args and json.loads(stdout))

    return run
