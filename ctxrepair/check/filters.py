"""Dropping the findings that the user has dealt with already. `index` is the one from before the change."""

from ctxrepair.check.decide import Finding
from ctxrepair.check.dismissals import pair_of, read_dismissals
from ctxrepair.check.sides import latest_version
from ctxrepair.impact.method_history import MethodHistory
from ctxrepair.index.changes import Edit, edits_between
from ctxrepair.index.history import History
from ctxrepair.index.index import Index
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import unpushed_commits


def drop_dismissed(findings: list[Finding], index: Index, new: Snapshot) -> list[Finding]:
    if not findings:
        return []
    dismissed = read_dismissals(new.repo, new.commit)
    kept = []
    for finding in findings:
        if pair_of(index.method(finding.method), index.method(finding.target)) not in dismissed:
            kept.append(finding)
    return kept


def drop_merged_in(findings: list[Finding], merge: Snapshot, amended: Snapshot) -> list[Finding]:
    """Against its first parent an amended merge holds all that was merged, which has been judged before."""
    edited_by_amend = set(map(_edited_method, edits_between(merge, amended)))
    return [finding for finding in findings if _edited_method(finding.edit) in edited_by_amend]


def drop_done_earlier(findings: list[Finding], index: Index, history: History) -> list[Finding]:
    """What the branch's unpushed commits modified is part of this change, unless it is plainly broken."""
    old = index.snapshot
    if not findings or not old.commit:
        return findings
    commits = unpushed_commits(old.repo, old.commit)
    methods = [finding.method for finding in findings]
    done = MethodHistory(index, history).modified_in(commits, methods)
    return [finding for finding in findings if finding.is_breakage or finding.method not in done]


def _edited_method(edit: Edit) -> tuple[str, str]:
    """Its path, and its name within that file."""
    return edit.path, latest_version(edit).method.local_name
