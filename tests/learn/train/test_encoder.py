"""`train encoder`, with a tiny RoBERTa."""

import gzip
import json
from itertools import permutations

import pytest

from ctxrepair.learn.mining.doc_lines import first_doc_line
from ctxrepair.models.local import siamese

WORDS = ["north", "south", "east", "west", "above", "below"]
PAIRS = list(permutations(WORDS, 2))
RECIPE = ("--batch-size", "8", "--learning-rate", "2e-3", "--tokens", "32")


def function(first, second):
    docstring = f'"""Return {first} and {second}."""'
    return f"def {first}_{second}(size):\n    {docstring}\n    return {first} + {second}\n"


@pytest.fixture
def documented(repo):
    repo.commit({"compass.py": "\n".join(function(*pair) for pair in PAIRS)})
    return repo


@pytest.mark.parametrize("form", ["tokens", "dataflow"])
def test_what_it_learns_from_a_repository_is_an_encoder_at_once(
    documented, ctx, own_models, tiny_roberta, tmp_path, form
):
    own_models(base={"folder": tiny_roberta, "format": form})
    options = ("--base", "base", "--epochs", "1", "--held-out", "3", "-o", tmp_path / "tuned", "--json")
    record = ctx("train", "encoder", documented.path, *RECIPE, *options).json
    assert record["examples"] + record["held_out"] == len(PAIRS)
    assert form in (tmp_path / "tuned/model.toml").read_text()

    def scores(encoder):
        report = ctx("impact", "north_south", "--ranker", "athena", "--encoder", encoder, "--json").json
        return [result["score"] for result in report["results"]]

    assert scores(tmp_path / "tuned") != scores("base")


def test_code_search_net_teaches_it_to_find_code(ctx, tiny_roberta, tmp_path):
    rows = []
    for number, (first, second) in enumerate(PAIRS):
        row = {"code": function(first, second), "docstring": f"Return {first} and {second}.\n\nMore."}
        rows.append(row | {"language": "python", "partition": "train" if number % 4 else "valid"})
    source = tmp_path / "python.jsonl.gz"
    source.write_bytes(gzip.compress("\r\n".join(map(json.dumps, rows)).encode()))
    options = ("--base", tiny_roberta, "--epochs", "40", "-o", tmp_path / "tuned", "--json")
    record = ctx("train", "encoder", source, *RECIPE, *options).json
    assert (record["examples"], record["held_out"]) == (22, 8)
    assert record["mrr"]["after"] > record["mrr"]["before"]


def test_an_interrupted_run_resumes(documented, ctx, tiny_roberta, tmp_path, monkeypatch):
    command = ("train", "encoder", documented.path, *RECIPE, "--base", tiny_roberta, "--epochs", "2", "-o")
    collate, batches = siamese._collate, []

    def interrupted(*given):
        batches.append(given)
        if len(batches) == 6:
            raise KeyboardInterrupt
        return collate(*given)

    with monkeypatch.context() as patch:
        patch.setattr(siamese, "_collate", interrupted)
        ctx(*command, tmp_path / "tuned", code=130)
    assert "resuming at step" in ctx(*command, tmp_path / "tuned").stderr


def test_a_repository_without_documentation_is_refused(repo, ctx, tiny_roberta, tmp_path):
    repo.commit({"a.py": "def f(x):\n    return x\n"})
    done = ctx("train", "encoder", repo.path, "--base", tiny_roberta, "-o", tmp_path / "tuned", code=2)
    assert "documented" in done.stderr


def test_the_query_is_the_first_line_without_markup():
    assert first_doc_line("\n * Adds an {@code Item} to the cart.\n * @param item any") == (
        "Adds an Item to the cart."
    )
