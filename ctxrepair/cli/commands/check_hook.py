"""The check as a commit runs it: quiet, on a deadline, and never the reason that a commit fails."""

import os
import subprocess
import sys
import threading
from dataclasses import replace

from ctxrepair.check.query import CheckQuery, run_check
from ctxrepair.cli.output.check import warning_list
from ctxrepair.cli.output.results import print_lines
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, quiet
from ctxrepair.files import locked
from ctxrepair.impact.report import Report
from ctxrepair.index.project import Project, open_project
from ctxrepair.repo.committing import inside_commit
from ctxrepair.repo.hooks import framework
from ctxrepair.repo.hooks.setup import hooks_folder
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
        report = _within_deadline(project, replace(query, unasked=True))
        print_lines(warning_list(report, project.repo))
    except CtxError as error:
        notice(f"this commit is not checked: {error}")
        return 0
    except Exception as error:
        notice(f"this commit is not checked: {error!r}")
        return 0
    if _blocks(project, report, strict):
        notice("the commit is blocked; `git commit --no-verify` lets it through")
        return EXIT_BLOCKED
    return 0


def _blocks(project: Project, report: Report, strict: bool) -> bool:
    return bool(report.results) and (strict or project.settings.block)


def _framework_will_run_it(project: Project) -> bool:
    """Our own hook may be installed as well, and each warning should be printed once."""
    if not framework.is_running_legacy_hook():
        return False
    return framework.config_with_check(project.repo, hooks_folder(project.repo) / "pre-commit") is not None


def _run_on_request(query: CheckQuery, strict: bool) -> int:
    """`pre-commit run` by hand or in CI. No commit is waiting, and giving up would read as "Passed"."""
    project = open_project()
    if not project.repo.head():
        return 0
    if query.since is None and query.commit is None:
        query = _requested_change(project, query)
    report = run_check(project, query)
    print_lines(warning_list(report, project.repo))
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
    notice("nothing is checked, as no code is staged and this clone has only one commit")
    return query


def _within_deadline(project: Project, query: CheckQuery) -> Report:
    """The report, unless time runs out: then the process exits from the timer's thread."""
    if _is_too_cold(project):
        _index_in_background(project, "the cache is cold")
        return Report()

    finishing = threading.Lock()  # whoever takes it first has the last word

    def give_up() -> None:
        if finishing.acquire(blocking=False):
            try:
                _index_in_background(project, f"it took over {project.settings.deadline:g} s (ctx.deadline)")
            finally:
                os._exit(0)

    timer = threading.Timer(min(project.settings.deadline, threading.TIMEOUT_MAX), give_up)
    timer.daemon = True
    timer.start()
    try:
        with quiet() as notices:
            report = run_check(project, query)
    finally:
        finishing.acquire()
        timer.cancel()
    for text in notices:  # they name what was passed over, so that silence means an all-clear
        notice(text)
    return report


def _is_too_cold(project: Project) -> bool:
    """Whether building the first index would plainly miss the deadline."""
    if project.has_index():
        return False
    files = list(filter(project.shows, project.snapshot("HEAD").blobs))
    return len(files) > MOST_FILES_WHEN_COLD


def _index_in_background(project: Project, why: str) -> None:
    if problem := project.cache.write_problem():
        notice(f"this commit is not checked, as {why}: {problem}")
        return
    notice(f"this commit is not checked, as {why}; indexing in the background")
    with locked(project.cache.folder, wait=False) as no_indexer_runs:
        if not no_indexer_runs:
            return
    # The indexer takes the lock itself, so of two that start at the same moment, one leaves at once.
    arguments = ["index", "--rev", "HEAD", "--encoder", "lexical", "--background"]
    command = [sys.executable, "-P", "-m", "ctxrepair", *arguments]
    silent = subprocess.DEVNULL
    subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent, start_new_session=True)
