"""The script of `action.yml`, run as GitHub runs it."""

from pathlib import Path

import pytest
import yaml
from samples import TWINS

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())
STEPS = [step for step in ACTION["runs"]["steps"] if "run" in step]


@pytest.fixture
def branch(repo):
    repo.commit({"a.py": TWINS})
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.git("switch", "-qc", "topic")
    repo.edit("a.py", " // 100", "")
    repo.commit()
    return repo


def run_action(repo, **variables):
    summary = repo.path.parent / "summary.md"
    summary.write_text("")
    env = dict.fromkeys([*STEPS[-1]["env"], "GITHUB_BASE_REF"], "")
    env |= {"RUNNER_TEMP": str(repo.path.parent), "GITHUB_STEP_SUMMARY": str(summary), **variables}
    done = repo.run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[-1]["run"], env=env)
    return done, summary.read_text()


def test_no_value_is_spliced_into_a_script():
    assert [step["name"] for step in STEPS if "${{" in step["run"]] == []


def test_it_writes_the_summary_and_annotates_and_may_fail(branch):
    done, summary = run_action(branch, GITHUB_BASE_REF="main", ANNOTATIONS="true", STRICT="true")
    assert (done.returncode, "- `a.py:9` `a.credits`" in summary) == (1, True), done.stderr
    assert [line.split(",")[:2] for line in done.stdout.splitlines()] == [
        ["::warning file=a.py", "line=9"],
        ["::notice file=a.py", "line=5"],
    ]


def test_an_odd_input_is_only_an_unknown_revision(branch):
    done, summary = run_action(branch, SINCE="--x $(touch RAN); touch RAN")
    assert (done.returncode, "Nothing was checked" in summary) == (2, True)
    assert "is not a commit" in done.stderr
    assert not (branch.path / "RAN").exists()


def test_a_missing_base_is_explained(branch, tmp_path):
    assert "names no base" in run_action(branch, BASE="0" * 40)[1]
    base = branch.git("rev-parse", "main")
    branch.git("clone", "-q", "--depth=1", f"file://{branch.path}", tmp_path / "shallow")
    branch.path = tmp_path / "shallow"
    done, summary = run_action(branch, BASE=base, GITHUB_BASE_REF="main")
    assert (done.returncode, "`fetch-depth: 0`" in summary) == (2, True)
