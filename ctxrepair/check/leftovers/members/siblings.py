"""The clues to incomplete lists: each name or file that the change put among others of its kind."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

import numpy as np

from ctxrepair.check.leftovers.leftover import Cause
from ctxrepair.check.leftovers.reading.diff import Block
from ctxrepair.check.leftovers.reading.lines import (
    find_whole,
    indentation,
    is_comment,
    is_import,
    is_name,
    names_in,
    tokens_of,
)
from ctxrepair.check.leftovers.reading.paths import FileKind, stem_of, suffix_of
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.syntax.lexer import Tokens

# These are choices.
MOST_MEMBERS = 12
MOST_NAMES_TRIED = 60
MOST_WITH_SAME_SIBLINGS = 2  # members that came together are missing together
MOST_SIBLINGS = 10
FEWEST_SIBLINGS = 2
ROWS_SEARCHED = 60  # each way, for siblings
FILES_SEARCHED = 6
MOST_SHIFT = 8  # tokens by which a sibling may stand further into its entry
LEAST_AGREEMENT = 3  # see `_agreement`

_AFTER_NAME = frozenset(("", "=", ";", ":", "?"))  # in a declaration
_PARTS_OF_TYPES = frozenset("[]>*&?")
_BETWEEN_ITEMS = re.compile(r"[,|;{}()\[\]]")


@dataclass
class NewMember:
    name: str
    siblings: list[str]  # the nearest first
    cause: Cause
    suffix: str = ""  # of a file, whose stem is the name
    follows_first: bool = True  # it comes after its first sibling, not before it
    paths: list[str] = field(default_factory=list)  # to search, the likeliest first


def find_new_members(search: TextSearch) -> list[NewMember]:
    """The most telling first."""
    found = [*islice(_new_files(search), MOST_MEMBERS), *_new_names(search)]
    search.words.look_up(chain.from_iterable([member.name, *member.siblings] for member in found))

    members: list[NewMember] = []
    for member in found:
        alike = sum(other.siblings[0] == member.siblings[0] for other in members)
        if len(members) < MOST_MEMBERS and alike < MOST_WITH_SAME_SIBLINGS:
            member.paths = _files_to_search(member, search)
            members.append(member)
    return members


def _new_names(search: TextSearch) -> Iterator[NewMember]:
    """Names that are new to their file, the rarest first."""
    diff = search.diff
    places = []
    for block in diff.edit_blocks:
        outermost = min((len(indentation(line)) for line in block.added if line.strip()), default=0)
        for row, line in zip(block.rows, block.added, strict=True):
            if len(indentation(line)) == outermost and not is_comment(line) and not is_import(line):
                places += [(name, block, row) for name in names_in(line) if _could_be_member(name)]
    places.sort(key=lambda place: search.words.count(place[0]))

    old_texts: dict[str, str] = {}
    for name, block, row in places[:MOST_NAMES_TRIED]:
        path = block.file.path
        if path not in old_texts:
            old_texts[path] = "\n".join(block.file.old_lines)
        if find_whole(old_texts[path], name) < 0 and (member := _member_at(name, block, row, search)):
            yield member


def _could_be_member(name: str) -> bool:
    return not name[0].isdigit() and len(name) > 1


def _member_at(name: str, block: Block, row: int, search: TextSearch) -> NewMember | None:
    """Its siblings are the other items of a list in its line, or else stand alike in other lines."""
    lines = block.file.new_lines
    items = [tokens_of(item) for item in _BETWEEN_ITEMS.split(lines[row]) if item.strip()]
    own = next((position for position, item in enumerate(items) if name in item), None)
    arrangements = []
    if own is not None:
        arrangements.append((items[own], items[:own][::-1], items[own + 1 :]))
    arrangements.append((tokens_of(lines[row]), _entries(block, row, -1), _entries(block, row, 1)))

    for entry, before, after in arrangements:
        earlier = _siblings_in(before, name, entry, search)
        later = _siblings_in(after, name, entry, search)
        by_nearness = filter(None, chain.from_iterable(zip_longest(earlier, later)))
        siblings = list(dict.fromkeys(by_nearness))[:MOST_SIBLINGS]
        if len(siblings) >= FEWEST_SIBLINGS and not _replaces_a_name(block, row):
            return NewMember(name, siblings, Cause(block.file.path, row), follows_first=bool(earlier))
    return None


def _replaces_a_name(block: Block, row: int) -> bool:
    for old_row, new_row in block.edited_rows.items():
        if new_row == row:
            return not set(names_in(block.file.old_lines[old_row])) <= set(
                names_in(block.file.new_lines[row])
            )
    return False


def _entries(block: Block, row: int, step: int) -> list[Tokens]:
    """The lines on one side that are indented alike, up to the end of what holds them."""
    lines = block.file.new_lines
    depth = len(indentation(lines[row]))
    entries: list[Tokens] = []
    for other in range(row + step, row + step * ROWS_SEARCHED, step):
        if not 0 <= other < len(lines) or len(entries) >= 2 * MOST_SIBLINGS:
            break
        line = lines[other]
        if not line.strip() or is_comment(line) or (depth and line.startswith("#")):
            continue
        if len(indentation(line)) < depth:
            break
        if len(indentation(line)) == depth:
            entries.append(tokens_of(line))
    return entries


def _siblings_in(entries: Sequence[Tokens], name: str, own: Tokens, search: TextSearch) -> list[str]:
    """From each entry, the old name that stands as the new name does in its own."""
    position = own.index(name)
    added, removed = search.diff.added_names, search.diff.removed_names
    siblings = []
    for entry in entries:
        if _opens_block(entry) != _opens_block(own):  # a method is no sibling of a field
            continue
        best, best_agreement = "", LEAST_AGREEMENT - 1
        for other_position, other in enumerate(entry[: position + MOST_SHIFT]):
            if other in own or not is_name(other) or _style(other) != _style(name):
                continue
            agreement = _agreement(own, position, entry, other_position)
            if agreement > best_agreement:
                best, best_agreement = other, agreement
        came_with_it = added[best] > removed[best] and not search.words.count(best)
        if best and not came_with_it:
            siblings.append(best)
    return siblings


def _agreement(own: Tokens, position: int, other: Tokens, other_position: int) -> int:
    """How alike two names stand. Their neighbours count the most, and the same position gives 1."""
    agreement = int(position == other_position)
    for step in (-1, 1):
        neighbours = {_neighbour(own, position + step), _neighbour(other, other_position + step)}
        if len(neighbours) == 1 or (step == 1 and neighbours <= _AFTER_NAME):
            agreement += 2
        elif all(is_name(neighbour) or neighbour in _PARTS_OF_TYPES for neighbour in neighbours):
            agreement += 1
        elif neighbours != {"", "("}:  # some members of an enum hold values
            agreement -= 1
    return agreement


def _neighbour(tokens: Tokens, position: int) -> str:
    """A comma ends an entry, just as the end of its line does."""
    if not 0 <= position < len(tokens) or tokens[position] == ",":
        return ""
    return tokens[position]


def _opens_block(entry: Tokens) -> bool:
    return entry[-1] in ("{", ":")


def _style(name: str) -> tuple[bool, bool]:
    return name[0].isdigit(), name.lstrip("_")[:1].isupper()


def _new_files(search: TextSearch) -> Iterator[NewMember]:
    """A new file among those of its folder that have the same suffix, or a new folder among folders."""
    diff = search.diff
    created = sorted(set(diff.created) - set(diff.moves.values()))
    seen = set()
    for path in created[: 2 * MOST_MEMBERS]:
        if diff.kind_of(path) in (None, FileKind.CHANGELOG):
            continue
        entry, others = _new_entry(path, search.words.paths)
        if entry in seen or not any(map(is_name, stem_of(entry))):
            continue
        seen.add(entry)
        stems = set()
        for other in others:
            if suffix_of(other) == suffix_of(entry) and is_name(stem_of(other)):
                stems.add(stem_of(other))
        ordered = sorted(stems)
        position = bisect(ordered, stem_of(entry))
        by_nearness = chain.from_iterable(zip_longest(ordered[:position][::-1], ordered[position:]))
        siblings = list(filter(None, by_nearness))[:MOST_SIBLINGS]
        if len(siblings) >= FEWEST_SIBLINGS:
            yield NewMember(stem_of(entry), siblings, Cause(path), suffix_of(entry), position > 0)


def _new_entry(path: str, old_paths: list[str]) -> tuple[str, set[str]]:
    """The first part of a path that is new, and what else the folder above it holds. The paths are sorted."""
    parts = path.split("/")
    for depth in reversed(range(len(parts))):
        folder = "".join(f"{part}/" for part in parts[:depth])
        inside = old_paths[bisect(old_paths, folder) : bisect(old_paths, f"{folder}\U0010ffff")]
        if inside:
            return parts[depth], {other.removeprefix(folder).partition("/")[0] for other in inside}
    return parts[-1], set()


def _files_to_search(member: NewMember, search: TextSearch) -> list[str]:
    words = search.words
    held = np.zeros(len(words.paths))
    for sibling in member.siblings:
        held[words.files_with(sibling)] += 1
    scores = words.shared_rarity(member.siblings) * (held >= FEWEST_SIBLINGS)
    paths = search.likeliest_files(words.per_size(scores), member.cause.path, FILES_SEARCHED)
    if member.cause.row is None:
        return paths
    return list(dict.fromkeys([member.cause.path, *paths]))
