import gzip
import json
import random
import sys

import pytest

from ctxrepair.errors import CtxError
from ctxrepair.fix.members.windows import Excerpt
from ctxrepair.learn.mining.finetune_examples import FinetuneExample, read_examples

NAMES = ["north", "south", "east", "west", "width", "size", "limit", "value"]
BRIEF = ["--windows", "2/0", "--epochs", "1", "--batch-size", "2", "--accumulation", "1", "--tokens", "32"]


def function(name, clue_above, filler):
    """The bug resets `count` where it should reset the variable that the clue names. It is on line 4."""
    clue, other = f"    total({name})", [f"    step = {number}" for number in filler]
    above, below = ([clue, other[0]], other[1:]) if clue_above else (other[1:], [other[0], clue])
    return ["def f():", *above, "    count = y", *below]


def write_examples(path, count):
    draw, records = random.Random(0), []
    for number in range(count):
        name = draw.choice(NAMES)
        lines = function(name, number % 2, draw.sample(range(7), 3))
        old = "\n".join([*lines[:3], "<CHANGES>", lines[3], "<CHANGEE>", *lines[4:]])
        records.append(json.dumps({"old": old, "new": f"<CHANGES>\n    {name} = y\n<CHANGEE>"}))
    path.write_text("\n".join(records))
    return path


def test_a_trained_t5_repairs_unseen_bugs_from_a_clue_on_either_side(repo, ctx, tiny_t5, tmp_path):
    examples, model = write_examples(tmp_path / "fixes.jsonl", 400), tmp_path / "model"
    recipe = ["--epochs", 10, "--learning-rate", 0.005, "--batch-size", 16, "--accumulation", 1]
    options = ["--base", tiny_t5, "--windows", "2/0,0/2", "--tokens", 48, "--held-out", 20, *recipe]
    report = ctx("train", "fix", examples, "-o", model, *options, "--json").json
    assert report["held_out"] == 20
    assert report["top5"]["ensemble"] == 1 > max(report["top5"]["2/0"], report["top5"]["0/2"])

    # Five guesses of eight names would be right all eight times only once in forty runs.
    for name in NAMES[:4]:
        for clue_above in (True, False):
            repo.commit({"unseen.py": "\n".join([*function(name, clue_above, [6, 6, 6]), ""])})
            results = ctx("fix", "unseen.py:4", "--models", model, "--top", 5, "--json").json["results"]
            assert f"    {name} = y\n" in [result["replacement"] for result in results]


def test_an_interrupted_run_resumes_to_the_same_weights(ctx, tiny_t5, tmp_path, monkeypatch):
    from ctxrepair.models.local import training

    command = ["train", "fix", write_examples(tmp_path / "fixes.jsonl", 9), "--base", tiny_t5, *BRIEF, "-o"]
    ctx(*command, tmp_path / "whole")
    batches, collate = iter(range(4)), training._collate

    def interrupted(*given):
        if next(batches, None) is None:
            raise KeyboardInterrupt
        return collate(*given)

    with monkeypatch.context() as patch:
        patch.setattr(training, "_collate", interrupted)
        ctx(*command, tmp_path / "broken", code=130)
    (tmp_path / "broken/2-0.unfinished/checkpoint-9").mkdir()  # a save that was cut short
    assert "resuming at step" in ctx(*command, tmp_path / "broken").stderr
    assert len({(tmp_path / run / "2-0/model.safetensors").read_bytes() for run in ("whole", "broken")}) == 1
    assert "other examples or options" in ctx(*command, tmp_path / "whole", "--epochs", 2, code=2).stderr


def test_two_processes_train_on_a_repositorys_fixes(repo, ctx, tiny_t5, tmp_path, own_models):
    repo.commit({"a.py": "def f(x):\n    return x\n"})
    for name in NAMES:
        repo.commit({"a.py": f"def f(x):\n    return {name}\n"}, "Fix the result")
    repo.git("config", "ctx.device", "cpu")
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    options = [
        "--base",
        tiny_t5,
        *BRIEF,
        "--windows",
        "2/0,0/2",
        "--shared",
        "-o",
        tmp_path / "model",
        "--json",
    ]
    done = repo.run(*launcher, "--nproc-per-node", 2, "-m", "ctxrepair", "train", "fix", ".", *options)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["examples"], report["sources"][0]["commit"]) == (8, repo.git("rev-parse", "HEAD"))

    own_models(mine={"folder": tmp_path / "model"})
    mine = ctx("models", "--json").json["models"][-1]
    assert (mine["state"], mine["format"], mine["windows"]) == ("ready", "marked", ["2/0", "0/2"])


def test_a_folder_with_other_files_is_not_written_to(repo, ctx, tiny_t5, tmp_path):
    repo.write({"notes/mine.txt": "precious"})
    examples = write_examples(tmp_path / "fixes.jsonl", 2)
    assert "not empty" in ctx("train", "fix", examples, "--base", tiny_t5, "-o", "notes", code=2).stderr
    assert [path.name for path in (repo.path / "notes").iterdir()] == ["mine.txt"]


@pytest.mark.parametrize(
    "save", [str.encode, lambda text: gzip.compress(text.encode()), lambda text: text.encode("utf-16")]
)
def test_jsonl_is_read_as_published_and_as_windows_saves_it(tmp_path, save):
    record = {
        "old": "<FILEB>\né\n\n<CHANGES>\nb\n<CHANGEE>\nc\n<FILEE>",
        "new": "<CHANGES>\nB\n<CHANGEE>",
        "train": False,
    }
    several_hunks = record | {"old": record["old"] * 2}
    text = f"\ufeff{json.dumps(record, ensure_ascii=False)}\r\n\r\n{json.dumps(several_hunks)}"
    (tmp_path / "fixes").write_bytes(save(text))
    assert list(read_examples(tmp_path / "fixes")) == [
        FinetuneExample(Excerpt(("é",), ("b",), ("c",)), ("B",), True)
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"\nold,new", "fixes:2 is not JSON"),
        (b'{"old": "a"}', 'the strings "old" and "new"'),
        (b'{"old": "a", "new": "b"}', "does not mark the bug"),
        (b'{"old": "\xe9"}', "is not UTF-8"),
        (gzip.compress(b"{}" * 99)[:20], "damaged gzip"),
    ],
    ids=range(5),
)
def test_a_bad_jsonl_file_is_named(tmp_path, content, complaint):
    (tmp_path / "fixes").write_bytes(content)
    with pytest.raises(CtxError, match=complaint):
        list(read_examples(tmp_path / "fixes"))
