"""Where to look for a bug: lines that the user names, a method, a stack trace or the uncommitted change."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural
from ctxrepair.fix.locate.embedded import wrapped_lines
from ctxrepair.fix.locate.traces import Frame, frames_in
from ctxrepair.fix.patch import SourceFile, read_source
from ctxrepair.index.project import Project
from ctxrepair.repo.blobs import hunks
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.languages import EXTENSIONS, language_in
from ctxrepair.syntax.lexer import lex
from ctxrepair.syntax.outline import Outline
from ctxrepair.syntax.parse import parse
from ctxrepair.text import Unreadable, decode

MOST_SEARCHED = 60  # lines; each costs about a tenth of a second
MOST_FRAMES = 4
# Weights, beside the 1 of the line that a trace's innermost frame names.
UNCOMMITTED_LINE = 0.5
AROUND_A_FRAME = 0.3  # another line of its method
LINES_TO_HALVE = 10  # that weight is halved at this distance

_PATH_AND_LINES = re.compile(r"(?P<path>.+?):(?P<line>\d{1,9})(?:-(?P<end>\d{1,9})|:\d+)?:?", re.DOTALL)

Weights = dict[tuple[str, int], float]  # by path and line


class Place(NamedTuple):
    file: SourceFile
    line: int
    end_line: int
    weight: float = 1  # the chance that the bug is here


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

    def named(self, text: str) -> list[Place]:
        """The one place of `PATH:LINE[-END]`, or else each line of code of the named methods."""
        if place := self._named_lines(text):
            return [place]
        return self._lines_of_methods(text)

    def from_failure(self, output: str) -> list[Place]:
        """The methods of a stack trace, innermost first, and the lines changed since the last commit."""
        weights = dict.fromkeys(self._uncommitted_lines(), UNCOMMITTED_LINE)
        frames = [frame for frame in frames_in(output, self.snapshot.blobs) if self._shows(frame.path)]
        for depth, frame in enumerate(frames[:MOST_FRAMES], 1):
            for line, weight in self._lines_around(frame):
                weights[frame.path, line] = weights.get((frame.path, line), 0) + weight / depth
        places = self._heaviest_code_lines(weights)
        if not places:
            cure = "name the place, as in PATH:LINE or Foo#bar"
            raise CtxError(f"the failure names no production code, and none has changed; {cure}")
        return places

    def file(self, path: str) -> SourceFile:
        if path not in self._files:
            self._files[path] = read_source(self.snapshot, path, self.on_disk and path not in self._unsaved)
        return self._files[path]

    def _shows(self, path: str) -> bool:
        return self.project.shows_in(self.snapshot, path)

    def _named_lines(self, text: str) -> Place | None:
        """None unless the text is `PATH:LINE[-END]` for a source file. This needs no index."""
        given = _PATH_AND_LINES.fullmatch(text)
        if given is None:
            return None
        path = self.project.repo.relative_path(given["path"])
        if path not in self.snapshot.blobs:
            path = given["path"]  # as our own JSON gives it: from the root
        if path not in self.snapshot.blobs:
            return None
        if not language_in(self.snapshot, path):
            supported = ", ".join(EXTENSIONS)
            raise CtxError(f"{given['path']} is not in a supported language; those are {supported}")
        file = self.file(path)
        line = int(given["line"])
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
        weights: Weights = {}
        for method in map(index.method, numbers):
            for line in range(method.line, method.end_line + 1):
                weights[method.path, line] = 1.0
        places = self._heaviest_code_lines(weights)
        if not places:
            for path, line in weights:
                _require_editable(self.file(path), range(line, line + 1))
            raise CtxError(f"{text} has no line of code to change; name another method")
        return places

    def _lines_around(self, frame: Frame) -> Iterator[tuple[int, float]]:
        """Each line of the frame's method, with its weight."""
        method = _outline(self.file(frame.path)).method_at(frame.line)
        if method is None:
            yield frame.line, 1
            return
        for line in range(method.line, method.end_line + 1):
            distance = abs(line - frame.line)
            if distance == 0:
                yield line, 1
            else:
                yield line, AROUND_A_FRAME / (1 + distance / LINES_TO_HALVE)

    def _uncommitted_lines(self) -> Iterator[tuple[str, int]]:
        committed = self.project.at_commit(self.snapshot.commit)
        for path in self.snapshot.changed_paths(committed):
            if path not in self.snapshot.blobs or not self._shows(path):
                continue
            try:
                new_text = "\n".join([*self.file(path).lines, ""])
                old_text = decode(committed.read(path)).text if path in committed.blobs else ""
            except CtxError:
                continue
            old_text = old_text.replace("\r\n", "\n")
            for hunk in hunks(old_text.encode(errors="replace"), new_text.encode(errors="replace")):
                # Where lines were deleted, the line before them stands for the gap.
                for line in range(hunk.new_start, hunk.new_start + max(hunk.new_count, 1)):
                    yield path, line

    def _heaviest_code_lines(self, weights: Weights) -> list[Place]:
        """Heaviest first, with weights that add up to 1."""
        code_lines: dict[str, set[int]] = {}
        places = []
        for (path, line), weight in weights.items():
            if path not in code_lines:
                code_lines[path] = _code_lines(self.file(path))
            if line in code_lines[path]:
                places.append(Place(self.file(path), line, line, weight))
        places.sort(key=lambda place: -place.weight)
        if len(places) > MOST_SEARCHED:
            notice(f"searching {MOST_SEARCHED} of {len(places):,} lines; PATH:LINE-END names others")
            del places[MOST_SEARCHED:]
        total = sum(place.weight for place in places)
        return [place._replace(weight=place.weight / total) for place in places]


def _require_editable(file: SourceFile, lines: range) -> None:
    if wrapped_lines(file).isdisjoint(lines):
        return
    shown = file.repo.shown_path(file.path)
    if file.language.name == "notebook":
        raise CtxError(f"{shown} is a notebook, which fix does not edit; move the code to a module first")
    raise CtxError(f"{shown}:{lines.start} takes in markup, which fix does not edit; name lines of a script")


def _outline(file: SourceFile) -> Outline:
    try:
        return definitions(parse(file.language, file.source.text))
    except Unreadable as problem:
        raise CtxError(f"{file.repo.shown_path(file.path)} {problem}; name a place in another file") from None


def _code_lines(file: SourceFile) -> set[int]:
    """Not comments, docstrings, lone brackets or the headers of methods."""
    skipped = _prose_and_header_lines(_outline(file)) | wrapped_lines(file)
    code_lines = set()
    for number, text in enumerate(file.lines, 1):
        if number not in skipped and any(token[-1].isalnum() for token in lex(file.language, [text])):
            code_lines.add(number)
    return code_lines


def _prose_and_header_lines(outline: Outline) -> set[int]:
    line_at = outline.parsed.line_at
    lines: set[int] = set()
    for start, end in outline.comments:
        # A comment's first line may hold code too, and a docstring's does not.
        lines.update(range(line_at(start) + 1, line_at(end - 1) + 1))
        if outline.parsed.code.startswith((b'"', b"'"), start):
            lines.add(line_at(start))
    for method in outline.methods:
        header_end = line_at(method.header_end)
        if header_end < method.end_line:
            lines.update(range(method.line, header_end + 1))
    return lines
