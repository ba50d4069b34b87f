import sys

import numpy as np
import pytest

from ctxrepair.errors import CtxError
from ctxrepair.feedback import quiet
from ctxrepair.impact.athena import embeddings
from ctxrepair.impact.athena.embeddings import choose_encoder, propagated_embeddings
from ctxrepair.impact.athena.propagation import build_propagation
from ctxrepair.index.project import open_project
from ctxrepair.models.local import encoders
from ctxrepair.repo.settings import Settings

FILES = {
    "Cart.java": "class Cart { int n; void add() { n = n + 1; } int size() { return Tax.of(n); } }",
    "Tax.java": "class Tax { static int of(int x) { return x * 2; } }",
    "tool.py": "def first(x):\n    return second(x)\n\ndef second(x):\n    return x\n",
    "empty.py": "",
}


@pytest.fixture
def vectors(repo, own_models, tiny_roberta):
    repo.commit(FILES)
    own_models(graphcodebert={"folder": tiny_roberta})

    def compute(**options):
        project = open_project(repo.path)
        return propagated_embeddings(project, project.index(project.snapshot()), "graphcodebert", **options)

    return compute


@pytest.fixture
def embedded(monkeypatch):
    """The methods that reach the encoder."""
    methods, prepare = [], encoders.prepare
    monkeypatch.setattr(encoders, "prepare", lambda *given: methods.append(given[-1]) or prepare(*given))
    return methods


def test_vectors_are_propagated_over_the_graph(repo, vectors):
    plain, project = vectors(propagate=False), open_project(repo.path)
    operator = build_propagation(project.index(project.snapshot()))
    expected = np.array([operator.apply(column) for column in plain.T]).T
    assert plain.shape == (5, 32)
    np.testing.assert_allclose(vectors(), expected / np.linalg.norm(expected, axis=1)[:, None], atol=1e-3)


def test_an_edit_embeds_one_method_and_a_comment_none(repo, vectors, embedded):
    before = vectors(propagate=False)
    embedded.clear()
    repo.edit("Cart.java", "n + 1", "n + 2")
    repo.edit("Tax.java", "class Tax {", "class Tax { // of goods\n")
    after = vectors(propagate=False)
    assert embedded == ["void add() { n = n + 2; }"]
    assert (before != after).any(axis=1).tolist() == [True, False, False, False, False]


def test_an_interrupted_run_resumes(vectors, embedded, monkeypatch):
    def interrupted(*given, embed=encoders.embed):
        results = embed(*given)
        yield from (next(results), next(results))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(embeddings, "METHODS_PER_SAVE", 1)
        patch.setattr(encoders, "embed", interrupted)
        vectors()
    embedded.clear()
    assert len(vectors()) == 5
    assert len(embedded) == 3


def test_a_query_whose_embeddings_are_cached_does_not_import_torch(repo, vectors):
    vectors(propagate=False)
    command = ["-m", "ctxrepair", "impact", "Cart#size", "--ranker", "athena", "--encoder", "graphcodebert"]
    done = repo.run(sys.executable, "-X", "importtime", *command)
    assert "Tax#of" in done.stdout, done.stderr[-2000:]
    assert not {"torch", "transformers", "huggingface_hub"} & set(done.stderr.split())


def test_auto_takes_graphcodebert_only_with_a_gpu_and_weights(
    own_models, tiny_roberta, tmp_path, monkeypatch
):
    own_models(graphcodebert={"folder": tiny_roberta})
    assert choose_encoder("auto", Settings(device="cpu")) == "lexical"
    monkeypatch.setattr(embeddings, "expected_device", lambda _: "cuda")
    assert choose_encoder("auto", Settings()) == "graphcodebert"
    own_models(graphcodebert={"folder": tmp_path / "absent"})
    with quiet() as notices:
        assert choose_encoder("auto", Settings()) == "lexical"
    assert "absent lacks config.json" in notices[0]


@pytest.mark.parametrize("name", ["nope", "smollm"])
def test_an_unknown_encoder_lists_the_known_ones(name):
    with pytest.raises(CtxError, match="auto, lexical, graphcodebert, unixcoder, codebert, minilm"):
        choose_encoder(name, Settings())
