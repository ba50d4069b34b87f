"""The cache changes how long an answer takes, and nothing else."""

import os
import random
import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import BANK

from ctxrepair.check.query import CheckQuery, run_check
from ctxrepair.impact.query import ImpactQuery, find_impact
from ctxrepair.impact.ranker import RankingOptions
from ctxrepair.index.project import open_project
from ctxrepair.store.cache import Cache

MANY = {
    f"lib/m{n}.py": f"from lib.m{n // 2} import f{n // 2}\ndef f{n}(x):\n    return f{n // 2}(x)\n"
    for n in range(60)
}


def random_step(repo, chance):
    """One thing that a programmer might do next. Git may refuse it."""
    number, other = chance.randrange(4), chance.randrange(4)
    body = f"def f{number}(x):\n    return f{other}(x) + {chance.randrange(3)}\n"
    ghost = "def ghost():\n    pass\n" * chance.randrange(2)
    if chance.random() < 0.5:
        repo.write({f"m{number}.py": f"from m{other} import f{other}\n{body}{ghost}"})
    commands = [
        "add -A",
        "add -A && git commit -m Change",
        "add -A && git commit -m Change",
        "commit -a --amend --no-edit",
        "restore .",
        f"rm -f m{other}.py",
        f"mv m{number}.py m{other}.py",
        f"switch b{other % 2} || git switch -c b{other % 2}",
        "rebase main || git rebase --abort",
        "reset --hard HEAD~",
    ]
    repo.run("sh", "-c", f"git {chance.choice(commands)}")


@pytest.mark.parametrize("seed", range(3))
def test_after_any_sequence_a_warm_cache_answers_as_an_empty_one(bank, tmp_path, monkeypatch, seed):
    def answers(cache):
        monkeypatch.setenv("CTXREPAIR_CACHE", str(tmp_path / cache))
        queries = [
            ImpactQuery(["title"], top=0),
            ImpactQuery(top=0),
            ImpactQuery(["title"], top=0, options=RankingOptions("athena")),
        ]
        reports = [find_impact(open_project(bank.path), query) for query in queries]
        return [*reports, run_check(open_project(bank.path), CheckQuery(sensitivity="high"))]

    chance = random.Random(seed)
    for step in range(15):
        random_step(bank, chance)
        assert answers("warm") == answers(f"empty{step}")


@pytest.fixture
def large(repo):
    repo.commit(BANK | MANY)
    repo.edit("lib/m1.py", "(x)\n", "(x) + 1\n")
    repo.commit()
    return repo


def answer(repo, **options):
    return repo.json("impact", "f1", **options)


def test_only_what_changed_is_parsed_again(large, monkeypatch):
    from ctxrepair.index import columns

    answer(large)
    parsed, original = [], columns.file_columns
    monkeypatch.setattr(columns, "file_columns", lambda *args: parsed.append(args[1].path) or original(*args))
    large.edit("lib/m7.py", "return", "return 1 +")
    project = open_project(large.path)
    assert len(project.index(project.snapshot())) == 69
    assert parsed == ["lib/m7.py"]


def test_eight_runs_at_once_agree(large):
    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(lambda _: large.ctx("impact", "f1"), range(8)))
    assert {(run.stdout, run.stderr) for run in runs} == {(large.ctx("impact", "f1").stdout, "")}


def test_a_kill_at_any_moment_loses_nothing(large, tmp_path):
    expected = answer(large, env={"CTXREPAIR_CACHE": str(tmp_path / "other")})
    for tenths in range(1, 9):
        with subprocess.Popen(["git-ctx", "impact", "f1"], cwd=large.path, stdout=subprocess.DEVNULL) as run:
            try:
                run.wait(tenths / 10)
            except subprocess.TimeoutExpired:
                run.kill()
    assert answer(large) == expected


@pytest.mark.parametrize("damage", ["truncated", "emptied", "overwritten", "bits flipped"])
def test_a_damaged_cache_gives_the_same_answer_and_heals(large, tmp_path, damage):
    expected, chance = answer(large), random.Random(1)
    for path in (tmp_path / "cache").rglob("*.*"):
        content = bytearray(path.read_bytes())
        for position in chance.sample(range(100, len(content)), len(content) // 500 + 1):
            content[position] ^= 1 << chance.randrange(8)
        forms = {
            "truncated": content[: len(content) // 2],
            "emptied": b"",
            "overwritten": chance.randbytes(5000),
        }
        path.write_bytes(forms.get(damage, content))
    assert answer(large) == answer(large) == expected
    assert large.json("index", "--status")["methods"] == 69


def test_a_full_disk_or_an_unwritable_folder_costs_one_notice(large, tmp_path):
    expected = large.ctx("impact", "f1").stdout
    (tmp_path / "file").write_text("")  # unlike permissions, this stops root too

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    for folder, prepare in (("file/cache", None), ("full", fill_the_disk)):
        env = {**os.environ, "CTXREPAIR_CACHE": str(tmp_path / folder), "PYTHONDONTWRITEBYTECODE": "1"}
        command = ["git-ctx", "impact", "f1"]
        done = subprocess.run(
            command, cwd=large.path, env=env, preexec_fn=prepare, capture_output=True, text=True
        )
        assert (done.returncode, done.stdout, done.stderr.count("cannot write the cache")) == (0, expected, 1)


def test_the_size_limit_drops_what_is_oldest(tmp_path):
    limit = 200_000
    old, new = (Cache(tmp_path / name, limit) for name in ("old", "new"))
    old.put_many("kind", {"key": bytes(100_000)})
    for number in range(40):
        new.put_many("kind", {str(number): bytes(10_000)})
    assert (old.size(), new.size() <= limit) == (0, True)
    assert list(new.get_many("kind", ["0", "39"])) == ["39"]


def test_the_index_command_builds_describes_and_clears(bank):
    assert bank.json("index", "--status")["methods"] == 0
    built = bank.json("index")
    assert (built["files"], built["methods"], built["calls"]) == (3, 9, 7)
    assert bank.json("index", "--clear")["bytes"] == 0
    assert bank.git("status", "--porcelain", "--ignored") == ""


def test_trimming_and_clearing_delete_only_what_the_cache_made(bank, tmp_path):
    own = Path(bank.json("index")["cache"])
    (tmp_path / "elsewhere").mkdir()
    (own.parent / ("a" * 24)).symlink_to(tmp_path / "elsewhere")
    (own.parent / "thesis").mkdir()
    foreign = [own / "notes.txt", own.parent / "thesis/1.0.0.sqlite", tmp_path / "elsewhere/1.0.0.sqlite"]
    for path in foreign:
        path.write_bytes(bytes(100_000))
    bank.git("config", "ctx.cacheLimit", "1k")
    bank.write({"new.py": "def later(): pass\n"})
    bank.ctx("index")
    assert bank.json("index", "--clear")["bytes"] == 0
    assert [path.exists() for path in foreign] == [True, True, True]
