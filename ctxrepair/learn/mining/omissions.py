"""Incomplete changes with their answers: made by hiding part of a commit, or told by a later commit."""

from dataclasses import replace
from math import sqrt
from random import Random
from typing import NamedTuple

from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.reading.diff import Block, TextDiff, rows_of
from ctxrepair.check.leftovers.reading.lines import is_compound, is_version
from ctxrepair.check.leftovers.reading.paths import stem_of
from ctxrepair.index.project import Project
from ctxrepair.index.texts import ChangedFile
from ctxrepair.learn.mining.commits import changed_files
from ctxrepair.repo.blobs import blob_id
from ctxrepair.repo.log import FileChange

# A follow-up that does more than this is new work.
MOST_FILES = 5
MOST_BLOCKS = 10
MOST_LINES = 60


class Omission(NamedTuple):
    """Rows that a change should have edited, in the file as it left it. An insertion's range is empty."""

    path: str
    rows: range

    def distance(self, row: int) -> int:
        return max(self.rows.start - row, row - self.rows.stop + 1, 0)


def hide_part(diff: TextDiff, chance: Random) -> tuple[Change, list[Omission]] | None:
    """The change without some blocks of one file. None if it has nothing to spare.

    People forget a whole file, one place in a file, or all the places after the first.
    """
    by_path: dict[str, list[Block]] = {}
    for path, blocks in diff.blocks_by_path.items():
        if path in diff.change.old.blobs and path in diff.change.new.blobs:
            by_path[path] = blocks
    if not by_path or (len(diff.touched) == 1 and len(diff.blocks) == 1):
        return None

    weights = [sqrt(len(blocks)) for blocks in by_path.values()]
    blocks = chance.choices(list(by_path.values()), weights)[0]
    choices = []
    if len(diff.touched) > 1:
        choices.append(blocks)
    if len(blocks) > 1:
        choices += [[chance.choice(blocks)], [chance.choice(blocks)], blocks[1:]]
    return _without(diff.change, blocks, chance.choice(choices))


def _without(change: Change, blocks: list[Block], hidden: list[Block]) -> tuple[Change, list[Omission]]:
    file = blocks[0].file
    lines: list[str] = []
    omissions = []
    copied_to = 0
    for block in hidden:
        lines += file.new_lines[copied_to : block.rows.start]
        omissions.append(Omission(file.path, range(len(lines), len(lines) + len(block.old_rows))))
        lines += block.removed
        copied_to = block.rows.stop
    lines += file.new_lines[copied_to:]

    content = "".join(f"{line}\n" for line in lines).encode(errors="replace")
    blob = blob_id(change.project.repo, content)
    if len(hidden) == len(blocks):
        blob = change.old.blobs[file.path]
    new = replace(change.new, blobs=change.new.blobs | {file.path: blob}, unstored={blob: content})
    incomplete = Change(change.project, change.old, new)
    incomplete.old_texts = change.old_texts  # which spares reading the files again
    return incomplete, omissions


def diff_of_files(project: Project, files: list[FileChange]) -> TextDiff:
    return TextDiff(Change(project, *changed_files(project, files)))


def is_small(completion: TextDiff) -> bool:
    lines = sum(len(block.rows) + len(block.old_rows) for block in completion.edit_blocks)
    return (
        len(completion.touched) <= MOST_FILES
        and len(completion.blocks) <= MOST_BLOCKS
        and lines <= MOST_LINES
    )


def share_a_name(original: TextDiff, completion: TextDiff) -> bool:
    """Whether the later commit edits lines with a name, a version or a file of the earlier one."""
    earlier = set(original.added_names + original.removed_names) | set(map(stem_of, original.touched))
    for name in completion.added_names + completion.removed_names:
        if name in earlier and (is_compound(name) or is_version(name)):
            return True
    return False


def omissions_shown_by(completion: TextDiff, original: TextDiff) -> list[Omission]:
    """What the later commit edited, but for the earlier one's own lines: those were wrong, not left out."""
    omissions = []
    for path, blocks in completion.blocks_by_path.items():
        lines_then = original.change.new_texts.lines(path)
        if not lines_then or not blocks[0].file.old_lines or not blocks[0].file.new_lines:
            continue
        meanwhile = ChangedFile(path, lines_then, blocks[0].file.old_lines)
        for block in blocks:
            rows = _rows_before(meanwhile, block.old_rows)
            if rows is not None and not _is_in_own_lines(original, path, rows):
                omissions.append(Omission(path, rows))
    return omissions


def _is_in_own_lines(original: TextDiff, path: str, rows: range) -> bool:
    if not rows:
        return original.is_written(path, rows.start - 1) and original.is_written(path, rows.start)
    return any(original.is_written(path, row) for row in rows)


def _rows_before(meanwhile: ChangedFile, rows: range) -> range | None:
    """Where some rows were before other commits edited the file. None if those wrote the first of them."""
    shift = 0
    for hunk in meanwhile.hunks:
        written = rows_of(hunk.new_start, hunk.new_count)
        if rows.start in written:
            return None
        if written.stop <= rows.start:
            shift += hunk.old_count - hunk.new_count
    return range(rows.start + shift, rows.stop + shift)
