"""Files as the editor sees them: their URIs, their text, and the protocol's positions in it.

Reports count lines as Git does, from 1, and only LF ends one. The protocol counts from 0, a lone CR ends a
line too, and its columns are UTF-16 units unless the client chose otherwise.
"""

import os
import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from ctxrepair.index.texts import Lines
from ctxrepair.repo.git import Repository
from ctxrepair.syntax.editing import LineEdit, decode_working_file, new_text, written_lines
from ctxrepair.text import Unreadable, decode, split_lines

BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True, eq=False)
class Document:
    """One version of a file. pygls has its own, which ends lines at form feeds and is changed in place."""

    uri: str
    text: str
    codec: PositionCodec
    version: int | None = None  # None unless the editor has it open

    @cached_property
    def body(self) -> str:
        """Some editors send the byte order mark, which then counts as a column and must survive edits."""
        return self.text.removeprefix(BYTE_ORDER_MARK)

    @cached_property
    def lines(self) -> Lines:
        return split_lines(self.body)

    def changed(self, change: types.TextDocumentContentChangeEvent, version: int) -> "Document":
        text = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self._offset_at(change.range.start), self._offset_at(change.range.end)
            text = self.text[:start] + text + self.text[end:]
        return replace(self, text=text, version=version)

    def line_at(self, position: types.Position) -> int:
        return self.text.count("\n", 0, self._offset_at(position)) + 1

    def lines_in(self, selection: types.Range) -> range:
        """A selection of whole lines ends at the start of the next."""
        first, last = self.line_at(selection.start), self.line_at(selection.end)
        if last > first and selection.end.character == 0:
            last -= 1
        return range(first, last + 1)

    def range_of(self, line: int) -> types.Range:
        """Of a line's code, without the spaces around it."""
        start, end = self._start_of(line), self._start_of(line + 1)
        written = self.text[start:end]
        if code := written.strip():
            start += written.index(code)
        return types.Range(self._position_at(start), self._position_at(start + len(code)))

    def text_edit(self, edit: LineEdit) -> types.TextEdit:
        start, end = self._start_of(edit.line), self._start_of(max(edit.end_line + 1, edit.line))
        replaced = types.Range(self._position_at(start), self._position_at(end))
        return types.TextEdit(replaced, new_text(written_lines(self.body), edit))

    def appending(self, addition: str) -> types.TextEdit:
        end = self._position_at(len(self.text))
        return types.TextEdit(types.Range(end, end), addition)

    @cached_property
    def _git_line_starts(self) -> list[int]:
        return [len(self.text) - len(self.body), *(found.end() for found in re.finditer("\n", self.text))]

    @cached_property
    def _protocol_line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\r\n?|\n", self.text))]

    def _start_of(self, line: int) -> int:
        if line > len(self._git_line_starts):
            return len(self.text)
        return self._git_line_starts[line - 1]

    def _position_at(self, offset: int) -> types.Position:
        row = bisect_right(self._protocol_line_starts, offset) - 1
        before = self.text[self._protocol_line_starts[row] : offset]
        return types.Position(row, self.codec.client_num_units(before))

    def _offset_at(self, position: types.Position) -> int:
        """A position beyond the end of its line, or of the text, means that end."""
        if position.line >= len(self._protocol_line_starts):
            return len(self.text)
        offset, units = self._protocol_line_starts[position.line], 0
        while units < position.character and offset < len(self.text) and self.text[offset] not in "\r\n":
            units += self.codec.client_num_units(self.text[offset])
            offset += 1
        return offset


@dataclass
class Files:
    """A working tree at one moment: the open documents, and any other file as it is on disk."""

    repo: Repository
    folder: Path  # one of its folders as the editor spells it, which may be through a link
    codec: PositionCodec
    buffers: dict[str, Document]  # by path
    _saved: dict[str, Document] = field(default_factory=dict)

    def current(self, path: str) -> Document:
        return self.buffers.get(path) or self.saved(path)

    def saved(self, path: str) -> Document:
        """Empty if there is no such text file."""
        if path not in self._saved:
            self._saved[path] = Document(self.uri_of(path), self._read(path), self.codec)
        return self._saved[path]

    def location(self, path: str) -> Path:
        assert self.repo.root
        return self.repo.root / path

    def _read(self, path: str) -> str:
        try:
            content = self.location(path).read_bytes()
            if b"\0" in content:  # only then is it worth asking Git for the encoding
                return decode_working_file(self.repo, path, content).text
            return decode(content).text
        except (OSError, Unreadable):
            return ""

    def uri_of(self, path: str) -> str:
        """By the editor's way there, or it would open the same file twice."""
        file = self.location(path)
        for folder in (self.folder, *self.folder.parents):
            if file.is_relative_to(real := folder.resolve()):
                return (folder / file.relative_to(real)).as_uri()
        return file.as_uri()


def file_of(uri: str) -> Path | None:
    """None for what is no file, such as an untitled buffer or one side of a diff."""
    path = to_fs_path(uri)
    if not path or "\0" in path:
        return None
    if "\N{REPLACEMENT CHARACTER}" in path:  # the name is not UTF-8
        path = os.fsdecode(unquote_to_bytes(urlsplit(uri).path))
    return Path(path)
