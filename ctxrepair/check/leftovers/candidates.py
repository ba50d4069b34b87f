"""Running the generators: from a change to every leftover that is worth scoring."""

import re

from ctxrepair.check.leftovers.companions import find_companions
from ctxrepair.check.leftovers.features import add_shared_features
from ctxrepair.check.leftovers.leftover import Leftover
from ctxrepair.check.leftovers.members.lists import find_incomplete_lists
from ctxrepair.check.leftovers.members.siblings import NewMember, find_new_members
from ctxrepair.check.leftovers.names.dropped import DroppedName, find_dropped_names
from ctxrepair.check.leftovers.names.stale import find_stale_names
from ctxrepair.check.leftovers.names.unused import find_unused
from ctxrepair.check.leftovers.reading.diff import TextDiff
from ctxrepair.check.leftovers.reading.habits import Habits
from ctxrepair.check.leftovers.reading.lines import names_in
from ctxrepair.check.leftovers.reading.paths import FileKind, suffix_of
from ctxrepair.check.leftovers.reading.search import TextSearch, WordIndex
from ctxrepair.check.leftovers.same_edit.rewrites import REACH, LineRewrite, find_rewrites
from ctxrepair.check.leftovers.same_edit.similar_rows import find_same_edits
from ctxrepair.index.history import History

MARGIN = REACH + 2  # the lines around a block whose names may be asked for
_NUMBER = re.compile(r"(v ?)?\d+(\.\d+)*")


def generate_leftovers(diff: TextDiff, words: WordIndex, history: History) -> list[Leftover]:
    """With their features, and as yet without scores."""
    search = TextSearch(diff, words)
    words.look_up(_names_around_blocks(diff))

    # 1. Take the clues, and read the files that they point to, all at once.
    rewrites = find_rewrites(search)
    dropped_names = find_dropped_names(search, rewrites)
    members = find_new_members(search)
    clues: list[NewMember | DroppedName | LineRewrite] = [*members, *dropped_names, *rewrites]
    search.read([clue.paths for clue in clues])

    # 2. Follow them.
    leftovers: list[Leftover] = []
    for dropped in dropped_names:
        leftovers += find_unused(dropped, search)
        leftovers += find_stale_names(dropped, search)
    for member in members:
        leftovers += find_incomplete_lists(member, search)
    for rewrite in rewrites:
        leftovers += find_same_edits(rewrite, search)
    leftovers = [leftover for leftover in leftovers if not _is_another_things_version(leftover, diff)]
    habits = Habits(history, diff)
    leftovers += list(find_companions(search, habits, leftovers))

    add_shared_features(leftovers, search, habits)
    return leftovers


def _is_another_things_version(leftover: Leftover, diff: TextDiff) -> bool:
    """In a list of dependencies, the number that was raised for one is often also that of another."""
    path, features = leftover.spot.path, leftover.features
    if not _NUMBER.fullmatch(leftover.clue) or diff.kind_of(path) != FileKind.CONFIG:
        return False
    names_differ = features.get("others_lacking") and features.get("others_foreign")
    return bool(names_differ) and suffix_of(path) == suffix_of(leftover.cause.path)


def _names_around_blocks(diff: TextDiff) -> set[str]:
    names = set(diff.added_names)
    for block in diff.blocks:
        start, stop = block.old_rows.start, block.old_rows.stop
        for line in block.file.old_lines[max(start - MARGIN, 0) : stop + MARGIN] + block.added:
            names.update(names_in(line))
    return names
