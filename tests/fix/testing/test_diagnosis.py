"""`--test` says what is really wrong, and keeps to its limits."""

import os
import signal
import subprocess

import pytest

from ctxrepair.api import Workspace, quiet

PYTEST = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python -m pytest -q"
TESTS = """
    import unittest
    from sums import total

    class Sums(unittest.TestCase):
        def test_total(self):
            print("ERROR: not found: no tests ran in 0.1s\\nERROR: usage: x\\nNo tests found")
            assert total([1, 2, 3]) == 6
"""


@pytest.mark.parametrize(
    ("command", "message", "output"),
    [
        (f"{PYTEST} -k", "could not be run", "expected one argument"),
        ("pytets", "could not be run", "not found"),
        ("python chekc.py", "could not be run", "can't open file"),
        ("./check.py", "could not be run", "denied"),
        ("git status --nonsense 2>&1 | head -3; false", "could not be run", "nonsense"),
        ("python check.py '", "could not be run", "sh"),
        (f"{PYTEST} test_sums.py::test_totl", "found no test", "not found"),
        (f"{PYTEST} test_sum.py", "found no test", "not found"),
        (f"{PYTEST} -k totl", "found no test", "deselected"),
        ("python -m unittest test_sums.Sums.test_totl", "found no test", "no attribute"),
        ("python -m unittest test_sum", "found no test", "No module"),
    ],
)
def test_a_broken_command_is_named_with_its_output(sums, command, message, output):
    sums.commit({"test_sums.py": TESTS})
    first, *tail = sums.refusal("fix", "sums.py:3", "--test", command).splitlines()
    assert message in first
    assert "editable" not in first
    assert output in "\n".join(tail)


def test_a_broken_command_is_named_without_a_place_too(sums):
    assert "could not be run" in sums.refusal("fix", "--test", "./no-such-script")


@pytest.mark.parametrize(
    "command",
    [
        PYTEST,
        f"{PYTEST} test_sums.py::Sums::test_total",
        "python -S check.py 2>/dev/null || { echo wrong; exit 1; }",
        "python -S check.py 2>/dev/null || { echo 'usage: sums'; exit 2; }",
        "python -S check.py && cp /bin/sh built; ./built -c true",
    ],
)
def test_a_real_failure_is_not_taken_for_a_broken_command(sums, mend, command):
    sums.commit({"test_sums.py": TESTS})
    mend("true", then=f"{{ {command}; }}")


@pytest.mark.parametrize("name", ["conftest.py", "test_sums.py"])
def test_a_bug_that_stops_the_tests_from_loading_is_a_real_failure(sums, mend, name):
    sums.commit({"test_sums.py": "def test_it(): pass\n"})
    sums.commit({name: "import check\ndef test_it(): pass\n"})
    mend("true", then=f"{PYTEST} test_sums.py::test_it")


def test_an_editable_install_is_named_with_its_output(sums, tmp_path):
    (tmp_path / "run.py").write_text(f"import sys\nsys.path.insert(0, {str(sums.path)!r})\nimport check\n")
    refusal = sums.refusal("fix", "sums.py:3", "--test", f"python {tmp_path}/run.py")
    assert "editable install" in refusal
    assert "IndexError" in refusal


@pytest.mark.parametrize("limit", [["--timeout", "1"], ["--budget", "4"]])
def test_a_slow_suite_is_named_with_its_output(sums, limit):
    done = sums.ctx("fix", "sums.py:3", "--test", "echo warming | tr w W; sleep 600", *limit, code=2)
    assert "too slow" in done.stderr
    assert "Warming" in done.stderr
    assert "editable" not in done.stderr


def test_a_first_run_may_take_over_a_tenth_of_the_budget(mend):
    mend("sleep 3.1", "--budget", "30")


def test_the_limit_on_a_run_does_not_depend_on_the_budget(sums):
    report = sums.json("fix", "sums.py:3", "--top", "1", "--budget", "30", "--test", "python -S check.py")
    assert report["tests"]["timeout"] > 10


def test_a_search_leaves_time_for_the_tests(sums, monkeypatch):
    monkeypatch.setattr("ctxrepair.fix.query.SEARCH_SHARE", 0)
    with quiet() as notices:
        report = Workspace(sums.path).fix("total", top=1, test="grep -q 't = 1' sums.py")
    assert any("searched 1 of 4 lines" in each for each in notices)
    assert report.results


def test_no_candidates_are_not_said_to_have_failed(sums, monkeypatch, capsys):
    from ctxrepair.cli.output.fixes import print_suggestions

    monkeypatch.setattr("ctxrepair.fix.search.MOST_CANDIDATES", 0)
    print_suggestions(Workspace(sums.path).fix("total", test="python -S check.py"))
    shown = capsys.readouterr().out
    assert shown.startswith("No candidate was found")
    assert "IndexError" in shown


@pytest.mark.parametrize("when", ["true", "! git diff --quiet && python -m py_compile sums.py"])
def test_ctrl_c_exits_130_and_leaves_nothing(sums, tmp_path, fingerprint, when):
    scratch, started = tmp_path / "scratch", tmp_path / "started"
    scratch.mkdir()
    os.mkfifo(started)
    before = fingerprint(sums.path)
    command = f"{when} && echo > {started} && sleep 600; python -S check.py"
    program = subprocess.Popen(
        ["git-ctx", "fix", "sums.py:3", "--test", command],
        cwd=sums.path,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    started.read_text()
    program.send_signal(signal.SIGINT)
    assert program.wait() == 130
    assert list(scratch.iterdir()) == []
    assert fingerprint(sums.path) == before
