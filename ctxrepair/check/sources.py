"""Where warnings come from. Each source gives `Result`s in the files after the change."""

from ctxrepair.check.change import Change
from ctxrepair.check.choosing import Candidate
from ctxrepair.check.methods import find_methods
from ctxrepair.index.history import read_history
from ctxrepair.index.mentions import read_mentions
from ctxrepair.index.project import Project
from ctxrepair.repo.snapshot import Snapshot


def find_candidates(change: Change, history: bool = True, sensitivity: str | None = None) -> list[Candidate]:
    return find_certain(change) + find_doubts(change, history, sensitivity)


def prepare(project: Project, snapshot: Snapshot) -> None:
    """Fill the cache with what the check of the next change to this snapshot would wait for."""
    project.index(snapshot)
    read_mentions(project, snapshot)
    read_history(project, snapshot.commit)
    read_history(project, snapshot.commit, every_file=True)


def find_certain(change: Change) -> list[Candidate]:
    return []


def find_doubts(change: Change, history: bool, sensitivity: str | None) -> list[Candidate]:
    """Given a sensitivity, a source need not describe what would not warn. That saves the hook time."""
    return find_methods(change, history, sensitivity)
