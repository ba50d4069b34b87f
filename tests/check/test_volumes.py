"""How much the check says, about which change, and that its silence is never a false all-clear."""

import sys

import pytest
from samples import TWINS, names

LIBRARY = "def load_catalogue(path):\n    return open(path).read()\n"
USER = "import lib\n\n\ndef use():\n    return lib.load_catalogue('x')\n"


def rename(repo):
    repo.edit("lib.py", "load_catalogue", "read_catalogue")
    repo.git("add", "-A")


def test_all_that_is_broken_is_told_or_counted_however_large_the_change(repo, ctx):
    many = "".join(f"def f{n}(): return 1\n" for n in range(30))
    repo.commit({"lib.py": LIBRARY, "many.py": many, **{f"user{n}.py": USER for n in range(12)}})
    repo.write({"many.py": many.replace("return 1", "return 2")})
    rename(repo)
    report = ctx("check", "--json").json
    assert sorted(each["path"] for each in report["results"]) == sorted(f"user{n}.py" for n in range(12))
    assert all(each["certain"] for each in report["results"])
    assert "bulk change" in report["notices"][0]
    text = ctx("check").out
    assert ("breaks 12 places" in text, "and 2 more in 2 files" in text) == (True, True)
    listed = ctx("check", "--top", "5", "--json").json
    assert (len(listed["results"]), listed["not_listed"]["certain"]) == (5, 7)


def test_three_doubts_are_told_and_the_others_counted(repo, ctx):
    pages = {f"page{n}.md": "Call `load_catalogue(path)` first.\n" for n in range(4)}
    repo.commit({"lib.py": LIBRARY, **pages})
    rename(repo)
    report = ctx("check", "--json").json
    assert (len(report["results"]), report["not_listed"]) == (3, {"certain": 0, "doubts": 1})
    assert "and 1 more: git ctx check --top 4" in ctx("check").out
    assert sorted(names(ctx("check", "--top", "10", "--json").json)) == sorted(pages)


def test_a_list_of_unsure_places_does_not_fail_a_strict_run(repo, ctx):
    repo.commit({"a.py": "def f(x):\n    return x + 1\n\n\ndef g(y):\n    print(f(y))\n"})
    repo.edit("a.py", "x + 1", "x + 2")
    assert ctx("check", "--worktree", "--strict").out == ""
    assert names(ctx("check", "--worktree", "--strict", "--top", "3", "--json").json) == ["g"]


def test_what_is_not_checked_is_said_to_whoever_asks_but_not_by_the_hook(repo, ctx):
    repo.commit({"a.py": TWINS, "notes.txt": "one\n"})
    assert ctx("check", "--worktree").err == "git ctx: nothing is uncommitted, so nothing was checked\n"
    repo.edit("a.py", " // 100", "")
    assert ctx("check", "--json").json["notices"] == [
        "nothing is staged, so nothing was checked; --worktree checks your edits to 1 file"
    ]
    assert ctx("check", "--hook") == ("", "")
    repo.edit("notes.txt", "one", "two")
    repo.git("add", "notes.txt")
    assert "edits to 1 file are not staged" in ctx("check").err
    assert names(ctx("check", "--since", "HEAD", "--worktree", "--json").json) == ["credits"]


def test_the_working_tree_includes_untracked_source(repo, ctx):
    repo.commit({"lib.py": LIBRARY, "user.py": USER})
    (repo.path / "user.py").rename(repo.path / "moved.py")
    repo.edit("lib.py", "load_catalogue", "read_catalogue")
    (warning,) = ctx("check", "--worktree", "--json").json["results"]
    assert (warning["path"], warning["certain"]) == ("moved.py", True)


def test_targets_are_of_every_kind(repo, ctx):
    repo.commit(
        {"a.py": "LIMIT = 1\n\n\ndef f():\n    return 1\n", "b.py": "import os\n", "notes.txt": "1\n"}
    )
    repo.write({"a.py": "LIMIT = 2\n\n\ndef f():\n    return 2\n", "b.py": "import re\n", "notes.txt": "2\n"})
    targets = ctx("check", "--worktree", "--json").json["targets"]
    assert [(each["kind"], each["name"]) for each in targets[:4]] == [
        ("method", "f"),
        ("declaration", "LIMIT"),
        ("file", "b.py"),
        ("file", "notes.txt"),
    ]


def test_every_kind_of_warning_says_when_it_is_mended_but_not_staged(repo, ctx):
    repo.commit({"lib.py": LIBRARY, "user.py": USER, "README.md": "# Shop\n\nCall `load_catalogue(path)`.\n"})
    rename(repo)
    assert ctx("check", "--apply", "--json").json["applied"] == [1, 2]
    warnings = ctx("check", "--json").json["results"]
    assert [(each["path"], each["reasons"][0]) for each in warnings] == [
        ("user.py", "edited, but not staged"),
        ("README.md", "edited, but not staged"),
    ]


@pytest.mark.parametrize("mishap", ["timers[0].start() or timers[0].join()", "1 / 0"])
def test_the_hook_tells_what_is_broken_though_the_doubts_run_out_of_time_or_fail(repo, mishap):
    repo.commit({"lib.py": LIBRARY, "user.py": USER})
    rename(repo)
    script = f"""if True:
        import subprocess, sys, threading
        from ctxrepair.check import query
        from ctxrepair.cli.commands import check_hook
        from ctxrepair.cli.main import main
        timers, Timer = [], threading.Timer
        threading.Timer = lambda _, expire: timers.append(Timer(0, expire)) or Timer(600, expire)
        check_hook._index_in_background = lambda _, apology: check_hook.notice(apology)
        query.find_doubts = lambda *_: {mishap}
        sys.exit(main(["check", "--hook", "--strict"]))
    """
    done = repo.run(sys.executable, "-c", script)
    assert (done.returncode, "user.py:" in done.stdout) == (4, True), done.stderr
    assert "checked only for broken code" in done.stderr


def test_a_merge_is_checked_for_what_only_the_two_sides_together_break(repo, ctx):
    repo.commit({"lib.py": LIBRARY, "old.py": USER})
    repo.git("switch", "-qc", "topic")
    rename(repo)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.commit({"new.py": USER})
    repo.git("merge", "--no-commit", "topic")
    assert [each["path"] for each in ctx("check", "--json").json["results"]] == ["new.py"]
    repo.commit()
    assert [each["path"] for each in ctx("check", "--commit", "HEAD", "--json").json["results"]] == ["new.py"]
