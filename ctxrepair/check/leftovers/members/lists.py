"""Switches, tables, copies and manifests that hold a new member's siblings, but not the member."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ctxrepair.check.leftovers.leftover import Features, Leftover, Spot
from ctxrepair.check.leftovers.members.mending import add_to_list
from ctxrepair.check.leftovers.members.siblings import FEWEST_SIBLINGS, NewMember
from ctxrepair.check.leftovers.reading.lines import (
    find_whole,
    indentation,
    is_comment,
    is_compound,
    line_features,
    replace_whole,
    tokens_of,
)
from ctxrepair.check.leftovers.reading.paths import stem_of
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.impact.reasons import Reason, ReasonKind

# These are choices.
LARGEST_GAP = 25  # lines between two entries of one list
REACH_OF_BLOCK = 100  # lines beyond a list, in which the member counts as listed
LISTS_KEPT = 5  # for each member


@dataclass
class SiblingList:
    """Lines of one block, indented alike, that mention siblings."""

    path: str
    last_row: int
    rows: dict[str, int] = field(default_factory=dict)  # where each sibling first stands
    mentions: int = 0

    @property
    def first_row(self) -> int:
        return min(self.rows.values())


def find_incomplete_lists(member: NewMember, search: TextSearch) -> Iterator[Leftover]:
    lacking = []
    complete = 0
    for path in member.paths:
        for found in _lists_in(path, member, search):
            if _has_member(found, member, search):
                complete += 1
            else:
                lacking.append(found)
    if not lacking:
        return

    lacking.sort(key=lambda found: -_rarity(found, search))
    shared = _member_features(member, search) | {"done": complete, "survivors": len(lacking)}
    for found in lacking[:LISTS_KEPT]:
        listed = [sibling for sibling in member.siblings if sibling in found.rows]
        row = found.rows[listed[0]]
        features = shared | _list_features(found, member, listed[0], search)
        features["merit_below_best"] = _rarity(lacking[0], search) - _rarity(found, search)
        features["equals"] = sum(len(other.rows) >= len(found.rows) for other in lacking)

        names = (member.name + member.suffix, *[sibling + member.suffix for sibling in listed])
        reason = Reason(ReasonKind.MISSING_MEMBER, names=names)
        edits = add_to_list(member, found.path, found.rows, search)
        yield Leftover(Spot(found.path, row), member.cause, member.siblings[0], reason, features, edits)


def _lists_in(path: str, member: NewMember, search: TextSearch) -> list[SiblingList]:
    lines = search.lines(path)
    mentions = []
    for sibling in member.siblings:
        mentions += [(row, sibling) for row in search.rows_with(path, sibling)]

    lists = []
    open_lists: dict[int, SiblingList] = {}  # by depth of indentation
    for row, sibling in sorted(mentions):
        depth = len(indentation(lines[row]))
        current = open_lists.get(depth)
        if not current or not _same_block(lines, current.last_row, row, depth):
            current = open_lists[depth] = SiblingList(path, row)
            lists.append(current)
        current.rows.setdefault(sibling, row)
        current.last_row = row
        current.mentions += 1
    return [found for found in lists if len(found.rows) >= FEWEST_SIBLINGS]


def _same_block(lines: Sequence[str], first: int, last: int, depth: int) -> bool:
    if last - first > LARGEST_GAP:
        return False
    return not any(_ends_block(line, depth) for line in lines[first + 1 : last])


def _ends_block(line: str, depth: int) -> bool:
    """The preprocessor's lines are never indented."""
    return bool(line[:depth].strip()) and not line.startswith("#")


def _has_member(found: SiblingList, member: NewMember, search: TextSearch) -> bool:
    """Anywhere in the list's block and in any spelling, so that `setMaxSize` has `max_size`."""
    lines = search.lines(found.path)
    depth = len(indentation(lines[found.last_row]))
    reach = REACH_OF_BLOCK
    if depth == 0 and found.path == member.cause.path:  # only nearness parts it from the list that has it
        reach = 2
    first, last = found.first_row, found.last_row
    while first > max(found.first_row - reach, 0) and not _ends_block(lines[first], depth):
        first -= 1
    while last < min(found.last_row + reach, len(lines) - 1) and not _ends_block(lines[last], depth):
        last += 1
    return _plain(member.name) in _plain("\n".join(lines[first : last + 1]))


def _plain(text: str) -> str:
    return text.lower().replace("_", "").replace("-", "")


def _rarity(found: SiblingList, search: TextSearch) -> float:
    return sum(map(search.words.rarity, found.rows))


def _member_features(member: NewMember, search: TextSearch) -> Features:
    features: Features = {
        "missing_member": 1,
        "siblings": len(member.siblings),
        "name_of_file": member.cause.row is None,
        "name_compound": is_compound(member.name),
        "name_length": len(member.name),
        "name_added": search.diff.added_names[member.name],
        "new_files": search.words.count(member.name),
        "done_files": sum(member.name in search.text(path) for path in search.diff.blocks_by_path),
    }
    if member.cause.row is not None:
        line = search.diff.files[member.cause.path].new_lines[member.cause.row]
        features |= line_features("cause", line, member.name)
        takes_arguments = line.partition(member.name)[2].lstrip().startswith(("(", "<"))
        features["member_is_function"] = takes_arguments and line.lstrip()[: len(member.name)] != member.name
    return features


def _list_features(found: SiblingList, member: NewMember, nearest: str, search: TextSearch) -> Features:
    lines = search.lines(found.path)
    forms: Counter[tuple[str, str]] = Counter()
    patterns: Counter[str] = Counter()
    comments = 0
    for sibling, row in found.rows.items():
        forms[_form(lines[row], sibling)] += 1
        patterns[_pattern(lines[row], sibling)] += 1
        comments += is_comment(lines[row])

    line = lines[found.rows[nearest]]
    listed = len(found.rows)
    possible = set(member.siblings) - {stem_of(found.path)}  # a file does not list itself
    in_file = [sibling for sibling in member.siblings if search.rows_with(found.path, sibling)]
    features: Features = {
        "listed": listed,
        "coverage": listed / max(len(possible), listed),
        "coverage_in_file": len(in_file) / len(member.siblings),
        "nearest_listed": member.siblings.index(nearest),
        "old_rarity": _rarity(found, search),
        "name_rarity": _rarity(found, search) / listed,
        "rows_for_each": (found.last_row - found.first_row + 1) / listed,
        "mentions_for_each": found.mentions / listed,
        "same_form": max(forms.values()) / listed,
        "same_pattern": max(patterns.values()) / listed,
        "in_comments": comments / listed,
        "is_case": tokens_of(line)[:1] == ("case",) or " => " in line or " -> " in line,
        "name_has_suffix": bool(member.suffix) and nearest + member.suffix in line,
        "new_name_rows": len(search.rows_with(found.path, member.name)),
    }
    return features | line_features("spot", line, nearest)


def _pattern(line: str, sibling: str) -> str:
    return replace_whole(line, sibling, "").rstrip(", \\")


def _form(line: str, sibling: str) -> tuple[str, str]:
    """The characters on either side of a sibling."""
    start = find_whole(line, sibling)
    return line[:start].rstrip()[-1:], line[start + len(sibling) :].lstrip()[:1]
