"""A repository chooses its file names, and no shell or log may take one for a command."""

import os
import pty
import select
import shutil
import subprocess

import pytest
from samples import TWINS

SHELLS = [
    pytest.param(shell, marks=pytest.mark.skipif(not shutil.which(shell), reason=f"{shell} is not installed"))
    for shell in ("bash", "zsh", "fish")
]
ODD = "zz;touch RAN;$(touch RAN)`touch RAN`(touch RAN)\\';touch RAN;'\" *!x.py"
INTERACTIVE = {
    "bash": (["--norc", "-i"], 'eval "$(git ctx completion bash)"'),
    "zsh": (["-f", "-i"], 'autoload -U compinit; compinit -u -D; eval "$(git ctx completion zsh)"'),
    "fish": (["--no-config", "-i"], "git ctx completion fish | source"),
}


def type_into(shell, folder, keys):
    """Type a line at a real prompt, with completion set up, and return what the terminal showed."""
    options, set_up = INTERACTIVE[shell]
    terminal, its_end = pty.openpty()
    process = subprocess.Popen(
        [shell, *options],
        cwd=folder,
        env={**os.environ, "TERM": "dumb"},
        preexec_fn=lambda: os.login_tty(its_end),
    )
    shown = b""

    def send_and_await(text, mark):
        nonlocal shown
        os.write(terminal, f"{text}; echo {mark[0]}''{mark[1:]}\n".encode())
        while mark.encode() not in shown:
            assert select.select([terminal], [], [], 120)[0], shown
            shown += os.read(terminal, 4096)

    try:
        send_and_await(set_up, "READY")
        send_and_await(keys, "DONE")
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(its_end)
    return shown.decode(errors="replace")


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_and_enter_give_the_name_as_one_word(repo, shell):
    repo.commit({ODD: "def only(): return 1\n", "b.py": "def other(): return 2\n"})
    repo.ctx("index")
    shown = type_into(shell, repo.path, "git-ctx impact zz\t --top 1")
    assert "Likely to change" in shown or "git ctx: " in shown
    assert not (repo.path / "RAN").exists()


def test_bash_quotes_a_name_unless_the_user_has_begun_to(repo):
    def completed(typed):
        script = 'eval "$(git ctx completion bash)"; COMP_WORDS=(git ctx impact "$0"); COMP_CWORD=3; _git_ctx'
        return repo.run("bash", "-c", f"{script}; eval \"printf '%s\\n' ${{COMPREPLY[*]}}\"", typed).stdout

    repo.commit({ODD: "def only(): return 1\n"})
    repo.ctx("index")
    assert f"{ODD}#only" in completed("zz").splitlines()
    assert completed("'zz").strip() == ""
    asked_by_a_saved_script = {
        "_GIT_CTX_COMPLETE": "bash_complete",
        "COMP_WORDS": "g impact zz",
        "COMP_CWORD": "2",
    }
    assert repo.run("git-ctx", env=asked_by_a_saved_script).stdout == "file,zz\n"


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("path", [ODD, "-a\n;touch RAN;.py"])
def test_the_offered_dismissal_can_be_pasted(repo, shell, path):
    repo.commit({path: TWINS})
    repo.edit(path, " // 100", "")
    repo.git("add", ".")
    done = repo.run(shell, "-c", repo.ctx("check").stdout.splitlines()[-1])
    assert done.returncode == 0, done.stderr
    assert repo.json("check")["results"] == []
    assert not (repo.path / "RAN").exists()


def test_listed_choices_stay_on_their_lines_and_can_be_pasted(repo):
    repo.commit({"a\n::error::forged\nb.py": TWINS, ODD: TWINS, "c.py": TWINS})
    _, *choices = repo.refusal("impact", "debits").splitlines()
    assert len(choices) == 3
    for choice in choices:
        assert choice.startswith("  ")
        assert repo.run("bash", "-c", f"git ctx impact {choice}").returncode == 0
    assert not (repo.path / "RAN").exists()
