"""Why a test or another file is listed: facts that a person can check."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ctxrepair.impact.lists.cases import case_around
from ctxrepair.impact.lists.catalog import plain_names
from ctxrepair.impact.lists.file_features import FileEvidence
from ctxrepair.impact.lists.target_file import is_compound, lines_with, stem_of
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.shared_text import NAME_LENGTHS

# These are choices of what is worth a reader's time. They change what is said, and never a rank.
UNCOMMON_SHARE = 0.02  # of all files: a word that more of them hold says nothing about this one
ALWAYS_UNCOMMON = 4  # files, so that a small project has uncommon words too
MOST_WORDS_NAMED = 3
MOST_MENTIONS_TRIED = 8  # in the search for one that is inside a test, and not among the imports
LATEST_COMMITS = 100
OFTEN = 0.1  # of those


def reasons_for_file(evidence: FileEvidence, file: int, lines: Sequence[str] | None) -> list[Reason]:
    """There may be none. Without the file's lines, a mention has no place."""
    return [
        *_named_after(evidence, file),
        *_mentions(evidence, file, lines),
        *_history(evidence, file),
    ]


def telling_words(evidence: FileEvidence, file: int) -> list[str]:
    """The words of the targets that a file holds, and hardly by chance: their names, then the rarest."""
    catalog, target = evidence.catalog, evidence.target
    is_code = target.language is not None and catalog.is_source[file]
    most_files = max(UNCOMMON_SHARE * len(catalog.paths), ALWAYS_UNCOMMON)
    held = evidence.holders.word[evidence.holders.file == file]
    names, owners, others = [], [], []
    for number in held[np.argsort(evidence.file_counts[held], kind="stable")].tolist():
        word = evidence.words[number]
        is_uncommon = evidence.file_counts[number] <= most_files
        if word in target.names and (is_code or is_uncommon or is_compound(word)):
            names.append(word)
        elif word in target.owners and (is_code or is_compound(word)):
            owners.append(word)
        elif word in target.words and is_uncommon and (is_compound(word) or (is_code and _is_name(word))):
            others.append(word)
    return [*names, *others][:MOST_WORDS_NAMED] or owners[:1]


def _is_name(word: str) -> bool:
    return len(word) in NAME_LENGTHS and not word[0].isdigit()


def _named_after(evidence: FileEvidence, file: int) -> Iterator[Reason]:
    path = evidence.target.path
    [stem] = plain_names([stem_of(path)])
    name = evidence.catalog.plain_names[file]
    if stem and (name == stem or (len(stem) > NAME_LENGTHS.start and name.startswith(stem))):
        yield Reason(ReasonKind.NAMED_AFTER, names=(path.rpartition("/")[2],))


def _mentions(evidence: FileEvidence, file: int, lines: Sequence[str] | None) -> Iterator[Reason]:
    path = evidence.catalog.paths[file]
    words = telling_words(evidence, file)
    if file in evidence.files_naming_target:
        words.insert(0, evidence.target.path.rpartition("/")[2])
    if lines is None:
        if words:
            yield Reason(ReasonKind.MENTIONS, names=tuple(words))
        return
    for position, word in enumerate(words):
        numbers = list(islice(lines_with(word, lines), MOST_MENTIONS_TRIED))
        if not numbers:
            continue
        line, case = numbers[0], None
        if evidence.catalog.is_test[file]:
            line, case = _first_in_case(lines, numbers)
        yield Reason(ReasonKind.MENTIONS, Location(path, line), names=(word,), test=case)
        if rest := words[position + 1 :]:
            yield Reason(ReasonKind.ALSO_MENTIONS, names=tuple(rest))
        return


def _first_in_case(lines: Sequence[str], numbers: list[int]) -> tuple[int, str | None]:
    for number in numbers:
        if case := case_around(lines, number):
            return number, case
    return numbers[0], None


def _history(evidence: FileEvidence, file: int) -> Iterator[Reason]:
    history = evidence.catalog.history
    ages = history.changes.commit[evidence.catalog.file_of_change == file]
    shared = ages[evidence.commits[ages]]
    if len(shared):
        yield Reason(
            ReasonKind.CHANGED_WITH_FILE,
            names=(evidence.target.path.rpartition("/")[2],),
            count=len(shared),
            total=int(evidence.commits.sum()),
            commit=history.commit_id(shared[0]),
        )
    latest = min(len(history), LATEST_COMMITS)
    count = int(np.count_nonzero(ages < latest))
    if count > max(OFTEN * latest, len(shared), 1):
        yield Reason(ReasonKind.CHANGED_OFTEN, count=count, total=latest, commit=history.commit_id(ages[0]))
