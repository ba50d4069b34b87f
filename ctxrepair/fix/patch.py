"""A patch is a value: the same one is shown, tried and applied, and no byte outside it changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from ctxrepair.errors import CtxError
from ctxrepair.fix.diffs import git_diff
from ctxrepair.fix.members.member import Bug, Lines, split_lines
from ctxrepair.repo.attributes import Conversion, conversions
from ctxrepair.repo.git import Repository
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.writing import rewrite_files
from ctxrepair.syntax.languages import language_of
from ctxrepair.text import Source, Unreadable, decode


@dataclass(frozen=True, eq=False)
class SourceFile:
    repo: Repository
    path: str
    content: bytes
    source: Source
    snapshot: Snapshot | None = None  # that it was read from

    @cached_property
    def lines(self) -> Lines:
        return split_lines(self.source.text)

    @cached_property
    def written_lines(self) -> list[str]:
        """With their line ends."""
        return re.findall(r".*\n|.+", self.source.text)

    def bug(self, line: int, end_line: int, insert: bool = False) -> Bug:
        language = language_of(self.path)
        assert language
        return Bug(self.path, language.name, self.lines, line, end_line, insert, self.snapshot)

    def can_hold(self, replacement: Lines) -> bool:
        try:
            self.source.encode("".join(replacement))
        except UnicodeEncodeError:
            return False
        return True


@dataclass(frozen=True)
class Patch:
    file: SourceFile
    line: int
    end_line: int
    replacement: Lines

    @property
    def old(self) -> Lines:
        return self.file.lines[self.line - 1 : self.end_line]

    @property
    def text(self) -> str:
        """The replacement with line ends. A line that stays keeps its own; new ones take a neighbour's."""
        written = self.file.written_lines
        old = written[self.line - 1 : self.end_line]
        usual = _ending(old[0]) or _ending(written[self.line - 2]) or "\n"
        endings = dict(zip(self.old, map(_ending, old), strict=True))
        lines = [line + (endings.get(line) or usual) for line in self.replacement]
        if lines and not _ending(old[-1]):
            lines[-1] = self.replacement[-1]
        return "".join(lines)

    @property
    def content(self) -> bytes:
        """The whole file, patched."""
        return _patched(self.file, [self])

    @cached_property
    def diff(self) -> str:
        return git_diff(
            self.file.repo, self.file.path, self.file.content, self.content, self.file.source.encoding
        )


def read_source(snapshot: Snapshot, path: str, on_disk: bool) -> SourceFile:
    """With `on_disk`, the very bytes of the working file, which Git may have converted."""
    repo, content, encoding = snapshot.repo, snapshot.read(path), ""
    if on_disk and repo.root and (repo.root / path).is_file():
        content = (repo.root / path).read_bytes()
        encoding = conversions(repo, [path]).get(path, Conversion()).encoding
    try:
        return SourceFile(repo, path, content, decode(content, encoding), snapshot)
    except Unreadable as problem:
        raise CtxError(f"{repo.shown_path(path)} {problem}; name a source file") from None


def apply(patches: Sequence[Patch], after: Patch | None = None) -> None:
    """Write patches that do not overlap. If any of their files has changed since it was read, write none.

    `after` is a patch that has been applied since these were made.
    """
    if not patches:
        return
    files = {patch.file.path: patch.file for patch in patches}
    earlier = [after] if after else []
    rewrites = {path: partial(_rewritten, file, earlier, patches) for path, file in files.items()}
    rewrite_files(patches[0].file.repo, rewrites)


def _rewritten(
    file: SourceFile, earlier: list[Patch], patches: Sequence[Patch], found: bytes | None
) -> bytes:
    shown = file.repo.shown_path(file.path)
    if found is None:
        raise CtxError(f"{shown} is not in the working tree; check it out, then try again")
    if found != _patched(file, earlier):
        raise CtxError(f"{shown} has changed since it was read, so it was left alone; run the command again")
    return _patched(file, [*earlier, *patches])


def _patched(file: SourceFile, patches: list[Patch]) -> bytes:
    lines = list(file.written_lines)
    for patch in sorted(
        (each for each in patches if each.file.path == file.path), key=lambda each: -each.line
    ):
        lines[patch.line - 1 : patch.end_line] = [patch.text]
    return file.source.encode("".join(lines))


def _ending(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else "\n" if line.endswith("\n") else ""
