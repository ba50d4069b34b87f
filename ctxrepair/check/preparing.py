"""Filling the cache ahead of time, with all that the first check or query would wait for."""

from ctxrepair.impact.features.history import HistoryFeatures
from ctxrepair.index.history import History, read_history
from ctxrepair.index.index import Index
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot

# Each takes a few milliseconds. Those of files that seldom change are left to the query that wants them.
MOST_PAST_CHANGES = 3000


def prepare_for_check(project: Project, snapshot: Snapshot) -> tuple[Index, History]:
    """What the check of any change to this snapshot reads."""
    index = project.index(snapshot)
    read_mentions(project, snapshot)
    read_history(project, snapshot.commit, every_file=True)
    return index, read_history(project, snapshot.commit)


def prepare(project: Project, snapshot: Snapshot) -> Index:
    """That, and the past diffs that queries are the likeliest to ask for."""
    index, history = prepare_for_check(project, snapshot)
    history.edited_methods(HistoryFeatures(index, history).likeliest_changes(MOST_PAST_CHANGES).tolist())
    return index
