"""The edit that a stale name or an unused import needs. There is none unless all of it is known."""

import re
from collections.abc import Sequence

from ctxrepair.check.leftovers.leftover import LineEdits, delete_row, replace_row
from ctxrepair.check.leftovers.reading.lines import (
    is_version,
    replace_whole,
    tokens_of,
)
from ctxrepair.syntax.sequences import is_balanced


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
            edits.append(delete_row(path, row))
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
            return (delete_row(path, row),)
        return ()
    before_another = rf"(?<=[{{(, ])(?<!as )(?<!type ){re.escape(name)}, *"
    after_another = rf", *{re.escape(name)}(?= *[}});]| *$)"
    shorter, count = re.subn(f"{before_another}|{after_another}", "", line)
    if count != 1:
        return ()
    return (replace_row(path, row, shorter.rstrip()),)
