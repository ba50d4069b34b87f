"""The change as blocks of removed and added lines, with moved files followed."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, filterfalse

from ctxrepair.check import dismissals
from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.leftover import Cause
from ctxrepair.check.leftovers.reading.lines import is_comment, likeness, names_in, tokens_of
from ctxrepair.check.leftovers.reading.paths import FileKind, is_notebook, kind_of_file, name_of
from ctxrepair.feedback import notice, plural
from ctxrepair.index.texts import ChangedFile, Lines
from ctxrepair.syntax.languages import language_in
from ctxrepair.syntax.roles import says_generated

# These are choices, which keep the work on any change to about a second.
MOST_FILES = 200
MOST_LINES = 10_000  # removed and added
MOST_PAIRS_TRIED = 900  # of a block's removed and added lines, or of removed and added files

HEADER_LINES = 60  # room for a licence and the note after it
LIKENESS_OF_EDITED_LINE = 0.4  # below it, one line went and another came
LIKENESS_OF_MOVED_FILE = 0.5  # as for Git


@dataclass(frozen=True, eq=False)
class Block:
    """One hunk. Either range of rows may be empty."""

    file: ChangedFile
    old_rows: range
    rows: range

    @property
    def removed(self) -> Lines:
        return self.file.old_lines[self.old_rows.start : self.old_rows.stop]

    @property
    def added(self) -> Lines:
        return self.file.new_lines[self.rows.start : self.rows.stop]

    def cause(self, old_row: int) -> Cause:
        if not self.file.new_lines:
            return Cause(self.file.path)
        if old_row in self.edited_rows:
            return Cause(self.file.path, self.edited_rows[old_row])
        return Cause(self.file.path, self.rows.start, old_row)

    @property
    def only_reformats(self) -> bool:
        """Whether the same code was laid out anew, perhaps with other comments."""
        old, new = _code_tokens(self.removed), _code_tokens(self.added)
        return bool(old) and old == new

    @cached_property
    def edited_rows(self) -> dict[int, int]:
        """From each old row that was edited, rather than removed, to its new row."""
        old_lines, new_lines = self.file.old_lines, self.file.new_lines
        if len(self.old_rows) == len(self.rows) == 1:
            return {self.old_rows[0]: self.rows[0]}
        # In a large block, a line is sought only just after the last one that was found.
        reach = max(MOST_PAIRS_TRIED // max(len(self.old_rows), 1), 2)
        pairs = {}
        first_free = self.rows.start
        for old_row in self.old_rows:
            best_likeness = LIKENESS_OF_EDITED_LINE
            for row in range(first_free, min(first_free + reach, self.rows.stop)):
                if (found := likeness(old_lines[old_row], new_lines[row])) > best_likeness:
                    best_likeness = found
                    pairs[old_row] = row
            if old_row in pairs:
                first_free = pairs[old_row] + 1
        return pairs


class TextDiff:
    def __init__(self, change: Change) -> None:
        self.change = change
        self._kinds: dict[str, FileKind | None] = {}
        self.touched = set(change.paths)
        self.files = self._files_to_read()
        self.moves = self._find_moves()  # from the old path to the new
        self.blocks = list(self._read_blocks())

    def kind_of(self, path: str) -> FileKind | None:
        """None for a file that results may not come from. They always may from tests."""
        if path not in self._kinds:
            project, snapshot = self.change.project, self.change.new
            role = project.role(snapshot, path)
            self._kinds[path] = None
            if role in (None, "tests", *project.settings.include) and path != dismissals.FILE:
                self._kinds[path] = kind_of_file(path, bool(language_in(snapshot, path)), role == "tests")
        return self._kinds[path]

    def is_generated(self, path: str, lines: Lines) -> bool:
        """Whether its header says so, and the user has not asked for such files."""
        is_prose = self.kind_of(path) == FileKind.DOCS  # whose headings look like comments
        if is_prose or "generated" in self.change.project.settings.include:
            return False
        return says_generated("\n".join(lines[:HEADER_LINES]).encode(errors="replace"))

    @cached_property
    def created(self) -> list[str]:
        return [path for path in self.change.paths if path not in self.change.old.blobs]

    @cached_property
    def deleted(self) -> list[str]:
        return [path for path in self.change.paths if path not in self.change.new.blobs]

    @cached_property
    def edit_blocks(self) -> list[Block]:
        """Those in files that were there before and are still there, other than changelogs."""
        blocks = []
        for block in self.blocks:
            file = block.file
            is_edited = file.old_lines and file.new_lines and not block.only_reformats
            if is_edited and self.kind_of(file.path) != FileKind.CHANGELOG:
                blocks.append(block)
        return blocks

    @cached_property
    def added_lines(self) -> Counter[tuple[str, ...]]:
        """By their tokens, so that spacing does not count."""
        lines: Counter[tuple[str, ...]] = Counter()
        for block in self.blocks:
            lines.update(map(tokens_of, block.added))
        return lines

    @cached_property
    def added_names(self) -> Counter[str]:
        """On how many added lines each stands. A changelog may well speak of what is gone."""
        names: Counter[str] = Counter()
        for block in self.blocks:
            if self.kind_of(block.file.path) != FileKind.CHANGELOG:
                for line in block.added:
                    names.update(names_in(line))
        return names

    @cached_property
    def removed_names(self) -> Counter[str]:
        names: Counter[str] = Counter()
        for block in self.blocks:
            for line in block.removed:
                names.update(names_in(line))
        return names

    @cached_property
    def blocks_by_path(self) -> dict[str, list[Block]]:
        by_path: dict[str, list[Block]] = {}
        for block in self.blocks:
            by_path.setdefault(block.file.path, []).append(block)
        return by_path

    def is_written(self, path: str, row: int) -> bool:
        """Whether the change itself added or edited this line."""
        blocks = self.blocks_by_path.get(path, [])
        position = bisect(blocks, row, key=lambda block: block.rows.stop)
        return position < len(blocks) and row in blocks[position].rows

    def _files_to_read(self) -> dict[str, ChangedFile]:
        if len(self.change.paths) > MOST_FILES:
            notice(f"a change of over {MOST_FILES} files is not searched for text that it left behind")
            return {}
        files = {}
        for path, file in self.change.files.items():
            is_own = self.kind_of(path) is not None and not self.is_generated(path, file.new_lines)
            if is_own and not is_notebook(path):
                files[path] = file
        return files

    def _find_moves(self) -> dict[str, str]:
        old_blobs, new_blobs = self.change.old.blobs, self.change.new.blobs
        created_by_blob = {new_blobs[path]: path for path in self.created}
        compare_text = len(self.created) * len(self.deleted) <= MOST_PAIRS_TRIED
        moves = {}
        for path in self.deleted:
            new_path = created_by_blob.get(old_blobs[path])
            if not new_path and compare_text and path in self.files:
                new_path = self._created_from(self.files[path])
            if new_path:
                moves[path] = new_path
        return moves

    def _created_from(self, deleted: ChangedFile) -> str | None:
        old_lines = set(deleted.old_lines)
        best_path, best_likeness = None, LIKENESS_OF_MOVED_FILE
        for path in self.created:
            if path in self.files:
                new_lines = set(self.files[path].new_lines)
                found = len(old_lines & new_lines) / max(len(old_lines), len(new_lines), 1)
                if name_of(path) == name_of(deleted.path):
                    found *= 2
                if found >= best_likeness:
                    best_path, best_likeness = path, found
        return best_path

    def _read_blocks(self) -> Iterator[Block]:
        moved_from = {new_path: old_path for old_path, new_path in self.moves.items()}
        lines_left = MOST_LINES
        passed_over = []
        for path, file in self.files.items():
            if path in self.moves:
                continue
            if moved_from.get(path) in self.files:
                file = ChangedFile(path, self.files[moved_from[path]].old_lines, file.new_lines)
            size = sum(hunk.old_count + hunk.new_count for hunk in file.hunks)
            if size > lines_left:
                passed_over.append(path)
                continue
            lines_left -= size
            for hunk in file.hunks:
                yield Block(
                    file, rows_of(hunk.old_start, hunk.old_count), rows_of(hunk.new_start, hunk.new_count)
                )
        if passed_over:
            files = plural(len(passed_over), "file")
            notice(f"the edits to {files}, such as {passed_over[0]}, are too long to search for leftovers")


def _code_tokens(lines: Lines) -> list[str]:
    return list(chain.from_iterable(map(tokens_of, filterfalse(is_comment, lines))))


def rows_of(start: int, count: int) -> range:
    """Git names an empty range by the line before it."""
    if count == 0:
        return range(start, start)
    return range(start - 1, start - 1 + count)
