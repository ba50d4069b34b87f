"""The places that a user names: some lines, or the lines of a method."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural
from ctxrepair.fix.locate.code_lines import searchable_lines
from ctxrepair.fix.locate.embedded import wrapped_lines
from ctxrepair.fix.patch import SourceFile, read_source
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.languages import EXTENSIONS, language_in

MOST_SEARCHED = 60  # lines; each costs about a tenth of a second

# As people write a place, and as compilers print one: a.c:42-45, a.c:42:7, a.cs(42,7) and A.java:[42,7].
_PATH_AND_LINES = re.compile(
    r"(?P<path>.+?)(?::(?P<line>\d{1,9})(?:-(?P<end>\d{1,9})|:\d+)?"
    r"|(?::?[(\[])(?P<first>\d{1,9})[\d, ]*[)\]]):?",
    re.DOTALL,
)


class Place(NamedTuple):
    file: SourceFile
    line: int
    end_line: int
    weight: float = 1  # the chance that the bug is here
    error: str = ""  # what the failure says is wrong
    fails_elsewhere: bool = False  # that message is about another line


class Locator:
    """Finds places in one snapshot. With `on_disk`, files are read as they are in the working tree."""

    def __init__(
        self, project: Project, snapshot: Snapshot, on_disk: bool, unsaved: Collection[str] = ()
    ) -> None:
        self.project = project
        self.snapshot = snapshot
        self.on_disk = on_disk
        self._unsaved = unsaved  # files that the snapshot alone has right
        self._files: dict[str, SourceFile] = {}
        self._searchable: dict[str, set[int]] = {}

    def named(self, text: str) -> list[Place]:
        """The one place of `PATH:LINE[-END]`, or else each line of code of the named methods."""
        if place := self._named_lines(text):
            return [place]
        if text.endswith(":") and self._tracked_path(text[:-1]):
            raise CtxError(f"{text} lacks a line number; give one, as in {text}42")
        return self._lines_of_methods(text)

    def file(self, path: str) -> SourceFile:
        if path not in self._files:
            self._files[path] = read_source(self.snapshot, path, self.on_disk and path not in self._unsaved)
        return self._files[path]

    def searchable_lines(self, path: str) -> set[int]:
        if path not in self._searchable:
            self._searchable[path] = searchable_lines(self.file(path))
        return self._searchable[path]

    def _tracked_path(self, given: str) -> str | None:
        """From the current folder, or as our own JSON gives it: from the root. Windows has other slashes."""
        for spelling in (given, given.replace("\\", "/")):
            for path in (self.project.repo.relative_path(spelling), spelling):
                if path in self.snapshot.blobs:
                    return path
        return None

    def _named_lines(self, text: str) -> Place | None:
        """None unless the text is `PATH:LINE[-END]` for a source file. This needs no index."""
        given = _PATH_AND_LINES.fullmatch(text)
        if given is None:
            return None
        path = self._tracked_path(given["path"])
        if path is None:
            return None
        if not language_in(self.snapshot, path):
            supported = ", ".join(EXTENSIONS)
            raise CtxError(f"{given['path']} is not in a supported language; those are {supported}")
        file = self.file(path)
        line = int(given["line"] or given["first"])
        end_line = int(given["end"] or line)
        if line > end_line:
            raise CtxError(f"the range {line}-{end_line} runs backwards; give {end_line}-{line}")
        if not 1 <= line <= end_line <= len(file.lines):
            advice = f"give a line from 1 to {len(file.lines)}" if file.lines else "name a file with code"
            raise CtxError(f"{given['path']} has {plural(len(file.lines), 'line')}; {advice}")
        _require_editable(file, range(line, end_line + 1))
        return Place(file, line, end_line)

    def _lines_of_methods(self, text: str) -> list[Place]:
        from ctxrepair.index.targets import resolve

        index, numbers = resolve(self.project, self.snapshot, [text])
        lines = []
        for method in map(index.method, numbers):
            lines += [(method.path, line) for line in range(method.line, method.end_line + 1)]
        searchable = [
            (path, line) for path, line in dict.fromkeys(lines) if line in self.searchable_lines(path)
        ]
        if not searchable:
            for path, line in lines:
                _require_editable(self.file(path), range(line, line + 1))
            raise CtxError(f"{text} has no line of code to change; name another method")
        return [Place(self.file(path), line, line, 1 / len(searchable)) for path, line in searchable]


def at_most(count: int, places: list[Place]) -> list[Place]:
    """The first of some places that the user named, with weights that add up to 1 again."""
    if len(places) <= count:
        return places
    notice(f"searching {count} of {len(places):,} lines; PATH:LINE-END names others")
    total = sum(place.weight for place in places[:count])
    return [place._replace(weight=place.weight / total) for place in places[:count]]


def _require_editable(file: SourceFile, lines: range) -> None:
    if wrapped_lines(file).isdisjoint(lines):
        return
    shown = file.repo.shown_path(file.path)
    if file.language.name == "notebook":
        raise CtxError(f"{shown} is a notebook, which fix does not edit; move the code to a module first")
    raise CtxError(f"{shown}:{lines.start} takes in markup, which fix does not edit; name lines of a script")
