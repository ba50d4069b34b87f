"""The project itself: its layers, its generated pages, its demo, and its installs."""

import ast
import os
import re
import runpy
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from samples import edit_one_twin, names

from ctxrepair.repo.settings import KEYS

CHECKOUT = Path(__file__).parent.parent
# A package may import those before it. The modules beside the packages import none of them, but for the API.
LAYERS = [
    "store",
    "repo",
    "syntax",
    "index",
    "models",
    "impact",
    "check",
    "fix",
    "learn",
    "api",
    "servers",
    "cli",
    "__main__",
]
ONLY_IN = {"torch": "models", "transformers": "models", "pygit2": "repo", "click": "cli", "lightgbm": "learn"}


def imports():
    for path in (CHECKOUT / "ctxrepair").rglob("*.py"):
        part = path.relative_to(CHECKOUT / "ctxrepair").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path.name, part, f"{prefix}{alias.name}".split(".")) for alias in node.names)


def test_imports_point_one_way():
    def layer(part):
        return LAYERS.index(part) if part in LAYERS else -1

    found = list(imports())
    assert len(found) > 100
    assert [each for each in found if each[2][0] == "ctxrepair" and layer(each[2][1]) > layer(each[1])] == []
    assert [each for each in found if ONLY_IN.get(each[2][0], each[1]) != each[1]] == []


def test_the_reference_and_the_man_page_equal_the_programs_help():
    for name, write in runpy.run_path(CHECKOUT / "scripts/reference.py")["PAGES"].items():
        assert (CHECKOUT / "docs" / name).read_text() == write(), "run `make docs`"


def test_the_manual_lists_every_setting():
    documented = re.findall(
        r"^\| `ctx\.(\w+)`", (CHECKOUT / "docs/configuration.md").read_text(), re.MULTILINE
    )
    assert sorted(documented) == sorted(KEYS)


def test_the_readme_shows_real_output_of_the_demo(repo):
    done = repo.run("sh", "-c", '"$0" "$1" demo 2>&1', sys.executable, CHECKOUT / "scripts/demo.py")
    assert done.returncode == 0, done.stdout
    shown = re.search(r"```console\n(.*?)```", (CHECKOUT / "README.md").read_text(), re.DOTALL)[1]
    assert [line for line in shown.splitlines() if line not in done.stdout.splitlines()] == []


@pytest.fixture
def clone(new_repo):
    """The checkout as it stands, as a repository of its own."""
    copy = new_repo("ctxrepair")
    ignored = shutil.ignore_patterns(
        "__pycache__", ".venv*", ".git", ".demo", ".results", ".*_cache", "tests"
    )
    shutil.copytree(CHECKOUT, copy.path, ignore=ignored, dirs_exist_ok=True)
    copy.commit()
    return copy


@pytest.mark.parametrize("origin", ["wheel", "git url"])
def test_an_install_outside_the_checkout_does_every_job(clone, bank, tmp_path, origin):
    def run(*command):
        done = clone.run(*command)
        assert done.returncode == 0, done.stderr

    # The dependencies are borrowed as plain files, which leaves out the checkout's own editable install.
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    (site,) = (tmp_path / "venv/lib").glob("*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["-q", "--no-deps", "--no-index", "--no-build-isolation"]
    source = f"git+file://{clone.path}"
    if origin == "wheel":
        run(python, "-m", "pip", "wheel", *offline, "-w", tmp_path, ".")
        (source,) = tmp_path.glob("*.whl")
    run(python, "-m", "pip", "install", *offline, "--ignore-installed", "--no-compile", source)
    shutil.rmtree(clone.path)

    installed = {"PATH": f"{python.parent}:{Path(shutil.which('git')).parent}:{os.defpath}"}
    assert names(bank.json("impact", "totalDebits", env=installed))[0] == "totalCredits"
    assert bank.json("fix", "src/Ledger.java:13", "--models", "edits", env=installed)["results"]
    assert "codet5" in bank.ctx("models", env=installed).stdout
    bank.ctx("hook", "install", env=installed)
    assert str(python) in (bank.path / ".git/hooks/pre-commit").read_text()
    bank.git("config", "ctx.deadline", "120")
    edit_one_twin(bank)
    assert "totalCredits" in bank.run("git", "commit", "-am", "Edit", env=installed).stderr
    assert (tmp_path / "venv/share/man/man1/git-ctx.1").is_file()


def test_the_pre_commit_framework_installs_and_runs_the_check(clone, bank):
    config = (
        f"repos:\n- repo: {clone.path}\n  rev: {clone.git('rev-parse', 'HEAD')}\n  hooks:\n  - id: git-ctx\n"
    )
    bank.commit({".pre-commit-config.yaml": config})
    bank.git("config", "ctx.deadline", "120")
    assert bank.run("pre-commit", "install").returncode == 0
    edit_one_twin(bank)
    # pre-commit builds an environment of its own; it borrows this one's packages instead of downloading them.
    offline = {
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_NO_BUILD_ISOLATION": "0",
        "PIP_IGNORE_INSTALLED": "1",
    }
    done = bank.run(
        "git", "commit", "-am", "Edit", env=offline | {"PYTHONPATH": sysconfig.get_path("purelib")}
    )
    assert (done.returncode, "Ledger#totalCredits" in done.stderr) == (0, True), done.stderr
