"""Training examples for the leftovers: commits whole, with a part hidden, and with their follow-ups."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from math import ceil
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ctxrepair.check.change import Change
from ctxrepair.check.leftovers.candidates import generate_leftovers
from ctxrepair.check.leftovers.features import feature_matrix
from ctxrepair.check.leftovers.leftover import Leftover
from ctxrepair.check.leftovers.reading.diff import TextDiff
from ctxrepair.check.leftovers.reading.search import WordIndex
from ctxrepair.feedback import quiet
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.index.history import History, all_changes, read_history
from ctxrepair.index.project import Project
from ctxrepair.learn.mining import omissions
from ctxrepair.learn.mining.follow_ups import FollowUp, find_follow_ups
from ctxrepair.learn.mining.omissions import Omission
from ctxrepair.learn.mining.repositories import index_settings
from ctxrepair.repo import log
from ctxrepair.repo.log import Commit
from ctxrepair.store.arrays import Arrays

VERSION = 5  # raise it with any change to the generators or their features
LONGEST_HISTORY = 14_000  # commits
HIDDEN_PER_COMMIT = 2
ADMITTED_PER_COMMIT = 3  # at most; few projects have so many
HINTED_PER_COMMIT = 1
MOST_FILES = 25  # of a commit that has a part hidden or a follow-up; a larger one is rarely one change
NEAR = 3  # rows; a leftover so near an omission leads its reader there
ABOUT_THE_LINE_ITSELF = (ReasonKind.STALE_NAME, ReasonKind.REPLACED_TEXT, ReasonKind.LOOK_ALIKE)


class Origin(IntEnum):
    WHOLE = 0  # an ordinary commit, taken to be complete
    HIDDEN = 1
    ADMITTED = 2  # a later commit says that this one left something out
    HINTED = 3  # or only hints at it


class LeftoverCase(NamedTuple):
    origin: Origin
    commit: str
    leftovers: list[Leftover]
    omissions: list[Omission]

    def labels(self) -> list[bool]:
        return [is_omitted(leftover, self.omissions) for leftover in self.leftovers]


class LeftoverExamples(NamedTuple):
    """A row is a leftover. Each case's rows lie together."""

    names: np.ndarray  # of the features
    matrix: np.ndarray
    labels: np.ndarray
    # The rest have one value a case.
    sizes: np.ndarray
    origins: np.ndarray


@dataclass(frozen=True)
class LeftoverMiner:
    commits: int

    kind = f"leftover-examples{VERSION}"

    def settings(self, project: Project) -> dict[str, Any]:
        return index_settings(project)

    def mine(self, project: Project) -> Arrays:
        """The arrays of `LeftoverExamples`."""
        with quiet():  # what is passed over in a past commit concerns nobody
            return to_arrays(list(self.cases(project)))

    def cases(self, project: Project) -> Iterator[LeftoverCase]:
        """The newest commits, as many again spread over the history, and those that have follow-ups."""
        commits = log.list_commits(project.repo, project.repo.commit("HEAD"), LONGEST_HISTORY)
        count = ceil(self.commits / 2)
        newest, older = commits[:count], commits[count:]
        spread = older[:: max(ceil(len(older) / count), 1)]
        follow_ups = self._follow_ups(project, commits) if commits else {}

        for commit in commits:  # neighbours in time share most of their files
            if commit.id in follow_ups:
                yield from _case_of_follow_up(project, *follow_ups[commit.id])
            elif commit in newest or commit in spread:
                yield from _cases_of_commit(project, commit, hiding=commit in newest)

    def _follow_ups(self, project: Project, commits: list[Commit]) -> dict[str, tuple[FollowUp, TextDiff]]:
        """By the commit that they complete, each with its edits."""
        room = {True: ADMITTED_PER_COMMIT * self.commits, False: HINTED_PER_COMMIT * self.commits}
        chosen: dict[str, tuple[FollowUp, TextDiff]] = {}
        for pair in find_follow_ups(project.repo, commits):
            if not room[pair.admitted] or pair.original.id in chosen:
                continue
            if completion := _completion_of(project, pair):
                chosen[pair.original.id] = pair, completion
                room[pair.admitted] -= 1
        return chosen


def is_omitted(leftover: Leftover, omitted: list[Omission]) -> bool:
    """One that says what is wrong with a line is right only if that line was edited."""
    path, row = leftover.spot
    reach = 0 if leftover.reason.kind in ABOUT_THE_LINE_ITSELF else NEAR
    for omission in omitted:
        if omission.path == path and (row is None or omission.distance(row) <= reach):
            return True
    return False


def _diff_of(project: Project, commit: Commit) -> TextDiff:
    return TextDiff(Change(project, project.at_commit(commit.parent), project.at_commit(commit.id)))


def _what_was_known(diff: TextDiff) -> tuple[WordIndex, History]:
    change = diff.change
    return WordIndex(change), read_history(change.project, change.old.commit, every_file=True)


def _cases_of_commit(project: Project, commit: Commit, hiding: bool) -> Iterator[LeftoverCase]:
    diff = _diff_of(project, commit)
    words, history = _what_was_known(diff)
    yield LeftoverCase(Origin.WHOLE, commit.id, generate_leftovers(diff, words, history), [])
    if not hiding or len(diff.touched) > MOST_FILES:
        return

    chance = Random(commit.id)
    tried = []
    for _ in range(HIDDEN_PER_COMMIT):
        hidden = omissions.hide_part(diff, chance)
        if hidden and hidden[1] not in tried:
            incomplete, omitted = hidden
            tried.append(omitted)
            leftovers = generate_leftovers(TextDiff(incomplete), words, history)
            yield LeftoverCase(Origin.HIDDEN, commit.id, leftovers, omitted)


def _completion_of(project: Project, pair: FollowUp) -> TextDiff | None:
    """The later commit's edits. None if they are more likely new work."""
    files = all_changes(project, [pair.original, pair.completion])
    original_files, later_files = files.get(pair.original.id, []), files.get(pair.completion.id, [])
    if not 0 < len(original_files) <= 2 * MOST_FILES or not 0 < len(later_files) <= omissions.MOST_FILES:
        return None
    completion = omissions.diff_of_files(project, later_files)
    if not completion.blocks or not omissions.is_small(completion):
        return None
    if not pair.admitted:
        original = omissions.diff_of_files(project, original_files)
        if not omissions.share_a_name(original, completion):
            return None
    return completion


def _case_of_follow_up(project: Project, pair: FollowUp, completion: TextDiff) -> Iterator[LeftoverCase]:
    """None, if the later commit only corrects lines that the earlier one wrote."""
    diff = _diff_of(project, pair.original)
    if omitted := omissions.omissions_shown_by(completion, diff):
        leftovers = generate_leftovers(diff, *_what_was_known(diff))
        origin = Origin.ADMITTED if pair.admitted else Origin.HINTED
        yield LeftoverCase(origin, pair.original.id, leftovers, omitted)


def to_arrays(cases: list[LeftoverCase]) -> Arrays:
    leftovers: list[Leftover] = []
    labels: list[bool] = []
    names: set[str] = set()
    for case in cases:
        leftovers += case.leftovers
        labels += case.labels()
    for leftover in leftovers:
        names.update(leftover.features)
    if not leftovers:
        return {}
    examples = LeftoverExamples(
        names=np.array(sorted(names)),
        matrix=feature_matrix(leftovers, sorted(names)),
        labels=np.array(labels, bool),
        sizes=np.array([len(case.leftovers) for case in cases]),
        origins=np.array([case.origin for case in cases]),
    )
    return examples._asdict()
