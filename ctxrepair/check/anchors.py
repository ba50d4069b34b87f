"""Where in a change's diff a warning belongs. A pull request shows alerts only on changed lines."""

from functools import cached_property

from ctxrepair.check.change import Change
from ctxrepair.impact.reasons import Location
from ctxrepair.impact.report import Result
from ctxrepair.index.places import Place
from ctxrepair.repo.blobs import Hunk, hunks

LEAST_SHARE_IF_MOVED = 0.5  # of a new file's lines that a removed one had; Git takes the same for a rename


class Anchors:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._hunks: dict[str, list[Hunk]] = {}

    def of(self, warning: Result) -> Location | None:
        """An added line, the nearer to the cause the better. None if the change only removes whole files."""
        own = Location(warning.method.path, warning.line)
        if self._added_line(own.path, own.line, own.line):
            return own
        return self._near(warning.target) or self._anywhere

    def _near(self, target: Place) -> Location | None:
        if inside := self._added_line(target.path, target.line, target.end_line):
            return inside
        additions = [hunk for hunk in self._hunks_of(target.path) if hunk.new_count]
        if not additions:
            return None
        nearest = min(additions, key=lambda hunk: abs(hunk.new_start - target.line))
        return Location(target.path, nearest.new_start)

    @cached_property
    def _anywhere(self) -> Location | None:
        """Where the change adds no line at all, the one above a gap is at least in the diff."""
        above_a_gap = None
        for path in self._change.files:
            for hunk in self._hunks_of(path):
                if hunk.new_count:
                    return Location(path, hunk.new_start)
                above_a_gap = above_a_gap or Location(path, max(hunk.new_start, 1))
        return above_a_gap

    def _added_line(self, path: str, first: int, last: int) -> Location | None:
        for hunk in self._hunks_of(path):
            if hunk.new_count and hunk.new_start <= last and first < hunk.new_start + hunk.new_count:
                return Location(path, max(hunk.new_start, first))
        return None

    def _hunks_of(self, path: str) -> list[Hunk]:
        """By Git's own algorithm, since only its idea of the changed lines counts here."""
        change = self._change
        if path not in change.files or not change.files[path].new_lines:
            return []
        if path not in self._hunks:
            origin = self._origin(path)
            old = change.old.read(origin) if origin else b""
            self._hunks[path] = hunks(old, change.new.read(path))
        return self._hunks[path]

    def _origin(self, path: str) -> str | None:
        """What the diff compares a file with: itself, the file that it was moved from, or nothing."""
        change = self._change
        if path in change.old.blobs:
            return path
        if same := self._removed_by_blob.get(change.new.blobs[path]):
            return same
        lines = set(change.files[path].new_lines)
        origin, most_shared = None, LEAST_SHARE_IF_MOVED * len(lines)
        for removed in self._removed_by_blob.values():
            shared = len(lines.intersection(change.files[removed].old_lines))
            if shared >= most_shared:
                origin, most_shared = removed, shared
        return origin

    @cached_property
    def _removed_by_blob(self) -> dict[str, str]:
        change = self._change
        return {change.old.blobs[path]: path for path in change.files if path not in change.new.blobs}
