"""Ctrl-C at chosen moments, and workers that are spawned as on macOS."""

import signal
import sys

import pytest

from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.languages import language_named

FILES = {
    f"m{number}.py": f"def f{number}(a):\n    return f0(a)\n" + "a = g(1)\n" * 300 for number in range(60)
}

# Python imports this in every process. It presses Ctrl-C on entering the first function of a given name.
SITECUSTOMIZE = """
import os, signal, sys

FUNCTION, FILE, WHOM = os.environ["PRESS_IN"].split()

def press(frame, event, _):
    if event == "call" and frame.f_code.co_name == FUNCTION and frame.f_code.co_filename.endswith(FILE):
        sys.setprofile(None)
        os.kill({"self": os.getpid(), "group": 0, "parent": os.getppid()}[WHOM], signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.setprofile(press)
"""
COMMAND = """
import os, sys
os.setsid()
from ctxrepair.cli.main import run
from ctxrepair import parallel
parallel.START_METHOD, parallel.cores = sys.argv.pop(1), lambda: 1 if parallel.START_METHOD == "none" else 2
run()
"""


@pytest.mark.parametrize(
    ("workers", "moment"),
    [
        ("none", "<module> click/core.py self"),
        ("none", "<module> numpy/exceptions.py self"),
        ("none", "read syntax/parse.py self"),
        ("none", "should_stop syntax/parse.py self"),
        ("none", "should_stop syntax/matches.py self"),
        ("none", "link index/graph.py group"),
        ("fork", "_start_worker parallel.py group"),
        ("fork", "should_stop syntax/matches.py group"),
        ("fork", "read syntax/parse.py parent"),
        ("spawn", "spawn_main multiprocessing/spawn.py group"),
        ("spawn", "read syntax/parse.py group"),
    ],
)
def test_ctrl_c_exits_130_in_silence(repo, tmp_path, workers, moment):
    repo.commit(FILES)
    (tmp_path / "sitecustomize.py").write_text(SITECUSTOMIZE)
    env = {"PYTHONPATH": str(tmp_path), "PRESS_IN": moment}
    done = repo.run(sys.executable, "-c", COMMAND, workers, "index", env=env)
    assert (done.returncode, done.stderr.strip()) == (130, "")
    assert "f59" in repo.ctx("impact", "f0", "--top", "0").stdout


@pytest.mark.parametrize("module", ["parse", "matches"])
def test_a_signal_that_the_caller_survives_loses_no_methods(monkeypatch, module):
    unsent, handled = [signal.SIGINT], []

    def send_once():
        if unsent:
            signal.raise_signal(unsent.pop())
        return False

    monkeypatch.setattr(f"ctxrepair.syntax.{module}.out_of_time", send_once)
    before = signal.signal(signal.SIGINT, lambda number, _: handled.append(number))
    try:
        found = outline_file(language_named("python"), "a.py", b"def f(): pass\n" * 1000)
    finally:
        signal.signal(signal.SIGINT, before)
    assert (len(found.methods), handled) == (1000, [signal.SIGINT])


def test_spawned_workers_run_neither_the_users_script_nor_the_repository(repo, tmp_path):
    repo.commit(FILES | {"multiprocessing.py": "open('ran', 'w')", "signal.py": "open('ran', 'w')"})
    script = tmp_path / "script.py"
    script.write_text(
        "from ctxrepair import api, parallel\n"
        "parallel.START_METHOD, parallel.cores = 'spawn', lambda: 2\n"
        "print('started')\n"
        "print(len(api.Workspace('.').impact('f0', top=0).results))\n"
    )
    done = repo.run(sys.executable, script)
    assert (done.returncode, done.stdout.split()) == (0, ["started", "59"]), done.stderr
    assert not (repo.path / "ran").exists()


IN_A_POOL = """
import multiprocessing
from ctxrepair import parallel
from ctxrepair.api import Workspace
parallel.cores = lambda: 2

def count(folder):
    return len(Workspace(folder).impact("f0", top=0).results)

with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(count, ["."]))
"""


def test_the_api_works_in_a_worker_of_the_callers_pool(repo):
    repo.commit(FILES)
    done = repo.run(sys.executable, "-c", IN_A_POOL)
    assert (done.returncode, done.stdout) == (0, "59\n"), done.stderr
