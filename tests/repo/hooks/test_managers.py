"""Committed hooks, and the real lefthook and pre-commit framework."""

import os
import shutil
from pathlib import Path

import pytest
from samples import edit_one_twin

WARNING = "Ledger#totalCredits()"
OLD_LINE = "git ctx check --hook || [ $? -ne 4 ] || exit 1"
LEFTHOOK = "pre-commit:\n  commands:\n    lint:\n      run: test ! -e lint-fails\n"
FRAMEWORK = """
    repos:
    - repo: local
      hooks:
      - {id: ctx, name: ctx, entry: git-ctx check --hook, language: system,
         pass_filenames: false, always_run: true, verbose: true}
"""


@pytest.fixture(autouse=True)
def no_deadline(bank):
    bank.git("config", "ctx.deadline", "120")


def tool(repo, *command):
    done = repo.run(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit_an_omission(repo, **options):
    """Its exit code and how often it warned. The commit is then undone."""
    start = repo.git("rev-parse", "HEAD")
    edit_one_twin(repo)
    done = repo.run("git", "commit", "-qam", "Edit", **options)
    repo.git("reset", "-q", "--hard", start)
    return done.returncode, done.stderr.count(WARNING)


def amend_undoing_an_omission(repo):
    repo.git("config", "ctx.block", "true")
    edit_one_twin(repo)
    repo.commit({"notes.txt": "text\n"})
    repo.git("checkout", "HEAD~", "--", "src")
    return repo.run("git", "commit", "--amend", "--no-edit").returncode


def commit_hook(repo, script):
    repo.write({"team/pre-commit": script})
    (repo.path / "team/pre-commit").chmod(0o755)
    repo.commit()
    repo.git("config", "core.hooksPath", "team")


def offered_line(repo):
    commit_hook(repo, "#!/bin/sh\n")
    return repo.ctx("hook", "install").stdout.splitlines()[-1].strip()


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("false\nLINE", 1),
        ("true\nLINE", 0),
        ("false\nLINE\nexit $?", 1),
        ("set -eu\nfalse && true\nLINE\ntrue", 0),
        ("set -eu\nLINE\nexec false", 1),
    ],
)
def test_the_offered_line_leaves_the_scripts_verdict_as_it_was(bank, script, code):
    line = offered_line(bank)
    commit_hook(bank, f"#!/bin/sh\n{script.replace('LINE', line)}\n")
    assert commit_an_omission(bank) == (code, 1)
    assert bank.json("hook", "status").keys() == {"version", "installed", "path"}


def test_the_offered_line_blocks_on_request_and_spares_teammates_without_the_tool(bank):
    line = offered_line(bank)
    assert line in (Path(__file__).parents[3] / "docs/hook.md").read_text()
    commit_hook(bank, f"#!/bin/sh -e\n{line}\n")
    bank.git("config", "ctx.block", "true")
    assert commit_an_omission(bank) == (1, 1)
    edit_one_twin(bank)
    bare = {"PATH": f"{Path(shutil.which('git')).parent}:{os.defpath}"}
    done = bank.run("git", "commit", "-qam", "Edit", env=bare)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("script", "installed", "problem"),
    [
        (f"lint\n{OLD_LINE}", True, "hides failures"),
        ("exec lint\ngit ctx check --hook", False, "ends before"),
    ],
)
def test_a_line_that_does_harm_or_nothing_is_pointed_out(bank, script, installed, problem):
    commit_hook(bank, f"#!/bin/sh\n{script}\n")
    assert bank.json("hook", "status")["installed"] is installed
    assert problem in bank.ctx("hook", "status").stdout
    assert problem in bank.ctx("hook", "install").stdout


def test_a_hook_in_another_language_is_offered_no_shell_line(bank):
    commit_hook(bank, "#!/usr/bin/env python3\n")
    assert "no shell script" in bank.ctx("hook", "install").stdout
    commit_hook(bank, '#!/usr/bin/env python3\nrun(["git", "ctx", "check", "--hook"])\n')
    assert bank.json("hook", "status")["installed"] is True


def test_under_lefthook_the_check_outlives_a_new_configuration(bank):
    bank.commit({"lefthook.yml": LEFTHOOK})
    tool(bank, "lefthook", "install")
    ignored = (bank.path / ".git/info/exclude").read_bytes()
    bank.ctx("hook", "install")
    bank.ctx("hook", "install")
    assert bank.git("status", "--short") == ""
    bank.commit({"lefthook.yml": f"{LEFTHOOK}    more:\n      run: echo more\n"})
    tool(bank, "lefthook", "install")
    assert commit_an_omission(bank) == (0, 1)
    assert bank.json("hook", "status")["installed"] is True
    assert amend_undoing_an_omission(bank) == 0
    assert commit_an_omission(bank) == (1, 1)  # ctx.block is on now

    bank.ctx("hook", "uninstall")
    assert commit_an_omission(bank) == (0, 0)
    assert (bank.git("status", "--short"), (bank.path / ".git/info/exclude").read_bytes()) == ("", ignored)


def test_a_hook_that_lefthook_renamed_is_found_and_mended(bank):
    bank.write({".git/hooks/pre-commit": "#!/bin/sh\n# mine\n"})
    bank.ctx("hook", "install")
    bank.commit({"lefthook.yml": LEFTHOOK})
    tool(bank, "lefthook", "install")
    status = bank.json("hook", "status")
    assert (status["installed"], "pre-commit.old" in status["problems"][0]) == (False, True)
    bank.ctx("hook", "install")
    assert (bank.path / ".git/hooks/pre-commit.old").read_text() == "#!/bin/sh\n# mine\n"
    bank.write({"lint-fails": ""})
    assert commit_an_omission(bank) == (1, 1)


def test_a_persons_own_lefthook_configuration_is_left_alone(bank):
    mine = "pre-push:\n  commands:\n    ctx:\n      run: git ctx check --since main\n"
    bank.commit({"lefthook.yml": LEFTHOOK, "lefthook-local.yml": mine})
    tool(bank, "lefthook", "install")
    _, *to_add = bank.ctx("hook", "install").stdout.splitlines()
    bank.ctx("hook", "uninstall")
    assert bank.git("status", "--short") == ""
    bank.commit({"lefthook-local.yml": mine + "".join(f"{line[2:]}\n" for line in to_add)})
    assert commit_an_omission(bank) == (0, 1)


@pytest.mark.parametrize("ours_first", [True, False])
def test_the_framework_is_seen_and_each_warning_is_printed_once(bank, ours_first):
    bank.commit({".pre-commit-config.yaml": FRAMEWORK})
    if ours_first:
        bank.ctx("hook", "install")
    tool(bank, "pre-commit", "install")
    status = bank.json("hook", "status")
    assert (status["installed"], Path(status["path"]).name) == (True, ".pre-commit-config.yaml")
    assert "already" in bank.ctx("hook", "install").stdout
    assert commit_an_omission(bank) == (0, 1)
    assert amend_undoing_an_omission(bank) == 0


def test_a_check_that_the_framework_runs_at_another_stage_does_not_replace_ours(bank):
    bank.commit({".pre-commit-config.yaml": FRAMEWORK.replace("verbose: true", "stages: [manual]")})
    tool(bank, "pre-commit", "install")
    bank.ctx("hook", "install")
    assert commit_an_omission(bank) == (0, 1)


def test_the_earlier_hook_survives_the_frameworks_renaming(bank):
    bank.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"})
    (bank.path / ".git/hooks/pre-commit").chmod(0o755)
    bank.ctx("hook", "install")
    bank.commit({".pre-commit-config.yaml": "repos: []\n"})
    tool(bank, "pre-commit", "install")
    bank.ctx("hook", "install")
    assert commit_an_omission(bank) == (1, 0)
    bank.ctx("hook", "uninstall")
    assert (bank.path / ".git/hooks/pre-commit.legacy").read_text() == "#!/bin/sh\nexit 1\n"


def test_the_framework_checks_commits_in_ci(bank):
    bank.commit({".pre-commit-config.yaml": FRAMEWORK})
    bank.git("config", "ctx.deadline", "0")  # which is for commits only
    bank.git("switch", "-qc", "topic")
    edit_one_twin(bank)
    bank.commit()
    bank.commit({"notes.txt": "text\n"})
    assert WARNING in tool(bank, "pre-commit", "run", "--all-files")
    bank.git("switch", "-q", "main")
    assert WARNING in tool(bank, "pre-commit", "run", "--from-ref", "main", "--to-ref", "topic")
    assert "checking the last commit" in tool(bank, "pre-commit", "run", "--all-files")
    bank.git("config", "ctx.block", "true")
    assert bank.run("pre-commit", "run", "--from-ref", "main", "--to-ref", "topic").returncode == 1
