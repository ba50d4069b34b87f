"""The edits of warnings as diffs for `git apply`, one by one or all together."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ctxrepair.check.report import CheckReport
from ctxrepair.impact.report import Result
from ctxrepair.index.texts import Texts
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.diffs import CONTEXT_LINES, git_diff
from ctxrepair.syntax.editing import LineEdit, edited_text, written_lines
from ctxrepair.syntax.hunks import line_hunks, new_slice, old_slice
from ctxrepair.text import decode

# Where several warnings patch one file, more context would soon hold a line that another patch changes.
CONTEXT_IN_SHARED_FILE = 1


def with_patches(warnings: list[Result], snapshot: Snapshot) -> list[Result]:
    """A warning loses its edits if its file's encoding cannot hold them."""
    patches_in: dict[str, int] = {}
    for warning in warnings:
        for path in by_file(warning.edits):
            patches_in[path] = patches_in.get(path, 0) + 1
    files = {}
    for path, content in snapshot.read_many(patches_in).items():
        context = CONTEXT_LINES if patches_in[path] == 1 else CONTEXT_IN_SHARED_FILE
        files[path] = _FileToPatch(snapshot, path, content or b"", context)

    patched = []
    for warning in warnings:
        try:
            patch = "".join(files[path].diff(edits) for path, edits in by_file(warning.edits).items())
            patched.append(replace(warning, patch=patch or None))
        except UnicodeEncodeError:
            patched.append(replace(warning, edits=()))
    return patched


def combined_patch(report: CheckReport) -> tuple[str, list[Result]]:
    """One diff for all warnings, and those that it leaves out: they have no edits, or ones that clash."""
    if report.texts is None:
        return "", []
    snapshot = report.texts.snapshot
    plan = EditPlan(report.texts)
    left_out = []
    for warning in report.results:
        if not warning.edits or not plan.add(warning.edits):
            left_out.append(warning)
    diffs = []
    for path, edits in by_file(plan.edits()).items():
        diffs.append(_FileToPatch(snapshot, path, snapshot.read(path), CONTEXT_LINES).diff(edits))
    return "".join(diffs), left_out


def by_file(edits: Iterable[LineEdit]) -> dict[str, list[LineEdit]]:
    grouped: dict[str, list[LineEdit]] = {}
    for edit in edits:
        grouped.setdefault(edit.path, []).append(edit)
    return grouped


class _FileToPatch:
    def __init__(self, snapshot: Snapshot, path: str, content: bytes, context: int) -> None:
        self._repo = snapshot.repo
        self._path = path
        self._content = content
        self._context = context
        self._source = decode(content)
        self._written = written_lines(self._source.text)

    def diff(self, edits: list[LineEdit]) -> str:
        edited = self._source.encode(edited_text(self._written, edits))
        if edited == self._content:
            return ""
        return git_diff(self._repo, self._path, self._content, edited, self._source.encoding, self._context)


class EditPlan:
    """Edits of several warnings that can all be made at once."""

    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._edit_at: dict[tuple[str, int], LineEdit] = {}  # by path and slot

    def add(self, edits: Sequence[LineEdit]) -> bool:
        """Takes all of a warning's edits, or none if one of them clashes with the plan."""
        accepted = []
        for edit in edits:
            merged = self._merged_with_plan(edit)
            if merged is None:
                return False
            accepted.append(merged)
        for edit in accepted:
            for slot in _slots(edit):
                self._edit_at[edit.path, slot] = edit
        return True

    def edits(self) -> list[LineEdit]:
        return list(dict.fromkeys(self._edit_at.values()))

    def _merged_with_plan(self, edit: LineEdit) -> LineEdit | None:
        for slot in _slots(edit):
            if other := self._edit_at.get((edit.path, slot)):
                return _merged(self._texts.lines(edit.path) or (), other, edit)
        return edit


def _slots(edit: LineEdit) -> range:
    """Line n is slot 2n, and the gap above it slot 2n - 1."""
    if edit.end_line < edit.line:
        return range(2 * edit.line - 1, 2 * edit.line)
    return range(2 * edit.line, 2 * edit.end_line + 1)


def _merged(file_lines: Sequence[str], first: LineEdit, second: LineEdit) -> LineEdit | None:
    """Two edits of the same lines as one, as when a line uses two names that were both changed."""
    if _slots(first) != _slots(second):
        return None
    if first.end_line < first.line:
        is_new = not set(second.lines) <= set(first.lines)
        return first._replace(lines=first.lines + second.lines) if is_new else first
    if first == second:
        return first
    if not first.lines or not second.lines:
        return None

    words = _words(file_lines[first.line - 1 : first.end_line])
    splices = set()
    for edit in (first, second):
        new_words = _words(edit.lines)
        for hunk in line_hunks(words, new_words):
            removed = old_slice(hunk)
            splices.add((removed.start, removed.stop, "".join(new_words[new_slice(hunk)])))
    next_start = len(words) + 1
    for start, stop, text in sorted(splices, reverse=True):
        if stop >= next_start:
            return None
        words[start:stop] = [text]
        next_start = start
    return first._replace(lines=tuple("".join(words).split("\n")))


def _words(lines: Sequence[str]) -> list[str]:
    return re.findall(r"\w+|\W", "\n".join(lines))
