"""Writing the warnings' patches to the working tree, and never to the index.

A working file may differ from the one that was judged. An edit then moves with its lines, and a warning whose
lines were themselves edited is left alone, so nothing that the user wrote is lost.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ctxrepair.check.patches import EditPlan, by_file
from ctxrepair.check.report import CheckReport
from ctxrepair.check.unstaged import adds_missing_name, moved, touches
from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.impact.report import Result
from ctxrepair.index.texts import ChangedFile, Lines
from ctxrepair.repo.git import Repository
from ctxrepair.repo.writing import rewrite_files
from ctxrepair.syntax.editing import LineEdit, decode_working_file, edited_text, written_lines
from ctxrepair.text import Unreadable, split_lines


class _WorkingFile:
    def __init__(self, repo: Repository, path: str, judged: Lines) -> None:
        """Raises `OSError` or `Unreadable` if it is no longer a text file."""
        assert repo.root
        self._shown = repo.shown_path(path)
        self._content = (repo.root / path).read_bytes()
        self._source = decode_working_file(repo, path, self._content)
        self.since_judged = ChangedFile(path, judged, split_lines(self._source.text))

    def can_hold(self, edit: LineEdit) -> bool:
        try:
            self._source.encode("".join(edit.lines))
        except UnicodeEncodeError:
            return False
        return True

    def rewritten(self, edits: list[LineEdit], on_disk: bytes | None) -> bytes:
        if on_disk != self._content:
            raise CtxError(f"{self._shown} changed just now, so nothing was written; run the command again")
        edits = [moved(self.since_judged, edit) for edit in edits]
        return self._source.encode(edited_text(written_lines(self._source.text), edits))


def apply_warnings(repo: Repository, report: CheckReport, warnings: Sequence[Result]) -> CheckReport:
    """Gives the report with `applied` filled in. Each patch is written whole or not at all."""
    ranks = {id(result): rank for rank, result in enumerate(report.results, 1)}
    if any(id(warning) not in ranks for warning in warnings):
        raise CtxError("a warning belongs to another report; choose among this one's `results`")
    with_edits = [warning for warning in warnings if warning.edits]
    if not report.texts or not with_edits:
        return replace(report, applied=())
    _require_its_working_tree(repo, report.texts.snapshot.repo, report.texts.snapshot.commit)

    files = _working_files(repo, report, with_edits)
    plan = EditPlan(report.texts)
    applied = []
    for warning in with_edits:
        obstacle = _obstacle(warning, files)
        if not obstacle and not plan.add(warning.edits):
            obstacle = "another patch changes the same code"
        if obstacle:
            notice(f"{repo.shown_path(warning.method.path)}:{warning.line} is not patched, as {obstacle}")
        else:
            applied.append(ranks[id(warning)])

    rewrites = {}
    for path, edits in by_file(plan.edits()).items():
        rewrites[path] = partial(files[path].rewritten, edits)
    rewrite_files(repo, rewrites)
    return replace(report, applied=tuple(applied))


def _require_its_working_tree(repo: Repository, judged_in: Repository, commit: str | None) -> None:
    if judged_in.git_dir != repo.git_dir:
        raise CtxError("the report is of another repository; apply it in the workspace that made it")
    if repo.root is None:
        raise CtxError("there is no working tree here to write to; run this in a checkout")
    # Elsewhere the lines may be the same, but the change that they are to follow has not been made.
    if commit and repo.merge_base(commit, "HEAD") != commit:
        raise CtxError("that commit is not on this branch, so nothing was written; check it out first")


def _working_files(repo: Repository, report: CheckReport, warnings: list[Result]) -> dict[str, _WorkingFile]:
    """Of those that the warnings edit, the ones that are still there."""
    paths: set[str] = set()
    for warning in warnings:
        paths.update(by_file(warning.edits))
    files = {}
    for path in paths:
        try:
            files[path] = _WorkingFile(repo, path, report.lines(path))
        except (OSError, Unreadable):
            continue
    return files


def _obstacle(warning: Result, files: dict[str, _WorkingFile]) -> str | None:
    for edit in warning.edits:
        file = files.get(edit.path)
        if file is None:
            return "its file is not in the working tree as text"
        if touches(file.since_judged, edit) or adds_missing_name(warning, file.since_judged):
            return "it has been edited since"
        if not file.can_hold(edit):
            return "its file's encoding cannot hold the new text"
    return None
