"""Mining many repositories side by side. Each one's examples are cached, so an interrupted run resumes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ctxrepair.feedback import progress
from ctxrepair.index.project import Project, open_project
from ctxrepair.parallel import map_in_processes
from ctxrepair.store.arrays import Arrays
from ctxrepair.store.cache import digest

FEATURE_NAMES = "names"  # the one array of a set of examples that does not grow with it


class Miner(Protocol):
    """Makes one model's examples. It is a dataclass: its `repr` shows its options, and keys the cache."""

    @property
    def kind(self) -> str:
        """Its name in the cache, with the version of its code."""

    def settings(self, project: Project) -> dict[str, Any]:
        """Those of the project's settings that its examples depend on."""

    def mine(self, project: Project) -> Arrays:
        """No arrays at all, if the project has no commit of use."""


@dataclass(frozen=True)
class MinedRepository:
    name: str  # owner/name: the last two parts of its folder's path
    commit: str
    settings: dict[str, Any]
    examples: Arrays


def mine_repositories(folders: Sequence[Path], miner: Miner, label: str) -> list[MinedRepository]:
    for folder in folders:  # refuse a bad one before hours are spent on the others
        project = open_project(folder)
        project.repo.commit("HEAD")
        miner.settings(project)
    results = map_in_processes(partial(_mine_repository, miner), folders)
    return list(progress(results, label, len(folders)))


def index_settings(project: Project) -> dict[str, Any]:
    """The settings that change what an index and its history hold, and so every example."""
    settings = project.settings
    return {"include": settings.include, "exclude": settings.exclude, "history": settings.history}


def join_examples(parts: Sequence[Arrays]) -> Arrays:
    """Several sets of examples, end to end. Empty ones are passed over."""
    filled = [part for part in parts if part]
    if not filled:
        return {}
    joined = {}
    for key, first in filled[0].items():
        if key == FEATURE_NAMES:
            joined[key] = first
        else:
            joined[key] = np.concatenate([part[key] for part in filled])
    return joined


def all_examples(mined: Sequence[MinedRepository]) -> Arrays:
    return join_examples([repository.examples for repository in mined])


def sources_of(mined: Sequence[MinedRepository]) -> list[dict[str, str]]:
    """What a model records of the repositories that it learned from."""
    return [{"repository": repository.name, "commit": repository.commit} for repository in mined]


def settings_of(mined: Sequence[MinedRepository]) -> list[dict[str, Any]]:
    """Each distinct choice of settings. There is one, unless the repositories are configured differently."""
    distinct = []
    for repository in mined:
        if repository.settings not in distinct:
            distinct.append(repository.settings)
    return distinct


def _mine_repository(miner: Miner, folder: Path) -> MinedRepository:
    project = open_project(folder, replaying=True)
    head = project.repo.commit("HEAD")
    settings = miner.settings(project)
    key = digest(repr(miner), head, settings)
    examples = project.cache.load_arrays(miner.kind, key)
    if examples is None:
        examples = miner.mine(project)
        project.cache.save_arrays(miner.kind, key, examples)
    return MinedRepository(repository_name(folder), head, settings, examples)


def repository_name(folder: Path) -> str:
    """As "owner/name", for clones that are kept in a folder for each owner."""
    return "/".join(folder.absolute().parts[-2:]).removesuffix(".git")
