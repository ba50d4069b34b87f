"""One `check`: from a change to the warnings that it deserves."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ctxrepair.check import dismissals
from ctxrepair.check.change import Change
from ctxrepair.check.choosing import Candidate, choose_warnings, likeliest
from ctxrepair.check.filters import drop_broken_in, drop_dismissed, drop_files_done_earlier
from ctxrepair.check.report import CheckReport
from ctxrepair.check.sides import find_sides
from ctxrepair.check.sources import find_certain, find_doubts
from ctxrepair.errors import CtxError
from ctxrepair.feedback import checkpoint, notice, plural, recorded
from ctxrepair.index.project import Project
from ctxrepair.repo.settings import SENSITIVITIES
from ctxrepair.repo.state import Replay

# Is given the certain warnings as soon as they are known, in case the rest takes too long.
EarlyReport = Callable[[CheckReport], None]


@dataclass(frozen=True)
class CheckQuery:
    """With none of `since`, `commit` and `worktree`, the staged change."""

    since: str | None = None
    commit: str | None = None
    history: bool = True
    sensitivity: str | None = None
    list_targets: bool = True  # listing them when there is no warning costs a second index
    worktree: bool = False  # all that is uncommitted; with `since`, that and the branch's commits
    top: int | None = None  # list this many however unsure, or all with 0, in place of the warnings
    until: str = "HEAD"  # where the commits since `since` end
    unasked: bool = False  # run by a hook or an editor, which want no diffs and no remark on every merge
    anchors: bool = False  # give each warning its line in the diff
    summary: bool = False  # sum up the changed API and the untested code

    @property
    def is_staged(self) -> bool:
        return self.since is None and self.commit is None and not self.worktree


def run_check(project: Project, query: CheckQuery, early: EarlyReport | None = None) -> CheckReport:
    with recorded() as notices:
        sides = find_sides(project, query.since, query.commit, query.worktree, query.until)
        change = Change(project, sides.old, sides.new, sides.uncommitted)
        report = _judge_replay(change, sides.replay, query) if sides.replay else judge(change, query, early)

        if query.summary:
            from ctxrepair.check.summary import summarise

            report = replace(report, summary=summarise(change))
        if query.is_staged and report.results:
            from ctxrepair.check.unstaged import mark_unstaged

            marked = mark_unstaged(list(report.results), change.new_texts, change.working_tree)
            report = replace(report, results=tuple(marked))
        if not query.unasked:
            _say_what_lies_outside(change, query)
    return replace(report, notices=tuple(notices))


def judge(change: Change, query: CheckQuery, early: EarlyReport | None = None) -> CheckReport:
    """The check of any two snapshots. Of the query, this does not read which change it names."""
    sensitivity = _sensitivity(change, query)
    if not change.paths:
        return _report(change, query, [])

    broken = find_certain(change)
    certain = drop_dismissed(broken, change)
    if early:
        early(_report(change, query, certain))

    checkpoint()
    doubts = find_doubts(change, query.history, sensitivity if query.top is None else None, query.unasked)
    doubts = drop_files_done_earlier(drop_dismissed(doubts, change), change)
    doubts = _away_from_dismissed(doubts, broken, certain)
    checkpoint()
    return _report(change, query, certain + doubts)


def _away_from_dismissed(
    doubts: list[Candidate], broken: list[Candidate], kept: list[Candidate]
) -> list[Candidate]:
    """A broken line that was dismissed must not come back as a doubt."""
    dismissed = set(map(_line_of, broken)) - set(map(_line_of, kept))
    return [doubt for doubt in doubts if _line_of(doubt) not in dismissed]


def _line_of(candidate: Candidate) -> tuple[str, int]:
    return candidate.result.method.path, candidate.result.line


def _judge_replay(change: Change, replay: Replay, query: CheckQuery) -> CheckReport:
    """What it repeats was judged when it was first made. What only the two sides together break is new."""
    passed_over = f"a {replay.operation} is not checked"
    if replay.origin:
        passed_over += ", except for code that it breaks"
    if replay.with_own_edits:
        notice(f"{passed_over}; nor are the edits that you made along with it")
    elif not query.unasked:  # a hook has nothing to apologise for
        notice(passed_over)

    if not replay.origin:  # a mailed patch or a new message has no other side to compare with
        return _report(change, query, [])
    certain = drop_dismissed(find_certain(change), change)
    return _report(change, query, drop_broken_in(replay.origin, certain, change))


def _sensitivity(change: Change, query: CheckQuery) -> str:
    sensitivity = query.sensitivity or change.project.settings.sensitivity
    if sensitivity not in SENSITIVITIES:
        raise CtxError(f"the sensitivity must be one of {', '.join(SENSITIVITIES)}")
    return sensitivity


def _report(change: Change, query: CheckQuery, candidates: list[Candidate]) -> CheckReport:
    """Most commits need none of the later steps, so each is imported only when it is reached."""
    sensitivity = _sensitivity(change, query)
    if query.top is None:
        warnings, more_certain, more_doubts = choose_warnings(candidates, sensitivity)
    elif query.top >= 0:
        warnings, more_certain, more_doubts = likeliest(candidates, query.top, sensitivity)
    else:
        raise CtxError("top cannot be negative; give a count, or 0 for all")

    if warnings and not query.unasked:
        from ctxrepair.check.patches import with_patches

        warnings = with_patches(warnings, change.new)
    if query.anchors:
        from ctxrepair.check.anchors import Anchors

        anchors = Anchors(change)
        warnings = [replace(warning, anchor=anchors.of(warning)) for warning in warnings]

    targets = []
    if query.list_targets or (warnings and not query.unasked):
        from ctxrepair.check.changed import changed_places

        targets = changed_places(change) + [warning.target for warning in warnings]
    return CheckReport(
        targets=tuple(dict.fromkeys(targets)),
        results=tuple(warnings),
        warned=any(candidate.warns(sensitivity) for candidate in candidates),
        more_certain=more_certain,
        more_doubts=more_doubts,
        texts=change.new_texts,
    )


def _say_what_lies_outside(change: Change, query: CheckQuery) -> None:
    """Someone who asks about an edit that is not in the change must not take silence for an all-clear."""
    edited = []
    if not query.worktree and query.commit is None and query.until == "HEAD" and change.project.repo.root:
        edited = [path for path in change.new.changed_paths(change.working_tree) if path != dismissals.FILE]
    if change.paths:  # a stray untracked file is not worth a remark on every run
        edited = [path for path in edited if path in change.new.blobs]

    files = plural(len(edited), "file")
    if change.paths and edited:
        state = "staged" if query.is_staged else "committed"
        notice(f"edits to {files} are not {state}, and so not checked; --worktree checks them too")
    elif edited:
        notice(f"{_why_empty(query)}, so nothing was checked; --worktree checks your edits to {files}")
    elif not change.paths:
        notice(f"{_why_empty(query)}, so nothing was checked")


def _why_empty(query: CheckQuery) -> str:
    if query.since is not None:
        return f"no file has changed since {query.since}"
    if query.commit is not None:
        return f"{query.commit} changes no file"
    if query.worktree:
        return "nothing is uncommitted"
    return "nothing is staged"
