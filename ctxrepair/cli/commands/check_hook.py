"""The check as a commit runs it: quiet, on a deadline, and never the reason that a commit fails."""

import os
import subprocess
import sys
import threading
from dataclasses import replace

from ctxrepair.check.query import CheckQuery, run_check
from ctxrepair.check.report import CheckReport
from ctxrepair.cli.output.check import command_for, warning_list
from ctxrepair.cli.output.results import print_lines
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, quiet
from ctxrepair.files import locked
from ctxrepair.index.project import Project, open_project
from ctxrepair.repo.committing import inside_commit
from ctxrepair.repo.hooks import framework
from ctxrepair.repo.state import trunk_behind_head

EXIT_BLOCKED = 4  # Python itself exits 1 or 2 when it cannot start
MOST_FILES_WHEN_COLD = 100  # about a second's parsing


def run_as_hook(query: CheckQuery, strict: bool) -> int:
    """Returns the exit code, which is 0 unless the user has asked for warnings to block."""
    if framework.is_running() and not inside_commit():
        return _run_on_request(query, strict)
    try:
        project = open_project()
        if not project.repo.head() or _framework_will_run_it(project):
            return 0
        if _is_too_cold(project):
            _index_in_background(project, "this commit is not checked, as the cache is cold")
            return 0
        return _TimedCheck(project, replace(query, unasked=True), strict).run()
    except Exception as error:
        notice(f"this commit is not checked: {_in_words(error)}")
        return 0


class _TimedCheck:
    """What is plainly broken is found first, and is still told if the rest runs out of time or fails."""

    def __init__(self, project: Project, query: CheckQuery, strict: bool) -> None:
        self._project = project
        self._query = query
        self._strict = strict
        self._certain: CheckReport | None = None
        self._finishing = threading.Lock()  # whoever takes it first has the last word

    def run(self) -> int:
        """Returns the exit code, unless time runs out: then the process exits from the timer's thread."""
        timer = threading.Timer(min(self._project.settings.deadline, threading.TIMEOUT_MAX), self._give_up)
        timer.daemon = True
        timer.start()
        try:
            with quiet() as notices:
                report = run_check(self._project, self._query, self._keep_certain)
        except Exception as error:
            report = self._certain or CheckReport()
            notices = [f"{self._how_far_it_got()}: {_in_words(error)}"]
        finally:
            self._finishing.acquire()
            timer.cancel()
        for text in notices:  # they name what was passed over, so that silence means an all-clear
            notice(text)
        return self._warn(report)

    def _keep_certain(self, report: CheckReport) -> None:
        self._certain = report

    def _give_up(self) -> None:
        if not self._finishing.acquire(blocking=False):
            return
        code = 0
        try:
            why = f"it took over {self._project.settings.deadline:g} s (ctx.deadline)"
            _index_in_background(self._project, f"{self._how_far_it_got()}, as {why}")
            code = self._warn(self._certain or CheckReport())
        finally:
            os._exit(code)

    def _how_far_it_got(self) -> str:
        if self._certain is None:
            return "this commit is not checked"
        return "this commit is checked only for broken code"

    def _warn(self, report: CheckReport) -> int:
        # When the user reads this the commit has been made, unless it is blocked.
        blocks = _blocks(self._project, report, self._strict)
        query = self._query
        if query.is_staged and inside_commit():
            query = replace(query, worktree=True) if blocks else replace(query, commit="HEAD")
        print_lines(warning_list(report, self._project.repo, command_for(query)))
        if not blocks:
            return 0
        notice("the commit is blocked; `git commit --no-verify` lets it through")
        return EXIT_BLOCKED


def _in_words(error: Exception) -> str:
    return str(error) if isinstance(error, CtxError) else repr(error)


def _blocks(project: Project, report: CheckReport, strict: bool) -> bool:
    return report.warned and (strict or project.settings.block)


def _framework_will_run_it(project: Project) -> bool:
    """Our own hook may be installed as well, and each warning should be printed once."""
    if not framework.is_running_legacy_hook():
        return False
    from ctxrepair.repo.hooks.setup import hooks_folder

    return framework.config_with_check(project.repo, hooks_folder(project.repo) / "pre-commit") is not None


def _run_on_request(query: CheckQuery, strict: bool) -> int:
    """`pre-commit run` by hand or in CI. No commit is waiting, and giving up would read as "Passed"."""
    project = open_project()
    if not project.repo.head():
        return 0
    if query.is_staged:
        query = _requested_change(project, query)
    report = run_check(project, query)
    print_lines(warning_list(report, project.repo, command_for(query)))
    if _blocks(project, report, strict):
        return EXIT_BLOCKED
    return 0


def _requested_change(project: Project, query: CheckQuery) -> CheckQuery:
    if refs := framework.requested_refs():
        from_ref, to_ref = refs
        return replace(query, since=from_ref, until=to_ref)
    # The check needs a change to judge, and `--all-files` names none.
    if project.staged().changed_paths(project.snapshot("HEAD")):
        notice("checking the staged change; --from-ref and --to-ref check commits")
        return query
    if trunk := trunk_behind_head(project.repo):
        notice(f"no code is staged, so checking the commits since {trunk}")
        return replace(query, since=trunk)
    if project.repo.parent("HEAD"):
        notice("no code is staged, so checking the last commit; --from-ref and --to-ref check others")
        return replace(query, commit="HEAD")
    return query


def _is_too_cold(project: Project) -> bool:
    """Whether building the first index would plainly miss the deadline."""
    if project.has_index():
        return False
    head = project.snapshot("HEAD")
    files = [path for path in head.blobs if project.shows_in(head, path)]
    return len(files) > MOST_FILES_WHEN_COLD


def _index_in_background(project: Project, apology: str) -> None:
    if problem := project.cache.write_problem():
        notice(f"{apology}: {problem}")
        return
    notice(f"{apology}; indexing in the background")
    with locked(project.cache.folder, wait=False) as no_indexer_runs:
        if not no_indexer_runs:
            return
    # The indexer takes the lock itself, so of two that start at the same moment, one leaves at once.
    arguments = ["index", "--rev", "HEAD", "--encoder", "lexical", "--background"]
    command = [sys.executable, "-P", "-m", "ctxrepair", *arguments]
    silent = subprocess.DEVNULL
    subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True)
