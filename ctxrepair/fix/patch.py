"""A patch is a value: the same one is shown, tried and applied, and no byte outside it changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from ctxrepair.errors import CtxError
from ctxrepair.fix.diffs import git_diff
from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.repo.attributes import Conversion, conversions
from ctxrepair.repo.git import Repository
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.writing import rewrite_files
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_of
from ctxrepair.text import Source, Unreadable, decode, split_lines


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A file as it was read: its bytes, and the text that they decode to."""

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

    @cached_property
    def language(self) -> Language:
        language = language_of(self.path)
        assert language  # a snapshot holds only source files
        return language

    def bug(self, line: int, end_line: int, insert: bool = False) -> Bug:
        return Bug(self.path, self.language.name, self.lines, line, end_line, insert, self.snapshot)

    def can_hold(self, replacement: Lines) -> bool:
        """Whether the file's encoding has all the characters."""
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
        endings = [_ending(line) for line in written[self.line - 1 : self.end_line]]
        usual_ending = endings[0] or _ending(written[self.line - 2]) or "\n"
        ending_of = dict(zip(self.old, endings, strict=True))
        lines = [line + (ending_of.get(line) or usual_ending) for line in self.replacement]
        if lines and not endings[-1]:  # the file ends here, without a line end
            lines[-1] = self.replacement[-1]
        return "".join(lines)

    @property
    def content(self) -> bytes:
        """The whole file, patched."""
        return _patched(self.file, [self])

    @cached_property
    def diff(self) -> str:
        file = self.file
        return git_diff(file.repo, file.path, file.content, self.content, file.source.encoding)


def read_source(snapshot: Snapshot, path: str, on_disk: bool) -> SourceFile:
    """With `on_disk`, the very bytes of the working file, which Git may have converted."""
    repo = snapshot.repo
    content = snapshot.read(path)
    encoding = ""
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
    earlier = [after] if after else []
    rewrites = {patch.file.path: partial(_rewritten, patch.file, earlier, patches) for patch in patches}
    rewrite_files(patches[0].file.repo, rewrites)


def _rewritten(
    file: SourceFile, earlier: list[Patch], patches: Sequence[Patch], on_disk: bytes | None
) -> bytes:
    shown = file.repo.shown_path(file.path)
    if on_disk is None:
        raise CtxError(f"{shown} is not in the working tree; check it out, then try again")
    if on_disk != _patched(file, earlier):
        raise CtxError(f"{shown} has changed since it was read, so it was left alone; run the command again")
    return _patched(file, [*earlier, *patches])


def _patched(file: SourceFile, patches: list[Patch]) -> bytes:
    """The file with those of the patches that are for it."""
    lines = list(file.written_lines)
    # From the bottom up, so that no patch moves the lines of the next.
    for patch in sorted(patches, key=lambda patch: -patch.line):
        if patch.file.path == file.path:
            lines[patch.line - 1 : patch.end_line] = [patch.text]
    return file.source.encode("".join(lines))


def _ending(line: str) -> str:
    for ending in ("\r\n", "\n"):
        if line.endswith(ending):
            return ending
    return ""
