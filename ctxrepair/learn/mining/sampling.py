"""Choosing a project's training commits, and keeping what was mined from them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

from ctxrepair.feedback import progress
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.mining.commits import PastCommit, purposeful, small_changes
from ctxrepair.parallel import map_in_processes
from ctxrepair.repo import log
from ctxrepair.repo.log import Commit
from ctxrepair.store.cache import Arrays, digest

# Neighbouring commits share most of their parses, so commits are taken in stretches: each starts this far
# back through a project's life and runs towards its beginning.
STRETCHES = (0.0, 0.5)
LONGEST_HISTORY = 20_000
FIXES_FOR_CHOICE = 5  # a stretch with this many fixes for each commit wanted gives only fixes


@dataclass(frozen=True)
class Mined:
    source: dict[str, object]  # what a model records of the repository
    arrays: Arrays


def stretches(project: Project) -> list[list[Commit]]:
    commits = log.list_commits(project.repo, project.repo.commit("HEAD"), LONGEST_HISTORY)
    bounds = [*(int(len(commits) * share) for share in STRETCHES), len(commits)]
    return [commits[start:stop] for start, stop in pairwise(bounds)]


def sample_changes(project: Project, count: int, sizes: range) -> Iterator[PastCommit]:
    wanted = -(-count // len(STRETCHES))
    for commits in stretches(project):
        chosen = purposeful(project, commits, fixes_only=True)
        if len(chosen) < FIXES_FOR_CHOICE * wanted:
            chosen = purposeful(project, commits, fixes_only=False)
        yield from islice(small_changes(project, chosen[: 20 * wanted], sizes), wanted)


def mine_all(folders: Sequence[Path], kind: str, key: str, mine: Callable[[Project], Arrays]) -> list[Mined]:
    """A repository's result is cached under `kind` and `key`, so an interrupted run resumes."""
    for folder in folders:
        open_project(folder).repo.commit("HEAD")  # refuse a bad one before hours are spent on the others
    results = map_in_processes(partial(_mine_one, kind, key, mine), folders)
    return list(progress(results, "Mining repositories", len(folders)))


def _mine_one(kind: str, key: str, mine: Callable[[Project], Arrays], folder: Path) -> Mined:
    project = open_project(folder, replaying=True)
    head, settings = project.repo.commit("HEAD"), project.settings
    key = digest(key, head, settings.include, settings.exclude, settings.history)
    arrays = project.cache.load_arrays(kind, key)
    if arrays is None:
        arrays = mine(project)
        project.cache.save_arrays(kind, key, arrays)
    name = "/".join(folder.absolute().parts[-2:]).removesuffix(".git")
    return Mined({"repository": name, "commit": head}, arrays)
