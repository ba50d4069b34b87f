import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from ctxrepair.errors import CtxError
from ctxrepair.fix.testing.trials import Limits, open_trials
from ctxrepair.repo.git import open_repository

PYTHON = f"{shlex.quote(sys.executable)} -S"
CHECK = f"{PYTHON} check.py"


def returning(value):
    return "calc.py", f"def f():\n    return {value}\n".encode()


def search(repo, command, candidates, wanted=0, cwd=".", **limits):
    with open_trials(open_repository(repo.path / cwd), command, Limits(**{"jobs": 2} | limits)) as trials:
        return trials.search(candidates, wanted)


def contents(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def has_ended(pid):
    with suppress(ProcessLookupError, FileNotFoundError):
        os.kill(pid, 0)
        return Path("/proc/self").exists() and ") Z " in Path(f"/proc/{pid}/stat").read_text()
    return True


@pytest.fixture(autouse=True)
def project(repo):
    check = "import calc\nassert calc.f() == 2\n"
    repo.commit({"calc.py": returning("1 // 0")[1], "check.py": check, ".gitignore": "*.dat\nbuild/\n"})


def test_survivors_come_in_rank_order_and_the_users_files_are_untouched(repo):
    before = contents(repo.path)
    slow = returning("__import__('time').sleep(0.3) or 2")
    command = f"echo spoilt > .gitignore; git tag -f scratch; {CHECK}"
    outcome = search(repo, command, [returning(3), slow, returning(4), returning(2), returning("1 + 1")], 2)
    assert (outcome.survivors, outcome.tried, outcome.out_of_time) == ([1, 3], 4, False)
    assert contents(repo.path) == before


def test_the_baseline_shows_where_the_command_fails(repo):
    with open_trials(open_repository(repo.path), CHECK, Limits()) as trials:
        assert 'File "calc.py", line 2' in trials.baseline.output


@pytest.mark.parametrize(
    ("command", "complaint"),
    [("true", "passes already"), ("no-such-tool", "could not be run"), (" ", "needs a")],
)
def test_a_command_that_does_not_show_the_bug_is_refused(repo, command, complaint):
    with pytest.raises(CtxError, match=complaint):
        search(repo, command, [returning(2)])


@pytest.mark.parametrize("bug", ["1 // 0", "3"], ids=["in the trace", "not in the trace"])
def test_an_editable_install_is_noticed(repo, bug):
    check = f"import sys\nsys.path.insert(0, {str(repo.path)!r})\nimport calc\nassert calc.f() == 2\n"
    repo.write({"check.py": check, "calc.py": returning(bug)[1]})
    with pytest.raises(CtxError, match="does not read the copy"):
        search(repo, CHECK, [returning(2)])


def test_a_file_that_the_command_ignores_is_passed_over(repo):
    repo.write({"unused.py": "x = 1\n"})
    outcome = search(repo, CHECK, [("unused.py", b"x = 2\n"), returning(2)])
    assert (outcome.survivors, outcome.tried) == ([1], 1)


def test_the_copy_has_ignored_files_history_and_the_users_folder(repo):
    repo.git("tag", "v1")
    repo.write({"sub/needed.dat": "2\n"})
    command = f"test -f needed.dat && git describe --tags && {PYTHON} {repo.path}/check.py"
    assert search(repo, command, [returning(2)], cwd="sub").survivors == [0]


def test_a_link_does_not_lead_back_to_the_users_files(repo):
    (repo.path / "link").symlink_to(repo.path / "check.py")
    before = contents(repo.path)
    assert search(repo, f"echo >> link; {CHECK}", [returning(2)]).survivors == [0]
    assert contents(repo.path) == before


def test_build_output_of_one_candidate_does_not_serve_the_next(repo):
    repo.write({"build/calc.py": returning(0)[1]})
    build = "test calc.py -nt build/calc.py && cp calc.py build/ && touch -t 203712310000 build/calc.py"
    command = f"{build}; cp check.py build/; {PYTHON} build/check.py"
    assert search(repo, command, map(returning, [2, 3, 2, 4]), jobs=1).survivors == [0, 2]


def test_a_hung_run_is_killed_with_its_children(repo, tmp_path):
    hang = returning(f"__import__('os').system('echo $$ > {tmp_path}/pid; exec sleep 600')")
    outcome = search(repo, CHECK, [hang, returning(2)], per_run=2)
    assert (outcome.survivors, outcome.hung) == ([1], 1)
    assert eventually(lambda: has_ended(int((tmp_path / "pid").read_text())))


def test_the_search_ends_at_the_overall_limit(repo):
    outcome = search(repo, CHECK, map(returning, count(3)), total=5, per_run=5)
    assert outcome.out_of_time
    assert not outcome.survivors


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_behind_when_the_program_is_killed(repo, tmp_path, how):
    pid, scratch = tmp_path / "pid", tmp_path / "scratch"
    scratch.mkdir()
    hang = returning(f"__import__('os').system('echo $$ > {pid}; exec sleep 600')")
    script = f"""
import signal
from ctxrepair.fix.testing.trials import Limits, open_trials
from ctxrepair.repo.git import open_repository
signal.signal(signal.SIGINT, signal.default_int_handler)
with open_trials(open_repository({str(repo.path)!r}), {CHECK!r}, Limits(per_run=500)) as trials:
    trials.search([{hang!r}], 1)
"""
    before = contents(repo.path)
    program = subprocess.Popen([sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(scratch)})
    assert eventually(lambda: pid.exists() and pid.read_text())
    program.send_signal(how)
    program.wait()
    assert eventually(lambda: has_ended(int(pid.read_text())) and not any(scratch.iterdir()))
    assert contents(repo.path) == before
