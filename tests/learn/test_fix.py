"""Mining fixes, measuring on them, and training the engine on a history of one's own."""

import subprocess

import pytest

from ctxrepair.fix.members.edits.model import load_edits_model
from ctxrepair.learn.mining.fixes import mine_fixes, mine_hunks
from ctxrepair.learn.train import edits as training
from ctxrepair.repo.git import open_repository

AREA = 'def area(width, height):\n    """The size."""\n    note("area")\n    return width * heigth\n'


def history(repo):
    repo.commit({"a.py": AREA, "tests/test_a.py": "def test():\n    pass\n"})
    for old, new, message in [
        ("heigth", "height", "Fix a name"),
        ("The size", "The area", "Fix the docstring"),
        ('note("area")', 'note("size")', "Fix a message"),
        ("    return", "    audit(width, 0x51F7)\n    return", "Fix the audit"),
        ("width * height", "height * width", "Tidy"),
    ]:
        repo.edit("a.py", old, new)
        repo.commit(message=message)
    repo.commit({"tests/test_a.py": "def test():\n    return\n"}, "Fix a test")


def test_mining_keeps_fixes_of_production_code(repo):
    history(repo)
    opened = open_repository(repo.path)
    insertion, message, name = mine_fixes(opened)
    assert (name.bug(opened).text, name.new) == (
        ("    return width * heigth",),
        ("    return width * height",),
    )
    assert message.string_only
    assert insertion.replacement(insertion.bug(opened)) == ('    note("size")', "    audit(width, 0x51F7)")
    assert [fix.called_a_fix for fix in mine_hunks(opened)] == [False, True, True, True]


def test_eval_on_its_own_history_and_on_a_task_file(repo, tmp_path):
    history(repo)
    scores = repo.json("eval", "fix", "--models", "edits")["scores"]
    assert scores["line"] == {"cases": 1, "top_1": 100, "top_5": 100, "top_20": 100}
    assert (scores["hunk"]["cases"], scores["hunk"]["top_20"]) == (1, 0)  # later commits are not seen

    parent, commit = repo.git("rev-list", "--reverse", "HEAD").split()[:2]
    header = "repo,commit,parent,path,old_start,old_count,new_start,new_count\n"
    command = ("eval", "fix", tmp_path / "tasks.csv", "--repos", tmp_path, "--models", "edits")
    (tmp_path / "tasks.csv").write_text(f"{header}repo,{commit},{parent},a.py,4,1,4,1\n")
    assert repo.json(*command)["scores"]["single token"] == scores["line"]
    (tmp_path / "tasks.csv").write_text(f"{header}repo,{commit},{parent},a.py,40,1,4,1\n")
    assert "tasks.csv:2: a.py has no such lines" in repo.refusal(*command)


def sender(number, value):
    return f"from net import post, sanitise\ndef send_{number}(data_{number}):\n    return post({value})\n"


@pytest.fixture
def habit(repo):
    """A history in which every fix wraps an argument in `sanitise`."""
    stream = ""
    for number in range(72):
        name = f"data_{number}"
        for message, value in (("Add", name), ("Fix", f"sanitise({name})")):
            text = sender(number, value)
            stream += (
                f"commit refs/heads/main\ncommitter T <t@example.com> {number} +0000\ndata 3\n{message}\n"
            )
            stream += f"deleteall\nM 644 inline m{number}.py\ndata {len(text)}\n{text}\n"
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=stream.encode(), check=True)
    repo.git("reset", "-q", "--hard")
    return repo


def test_a_model_trained_on_ones_own_fixes_learns_their_habit(habit, tmp_path):
    path = tmp_path / "own.npz"
    assert "top 1 100.0%" in habit.ctx("train", "edits", "--commits", "500", "-o", path).stdout
    model = load_edits_model(str(path))
    assert model.sources == {f"{tmp_path.name}/repo": habit.git("rev-parse", "HEAD")}
    assert model.options == {"commits": 500, "ranked": None}

    habit.commit({"a.py": sender(99, "data_99")})
    fixed = "    return post(sanitise(data_99))\n"
    query = ("fix", "a.py:3", "--models", "edits")
    shipped = {result["replacement"]: result["score"] for result in habit.json(*query)["results"]}
    habit.git("config", "ctx.editsModel", path)
    best = habit.json(*query)["results"][0]
    assert best["replacement"] == fixed
    assert best["score"] > shipped.get(fixed, 0)


def test_interrupted_training_resumes_and_reuses_nothing_stale(habit, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    def already_done(*_):
        pytest.fail("a finished step was done again")

    with monkeypatch.context() as patch:
        patch.setattr(training, "ranker_contest", interrupt)
        with pytest.raises(KeyboardInterrupt):
            training.train_edits([habit.path], commits=500)

    with monkeypatch.context() as patch:
        patch.setattr(training, "mine_hunks", already_done)
        patch.setattr(training, "tally", already_done)
        patch.setattr(training, "sieve_contest", already_done)
        resumed = training.train_edits([habit.path], commits=500)
        patch.setattr(training, "ranker_contest", already_done)
        repeated = training.train_edits([habit.path], commits=500)
    assert (resumed.changes, set(resumed.held_out_ranks)) == (72, {1})
    assert repeated.model.ranker.trees.value.tolist() == resumed.model.ranker.trees.value.tolist()

    # This change is no example itself, but it adds to the counts that every example's features come from.
    habit.commit({"m71.py": sender(71, "sanitise(data_71)") + "def log():\n    a = 1\n\n    return a\n"})
    habit.edit("m71.py", "a = 1\n\n    return a", "a = 2\n\n    return -a")
    habit.commit()
    monkeypatch.setattr(training, "sieve_contest", interrupt)
    with pytest.raises(KeyboardInterrupt):
        training.train_edits([habit.path], commits=500)


def test_too_little_history_to_train_on(repo):
    history(repo)
    assert "too few small fixes" in repo.refusal("train", "edits")
