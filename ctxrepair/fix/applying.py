"""Writing a report's suggestion to the working tree, and the same edit to its twins."""

from collections.abc import Sequence
from dataclasses import replace

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural
from ctxrepair.fix.patch import Patch, apply
from ctxrepair.fix.report import FixReport, Twin
from ctxrepair.fix.twins import find_twins
from ctxrepair.index.project import Project


def apply_suggestion(project: Project, report: FixReport, rank: int, everywhere: bool) -> FixReport:
    """Gives the report with `applied` and `elsewhere` filled in."""
    if not 1 <= rank <= len(report.results):
        offered = plural(len(report.results), "suggestion")
        raise CtxError(
            f"there is no suggestion {rank} among {offered}, so nothing was applied; leave out --apply"
        )
    patch = report.results[rank - 1].patch
    _check_is_for(project, patch)
    twins = _twins_if_any(project, patch)  # while the file still holds the bug
    patches = [patch]
    if everywhere:
        patches += [twin.patch for twin in twins]
    apply(patches)
    return replace(report, applied=rank, elsewhere=twins)


def apply_twins(project: Project, report: FixReport, twins: Sequence[Twin]) -> None:
    """`report` comes from `apply_suggestion`, and `twins` are some of its `elsewhere`."""
    if report.applied is None:
        raise CtxError("no suggestion of this report was applied; give the report that `apply` returned")
    if any(twin not in (report.elsewhere or ()) for twin in twins):
        raise CtxError("a twin belongs to another report; choose among this one's `elsewhere`")
    applied = report.results[report.applied - 1].patch
    _check_is_for(project, applied)
    distinct = dict.fromkeys(twin.patch for twin in twins)
    apply(list(distinct), after=applied)


def _check_is_for(project: Project, patch: Patch) -> None:
    if patch.file.repo.git_dir != project.repo.git_dir:
        raise CtxError("the report is of another repository; apply it in the workspace that made it")


def _twins_if_any(project: Project, patch: Patch) -> tuple[Twin, ...]:
    """A failure to look for them is no reason to withhold the fix itself."""
    try:
        return find_twins(project, patch)
    except CtxError as problem:
        notice(f"could not look for the same bug elsewhere: {problem}")
        return ()
