"""Lines that still mention a name, option, version or file that the change took away."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxrepair.check.leftovers.leftover import Cause, Features, Leftover, LineEdits, Spot
from ctxrepair.check.leftovers.names.dropped import DroppedName
from ctxrepair.check.leftovers.names.mending import drop_listed_file, rename_in_rows
from ctxrepair.check.leftovers.reading.lines import (
    definition_level,
    find_whole,
    is_comment,
    is_compound,
    is_import,
    is_quoted,
    is_version,
    likeness,
    line_features,
    tokens_of,
)
from ctxrepair.check.leftovers.reading.paths import FileKind, folder_of
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.check.leftovers.same_edit.features import other_name_features
from ctxrepair.impact.reasons import Reason, ReasonKind

MOST_MENTIONS = 40  # lines; a name that more of them have is still in use
MOST_LEFTOVERS = 8  # for one name

# A line that says so speaks of the past on purpose.
_SPEAKS_OF_THE_PAST = re.compile(
    r"(?i)deprecat|formerly|previously|renamed|no longer|used to|legacy|\balias|@since|version(added|changed)"
)
_NOT_IN_PATH = re.compile(r"[^\w./\\-]")


class NameMention(NamedTuple):
    path: str
    row: int
    in_code: bool  # of a source file, and neither in a comment nor in a string
    level: int  # how sure it is that the line defines the name


def mentions_of(dropped: DroppedName, paths: list[str], search: TextSearch) -> list[NameMention]:
    """Empty if there are very many."""
    rows_by_path = {path: search.rows_with(path, dropped.name) for path in paths}
    if sum(map(len, rows_by_path.values())) > MOST_MENTIONS:
        return []
    mentions = []
    for path, rows in rows_by_path.items():
        is_source = search.diff.kind_of(path) in (FileKind.CODE, FileKind.TEST)
        for row in rows:
            line = search.lines(path)[row]
            column = find_whole(line, dropped.name)
            in_code = is_source and not is_comment(line, column) and not is_quoted(line, column)
            mentions.append(NameMention(path, row, in_code, definition_level(line, dropped.name)))
    return mentions


def find_stale_names(dropped: DroppedName, search: TextSearch) -> Iterator[Leftover]:
    """One for the mentions in each file's code, and one for those in its other text."""
    paths = dropped.paths
    if not paths and (dropped.level or dropped.new_name):  # a common name may still have been a local one
        paths = list(dropped.lost_by)
    mentions = mentions_of(dropped, paths, search)
    groups: dict[tuple[str, bool], list[int]] = {}
    for mention in mentions:
        if not _is_deliberate(dropped, mention, search):
            groups.setdefault((mention.path, mention.in_code), []).append(mention.row)
    if not groups:
        return

    shared = dropped_name_features(dropped, mentions, search) | {"stale_name": 1}
    reason = Reason(ReasonKind.STALE_NAME, names=(dropped.name,))
    for path, in_code in sorted(groups, key=lambda group: group[1])[:MOST_LEFTOVERS]:
        rows = groups[path, in_code]
        if in_code and shared["still_defined"] and _lost_only_a_use(dropped):
            continue
        if in_code and len(rows) == 1 and path in dropped.lost_by and is_import(search.lines(path)[rows[0]]):
            continue  # it is not stale, but unused
        cause = dropped.lost_by.get(path, dropped.cause)
        row = _first_or_nearest(rows, path, cause)
        features = shared | _mention_features(dropped, path, row, search)
        features |= {"spot_in_code": in_code, "group_rows": len(rows)}
        edits = _edits(dropped, path, rows, search)
        yield Leftover(Spot(path, row), cause, dropped.name, reason, features, edits, rows)


def _lost_only_a_use(dropped: DroppedName) -> bool:
    return not (dropped.level or dropped.old_path or dropped.new_name)


def _is_deliberate(dropped: DroppedName, mention: NameMention, search: TextSearch) -> bool:
    """The change wrote it just now, or it tells the old name beside the new."""
    line = search.lines(mention.path)[mention.row]
    if dropped.new_name and not is_version(dropped.name):
        without_old_name = line.replace(dropped.name, " ")
        if find_whole(without_old_name, dropped.new_name) >= 0:
            return True
    if not mention.in_code and _SPEAKS_OF_THE_PAST.search(line.replace(dropped.name, "")):
        return True
    return search.diff.is_written(mention.path, mention.row)


def _first_or_nearest(rows: list[int], path: str, cause: Cause) -> int:
    edited_row = cause.row if path == cause.path else None
    return min(rows, key=lambda row: abs(row - (edited_row or 0)))


def _edits(dropped: DroppedName, path: str, rows: list[int], search: TextSearch) -> LineEdits:
    lines = search.lines(path)
    new_path = search.diff.moves.get(dropped.old_path)
    if dropped.new_name:
        # If the change only turned to another thing that was there, the old one must not take its name.
        was_there = search.words.count(dropped.new_name) and not dropped.level and not dropped.old_path
        if was_there and any(definition_level(lines[row], dropped.name) for row in rows):
            return ()
        return rename_in_rows(path, lines, rows, dropped.name, dropped.new_name)
    if new_path and all(find_whole(lines[row], dropped.old_path) >= 0 for row in rows):
        return rename_in_rows(path, lines, rows, dropped.old_path, new_path)
    names_deleted_file = not new_path and dropped.old_path.endswith(dropped.name)
    if names_deleted_file and search.diff.kind_of(path) == FileKind.CONFIG:
        return drop_listed_file(path, lines, rows, dropped.name)
    return ()


def dropped_name_features(dropped: DroppedName, mentions: list[NameMention], search: TextSearch) -> Features:
    name, diff = dropped.name, search.diff
    in_code = [mention for mention in mentions if mention.in_code]
    in_own_file = [mention for mention in mentions if mention.path == dropped.cause.path]
    features: Features = {
        "name_rarity": search.words.rarity(name),
        "name_files": search.words.count(name),
        "name_length": len(name),
        "name_compound": is_compound(name),
        "name_version": is_version(name),
        "name_added": diff.added_names[name],
        "name_removed": diff.removed_names[name],
        "name_left_in_file": len(in_own_file),
        "name_in_own_code": sum(mention.in_code for mention in in_own_file),
        "name_sought_elsewhere": bool(dropped.paths),
        "name_holders": dropped.holders,
        "name_respelled": dropped.respelled,
        "name_of_file": bool(dropped.old_path),
        "name_has_suffix": bool(dropped.old_path) and dropped.old_path.endswith(name),
        "renamed": bool(dropped.new_name) or dropped.old_path in diff.moves,
        "done_files": len(dropped.lost_by),
        "done": diff.removed_names[name],
        "done_share": diff.removed_names[name] / max(diff.removed_names[name] + len(mentions), 1),
        "old_files_done": len(dropped.lost_by) / max(search.words.count(name), 1),
        "share_of_change": diff.removed_names[name] / max(len(diff.blocks), 1),
        "survivors": len(mentions),
        "survivor_files": len({mention.path for mention in mentions}),
        "survivors_defining": sum(mention.level > 0 for mention in mentions),
        "survivors_in_code": len(in_code),
        "survivors_in_product": sum(_is_in_product(mention, search) for mention in mentions),
        "still_defined": max([mention.level for mention in in_code], default=0),
    }
    if dropped.new_name:
        features["new_files"] = search.words.count(dropped.new_name)
    if dropped.line:
        features |= line_features("cause", dropped.line, name)
        features["cause_defines"] = dropped.level
    return features


def _is_in_product(mention: NameMention, search: TextSearch) -> bool:
    """In production code, its strings included."""
    is_code_file = search.diff.kind_of(mention.path) == FileKind.CODE
    return is_code_file and not is_comment(search.lines(mention.path)[mention.row])


def _mention_features(dropped: DroppedName, path: str, row: int, search: TextSearch) -> Features:
    line = search.lines(path)[row]
    start = find_whole(line, dropped.name)
    before, after = line[:start], line[start + len(dropped.name) :]
    features = line_features("spot", line, dropped.name)
    features["line_likeness"] = likeness(line, dropped.line)
    features |= other_name_features(dropped.line, line, [dropped.name], search)
    features["name_rows"] = len(search.rows_with(path, dropped.name))
    features["written_as_code"] = before.endswith(("`", "--", "#", "<code>")) or after.startswith(("(", "`"))
    features["done_in_file"] = path in dropped.lost_by
    features["same_prefix"] = _token_before(line, dropped.name) == _token_before(dropped.line, dropped.name)
    features["part_of_longer"] = dropped.name not in tokens_of(line)
    if dropped.new_name:
        features["new_name_rows"] = len(search.rows_with(path, dropped.new_name))
    if dropped.old_path:
        features |= _path_features(dropped, path, before, search)
    return features


def _path_features(dropped: DroppedName, path: str, before: str, search: TextSearch) -> Features:
    """Where the mention of a file leads, with the folders that stand before its name."""
    folders = _NOT_IN_PATH.split(before)[-1]
    written = (folders + dropped.name).replace("\\", "/")
    meanings = {posixpath.normpath(posixpath.join(start, written)) for start in ("", folder_of(path))}
    old_parts = re.split(r"[/.]", dropped.old_path)
    parts = list(filter(None, re.split(r"[/.\\]", folders)))
    return {
        "leads_to_gone_file": not meanings.isdisjoint(
            {dropped.old_path, posixpath.splitext(dropped.old_path)[0]}
        ),
        "leads_to_file": not search.diff.change.new.blobs.keys().isdisjoint(meanings),
        "folders_foreign": sum(part not in old_parts for part in parts),
    }


def _token_before(line: str, name: str) -> tuple[str, ...]:
    return tokens_of(line[: max(find_whole(line, name), 0)])[-1:]
