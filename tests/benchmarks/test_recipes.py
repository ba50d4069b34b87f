"""The lists in benchmarks/, the runner behind `make models` and `make figures`, and the sweep."""

import csv
import json
import re
import sys
from pathlib import Path

import pytest

from ctxrepair.packaged import packaged
from ctxrepair.store.forest import load_model

CHECKOUT = Path(__file__).parent.parent.parent
BENCHMARKS = CHECKOUT / "benchmarks"


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def python(repo, *arguments):
    return repo.run(sys.executable, *arguments, env={"PYTHONPATH": str(CHECKOUT)})


@pytest.mark.parametrize(
    ("file", "kind", "models"),
    [
        ("impact", "impact", ["ranker", "reranker"]),
        ("check", "check", ["check"]),
        ("leftovers", "check", ["leftovers"]),
        ("lists", "lists", ["lists"]),
        ("edits", "edits", ["edits"]),
    ],
)
def test_the_lists_are_what_the_shipped_models_learned_from(file, kind, models):
    sources = load_model(packaged(f"trained/{file}.npz"), kind)[0]["sources"]
    if isinstance(sources, list):
        sources = {source["repository"]: source["commit"] for source in sources}
    rows = rows_of(BENCHMARKS / "projects/train-impact-and-check.csv")
    rows += [row | {"models": "edits"} for row in rows_of(BENCHMARKS / "projects/train-edits.csv")]
    assert sources == {row["repo"]: row["commit"] for row in rows if set(models) & set(row["models"].split())}


def test_no_training_project_is_in_a_benchmark():
    trained = set()
    measured = set()
    for path in BENCHMARKS.rglob("*.csv"):
        projects = trained if path.name.startswith("train-") else measured
        projects.update(row["repo"].lower() for row in rows_of(path))
    assert len(trained) > 100
    assert trained & measured == set()


def test_every_figure_has_a_target_that_the_readme_names(repo):
    usage = python(repo, "-m", "benchmarks.figures", "--help").stdout
    figures = set(re.search(r"\{(.*?)\}", usage)[1].split(","))
    targets = re.search(r"FIGURES := ((?:.*\\\n)*.*)", (CHECKOUT / "Makefile").read_text())[1]
    assert set(re.findall(r"[\w-]+", targets)) == figures
    assert set(re.findall(r"`figure-([\w-]+)`", (BENCHMARKS / "README.md").read_text())) == figures


def test_missing_clones_and_commits_are_named_with_their_cures(bank, tmp_path):
    bank.git("clone", "--bare", ".", tmp_path / "clones/me/stale")
    lacking = "f" * 40
    listing = f"repo,commit,models\nme/absent,{lacking},ranker\nme/stale,{lacking},check\n"
    bank.write({"train-impact-and-check.csv": listing, "train-edits.csv": listing})
    done = python(bank, "-m", "benchmarks.models", "--clones", tmp_path / "clones", "--lists", ".")
    assert done.returncode == 1
    assert done.stderr.splitlines()[1:] == [
        f"  git clone --bare https://github.com/me/absent.git {tmp_path}/clones/me/absent",
        f"  git -C {tmp_path}/clones/me/stale fetch https://github.com/me/stale.git {lacking}",
    ]


def test_a_command_sees_the_pinned_commit_and_no_setting_and_runs_once(bank, tmp_path):
    pinned = bank.git("rev-parse", "HEAD")
    head = bank.commit(message="Later")
    bank.git("config", "ctx.history", "1")
    bank.git("config", "--global", "ctx.history", "2")
    script = f"""
from pathlib import Path
from benchmarks.clones import Pin
from benchmarks.models import pins_of_model
from benchmarks.runner import StepRunner
runner = StepRunner(Path(".."), Path("../results"), "test")
(folder,) = runner.pin("group", [Pin("me/repo", "{pinned}")])
command = "echo ran >> {tmp_path}/log; git config ctx.history; git rev-parse HEAD"
print(runner.run(["sh", "-c", command], folder).output)
"""
    for _ in range(2):
        done = python(bank, "-c", script)
        assert done.stdout.split() == [pinned], done.stderr
    assert (tmp_path / "log").read_text() == "ran\n"
    assert bank.git("rev-parse", "HEAD") == head


def test_the_sweep_notices_an_answer_that_differs_from_its_recording(bank, tmp_path):
    file = tmp_path / "answers.json"
    assert python(bank, "-m", "benchmarks.sweep", "8", ".", "--record", file).returncode == 0
    bank.commit({"src/Ledger.java": "class Ledger {}"})  # the recording names its commit

    recordings = json.loads(file.read_text())
    outputs = [call["answer"]["output"] for call in recordings[0]["calls"] if not call["answer"]["exit_code"]]
    del outputs[0]["version"]  # a key that is new is no difference
    outputs[1]["version"] = 0
    file.write_text(json.dumps(recordings))
    done = python(bank, "-m", "benchmarks.sweep", "--compare", file)
    assert done.returncode == 1
    assert "calls: 8\n" in done.stdout
    assert "failures: 1\n" in done.stdout
    assert '-  "version": 0' in done.stdout
