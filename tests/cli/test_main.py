import os
import pty
import subprocess

import pytest
from samples import names

from ctxrepair import __version__
from ctxrepair.repo.git import open_repository
from ctxrepair.repo.settings import Settings, read_settings


def test_every_way_of_asking_for_help(bank):
    overview = bank.ctx().stdout
    assert "impact" in overview
    assert bank.ctx("-h").stdout == bank.ctx("help").stdout == overview
    assert bank.ctx("impact", "--help").stdout == bank.ctx("help", "impact").stdout != overview
    assert "git ctx eval check" in bank.ctx("help", "eval", "check").stdout
    assert bank.ctx("--version").stdout == f"git ctx {__version__}\n"


@pytest.mark.parametrize(
    "command", [["impact", "f"], ["check"], ["index"], ["fix", "a.py:1"], ["eval", "impact"]]
)
def test_outside_a_repository_and_before_the_first_commit(repo, command):
    repo.write({"a.py": "def f(): pass\n"})
    assert "not in a Git repository" in repo.refusal(*command, cwd="../home")
    assert "no commits yet" in repo.refusal(*command)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["impact", "title", "--rev", "nowhere"], "'nowhere' is not a commit"),
        (["impact", "title", "--rev=--all"], "is not a commit"),
        (["impact", "title", "--rev", "HEAD:src"], "is not a commit"),
        (["impact", "--since", ""], "is not a commit"),
        (["impact", "title", "--staged"], "choose the targets themselves"),
        (["impact", "title", "--top", "-1"], "--top"),
        (["impact", "title", "--encoder", "nope"], "no encoder 'nope'"),
        (["check", "--commit", "HEAD", "--since", "HEAD"], "only one"),
        (["inpact"], "No such command"),
        (["help", "nope"], "no command 'nope'"),
    ],
)
def test_bad_usage_gets_one_message(bank, arguments, cause):
    assert cause in bank.refusal(*arguments)


def test_settings_are_read_as_people_type_them(repo):
    with (repo.path / ".git/config").open("a") as config:
        config.write(
            "[CTX]\r\n\tblock\r\n Sensitivity = High ; why\n deadline = 500ms\n cache-limit = 1.5 GB\n"
            " include = test, Vendor\n include = generated\n history = 5k\n models = edits, smollm\n"
        )
    assert read_settings(open_repository(repo.path)) == Settings(
        include=("tests", "vendored", "generated"),
        history=5000,
        models=("edits", "smollm"),
        sensitivity="high",
        block=True,
        deadline=0.5,
        cache_limit=3 * 2**29,
    )


@pytest.mark.parametrize(
    "setting", ["ranker=best", "history=-1", "deadline=nan", "block=maybe", "include=docs"]
)
def test_a_bad_setting_is_named(bank, setting):
    done = bank.run("git", "-c", f"ctx.{setting}", "ctx", "impact", "title")
    assert done.returncode == 2
    assert done.stderr.startswith(f"git ctx: ctx.{setting.partition('=')[0]} is '")


def test_an_unknown_setting_is_pointed_out_but_stops_nothing(bank):
    bank.git("config", "ctx.sensitivty", "high")
    assert "ctx.sensitivty is not a setting" in bank.ctx("impact", "title").stderr
    assert names(bank.json("impact", "totalDebits"))[0] == "totalCredits"


def test_colour_only_in_a_terminal_that_wants_it(bank):
    def in_terminal(**env):
        ours, theirs = pty.openpty()
        command = ["git-ctx", "impact", "title", "--top", "1"]
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
        subprocess.run(command, cwd=bank.path, env=environment, stdout=theirs, check=True)
        return os.read(ours, 4096)

    assert b"\x1b[" in in_terminal()
    assert b"\x1b" not in in_terminal(NO_COLOR="1")
    piped = bank.ctx("impact", "title").stdout
    assert "\x1b" not in piped
    assert max(map(len, piped.splitlines())) <= 80


def test_a_closed_pipe_ends_quietly(bank):
    reader, writer = os.pipe()
    os.close(reader)
    command = ["git-ctx", "impact", "title", "--no-history"]
    done = subprocess.run(command, cwd=bank.path, stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


def test_bash_completes_method_names_through_git(bank):
    bank.ctx("index")
    script = 'eval "$(git ctx completion bash)"; COMP_WORDS=(git ctx impact Ledger#t); COMP_CWORD=3; _git_ctx'
    done = bank.run("bash", "-c", f'{script}; echo "${{COMPREPLY[@]}}"')
    assert done.stdout.split() == ["Ledger#title", "Ledger#totalCredits", "Ledger#totalDebits"]


def test_models_obeys_global_settings_outside_a_repository(repo):
    repo.git("config", "--global", "ctx.device", "toaster")
    assert "ctx.device is 'toaster'" in repo.refusal("models", cwd="..")
