"""Keeping the slow steps of `train edits` in each repository's cache, so that an interrupted run resumes."""

import marshal
import zlib
from collections.abc import Callable
from typing import Any, Protocol, Self, TypeVar

from ctxrepair.index.project import Project
from ctxrepair.store.cache import digest

VERSION = 3  # of the mining, the statistics, the generators and the features together
FASTEST_COMPRESSION = 1  # features repeat so much that this is enough


class Storable(Protocol):
    def to_record(self) -> tuple[Any, ...]:
        """The same in built-in types."""

    @classmethod
    def from_record(cls, record: tuple[Any, ...]) -> Self: ...


T = TypeVar("T", bound=Storable)


def cached_list(project: Project, item_type: type[T], key: str, compute: Callable[[], list[T]]) -> list[T]:
    """The result of `compute`. `key` must name all that it depends on, but for the repository's objects."""
    repo = project.repo
    if repo.shallow or repo.partial:  # a fetch can change what such a clone holds of the same commits
        return compute()

    def compute_and_pack() -> bytes:
        records = [item.to_record() for item in compute()]
        return zlib.compress(marshal.dumps(records), FASTEST_COMPRESSION)

    kind = f"train-edits{VERSION}.{item_type.__name__}"
    packed = project.cache.remember(kind, digest(key, repo.replacements), compute_and_pack)
    return [item_type.from_record(record) for record in marshal.loads(zlib.decompress(packed))]
