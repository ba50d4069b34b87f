import math
import shutil

import numpy as np
import pytest

from ctxrepair.errors import ModelUnavailable
from ctxrepair.models.catalog import load_catalog
from ctxrepair.models.local.dataflow import data_flow
from ctxrepair.models.local.encoders import embed, prepare
from ctxrepair.models.local.loading import load
from ctxrepair.syntax.languages import language_named

JAVA = language_named("java")
METHODS = [
    "void f() { }",
    "int f(int count) { int quotient = count + 1; if (quotient < limit) count = quotient; return count; }",
    "void f(int a) { " + "a = quotient + a; " * 60 + "}",  # more tokens and more nodes than fit
    "void f() { g(" + "1, " * 200 + "0); int late = 7; }",  # the node `7` sees nothing at all
]


def vectors(name, methods, device="cpu"):
    spec = load_catalog().find(name)
    model = load(spec, spec.checkpoint, device)
    found = dict(embed(spec, model, [prepare(spec, model.tokenizer, JAVA, method) for method in methods]))
    return np.array([found[number] for number in range(len(methods))])


def reference_roberta(weights, states, positions, sees):
    """RoBERTa's two layers and Athena's pooling, in double precision and without transformers."""

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    states = states + weights["embeddings.position_embeddings.weight"][positions]
    states = norm(states + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        query, key, value = (
            linear(states, f"{layer}.attention.self.{part}").reshape(-1, 4, 8).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / math.sqrt(8) + np.where(sees, 0, -10000)
        attention = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = (attention / attention.sum(-1, keepdims=True) @ value).swapaxes(0, 1).reshape(-1, 32)
        states = norm(states + linear(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        inner = linear(states, f"{layer}.intermediate.dense")
        inner = inner * (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
        states = norm(states + linear(inner, f"{layer}.output.dense"), f"{layer}.output")
    return states.mean(0) / np.linalg.norm(states.mean(0))


def reference_graphcodebert(weights, tokenizer, method):
    flow, ids, owners = data_flow(JAVA, method), [], []
    for number, token in enumerate(flow.tokens):
        pieces = tokenizer.encode(" " * bool(number) + token)
        ids, owners = ids + pieces, owners + [number] * len(pieces)
    room = 318 - min(len(flow.sources), 64)
    whole = [owner if owner not in owners[room:] else None for owner in owners[:room]]
    ids, owners = [0, *ids[:room], 2], [None, *whole, None]
    nodes = list(flow.sources)[: 320 - len(ids)]

    words = weights["embeddings.word_embeddings.weight"]
    states, sees = list(words[ids]), np.zeros((len(ids) + len(nodes),) * 2, bool)
    sees[: len(ids), : len(ids)] = sees[0] = sees[len(ids) - 1] = True
    for place, token in enumerate(nodes, len(ids)):
        own = [at for at, owner in enumerate(owners) if owner == token]
        states.append(sum(words[ids[at]] for at in own) / len(own) if own else np.zeros(32))
        for at in own:
            sees[place, at] = sees[at, place] = True
        for source in set(flow.sources[token]) & set(nodes):
            sees[place, len(ids) + nodes.index(source)] = True
    return reference_roberta(weights, np.array(states), [*range(2, len(ids) + 2), *[0] * len(nodes)], sees)


@pytest.fixture
def weights(tiny_roberta):
    import torch

    state = torch.load(tiny_roberta / "pytorch_model.bin")
    return {key.removeprefix("roberta."): value.double().numpy() for key, value in state.items()}


@pytest.fixture
def tokenizer(tiny_roberta):
    from ctxrepair.models.local.tokenizer import Tokenizer

    return Tokenizer(tiny_roberta)


def test_graphcodebert_matches_a_plain_computation(own_models, tiny_roberta, weights, tokenizer):
    own_models(graphcodebert={"folder": tiny_roberta})
    expected = [reference_graphcodebert(weights, tokenizer, method) for method in METHODS]
    np.testing.assert_allclose(vectors("graphcodebert", METHODS), expected, atol=1e-4)


@pytest.mark.parametrize(("name", "start"), [("codebert", [0]), ("unixcoder", [0, 4, 2])])
def test_token_encoders_match_a_plain_computation(
    own_models, tiny_roberta, weights, tokenizer, tmp_path, name, start
):
    folder = shutil.copytree(tiny_roberta, tmp_path / "copy")
    config = (folder / "config.json").read_text().replace('"is_decoder": false,', "")
    (folder / "config.json").write_text(config.replace("{", '{"is_decoder": true,', 1))
    own_models(**{name: {"folder": folder}})
    for method, vector in zip(METHODS, vectors(name, METHODS), strict=True):
        ids = [*(start + tokenizer.encode(" ".join(data_flow(JAVA, method).tokens)))[:255], 2]
        states = weights["embeddings.word_embeddings.weight"][ids]
        np.testing.assert_allclose(
            vector, reference_roberta(weights, states, range(2, len(ids) + 2), True), atol=1e-4
        )


def test_athenas_state_dict_replaces_the_weights(own_models, tiny_roberta, weights, tokenizer, tmp_path):
    import torch

    tuned = {key: value * 0.9 for key, value in weights.items()}
    torch.save(
        {f"encoder.{key}": torch.tensor(value) for key, value in tuned.items()}, tmp_path / "athena.bin"
    )
    own_models(graphcodebert={"folder": tiny_roberta, "state_dict": tmp_path / "athena.bin"})
    expected = reference_graphcodebert(tuned, tokenizer, METHODS[1])
    np.testing.assert_allclose(vectors("graphcodebert", METHODS[1:2])[0], expected, atol=1e-4)

    torch.save({"other.weight": torch.zeros(1)}, tmp_path / "athena.bin")
    with pytest.raises(ModelUnavailable, match="no weights for embeddings"):
        vectors("graphcodebert", METHODS[:1])


def test_minilm_knows_that_different_words_mean_the_same():
    erase, delete, paint = vectors(
        "minilm", ["void eraseDocument() { }", "void deleteFile() { }", "void paintBackground() { }"]
    )
    assert erase @ delete > erase @ paint + 0.1
