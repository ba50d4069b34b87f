"""A patch is a value: the same one is shown, tried and applied, and no byte outside it changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from ctxrepair.errors import CtxError
from ctxrepair.fix.members.member import Bug, Lines
from ctxrepair.repo.git import Repository
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.writing import rewrite_files
from ctxrepair.syntax.diffs import git_diff
from ctxrepair.syntax.editing import LineEdit, decode_working_file, edited_text, new_text, written_lines
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.languages import language_in, language_of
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
        return written_lines(self.source.text)

    @cached_property
    def language(self) -> Language:
        language = language_of(self.path, self.content)
        if self.snapshot:
            language = language_in(self.snapshot, self.path) or language
        assert language  # only source files are read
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
    """`replacement` is the new text of `line` to `end_line`, the place of the bug."""

    file: SourceFile
    line: int
    end_line: int
    replacement: Lines
    further: tuple[LineEdit, ...] = ()  # what goes with it on other lines of the file
    imported: tuple[str, ...] = ()  # the names that some of those edits import

    @property
    def old(self) -> Lines:
        return self.lines_replaced_by(self.edit)

    @property
    def edit(self) -> LineEdit:
        return LineEdit(self.file.path, self.line, self.end_line, self.replacement)

    @property
    def edits(self) -> list[LineEdit]:
        """All of them, from the top of the file down."""
        return sorted([self.edit, *self.further])

    @property
    def text(self) -> str:
        """The replacement with line ends."""
        return self.text_of(self.edit)

    def text_of(self, edit: LineEdit) -> str:
        return new_text(self.file.written_lines, edit)

    def lines_replaced_by(self, edit: LineEdit) -> Lines:
        return self.file.lines[edit.line - 1 : edit.end_line]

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
    try:
        if on_disk and path not in snapshot.unsaved and repo.root and (repo.root / path).is_file():
            content = (repo.root / path).read_bytes()
            return SourceFile(repo, path, content, decode_working_file(repo, path, content), snapshot)
        return SourceFile(repo, path, content, decode(content), snapshot)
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
    """The file with those of the patches that are for it. An import that several need is added once."""
    edits = []
    for patch in patches:
        if patch.file.path == file.path:
            edits += patch.edits
    return file.source.encode(edited_text(file.written_lines, dict.fromkeys(edits)))
