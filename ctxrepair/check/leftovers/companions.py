"""Tests, docs, changelogs and build files that the change left alone, though they usually go with it."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from ctxrepair.check.leftovers.leftover import Cause, Features, Leftover, Spot
from ctxrepair.check.leftovers.reading.habits import Habits
from ctxrepair.check.leftovers.reading.lines import (
    CLEAR_DEFINITION,
    definition_level,
    indentation,
    is_compound,
    is_version,
    names_in,
)
from ctxrepair.check.leftovers.reading.paths import FileKind, name_likeness, stem_of
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.store.arrays import best_first

# These are choices.
FILES_KEPT = 8  # for each kind of evidence
FILES_TRIED = 80
MOST_NAMES = 200
MOST_NAMES_IN_REASON = 20  # the rarest edited ones, from which a reason may choose
RARITY_IN_REASON = 0.4  # keywords and plain words are commoner
SHARE_OF_HABIT = 0.25  # of commits; below it, shared names say more than history does
SHORTEST_STEM = 3
MOST_BLOCKS = 20  # whose enclosing definitions are sought
LONGEST_DEFINITION = 200  # lines
MOST_CAUSES = 20  # touched files whose names are compared


def find_companions(search: TextSearch, habits: Habits, on_lines: list[Leftover]) -> Iterator[Leftover]:
    """The leftovers `on_lines` speak for their files too."""
    diff, words = search.diff, search.words
    causes = list(diff.blocks_by_path)[:MOST_CAUSES]
    if not causes:
        return

    # 1. Which files share names with the change?
    edited = sorted(diff.added_names | diff.removed_names, key=words.rarity, reverse=True)[:MOST_NAMES]
    enclosing = _enclosing_names(search)
    stems = list(filter(names_in, map(stem_of, causes)))
    words.look_up(enclosing + stems)
    evidence = {
        "edited_names": words.shared_rarity(edited),
        "lost_names": words.shared_rarity(diff.removed_names - diff.added_names),
        "enclosing_names": words.shared_rarity(enclosing),
        "file_names": words.shared_rarity(stems),
    }
    evidence["all_names"] = all_names = words.per_size(np.sum(list(evidence.values()), axis=0))

    # 2. Take the best by each kind of evidence.
    by_history = sorted(habits.of_change, key=lambda path: -habits.of_change[path].recent_share)
    by_names = [words.paths[file] for file in best_first(all_names, FILES_TRIED) if all_names[file]]
    by_lines = dict.fromkeys(leftover.spot.path for leftover in on_lines)
    paths: dict[str, None] = {}
    for ranking in (by_history, by_names, by_lines, habits.busiest(FILES_KEPT), _namesakes(causes, search)):
        paths |= dict.fromkeys(islice(_possible(ranking, search), FILES_KEPT))

    # 3. Describe them.
    telling_names = []
    for name in dict.fromkeys(enclosing + stems + edited[:MOST_NAMES_IN_REASON]):
        if is_version(name):  # the index knows that a file has its numbers, and not in what order
            continue
        if name in stems or is_compound(name) or words.rarity(name) >= RARITY_IN_REASON:
            telling_names.append(name)
    for path in paths:
        file = words.file_numbers[path]
        features = _line_evidence(path, on_lines) | {"companion": 1}
        for name, sums in evidence.items():
            features[name] = sums[file]
        features["all_names_rank"] = int(np.count_nonzero(all_names > all_names[file]))
        shared_names = [name for name in telling_names if file in words.files_with(name)]
        cause, reason = _explain(path, causes, shared_names, habits, search)
        if reason:
            yield Leftover(Spot(path), Cause(cause), path, reason, features)


def _possible(paths: Iterable[str], search: TextSearch) -> Iterator[str]:
    """Production code is judged method by method, and line by line."""
    diff, words = search.diff, search.words
    for path in islice(paths, FILES_TRIED):
        if path in diff.touched or path not in words.file_numbers:
            continue
        if words.vocabulary_sizes[words.file_numbers[path]] and diff.kind_of(path) not in (
            None,
            FileKind.CODE,
        ):
            yield path


def _namesakes(causes: list[str], search: TextSearch) -> list[str]:
    """Files whose names hold the stem of a touched one, as CartTest.java does."""
    stems = {stem_of(cause).lower() for cause in causes[:FILES_KEPT]}
    listing = "\n".join(search.words.paths).lower()
    namesakes = []
    for stem in sorted(stems):
        if len(stem) >= SHORTEST_STEM and listing.count(stem) < FILES_TRIED:
            namesakes += [path for path in search.words.paths if stem in path.lower()]
    return sorted(namesakes, key=lambda path: -max(name_likeness(path, cause) for cause in causes))


def _enclosing_names(search: TextSearch) -> list[str]:
    """Of the definition around each block, which indentation gives away."""
    names = []
    for block in search.diff.edit_blocks[:MOST_BLOCKS]:
        lines = block.file.new_lines
        start = min(block.rows.start, len(lines) - 1)
        depth = len(indentation(lines[start])) + 1
        for line in lines[max(start - LONGEST_DEFINITION, 0) : start + 1][::-1]:
            if not line[:depth].strip() or line.lstrip()[0] in "{})#":
                continue
            depth = len(indentation(line))
            defined = [name for name in names_in(line) if definition_level(line, name) == CLEAR_DEFINITION]
            if defined and "(" in line:
                names.append(defined[0])
                break
    return list(dict.fromkeys(names))


def _line_evidence(path: str, on_lines: list[Leftover]) -> Features:
    features: Features = {}
    for leftover in on_lines:
        if leftover.spot.path == path:
            features["lines_in_file"] = features.get("lines_in_file", 0) + 1
            for name in ("line_likeness", "name_rarity", "has_old_text", "listed"):
                features[name] = max(features.get(name, 0), leftover.features.get(name, 0))
    return features


def _explain(
    path: str, causes: list[str], shared_names: list[str], habits: Habits, search: TextSearch
) -> tuple[str, Reason | None]:
    """The touched file that it goes with, and the best reason that a person can check."""
    cause = max(causes, key=lambda cause: name_likeness(path, cause))
    bond = habits.strongest_bond(path)
    habit = None
    if bond:
        touched, record = bond
        habit = Reason(ReasonKind.USUAL_COMPANION, count=record.together, total=record.total)
        is_habit = record.together >= SHARE_OF_HABIT * record.total
        # A plain word may be chance, however rare.
        if record.together > 1 and (is_habit or not any(map(is_compound, shared_names))):
            return touched, habit
    if shared_names:
        rarest = sorted(shared_names, key=lambda name: (not is_compound(name), -search.words.rarity(name)))
        return cause, Reason(ReasonKind.SHARED_NAMES, names=tuple(rarest[:2]))
    if bond:
        return bond[0], habit
    return cause, habits.recent_record(path)
