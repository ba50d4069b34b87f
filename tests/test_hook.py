import shutil
import sys
import time
from pathlib import Path

import pytest
from samples import CALLS, edit_one_twin, names

WARNING = "Ledger#totalCredits"


@pytest.fixture
def hooked(bank):
    bank.git("config", "--global", "ctx.deadline", "120")  # a busy machine must not decide a test
    bank.ctx("hook", "install")
    return bank


@pytest.fixture
def unhooked(hooked):
    hooked.ctx("hook", "uninstall")
    return hooked


def commit_an_omission(repo, *how, **options):
    edit_one_twin(repo)
    return repo.run("git", "commit", "-m", "Edit", *(how or ["-a"]), **options)


def write_script(repo, name, text):
    repo.write({name: text})
    (repo.path / name).chmod(0o750)


def test_all_ways_of_committing_warn_alike_and_go_through(hooked):
    said = []
    for how in (["-a"], ["src/Ledger.java"], ["--include", "src/Ledger.java"]):
        done = commit_an_omission(hooked, *how)
        assert done.returncode == 0
        said.append(done.stderr)
        hooked.git("reset", "-q", "--hard", "HEAD~")
    edit_one_twin(hooked)
    hooked.git("add", ".")
    assert WARNING in said[0]
    assert said == [hooked.run("git", "commit", "-m", "Edit").stderr] * 3


def test_only_what_is_staged_counts_and_the_working_tree_is_untouched(repo):
    repo.commit(CALLS)
    repo.edit("a.py", "x + 1", "x + 2")
    repo.git("add", "a.py")
    repo.edit("a.py", "return f(x)", "return -f(x)")
    repo.edit("a.py", "def f", "\n" * 10 + "def f")
    before = (repo.path / "a.py").read_bytes()
    targets = repo.json("check")["targets"]
    assert [(each["name"], each["line"]) for each in targets] == [("f", 1)]
    assert (repo.path / "a.py").read_bytes() == before


def test_the_first_commit_and_a_harmless_one_are_silent(repo):
    repo.ctx("hook", "install")
    for files in (CALLS, {"notes.txt": "text\n"}):
        repo.write(files)
        repo.git("add", ".")
        done = repo.run("git", "commit", "-qm", "Add")
        assert (done.returncode, done.stderr) == (0, "")


def test_blocking_is_opt_in(hooked):
    hooked.git("config", "ctx.block", "true")
    done = commit_an_omission(hooked)
    assert (done.returncode, "--no-verify" in done.stderr) == (1, True)


def test_an_existing_hook_still_refuses_and_is_restored_byte_for_byte(unhooked):
    # It goes by its own name, and reads a file beside it.
    script = b'#!/bin/sh\n# caf\xe9\n. "$(dirname "$0")/$(basename "$0").conf"\nexit $CODE'
    write_script(unhooked, ".git/hooks/pre-commit", script)
    unhooked.write({".git/hooks/pre-commit.conf": "CODE=1\n"})
    listing = sorted((unhooked.path / ".git").glob("hooks*/*"))
    unhooked.ctx("hook", "install")
    unhooked.ctx("hook", "install")
    assert commit_an_omission(unhooked).returncode == 1
    unhooked.write({".git/hooks/pre-commit.conf": "CODE=0\n"})
    done = unhooked.run("git", "commit", "-am", "Edit")
    assert (done.returncode, WARNING in done.stderr) == (0, True)

    unhooked.ctx("hook", "uninstall")
    hook = unhooked.path / ".git/hooks/pre-commit"
    assert (hook.read_bytes(), hook.stat().st_mode & 0o777) == (script, 0o750)
    assert sorted((unhooked.path / ".git").glob("hooks*/*")) == listing
    assert unhooked.json("hook", "status")["installed"] is False


def test_a_linked_hook_keeps_working_and_its_target_is_not_written(unhooked):
    write_script(unhooked, "scripts/lint", "#!/bin/sh\necho linted >&2\n")
    hook = unhooked.path / ".git/hooks/pre-commit"
    hook.symlink_to("../../scripts/lint")
    unhooked.ctx("hook", "install")
    assert commit_an_omission(unhooked).stderr.startswith("linted\ngit ctx:")
    unhooked.ctx("hook", "uninstall")
    assert (hook.readlink(), hook.read_text()) == (Path("../../scripts/lint"), "#!/bin/sh\necho linted >&2\n")


def test_core_hookspath_is_honoured(unhooked):
    unhooked.git("config", "core.hooksPath", "my hooks")
    unhooked.ctx("hook", "install", cwd="src")
    assert unhooked.json("hook", "status") == {
        "version": 1,
        "installed": True,
        "path": f"{unhooked.path}/my hooks/pre-commit",
    }
    assert WARNING in commit_an_omission(unhooked).stderr


def test_worktrees_share_the_hook_and_the_cache(unhooked, tmp_path):
    unhooked.git("worktree", "add", "-q", tmp_path / "linked")
    unhooked.path = tmp_path / "linked"
    unhooked.ctx("hook", "install")
    assert WARNING in commit_an_omission(unhooked).stderr
    assert len(list((tmp_path / "cache/repositories").iterdir())) == 1


def test_under_husky_the_line_to_add_is_printed_and_works(unhooked):
    write_script(unhooked, ".husky/_/pre-commit", '#!/bin/sh\n. "$(dirname "$0")/h"\n')
    unhooked.write({".husky/_/h": 'sh -e ".husky/$(basename "$0")"\n', ".husky/pre-commit": "true\n"})
    unhooked.git("config", "core.hooksPath", ".husky/_")
    line = unhooked.ctx("hook", "install").stdout.splitlines()[-1]
    assert (unhooked.path / ".husky/pre-commit").read_text() == "true\n"
    unhooked.write({".husky/pre-commit": f"{line}\n"})
    assert unhooked.json("hook", "status")["installed"] is True
    done = commit_an_omission(unhooked)
    assert (done.returncode, WARNING in done.stderr) == (0, True)


def test_it_installs_beside_the_pre_commit_framework(unhooked):
    unhooked.commit({".pre-commit-config.yaml": "repos: []\n"})
    assert unhooked.run("pre-commit", "install").returncode == 0
    theirs = (unhooked.path / ".git/hooks/pre-commit").read_bytes()
    unhooked.ctx("hook", "install")
    assert (unhooked.path / ".git/hooks/pre-commit").read_bytes() == theirs
    done = commit_an_omission(unhooked)
    assert (done.returncode, WARNING in done.stderr) == (0, True)
    unhooked.ctx("hook", "uninstall")
    assert not list((unhooked.path / ".git/hooks").glob("*.legacy"))


def test_it_works_on_an_ides_path_and_gives_way_when_its_interpreter_is_gone(hooked):
    bare = {"PATH": f"{Path(shutil.which('git')).parent}:/usr/bin:/bin"}
    assert WARNING in commit_an_omission(hooked, env=bare).stderr
    for replacement, message in (
        ("/gone/python", "not installed any more"),
        (shutil.which("false"), "failed to start"),
    ):
        hooked.ctx("hook", "install")
        hooked.edit(".git/hooks/pre-commit", sys.executable, replacement)
        done = commit_an_omission(hooked, env=bare)
        assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (0, 1, True)


def test_a_bad_setting_costs_one_line_even_when_blocking(hooked):
    hooked.git("config", "ctx.block", "true")
    hooked.git("config", "ctx.sensitivity", "loud")
    done = commit_an_omission(hooked)
    assert (done.returncode, done.stderr.count("\n"), "ctx.sensitivity" in done.stderr) == (0, 1, True)


def test_the_projects_own_modules_are_never_imported(hooked):
    hooked.commit({"click.py": "raise SystemExit(9)\n"})
    assert WARNING in commit_an_omission(hooked).stderr


@pytest.mark.parametrize("cause", ["cold", "deadline"])
def test_slow_work_does_not_hold_up_the_commit_and_goes_on_behind_it(hooked, cause):
    if cause == "cold":
        hooked.commit({f"lib/m{n}.py": "def f(): pass\n" for n in range(101)})
    else:
        hooked.git("config", "ctx.deadline", "0")
    hooked.ctx("index", "--clear")
    done = commit_an_omission(hooked)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (0, 1, True)
    for _ in range(200):
        if hooked.json("index", "--status")["methods"]:
            break
        time.sleep(0.3)
    assert hooked.json("index", "--status")["methods"] >= 9


def test_the_hook_loads_no_neural_or_training_library(hooked):
    hooked.git("config", "ctx.encoder", "minilm")
    edit_one_twin(hooked)
    hooked.git("add", ".")
    done = hooked.run(sys.executable, "-X", "importtime", "-m", "ctxrepair", "check", "--hook")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert WARNING in done.stdout
    assert "numpy" in imported
    assert not imported & {"torch", "transformers", "lightgbm", "accelerate", "scipy", "rich"}
    assert names(hooked.json("check")) == ["totalCredits"]
