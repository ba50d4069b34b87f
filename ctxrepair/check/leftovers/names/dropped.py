"""The clues to stale names and unused definitions: the names and files that the change took away."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from ctxrepair.check.leftovers.leftover import Cause
from ctxrepair.check.leftovers.reading.lines import (
    definition_level,
    is_compound,
    is_name,
    is_version,
    names_in,
)
from ctxrepair.check.leftovers.reading.paths import FileKind, folder_of, folders_down_to, name_of, stem_of
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.check.leftovers.same_edit.rewrites import Action, LineRewrite
from ctxrepair.syntax.words import words

# These are choices.
MOST_NAMES = 300  # that are sought in their own file
MOST_NAMES_OF_FILES = 30
MOST_SOUGHT_ELSEWHERE = 50
MOST_HOLDERS = 15  # untouched files; a name that more of them have is still in use
FILES_SEARCHED = 8
MOST_LINES_TRIED = 20  # for the one that defined a name
SHORTEST_NAME = 3
WEIGHT_OF_DEFINITION = 0.25  # beside rarity, in the order of the search


@dataclass
class DroppedName:
    """More lines lost it than gained it, or it is that of a file that is gone."""

    name: str
    cause: Cause
    line: str = ""  # the removed line that best shows what it was; empty for a file
    level: int = 0  # how sure it is that this line defined it
    new_name: str = ""  # if it was plainly renamed
    lost_by: dict[str, Cause] = field(default_factory=dict)  # by path, a place in each file that lost it
    old_path: str = ""  # of the file that had this name
    respelled: bool = False  # it is another way to write the name that went, as DRY_RUN is of dry-run
    holders: int = 0  # untouched files that have it
    paths: list[str] = field(default_factory=list)  # to search, the likeliest first


def find_dropped_names(search: TextSearch, rewrites: list[LineRewrite]) -> list[DroppedName]:
    """The most telling first."""
    dropped = list(_names_of_removed_lines(search).values())
    renames = _renames(rewrites)
    for name in dropped:
        name.new_name = renames.get(name.name, "")
    dropped.sort(key=lambda name: -search.words.rarity(name.name) - WEIGHT_OF_DEFINITION * name.level)
    gone = list(islice(chain(_names_of_folders(search), _names_of_files(search)), MOST_NAMES_OF_FILES))
    dropped = gone + dropped[:MOST_NAMES]

    respelled: list[DroppedName] = []
    for name in dropped[:MOST_SOUGHT_ELSEWHERE]:
        if name.line and (name.level or name.new_name or "-" in name.name):
            respelled += _other_spellings(name, search)
    search.words.look_up(name.name for name in dropped + respelled)
    dropped += [name for name in respelled if search.words.count(name.name)]

    sought = 0
    for name in dropped:
        if sought < MOST_SOUGHT_ELSEWHERE or name.respelled:
            _choose_files(name, search)
            sought += not search.diff.touched.issuperset(name.paths)
    return dropped


def _names_of_removed_lines(search: TextSearch) -> dict[str, DroppedName]:
    diff = search.diff
    lost = set(filter(_could_be_stale, diff.removed_names - diff.added_names))
    dropped: dict[str, DroppedName] = {}
    lines_tried: Counter[str] = Counter()
    for block in diff.blocks:
        if diff.kind_of(block.file.path) == FileKind.CHANGELOG:
            continue
        for old_row, line in zip(block.old_rows, block.removed, strict=True):
            cause = block.cause(old_row)
            for name in filter(lost.__contains__, names_in(line)):
                known = dropped.setdefault(name, DroppedName(name, cause, line))
                known.lost_by.setdefault(cause.path, cause)
                lines_tried[name] += 1
                if lines_tried[name] <= MOST_LINES_TRIED and definition_level(line, name) > known.level:
                    known.cause, known.line, known.level = cause, line, definition_level(line, name)
    return dropped


def _could_be_stale(name: str) -> bool:
    is_plain_number = name[0].isdigit() and not is_version(name)
    return len(name) >= SHORTEST_NAME and not is_plain_number


def _renames(rewrites: list[LineRewrite]) -> dict[str, str]:
    """The names that were replaced by one other name, and never by a second."""
    renames: dict[str, str] = {}
    for rewrite in rewrites:
        if rewrite.action == Action.REPLACE and len(rewrite.old) == len(rewrite.new) == 1:
            old, new = rewrite.old[0], rewrite.new[0]
            renames[old] = new if is_name(new) and old not in renames else ""
    return renames


def _names_of_folders(search: TextSearch) -> Iterator[DroppedName]:
    """Of the outermost folders that are gone."""
    diff = search.diff
    if not diff.deleted:
        return
    seen: set[str] = set()
    in_use = set(chain.from_iterable(map(folders_down_to, set(map(folder_of, diff.change.new.blobs)))))
    for path in diff.deleted:
        gone = [folder for folder in folders_down_to(folder_of(path)) if folder not in in_use]
        if gone and gone[0] not in seen and names_in(name_of(gone[0])) and diff.kind_of(path) is not None:
            seen.add(gone[0])
            yield DroppedName(_last_two_parts(gone[0]), Cause(diff.moves.get(path, path)), old_path=path)


def _names_of_files(search: TextSearch) -> Iterator[DroppedName]:
    """A file is mentioned by its name, by its stem, or if it only moved by its folder and name."""
    diff = search.diff
    if not diff.deleted:
        return
    names_in_use = set(map(name_of, diff.change.new.blobs))
    stems_in_use = set(map(stem_of, names_in_use))
    for path in diff.deleted:
        if diff.kind_of(path) in (None, FileKind.CHANGELOG):
            continue
        new_path = diff.moves.get(path, "")
        spellings = {}
        if name_of(path) not in names_in_use:
            spellings[name_of(path)] = name_of(new_path)
        elif folder_of(path):
            spellings[_last_two_parts(path)] = _last_two_parts(new_path)
        if stem_of(path) not in stems_in_use and len(stem_of(path)) >= SHORTEST_NAME:
            spellings[stem_of(path)] = stem_of(new_path)

        for name, new_name in spellings.items():
            if folder_of(new_path) != folder_of(path):  # more than the last part of a path must change
                new_name = ""
            if any(map(is_name, name)):
                yield DroppedName(name, Cause(new_path or path), new_name=new_name, old_path=path)


def _last_two_parts(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def _other_spellings(dropped: DroppedName, search: TextSearch) -> Iterator[DroppedName]:
    if not is_compound(dropped.name) or len(words(dropped.name)) < 2:
        return
    new_spellings = _spellings(dropped.new_name)
    for spelling, new_name in zip(_spellings(dropped.name), new_spellings, strict=True):
        if spelling != dropped.name and spelling not in search.diff.removed_names:
            yield replace(dropped, name=spelling, new_name=new_name, respelled=True, paths=[])


def _spellings(name: str) -> tuple[str, ...]:
    parts = words(name)
    pascal = "".join(map(str.capitalize, parts))
    camel = pascal[:1].lower() + pascal[1:]
    compiler_flag = f"D{name}" if name else ""  # as in -DUSE_CACHE
    return "_".join(parts), "_".join(parts).upper(), "-".join(parts), camel, pascal, compiler_flag


def _choose_files(dropped: DroppedName, search: TextSearch) -> None:
    index = search.words
    files = index.files_with(dropped.name)
    is_one_word = dropped.name.replace("_", "").isalnum()
    if is_one_word and len(files) > MOST_HOLDERS + len(search.diff.touched):
        return
    scores = np.zeros(len(index.paths))
    scores[files] = 1
    if not is_one_word:  # files that merely have each of its words are mostly large ones
        scores *= index.per_size(1 + index.shared_rarity(names_in(dropped.line)))

    touched = search.diff.touched & index.file_numbers.keys()
    edited_holders = sorted(index.file_numbers[path] for path in touched if scores[index.file_numbers[path]])
    scores[edited_holders] = 0
    dropped.holders = int(np.count_nonzero(scores))
    if dropped.holders:
        dropped.paths = search.likeliest_files(scores, dropped.cause.path, FILES_SEARCHED)
    dropped.paths += filter(None, map(search.searchable_path, edited_holders))
    dropped.paths = list(dict.fromkeys(dropped.paths))
