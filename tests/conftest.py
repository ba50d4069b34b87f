"""Tests drive the real command in real repositories, cut off from the developer's own settings."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from samples import BANK

pytest_plugins = ["chat_servers", "tiny_models"]


class Repo:
    def __init__(self, path):
        self.path = path
        self.clock = 1_700_000_000

    def run(self, *command, cwd=".", env=None, stdin=None):
        self.clock += 3600
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{self.clock} +0000")
        return subprocess.run(
            [str(word) for word in command],
            cwd=self.path / cwd,
            env={**os.environ, **dates, **(env or {})},
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )

    def git(self, *args, **options):
        done = self.run("git", *args, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def ctx(self, *args, code=0, **options):
        """Run `git ctx`, and insist on its exit code."""
        done = self.run("git", "ctx", *args, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.ctx(*args, "--json", **options).stdout)

    def refusal(self, *args, **options):
        """The one message with which bad input is turned down."""
        done = self.ctx(*args, code=2, **options)
        assert done.stdout == ""
        assert done.stderr.count("git ctx:") == 1, done.stderr
        return done.stderr

    def write(self, files):
        """Bytes are written as they are; text is dedented."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).lstrip("\n").encode()
            path.write_bytes(content)

    def edit(self, name, old, new):
        """Replace the first occurrence."""
        content = (self.path / name).read_bytes()
        assert old.encode() in content
        self.write({name: content.replace(old.encode(), new.encode(), 1)})

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "--no-verify", "--allow-empty", "-qm", message)
        return self.git("rev-parse", "HEAD")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    # Downloaded models stay where they are, so that they are fetched only once.
    monkeypatch.setenv("HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface")))
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_", "CTXREPAIR_"))]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or every run compiles the program anew
    home = tmp_path / "home"
    home.mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    )
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("CTXREPAIR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CTXREPAIR_DEBUG", "1")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def new_repo(tmp_path):
    def make(name, *init_options):
        repo = Repo(tmp_path / name)
        repo.path.mkdir(parents=True)
        repo.git("init", "-q", *init_options)
        return repo

    return make


@pytest.fixture
def repo(new_repo):
    return new_repo("repo")


@pytest.fixture
def bank(repo):
    repo.commit(BANK, "Add the ledger")
    return repo
