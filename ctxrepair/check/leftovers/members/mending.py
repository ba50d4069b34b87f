"""The entry that a list lacks. There is no edit unless all of it is known."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ctxrepair.check.leftovers.leftover import LineEdits, replace_row
from ctxrepair.check.leftovers.members.siblings import NewMember
from ctxrepair.check.leftovers.reading.lines import (
    names_in,
    replace_whole,
    tokens_of,
)
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.impact.report import LineEdit
from ctxrepair.syntax.sequences import is_balanced


def add_to_list(member: NewMember, path: str, rows: dict[str, int], search: TextSearch) -> LineEdits:
    """`rows` has the row of each sibling. The new entry is a sibling's with the name replaced."""
    lines = search.lines(path)
    nearest = next(sibling for sibling in member.siblings if sibling in rows)
    if len(set(rows.values())) == 1:
        return _add_file_to_line(member, path, rows[nearest], lines[rows[nearest]])

    entries = {}
    for sibling, row in rows.items():
        entries[row] = replace_whole(lines[row], sibling, member.name)
    entry = entries[min(entries)]
    if not _is_whole_entry(entry, lines, sorted(entries)) or _depends_on_type(entry, member, nearest, search):
        return ()
    if any(other.rstrip(", \\") != entry.rstrip(", \\") for other in entries.values()):
        return ()
    # The last entry may lack the comma or backslash that the others have.
    row = rows[nearest]
    if member.follows_first and entries[row] == entry:
        row += 1
    return (LineEdit(path, row + 1, row, (entry,)),)


def _is_whole_entry(entry: str, lines: Sequence[str], rows: list[int]) -> bool:
    """False for the head of a block, such as a `case` with its statements below it."""
    if not is_balanced(tokens_of(entry)) or entry.rstrip().endswith(":"):
        return False
    return any(later == earlier + 1 for earlier, later in pairwise(rows))


def _depends_on_type(entry: str, member: NewMember, sibling: str, search: TextSearch) -> bool:
    """A call such as `writeInt` may suit the siblings only because they are declared alike."""
    if "(" not in entry or member.cause.row is None:
        return False
    lines = search.lines(member.cause.path)
    declarations = []
    for row in search.rows_with(member.cause.path, sibling):
        declarations.append(names_in(replace_whole(lines[row], sibling, member.name)))
    return not lines or names_in(lines[member.cause.row]) not in declarations


def _add_file_to_line(member: NewMember, path: str, row: int, line: str) -> LineEdits:
    """Into a line that parts files' names with spaces, after a sibling."""
    if member.cause.row is not None or not member.suffix:
        return ()
    for sibling in member.siblings:
        found = re.search(rf"(?<=[\s(])([\w./-]*/)?{re.escape(sibling + member.suffix)}(?=[\s)]|$)", line)
        if found:
            entry = f" {found[1] or ''}{member.name}{member.suffix}"
            return (replace_row(path, row, line[: found.end()] + entry + line[found.end() :]),)
    return ()
