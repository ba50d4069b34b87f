"""Where to look for a bug: lines that the user names, a method, a stack trace or the uncommitted change."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural
from ctxrepair.fix.locate.traces import frames_in
from ctxrepair.fix.patch import SourceFile, read_source
from ctxrepair.index.project import Project
from ctxrepair.repo.blobs import hunks
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.extract import definitions
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import lex
from ctxrepair.syntax.outline import Outline
from ctxrepair.syntax.parse import parse
from ctxrepair.text import Unreadable, decode

MOST_SEARCHED = 60  # lines; each costs about a tenth of a second
MOST_FRAMES = 4
AROUND_A_FRAME = 0.3  # the weight of a neighbour in its method, beside that of the line that a trace names

_LINES = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9})|:\d+)?:?", re.DOTALL)


class Place(NamedTuple):
    file: SourceFile
    line: int
    end_line: int
    weight: float = 1  # the chance that the bug is here


class Locator:
    def __init__(self, project: Project, snapshot: Snapshot, on_disk: bool) -> None:
        self.project, self.snapshot, self.on_disk = project, snapshot, on_disk
        self._files: dict[str, SourceFile] = {}

    def file(self, path: str) -> SourceFile:
        if path not in self._files:
            self._files[path] = read_source(self.snapshot, path, self.on_disk)
        return self._files[path]

    def named_lines(self, text: str) -> Place | None:
        """None unless the text is `PATH:LINE[-END]` for a source file. This needs no index."""
        given = _LINES.fullmatch(text)
        paths = (self.project.repo.relative_path(given[1]), given[1]) if given else ()
        if not given or not (path := next((each for each in paths if each in self.snapshot.blobs), None)):
            return None
        file, line, end_line = self.file(path), int(given[2]), int(given[3] or given[2])
        if line > end_line:
            raise CtxError(f"the range {line}-{end_line} runs backwards; give {end_line}-{line}")
        if not 1 <= line <= end_line <= len(file.lines):
            advice = f"give a line from 1 to {len(file.lines)}" if file.lines else "name a file with code"
            raise CtxError(f"{given[1]} has {plural(len(file.lines), 'line')}; {advice}")
        return Place(file, line, end_line)

    def in_methods(self, text: str) -> list[Place]:
        from ctxrepair.index.targets import resolve

        index, methods = resolve(self.project, self.snapshot, [text])
        found = map(index.method, methods)
        lines = {(each.path, line): 1.0 for each in found for line in range(each.line, each.end_line + 1)}
        return self._weighed(lines, f"{text} has no line of code to change; name another method")

    def from_failure(self, output: str) -> list[Place]:
        """The methods of a stack trace, innermost first, and the lines changed since the last commit."""
        weights = dict.fromkeys(self._uncommitted(), 0.5)
        frames = [frame for frame in frames_in(output, self.snapshot.blobs) if self.project.shows(frame.path)]
        for depth, (path, line) in enumerate(frames[:MOST_FRAMES], 1):
            method = _outline(self.file(path)).method_at(line)
            for other in range(method.line, method.end_line + 1) if method else [line]:
                share = 1 if other == line else AROUND_A_FRAME / (1 + abs(other - line) / 10)
                weights[path, other] = weights.get((path, other), 0) + share / depth
        cure = "name the place, as in PATH:LINE or Foo#bar"
        return self._weighed(weights, f"the failure names no production code, and none has changed; {cure}")

    def _uncommitted(self) -> Iterator[tuple[str, int]]:
        committed = self.project.at_commit(self.snapshot.commit)
        changed = [path for path in self.snapshot.changed_paths(committed) if path in self.snapshot.blobs]
        for path in filter(self.project.shows, changed):
            try:
                lines = self.file(path).lines
                before = decode(committed.read(path)).text if path in committed.blobs else ""
            except CtxError:
                continue
            old, new = (text.encode(errors="replace") for text in (before, "\n".join([*lines, ""])))
            for hunk in hunks(old.replace(b"\r\n", b"\n"), new):
                # Where lines were deleted, the line before them stands for the gap.
                yield from ((path, hunk.new_start + offset) for offset in range(max(hunk.new_count, 1)))

    def _weighed(self, weights: dict[tuple[str, int], float], complaint: str) -> list[Place]:
        code = {path: _code_lines(self.file(path)) for path in {path for path, _ in weights}}
        kept = sorted((each for each in weights if each[1] in code[each[0]]), key=lambda each: -weights[each])
        if not kept:
            raise CtxError(complaint)
        if len(kept) > MOST_SEARCHED:
            notice(f"searching {MOST_SEARCHED} of {len(kept):,} lines; PATH:LINE-END names others")
        kept = kept[:MOST_SEARCHED]
        total = sum(weights[each] for each in kept)
        return [Place(self.file(path), line, line, weights[path, line] / total) for path, line in kept]


def _outline(file: SourceFile) -> Outline:
    try:
        return definitions(parse(language_named(file.bug(1, 1).language), file.source.text))
    except Unreadable as problem:
        raise CtxError(f"{file.repo.shown_path(file.path)} {problem}; name a place in another file") from None


def _code_lines(file: SourceFile) -> set[int]:
    """Not comments, docstrings, lone brackets or the headers of methods."""
    outline, language = _outline(file), language_named(file.bug(1, 1).language)
    line_at, code = outline.parsed.line_at, outline.parsed.code
    skipped = {
        line for start, end in outline.comments for line in range(line_at(start) + 1, line_at(end - 1) + 1)
    }
    skipped |= {line_at(start) for start, _ in outline.comments if code[start : start + 1] in b"\"'"}
    for method in (each for each in outline.methods if line_at(each.header_end) < each.end_line):
        skipped.update(range(method.line, line_at(method.header_end) + 1))
    return {
        number
        for number, text in enumerate(file.lines, 1)
        if number not in skipped and any(token[-1].isalnum() for token in lex(language, [text]))
    }
