"""Dropping the candidates that the user has dealt with already."""

import numpy as np

from ctxrepair.check import dismissals
from ctxrepair.check.change import Change
from ctxrepair.check.choosing import Candidate
from ctxrepair.check.identities import pairs_that_silence
from ctxrepair.index.history import read_history
from ctxrepair.index.places import PlaceKind
from ctxrepair.index.texts import Texts


def drop_dismissed(candidates: list[Candidate], change: Change) -> list[Candidate]:
    # The file of dismissals holds old names on purpose.
    candidates = [each for each in candidates if each.result.method.path != dismissals.FILE]
    if not candidates:
        return []
    dismissed = dismissals.read_dismissals(change.new.repo, change.new.commit, change.project.unsaved)
    if not dismissed:
        return candidates
    change.new_texts.prepare(candidate.result.method.path for candidate in candidates)
    return [each for each in candidates if dismissed.isdisjoint(pairs_that_silence(each.result, change))]


def drop_broken_in(origin: str, candidates: list[Candidate], change: Change) -> list[Candidate]:
    """Without the broken lines that the commit which is merged or picked has too. That was judged before."""
    if not candidates:
        return []
    theirs = Texts(change.project.at_commit(origin))
    theirs.prepare(candidate.result.method.path for candidate in candidates)
    kept = []
    for candidate in candidates:
        path, line = candidate.result.method.path, candidate.result.line
        broken_line = (change.new_texts.lines(path) or ())[line - 1 : line]
        if set(broken_line).isdisjoint(theirs.lines(path) or ()):
            kept.append(candidate)
    return kept


def drop_files_done_earlier(candidates: list[Candidate], change: Change) -> list[Candidate]:
    """A changelog, say, is written once for a branch and not for each of its commits."""
    files = [each for each in candidates if each.result.method.kind is PlaceKind.FILE]
    if not files or not change.earlier_commits:
        return candidates
    history = read_history(change.project, change.old.commit, every_file=True)
    commits = np.flatnonzero(np.isin(history.commits.id, np.array(change.earlier_commits, "S")))
    numbers = history.changes.path[np.isin(history.changes.commit, commits)]
    done = {history.paths[number] for number in numbers.tolist()}

    kept = []
    for candidate in candidates:
        place = candidate.result.method
        if place.kind is not PlaceKind.FILE or place.path not in done:
            kept.append(candidate)
    return kept
