"""What is going on in a repository besides the files."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ctxrepair.repo.git import Repository

MOST_UNPUSHED = 50

_PATCH_OPTIONS = ("-p", "-U0", "--find-renames")

ChangedLine = tuple[str, bytes]  # a path, and a line with its + or -


@dataclass(frozen=True)
class Replay:
    """A commit that repeats changes which were judged when they were first made."""

    operation: str
    with_own_edits: bool = False  # it also changes source code in ways that the operation did not
    origin: str | None = None  # the commit whose files it brings; a mailed patch has none


class _Operation(NamedTuple):
    name: str
    patch: bytes  # that it set out to apply
    origin: str | None = None


def staged_replay(repo: Repository, is_source: Callable[[str], bool]) -> Replay | None:
    """An abandoned operation leaves its marker behind, so one counts only while its changes are staged."""
    operations = list(_marked_operations(repo))
    if not operations:
        return None
    staged = _changed_lines(repo.git("diff-index", "--cached", *_PATCH_OPTIONS, "HEAD", "--", check=False))
    for operation, patch, origin in operations:
        if operation == "rebase" and not staged:  # it is rewording a commit
            return Replay(operation)
        brought = _changed_lines(patch)
        if _agree_in_a_file(staged, brought):
            return Replay(operation, any(is_source(path) for path, _ in staged - brought), origin)
    return None


def unpushed_commits(repo: Repository, tip: str) -> list[str]:
    """Those on no remote branch. With no remote, those that the branch has and the trunk lacks."""
    refs = repo.git("for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes").split()
    trunks = [ref for ref in ("refs/heads/main", "refs/heads/master") if not refs and repo.find_commit(ref)]
    if not refs and not trunks:
        return []
    options = ["--no-merges", f"--max-count={MOST_UNPUSHED}"]
    return repo.git("rev-list", *options, tip, "--not", "--remotes", *trunks, "--").decode().split()


def trunk_behind_head(repo: Repository) -> str | None:
    """The main branch, if HEAD has commits that it lacks."""
    for name in ("origin/HEAD", "origin/main", "origin/master", "main", "master"):
        if trunk := repo.find_commit(name):
            return name if _fork_point(repo, trunk) not in (None, repo.head()) else None
    return None


def files_of_state(repo: Repository) -> list[Path]:
    """A commit, a reset, a branch switch or a new local setting rewrites at least one of these."""
    files = [repo.git_dir / name for name in ("HEAD", "index", "reftable/tables.list")]
    files += [repo.common_dir / name for name in ("config", "packed-refs", "reftable/tables.list")]
    with suppress(OSError):
        head = os.fsdecode((repo.git_dir / "HEAD").read_bytes()).strip()
        if head.startswith("ref: "):
            files.append(repo.common_dir / head.removeprefix("ref: "))
    return files


def _marked_operations(repo: Repository) -> Iterator[_Operation]:
    """Each operation that has left a marker."""
    for tip in (_marked_commit(repo, "MERGE_HEAD"), _squashed_tip(repo)):
        if tip:
            yield _Operation("merge", _patch(repo, _fork_point(repo, tip), tip), tip)
    if picked := _marked_commit(repo, "CHERRY_PICK_HEAD"):
        yield _Operation("cherry-pick", _patch(repo, repo.parent(picked), picked), picked)
    if reverted := _marked_commit(repo, "REVERT_HEAD"):
        before = repo.parent(reverted)
        yield _Operation("revert", _patch(repo, reverted, before), before)
    if (mailed := repo.git_dir / "rebase-apply" / "patch").is_file():
        yield _Operation("patch", mailed.read_bytes())
    if (repo.git_dir / "rebase-merge").is_dir() and not repo.git("symbolic-ref", "-q", "HEAD", check=False):
        picked = _marked_commit(repo, "REBASE_HEAD")
        yield _Operation("rebase", _patch(repo, repo.parent(picked), picked) if picked else b"", picked)


def _marked_commit(repo: Repository, marker: str) -> str | None:
    # Looking for the file spares most commits a Git process. With reftable, a marker need not be a file.
    if (repo.git_dir / marker).exists() or (repo.common_dir / "reftable").is_dir():
        return repo.find_commit(marker)
    return None


def _squashed_tip(repo: Repository) -> str | None:
    """A squash leaves only a draft message, which lists the commits, newest first."""
    message = repo.git_dir / "SQUASH_MSG"
    listed = message.is_file() and re.search(rb"^commit ([0-9a-f]+)", message.read_bytes(), re.MULTILINE)
    return repo.find_commit(listed[1].decode()) if listed else None


def _fork_point(repo: Repository, tip: str) -> str | None:
    return repo.git("merge-base", "HEAD", tip, check=False).decode().strip() or None


def _patch(repo: Repository, old: str | None, new: str | None) -> bytes:
    """None stands for the empty project."""
    empty = repo.git("hash-object", "-t", "tree", "--stdin").decode().strip()
    return repo.git("diff-tree", *_PATCH_OPTIONS, old or empty, new or empty, "--", check=False)


def _agree_in_a_file(staged: set[ChangedLine], brought: set[ChangedLine]) -> bool:
    """Either may hold more: some changes had landed before, or conflicts were resolved by hand."""
    in_staged = Counter(path for path, _ in staged)
    in_brought = Counter(path for path, _ in brought)
    in_both = Counter(path for path, _ in staged & brought)
    return any(2 * count >= min(in_staged[path], in_brought[path]) for path, count in in_both.items())


def _changed_lines(patch: bytes) -> set[ChangedLine]:
    """What a patch writes, and where it writes nothing, what it deletes.

    The lines that it replaces are left out, since any other edit of the same place would share them.
    """
    changed = set()
    for section in re.split(rb"^diff --git ", patch, flags=re.MULTILINE):
        header, _, hunks = section.partition(b"\n@@")
        names = re.findall(rb'^(?:--- "?a|\+\+\+ "?b)/(.*?)"?\t?$', header, re.MULTILINE)
        if not names:  # a binary file, or one that only moved
            continue
        path = os.fsdecode(names[-1])
        for is_change, run in groupby(hunks.split(b"\n"), lambda line: line.startswith((b"+", b"-", b"\\"))):
            if is_change:
                lines = list(run)
                added = [line for line in lines if line.startswith(b"+")]
                changed |= {(path, line.rstrip()) for line in added or lines if line[1:].strip()}
    return changed
