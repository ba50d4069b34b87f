"""The edit that a stale name, an unused import or a list needs. There is none unless all of it is known."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ctxrepair.check.leftovers.lines import (
    is_version,
    names_in,
    replace_whole,
    tokens_of,
)
from ctxrepair.check.leftovers.new_members import NewMember
from ctxrepair.check.leftovers.search import TextSearch
from ctxrepair.impact.report import LineEdit
from ctxrepair.syntax.sequences import is_balanced

LineEdits = tuple[LineEdit, ...]


def replace_row(path: str, row: int, line: str) -> LineEdit:
    return LineEdit(path, row + 1, row + 1, (line,))


def _delete_row(path: str, row: int) -> LineEdit:
    return LineEdit(path, row + 1, row + 1, ())


def rename_in_rows(path: str, lines: Sequence[str], rows: list[int], old: str, new: str) -> LineEdits:
    in_longer_name = re.compile(rf"\w-{re.escape(old)}|{re.escape(old)}-[^\W\d]")
    if not is_version(old) and any(in_longer_name.search(lines[row]) for row in rows):
        return ()
    return tuple(replace_row(path, row, replace_whole(lines[row], old, new)) for row in rows)


def drop_listed_file(path: str, lines: Sequence[str], rows: list[int], name: str) -> LineEdits:
    """Takes a file out of lists that have one to a line, or that part them with spaces or commas."""
    entry = rf"(?:[\w./${{}}()\\-]*[/\\])?{re.escape(name)}"
    quoted = rf"""["']{entry}["']"""
    suffix = re.escape(name.rpartition(".")[2])
    edits = []
    for row in rows:
        line = lines[row]
        is_continued = row > 0 and lines[row - 1].endswith("\\")
        whole_line = re.fullmatch(rf"\s*(?:- )?(?:{entry}|{quoted},|<\w+ \w+={quoted} */>)(\s*\\)?", line)
        in_line = (
            re.fullmatch(rf"([^:=#]*[:=(].*?)\s+{entry}((?:\s.*|\))?)", line)
            or re.fullmatch(rf"(.*\[(?:[^\]]*, *)?){quoted}, *(.+)", line)
            or re.fullmatch(rf"(.*\[[^\]]*), *{quoted}( *\].*)", line)
        )
        if whole_line and is_continued == bool(whole_line[1]):
            edits.append(_delete_row(path, row))
        elif in_line and re.search(rf"\.{suffix}\b", in_line[1] + in_line[2]):  # others of its kind stay
            edits.append(replace_row(path, row, in_line[1] + in_line[2]))
        else:
            return ()
    return tuple(edits)


def drop_import(path: str, line: str, row: int, name: str) -> LineEdits:
    """Takes a name out of a list of imported ones, or else deletes the line that imports only it."""
    code = line.strip()
    if "," not in code.removesuffix(","):
        is_whole = is_balanced(tokens_of(code)) and ";" not in code.removesuffix(";")
        if is_whole and not code.endswith("\\"):
            return (_delete_row(path, row),)
        return ()
    before_another = rf"(?<=[{{(, ])(?<!as )(?<!type ){re.escape(name)}, *"
    after_another = rf", *{re.escape(name)}(?= *[}});]| *$)"
    shorter, count = re.subn(f"{before_another}|{after_another}", "", line)
    if count != 1:
        return ()
    return (replace_row(path, row, shorter.rstrip()),)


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
