"""The GPU gives the CPU's answers, within what half precision allows. Skipped without one."""

import json
import sys

import numpy as np
import pytest

from ctxrepair.fix.members.member import Bug
from ctxrepair.fix.members.registry import load_member
from ctxrepair.impact.athena.embeddings import choose_encoder, propagated_embeddings
from ctxrepair.index.project import open_project
from ctxrepair.models.local.device import choose_device, in_batches
from ctxrepair.repo.settings import Settings

BUG = Bug("a.py", "python", ("def total(x):", "    count = x + 1", "    return count"), 2, 2)


@pytest.fixture(autouse=True)
def torch():
    if choose_device("auto") != "cuda":
        pytest.skip("no CUDA device")
    import torch

    return torch


@pytest.mark.parametrize("encoder", ["graphcodebert", "unixcoder"])
def test_embeddings_and_their_propagation(repo, own_models, tiny_roberta, encoder):
    long = "def long(a):\n    g(" + "1, " * 200 + ")\n    late = 7\n"
    repo.commit({"a.py": f"def f(x):\n    return g(x)\n\ndef g(y):\n    z = y\n    return long(z)\n\n{long}"})
    own_models(**{encoder: {"folder": tiny_roberta}})
    found = []
    for device in ("cpu", "cuda"):
        repo.git("config", "ctx.device", device)
        project = open_project(repo.path)
        project.cache.clear()
        found.append(propagated_embeddings(project, project.index(project.snapshot()), encoder))
    np.testing.assert_allclose(*found, atol=0.01)


def test_auto_takes_graphcodebert_and_asks_torch_only_once(repo, own_models, tiny_roberta):
    own_models(graphcodebert={"folder": tiny_roberta})
    assert choose_encoder("auto", Settings()) == "graphcodebert"
    script = """
import sys
from ctxrepair.impact.athena.embeddings import choose_encoder
from ctxrepair.repo.settings import Settings
print(choose_encoder("auto", Settings()), "torch" in sys.modules)
"""
    done = repo.run(sys.executable, "-c", script)
    assert done.stdout.split() == ["graphcodebert", "False"]


@pytest.mark.parametrize("beams", [0, 2])
def test_causal_scores(own_models, tiny_llama, torch, beams):
    own_models(smollm={"folder": tiny_llama, "beams": beams})
    cpu, gpu = (load_member("smollm", Settings(device=device)) for device in ("cpu", "cuda:0"))
    assert {model.network.dtype for model in gpu.models.values()} <= {torch.bfloat16, torch.float32}
    fixes = [("    count = x",), ("    count = y + 1",), ()]
    on_gpu = gpu.judge(BUG, fixes)
    for window, expected in cpu.judge(BUG, fixes).items():
        assert on_gpu[window].log_probabilities == pytest.approx(expected.log_probabilities, rel=0.03)
    assert len(gpu.propose(BUG)) == bool(beams)


def test_training_and_generation(ctx, tiny_t5, tmp_path):
    bugs = (f"step = {number}\n<CHANGES>\n    count = x + 1\n<CHANGEE>" for number in range(100))
    (tmp_path / "a.jsonl").write_text(
        "\n".join(json.dumps({"old": old, "new": "    count = x"}) for old in bugs)
    )
    options = ["--base", tiny_t5, "--windows", "2/0", "--learning-rate", 0.01, "--epochs", 10, "--json"]
    report = ctx("train", "fix", tmp_path / "a.jsonl", "-o", tmp_path / "model", *options).json
    assert report["top5"]["ensemble"] == 1
    member = load_member(str(tmp_path / "model"), Settings())
    assert {model.device for model in member.models.values()} == {"cuda"}
    assert member.propose(BUG)[0].proposals[0].replacement == ("    count = x",)


def test_batches_are_halved_when_the_gpu_runs_out_of_memory(torch):
    free, _ = torch.cuda.mem_get_info()

    def sizes(batch):
        return [len(torch.empty(len(batch), free // 3, dtype=torch.uint8, device="cuda"))] * len(batch)

    assert list(in_batches(range(8), 8, sizes)) == [2] * 8
    torch.cuda.empty_cache()
