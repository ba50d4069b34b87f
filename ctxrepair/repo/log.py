"""Commits and the files that they changed."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ctxrepair.repo.git import GitError, Repository
from ctxrepair.repo.snapshot import REGULAR_FILE

# Pairing renamed files is quadratic; beyond this many, only unchanged ones are paired.
RENAME_LIMIT = 200


class Commit(NamedTuple):
    id: str
    parent: str
    time: int


class FileChange(NamedTuple):
    """A blob id is empty on the side where the file does not exist."""

    old_path: str
    path: str
    old_blob: str
    blob: str


def list_commits(repo: Repository, tip: str, limit: int) -> list[Commit]:
    """The newest commits with exactly one parent, so neither merges nor the edge of a shallow clone."""
    options = ["--timestamp", "--parents", "--min-parents=1", "--max-parents=1", f"--max-count={limit}"]
    commits = []
    for line in repo.git("rev-list", *options, tip, "--").decode().splitlines():
        match line.split():
            case [time, commit, parent]:
                commits.append(Commit(commit, parent, int(time)))
    return commits


def commit_times(repo: Repository, commits: Sequence[str]) -> dict[str, int]:
    listing = repo.git("rev-list", "--timestamp", "--no-walk", "--stdin", stdin="\n".join(commits).encode())
    return {commit: int(time) for time, commit in map(str.split, listing.decode().splitlines())}


def authors(repo: Repository, commits: Sequence[str]) -> dict[str, str]:
    """The e-mail address of each commit's author."""
    listing = repo.git("rev-list", "--no-walk", "--format=>%ae", "--stdin", stdin="\n".join(commits).encode())
    return dict(re.findall(r"^commit (\w+)\n>(.*)", listing.decode(errors="replace"), re.MULTILINE))


def messages(repo: Repository, commits: Sequence[str]) -> dict[str, str]:
    """Read from the objects, whose sizes are given, so that no byte in a message can pass for a separator."""
    stream = repo.git("cat-file", "--batch", "--buffer", stdin="\n".join(commits).encode())
    found, position = {}, 0
    for commit in commits:
        start = stream.index(b"\n", position) + 1
        position = start + int(stream[position:start].split()[2]) + 1
        found[commit] = stream[start:position].partition(b"\n\n")[2].decode(errors="replace").strip()
    return found


def file_changes(repo: Repository, commits: Sequence[Commit]) -> dict[str, list[FileChange]]:
    """What each commit changed. A commit whose trees a partial clone lacks is left out."""
    if not commits:
        return {}
    by_commit: dict[str, list[FileChange]] = {}
    changes: list[FileChange] = []
    fields = iter(os.fsdecode(_raw_diffs(repo, commits)).split("\0")[:-1])
    for field in fields:
        if not field.startswith(":"):  # the next commit's id
            changes = by_commit[field] = []
            continue
        old_mode, mode, old_blob, blob, status = field[1:].split(" ")
        old_path = next(fields)
        path = next(fields) if status.startswith("R") else old_path
        changes.append(FileChange(old_path, path, _if_regular(old_mode, old_blob), _if_regular(mode, blob)))
    return by_commit


def _raw_diffs(repo: Repository, commits: Sequence[Commit]) -> bytes:
    options = ["--stdin", "--always", "-r", "-z", "--raw", "--no-abbrev", f"-l{RENAME_LIMIT}"]
    pairs = "".join(f"{commit.id} {commit.parent}\n" for commit in commits).encode()
    if not repo.partial:
        with suppress(GitError):
            return repo.git("diff-tree", *options, "-M", stdin=pairs)
    # Without all the blobs, only unchanged files can be followed.
    return repo.git("diff-tree", *options, "-M100%", stdin=pairs, check=False)


def _if_regular(mode: str, blob: str) -> str:
    return blob if mode.startswith(REGULAR_FILE) else ""
