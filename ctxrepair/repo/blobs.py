"""File contents by blob id, and the lines that differ between two of them."""

import hashlib
import sys
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ctxrepair.repo.git import Repository

# About 100,000 lines: far above what people write, and parsed in a few seconds.
MAX_FILE_BYTES = 4 * 2**20
MAX_NOTEBOOK_BYTES = 32 * 2**20  # nearly all of a notebook is pictures, which are not parsed

# Below this, two short Git processes cost less than importing pygit2.
FEWEST_FOR_PYGIT2 = 100

# The hook wants the same few files for several purposes, and each reading takes two processes.
MOST_RECENT = 50
LARGEST_RECENT = 500_000  # bytes
_recent: dict[tuple[Path, str], bytes] = {}


@dataclass(frozen=True)
class Hunk:
    """Numbered as by `git diff -U0`: where a count is 0, its start is the line before the gap."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int


def size_limit(path: str) -> int:
    return MAX_NOTEBOOK_BYTES if path.endswith(".ipynb") else MAX_FILE_BYTES


def read_blobs(
    repo: Repository, ids: Collection[str], limit: int = MAX_FILE_BYTES
) -> dict[str, bytes | None]:
    """An oversized blob gives None, unread. One that a partial clone lacks is left out."""
    if not ids:
        return {}
    worth_importing = len(ids) >= FEWEST_FOR_PYGIT2 or "pygit2" in sys.modules
    # libgit2 cannot read SHA-256, and it alone is sure never to fetch.
    if repo.object_format == "sha1" and (worth_importing or repo.partial):
        return _read_with_pygit2(repo, ids, limit)
    return _read_unless_recent(repo, ids, limit)


def blob_id(repo: Repository, content: bytes) -> str:
    return hashlib.new(repo.object_format, b"blob %d\0%b" % (len(content), content)).hexdigest()


def hunks(old: bytes, new: bytes) -> list[Hunk]:
    import pygit2
    from pygit2.enums import DiffOption

    options = DiffOption.FORCE_TEXT | DiffOption.INDENT_HEURISTIC
    patch = pygit2.Patch.create_from(old, new, flag=options, context_lines=0)
    return [Hunk(hunk.old_start, hunk.old_lines, hunk.new_start, hunk.new_lines) for hunk in patch.hunks]


@cache
def _object_store(folder: str) -> Any:
    import pygit2

    # The store alone opens whatever the repository's format is: reftable, partial, split index.
    pygit2.settings.cache_max_size(0)
    pygit2.settings.mwindow_size = 8 * 2**20
    pygit2.settings.mwindow_mapped_limit = 64 * 2**20
    return pygit2.Odb(folder)


def _read_with_pygit2(repo: Repository, ids: Collection[str], limit: int) -> dict[str, bytes | None]:
    store = _object_store(str(repo.common_dir / "objects"))
    contents: dict[str, bytes | None] = {}
    missing = []
    for blob in ids:
        if not store.exists(blob):
            missing.append(blob)
        elif store.read_header(blob)[1] > limit:
            contents[blob] = None
        else:
            contents[blob] = store.read(blob)[1]
    if missing and not repo.partial:  # Git also knows the stores that its environment variables name
        contents |= _read_with_git(repo, missing, limit)
    return contents


def _read_unless_recent(repo: Repository, ids: Collection[str], limit: int) -> dict[str, bytes | None]:
    contents: dict[str, bytes | None] = {}
    for blob in ids:
        if (content := _recent.get((repo.common_dir, blob))) is not None:
            contents[blob] = content
    if unread := [blob for blob in ids if blob not in contents]:
        if len(_recent) > MOST_RECENT:
            _recent.clear()
        for blob, content in _read_with_git(repo, unread, limit).items():
            contents[blob] = content
            if content is not None and len(content) <= LARGEST_RECENT:
                _recent[repo.common_dir, blob] = content
    return contents


def _read_with_git(repo: Repository, ids: Collection[str], limit: int) -> dict[str, bytes | None]:
    cat_file = ("--no-replace-objects", "cat-file")  # the cache trusts an id to name one content
    listing = repo.git(*cat_file, "--batch-check", stdin="\n".join(ids).encode(), check=False)
    contents: dict[str, bytes | None] = {}
    sizes = {}
    for line in listing.decode().splitlines():
        match line.split():
            case [blob, _, size] if int(size) <= limit:
                sizes[blob] = int(size)
            case [blob, _, _]:
                contents[blob] = None

    if not sizes:
        return contents
    # Each content comes after a line about it, and before a line end.
    stream = repo.git(*cat_file, "--batch", "--buffer", stdin="\n".join(sizes).encode())
    position = 0
    for blob, length in sizes.items():
        start = stream.index(b"\n", position) + 1
        contents[blob] = stream[start : start + length]
        position = start + length + 1
    return contents
