"""The check as a commit runs it: quiet, on a deadline, and never the reason that a commit fails."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable

from ctxrepair.api import Workspace
from ctxrepair.cli import render
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, quiet
from ctxrepair.impact.report import Report
from ctxrepair.index.project import Project

EXIT_BLOCKED = 4  # Python itself exits 1 or 2 when it cannot start
MOST_FILES_WHEN_COLD = 100  # about a second's parsing


def run_as_hook(workspace: Workspace, check: Callable[[], Report], strict: bool) -> int:
    try:
        project = workspace.project
        report = _within_deadline(project, check) if project.repo.head() else Report()
        render.warnings(report, project.repo, "text")
    except Exception as error:
        notice(f"this commit is not checked: {error if isinstance(error, CtxError) else repr(error)}")
        return 0
    if report.results and (strict or project.settings.block):
        notice("the commit is blocked; `git commit --no-verify` lets it through")
        return EXIT_BLOCKED
    return 0


def _within_deadline(project: Project, check: Callable[[], Report]) -> Report:
    if (
        not project.has_index()
        and sum(map(project.shows, project.snapshot("HEAD").blobs)) > MOST_FILES_WHEN_COLD
    ):
        _index_in_background("the cache is cold")
        return Report()

    finishing = threading.Lock()  # whoever takes it first has the last word

    def give_up() -> None:
        if finishing.acquire(blocking=False):
            _index_in_background(f"it took over {project.settings.deadline:g} s (ctx.deadline)")
            os._exit(0)

    timer = threading.Timer(min(project.settings.deadline, threading.TIMEOUT_MAX), give_up)
    timer.daemon = True
    timer.start()
    try:
        with quiet():
            return check()
    finally:
        finishing.acquire()
        timer.cancel()


def _index_in_background(why: str) -> None:
    notice(f"this commit is not checked, as {why}; indexing in the background")
    command = [sys.executable, "-P", "-m", "ctxrepair", "index", "--rev", "HEAD", "--encoder", "lexical"]
    silent = subprocess.DEVNULL
    subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True)
